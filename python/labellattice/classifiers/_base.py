"""What all the classifiers share."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import logit
from sklearn.base import BaseEstimator, ClassifierMixin, MetaEstimatorMixin
from sklearn.utils import Tags, get_tags
from sklearn.utils.metadata_routing import get_routing_for_object
from sklearn.utils.metaestimators import available_if
from sklearn.utils.parallel import Parallel
from sklearn.utils.validation import check_is_fitted, validate_data

from .._data.context import Context, LabelData
from .._support.errors import InputError
from .._support.estimators import Features, as_input_error, checked_features, take
from .._support.options import RandomState, check_dense_size, resolve_seed, resolve_threads
from .._support.progress import ProgressBar
from .._support.wording import count_with_noun, quote_names
from ._data import Bits, Floats, Positions, Training, checked_training, is_flat, n_rows, row_batches
from ._metadata import Metadata, is_routing_enabled, router_to


class Classifier(MetaEstimatorMixin, ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A multilabel classifier: checks the data, and predicts in batches of rows.

    Attributes:
        label_names_: The name of each column of the predictions.
        classes_: `[0, 1]` for each label, as in scikit-learn's chain. After a fit on a flat `y`,
            it is just `[0, 1]`.
    """

    def __init__(
        self,
        estimator: Any,
        *,
        n_jobs: int | None = None,
        random_state: RandomState = None,
        progress: bool | None = None,
    ) -> None:
        self.estimator = estimator
        self.n_jobs = n_jobs
        self.random_state = random_state
        self.progress = progress

    def fit(
        self, X: Any, y: LabelData, sample_weight: ArrayLike | None = None, **metadata: Any
    ) -> Self:
        """Fit the models. A label that never varies is predicted as that constant.

        Args:
            X: Whatever the base takes: an array, a sparse matrix, a data frame or documents.
            y: Any label data, or a flat array of 0 and 1 for a single label.
            sample_weight: One weight per row, for the base. Rows of weight 0 are left out.
            **metadata: What the base requests for its `fit`, under scikit-learn's metadata routing.
                A value with an entry for each row follows its rows into a bootstrap sample.
        """
        # A refit that fails halfway must not leave a mix of two models that still predicts.
        if self.__sklearn_is_fitted__():
            del self.label_names_
        self._check_estimator()
        self._check_metadata(metadata)
        training = checked_training(features_for(self, X, reset=True), y, sample_weight, metadata)
        self._fit(training)
        self.classes_ = np.tile([0, 1], (training.labels.n_labels, 1))
        if is_flat(y):
            # cross_val_predict wants as many classes as y has values. Were they plain integers,
            # the scorers would want a column of probabilities for each.
            self.classes_ = np.array([0, 1], dtype=object)
        self.label_names_: tuple[str, ...] = training.labels.label_names
        return self

    def predict(self, X: Any) -> NDArray[np.int64]:
        """The predicted labels as 0 and 1, rows × labels in column order."""
        return self._in_batches(self._predict, X, np.int64)

    @available_if(lambda self: hasattr(self.estimator, "predict_proba"))  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> Floats:
        """The probability of each label, rows × labels in column order."""
        return self._in_batches(self._predict_proba, X, np.float64).clip(0, 1)

    @available_if(lambda self: hasattr(self.estimator, "decision_function"))  # type: ignore[untyped-decorator]
    def decision_function(self, X: Any) -> Floats:
        """A score that rises with the evidence for each label, rows × labels in column order.

        In binary relevance and the chains of binary models it is the base's own, given the earlier
        labels that were predicted. In other methods it is the log-odds of `predict_proba` or, if
        the base has none, the best score of a class with the label less the best without it,
        averaged over the models. Where a method votes or decodes, `predict` need not follow the
        sign.
        """
        return self._in_batches(self._decision_function, X, np.float64)

    def predict_tags(self, X: Any) -> list[tuple[str, ...]]:
        """The names of the predicted labels of each row."""
        return tags_of(self.predict(X), self.label_names_)

    def score(self, X: Any, y: LabelData, sample_weight: ArrayLike | None = None) -> float:
        """The subset accuracy: the share of rows whose labels are all right."""
        return subset_accuracy(self, X, y, sample_weight)

    def get_metadata_routing(self) -> Any:
        """The routing of metadata: `fit` takes what the base requests."""
        own = get_routing_for_object(super().get_metadata_routing())
        router = router_to(self.estimator, type(self).__name__)
        is_unset = own.fit.requests.get("sample_weight") is None
        if is_unset and router.consumes("fit", ["sample_weight"]):
            own.fit.add_request(param="sample_weight", alias=True)
        return router.add_self_request(own)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "label_names_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        if isinstance(self.estimator, BaseEstimator):
            inputs = get_tags(self.estimator).input_tags
            for name in ("sparse", "allow_nan", "positive_only", "categorical", "string"):
                setattr(tags.input_tags, name, getattr(inputs, name))
        tags.target_tags.single_output = False
        tags.target_tags.multi_output = True
        tags.classifier_tags.multi_class = False
        tags.classifier_tags.multi_label = True
        return tags

    def _check_estimator(self) -> None:
        raise NotImplementedError

    def _check_metadata(self, metadata: Metadata) -> None:
        if not metadata:
            return
        requested = is_routing_enabled() and self.get_metadata_routing().consumes("fit", metadata)
        if unwanted := set(metadata).difference(requested or ()):
            raise TypeError(
                f"fit got {quote_names(sorted(unwanted))}, which the base does not request. Call "
                "sklearn.set_config(enable_metadata_routing=True), and set_fit_request on the base."
            )

    def _fit(self, training: Training) -> None:
        raise NotImplementedError

    def _predict(self, X: Features) -> Bits:
        raise NotImplementedError

    def _predict_proba(self, X: Features) -> Floats:
        raise NotImplementedError

    def _decision_function(self, X: Features) -> Floats:
        if not hasattr(self.estimator, "predict_proba"):
            return self._margins(X)
        # Scorers prefer decision_function, so it must rank the rows as the probabilities do.
        floats = np.finfo(np.float64)
        return np.asarray(logit(self._predict_proba(X).clip(floats.tiny, 1 - floats.epsneg)))

    def _margins(self, X: Features) -> Floats:
        """A score for each label from the base's decision values alone."""
        raise NotImplementedError

    def _cells_per_row(self) -> int:
        """About how many numbers a prediction keeps in memory for each row."""
        raise NotImplementedError

    def _has_joint(self) -> bool:
        """Whether the method defines `_joint`."""
        return False

    def _joint(self, X: Features, sets: Context, width: int) -> tuple[Positions, Floats]:
        """For each row, up to `width` likely rows of `sets` and their log joint probabilities."""
        raise NotImplementedError

    def _count_models(self, labels: Context) -> tuple[int, int | None]:
        """How many models a fit makes and the limit, in a method that can make very many."""
        return 0, None

    def _in_batches(self, predict: Callable[[Features], Any], X: Any, dtype: Any) -> NDArray[Any]:
        check_is_fitted(self)
        X = features_for(self, X, reset=False)
        shape = (n_rows(X), len(self.label_names_))
        check_dense_size("The predictions", shape, 8, "Predict fewer rows at a time.")
        result = np.empty(shape, dtype=dtype)
        for rows in row_batches(n_rows(X), self._cells_per_row()):
            result[rows] = predict(X if len(rows) == n_rows(X) else take(X, rows))
        return result

    def _random_generator(self) -> np.random.Generator:
        return np.random.default_rng(resolve_seed(self.random_state))

    def _run_fits(self, jobs: Iterable[Any], total: int) -> list[Any]:
        return run_jobs(jobs, total, f"Fitting {type(self).__name__}", self.n_jobs, self.progress)


