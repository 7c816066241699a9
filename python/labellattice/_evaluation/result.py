"""The result of `evaluate`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import polars as pl

from .._support.display import Displayed, FrozenTable, Page
from .._support.wording import count_with_noun, quote_names

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, repr=False)
class Evaluation(Displayed):
    """How good some predictions are, and where they go wrong. `evaluate` returns it.

    Attributes:
        n_rows: The number of rows.
        empty_score: The Jaccard and F1 of two empty sets.
    """

    n_rows: int
    empty_score: float
    _summary: tuple[tuple[str, float], ...]
    _by_label: FrozenTable
    _confusions: FrozenTable
    _unseen_labelsets: FrozenTable | None
    _n_both_empty: int

    @property
    def summary(self) -> dict[str, float]:
        """The measures by name.

        `subset_accuracy`, `jaccard`, `label_accuracy`, `f1` and `hamming_loss` are means over rows.
        Then come `micro_` and `macro_` `precision`, `recall` and `f1`, and `weighted_f1`. Scores
        add `micro_` and `macro_average_precision`, `macro_roc_auc`, `precision_at_1`,
        `ranking_average_precision` and `ranking_loss`.

        Each equals its counterpart in `sklearn.metrics`: `f1` and `jaccard` with
        `average="samples"` and `empty_score` as `zero_division`, and the `ranking_` measures those
        named `label_ranking_`. `label_accuracy` is 1 − `hamming_loss`, and `precision_at_1` is the
        share of rows whose best-scored label is true. `macro_roc_auc` leaves out labels that never
        vary. In the other macro means, a label that no row has scores 0.
        """
        return dict(self._summary)

    @property
    def by_label(self) -> pl.DataFrame:
        """One row per label.

        The columns are `label`, `precision`, `recall`, `f1`, `support` (its true rows) and
        `predicted` (its predicted rows). Scores add `average_precision` and `roc_auc`.
        """
        return self._by_label.copy()

    @property
    def confusions(self) -> pl.DataFrame:
        """Which label is predicted in place of which, most often first.

        `count` is the number of rows in which `label` was missed and `predicted` was wrongly
        added, and `share` is that over the rows that have `label`.
        """
        return self._confusions.copy()

    @property
    def unseen_labelsets(self) -> pl.DataFrame | None:
        """Each predicted `labelset` that training never showed; `None` without training labels.

        `count` is the number of rows that got it, and `right` of those that truly have it.
        """
        return None if self._unseen_labelsets is None else self._unseen_labelsets.copy()

    def plot(self, ax: Axes | None = None, *, max_labels: int = 25) -> Axes:
        """Draw each label's precision, recall and F1. See `labellattice.plot.evaluation`."""
        from ..plot._evaluation import evaluation

        return evaluation(self, ax=ax, max_labels=max_labels)

    def _notes(self) -> list[str]:
        labels, unseen, notes = self.by_label, self.unseen_labelsets, []
        if self._n_both_empty:
            notes.append(
                f"No label is true or predicted in {count_with_noun(self._n_both_empty, 'row')}. "
                f"Two empty sets score {self.empty_score:g} in Jaccard and F1."
            )
        if len(absent := labels.filter(support=0)["label"]):
            notes.append(f"Labels that no row has score 0 in macro means: {quote_names(absent)}.")
        if len(ignored := labels.filter(pl.col("support") > 0, predicted=0)["label"]):
            notes.append(f"Labels that are never predicted: {quote_names(ignored)}.")
        if unseen is not None:
            notes.append(
                f"Predictions that training never showed: {unseen['count'].sum():,}, of which "
                f"{unseen['right'].sum():,} right."
            )
        return notes

    def _page(self) -> Page:
        labels = self.by_label.sort("support", descending=True, maintain_order=True)
        tables = {
            "Labels, most frequent first": labels,
            "Predicted in place of a missed label": self.confusions,
            "Predicted labelsets that training never showed": self.unseen_labelsets,
        }
        return Page(
            f"Evaluation of {count_with_noun(self.n_rows, 'row')} and "
            f"{count_with_noun(len(labels), 'label')}",
            {name: f"{value:.4f}" for name, value in self._summary},
            self._notes(),
            {title: table for title, table in tables.items() if table is not None and len(table)},
        )
