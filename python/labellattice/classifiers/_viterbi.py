"""The chain of four-class models."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from .._data.context import Context
from .._support.estimators import Features
from .._support.options import RandomState
from ._data import Bits, Floats, n_rows
from ._plan import Order, plan_chain
from ._powersets import LEAST_PROBABILITY, Powersets


class ViterbiChain(Powersets):
    """One four-class model per link of a path; Viterbi maximises the product of them all.

    This is CCv of Read and Pérez-Cruz (2011). The product counts inner labels twice, so it is no
    joint probability. `predict_proba` is the mean of a label's probability in the models of its
    links.

    Args:
        estimator: A scikit-learn classifier with `predict_proba` that takes more than two classes.
        order: As in `plan_chain`. The extra links of a plan are not used.
        cutoff: As in `plan_chain`.
        n_jobs: How many models to fit at once, as in scikit-learn.
        random_state: The seed of a random order. If given, it seeds every copy of the base.
        progress: Whether to show a bar while fitting. `None` shows one when a fit is long.

    Attributes:
        plan_: The `ChainPlan` that was followed.

    Examples:
        >>> from sklearn.linear_model import LogisticRegression
        >>> labels = [[0, 1, 0], [0, 1, 0], [1, 0, 1], [1, 0, 1]]
        >>> ViterbiChain(LogisticRegression()).fit([[-2], [-1], [1], [2]], labels).predict([[3]])
        array([[1, 0, 1]])
    """

    def __init__(
        self,
        estimator: Any,
        *,
        order: Order = "mutual_information",
        cutoff: float | None = None,
        n_jobs: int | None = None,
        random_state: RandomState = None,
        progress: bool | None = None,
    ) -> None:
        super().__init__(estimator, n_jobs=n_jobs, random_state=random_state, progress=progress)
        self.order = order
        self.cutoff = cutoff

    def _check_estimator(self) -> None:
        super()._check_estimator()
        self._require_probabilities("ViterbiChain")

    def _subsets(self, labels: Context) -> Iterable[Sequence[int]]:
        seed = self.random_state
        self.plan_ = plan_chain(labels, order=self.order, cutoff=self.cutoff, random_state=seed)
        subsets: list[Sequence[int]] = []
        for path in self.plan_.paths:
            subsets += pairwise(path) if len(path) > 1 else [path]
        return subsets

    def _predict(self, X: Features) -> Bits:
        tables = map(_log_table, self._probabilities_by_model(X), self._states)
        labels = np.empty((n_rows(X), len(self.plan_.label_names)), dtype=np.int8)
        for path in self.plan_.paths:
            if len(path) == 1:
                labels[:, path[0]] = next(tables).argmax(axis=1)
            else:
                labels[:, path] = _best_path([next(tables) for _ in path[1:]])
        return labels


def _log_table(probabilities: Floats, states: Bits) -> Floats:
    """Log probabilities by row and by the value of each label. An unseen state is impossible."""
    table = np.full((len(probabilities), *[2] * states.shape[1]), -np.inf)
    table[:, *states.T] = np.log(np.maximum(probabilities, LEAST_PROBABILITY))
    return table


def _best_path(tables: Sequence[Floats]) -> Bits:
    """For each row, the values along a path that maximise the sum over its links' 2 × 2 tables."""
    rows = np.arange(len(tables[0]))
    best = np.zeros((len(rows), 2))
    came_from = []
    for table in tables:
        totals = best[:, :, None] + table
        came_from.append(totals.argmax(axis=1))
        best = totals.max(axis=1)
    values = [best.argmax(axis=1)]
    for previous in reversed(came_from):
        values.append(previous[rows, values[-1]])
    return np.column_stack(values[::-1]).astype(np.int8)
