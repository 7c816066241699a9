"""One copy of the base classifier."""

from __future__ import annotations

import contextlib
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn import config_context
from sklearn.dummy import DummyClassifier

from .._support.errors import InputError
from .._support.estimators import Features, clone_with_seed
from ._data import Bits, Floats, append_labels
from ._metadata import Metadata, requested_arguments, take_metadata, weight_parameter
from ._pipelines import apply_head, fit_head

# A probability of exactly 0 or 1 must not rule out every candidate. Near 1, floats resolve
# log-odds up to about 30; near 0 they resolve far more.
LOG_ODDS_RANGE = (-690.0, 30.0)
# The size of the decision value of a label that never varied in training. Metrics refuse infinity.
CERTAIN = LOG_ODDS_RANGE[1]


class Task(NamedTuple):
    """What one model learns: classes 0, 1, ..., from X and any columns of other labels."""

    target: NDArray[np.integer[Any]]
    parents: Any = None

    @property
    def is_constant(self) -> bool:
        return bool(self.target.min() == self.target.max())


@dataclass(frozen=True)
class Model:
    """An estimator, and the steps of its pipeline that see X before labels are added to it."""

    estimator: Any
    head: list[Any] = field(default_factory=list)

    @property
    def constant(self) -> int | None:
        """The class, if training showed only one."""
        classes = self.estimator.classes_
        return int(classes[0]) if len(classes) == 1 else None

    def apply_head(self, X: Features) -> Features:
        return apply_head(self.head, X)

    def inputs(self, prepared: Features, parents: Any) -> Features:
        alone = parents is None or self.constant is not None
        return prepared if alone else append_labels(prepared, parents)

    def classes(self, inputs: Features) -> NDArray[np.intp]:
        return np.asarray(self.estimator.predict(inputs), dtype=np.intp).ravel()

    def probabilities(self, inputs: Features) -> Floats:
        """Rows × the classes that training showed."""
        return np.asarray(self.estimator.predict_proba(inputs), dtype=np.float64)

    def positive_probability(self, inputs: Features) -> Floats:
        """The probability of class 1 of a binary model."""
        last: Floats = self.probabilities(inputs)[:, -1]
        return np.zeros_like(last) if self.constant == 0 else last

    def margin(self, inputs: Features) -> Floats:
        """The decision value of a binary model."""
        if self.constant is not None:
            return np.full(inputs.shape[0], CERTAIN if self.constant else -CERTAIN)
        return np.ravel(self.estimator.decision_function(inputs)).astype(np.float64)

    def class_scores(self, inputs: Features) -> Floats:
        """The decision values, rows × classes. Only their differences have a meaning."""
        if len(self.estimator.classes_) <= 2:
            margin = self.margin(inputs)
            return np.column_stack([np.zeros_like(margin), margin])
        settings = self.estimator.get_params().items()
        if any(name.endswith("decision_function_shape") and v == "ovo" for name, v in settings):
            raise InputError(
                'The base scores pairs of classes. Set its decision_function_shape to "ovr".'
            )
        return np.asarray(self.estimator.decision_function(inputs), dtype=np.float64)

    def log_odds(self, inputs: Features) -> Floats:
        chance = np.clip(self.positive_probability(inputs), 0, 1)
        with np.errstate(divide="ignore"):
            return np.asarray(np.clip(np.log(chance) - np.log1p(-chance), *LOG_ODDS_RANGE))


def label_margins(scores: Floats, states: Bits) -> Floats:
    """For each label, the best score of a state that has it, less that of one that lacks it."""
    margins = np.empty((len(scores), states.shape[1]))
    for label, has in enumerate(states.T.astype(bool)):
        if has.all() or not has.any():
            margins[:, label] = CERTAIN if has.any() else -CERTAIN
        else:
            margins[:, label] = scores[:, has].max(axis=1) - scores[:, ~has].max(axis=1)
    return margins


def constant_model(only_class: int) -> Model:
    return Model(DummyClassifier().fit(np.zeros((1, 1)), [only_class]))


def fit_model(
    base: Model,
    X: Features,
    task: Task,
    weights: Floats | None,
    metadata: Metadata,
    seed: int | None,
    parameters_checked: bool,
) -> Model:
    """Fit a copy of `base`. `parameters_checked` says that another copy's fit validates them."""
    target, parents = task
    if task.is_constant:
        return constant_model(int(target[0]))
    estimator = clone_with_seed(base.estimator, seed)
    head = [clone_with_seed(step, seed) for step in base.head]
    if weights is not None:
        metadata = {**metadata, "sample_weight": weights}
    many_classes = 2 * (target.max() + 1) > len(target)
    with (
        config_context(skip_parameter_validation=parameters_checked or None),
        _many_classes_allowed() if many_classes else contextlib.nullcontext(),
    ):
        if head:
            X, rows = fit_head(head, X, target, metadata)
            metadata = take_metadata(metadata, rows, len(target))
            target, parents = target[rows], parents[rows]
        if parents is not None:
            X = append_labels(X, parents)
        options = requested_arguments(estimator, metadata)
        if weights is not None:
            options.setdefault(weight_parameter(estimator), metadata["sample_weight"])
        estimator.fit(X, target, **options)
    return Model(estimator, head)


@contextlib.contextmanager
def _many_classes_allowed() -> Iterator[None]:
    """scikit-learn takes many labelsets for a regression target, and warns once for every tree."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The number of unique classes is greater than")
        yield
