"""Many linear models as one matrix product."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from sklearn import linear_model
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.svm import LinearSVC
from sklearn.utils import check_array

from .._support.estimators import Features, as_input_error
from .._support.matrices import as_dense
from ._data import Floats, Positions
from ._logistic import Logistic
from ._model import Model
from ._pipelines import apply_head

# Exact types: a subclass may predict in some other way.
_SOFTMAX = (
    linear_model.LogisticRegression,
    linear_model.LogisticRegressionCV,
    LinearDiscriminantAnalysis,
)
_LINEAR = (
    *_SOFTMAX,
    linear_model.Perceptron,
    linear_model.RidgeClassifier,
    linear_model.RidgeClassifierCV,
    linear_model.SGDClassifier,
    LinearSVC,
    Logistic,
)


@dataclass(frozen=True)
class FusedModels:
    """The coefficients of all models side by side. A model of one or two classes has one column.

    Attributes:
        weights: Features × columns.
        intercepts: One per column; infinite for a constant model.
        starts: Where each model's columns start, and where the last model's end.
        links: Each model's weights of the labels that it sees after the features.
        logistic: Whether the scores are the logits of the models' probabilities.
        head: The fitted steps of a pipeline that all the models share.
    """

    weights: Floats
    intercepts: Floats
    starts: Positions
    links: list[Floats]
    logistic: bool
    head: list[Any] = field(default_factory=list)

    def scores(self, X: Features) -> Floats:
        X = apply_head(self.head, X)
        with as_input_error():
            X = check_array(X, accept_sparse="csr", input_name="X")
        scores: Floats = np.asarray(X @ self.weights)
        scores += self.intercepts
        return scores


def fuse_models(base: Any, models: Sequence[Model], n_features: int) -> FusedModels | None:
    """The fused form of `models`, if `base` is linear."""
    if type(base) not in _LINEAR or not models:
        return None
    weights, intercepts, links = [], [], []
    for model in models:
        if model.constant is None:
            coefficients = np.atleast_2d(as_dense(model.estimator.coef_))
            intercept = model.estimator.intercept_
        else:
            coefficients = np.zeros((1, n_features))
            intercept = np.inf if model.constant else -np.inf
        weights.append(coefficients[:, :n_features])
        intercepts.append(np.broadcast_to(intercept, len(coefficients)))
        links.append(coefficients[0, n_features:].astype(np.float64))
    starts = np.cumsum([0, *map(len, weights)])
    return FusedModels(
        np.ascontiguousarray(np.concatenate(weights).T, dtype=np.float64),
        np.concatenate(intercepts).astype(np.float64),
        starts,
        links,
        _is_logistic(base, binary=starts[-1] == len(models)),
    )


def _is_logistic(base: Any, *, binary: bool) -> bool:
    if getattr(base, "multi_class", None) in ("ovr", "multinomial"):
        return False
    if (
        type(base) is Logistic
        or getattr(base, "loss", None) == "log_loss"
        or getattr(base, "solver", None) == "liblinear"
    ):
        return binary  # With more classes these normalise one sigmoid per class.
    return type(base) in _SOFTMAX
