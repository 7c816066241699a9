"""One fit for all the models of a chain whose base is, or ends in, `Logistic`."""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import BaseEstimator, clone
from sklearn.pipeline import make_pipeline
from sklearn.utils import get_tags

from .._data.context import Context
from .._logistic.solver import solve
from .._support.estimators import clone_with_seed
from ._data import Positions, Training
from ._linear import FusedModels
from ._logistic import Logistic
from ._logistic_checks import warn_if_unconverged
from ._metadata import is_routing_enabled
from ._model import Model, constant_model
from ._pipelines import estimator_and_parameters, flat_steps, split_for_chain

# Tags alone cannot tell: SelectKBest, for one, uses the target without requiring it.
_UNSUPERVISED = (
    "sklearn.compose.",
    "sklearn.decomposition.",
    "sklearn.feature_extraction.",
    "sklearn.impute.",
    "sklearn.kernel_approximation",
    "sklearn.pipeline",
    "sklearn.preprocessing.",
    "sklearn.random_projection",
)


def joint_base(estimator: Any, training: Training, *, linked: bool) -> Model | None:
    """The `Logistic` and the steps before it, if one fit gives what a fit per label would."""
    *head, last = flat_steps(estimator) or [None]
    # The exact type: a subclass may fit in some other way.
    if type(last) is not Logistic or training.metadata or not all(map(_ignores_target, head)):
        return None
    if head and training.weights is not None and is_routing_enabled():
        return None  # The requests of the steps decide which of them get the weights.
    if head and linked and split_for_chain(estimator, training.X)[1] is not last:
        return None  # The steps transform the earlier labels too.
    return Model(last, head)


def _ignores_target(step: Any) -> bool:
    return isinstance(step, BaseEstimator) and all(
        type(part).__module__.startswith(_UNSUPERVISED) and not get_tags(part).target_tags.required
        for part in estimator_and_parameters(step)
        if hasattr(part, "fit")
    )


def fit_jointly(
    base: Model, training: Training, parents: list[Positions], seed: int | None, **options: Any
) -> JointModels:
    """Fit each label from X and its `parents`. Options that are not `None` replace the base's."""
    X, labels, weights, _ = training
    head = [clone_with_seed(step, seed) for step in base.head]
    for step in head:
        X = step.fit_transform(X)
    template = clone(base.estimator)
    X = template._features(X, reset=True)
    options = template._solver_options() | {k: v for k, v in options.items() if v is not None}
    offsets = np.cumsum([0, *map(len, parents)])
    entries = (np.ones(offsets[-1], dtype=np.int8), np.concatenate(parents), offsets)
    seen = Context(sparse.csr_array(entries, shape=(labels.n_labels,) * 2))
    solution = solve(X, labels, weights, seen if offsets[-1] else None, **options)
    warn_if_unconverged(solution, labels.label_names, options["max_iter"])
    by_label = np.split(solution.links.data, offsets[1:-1])
    # The solver lists a label's parents in ascending order.
    links = [found[own.argsort().argsort()] for found, own in zip(by_label, parents, strict=True)]
    starts = np.arange(labels.n_labels + 1)
    fused = FusedModels(solution.coefficients, solution.intercepts, starts, links, True, head)
    return JointModels(template, fused, solution.iterations, labels.label_names)


@dataclass(frozen=True)
class JointModels(Sequence[Model]):
    """The models of a joint fit. Each is made when asked for, as it copies its coefficients.

    Attributes:
        template: The base, which knows the features' names and has no coefficients.
    """

    template: Logistic
    fused: FusedModels
    iterations: NDArray[np.int64]
    names: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.names)

    def __getitem__(self, step: Any) -> Any:
        intercept = self.fused.intercepts[step]
        if np.isinf(intercept):
            return constant_model(int(intercept > 0))
        coefficients = np.concatenate([self.fused.weights[:, step], self.fused.links[step]])
        has_links = any(map(len, self.fused.links))
        # Beside earlier labels, the features have no names.
        model = clone(self.template) if has_links else copy(self.template)
        model.n_features_in_ = len(coefficients)
        model._keep(
            coefficients[:, None],
            np.array([intercept]),
            self.iterations[[step]],
            (self.names[step],),
            np.array([0, 1]),
        )
        if self.fused.head and not has_links:
            return Model(make_pipeline(*self.fused.head, model))
        return Model(model, self.fused.head)
