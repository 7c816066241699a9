"""Gives the rows of rare labelsets the nearest frequent one, and reports what that changed."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, TypeAlias

import numpy as np
import polars as pl

from .. import _core
from .._data.context import Context
from .._measures.entropy import Coordinates, EntropyBalance, smet
from .._support.display import Displayed, FrozenTable, Page
from .._support.errors import InputError, warn
from .._support.options import RandomState, one_of, resolve_seed, whole_number
from .._support.wording import count_with_noun, quote_names
from ._rows import Rows, with_labels_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Weights: TypeAlias = Literal["uniform", "frequency"]


@dataclass(frozen=True, repr=False)
class RelabelReport(Displayed):
    """What a relabelling changed.

    Attributes:
        threshold: Labelsets with at most this many rows were replaced.
        n_rows: All rows.
        n_labelsets_before: The distinct labelsets of the original.
        n_labelsets_after: The distinct labelsets that are left.
        labels_lost: The labels that some row had and none has now.
        before: The entropy balance of the original.
        after: The entropy balance of the result.
    """

    threshold: int
    n_rows: int
    n_labelsets_before: int
    n_labelsets_after: int
    labels_lost: tuple[str, ...]
    before: EntropyBalance
    after: EntropyBalance
    _changes: FrozenTable
    _by_label: FrozenTable

    @property
    def n_rows_changed(self) -> int:
        """The rows that have another labelset now."""
        return len(self.changes)

    @property
    def changes(self) -> pl.DataFrame:
        """The position of each changed `row`, and how many labels it `gained` and `lost`."""
        return self._changes.copy()

    @property
    def by_label(self) -> pl.DataFrame:
        """Each `label`, its rows `before` and `after`, and its change in `delta_h`, `m`, `vi`."""
        return self._by_label.copy()

    @property
    def movement(self) -> Coordinates:
        """How far the aggregate moved in the triangle: after minus before."""
        return Coordinates(*np.subtract(self.after.aggregate, self.before.aggregate).tolist())

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw how each label moved in the entropy triangle."""
        from ..plot._sweep import draw_label_paths

        return draw_label_paths({"before": self.before, "after": self.after}, ax)

    def _plain(self) -> dict[str, object]:
        names = ("threshold", "n_rows", "n_rows_changed", "n_labelsets_before", "n_labelsets_after")
        return {
            **{name: getattr(self, name) for name in (*names, "labels_lost")},
            "before": self.before.aggregate._asdict(),
            "after": self.after.aggregate._asdict(),
            "by_label": self.by_label,
            "changes": self.changes,
        }

    def _page(self) -> Page:
        changed = self.n_rows_changed
        names = ("ΔH (deterministic)", "M (redundant)", "VI (irredundant)")
        moves = zip(names, self.before.aggregate, self.after.aggregate, strict=True)
        facts = {
            "rows changed": f"{changed:,} of {self.n_rows:,} ({changed / self.n_rows:.1%})",
            "labelsets": f"{self.n_labelsets_before:,} → {self.n_labelsets_after:,}",
            "labels lost": len(self.labels_lost),
            **{name: f"{before:.4f} → {after:.4f}" for name, before, after in moves},
        }
        notes = [f"Labels lost: {quote_names(self.labels_lost, 40)}."] if self.labels_lost else []
        tables = {}
        if changed:
            notes.append("Score models on the original labels: relabelled test rows flatter them.")
            shift = (pl.col("after") - pl.col("before")).abs()
            moved = self.by_label.sort(shift, descending=True, maintain_order=True)
            # Adding 0.0 turns -0.0 into 0.0, which prints without a sign.
            rounded = moved.with_columns(pl.col(Coordinates._fields).round(4) + 0.0)
            tables = {"Rows of each label, and its movement in the triangle": rounded}
        return Page(f"Relabelling at threshold {self.threshold:,}", facts, notes, tables)


def max_frequency(context: Context) -> int:
    """The rows of the most frequent labelset. Only a lower threshold leaves a labelset."""
    return int(context._labelsets().counts.max())


def check_threshold(threshold: object, top_frequency: int) -> int:
    """`threshold` as an int, if it is below the `max_frequency` of the data."""
    checked = whole_number(threshold, "threshold")
    if checked >= top_frequency:
        limit = (
            "Only 0 works, which changes nothing"
            if top_frequency == 1
            else f"Give at most {top_frequency - 1:,}"
        )
        raise InputError(
            f"A threshold of {checked:,} leaves no labelset: the most frequent one has "
            f"{count_with_noun(top_frequency, 'row')}. {limit}. Splitting needs no relabelling."
        )
    return checked


def relabel(
    context: Context, threshold: int, weights: str, random_state: RandomState
) -> tuple[Rows, RelabelReport]:
    """The donor of each row, which is a row with the labelset that it takes, and the report."""
    one_of(weights, "weights", ("uniform", "frequency"))
    before = smet(context)
    threshold = check_threshold(threshold, before._max_frequency)
    seed = resolve_seed(random_state)
    donors = _core.splitting.donors(context._cells, threshold, weights == "frequency", seed)
    result = with_labels_of(context, donors)
    after = smet(result)
    had, has = context.label_counts, result.label_counts
    counts = pl.DataFrame({"label": context.label_names, "before": had, "after": has})
    moves = after.by_label.drop("label") - before.by_label.drop("label")
    return donors, RelabelReport(
        threshold=threshold,
        n_rows=context.n_rows,
        n_labelsets_before=before._n_labelsets,
        n_labelsets_after=after._n_labelsets,
        labels_lost=context._names_at(np.flatnonzero((had > 0) & (has == 0))),
        before=before,
        after=after,
        _changes=FrozenTable(_changes(context, donors)),
        _by_label=FrozenTable(counts.hstack(moves)),
    )


def _changes(context: Context, donors: Rows) -> pl.DataFrame:
    rows = np.flatnonzero(donors != np.arange(len(donors)))
    cells = context.to_sparse()
    old, new = cells[rows], cells[donors[rows]]
    kept = np.diff(old.multiply(new).indptr)
    gained, lost = np.diff(new.indptr) - kept, np.diff(old.indptr) - kept
    changes = {"row": rows, "gained": gained, "lost": lost}
    return pl.DataFrame(changes).cast(pl.Int64)


def warn_of_lost_labels(report: RelabelReport) -> None:
    """Warn if a label has no rows any more."""
    if lost := report.labels_lost:
        warn(
            f"Relabelling at threshold {report.threshold:,} erased {len(lost):,} of the "
            f"{len(report.by_label):,} labels: {quote_names(lost)}. To keep them, lower the "
            "threshold, or split without relabelling."
        )
