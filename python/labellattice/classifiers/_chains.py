"""Chains of binary models: each label's model sees X and some earlier labels."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from .. import _core
from .._data.context import Context
from .._support.estimators import Features, take
from .._support.matrices import as_dense, dense_columns
from .._support.options import RandomState, whole_number
from ._data import (
    Bits,
    Floats,
    Positions,
    Training,
    cells_per_row,
    distinct_rows,
    n_rows,
    row_batches,
)
from ._linear import FusedModels
from ._logistic_chain import fit_jointly, joint_base
from ._model import CERTAIN, LOG_ODDS_RANGE, Model, Task
from ._plan import ChainPlan, Order, plan_chain
from ._search import Conditional, beam_search, trie_search
from ._transformation import Transformation


class Chain(Transformation):
    """The base of the chains. Inside it, labels are numbered by their step in the plan's order.

    Attributes:
        plan_: The `ChainPlan` that was followed.
        order_: The column of each of `estimators_`.
    """

    @property
    def _beam_width(self) -> int:
        """1 in a chain that has no such parameter."""
        return getattr(self, "beam_width", 1)

    def _plan(self, labels: Context) -> ChainPlan:
        raise NotImplementedError

    def _parents(self, plan: ChainPlan) -> list[Positions]:
        """For each step, the earlier steps whose labels its model sees."""
        raise NotImplementedError

    def _fit(self, training: Training) -> None:
        if whole_number(self._beam_width, "beam_width", least=1) > 1:
            self._require_probabilities("A beam search")
        self.plan_ = self._plan(training.labels)
        self.order_ = np.array(self.plan_.order)
        self._step_of_column = np.argsort(self.order_)
        self._parent_steps = self._parents(self.plan_)
        self._has_links = any(map(len, self._parent_steps))
        if (base := joint_base(self.estimator, training, linked=self._has_links)) is not None:
            self._fit_jointly(base, training)
        else:
            self._fit_one_by_one(training)
        if self._fused is not None:
            self._links = self._link_matrix(self._fused)

    def _fit_jointly(self, base: Model, training: Training) -> None:
        in_order = training._replace(labels=training.labels._select_at(self.order_.tolist()))
        unseeded = self.random_state is None
        seed = None if unseeded else int(self._random_generator().integers(2**31))
        models = fit_jointly(
            base, in_order, self._parent_steps, seed, n_jobs=self.n_jobs, progress=self.progress
        )
        self._models, self._fused = models, models.fused

    def _fit_one_by_one(self, training: Training) -> None:
        labels = training.labels.to_sparse()[:, self.order_].astype(np.float64)
        tasks = (
            Task(target, self._parent_values(step, labels))
            for step, target in enumerate(dense_columns(labels))
        )
        self._fit_models(training, tasks, len(self.order_), linked=self._has_links)

    def _parent_values(self, step: int, labels: Any) -> Any:
        return labels[:, self._parent_steps[step]] if self._has_links else None

    def _link_matrix(self, fused: FusedModels) -> csr_array[np.float64]:
        """The weight of each step's label (rows) in each later step's model (columns)."""
        parents = [
            seen[: len(links)] for seen, links in zip(self._parent_steps, fused.links, strict=True)
        ]
        offsets = np.cumsum([0, *map(len, parents)])
        entries = (np.concatenate(fused.links), np.concatenate(parents), offsets)
        return csr_array(csr_array(entries, shape=(len(parents),) * 2).T)

    def _predict(self, X: Features) -> Bits:
        return self._decode(X)[:, self._step_of_column]

    def _decode(self, X: Features) -> Bits:
        if self._beam_width > 1:
            return beam_search(self._conditional(X), n_rows(X), len(self._models), self._beam_width)
        if self._fused is not None:
            return (_core.classifiers.follow_links(self._fused.scores(X), self._links) > 0).view(
                np.int8
            )
        labels = np.zeros((n_rows(X), len(self._models)), dtype=np.int8)
        for step, model in enumerate(self._models):
            given = self._parent_values(step, labels)
            labels[:, step] = model.classes(model.inputs(model.apply_head(X), given))
        return labels

    def _predict_proba(self, X: Features) -> Floats:
        if (fused := self._fused_logits()) is not None:
            return np.asarray(expit(self._fused_margins(fused, X)))
        return self._ask_models(Model.positive_probability, X)

    def _decision_function(self, X: Features) -> Floats:
        return self._margins(X)

    def _margins(self, X: Features) -> Floats:
        if self._fused is None:
            return self._ask_models(Model.margin, X)
        return np.nan_to_num(self._fused_margins(self._fused, X), posinf=CERTAIN, neginf=-CERTAIN)

    def _earlier_labels(self, X: Features) -> Bits:
        shape = (n_rows(X), len(self._models))
        return self._decode(X) if self._has_links else np.zeros(shape, dtype=np.int8)

    def _fused_margins(self, fused: FusedModels, X: Features) -> Floats:
        margins = fused.scores(X) + as_dense(csr_array(self._earlier_labels(X)) @ self._links)
        return np.asarray(margins[:, self._step_of_column])

    def _ask_models(self, ask: Callable[[Model, Features], Floats], X: Features) -> Floats:
        """Each label's answer, given the earlier labels that the chain predicts."""
        labels = self._earlier_labels(X)
        answers = [
            ask(model, model.inputs(model.apply_head(X), self._parent_values(step, labels)))
            for step, model in enumerate(self._models)
        ]
        return np.column_stack(answers)[:, self._step_of_column]

    def _cells_per_row(self) -> int:
        return len(self._models) * int(self._beam_width)

    def _has_joint(self) -> bool:
        return True

    def _joint(self, X: Features, sets: Context, width: int) -> tuple[Positions, Floats]:
        return trie_search(self._conditional(X), n_rows(X), sets.to_numpy()[:, self.order_], width)

    def _conditional(self, X: Features) -> Conditional:
        if (fused := self._fused_logits()) is None:
            return partial(self._model_log_odds, X)
        scores = fused.scores(X)

        def conditional(step: int, prefixes: Any, which: Positions) -> Floats:
            weights = fused.links[step]
            shifts = prefixes[:, self._parent_steps[step][: len(weights)]] @ weights
            return np.asarray(np.clip(scores[:, [step]] + shifts[which], *LOG_ODDS_RANGE))

        return conditional

    def _model_log_odds(self, X: Features, step: int, prefixes: Any, which: Positions) -> Floats:
        """A `Conditional` that runs the model once for each row and each state of its parents."""
        model = self._models[step]
        X = model.apply_head(X)
        if not self._has_links or model.constant is not None:
            return np.broadcast_to(model.log_odds(X)[:, None], which.shape)
        given = as_dense(self._parent_values(step, prefixes))
        first, state = distinct_rows(given)
        pairs = np.arange(len(which))[:, None] * len(first) + state[which]
        distinct_pairs, pair_of_cell = np.unique(pairs, return_inverse=True)
        log_odds = np.empty(len(distinct_pairs))
        for part in row_batches(len(distinct_pairs), cells_per_row(X) + given.shape[1]):
            rows, states = np.divmod(distinct_pairs[part], len(first))
            log_odds[part] = model.log_odds(model.inputs(take(X, rows), given[first[states]]))
        return log_odds[pair_of_cell].reshape(which.shape)


