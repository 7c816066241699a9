from collections.abc import Callable
from typing import TypeAlias, final

import numpy as np
from numpy.typing import NDArray

from . import Context

_Floats: TypeAlias = NDArray[np.float64]
_Ints: TypeAlias = NDArray[np.int64]

MAX_NEIGHBOURS: int

@final
class Entropies:
    joint: float
    marginal: _Floats
    residual: _Floats
    """The entropy of each label, given all the others."""
    labelset_counts: NDArray[np.uint32]

@final
class Imbalance:
    ratios: _Floats
    """The IRLbl of each label."""
    label_scumble: _Floats
    scumble: float
    scumble_cv: float

@final
class PairColumns:
    """Pairs of labels, strongest first, with one array for each field."""

    a: _Ints
    b: _Ints
    mutual_information: _Floats
    correlation: _Floats
    rows_with_both: _Ints

def labelset_histogram(cells: Context, limit: int) -> tuple[Context, _Ints, int]:
    """The most frequent labelsets, their counts, and the number of all labelsets."""

def entropies(cells: Context) -> Entropies: ...
def longest_row(cells: Context) -> int: ...
def imbalance(cells: Context) -> Imbalance: ...
def mutual_information(cells: Context) -> _Floats: ...
def correlation(cells: Context) -> _Floats: ...
def strongest_pairs(
    cells: Context, n: int, progress: Callable[[int, int], object]
) -> PairColumns: ...
def conditional_mutual_information(cells: Context, a: int, given: list[int]) -> _Floats:
    """I(a; b | given) for every label b."""

def information_near(cells: Context, neighbourhoods: _Ints, size: int) -> _Floats: ...
