"""What a data set asks of the columns beside its labels, whatever format they came from."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    import polars as pl
    from scipy.sparse import csr_array

    from .instances import Instances

Matrix: TypeAlias = "NDArray[np.float64] | csr_array[np.float64]"


class Columns(Protocol):
    """What a file holds besides its labels."""

    @property
    def n_features(self) -> int: ...

    @property
    def id_column(self) -> str | None:
        """The column that holds the row names."""

    def take(self, rows: NDArray[np.int64]) -> Columns: ...

    def names(self) -> list[str]: ...

    def text_columns(self) -> list[str]:
        """The columns that are neither features nor row names."""

    def line_columns(self) -> list[str]:
        """The columns that differ between a row's lines in the long form. `names` omits them."""

    def column(self, name: str) -> NDArray[Any]:
        """As keys to compare: numbers, or text without its outer spaces."""

    def series(self, name: str) -> pl.Series:
        """As the user gets it."""

    def instances(self, *, with_text: bool = True) -> Instances:
        """As attributes and a sparse matrix. Text may be left out where it is not needed."""
