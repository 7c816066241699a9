"""Makes probabilities of a model's scores, by one logistic regression over all cells."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from .._data import Floats, Positions, row_batches
from .fitting import Mask, Validation, fit_logistic, log_odds, sample_cells


@dataclass(frozen=True)
class Calibration:
    """Gives the probability of each label from all the scores of its row."""

    prior: Floats
    weights: Floats

    def __call__(self, scores: Floats) -> Floats:
        chances = np.empty(scores.shape)
        for batch in row_batches(len(scores), 16 * scores.shape[1]):
            rows, labels = np.indices((len(batch), scores.shape[1]), sparse=True)
            features = _features(scores[batch], self.prior, rows, labels)
            chances[batch] = expit(sum(map(np.multiply, self.weights, features)))
        return chances


def fit_calibration(data: Validation) -> Calibration:
    rows, labels, counts = sample_cells(data.scores, data.truth)
    prior = data.prior
    features = np.column_stack(_features(data.scores, prior, rows, labels))
    return Calibration(prior, fit_logistic(features, data.truth[rows, labels], counts))


def _features(scores: Floats, prior: Floats, rows: Positions, labels: Positions) -> list[Floats]:
    """What tells whether a score is to be trusted: its size, its label's share and its rivals."""
    own = scores[rows, labels]
    best = scores.max(axis=1)[rows]
    second = np.partition(scores, -2, axis=1)[rows, -2] if scores.shape[1] > 1 else 0
    z, rival = log_odds(own), log_odds(np.where(own == best, second, best))
    return [
        z,
        np.ones_like(z),
        prior[labels],
        np.maximum(z, 0),
        np.minimum(z + 3, 0),
        rival,
        np.log(scores.sum(axis=1)[rows] - own + 0.02),
        np.clip(rival - z, 0, 2),
    ]


@dataclass(frozen=True)
class Sigmoid:
    """Turns margins into probabilities. An infinite margin gives 0 or 1."""

    slope: float
    intercept: float

    def __call__(self, margins: Floats) -> Floats:
        is_certain = np.isinf(margins)
        chances = expit(self.slope * np.where(is_certain, 0, margins) + self.intercept)
        return np.where(is_certain, margins > 0, chances)


def fit_sigmoid(margins: Floats, truth: Mask) -> Sigmoid:
    """Platt's scaling, with one slope and one intercept for all labels."""
    rows, labels, counts = sample_cells(np.broadcast_to(0.0, margins.shape), truth)
    is_finite = np.isfinite(margins[rows, labels])
    values, target = margins[rows, labels][is_finite], truth[rows, labels][is_finite]
    # Standardised, so that the penalty means the same on any scale.
    centre, spread = (values.mean(), values.std() or 1) if len(values) else (0, 1)
    features = np.column_stack([(values - centre) / spread, np.ones(len(values))])
    slope, intercept = fit_logistic(features, target, counts[is_finite])
    return Sigmoid(slope / spread, intercept - slope * centre / spread)