def features_for(model: Any, X: Any, *, reset: bool) -> Features:
    """Checked features. With `reset` the model notes their columns, which must otherwise match."""
    X = checked_features(X)
    if len(X.shape) == 2:
        with as_input_error():
            validate_data(model, X, skip_check_array=True, reset=reset)
    return X


def tags_of(predicted: NDArray[Any], label_names: tuple[str, ...]) -> list[tuple[str, ...]]:
    names = np.array(label_names, dtype=object)
    return [tuple(names[row]) for row in predicted.astype(bool)]


def subset_accuracy(model: Any, X: Any, y: Any, sample_weight: ArrayLike | None) -> float:
    """The share of rows whose labels `model` gets all right."""
    X, truth, weights, _ = checked_training(checked_features(X), y, sample_weight)
    predicted = Context(model.predict(X), label_names=model.label_names_)
    # Tags name their own columns, and those need not be the columns of the training data.
    if truth._label_names is not None and predicted.label_names != predicted._numbered_labels:
        names = list(dict.fromkeys(predicted.label_names + truth.label_names))
    elif truth.n_labels == predicted.n_labels:
        names = list(predicted.label_names)
        truth = Context._from_cells(truth._cells, predicted.label_names)
    else:
        raise InputError(
            f"y has {count_with_noun(truth.n_labels, 'label')}, but the model has "
            f"{predicted.n_labels:,}. Give the labels that it was fitted on."
        )
    column = {name: at for at, name in enumerate(names)}
    differences = np.zeros((truth.n_rows, len(names)), dtype=np.int8)
    differences[:, : predicted.n_labels] = predicted.to_numpy()
    differences[:, [column[name] for name in truth.label_names]] ^= truth.to_numpy()
    return float(np.average(~differences.any(axis=1), weights=weights))


def run_jobs(
    jobs: Iterable[Any], total: int, description: str, n_jobs: int | None, progress: bool | None
) -> list[Any]:
    """The results of `delayed` calls, made on `n_jobs` workers under a progress bar."""
    resolve_threads(n_jobs)
    results = []
    with ProgressBar(progress, description) as bar:
        for result in Parallel(n_jobs=n_jobs, return_as="generator")(jobs):
            results.append(result)
            bar(len(results), total)
    return results
