"""Thresholds: one for all labels for micro F1, and one for each label for macro F1."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .._data import Floats
from .calibration import fit_calibration
from .fitting import Mask, Validation, sample_cells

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
        fallback = ", or else the best one" if self.never_empty else ""
        return f"the labels that score above {cut}{fallback}"


class _Cut(NamedTuple):
    f1: float
    threshold: float


def fit_shared_threshold(data: Validation) -> Thresholds:
    """The one threshold with the best micro F1."""
    n_labels = data.scores.shape[1]
    if not data.truth.any():
        return Thresholds(np.full(n_labels, 0.5), not data.may_be_empty)
    rows, labels, counts = sample_cells(data.scores, data.truth)
    scores, truth = data.scores[rows, labels], _smoothed_truth(data)[rows, labels]
    # A row's best label is predicted whatever the threshold, if no row may stay empty.
    forced = np.where(labels == data.scores.argmax(axis=1)[rows], np.inf, scores)
    cuts = {True: _best_cut(forced, truth, counts)}
    if data.may_be_empty:
        cuts[False] = _best_cut(scores, truth, counts)
    never_empty = max(cuts, key=lambda choice: (cuts[choice].f1, not choice))
    return Thresholds(np.full(n_labels, cuts[never_empty].threshold), never_empty)


def fit_own_thresholds(data: Validation) -> Thresholds:
    """For each label, the threshold with its best F1."""
    columns = zip(data.scores.T, _smoothed_truth(data).T, strict=True)
    thresholds = [_best_cut(scores, truth).threshold for scores, truth in columns]
    return Thresholds(np.maximum(thresholds, _LEAST_OWN_THRESHOLD), not data.may_be_empty)


def _smoothed_truth(data: Validation) -> Floats:
    """The chance outcomes of a few rows would move a threshold far. Probabilities steady it."""
    return (data.truth + fit_calibration(data)(data.scores)) / 2


def _best_cut(scores: Floats, truth: Floats, counts: Floats | None = None) -> _Cut:
    """The best F1 of any cut, and a threshold for it, halfway between two scores."""
    cuts, of_cell = np.unique(scores, return_inverse=True)
    hits, predicted = (
        np.bincount(of_cell, weights)[::-1].cumsum()[::-1]
        for weights in (truth if counts is None else truth * counts, counts)
    )
    # No threshold lets a score of 0 pass.
    f1 = np.where(cuts > 0, 2 * hits / (hits[0] + predicted), 0)
    best = f1.argmax()
    if f1[best] == 0:
        return _Cut(0.0, 0.5)
    lower = cuts[best - 1] if best else 0
    return _Cut(float(f1[best]), float((min(cuts[best], 1) + lower) / 2))
