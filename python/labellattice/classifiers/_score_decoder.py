"""Turns any model's scores into labels."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.utils import Tags
from sklearn.utils.metadata_routing import UNUSED
from sklearn.utils.validation import check_is_fitted

from .._data.context import Context, LabelData, as_context
from .._evaluation.matching import check_row_order, match_columns, with_labels
from .._evaluation.scores import checked_scores
from .._support.errors import InputError
from .._support.options import flag, one_of
from .._support.progress import ProgressBar
from ._base import tags_of
from ._data import row_batches
from ._decoding.best_labels import fit_best_labels
from ._decoding.best_labelset import fit_best_labelset
from ._decoding.fitting import Rule, Validation
from ._decoding.thresholds import Thresholds, fit_own_thresholds, fit_shared_threshold

RULES: dict[str, Callable[[Validation], Rule]] = {
    "f1": partial(fit_best_labels, metric="F1"),
    "jaccard": partial(fit_best_labels, metric="Jaccard"),
    "subset": fit_best_labelset,
    "micro_f1": fit_shared_threshold,
    "macro_f1": fit_own_thresholds,
}


class ScoreDecoder(BaseEstimator):  # type: ignore[misc]
    """Turns the scores of any model into the labels that do best on one metric.

    It holds no model: it learns its rule from the scores and the true labels of validation rows.

    - For "f1" and "jaccard", one logistic regression over all cells calibrates the scores. It is
      pulled towards the scores as given, so that as few as 20 rows give a sound rule.
    - For "subset", a softmax ranks a row's 32 most probable sets and its 32 most probable among the
      20,000 most frequent known labelsets. If the truth is among those in under a tenth of the
      rows, the rule for F1 is used instead.
    - For "micro_f1" and "macro_f1", each cell counts half by its truth and half by its calibrated
      probability, which steadies the thresholds. A label's own threshold is at least 0.05.

    Args:
        metric: "f1" or "jaccard", as means over rows; "subset", the share of rows that are wholly
            right; "micro_f1"; or "macro_f1".
        never_empty: Predict at least one label for every row. Without it, that is so unless some
            fitted row has no label, and two empty sets are then taken to score 1.
        progress: Whether to show a bar. `None` shows one when the work is long.

    Attributes:
        label_names_: The name of each column of the predictions.
        rule_: What the fitted rule predicts, in words.
        thresholds_: For "micro_f1" and "macro_f1", the score that each label must pass.

    Examples:
        >>> scores = [[0.4, 0.1], [0.3, 0.4], [0.1, 0.3], [0.45, 0.35]]
        >>> tags = [{"sea"}, {"sea", "sun"}, {"sun"}, {"sea", "sun"}]
        >>> decoder = ScoreDecoder("macro_f1").fit(scores, tags)
        >>> decoder.predict_tags([[0.3, 0.1], [0.3, 0.3]])
        [('sea',), ('sea', 'sun')]
    """

    # scikit-learn takes every argument for metadata unless it is called X or y.
    __metadata_request__fit: ClassVar = {"scores": UNUSED, "labels": UNUSED}
    __metadata_request__predict: ClassVar = {"scores": UNUSED}

    def __init__(
        self, metric: str = "f1", *, never_empty: bool = False, progress: bool | None = None
    ) -> None:
        self.metric = metric
        self.never_empty = never_empty
        self.progress = progress

    def fit(
        self, scores: Any, labels: LabelData, *, training_labels: LabelData | None = None
    ) -> Self:
        """Fit the rule on rows that the model was not trained on.

        Args:
            scores: Probabilities: an array or a sparse matrix of rows × labels, the list of arrays
                that scikit-learn's forests return, or a table whose columns are matched to the
                labels by name. Rows are matched by position.
            labels: The true labels of those rows, as any label data.
            training_labels: The labels that the model was trained on. They tell how common each
                label and labelset is, which helps "subset" most. They also name the labels that no
                validation row has. The columns of an array are then in their order.
        """
        self._check_options()
        training = None if training_labels is None else as_context(training_labels)
        given = checked_scores(scores)
        check_row_order("The scores", scores, labels)
        checked, truth = given.align_with(labels, training)
        known = truth
        if training is not None:
            training = match_columns("The training labels", training, truth)
            known = _known_rows(truth, with_labels(training, truth.label_names))
        may_be_empty = not self.never_empty and not known._row_lengths().all()
        data = Validation(checked.values, truth.to_numpy().view(bool), known, may_be_empty)
        with ProgressBar(self.progress, "Fitting ScoreDecoder"):
            self._rule = RULES[self.metric](data)
        self.label_names_: tuple[str, ...] = truth.label_names
        self.n_features_in_ = truth.n_labels
        self._needs_names = given.names_in_other_order(truth.label_names)
        return self

    def predict(self, scores: Any) -> NDArray[np.int64]:
        """The predicted labels as 0 and 1, rows × labels in the order of `label_names_`."""
        check_is_fitted(self)
        given = checked_scores(scores)
        values = given.in_order(self.label_names_)
        if self._needs_names and given.are_by_position(self.label_names_):
            raise InputError(
                "The scores do not name their columns, and the table that the decoder was fitted "
                "on had them in another order than the labels. Give a table here too."
            )
        predicted = np.empty(values.shape, dtype=np.int64)
        with ProgressBar(self.progress, "Decoding") as bar:
            for rows in row_batches(len(values), self._rule.cells_per_row):
                predicted[rows] = self._rule.predict(values[rows])
                bar(rows[-1] + 1, len(values))
        return predicted

    def predict_tags(self, scores: Any) -> list[tuple[str, ...]]:
        """The names of the predicted labels of each row."""
        return tags_of(self.predict(scores), self.label_names_)

    @property
    def rule_(self) -> str:
        check_is_fitted(self)
        return str(self._rule)

    @property
    def thresholds_(self) -> NDArray[np.float64]:
        check_is_fitted(self)
        if not isinstance(self._rule, Thresholds):
            raise AttributeError('Only the rules for "micro_f1" and "macro_f1" have thresholds_.')
        return self._rule.thresholds.copy()

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.positive_only = True
        tags.target_tags.required = tags.target_tags.multi_output = True
        tags.target_tags.single_output = False
        return tags

    def _check_options(self) -> None:
        one_of(self.metric, "metric", RULES)
        flag(self.never_empty, "never_empty")


def empty_never_scores(metric: str, empty_score: float) -> bool:
    """Whether a rule should never predict the empty set. Only F1 and Jaccard use `empty_score`."""
    return empty_score == 0 and metric in ("f1", "jaccard")


def _known_rows(validation: Context, training: Context) -> Context:
    """The rows of both, or those of `training` alone if they seem to include the others.

    Scores from cross-validation come with the training labels themselves. Were those counted
    twice, every labelset would seem to recur.
    """
    pooled = Context(sparse.vstack([validation.to_sparse(), training.to_sparse()]))
    _, counts, of_row = pooled._labelsets()
    in_validation = np.bincount(of_row[: validation.n_rows], minlength=len(counts))
    return training if np.all(2 * in_validation <= counts) else pooled
