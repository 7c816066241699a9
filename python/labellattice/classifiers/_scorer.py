"""Gets rows × labels of scores from any estimator, whichever way it takes labels."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import logit
from sklearn import multioutput
from sklearn.base import BaseEstimator, clone
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import Pipeline
from sklearn.utils import get_tags

from .._data.context import Context
from .._evaluation.scores import positive_columns
from .._support.errors import InputError
from .._support.estimators import Features
from .._support.matrices import as_dense
from ._chains import BinaryRelevance
from ._data import Floats, Positions, Training, n_rows
from ._metadata import requested_arguments, weight_parameter
from ._pipelines import estimator_and_parameters

# These fail, or warn, on a label that does not vary, as a rare one does not in some fold.
_NEED_BOTH_CLASSES = (
    multioutput.MultiOutputClassifier,
    multioutput.ClassifierChain,
    OneVsRestClassifier,
)


def without_progress_bars(estimator: Any) -> Any:
    """`estimator` without bars of its own, which would draw over that of its caller."""
    for part in estimator_and_parameters(estimator):
        if _is_ours(part) and hasattr(part, "progress"):
            part.set_params(progress=False)
    return estimator


def for_scikit_learn(labels: Context) -> NDArray[np.int32]:
    """Not bytes, in which its `LabelBinarizer` would number the labels, and overflow."""
    return labels.to_numpy().astype(np.int32)


def gives_margins(estimator: Any) -> bool:
    return not hasattr(estimator, "predict_proba")


@dataclass(frozen=True)
class Scorer:
    """A fitted estimator. Its scores are probabilities if it has them, and else margins.

    A label that never varied in training scores 0 or 1, or has an infinite margin.
    """

    estimator: Any
    fitted_labels: Positions
    shares: Floats
    """The share of the training rows that have each label."""

    def scores(self, X: Features) -> Floats:
        margins = gives_margins(self.estimator)
        method = "decision_function" if margins else "predict_proba"
        found = as_dense(positive_columns(getattr(self.estimator, method)(X)))
        expected = (n_rows(X), len(self.fitted_labels))
        if found.shape != expected:
            raise InputError(
                f"{method} of {type(self.estimator).__name__} gave the shape {found.shape}. Give "
                f"an estimator that returns rows × labels, here {expected}."
            )
        scores = np.empty((n_rows(X), len(self.shares)))
        scores[:, self.fitted_labels] = found
        is_constant = np.isin(self.shares, (0, 1))
        constants = self.shares[is_constant]
        scores[:, is_constant] = logit(constants) if margins else constants
        return scores


def fit_scorer(estimator: Any, training: Training) -> Scorer:
    """Fit a copy of `estimator`, or one for each label if it takes only a single target."""
    shares = training.labels.label_counts / training.labels.n_rows
    every, last = np.arange(len(shares)), _last_step(estimator)
    if _is_ours(last):
        return Scorer(_fit(estimator, training, training.labels), every, shares)
    varying = np.flatnonzero((shares > 0) & (shares < 1))
    chosen = varying if isinstance(last, _NEED_BOTH_CLASSES) else every
    if len(chosen) > 1:
        try:
            Y = for_scikit_learn(training.labels)[:, chosen]
            return Scorer(_fit(estimator, training, Y), chosen, shares)
        except ValueError:
            # Many estimators of other packages take several labels without saying so in their
            # tags, so only a refusal shows that one does not.
            if _claims_several_labels(last):
                raise
    elif isinstance(last, _NEED_BOTH_CLASSES):
        # Before scikit-learn 1.7, its chain has another name for the base.
        base = getattr(last, "estimator", None)
        estimator = _with_last_step(estimator, last.base_estimator if base is None else base)
    each_alone = BinaryRelevance(estimator, progress=False)
    return Scorer(_fit(each_alone, training, training.labels), every, shares)


def _fit(estimator: Any, training: Training, y: Any) -> Any:
    X, _, weights, metadata = training
    copy = clone(estimator)
    weighted = metadata if weights is None else {**metadata, "sample_weight": weights}
    options = requested_arguments(copy, weighted)
    if weights is not None:
        options.setdefault(weight_parameter(copy), weights)
    copy.fit(X, y, **options)
    return copy


def _is_ours(estimator: Any) -> bool:
    return any(kind.__module__.startswith("labellattice.") for kind in type(estimator).__mro__)


def _last_step(estimator: Any) -> Any:
    return _last_step(estimator[-1]) if isinstance(estimator, Pipeline) else estimator


def _with_last_step(estimator: Any, step: Any) -> Any:
    if not isinstance(estimator, Pipeline):
        return step
    name, last = estimator.steps[-1]
    return clone(estimator).set_params(**{name: _with_last_step(last, step)})


def _claims_several_labels(estimator: Any) -> bool:
    if not isinstance(estimator, BaseEstimator):
        return False
    tags = get_tags(estimator)
    is_multilabel = tags.classifier_tags is not None and tags.classifier_tags.multi_label
    return bool(is_multilabel or tags.target_tags.multi_output)