class BinaryRelevance(Chain):
    """One binary model per label (BR): the chain with no links.

    Args:
        estimator: A scikit-learn classifier.
        n_jobs: How many models to fit at once, as in scikit-learn.
        random_state: If given, it seeds every copy of the base.
        progress: Whether to show a bar while fitting. `None` shows one when a fit is long.

    Examples:
        >>> from sklearn.tree import DecisionTreeClassifier
        >>> model = BinaryRelevance(DecisionTreeClassifier())
        >>> model.fit([[0], [1]], [{"fog"}, {"sea", "sun"}]).predict_tags([[1]])
        [('sea', 'sun')]
    """

    def _plan(self, labels: Context) -> ChainPlan:
        paths = tuple((label,) for label in range(labels.n_labels))
        return ChainPlan(labels.label_names, paths, ())

    def _parents(self, plan: ChainPlan) -> list[Positions]:
        return [np.arange(0)] * len(plan.paths)


class ClassifierChain(Chain):
    """Each label's model sees X and all earlier labels on its path (CC).

    It sees the true labels in training and the predicted labels afterwards, so `predict_proba`
    gives the probability of each label given the earlier predictions. The defaults predict what
    scikit-learn's `ClassifierChain` predicts.

    The earlier labels are added on the right of X, in a data frame as `chain_label_0` and so on. A
    pipeline as the base sees them from its first step. If X is not all numbers, or the pipeline
    picks columns, they join before its last step, or before a sampler that follows those steps.

    Args:
        estimator: A scikit-learn classifier.
        order: As in `plan_chain`. `None` is column order, and a random one in an `Ensemble`.
        cutoff: As in `plan_chain`.
        beam_width: How many partial labelsets to keep. 1 is greedy; more needs `predict_proba`.
        n_jobs: How many models to fit at once, as in scikit-learn.
        random_state: The seed of a random order. If given, it seeds every copy of the base.
        progress: Whether to show a bar while fitting. `None` shows one when a fit is long.

    Examples:
        >>> from sklearn.linear_model import LogisticRegression
        >>> model = ClassifierChain(LogisticRegression(), order="mutual_information", beam_width=4)
        >>> model.fit([[-2], [-1], [1], [2]], [[0, 1], [0, 1], [1, 0], [1, 0]]).predict([[3]])
        array([[1, 0]])
    """

    def __init__(
        self,
        estimator: Any,
        *,
        order: Order = None,
        cutoff: float | None = None,
        beam_width: int = 1,
        n_jobs: int | None = None,
        random_state: RandomState = None,
        progress: bool | None = None,
    ) -> None:
        super().__init__(estimator, n_jobs=n_jobs, random_state=random_state, progress=progress)
        self.order = order
        self.cutoff = cutoff
        self.beam_width = beam_width

    def _plan(self, labels: Context) -> ChainPlan:
        seed = self.random_state
        return plan_chain(labels, order=self.order, cutoff=self.cutoff, random_state=seed)

    def _parents(self, plan: ChainPlan) -> list[Positions]:
        paths = np.split(np.arange(len(plan.order)), np.cumsum([*map(len, plan.paths)]))
        return [steps[:at] for steps in paths for at in range(len(steps))]


