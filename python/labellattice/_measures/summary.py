"""Counts and imbalance of labels and labelsets."""

from __future__ import annotations

import math
from dataclasses import dataclass

import polars as pl

from .. import _core
from .._counting.listing import concept_frame
from .._data.context import Context, LabelData, as_nonempty_context
from .._data.dataset import Dataset
from .._support.display import Displayed, FrozenTable, Page
from .entropy import EntropyBalance, Kind, smet

# The numbers of a summary, and what each is called in print.
CAPTIONS = {
    "n_rows": "rows",
    "n_labels": "labels",
    "n_labelsets": "labelsets",
    "n_hapaxes": "hapaxes (labelsets seen once)",
    "max_frequency": "rows of the commonest labelset",
    "cardinality": "cardinality (labels per row)",
    "density": "density",
    "unique_ratio": "unique ratio (labelsets per row)",
    "mean_ir": "MeanIR (imbalance)",
    "scumble": "SCUMBLE (rare with common labels)",
    "scumble_cv": "SCUMBLE CV",
    "tcs": "TCS (complexity)",
    "kind": "kind",
}


@dataclass(frozen=True, repr=False)
class Summary(Displayed):
    """The standard measures of multilabel data. `describe` returns it.

    The definitions are those of the R package mldr.

    Attributes:
        n_rows: The number of rows.
        n_labels: The number of labels, used or not.
        n_labelsets: The number of distinct labelsets. The empty one counts.
        n_hapaxes: The number of labelsets that occur once.
        max_frequency: The number of rows with the commonest labelset.
        cardinality: The mean number of labels in a row.
        density: The cardinality over the number of labels.
        unique_ratio: Labelsets over rows.
        mean_ir: The mean of IRLbl, the commonest label's count over each label's own. An unused
            label counts as 0, so the mean can be below 1.
        scumble: How much rare labels share rows with common labels, from 0 to 1. It is the mean
            over rows of 1 − geometric mean / arithmetic mean of the IRLbl of the row's labels. A
            row without labels has 0.
        scumble_cv: The rows' sample standard deviation of SCUMBLE over its mean, or 0 if there is
            one row or the mean is 0.
        tcs: ln(features × labels × labelsets), or `None` for data without features. A nominal
            feature counts once.
        smet: The entropy balance.
    """

    n_rows: int
    n_labels: int
    n_labelsets: int
    n_hapaxes: int
    max_frequency: int
    cardinality: float
    density: float
    unique_ratio: float
    mean_ir: float
    scumble: float
    scumble_cv: float
    tcs: float | None
    smet: EntropyBalance
    _by_label: FrozenTable

    @property
    def by_label(self) -> pl.DataFrame:
        """One row per label, in column order.

        The columns are `label`, `count`, `frequency` (its share of the rows), `irlbl`, and
        `scumble` (the mean over the rows that have it). An unused label has 0 for both.
        """
        return self._by_label.copy()

    @property
    def name(self) -> str | None:
        """The name of the data set, if it has one."""
        return self.smet.name

    @property
    def kind(self) -> Kind:
        """The kind of data. See `EntropyBalance.kind`."""
        return self.smet.kind

    @property
    def notes(self) -> tuple[str, ...]:
        """The kind of data and any caveats, in plain words."""
        return self.smet.notes

    def _page(self) -> Page:
        facts = {caption: getattr(self, measure) for measure, caption in CAPTIONS.items()}
        labels = self.by_label.sort("count", descending=True, maintain_order=True)
        title = f"Summary of {self.name or 'the labels'}"
        return Page(title, facts, self.notes, {"By label, commonest first": labels})


def describe(labels: LabelData) -> Summary:
    """Measure the size, the imbalance and the variety of the labels.

    Args:
        labels: Any label data with at least one row and one label. TCS needs the number of
            features, so only a `Dataset` has one.

    Examples:
        >>> summary = describe([{"sea", "sun"}, {"sea", "sun"}, {"sea"}, {"fog"}])
        >>> summary.n_labelsets, summary.n_hapaxes, summary.cardinality
        (3, 2, 1.5)
        >>> summary.by_label["irlbl"].to_list()
        [3.0, 1.0, 1.5]
    """
    context = as_nonempty_context(labels)
    balance = smet(labels if isinstance(labels, Dataset) else context)
    n_features = labels.n_features if isinstance(labels, Dataset) else 0
    imbalance = _core.measures.imbalance(context._cells)
    counts = context.label_counts
    cardinality = context._n_ones / context.n_rows
    by_label = {
        "label": context.label_names,
        "count": counts,
        "frequency": counts / context.n_rows,
        "irlbl": imbalance.ratios,
        "scumble": imbalance.label_scumble,
    }
    return Summary(
        n_rows=context.n_rows,
        n_labels=context.n_labels,
        n_labelsets=balance._n_labelsets,
        n_hapaxes=balance._n_hapaxes,
        max_frequency=balance._max_frequency,
        cardinality=cardinality,
        density=cardinality / context.n_labels,
        unique_ratio=balance._n_labelsets / context.n_rows,
        mean_ir=float(imbalance.ratios.mean()),
        scumble=imbalance.scumble,
        scumble_cv=imbalance.scumble_cv,
        tcs=math.log(n_features * context.n_labels * balance._n_labelsets) if n_features else None,
        smet=balance,
        _by_label=FrozenTable(pl.DataFrame(by_label)),
    )


def labelset_histogram(labels: LabelData) -> pl.DataFrame:
    """Count the rows of each distinct labelset.

    Args:
        labels: Any label data with at least one row and one label.

    Returns:
        A table of `labelset` (a list of label names, in column order) and `count`, most frequent
        first. Among equal counts the shorter labelset comes first.

    Examples:
        >>> labelset_histogram([{"sea", "sun"}, {"sea", "sun"}, {"fog"}, set()]).rows()
        [(['sea', 'sun'], 2), ([], 1), (['fog'], 1)]
    """
    context = as_nonempty_context(labels)
    sets, counts, _ = _core.measures.labelset_histogram(context._cells, context.n_rows)
    table = concept_frame(*sets.csr(), counts, pl.Enum(context.label_names))
    return table.rename({"intent": "labelset", "support": "count"})


def histogram_or_empty(context: Context) -> pl.DataFrame:
    """The `labelset_histogram` of some rows, of which there may be none."""
    if context.n_rows > 0:
        return labelset_histogram(context)
    labelset = pl.List(pl.Enum(context.label_names))
    return pl.DataFrame(schema={"labelset": labelset, "count": pl.Int64})
