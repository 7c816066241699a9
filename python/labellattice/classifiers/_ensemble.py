"""Ensembles of any of the classifiers."""

from __future__ import annotations

from typing import Any

import numpy as np
from sklearn.utils.parallel import delayed

from .._data.context import Context
from .._support.errors import InputError
from .._support.estimators import Features, clone_with_seed
from .._support.options import RandomState, one_of, whole_number
from ._base import Classifier
from ._chains import Chain, ClassifierChain
from ._checks import check_model_count, checked_share
from ._data import Bits, Floats, Positions, Training
from ._search import most_likely
from ._wrapper import Wrapper


class Ensemble(Wrapper):
    """Copies of a classifier that differ in order, rows or seed, and vote on each label.

    Over a `ClassifierChain` with no `order`, each copy takes a random one (ECC).

    Args:
        estimator: One of this package's classifiers.
        n_estimators: The number of copies.
        bootstrap: Whether each copy draws its rows with replacement. `None` does so unless the
            copies have random orders.
        max_samples: The share of the rows that each copy draws.
        voting: "soft" averages probabilities and "hard" predictions. `None` is soft for greedy
            chains and binary relevance that have probabilities, and hard for the methods whose
            predictions say more than their probabilities do.
        threshold: The least average that turns a label on.
        n_jobs: How many copies to fit at once, as in scikit-learn.
        random_state: The seed of the rows, the orders and every copy of the base.
        progress: Whether to show a bar while fitting. `None` shows one when a fit is long.

    Attributes:
        estimators_: The fitted copies.

    Examples:
        >>> from sklearn.linear_model import LogisticRegression
        >>> model = Ensemble(ClassifierChain(LogisticRegression()), random_state=0)
        >>> model.fit([[-2], [-1], [1], [2]], [[0, 1], [0, 1], [1, 0], [1, 0]]).predict([[3]])
        array([[1, 0]])
    """

    def __init__(
        self,
        estimator: Any,
        *,
        n_estimators: int = 10,
        bootstrap: bool | None = None,
        max_samples: float = 1.0,
        voting: str | None = None,
        threshold: float = 0.5,
        n_jobs: int | None = None,
        random_state: RandomState = None,
        progress: bool | None = None,
    ) -> None:
        super().__init__(estimator, n_jobs=n_jobs, random_state=random_state, progress=progress)
        self.n_estimators = n_estimators
        self.bootstrap = bootstrap
        self.max_samples = max_samples
        self.voting = voting
        self.threshold = threshold

    def _count_models(self, labels: Context) -> tuple[int, int | None]:
        count, limit = super()._count_models(labels)
        return count * whole_number(self.n_estimators, "n_estimators", least=1), limit

    def _fit(self, training: Training) -> None:
        checked_share(self.threshold, "threshold")
        if self._is_soft():
            self._innermost()._require_probabilities("Soft voting")
        if self.bootstrap not in (None, True, False):
            raise InputError(f"bootstrap is {self.bootstrap!r:.60}. Give True, False or None.")
        check_model_count(self, *self._count_models(training.labels))
        n_rows = training.labels.n_rows
        size = max(round(checked_share(self.max_samples, "max_samples") * n_rows), 1)
        random = self._random_generator()

        def job() -> Any:
            member = clone_with_seed(self.estimator, int(random.integers(2**31))).set_params(
                progress=False
            )
            method = member._innermost() if isinstance(member, Wrapper) else member
            if isinstance(method, ClassifierChain) and method.order is None:
                method.set_params(order="random")
            order = getattr(method, "order", None)
            shuffled = isinstance(order, str) and order == "random"
            replace = not shuffled if self.bootstrap is None else self.bootstrap
            rows = np.sort(random.choice(n_rows, size, replace=replace))
            return delayed(training.take(rows).fit)(member)

        jobs = (job() for _ in range(self.n_estimators))
        self.estimators_: list[Classifier] = self._run_fits(jobs, self.n_estimators)

    def _is_soft(self) -> bool:
        if self.voting is not None:
            return one_of(self.voting, "voting", ("soft", "hard")) == "soft"
        greedy = isinstance(self.estimator, Chain) and self.estimator._beam_width == 1
        return greedy and hasattr(self.estimator, "predict_proba")

    def _predict(self, X: Features) -> Bits:
        if self._is_soft():
            mean = self._predict_proba(X)
        else:
            votes = sum(member._predict(X).astype(np.int32) for member in self.estimators_)
            mean = np.divide(votes, len(self.estimators_))
        return (mean >= self.threshold).astype(np.int8)

    def _predict_proba(self, X: Features) -> Floats:
        total = sum(member._predict_proba(X) for member in self.estimators_)
        return np.asarray(total / len(self.estimators_))

    def _margins(self, X: Features) -> Floats:
        total = sum(member._margins(X) for member in self.estimators_)
        return np.asarray(total / len(self.estimators_))

    def _cells_per_row(self) -> int:
        return max(member._cells_per_row() for member in self.estimators_)

    def _has_joint(self) -> bool:
        return bool(self.estimator._has_joint())

    def _joint(self, X: Features, sets: Context, width: int) -> tuple[Positions, Floats]:
        """The mixture of the copies' joint probabilities."""
        total = np.full((X.shape[0], sets.n_rows), -np.inf)
        rows = np.arange(len(total))[:, None]
        for member in self.estimators_:
            found, log_joint = member._joint(X, sets, width)
            total[rows, found] = np.logaddexp(total[rows, found], log_joint)
        return most_likely(total - np.log(len(self.estimators_)), width)
