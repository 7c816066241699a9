"""Which labels imply, duplicate or exclude one another, and the order that this gives them."""

from __future__ import annotations

import sys
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._support.display import Displayed, FrozenTable, Page
from .._support.forks import check_polars_can_run
from .._support.options import whole_number
from .._support.wording import quote_names
from .convert.cells import sparse_of
from .indexing import Names

if TYPE_CHECKING:
    import polars as pl

    from .context import Context


@dataclass(frozen=True, repr=False)
class Implications(Displayed):
    """The rules between pairs of labels that no row breaks. Tables list the best supported first.

    Attributes:
        n_implications: The length that `implies` has without a limit.
        unused: The labels that no row has. Every rule holds for them, so `implies`, `duplicates`
            and `excludes` leave them out.
        universal: The labels that every row has.
        longest_chain: A longest run of labels of `order` in which each implies the one before.
        width: The most labels of `order` of which none implies another.

    Examples:
        >>> from labellattice import Context
        >>> pets = Context([{"pet"}, {"pet", "dog"}, {"pet", "dog", "puppy"}, set()])
        >>> found = pets.implications()
        >>> found.implies.rows()
        [('dog', 'pet', 2), ('puppy', 'dog', 1), ('puppy', 'pet', 1)]
        >>> found.shape, found.longest_chain
        ('chain', ('pet', 'dog', 'puppy'))
    """

    n_implications: int
    unused: Names
    universal: Names
    longest_chain: Names
    width: int
    _implies: FrozenTable
    _duplicates: FrozenTable
    _excludes: FrozenTable
    _order: FrozenTable

    @property
    def implies(self) -> pl.DataFrame:
        """All `support` rows with `label` have `implies`, a more frequent label."""
        return self._implies.copy()

    @property
    def duplicates(self) -> pl.DataFrame:
        """`label` is on the same `support` rows as the earlier label `duplicate_of`."""
        return self._duplicates.copy()

    @property
    def excludes(self) -> pl.DataFrame:
        """No row has both `label`, on `support` rows, and `excludes`, on `other_support` rows.

        `label` is the rarer of the two, and an exclusion is as well supported as that label.
        """
        return self._excludes.copy()

    @property
    def order(self) -> pl.DataFrame:
        """The meet-irreducible labels, each after all that it implies.

        The columns are `label`, `level` (the steps in the longest chain above it), `support` and
        `directly_implies` (with no such label in between).
        """
        return self._order.copy()

    @property
    def height(self) -> int:
        """The number of labels in `longest_chain`."""
        return len(self.longest_chain)

    @property
    def shape(self) -> Literal["antichain", "chain", "mixed"]:
        """Whether no two labels of `order` are related, all are, or some are."""
        return "antichain" if self.height <= 1 else "chain" if self.width == 1 else "mixed"

    @property
    def hint(self) -> str:
        """The classifier that the shape suggests, as a sentence. It is a hypothesis to test.

        Valverde-Albacete and Peláez-Moreno (2024) take an antichain to suggest binary relevance,
        and a chain a classifier chain. Between the two, labellattice leans to a chain when the
        height is at least the width. Labels can depend strongly on one another without any
        implication, and the measurements do not support the hint.
        """
        chain = f"a classifier chain in the order {quote_names(self.longest_chain)}"
        if self.shape == "antichain":
            reading = "No irreducible label implies another, which suggests binary relevance."
        elif self.shape == "chain":
            reading = f"The irreducible labels form a chain, which suggests {chain}."
        else:
            nearer = "an antichain, which suggests binary relevance"
            if self.height >= self.width:
                nearer = f"a chain, which suggests {chain}, with the other labels after those"
            reading = (
                f"With height {self.height:,} and width {self.width:,}, the order of the "
                f"irreducible labels is nearer to {nearer}."
            )
        return (
            f"{reading} This is a hypothesis that labellattice's benchmarks do not support: "
            "test it by cross-validation."
        )

    def _page(self) -> Page:
        facts = {
            "implications": self.n_implications,
            "duplicate labels": self.duplicates.height,
            "meet-irreducible labels": self.order.height,
            "height of their order": self.height,
            "width of their order": self.width,
        }
        constant = {"no": self.unused, "every": self.universal}
        notes = [
            f"On {rows} row: {quote_names(names)}." for rows, names in constant.items() if names
        ]
        tables = {
            "Implications": self.implies,
            "Duplicates": self.duplicates,
            "Best supported exclusions": self.excludes,
        }
        shown = {caption: table for caption, table in tables.items() if table.height}
        return Page("Rules between labels", facts, notes, shown)


def find_implications(context: Context, max_implications: int, max_exclusions: int) -> Implications:
    """See `Context.implications`."""
    import polars as pl

    check_polars_can_run()
    max_implications = min(whole_number(max_implications, "max_implications"), sys.maxsize)
    max_exclusions = min(whole_number(max_exclusions, "max_exclusions"), sys.maxsize)
    names = pl.Series(context.label_names, dtype=pl.String)
    supports = context.label_counts

    def table(relation: str, labels: NDArray[np.int64], others: NDArray[np.int64]) -> pl.DataFrame:
        """`labels` must come best supported first."""
        columns = {"label": names[labels], relation: names[others], "support": supports[labels]}
        return pl.DataFrame(columns)

    order = _core.lattice.LabelOrder(context._cells)
    implied, n_implications = order.implications(max_implications)
    first_equal = order.first_equal()
    copies = np.flatnonzero((first_equal != np.arange(context.n_labels)) & (supports > 0))
    copies = copies[np.argsort(-supports[copies], kind="stable")]
    rarer, commoner = _core.lattice.exclusions(context._cells, max_exclusions).T

    covers, levels = order.covers_and_levels()
    irreducible = np.flatnonzero(order.irreducible())
    irreducible = irreducible[np.lexsort((-supports[irreducible], levels[irreducible]))]
    offsets, uppers = covers.csr()
    above = {at: uppers[offsets[at] : offsets[at + 1]] for at in irreducible.tolist()}
    chain = [max(above, key=levels.__getitem__)] if above else []
    while chain and levels[chain[-1]] > 0:
        chain.append(max(above[chain[-1]].tolist(), key=levels.__getitem__))
    directly_implies = [list(context._names_at(labels)) for labels in above.values()]

    excludes = table("excludes", rarer, commoner).with_columns(other_support=supports[commoner])
    ordered = {
        "label": names[irreducible],
        "level": levels[irreducible],
        "support": supports[irreducible],
        "directly_implies": pl.Series(directly_implies, dtype=pl.List(pl.String)),
    }
    return Implications(
        n_implications=n_implications,
        unused=context._names_at(np.flatnonzero(supports == 0)),
        universal=context._names_at(np.flatnonzero((supports == context.n_rows) & (supports > 0))),
        longest_chain=context._names_at(np.array(chain[::-1], dtype=np.int64)),
        width=len(irreducible) - _largest_matching(order.irreducibles_above()),
        _implies=FrozenTable(table("implies", *implied.T)),
        _duplicates=FrozenTable(table("duplicate_of", copies, first_equal[copies])),
        _excludes=FrozenTable(excludes),
        _order=FrozenTable(pl.DataFrame(ordered)),
    )


def _largest_matching(above: _core.Context) -> int:
    """By Dilworth's and König's theorems, an order's width is its size less this number."""
    if above.n_ones == 0:
        return 0
    from scipy.sparse.csgraph import maximum_bipartite_matching

    return int((maximum_bipartite_matching(sparse_of(above)) >= 0).sum())
