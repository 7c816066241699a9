"""What the rules share: their data, and the fit of a few weights by Newton's method."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, log_softmax, logit

from ..._data.context import Context
from .._data import Floats, Positions, row_batches

Mask: TypeAlias = NDArray[np.bool_]

_CLIP = 1e-4
_MAX_CELLS = 500_000
_MAX_STEPS = 100


class Rule(Protocol):
    """A fitted rule. `str` says in words what it does."""

    def predict(self, scores: Floats) -> Mask: ...

    @property
    def cells_per_row(self) -> int:
        """About how many numbers `predict` keeps in memory for each row."""


class Validation(NamedTuple):
    """Held-out scores and the true labels of their rows."""

    scores: Floats
    truth: Mask
    known: Context
    """The labels of these rows, and of any training rows."""
    may_be_empty: bool

    @property
    def prior(self) -> Floats:
        """The log-odds of each label's smoothed share of the known rows.

        The validation rows count by their scores. Their labels would give away the very cells that
        a rule is fitted on, which misleads it when the rows are few.
        """
        counts = self.known.label_counts - self.truth.sum(axis=0) + self.scores.sum(axis=0)
        return np.asarray(logit((counts + 0.5) / (self.known.n_rows + 1)))


class Cells(NamedTuple):
    """Some cells of the scores, and how many cells each stands for."""

    rows: Positions
    labels: Positions
    weights: Floats


class _Loss(NamedTuple):
    value: float
    gradient: Floats
    hessian: Floats


def log_odds(scores: Floats) -> Floats:
    """Clipped, because a model that says 0 or 1 is not that sure."""
    clipped = scores.clip(_CLIP, 1 - _CLIP)
    return np.asarray(np.log(clipped / (1 - clipped)))


def sample_cells(scores: Floats, truth: Mask) -> Cells:
    """A bounded number of cells that stand for all of them.

    Most cells are absent labels with a score near 0, which say little, so few of those are drawn.
    """
    floor = truth.mean() + _CLIP
    expected = truth.sum() + scores.sum() + floor * scores.size
    scale = _MAX_CELLS / expected if scores.size > _MAX_CELLS else np.inf
    random = np.random.default_rng(0)
    drawn = []
    for batch in row_batches(len(scores), 4 * scores.shape[1]):
        chances = np.minimum(scale * (truth[batch] + scores[batch] + floor), 1)
        rows, columns = np.nonzero(random.random(chances.shape) < chances)
        drawn.append((batch[rows], columns, 1 / chances[rows, columns]))
    return Cells(*map(np.concatenate, zip(*drawn, strict=True)))


def fit_logistic(features: Floats, target: Mask, counts: Floats | float = 1.0) -> Floats:
    """The weights of a logistic regression on cases × features. See `_minimise` for the penalty."""

    def loss(weights: Floats) -> _Loss:
        margins = features @ weights
        chances = expit(margins)
        value = np.sum(counts * (np.logaddexp(0, margins) - target * margins))
        curvature = features.T * (counts * chances * (1 - chances))
        return _Loss(value, (counts * (chances - target)) @ features, curvature @ features)

    return _minimise(loss, features.shape[-1])


def fit_softmax(features: Floats, offered: Mask, chosen: Positions) -> Floats:
    """The weights by which each row picks `chosen` from its offers, rows × offers × features."""
    rows, n_features = np.arange(len(chosen)), features.shape[-1]

    def loss(weights: Floats) -> _Loss:
        log_chances = log_softmax(np.where(offered, features @ weights, -np.inf), axis=1)
        weighted = features * np.exp(log_chances)[..., None]
        means = weighted.sum(axis=1)
        squares = weighted.reshape(-1, n_features).T @ features.reshape(-1, n_features)
        gradient = (means - features[rows, chosen]).sum(axis=0)
        return _Loss(-log_chances[rows, chosen].sum(), gradient, squares - means.T @ means)

    return _minimise(loss, n_features)


def _minimise(loss: Callable[[Floats], _Loss], n_weights: int) -> Floats:
    """Minimise a convex loss plus |w − (1, 0, …)|² / 2.

    The first feature is the model's own opinion, so with few rows the result stays close to that.
    """
    identity = np.eye(n_weights)
    start: Floats = identity[0]
    step: Floats = np.zeros(n_weights)
    weights, least = start, np.inf
    for _ in range(_MAX_STEPS):
        trial = weights - step
        value, gradient, hessian = loss(trial)
        value += np.sum((trial - start) ** 2) / 2
        if value > least:
            step /= 2
            continue
        weights, least, gradient = trial, value, gradient + trial - start
        step = np.asarray(np.linalg.solve(hessian + identity, gradient), dtype=np.float64)
        if step @ gradient < 1e-8 * (1 + value):
            break
    return weights
