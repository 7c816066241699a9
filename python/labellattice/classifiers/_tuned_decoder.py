"""A model together with a score decoder that is fitted on its out-of-fold scores."""

from __future__ import annotations

import math
from numbers import Integral
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import logit
from sklearn.model_selection import check_cv
from sklearn.utils.parallel import delayed

from .._data.context import LabelData
from .._evaluation.scores import checked_scores
from .._support.errors import InputError
from .._support.estimators import (
    Features,
    as_input_error,
    checked_features,
    clone_with_seed,
    estimator_seed,
    take,
)
from .._support.options import RandomState, whole_number
from ..model_selection import LabelsetKFold
from ._base import Classifier
from ._data import Bits, Floats, Positions, Training, checked_training
from ._decoding.calibration import fit_sigmoid
from ._metadata import Metadata
from ._model import LOG_ODDS_RANGE
from ._score_decoder import ScoreDecoder
from ._scorer import Scorer, fit_scorer, gives_margins, without_progress_bars

# The key of an array of rows × folds × (is trained on, is tested). It is passed as metadata, so
# that the rows of weight 0 are dropped from it as they are from X and y.
_FOLDS = "rows in folds"
# The out-of-fold scores are dense, and a rule gains nothing from more.
_MAX_SCORED_CELLS = 2**25


