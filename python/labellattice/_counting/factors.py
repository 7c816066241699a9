"""The contexts that are really searched, whose counts multiply to the count asked for."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .. import _core


class Factors(NamedTuple):
    """The count is the product of the counts of `contexts` at `min_support`, less `surplus`."""

    contexts: tuple[_core.Context, ...]
    transposed: tuple[bool, ...]
    min_support: int
    surplus: int


def factorise(
    cells: _core.Context, min_support: int, transposed: Sequence[bool] | None = None
) -> Factors:
    """Split a lattice that is a product, and transpose each factor with more labels than rows.

    Both steps keep the number of concepts but not their supports, so they need a `min_support` of
    0 or 1. At 1 the count is the same, less the bottom concept if it has no rows. A count that
    goes on from a checkpoint passes `transposed`, to repeat the choices of its first run.
    """
    if min_support > 1:
        return Factors((cells,), (False,), min_support, 0)
    contexts = _core.counting.factors(cells) or [cells]
    is_transposed = tuple(map(_is_wide, contexts) if transposed is None else transposed)
    searched = (
        c.transpose() if wide else c for c, wide in zip(contexts, is_transposed, strict=True)
    )
    has_empty_bottom = min_support == 1 and not cells.has_full_row()
    return Factors(tuple(searched), is_transposed, 0, int(has_empty_bottom))


def _is_wide(cells: _core.Context) -> bool:
    # The search's cost grows with the square of the labels, while 64 rows take one machine word.
    rows = cells.n_rows
    return cells.n_labels > rows and bool(np.count_nonzero(cells.label_counts()) > rows)
