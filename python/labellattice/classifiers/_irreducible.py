"""The powerset method that models only the join-irreducible labelsets."""

from __future__ import annotations

from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import softmax

from .. import _core
from .._counting import iter_concepts
from .._data.context import Context
from .._support.estimators import Features
from .._support.matrices import dense_columns
from .._support.options import RandomState, resolve_threads, whole_number
from ._checks import MAX_MODELS, check_model_count
from ._data import Bits, Floats, Training, n_rows, row_batches, sorted_labelsets
from ._model import LOG_ODDS_RANGE, Model, Task, label_margins
from ._transformation import Transformation


class IrreduciblePowerset(Transformation):
    """One binary model per join-irreducible labelset J, for "the labelset is a subset of J".

    Every labelset is the intersection of the irreducible labelsets that contain it, so perfect
    models recover it. The prediction is the intent whose answers agree best with the models'
    scores, which may be a labelset that training never showed.

    Args:
        estimator: A scikit-learn classifier.
        max_intents: If the lattice has more intents than this, choose among the training
            labelsets only.
        max_models: Refuse to fit more models than this. `None` is no limit.
        n_jobs: How many models to fit at once, as in scikit-learn.
        random_state: If given, it seeds every copy of the base.
        progress: Whether to show a bar while fitting. `None` shows one when a fit is long.

    Attributes:
        irreducibles_: A `Context` with the labelset of each of `estimators_`.
        intents_: A `Context` with the labelsets that can be predicted.

    Examples:
        >>> from sklearn.tree import DecisionTreeClassifier
        >>> model = IrreduciblePowerset(DecisionTreeClassifier())
        >>> model.fit([[0], [1], [2]], [{"a", "b"}, {"b"}, {"b", "c"}]).predict_tags([[1]])
        [('b',)]
        >>> len(model.estimators_)
        2
    """

    def __init__(
        self,
        estimator: Any,
        *,
        max_intents: int = 20_000,
        max_models: int | None = MAX_MODELS,
        n_jobs: int | None = None,
        random_state: RandomState = None,
        progress: bool | None = None,
    ) -> None:
        super().__init__(estimator, n_jobs=n_jobs, random_state=random_state, progress=progress)
        self.max_intents = max_intents
        self.max_models = max_models

    def _threads(self) -> int:
        return resolve_threads(self.n_jobs or 1)

    def _irreducibles(self, sets: Context) -> Context:
        return sets.take(_core.lattice.join_irreducible(sets._cells, self._threads()))

    def _count_models(self, labels: Context) -> tuple[int, int | None]:
        return self._irreducibles(sorted_labelsets(labels)[0]).n_rows, self.max_models

    def _fit(self, training: Training) -> None:
        sets, of_row = sorted_labelsets(training.labels)
        self.irreducibles_ = self._irreducibles(sets)
        check_model_count(self, self.irreducibles_.n_rows, self.max_models)
        self.intents_ = self._intents(sets)
        self._expected_answers = _subset_matrix(self.intents_, self.irreducibles_)
        tasks = (
            Task(column[of_row])
            for column in dense_columns(_subset_matrix(sets, self.irreducibles_))
        )
        self._fit_models(training, tasks, self.irreducibles_.n_rows)

    def _intents(self, sets: Context) -> Context:
        import polars as pl

        max_intents = whole_number(self.max_intents, "max_intents")
        found, n_found = [], 0
        # Without a least support, the set of all labels would win whenever no model fires.
        for batch in iter_concepts(sets, min_support=1, n_jobs=self._threads(), progress=False):
            found.append(batch["intent"])
            n_found += len(batch)
            if n_found > max_intents:
                return sets
        return sorted_labelsets(Context(pl.concat(found), label_names=sets.label_names))[0]

    def _scores(self, X: Features) -> Floats:
        """Rows × intents: how well each intent agrees with the models' scores.

        If those are log-odds, this is the intent's log likelihood plus a constant.
        """
        fused = self._fused_logits() if hasattr(self.estimator, "predict_proba") else self._fused
        if fused is not None:
            margins = fused.scores(X)
        else:
            margins = np.empty((n_rows(X), len(self._models)))
            for at, model in enumerate(self._models):
                margins[:, at] = _margin(model, X)
        bound = LOG_ODDS_RANGE[1]
        return np.asarray(self._expected_answers @ np.clip(margins, -bound, bound).T).T

    def _predict(self, X: Features) -> Bits:
        return self.intents_.take(self._scores(X).argmax(axis=1)).to_numpy()

    def _predict_proba(self, X: Features) -> Floats:
        return np.asarray(softmax(self._scores(X), axis=1) @ self.intents_.to_sparse())

    def _margins(self, X: Features) -> Floats:
        return label_margins(self._scores(X), self.intents_.to_numpy())

    def _cells_per_row(self) -> int:
        return self.intents_.n_rows + self.intents_.n_labels + len(self._models)


def _margin(model: Model, X: Features) -> Floats:
    if hasattr(model.estimator, "predict_proba"):
        return model.log_odds(X)
    if hasattr(model.estimator, "decision_function"):
        return model.margin(X)
    return 2.0 * model.classes(X) - 1


def _subset_matrix(inner: Context, outer: Context) -> sparse.csr_array[np.int8]:
    """Whether each row of `inner` is a subset of each row of `outer`."""
    rows, others = inner.to_sparse(), outer.to_sparse().T
    sizes = inner._row_lengths()[:, None]
    blocks = [
        sparse.csr_array((rows[part] @ others).toarray() == sizes[part], dtype=np.int8)
        for part in row_batches(inner.n_rows, outer.n_rows)
    ]
    return sparse.csr_array(sparse.vstack(blocks))
