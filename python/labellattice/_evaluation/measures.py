"""How good predicted labels are, and how well scores rank the true ones."""

from __future__ import annotations

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .._data.context import Context, LabelData, as_context
from .._support.errors import InputError

Floats: TypeAlias = NDArray[np.float64]

METRICS = ("subset_accuracy", "jaccard", "label_accuracy", "f1")


class Counts(NamedTuple):
    """How many labels are true, predicted, and both: by row, by label or in all."""

    true: Any
    predicted: Any
    shared: Any

    @classmethod
    def of(cls, truth: Context, predicted: Context, axis: int | None) -> Counts:
        first: Any = truth.to_sparse()
        second = predicted.to_sparse()
        return cls(*(each.sum(axis=axis) for each in (first, second, first.multiply(second))))

    def precision_recall_f1(self) -> dict[str, Floats]:
        return {
            "precision": ratio(self.shared, self.predicted),
            "recall": ratio(self.shared, self.true),
            "f1": ratio(2 * self.shared, self.true + self.predicted),
        }


def ratio(part: Any, whole: Any, undefined: float = 0) -> Floats:
    return np.where(whole > 0, part / np.maximum(whole, 1), undefined)


def checked_empty_score(value: object) -> float:
    if value not in (0, 1):
        raise InputError(f"empty_score is {value!r:.60}. Give 0 or 1.")
    return float(value == 1)


def mean_scores(truth: LabelData, predicted: LabelData, empty_score: float) -> dict[str, float]:
    """Each of `METRICS`, as a mean over rows. Two empty sets score `empty_score` in two of them."""
    truth, predicted = as_context(truth), as_context(predicted)
    expected, found = ((each.n_rows, each.n_labels) for each in (truth, predicted))
    if expected != found:
        raise InputError(
            f"The predictions have shape {found} and the labels {expected}. "
            "Compare classifiers that predict every label."
        )
    counts = Counts.of(truth, predicted, axis=1)
    sizes = counts.true + counts.predicted
    wrong = sizes - 2 * counts.shared
    by_row = (
        wrong == 0,
        ratio(counts.shared, sizes - counts.shared, empty_score),
        1 - wrong / truth.n_labels,
        ratio(2 * counts.shared, sizes, empty_score),
    )
    return {name: float(np.mean(values)) for name, values in zip(METRICS, by_row, strict=True)}


class Ranking(NamedTuple):
    """How well some scores put the true cells first."""

    average_precision: float
    """0 if no cell is true."""
    roc_auc: float
    """NaN unless there are true and false cells."""

    @classmethod
    def of(cls, scores: Floats, truth: NDArray[np.bool_]) -> Ranking:
        true, false = np.sort(scores[truth]), np.sort(scores[~truth])
        if len(true) == 0 or len(false) == 0:
            return cls(float(len(true) > 0), np.nan)
        beaten, not_above = (np.searchsorted(false, true, side) for side in ("left", "right"))
        hits = len(true) - np.searchsorted(true, true)
        precisions = hits / (hits + len(false) - beaten)
        return cls(float(precisions.mean()), float(np.mean(beaten + not_above) / 2 / len(false)))


def row_ranking_measures(scores: Floats, truth: NDArray[np.bool_]) -> dict[str, float]:
    """How well each row's scores put its own labels first, as means over rows. Ties lose."""
    n_rows, n_labels = scores.shape
    rows, labels = np.nonzero(truth)
    # For each true cell: the labels of its row that score as much or more, and the true ones.
    ranks, hits = np.zeros((2, len(rows)))
    step = max(2**22 // n_labels, 1)
    for part in (slice(start, start + step) for start in range(0, len(rows), step)):
        is_ahead = scores[rows[part]] >= scores[rows[part], labels[part]][:, None]
        ranks[part], hits[part] = is_ahead.sum(axis=1), (is_ahead & truth[rows[part]]).sum(axis=1)
    sizes = truth.sum(axis=1)
    by_row = {
        "precision_at_1": truth[np.arange(n_rows), scores.argmax(axis=1)],
        "ranking_average_precision": ratio(np.bincount(rows, hits / ranks, n_rows), sizes, 1),
        "ranking_loss": ratio(np.bincount(rows, ranks - hits, n_rows), sizes * (n_labels - sizes)),
    }
    return {name: float(np.mean(values)) for name, values in by_row.items()}
