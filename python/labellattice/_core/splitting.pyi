import numpy as np
from numpy.typing import NDArray

from . import Context

def split(
    context: Context,
    sizes: list[int],
    shares: list[tuple[int, int]],
    groups: NDArray[np.int64] | None,
    counts: NDArray[np.uint64] | None,
    strata: Context | None,
    seed: int,
) -> NDArray[np.int64]:
    """The part of each row. Rows that no part takes get the number after the last.

    `counts` has the number of instances of each label assignment of `context`, row by row. The
    labels of `strata` are the values of other columns.
    """

def donors(context: Context, threshold: int, by_frequency: bool, seed: int) -> NDArray[np.int64]:
    """For each row, a row with the labelset that it should take: itself, if it keeps its own."""
