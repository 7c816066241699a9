"""The checks and weights of a logistic fit, and the call of the solver."""

from __future__ import annotations

import math
from collections.abc import Mapping
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from .. import _core
from .._data.context import Context
from .._support.errors import InputError, warn
from .._support.matrices import dense_columns
from .._support.options import check_dense_size, resolve_threads, whole_number
from .._support.progress import ProgressBar
from .design import Design, Floats

# The rows of a class with less of the weight could vanish in single precision.
_LEAST_SHARE = 1e-30


class Solution(NamedTuple):
    """The models of all labels.

    Attributes:
        coefficients: Features × labels.
        intercepts: Infinite for a label that never varies.
        links: In a label's row, the coefficient of each label that its model sees.
        iterations: How many each label took.
        converged: Whether each label reached the tolerance.
    """

    coefficients: Floats
    intercepts: Floats
    links: sparse.csr_array[np.float64]
    iterations: NDArray[np.int64]
    converged: NDArray[np.bool_]


def solve(
    X: Any,
    labels: Context,
    weights: Floats | None,
    parents: Context | None = None,
    *,
    feature_names: NDArray[Any] | None,
    C: object,
    class_weight: object,
    tol: object,
    max_iter: object,
    n_jobs: int | None,
    progress: bool | None,
) -> Solution:
    """Fit a model for each label. The options are those of `Logistic`.

    Args:
        X: A 2-D array or a CSR matrix of finite floats.
        labels: The labels of its rows.
        weights: Those of the rows, all above 0.
        parents: In a label's row, the other labels that its model sees beside X.
        feature_names: For a warning to use, if X had any.
    """
    C, tol = _positive_number(C, "C"), _positive_number(tol, "tol")
    max_iter, threads = whole_number(max_iter, "max_iter", least=1), resolve_threads(n_jobs)
    shape = (X.shape[1], labels.n_labels)
    check_dense_size(
        "The coefficients", shape, 8, "Use fewer features, or fit the labels in parts."
    )
    weights = np.ones(labels.n_rows) if weights is None else weights
    largest = float(weights.max())
    total = float((weights / largest).sum())
    shares = weights / largest / total
    bits = labels.to_sparse()
    by_class = _class_shares(bits, shares)
    class_weights, factor = _class_weights(class_weight, by_class)
    with np.errstate(divide="ignore"):
        intercepts = np.diff(np.log(by_class * class_weights)).ravel()

    if parents is None:
        parents, bits = Context(sparse.csr_array((labels.n_labels, 0))), bits[:, :0]
    penalty = min(max(1 / C / largest / total / factor, 1e-200), 1e200)
    design = Design(X, bits, shares, penalty)
    if design.features_with_outliers:
        _warn_of_outlier(min(design.features_with_outliers), feature_names)
    problem = design.arrays | {
        "links": parents._cells,
        "labels": labels._cells,
        "row_weights": shares.astype(np.float32),
        "class_weights": class_weights.astype(np.float32, order="C"),
        "intercepts": intercepts.astype(np.float32),
        "tolerance": tol,
        "max_iterations": min(max_iter, 2**31),
    }
    result = np.zeros((shape[0] + 2, shape[1]))
    with ProgressBar(progress, "Fitting Logistic") as bar:
        found, iterations, converged = _core.classifiers.fit_logistic(problem, result, threads, bar)
    links: Any = parents.to_sparse()
    links.data = np.array(found, dtype=np.float64)
    coefficients, fitted = design.restore(result, links)
    intercepts = np.where(np.isfinite(intercepts), fitted, intercepts)
    iterations_taken = np.array(iterations, dtype=np.int64)
    return Solution(coefficients, intercepts, links, iterations_taken, np.array(converged))


def _positive_number(value: object, name: str) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 < float(value) < math.inf:
        raise InputError(f"{name} is {value!r:.60}. Give a finite number above 0.")
    return float(value)


def _class_shares(bits: Any, shares: Floats) -> Floats:
    """For each label, the weight of the rows without it and of those with it."""
    having = bits.T @ shares
    lacking = 1 - having
    # Near 0 that difference is mostly rounding, so those rows are added up instead.
    common = np.flatnonzero(having > 0.999)
    for label, has in zip(common, dense_columns(bits[:, common]), strict=True):
        lacking[label] = shares[has == 0].sum()
    return np.column_stack([lacking, having])


def _class_weights(class_weight: object, by_class: Floats) -> tuple[Floats, float]:
    """For each label the weights of its two classes, and a common factor that is left out."""
    if class_weight is None:
        return np.ones_like(by_class), 1.0
    if isinstance(class_weight, str) and class_weight == "balanced":
        if ((by_class > 0) & (by_class < _LEAST_SHARE)).any():
            raise InputError(
                f"The rows with or without a label have under {_LEAST_SHARE:g} of the "
                "sample_weight, which is too little to balance. Raise the smallest weights."
            )
        return 0.5 / np.maximum(by_class, _LEAST_SHARE), 1.0
    if not isinstance(class_weight, Mapping) or not set(class_weight) <= {0, 1}:
        raise InputError(
            f'class_weight is {class_weight!r:.60}. Give None, "balanced", or weights for the '
            "rows without a label and with it, such as {0: 1, 1: 5}."
        )
    pair = [checked_class_weight(class_weight, each) for each in (0, 1)]
    return np.tile(np.divide(pair, max(pair)), (len(by_class), 1)), max(pair)


def checked_class_weight(class_weight: Mapping[Any, Any], name: object) -> float:
    return _positive_number(class_weight.get(name, 1), f"The class_weight of {name!r}")


def _warn_of_outlier(feature: int, names: NDArray[Any] | None) -> None:
    warn(
        f"Column {feature if names is None else names[feature]!r} of X has a value over ten "
        "million times its usual values, so Logistic may miss the best model. If it stands for a "
        "missing value, fill it. Otherwise clip the column, or take logarithms."
    )
