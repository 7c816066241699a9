"""Logistic regression for all labels at once."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from scipy.special import expit, log_expit, softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d

from .._data.context import Context, LabelData
from .._logistic.solver import checked_class_weight, solve
from .._support.errors import InputError
from .._support.estimators import as_input_error
from .._support.matrices import is_sparse
from .._support.options import check_dense_size
from .._support.wording import quote_names
from ._base import features_for, subset_accuracy, tags_of
from ._data import Floats, checked_training
from ._logistic_checks import numeric_features, warn_if_unconverged
from ._model import CERTAIN


class Logistic(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """L2-penalised logistic regression that fits all labels at once, on all cores.

    Each label gets the model of scikit-learn's `LogisticRegression` with the same `C`. With label
    data as `y`, predictions are rows × labels. With one class per row it is an ordinary classifier,
    which fits each of three or more classes against the rest, and scales a row's probabilities to
    a sum of 1.

    For each label it minimises C × the weighted sum of the log losses + |w|² / 2 by L-BFGS, in
    single precision. Columns are centred and scaled inside, so large values such as timestamps lose
    nothing. Each block of 16 labels needs about 1 kB a feature and 256 bytes a row, and blocks run
    side by side up to 512 MiB. As the base of a chain that is fitted in one call, it takes the
    chain's `n_jobs` and `progress`, if those are given.

    Args:
        C: The inverse of the penalty's strength. The intercept is not penalised.
        class_weight: `"balanced"` gives the rows with a label the same total weight as those
            without it. `{0: a, 1: b}` weighs those without by a, and those with by b. For a flat
            `y`, the keys are its classes.
        tol: A label is done when its objective is within this share of the minimum.
        max_iter: The most iterations for a label. One that still improves then gets a warning,
            which is both a `LabelLatticeWarning` and scikit-learn's `ConvergenceWarning`.
        n_jobs: The number of threads; `None` is all cores. The result does not depend on it.
        progress: Whether to show a bar while fitting. `None` shows one when a fit is long.

    Attributes:
        coef_: Labels × features. Two classes have one row, which is for the second.
        intercept_: One for each row of `coef_`. A label that never varied in training has
            coefficients of 0 and an intercept of ±30.
        n_iter_: The iterations for each row of `coef_`.
        label_names_: The name of each row of `coef_`.
        classes_: The classes of a flat `y`. For label data, `[0, 1]` for each label.

    Examples:
        >>> tags = [{"fog"}, {"fog", "sea"}, {"sea", "sun"}, {"sun"}]
        >>> model = Logistic(C=10).fit([[-2, 0], [-1, 3], [1, 3], [2, 0]], tags)
        >>> model.predict_tags([[2, 4]])
        [('sea', 'sun')]
    """

    def __init__(
        self,
        C: float = 1.0,
        *,
        class_weight: Mapping[Any, float] | str | None = None,
        tol: float = 1e-4,
        max_iter: int = 1000,
        n_jobs: int | None = None,
        progress: bool | None = None,
    ) -> None:
        self.C = C
        self.class_weight = class_weight
        self.tol = tol
        self.max_iter = max_iter
        self.n_jobs = n_jobs
        self.progress = progress

    def fit(self, X: Any, y: LabelData | ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Fit a model for each label.

        Args:
            X: Numbers in an array, a sparse matrix or a data frame.
            y: Any label data, or a flat array with the class of each row.
            sample_weight: One weight per row. It multiplies the class weight. Rows of weight 0 are
                left out.
        """
        # A refit that fails must not leave the old coefficients beside the new feature names.
        if self.__sklearn_is_fitted__():
            del self.coef_
        X = self._features(X, reset=True)
        labels: Any = y
        classes = None
        if (flat := _flat_classes(y)) is not None:
            classes, codes = _encode_classes(flat)
            labels = _indicators(classes, codes, getattr(y, "name", None))
        training = checked_training(X, labels, sample_weight)
        weights, options = training.weights, self._solver_options()
        if classes is not None and isinstance(self.class_weight, Mapping):
            weights = _weights_by_class(self.class_weight, classes, training.labels, weights)
            options["class_weight"] = None
        names = training.labels.label_names
        found = solve(training.X, training.labels, weights, **options)
        warn_if_unconverged(found, names, self.max_iter)
        return self._keep(found.coefficients, found.intercepts, found.iterations, names, classes)

    def decision_function(self, X: Any) -> Floats:
        """The log-odds of each label, as an array of rows × labels.

        If `y` held one of two classes for each row, the array is one-dimensional and has the
        log-odds of `classes_[1]`, as in scikit-learn.
        """
        scores = self._scores(X)
        return scores[:, 0] if self.classes_.shape == (2,) else scores

    def predict_proba(self, X: Any) -> Floats:
        """The probabilities, as rows × labels, or rows × classes if `y` had one class a row."""
        scores = self._scores(X)
        if self.classes_.ndim == 2:
            return np.asarray(expit(scores, out=scores))
        if len(self.classes_) == 2:
            return np.asarray(expit(np.hstack([-scores, scores])))
        return np.asarray(softmax(log_expit(scores), axis=1))

    def predict(self, X: Any) -> NDArray[Any]:
        """A 0/1 array of rows × labels, or each row's class if `y` had one class a row."""
        chosen = self._chosen(X)
        if self.classes_.ndim == 2:
            return chosen.astype(np.int64)
        codes = chosen[:, 0].astype(np.intp) if len(self.classes_) == 2 else chosen.argmax(axis=1)
        return np.asarray(self.classes_[codes])

    def predict_tags(self, X: Any) -> list[tuple[str, ...]]:
        """The names of the predicted labels of each row, or the name of its class."""
        check_is_fitted(self)
        if self.classes_.ndim == 1 and not _is_one_label(self.classes_):
            return [(str(name),) for name in self.predict(X)]
        return tags_of(self._chosen(X), self.label_names_)

    def score(
        self, X: Any, y: LabelData | ArrayLike, sample_weight: ArrayLike | None = None
    ) -> float:
        """The subset accuracy: the share of rows whose labels are all right."""
        check_is_fitted(self)
        if self.classes_.ndim == 2:
            return subset_accuracy(self, X, y, sample_weight)
        with as_input_error():
            return float(super().score(X, y, sample_weight))

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "coef_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.classifier_tags.multi_label = True
        return tags

    def _solver_options(self) -> dict[str, Any]:
        # Not get_params(), which gives the parameters of a subclass.
        names = ("C", "class_weight", "tol", "max_iter", "n_jobs", "progress")
        options = {name: getattr(self, name) for name in names}
        return options | {"feature_names": getattr(self, "feature_names_in_", None)}

    def _keep(
        self,
        coefficients: Floats,
        intercepts: Floats,
        iterations: NDArray[np.int64],
        names: tuple[str, ...],
        classes: NDArray[Any] | None,
    ) -> Self:
        self.classes_ = np.tile([0, 1], (len(names), 1)) if classes is None else classes
        self.label_names_ = names
        self.n_iter_ = iterations
        self.intercept_ = np.nan_to_num(intercepts, posinf=CERTAIN, neginf=-CERTAIN)
        self.coef_ = coefficients.T
        return self

    def _features(self, X: Any, *, reset: bool) -> Any:
        return numeric_features(features_for(self, X, reset=reset))

    def _scores(self, X: Any) -> Floats:
        check_is_fitted(self)
        X = self._features(X, reset=False)
        shape = (X.shape[0], len(self.coef_))
        check_dense_size("The predictions", shape, 8, "Predict fewer rows at a time.")
        scores: Floats = np.asarray(X @ self.coef_.T)
        scores += self.intercept_
        return scores

    def _chosen(self, X: Any) -> NDArray[np.bool_]:
        """Whether each row of `coef_` is predicted for each row of X."""
        scores = self._scores(X)
        if self.classes_.ndim == 2 or len(self.classes_) == 2:
            return scores > 0
        return np.asarray(scores.argmax(axis=1)[:, None] == np.arange(scores.shape[1]))


