"""Columns as Weka holds them: attributes, and a matrix of numbers and positions."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, cast

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ..._core import formats
from ..._support.errors import InputError
from ..._support.wording import count_with_noun
from .attributes import Attribute, NumberedAttributes

if TYPE_CHECKING:
    import polars as pl

    Csr = sparse.csr_array[np.float64]


def as_csr(matrix: Any, shape: tuple[int, int] | None = None) -> Csr:
    """Anything that SciPy takes, as a CSR array of floats. It may share memory with `matrix`."""
    return cast("Csr", sparse.csr_array(matrix, shape=shape, dtype=np.float64))


def csr_of(arrays: formats._Csr, n_columns: int, first: int = 0) -> Csr:
    """A SciPy array from the core's, whose columns count from `first`."""
    offsets, columns, values = arrays
    index = np.int32 if len(values) < 2**31 else np.int64
    parts = (values, columns.astype(index) - first, offsets.astype(index))
    return as_csr(parts, (len(offsets) - 1, n_columns))


def arrays_of(matrix: Csr, first: int = 0) -> formats._Csr:
    """The core's arrays from a SciPy array."""
    matrix = matrix if matrix.has_sorted_indices else matrix.sorted_indices()
    return matrix.indptr.astype(np.int64), matrix.indices.astype(np.uint32) + first, matrix.data


def stack_columns(blocks: Sequence[Any]) -> Csr:
    """Sparse or dense blocks of columns as one CSR array."""
    return sparse.hstack([as_csr(block) for block in blocks], format="csr")


@dataclass(frozen=True)
class Instances:
    """The columns beside the labels, one for each attribute.

    `values` is always stored sparse. `is_sparse` tells whether the user gets a sparse `X`.
    """

    declared: tuple[Attribute, ...] | NumberedAttributes
    values: Csr
    is_sparse: bool
    id_column: str | None = None
    weights: NDArray[np.float64] | None = None
    label_cells: Instances | None = None
    """The label attributes as the file has them, if they have unknown values to write back."""

    @classmethod
    def of_matrix(cls, X: Any, names: Iterable[object] | None, n_rows: int) -> Instances:
        """The user's features."""
        try:
            given: Any = X if sparse.issparse(X) else np.asarray(X, dtype=np.float64)
        except (TypeError, ValueError) as error:
            raise InputError(f"X is not a matrix of numbers ({error}). Encode it first.") from None
        if isinstance(X, np.ma.MaskedArray):
            given = np.where(np.ma.getmaskarray(X), np.nan, given)
        elif not sparse.issparse(X) and (times := np.asarray(X)).dtype.kind in "mM":
            given = np.where(np.isnat(times), np.nan, given)
        if given.ndim != 2 or given.shape[0] != n_rows:
            raise InputError(
                f"X has shape {given.shape}, but the labels have {count_with_noun(n_rows, 'row')}. "
                "Give a 2-D array with one row for each."
            )
        width = given.shape[1]
        if isinstance(names, set | frozenset) and len(names) > 1:
            raise InputError("feature_names is a set. Give a list, in the order of the columns.")
        if names is None:
            names = getattr(X, "columns", (f"x{column}" for column in range(width)))
        attributes = tuple(Attribute(str(name)) for name in names)
        if len(attributes) != width or len(set(attributes)) != width:
            raise InputError(
                f"X has {count_with_noun(width, 'column')}. Give as many distinct feature_names."
            )
        values = as_csr(given).copy()
        values.sum_duplicates()
        return cls(attributes, values, sparse.issparse(X))

    @cached_property
    def attributes(self) -> tuple[Attribute, ...]:
        declared = self.declared
        return (
            tuple(declared.attributes()) if isinstance(declared, NumberedAttributes) else declared
        )

    @property
    def n_features(self) -> int:
        n_columns = self.values.shape[1]
        return n_columns if self.id_column is None else n_columns - 1

    def instances(self, *, with_text: bool = True) -> Instances:
        return self

    def take(self, rows: NDArray[np.int64]) -> Instances:
        weights = None if self.weights is None else self.weights[rows]
        label_cells = self.label_cells and self.label_cells.take(rows)
        return replace(self, values=self.values[rows], weights=weights, label_cells=label_cells)

    def select(self, names: Sequence[str]) -> Instances:
        """The named attributes, in that order."""
        position = {attribute.name: at for at, attribute in enumerate(self.attributes)}
        kept = [position[name] for name in names]
        declared = tuple(self.attributes[at] for at in kept)
        return replace(self, declared=declared, values=self.values[:, kept])

    def with_attributes_of(self, other: Instances) -> Instances:
        """With the attributes of `other` after its own."""
        values = stack_columns([self.values, other.values])
        return replace(self, declared=self.attributes + other.attributes, values=values)

    def names(self) -> list[str]:
        return [attribute.name for attribute in self.attributes]

    def text_columns(self) -> list[str]:
        attributes = () if isinstance(self.declared, NumberedAttributes) else self.declared
        return [a.name for a in attributes if a.is_text and a.name != self.id_column]

    def line_columns(self) -> list[str]:
        return []

    def column(self, name: str) -> NDArray[Any]:
        at = self.names().index(name)
        data, values = self.values[:, [at]].toarray()[:, 0], self.attributes[at].values
        if values is None:
            return data
        return np.take(np.array([*values, None]), np.nan_to_num(data, nan=-1).astype(np.int64))

    def series(self, name: str) -> pl.Series:
        import polars as pl

        values = self.column(name)
        if values.dtype == object:
            return pl.Series(values.tolist(), dtype=pl.String)
        return pl.Series(values, nan_to_null=True)


def integer_instances(columns: Mapping[str, NDArray[np.int64]]) -> Instances:
    values = stack_columns([np.column_stack(list(columns.values()))])
    return Instances(tuple(map(Attribute, columns)), values, False)