class TunedDecoderCV(Classifier):
    """Fits a model, and the rule that turns its scores into the best labels for one metric.

    The rule is a `ScoreDecoder`. It is fitted on scores that the model gives to folds on which it
    was not trained. The model is then trained on all rows, so a fit takes `cv` + 1 of the model's.
    If the folds' scores would have over 33 million cells, the rule is fitted on a sample of rows.

    Args:
        estimator: Any classifier or pipeline with `predict_proba` or `decision_function`. One that
            takes a single target is fitted once for each label.
        metric: "f1", "jaccard", "subset", "micro_f1" or "macro_f1". See `ScoreDecoder`.
        cv: A number of `LabelsetKFold` folds, a splitter, or a list of (train, test) positions.
        never_empty: Predict at least one label for every row, even if some training rows have none.
        n_jobs: How many of the fits to run at once, as in scikit-learn.
        random_state: If given, it shuffles the folds of a `cv` number and seeds the estimator.
        progress: Whether to show a bar. `None` shows one when the work is long.

    Attributes:
        estimator_: The model, fitted on all rows.
        decoder_: The fitted `ScoreDecoder`. It takes what `predict_proba` returns.

    Examples:
        >>> from sklearn.svm import LinearSVC
        >>> X, tags = [[-2], [-1], [1], [2]] * 6, [{"fog"}, {"fog"}, {"sea"}, {"sea", "sun"}] * 6
        >>> TunedDecoderCV(LinearSVC(), metric="subset").fit(X, tags).predict_tags([[3]])
        [('sea', 'sun')]
    """

    __metadata_request__fit: ClassVar = {"groups": True}

    def __init__(
        self,
        estimator: Any,
        *,
        metric: str = "f1",
        cv: Any = 3,
        never_empty: bool = False,
        n_jobs: int | None = None,
        random_state: RandomState = None,
        progress: bool | None = None,
    ) -> None:
        super().__init__(estimator, n_jobs=n_jobs, random_state=random_state, progress=progress)
        self.metric = metric
        self.cv = cv
        self.never_empty = never_empty

    def fit(
        self,
        X: Any,
        y: LabelData,
        sample_weight: ArrayLike | None = None,
        *,
        groups: Any = None,
        **metadata: Any,
    ) -> Self:
        """Fit the rule and the model.

        Args:
            X: Whatever the estimator takes: an array, a sparse matrix, a data frame or documents.
            y: Any label data.
            sample_weight: One weight per row, for the estimator. The rule counts each row once.
                Rows of weight 0 are left out.
            groups: One number or string per row. Rows of one group stay in one fold.
            **metadata: What the estimator requests for its `fit`, under metadata routing.
        """
        metadata[_FOLDS] = self._rows_in_folds(checked_training(checked_features(X), y), groups)
        if groups is not None:
            metadata["groups"] = groups
        return super().fit(X, y, sample_weight, **metadata)

    def predict_proba(self, X: Any) -> Floats:
        """The model's probabilities, rows × labels. Margins go through one fitted sigmoid."""
        return self._in_batches(self._predict_proba, X, np.float64)

    def _check_estimator(self) -> None:
        model = self.estimator
        has_scores = hasattr(model, "predict_proba") or hasattr(model, "decision_function")
        if isinstance(model, type) or not has_scores or not hasattr(model, "get_params"):
            raise InputError(
                f"estimator is {model!r:.60}. Give a scikit-learn classifier with predict_proba or "
                "decision_function. For any other model, fit a ScoreDecoder on its scores."
            )

    def _check_metadata(self, metadata: Metadata) -> None:
        super()._check_metadata(
            {key: metadata[key] for key in metadata.keys() - {_FOLDS, "groups"}}
        )

    def _fit(self, training: Training) -> None:
        decoder = ScoreDecoder(self.metric, never_empty=self.never_empty, progress=self.progress)
        decoder._check_options()
        model = without_progress_bars(
            clone_with_seed(self.estimator, estimator_seed(self.random_state))
        )
        folds = _folds(training)
        jobs = [delayed(_held_out_scores)(model, training, *fold) for fold in folds]
        jobs.append(delayed(fit_scorer)(model, training))
        *parts, scorer = self._run_fits(jobs, len(jobs))
        self._scorer: Scorer = scorer
        self.estimator_ = self._scorer.estimator
        scores = np.vstack(parts)
        # A row that several folds test counts once, so that its labelset does not seem to recur.
        rows, first = np.unique(np.concatenate([test for _, test in folds]), return_index=True)
        scores, labels = scores[first], training.labels.take(rows)
        self._sigmoid = (
            fit_sigmoid(scores, labels.to_numpy() == 1) if gives_margins(model) else None
        )
        probabilities = self._as_probabilities(scores)
        self.decoder_ = decoder.fit(probabilities, labels, training_labels=training.labels)

    def _rows_in_folds(self, data: Training, groups: Any) -> NDArray[np.bool_]:
        if isinstance(self.cv, Integral):
            count = whole_number(self.cv, "cv", least=2)
            folds = list(
                LabelsetKFold(count, random_state=estimator_seed(self.random_state)).split(
                    None, data.labels, groups
                )
            )
        else:
            with as_input_error():
                folds = list(check_cv(self.cv).split(data.X, data.labels.to_numpy(), groups))
        is_in = np.zeros((data.labels.n_rows, len(folds), 2), dtype=bool)
        try:
            for at, (train, test) in enumerate(folds):
                is_in[train, at, 0] = is_in[test, at, 1] = True
        except IndexError as error:
            raise InputError(f"cv names a row that is not there: {error}.") from None
        return is_in

    def _as_probabilities(self, scores: Floats) -> Floats:
        return checked_scores(self._sigmoid(scores) if self._sigmoid else scores).values

    def _predict(self, X: Features) -> Bits:
        return self.decoder_._rule.predict(self._predict_proba(X)).view(np.int8)

    def _predict_proba(self, X: Features) -> Floats:
        return self._as_probabilities(self._scorer.scores(X))

    def _margins(self, X: Features) -> Floats:
        return np.asarray(logit(self._predict_proba(X)).clip(*LOG_ODDS_RANGE))

    def _require_probabilities(self, what: str) -> None:
        """For an `Ensemble` to call. It always passes, as margins become probabilities."""

    def _cells_per_row(self) -> int:
        return self.decoder_._rule.cells_per_row


def _folds(training: Training) -> list[tuple[Positions, Positions]]:
    """The rows that each fold trains on, and those that it scores: a sample, if they are many."""
    is_in = training.metadata[_FOLDS]
    if is_in.size == 0 or not is_in.any(axis=0).all():
        raise InputError("cv gave no folds, or an empty one. Give a number or a splitter.")
    step = math.ceil(is_in[..., 1].sum() * training.labels.n_labels / _MAX_SCORED_CELLS)
    return [
        (np.flatnonzero(train), np.flatnonzero(test)[::step])
        for train, test in is_in.transpose(1, 2, 0)
    ]


def _held_out_scores(model: Any, training: Training, train: Positions, test: Positions) -> Floats:
    return fit_scorer(model, training.take(train)).scores(take(training.X, test))
