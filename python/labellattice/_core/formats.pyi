from collections.abc import Sequence
from typing import ClassVar, TypeAlias, final

import numpy as np
from numpy.typing import NDArray

from . import Context

_Csr: TypeAlias = tuple[NDArray[np.int64], NDArray[np.uint32], NDArray[np.float64]]

@final
class Role:
    """What becomes of the values of an ARFF attribute."""

    CHECK: ClassVar[Role]
    """They are checked and dropped."""
    KEEP: ClassVar[Role]
    LABEL_IF_ZERO: ClassVar[Role]
    """A label that is present at the first declared value."""
    LABEL_IF_ONE: ClassVar[Role]
    """A label that is present at the second declared value, or at the number 1."""
    def __int__(self) -> int: ...

@final
class ArffRows:
    cells: Context
    values: _Csr
    """The kept attributes: numbers, or positions in the declaration or in `texts`; NaN for `?`."""
    texts: list[list[str]]
    """The strings or dates of each kept attribute."""
    weights: list[tuple[int, float]]
    """The rows that have a weight, and that weight."""
    any_sparse: bool

@final
class LibsvmRows:
    cells: Context
    label_ids: Sequence[int]
    has_header: bool
    """Whether a first line declares the sizes, as in the Extreme Classification form."""
    values: _Csr
    """The features, with their ids as columns. It has no rows unless they were asked for."""
    feature_ids: range

def arff_header(text: str) -> tuple[str, list[tuple[str, str, list[str] | None]]]:
    """The relation, and each attribute's name, declaration and nominal values."""

def arff_rows(text: str, roles: Sequence[Role]) -> ArffRows: ...
def arff_quote(text: str) -> str: ...
def arff_text(
    values: _Csr,
    texts: Sequence[Sequence[str] | None],
    weights: Sequence[float],
    sparse: bool,
) -> str: ...
def fimi_rows(text: str) -> tuple[Context, list[int]]: ...
def fimi_text(context: Context, ids: Sequence[str]) -> str: ...
def libsvm_rows(text: str, with_features: bool) -> LibsvmRows: ...
def libsvm_text(context: Context, ids: Sequence[str], values: _Csr) -> str: ...
