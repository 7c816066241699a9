"""Thresholds: one for all labels for micro F1, and one for each label for macro F1."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .._data import Floats
from .calibration import fit_calibration
from .fitting import Mask, Validation

# Without it, a label whose one validation row scored low would turn on everywhere.
_LEAST_OWN_THRESHOLD = 0.05


@dataclass(frozen=True)
class Thresholds:
    """Predicts the labels that score above their threshold."""

    thresholds: Floats
    never_empty: bool
    """Whether a row with no such label gets its best one."""

    def predict(self, scores: Floats) -> Mask:
        predicted = scores > self.thresholds
        if self.never_empty:
            empty = np.flatnonzero(~predicted.any(axis=1))
            predicted[empty, scores[empty].argmax(axis=1)] = True
        return predicted

    @property
    def cells_per_row(self) -> int:
        return 2 * len(self.thresholds)

    def __str__(self) -> str:
        low, high = self.thresholds.min(), self.thresholds.max()
        cut = f"{low:.3g}" if low == high else f"their own threshold, from {low:.3g} to {high:.3g}"
        return f"the labels that score above {cut}" + self.never_empty * ", or else the best one"


def fit_shared_threshold(data: Validation) -> Thresholds:
    """The one threshold with the best micro F1."""
    scores, truth = data.scores, data.truth
    # A row's best label is predicted whatever the threshold, if no row may stay empty.
    forced = scores.copy()
    forced[np.arange(len(scores)), scores.argmax(axis=1)] = np.inf
    cuts = {True: _best_cut(forced, truth)}
    if data.may_be_empty:
        cuts[False] = _best_cut(scores, truth)
    never_empty = max(cuts, key=lambda choice: (cuts[choice][0], not choice))
    return Thresholds(np.full(scores.shape[1], cuts[never_empty][1]), never_empty)


def fit_own_thresholds(data: Validation) -> Thresholds:
    """For each label, the threshold with its best F1. One that no row has gets the shared one."""
    thresholds = fit_shared_threshold(data).thresholds
    chances = fit_calibration(data)(data.scores)
    for label in np.flatnonzero(data.truth.any(axis=0)):
        # A rare label's few rows would put its threshold anywhere. Their probabilities steady it.
        smoothed = (data.truth[:, label] + chances[:, label]) / 2
        _, thresholds[label] = _best_cut(data.scores[:, label], smoothed)
    return Thresholds(np.maximum(thresholds, _LEAST_OWN_THRESHOLD), not data.may_be_empty)


def _best_cut(scores: Floats, truth: Mask | Floats) -> tuple[float, float]:
    """The best F1 of any cut, and a threshold for it, halfway between two scores."""
    is_positive = truth > 0
    if not is_positive.any():
        return 0.0, 0.5
    # The best cut lies just below the score of some positive.
    cuts, of_positive = np.unique(scores[is_positive], return_inverse=True)
    hits = np.bincount(of_positive, truth[is_positive])[::-1].cumsum()[::-1]
    every = np.sort(scores, axis=None)
    n_below = np.searchsorted(every, cuts)
    # No threshold lets a score of 0 pass.
    f1 = np.where(cuts > 0, 2 * hits / (hits[0] + len(every) - n_below), 0)
    best = f1.argmax()
    lower = every[n_below[best] - 1] if n_below[best] else 0
    return float(f1[best]), float((min(cuts[best], 1) + lower) / 2)
