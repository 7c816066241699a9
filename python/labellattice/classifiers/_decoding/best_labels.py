"""For F1 and Jaccard: calibrate the scores, and take as many of the best labels as pays."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from .._data import Floats, Positions
from .calibration import Calibration, fit_calibration
from .fitting import Mask, Validation, fit_logistic, log_odds


def _expected_f1(chosen: Floats, totals: Floats) -> Floats:
    """For each row, from the probabilities of its predicted labels and the sum over all labels."""
    others = totals[:, None] - chosen
    return np.asarray(np.sum(2 * chosen / (chosen.shape[1] + 1 + others), axis=1))


def _expected_jaccard(chosen: Floats, totals: Floats) -> Floats:
    """The hits over the union, to second order in the misses, whose variance is near their sum."""
    hits = chosen.sum(axis=1)
    misses = totals - hits
    union = chosen.shape[1] + misses
    return np.asarray(hits / union * (1 + misses / union**2))


_EXPECTED = {"F1": _expected_f1, "Jaccard": _expected_jaccard}


@dataclass(frozen=True)
class BestLabels:
    """Predicts a row's k most probable labels, for the k with the best expected metric."""

    metric: str
    calibration: Calibration
    empty_weights: Floats | None
    """Of `_row_features`, for the probability that a row has no label, if that can be."""

    def predict(self, scores: Floats) -> Mask:
        chances = self.calibration(scores)
        order = np.argsort(-chances, axis=1)
        sizes, expected = self._best_sizes(np.take_along_axis(chances, order, axis=1))
        if self.empty_weights is not None:
            # The empty set scores 1 if it is right, and otherwise 0.
            sizes[expit(_row_features(chances) @ self.empty_weights) > expected] = 0
        predicted = np.empty(scores.shape, dtype=bool)
        np.put_along_axis(predicted, order, np.arange(scores.shape[1]) < sizes[:, None], axis=1)
        return predicted

    @property
    def cells_per_row(self) -> int:
        return 8 * len(self.calibration.prior)

    def __str__(self) -> str:
        return f"as many of each row's best labels as give the best expected {self.metric}"

    def _best_sizes(self, descending: Floats) -> tuple[Positions, Floats]:
        """For each row of sorted probabilities, the best number of labels and what it scores."""
        totals = descending.sum(axis=1)
        sizes, expected = np.ones(len(descending), dtype=np.intp), np.zeros(len(descending))
        growing = np.arange(len(descending))
        # The expectation rises with the size up to its peak, and then falls.
        for size in range(1, descending.shape[1] + 1):
            value = _EXPECTED[self.metric](descending[growing, :size], totals[growing])
            is_better = value > expected[growing]
            growing = growing[is_better]
            if len(growing) == 0:
                break
            sizes[growing], expected[growing] = size, value[is_better]
        return sizes, expected


def fit_best_labels(data: Validation, metric: str) -> BestLabels:
    calibration, empty_weights = fit_calibration(data), None
    if data.may_be_empty:
        features = _row_features(calibration(data.scores))
        empty_weights = fit_logistic(features, data.truth.sum(axis=1) == 0)
    return BestLabels(metric, calibration, empty_weights)


def _row_features(chances: Floats) -> Floats:
    """The log-odds of no label, were the labels independent, and what corrects them."""
    independent = log_odds(np.prod(1 - chances, axis=1))
    return np.column_stack([independent, np.ones(len(chances)), log_odds(chances.max(axis=1))])
