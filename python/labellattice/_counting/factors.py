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
    """Split a product, and turn each factor so that it has fewer labels than rows.

    Both keep the number of concepts but not their supports. A `min_support` of 1 differs from 0
    only by an empty bottom, so it is served too. A checkpoint dictates what is `transposed`.
    """
    if min_support > 1:
        return Factors((cells,), (False,), min_support, 0)
    contexts = _core.enumerate.factors(cells) or [cells]
    is_transposed = tuple(map(_is_wide, contexts) if transposed is None else transposed)
    searched = (
        c.transpose() if wide else c for c, wide in zip(contexts, is_transposed, strict=True)
    )
    has_empty_bottom = min_support == 1 and not cells.has_full_row()
    return Factors(tuple(searched), is_transposed, 0, int(has_empty_bottom))


def _is_wide(cells: _core.Context) -> bool:
    # The search's cost grows with the square of the labels, and only with a 64th of the rows.
    rows = cells.n_rows
    return cells.n_labels > rows and bool(np.count_nonzero(cells.label_counts()) > rows)
