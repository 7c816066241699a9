"""Clarifying and reducing a context."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._support.display import Displayed, Page
from .._support.forks import check_polars_can_run
from .._support.options import resolve_threads
from .indexing import Names

if TYPE_CHECKING:
    import polars as pl

    from .context import Context


@dataclass(frozen=True, repr=False)
class Reduction(Displayed):
    """A smaller context with the same lattice, and where each row and label went.

    Of equal rows or labels, the first is kept and the others are merged into it.

    Attributes:
        context: The rows and labels that were kept, in their original order.

    Examples:
        >>> from labellattice import Context
        >>> tags = Context([{"a"}, {"b"}, {"a", "b", "both"}, {"a"}, {"c"}])
        >>> reduced = tags.reduce()
        >>> reduced.context.label_names
        ('a', 'b', 'c')
        >>> reduced.row_map
        array([0, 1, 2, 0, 3])
        >>> reduced.labels.row(2)
        ('both', 'dropped', None)
    """

    context: Context
    _original: Context
    # The two contexts determine the maps.
    _row_map: NDArray[np.int64] = field(compare=False)
    _label_map: NDArray[np.int64] = field(compare=False)

    @property
    def row_map(self) -> NDArray[np.int64]:
        """For each original row, its position in `context`, or -1 if it was dropped."""
        return self._row_map.copy()

    @property
    def label_map(self) -> NDArray[np.int64]:
        """For each original label, its position in `context`, or -1 if it was dropped."""
        return self._label_map.copy()

    @property
    def rows(self) -> pl.DataFrame:
        """Each original `row`, its `fate` (kept, merged, dropped), and the row it went `into`."""
        return _fate_table("row", self._original.row_names, self._row_map)

    @property
    def labels(self) -> pl.DataFrame:
        """Each original `label`, its `fate`, and the label that it went `into`."""
        return _fate_table("label", self._original.label_names, self._label_map)

    def _page(self) -> Page:
        facts, tables = {}, {}
        for side, table in (("labels", self.labels), ("rows", self.rows)):
            fate = table["fate"]
            counts = (f"{(fate == kind).sum():,} {kind}" for kind in ("kept", "merged", "dropped"))
            facts[side] = ", ".join(counts)
            if (fate != "kept").any():
                tables[f"Merged and dropped {side}"] = table.filter(fate != "kept")
        return Page("Reduction", facts, tables=tables)


def _fate_table(side: str, names: Names, new_positions: NDArray[np.int64]) -> pl.DataFrame:
    import polars as pl

    check_polars_can_run()
    name, position = pl.col(side), pl.col("position")
    into = pl.when(position >= 0).then(name.first().over(position))
    if_first = pl.when(position.is_first_distinct()).then(pl.lit("kept"))
    fate = (
        pl.when(position < 0)
        .then(pl.lit("dropped"))
        .otherwise(if_first.otherwise(pl.lit("merged")))
    )
    table = pl.DataFrame({side: pl.Series(names, dtype=pl.String), "position": new_positions})
    return table.select(name, fate=fate, into=into)


def _kept_and_new_positions(
    classes: NDArray[np.int64], kept: NDArray[np.bool_]
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The first member of each kept class, and the new position of every member."""
    # Classes are numbered in order of first appearance, so finding the firsts needs no sort.
    firsts = np.flatnonzero(np.diff(np.maximum.accumulate(classes), prepend=-1))
    return firsts[kept], np.where(kept, np.cumsum(kept) - 1, -1)[classes]


def reduce_context(context: Context, *, drop_reducible: bool) -> Reduction:
    """Merge equal rows and equal labels, and drop the intersections of others if asked to."""
    sets, _, row_classes = context._cells.labelsets()
    if drop_reducible:
        keep_row = _core.lattice.join_irreducible(sets, resolve_threads(None))
        order = _core.lattice.LabelOrder(sets)
        firsts, label_classes = np.unique(order.first_equal(), return_inverse=True)
        keep_label = order.irreducible()[firsts]
    else:
        columns, _, label_classes = sets.transpose().labelsets()
        keep_row, keep_label = np.ones(sets.n_rows, np.bool_), np.ones(columns.n_rows, np.bool_)
    rows, row_map = _kept_and_new_positions(row_classes, keep_row)
    labels, label_map = _kept_and_new_positions(label_classes, keep_label)
    kept = context.take(rows)
    if len(labels) < context.n_labels:
        kept = kept._select_at(labels)
    return Reduction(kept, context, row_map, label_map)
