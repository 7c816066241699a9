"""The base of the methods that fit copies of a single-target classifier."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from scipy.special import expit, softmax
from sklearn.base import BaseEstimator, is_regressor
from sklearn.utils.parallel import delayed

from .._support.errors import InputError
from .._support.estimators import Features
from ._base import Classifier
from ._data import Floats, Positions, Training
from ._linear import FusedModels, fuse_models
from ._model import Model, Task, fit_model
from ._pipelines import split_for_chain


class Transformation(Classifier):
    """A method that turns the labels into problems for copies of a base classifier."""

    @property
    def estimators_(self) -> list[Any]:
        """The fitted copies of the base; a `DummyClassifier` where only one class occurred."""
        return [model.estimator for model in self._models]

    def _check_estimator(self) -> None:
        base = self.estimator
        usable = all(hasattr(base, method) for method in ("fit", "predict", "get_params"))
        regressor = isinstance(base, BaseEstimator) and is_regressor(base)
        if not usable or regressor or isinstance(base, type | Classifier):
            raise InputError(
                f"estimator is {base!r:.60}. {type(self).__name__} takes a scikit-learn "
                "classifier for a single target, such as LogisticRegression()."
            )

    def _require_probabilities(self, what: str) -> None:
        if not hasattr(self.estimator, "predict_proba"):
            raise InputError(
                f"{what} needs predict_proba, which {type(self.estimator).__name__} lacks. "
                "Choose a base that has it, or wrap this one in CalibratedClassifierCV."
            )

    def _fit_models(
        self, training: Training, tasks: Iterable[Task], count: int, *, linked: bool = False
    ) -> None:
        X, _, weights, metadata = training
        head, estimator = split_for_chain(self.estimator, X) if linked else ([], self.estimator)
        base = Model(estimator, head)
        unseeded = self.random_state is None
        seeds = (
            [None] * count
            if unseeded
            else self._random_generator().integers(2**31, size=count).tolist()
        )

        def jobs() -> Iterator[Any]:
            parameters_checked = False
            for task, seed in zip(tasks, seeds, strict=True):
                yield delayed(fit_model)(base, X, task, weights, metadata, seed, parameters_checked)
                parameters_checked = parameters_checked or not task.is_constant

        self._models: Sequence[Model] = self._run_fits(jobs(), count)
        self._fused = fuse_models(self.estimator, self._models, X.shape[-1])

    def _fused_logits(self) -> FusedModels | None:
        """The fused models, if their scores give their probabilities."""
        return self._fused if self._fused and self._fused.logistic else None

    def _classes_by_model(self, X: Features) -> Iterator[Positions]:
        """What each model predicts from X alone."""
        if self._fused is None:
            return (model.classes(X) for model in self._models)
        return (
            block.argmax(axis=1) if block.shape[1] > 1 else (block[:, 0] > 0).astype(np.intp)
            for block in _scores_by_model(self._fused, X)
        )

    def _probabilities_by_model(self, X: Features) -> Iterator[Floats]:
        """Each model's probabilities from X alone, rows × its classes, which start at 0."""
        if (fused := self._fused_logits()) is None:
            yield from (model.probabilities(X) for model in self._models)
            return
        for model, block in zip(self._models, _scores_by_model(fused, X), strict=True):
            if block.shape[1] > 1:
                yield softmax(block, axis=1)
            else:
                yield expit(np.hstack([-block, block]))[:, : len(model.estimator.classes_)]


def _scores_by_model(fused: FusedModels, X: Features) -> list[Floats]:
    return np.split(fused.scores(X), fused.starts[1:-1], axis=1)