def _flat_classes(y: Any) -> NDArray[Any] | None:
    """`y` as a flat array, if it has one class for each row and is not label data."""
    if is_sparse(y) or isinstance(y, Context) or hasattr(y, "columns"):
        return None
    if not isinstance(y, list | tuple):
        y = np.asarray(y) if hasattr(y, "__array__") else np.empty(0)
        if y.ndim == 0:
            return None
        is_column = y.shape[1:] == (1,) and y.dtype.kind in "iuf"
        if is_column and not np.isin(y, (0, 1)).all():
            return np.asarray(column_or_1d(y, warn=True))
    if len(y) == 0 or not np.isscalar(y[0]):
        return None
    # NumPy would turn a NaN or a number among strings into a string.
    if not isinstance(y, np.ndarray) or y.dtype.kind == "O":
        _check_classes(y)
    return np.asarray(y)


def _check_classes(y: Any) -> None:
    is_text = isinstance(y[0], str)
    for row, value in enumerate(y):
        is_scalar = np.isscalar(value)
        if is_scalar and value == value and isinstance(value, str) == is_text:
            continue
        if isinstance(value, Collection) or (is_scalar and value == value):
            raise InputError(
                f"y has {y[0]!r:.40} in row 0 and {value!r:.40} in row {row}. "
                "Give every row a string, or every row a number, or every row a list of tags."
            )
        raise _no_class(value, row)


