"""One copy of the base classifier."""

from __future__ import annotations

import contextlib
import inspect
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn import config_context, get_config
from sklearn.compose import ColumnTransformer
from sklearn.dummy import DummyClassifier
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import FunctionTransformer

from .._support.errors import InputError, warn
from .._support.estimators import Features, as_frame, clone_with_seed
from ._data import Floats, append_labels, is_all_numeric

# A probability of exactly 0 or 1 must not rule out every candidate. Near 1, floats resolve
# log-odds up to about 30; near 0 they resolve far more.
LOG_ODDS_RANGE = (-690.0, 30.0)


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
    head: Any = None

    @property
    def constant(self) -> int | None:
        """The class, if training showed only one."""
        classes = self.estimator.classes_
        return int(classes[0]) if len(classes) == 1 else None

    def apply_head(self, X: Features) -> Features:
        return X if self.head is None else self.head.transform(X)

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

    def log_odds(self, inputs: Features) -> Floats:
        chance = np.clip(self.positive_probability(inputs), 0, 1)
        with np.errstate(divide="ignore"):
            return np.asarray(np.clip(np.log(chance) - np.log1p(-chance), *LOG_ODDS_RANGE))


def fit_model(
    base: Model,
    X: Features,
    task: Task,
    weights: Floats | None,
    seed: int | None,
    parameters_checked: bool,
) -> Model:
    """Fit a copy of `base`. `parameters_checked` says that another copy's fit validates them."""
    target, parents = task
    if task.is_constant:
        return Model(DummyClassifier().fit(np.zeros((1, 1)), target[:1]))
    estimator = clone_with_seed(base.estimator, seed)
    head = None if base.head is None else clone_with_seed(base.head, seed)
    options = {} if weights is None else {_weight_parameter(estimator): weights}
    many_classes = 2 * (target.max() + 1) > len(target)
    with (
        config_context(skip_parameter_validation=parameters_checked or None),
        _many_classes_allowed() if many_classes else contextlib.nullcontext(),
    ):
        if parents is not None:
            X = append_labels(X if head is None else head.fit_transform(X, target), parents)
        estimator.fit(X, target, **options)
    return Model(estimator, head)


@contextlib.contextmanager
def _many_classes_allowed() -> Iterator[None]:
    """scikit-learn takes many labelsets for a regression target, and warns once for every tree."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The number of unique classes is greater than")
        yield


def _weight_parameter(estimator: Any) -> str:
    """The name under which `estimator.fit` takes sample weights."""
    if isinstance(estimator, Pipeline) and not get_config()["enable_metadata_routing"]:
        name, last = estimator.steps[-1]
        return f"{name}__{_weight_parameter(last)}"
    parameters = inspect.signature(estimator.fit).parameters.values()
    if not any(p.name == "sample_weight" or p.kind is p.VAR_KEYWORD for p in parameters):
        raise InputError(
            f"{type(estimator).__name__} takes no sample_weight. "
            "Leave the weights out, or choose a base that takes them."
        )
    return "sample_weight"


def estimator_and_parameters(estimator: Any) -> list[Any]:
    """An estimator and its parameters, however deep."""
    return [estimator, *estimator.get_params().values()]


def split_for_chain(estimator: Any, X: Features) -> Model:
    """The base, with the steps that must see X alone as its head.

    Steps that read text or pick columns would refuse the added labels, or drop them unnoticed.
    """
    pickers = ColumnTransformer if as_frame(X) is None else ColumnTransformer | FunctionTransformer
    if isinstance(estimator, Pipeline) and (
        not is_all_numeric(X)
        or any(isinstance(part, pickers) for part in estimator_and_parameters(estimator))
    ):
        steps = []
        while isinstance(estimator, Pipeline):
            steps += [step for _, step in estimator.steps[:-1]]
            estimator = estimator.steps[-1][1]
        head = Pipeline([(str(at), step) for at, step in enumerate(steps)]) if steps else None
    else:
        head = None
    if any(
        isinstance(p, ColumnTransformer) and p.remainder == "drop"
        for p in estimator_and_parameters(estimator)
    ):
        warn(
            f"A ColumnTransformer inside {type(estimator).__name__} drops the labels that the "
            'chain adds. Set remainder="passthrough", or make it a step of the outer Pipeline.'
        )
    return Model(estimator, head)
