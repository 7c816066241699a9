"""The contexts that are really searched, whose counts multiply to the count asked for."""

from __future__ import annotations

from typing import NamedTuple

from .. import _core


class Factors(NamedTuple):
    """The count is the product of the counts of `contexts` at `min_support`, less `surplus`."""

    contexts: tuple[_core.Context, ...]
    min_support: int
    surplus: int
    transposed: tuple[bool, ...] | None = None
    """Whether each context is searched transposed. It is fixed once tasks have been made."""

    def problem(self, factor: int) -> _core.counting.Problem:
        transposed = None if self.transposed is None else self.transposed[factor]
        return _core.counting.Problem(self.contexts[factor], self.min_support, transposed)


def factorise(cells: _core.Context, min_support: int) -> Factors:
    """Split a lattice that is a product.

    That keeps the number of concepts but not their supports, so it needs a `min_support` of 0 or 1.
    At 1 the count is the same, less the bottom concept if it has no rows.
    """
    if min_support > 1:
        return Factors((cells,), min_support, 0)
    has_empty_bottom = min_support == 1 and not cells.has_full_row()
    return Factors(tuple(_core.counting.factors(cells) or [cells]), 0, int(has_empty_bottom))
