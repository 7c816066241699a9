"""Methods whose models each predict the joint state of a subset of the labels."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import Any

import numpy as np

from .._data.context import Context
from .._support.errors import InputError
from .._support.estimators import Features
from .._support.options import RandomState, whole_number
from ._checks import MAX_MODELS, check_model_count, checked_share
from ._data import Bits, Floats, Positions, Training, distinct_rows, n_rows, sorted_labelsets
from ._model import Task, label_margins
from ._search import most_likely
from ._transformation import Transformation

LEAST_PROBABILITY = 1e-300


class Powersets(Transformation):
    """One multiclass model per subset of the labels, over the states that occur in training.

    Attributes:
        subsets_: The columns that each of `estimators_` predicts.
    """

    @property
    def _threshold(self) -> float:
        """A half in a method that has no such parameter."""
        return getattr(self, "threshold", 0.5)

    def _subsets(self, labels: Context) -> Iterable[Sequence[int]]:
        raise NotImplementedError

    def _fit(self, training: Training) -> None:
        checked_share(self._threshold, "threshold")
        check_model_count(self, *self._count_models(training.labels))
        self.subsets_ = [list(subset) for subset in self._subsets(training.labels)]
        self._n_votes = np.bincount(np.concatenate(self.subsets_))
        sets, of_row = sorted_labelsets(training.labels)
        bits = sets.to_numpy()
        self._states: list[Bits] = []

        def task(subset: list[int]) -> Task:
            first, state = distinct_rows(bits[:, subset])
            self._states.append(bits[:, subset][first])
            return Task(state[of_row])

        self._fit_models(training, map(task, self.subsets_), len(self.subsets_))

    def _mean_by_label(self, predictions: Iterable[Any], rows: int) -> Floats:
        """For each label, the mean of what the models that cover it say."""
        total = np.zeros((len(self._n_votes), rows))
        for subset, prediction in zip(self.subsets_, predictions, strict=True):
            total[subset] += prediction.T
        return total.T / self._n_votes

    def _predict(self, X: Features) -> Bits:
        by_model = zip(self._states, self._classes_by_model(X), strict=True)
        votes = (states[classes] for states, classes in by_model)
        return (self._mean_by_label(votes, n_rows(X)) >= self._threshold).astype(np.int8)

    def _predict_proba(self, X: Features) -> Floats:
        return self._mean_by_label(
            map(np.matmul, self._probabilities_by_model(X), self._states), n_rows(X)
        )

    def _margins(self, X: Features) -> Floats:
        scores = (model.class_scores(X) for model in self._models)
        return self._mean_by_label(map(label_margins, scores, self._states), n_rows(X))

    def _cells_per_row(self) -> int:
        return sum(map(len, self._states)) + len(self._n_votes)


class LabelPowerset(Powersets):
    """One multiclass model whose classes are the labelsets seen in training (LP).

    Args:
        estimator: A scikit-learn classifier that takes many classes.
        n_jobs: Without effect on the one model; set the base's own.
        random_state: If given, it seeds the base.
        progress: Whether to show a bar while fitting.

    Examples:
        >>> from sklearn.tree import DecisionTreeClassifier
        >>> model = LabelPowerset(DecisionTreeClassifier())
        >>> model.fit([[0], [1], [2]], [[1, 0], [1, 1], [0, 0]]).predict([[1]])
        array([[1, 1]])
    """

    def _subsets(self, labels: Context) -> Iterable[Sequence[int]]:
        return [range(labels.n_labels)]

    def _has_joint(self) -> bool:
        return True

    def _joint(self, X: Features, sets: Context, width: int) -> tuple[Positions, Floats]:
        # The model's classes need not be `sets`. Numbering both together, with `sets` first, tells
        # which row of `sets` each class is.
        stacked = Context(np.vstack([sets.to_numpy(), self._states[0]]))
        known, _, number = stacked._labelsets()
        joint = np.zeros((n_rows(X), known.n_rows))
        joint[:, number[sets.n_rows :]] = next(self._probabilities_by_model(X))
        return most_likely(np.log(np.maximum(joint[:, : sets.n_rows], LEAST_PROBABILITY)), width)


class FourClassPairwise(Powersets):
    """One four-class model per pair of labels. A label is on if half of its votes say so.

    This is FW of Read and Pérez-Cruz (2011).

    Args:
        estimator: A scikit-learn classifier that takes more than two classes.
        threshold: The least share of a label's votes that turns it on.
        max_models: Refuse to fit more models than this; 100 labels need 4,950. `None` is no limit.
        n_jobs: How many models to fit at once, as in scikit-learn.
        random_state: If given, it seeds every copy of the base.
        progress: Whether to show a bar while fitting. `None` shows one when a fit is long.

    Examples:
        >>> from sklearn.tree import DecisionTreeClassifier
        >>> model = FourClassPairwise(DecisionTreeClassifier())
        >>> model.fit([[0], [1]], [[1, 0, 0], [0, 1, 1]]).subsets_
        [[0, 1], [0, 2], [1, 2]]
    """

    def __init__(
        self,
        estimator: Any,
        *,
        threshold: float = 0.5,
        max_models: int | None = MAX_MODELS,
        n_jobs: int | None = None,
        random_state: RandomState = None,
        progress: bool | None = None,
    ) -> None:
        super().__init__(estimator, n_jobs=n_jobs, random_state=random_state, progress=progress)
        self.threshold = threshold
        self.max_models = max_models

    def _count_models(self, labels: Context) -> tuple[int, int | None]:
        return math.comb(labels.n_labels, 2), self.max_models

    def _subsets(self, labels: Context) -> Iterable[Sequence[int]]:
        return combinations(range(labels.n_labels), min(2, labels.n_labels))


class RandomKLabelsets(Powersets):
    """Label powersets over distinct random subsets of `k` labels, which vote (RAkEL).

    Args:
        estimator: A scikit-learn classifier that takes many classes.
        k: The labels in a subset, or all of them if there are fewer.
        n_estimators: The number of subsets, or all there are if those are fewer. `None` is twice
            the number of labels. Every label is in at least one.
        threshold: The least share of a label's votes that turns it on.
        max_models: Refuse to fit more models than this. `None` is no limit.
        n_jobs: How many models to fit at once, as in scikit-learn.
        random_state: The seed of the subsets. If given, it seeds every copy of the base.
        progress: Whether to show a bar while fitting. `None` shows one when a fit is long.

    Examples:
        >>> from sklearn.tree import DecisionTreeClassifier
        >>> model = RandomKLabelsets(DecisionTreeClassifier(), k=2, random_state=0)
        >>> model.fit([[0], [1]], [[1, 0, 0, 1], [0, 1, 1, 1]]).predict([[0]])
        array([[1, 0, 0, 1]])
    """

    def __init__(
        self,
        estimator: Any,
        *,
        k: int = 3,
        n_estimators: int | None = None,
        threshold: float = 0.5,
        max_models: int | None = MAX_MODELS,
        n_jobs: int | None = None,
        random_state: RandomState = None,
        progress: bool | None = None,
    ) -> None:
        super().__init__(estimator, n_jobs=n_jobs, random_state=random_state, progress=progress)
        self.k = k
        self.n_estimators = n_estimators
        self.threshold = threshold
        self.max_models = max_models

    def _count_models(self, labels: Context) -> tuple[int, int | None]:
        n_labels = labels.n_labels
        k = min(whole_number(self.k, "k", least=1), n_labels)
        wanted = 2 * n_labels if self.n_estimators is None else self.n_estimators
        if whole_number(wanted, "n_estimators", least=1) * k < n_labels:
            raise InputError(
                f"{wanted:,} subsets of {k:,} cannot cover {n_labels:,} labels. "
                f"Raise n_estimators to at least {math.ceil(n_labels / k):,}."
            )
        return min(wanted, math.comb(n_labels, k)), self.max_models

    def _subsets(self, labels: Context) -> Iterable[Sequence[int]]:
        count, k = self._count_models(labels)[0], min(self.k, labels.n_labels)
        random = self._random_generator()
        subsets: dict[tuple[int, ...], None] = {}
        while len(subsets) < count:
            # Cutting whole shuffles into subsets covers every label, and all about equally often.
            shuffled = random.permutation(labels.n_labels)
            drawn = np.resize(shuffled, (math.ceil(labels.n_labels / k), k))
            subsets.update(dict.fromkeys(map(tuple, np.sort(drawn).tolist())))
        return list(subsets)[:count]
