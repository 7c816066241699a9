"""What the other figures and the tables show. The templates draw them."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from .. import _core
from .._data.context import Context, Names
from .._figures.clustering import cluster_labels
from .._figures.hasse_layout import LEGIBLE_CONCEPTS, Diagram, legible_diagram
from .._lattice.lattice import fitting_support
from ..dependence._labels import correlation
from .survey import Survey

MAX_TABLE_ROWS = 2000

_LABELSETS = 15
_HEAT_MAP_LABELS = 16
_BANDS = ((1, "once"), (2, "2 to 4 times"), (5, "5 to 9"), (10, "10 to 99"), (100, "100 or more"))


class Band(NamedTuple):
    """The labelsets that occur about equally often."""

    caption: str
    labelsets: int
    rows: int


class HeatMap(NamedTuple):
    names: Names
    cells: NDArray[np.float64]
    largest: float


def commonest_labelsets(context: Context) -> list[tuple[Names, int]]:
    """The commonest labelsets, each with its number of rows."""
    sets, counts, _ = _core.measures.labelset_histogram(context._cells, _LABELSETS)
    offsets, labels = sets.csr()
    names = map(context._names_at, np.split(labels, offsets[1:-1]))
    return list(zip(names, counts.tolist(), strict=True))


def frequency_bands(context: Context) -> list[Band]:
    """The whole histogram of labelsets, in a few bands of frequency."""
    counts = context._labelsets().counts
    band = np.digitize(counts, [least for least, _ in _BANDS]) - 1
    return [
        Band(caption, int((band == at).sum()), int(counts[band == at].sum()))
        for at, (_, caption) in enumerate(_BANDS)
    ]


def diagram(survey: Survey) -> Diagram:
    """The lattice, or its largest legible iceberg."""
    # Without row names, which may identify people, the page is safer to pass on.
    unnamed = survey.context._with_row_names(None)
    # The commonest distinct labels alone decide which support fits, and are quicker to search.
    distinct_labels = unnamed.transpose()._labelsets().sets
    commonest = np.argsort(-distinct_labels._row_lengths())[: LEGIBLE_CONCEPTS + 1]
    support = fitting_support(distinct_labels.take(commonest).transpose(), 0, LEGIBLE_CONCEPTS)
    return legible_diagram(unnamed, min_support=support)


def heat_map(survey: Survey) -> HeatMap:
    """The correlations among the labels of the strongest pairs, with like ones side by side."""
    names = list(dict.fromkeys(survey.pairs.select("a", "b").to_numpy().ravel().tolist()))
    context = survey.paired.select(names[:_HEAT_MAP_LABELS])
    matrix = correlation(context)
    order, _ = cluster_labels(matrix)
    np.fill_diagonal(matrix, 0)
    largest = float(np.abs(matrix).max()) or 1.0
    return HeatMap(context._names_at(np.array(order)), matrix[np.ix_(order, order)], largest)


def label_table(survey: Survey) -> pl.DataFrame:
    """The commonest labels with their measures."""
    table = survey.summary.by_label.hstack(survey.summary.smet.by_label.drop("label"))
    return table.sort("count", descending=True, maintain_order=True).head(MAX_TABLE_ROWS)


def linked_paths(survey: Survey) -> list[list[tuple[str, float | None]]]:
    """The plan's paths of several labels, longest first: each label and the bits of its link."""
    if survey.plan is None:
        return []
    names, bits = survey.plan.label_names, {link.label: link.bits for link in survey.plan._links}
    paths = sorted((path for path in survey.plan.paths if len(path) > 1), key=len, reverse=True)
    return [[(names[label], bits.get(label)) for label in path] for path in paths]