class MarkovChain(Chain):
    """Each label's model sees X and only the previous label on its path.

    This is CC2 of Read and Pérez-Cruz (2011).

    Args:
        estimator: A scikit-learn classifier.
        order: As in `plan_chain`.
        cutoff: As in `plan_chain`.
        extra_links: As in `plan_chain`: a model may also see one more earlier label.
        beam_width: How many partial labelsets to keep. 1 is greedy; more needs `predict_proba`.
        n_jobs: How many models to fit at once, as in scikit-learn.
        random_state: The seed of a random order. If given, it seeds every copy of the base.
        progress: Whether to show a bar while fitting. `None` shows one when a fit is long.

    Examples:
        >>> from sklearn.svm import LinearSVC
        >>> labels = [[0, 1, 0], [0, 1, 0], [1, 1, 1], [1, 0, 1]]
        >>> MarkovChain(LinearSVC()).fit([[-2], [-1], [1], [2]], labels).plan_.paths
        ((1, 0, 2),)
    """

    def __init__(
        self,
        estimator: Any,
        *,
        order: Order = "mutual_information",
        cutoff: float | None = None,
        extra_links: bool = False,
        beam_width: int = 1,
        n_jobs: int | None = None,
        random_state: RandomState = None,
        progress: bool | None = None,
    ) -> None:
        super().__init__(estimator, n_jobs=n_jobs, random_state=random_state, progress=progress)
        self.order = order
        self.cutoff = cutoff
        self.extra_links = extra_links
        self.beam_width = beam_width

    def _plan(self, labels: Context) -> ChainPlan:
        return plan_chain(
            labels,
            order=self.order,
            cutoff=self.cutoff,
            extra_links=self.extra_links,
            random_state=self.random_state,
        )

    def _parents(self, plan: ChainPlan) -> list[Positions]:
        parents = plan.parents
        return [self._step_of_column[list(parents[label])] for label in plan.order]