def _no_class(value: object, row: int) -> InputError:
    return InputError(f"y has {value} in row {row}. Give each row a class, or drop it.")


def _encode_classes(y: NDArray[Any]) -> tuple[NDArray[Any], NDArray[np.intp]]:
    """The classes in order, and the position of each row's own."""
    if y.dtype.kind == "f" and not np.isfinite(y).all():
        row = int(np.isfinite(y).argmin())
        raise _no_class(y[row], row)
    with as_input_error():
        check_classification_targets(y)
    classes, codes = np.unique(y, return_inverse=True)
    if len(classes) > 1:
        return classes, codes
    if classes[0] not in (0, 1):
        raise InputError(f"y has only one class, {classes.tolist()[0]!r}. Give at least two.")
    return np.array([0, 1], dtype=y.dtype), y.astype(np.intp)


def _is_one_label(classes: NDArray[Any]) -> bool:
    """Whether the classes only say that a label is absent or present."""
    return bool(classes.tolist() == [0, 1])


def _indicators(classes: NDArray[Any], codes: NDArray[np.intp], name: object) -> Context:
    """A label for each class. Two classes need only that of the second."""
    entries = (np.ones(len(codes), dtype=np.int8), codes, np.arange(len(codes) + 1))
    bits = sparse.csr_array(entries, shape=(len(codes), len(classes)))
    if len(classes) > 2:
        return Context(bits, label_names=map(str, classes))
    is_label = name and _is_one_label(classes)
    return Context(bits[:, 1:], label_names=[str(name if is_label else classes[1])])


def _weights_by_class(
    class_weight: Mapping[Any, float],
    classes: NDArray[Any],
    labels: Context,
    weights: Floats | None,
) -> Floats:
    """The rows' weights times those of their classes."""
    names = classes.tolist()
    # As in scikit-learn, a weight for a class that a fold lacks is no mistake.
    if set(class_weight) - set(names) and set(names) - set(class_weight):
        raise InputError(
            f"class_weight is {class_weight!r:.60}, but the classes of y are "
            f"{quote_names([str(name) for name in names])}. Use those as its keys."
        )
    factors = np.array([checked_class_weight(class_weight, name) for name in names])
    codes = np.asarray(labels.to_sparse() @ np.arange(len(names))[-labels.n_labels :])
    with np.errstate(over="ignore"):
        products = np.asarray(factors[codes] * (1 if weights is None else weights))
    if not 0 < products.max() < np.inf:
        raise InputError("class_weight times sample_weight is out of range. Bring both nearer 1.")
    return products
