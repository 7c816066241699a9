"""Predicts the labelset with the best expected score."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import softmax
from sklearn.base import clone

from .. import _core
from .._support.errors import InputError, warn
from .._support.estimators import Features
from .._support.options import RandomState, one_of, resolve_threads, whole_number
from ._base import Classifier
from ._data import Bits, Floats, Training, sorted_labelsets
from ._wrapper import Wrapper

# Fewer rows than this say too little about the labelsets to come.
_WARN_FROM_ROWS = 100


class LabelsetDecoder(Wrapper):
    """Predicts the training labelset with the best expected Jaccard, F1 or subset accuracy.

    The expectation is over the labelsets seen in training, weighted by the model's joint
    probability, and `predict_proba` is the share of that weight that has each label. Two empty
    sets score 1. If they score 0 for you, set `never_empty`. `fit` warns if over half of the rows
    have a labelset of their own, because then most new rows have one that it cannot predict.

    Args:
        estimator: A `BinaryRelevance`, `ClassifierChain`, `MarkovChain` or `LabelPowerset` whose
            base has `predict_proba`, or an `Ensemble` of one.
        metric: "jaccard", "f1" or "subset".
        never_empty: Predict at least one label for every row.
        max_candidates: How many labelsets to weigh for each row. With no more labelsets than
            this, the result is exact; otherwise a beam search finds the likeliest.
        max_labelsets: If training has more labelsets than this, keep the most frequent.
        n_jobs: Threads for decoding. If given, it replaces that of `estimator`.
        random_state: If given, it replaces that of `estimator`.
        progress: If given, it replaces that of `estimator`.

    Attributes:
        estimator_: The fitted model.
        labelsets_: A `Context` with the labelsets that can be predicted.

    Examples:
        >>> from sklearn.linear_model import LogisticRegression
        >>> from labellattice.classifiers import ClassifierChain
        >>> model = LabelsetDecoder(ClassifierChain(LogisticRegression()), metric="f1")
        >>> tags = [{"fog"}, {"fog"}, {"sea"}, {"sea", "sun"}]
        >>> model.fit([[-2], [-1], [1], [2]], tags).predict_tags([[3]])
        [('sea', 'sun')]
    """

    def __init__(
        self,
        estimator: Any,
        *,
        metric: str = "jaccard",
        never_empty: bool = False,
        max_candidates: int = 256,
        max_labelsets: int = 20_000,
        n_jobs: int | None = None,
        random_state: RandomState = None,
        progress: bool | None = None,
    ) -> None:
        super().__init__(estimator, n_jobs=n_jobs, random_state=random_state, progress=progress)
        self.metric = metric
        self.never_empty = never_empty
        self.max_candidates = max_candidates
        self.max_labelsets = max_labelsets

    def _check_estimator(self) -> None:
        super()._check_estimator()
        if not self.estimator._has_joint():
            raise InputError(
                f"{self.estimator!r:.60} has no joint probability to decode. Use BinaryRelevance, "
                "ClassifierChain, MarkovChain or LabelPowerset, or an Ensemble of one."
            )
        self._innermost()._require_probabilities("LabelsetDecoder")

    def _fit(self, training: Training) -> None:
        one_of(self.metric, "metric", ("jaccard", "f1", "subset"))
        whole_number(self.max_candidates, "max_candidates", least=1)
        if self.never_empty and training.labels._n_ones == 0:
            raise InputError("never_empty is set, but no training row has a label. Unset it.")
        sets, counts, _ = training.labels._labelsets()
        _warn_if_mostly_unique(counts)
        max_labelsets = whole_number(self.max_labelsets, "max_labelsets", least=2)
        frequent = sets.take(np.argsort(-counts, kind="stable")[:max_labelsets])
        self.labelsets_, _ = sorted_labelsets(frequent)
        own = {name: getattr(self, name) for name in ("n_jobs", "random_state", "progress")}
        given = {name: value for name, value in own.items() if value is not None}
        self.estimator_: Classifier = training.fit(clone(self.estimator).set_params(**given))

    def _labelset_probabilities(self, X: Features) -> csr_array[np.float64]:
        """Rows × labelsets: the joint probability, given that the labelset is a known one."""
        # never_empty takes one more, so that the empty set cannot be the only candidate.
        width = self.max_candidates + 1 if self.never_empty else self.max_candidates
        found, log_joint = self.estimator_._joint(X, self.labelsets_, width)
        weights = softmax(log_joint, axis=1)
        rows, kept = np.nonzero(weights)
        shape = (len(found), self.labelsets_.n_rows)
        return csr_array((weights[rows, kept], (rows, found[rows, kept])), shape=shape)

    def _predict(self, X: Features) -> Bits:
        best = _core.classifiers.best_labelsets(
            self.labelsets_._cells,
            self._labelset_probabilities(X),
            self.metric,
            bool(self.never_empty),
            resolve_threads(self.n_jobs or 1),
        )
        return self.labelsets_.take(best).to_numpy()

    def _predict_proba(self, X: Features) -> Floats:
        return np.asarray((self._labelset_probabilities(X) @ self.labelsets_.to_sparse()).toarray())

    def _cells_per_row(self) -> int:
        # A step of the search holds about ten arrays of twice the candidates.
        search = 20 * min(self.max_candidates, self.labelsets_.n_rows)
        return search + self.labelsets_.n_rows + self.estimator_._cells_per_row()


def _warn_if_mostly_unique(counts: NDArray[np.int64]) -> None:
    """The share of hapaxes estimates that of the new rows whose labelset is unknown."""
    n_rows, n_hapaxes = counts.sum(), np.sum(counts == 1)
    if n_rows >= _WARN_FROM_ROWS and 2 * n_hapaxes > n_rows:
        warn(
            "Over half of the training rows have a labelset that occurs once, so most new rows "
            "will have one that LabelsetDecoder cannot predict. Use TunedDecoderCV(estimator), "
            'which is the method "tuned" of the command compare.'
        )
