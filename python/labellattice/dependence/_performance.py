"""Dependence as what a classifier gains by predicting two labels together."""

from __future__ import annotations

import itertools
from collections.abc import Iterable
from typing import Any

import numpy as np
import polars as pl
from joblib import Parallel, delayed
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from .._data.context import Context, LabelData, as_nonempty_context
from .._support.errors import InputError, TooLargeError
from .._support.estimators import clone_with_seed, take
from .._support.options import RandomState, resolve_seed, whole_number
from .._support.progress import ProgressBar
from ._features import checked_features_for, explain_bad_features
from ._labels import Label, label_position

_GIVE_PAIRS = 'Give a list of pairs, such as [("sea", "sun")].'


def performance_difference(
    X: Any,
    labels: LabelData,
    *,
    estimator: Any = None,
    pairs: Iterable[tuple[Label, Label]] | pl.DataFrame | None = None,
    n_repeats: int = 15,
    max_models: int = 10_000,
    random_state: RandomState = 0,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> pl.DataFrame:
    """For pairs of labels, what one four-class model gains over two binary ones.

    The score is the share of rows with both labels right, over repeated two-fold cross-validation.
    A gain well above its spread points to dependence that the features do not explain. But
    a four-class model can gain by its flexibility alone, and real dependence gains nothing where it
    does not change the most likely pair of values. A training fold with one class predicts that
    class without a model. The measure follows Read and Pérez-Cruz (2011); the score and its sign
    are our choices.

    Args:
        X: Features, in any form that `estimator` takes.
        labels: Any label data with the same rows, at least two.
        estimator: A scikit-learn classifier; by default logistic regression on scaled features.
        pairs: Pairs of names or positions, or a table from `strongest_pairs`; all by default.
        n_repeats: How often the rows are halved. Each half trains once and tests once.
        max_models: Refuse to fit more models than this. The default allows all pairs of 25 labels.
        random_state: Seeds the halves and the estimator.
        n_jobs: Folds to run at once, as in scikit-learn.
        progress: Whether to show a bar. By default one shows on a terminal after a second.

    Returns:
        A table with one row per pair: `a`, `b`, the mean `difference` (four-class minus binary),
        its sample standard deviation `std` over the folds, and the mean scores `four_class` and
        `binary`. The folds share rows, so `std` is a spread and not a standard error.

    Examples:
        >>> from labellattice.datasets import make_dependent
        >>> data = make_dependent(1000, 2, conditional_dependence=True, random_state=0)
        >>> gain = performance_difference(data.X, data, n_repeats=3).row(0, named=True)
        >>> gain["difference"] > 2 * gain["std"]
        True
    """
    context = as_nonempty_context(labels)
    X = checked_features_for(X, context)
    if context.n_rows < 2:
        raise InputError("The data has 1 row, which cannot be cross-validated. Give at least 2.")
    n_folds = 2 * whole_number(n_repeats, "n_repeats", least=1)
    chosen = _choose_pairs(context, pairs, n_folds, whole_number(max_models, "max_models"))
    random = np.random.default_rng(resolve_seed(random_state))
    model = clone_with_seed(_classifier_or_default(estimator, X), int(random.integers(2**31)))

    rows_of_label = context._with_row_names(None).transpose()
    halvings = (np.array_split(random.permutation(context.n_rows), 2) for _ in range(n_repeats))
    jobs = (
        delayed(_score_fold)(model, X, rows_of_label, chosen, train, test)
        for halves in halvings
        for train, test in itertools.permutations(halves)
    )
    scores = np.empty((n_folds, len(chosen), 2))
    with ProgressBar(progress, "Cross-validating pairs") as bar:
        for fold, result in enumerate(Parallel(n_jobs, return_as="generator")(jobs)):
            scores[fold] = result
            bar(fold + 1, n_folds)

    names, (four_class, binary) = pl.Series(context.label_names), scores.T
    return pl.DataFrame(
        {
            "a": names[chosen[:, 0]],
            "b": names[chosen[:, 1]],
            "difference": (four_class - binary).mean(axis=1),
            "std": (four_class - binary).std(axis=1, ddof=1),
            "four_class": four_class.mean(axis=1),
            "binary": binary.mean(axis=1),
        }
    )


def _choose_pairs(context: Context, pairs: Any, n_folds: int, max_models: int) -> NDArray[np.int64]:
    """The columns of each pair, if their models are not too many."""
    if pairs is None:
        n_labels, n_pairs = context.n_labels, context.n_labels * (context.n_labels - 1) // 2
    elif not isinstance(pairs, Iterable):
        raise InputError(f"pairs is {pairs!r:.60}. {_GIVE_PAIRS}")
    else:
        given = pairs.select(pairs.columns[:2]).rows() if isinstance(pairs, pl.DataFrame) else pairs
        positions = np.array([_pair_positions(context, pair) for pair in given], dtype=np.int64)
        n_labels, n_pairs = len(np.unique(positions)), len(positions)
    if (n_models := n_folds * (n_labels + n_pairs)) > max_models:
        raise TooLargeError(
            f"{n_pairs:,} pairs would take {n_models:,} models, and the limit is {max_models:,}. "
            "Choose some with pairs=strongest_pairs(labels), or raise max_models."
        )
    if pairs is None:
        return np.column_stack(np.triu_indices(n_labels, 1))
    return positions.reshape(-1, 2)


def _pair_positions(context: Context, pair: Any) -> list[int]:
    if not isinstance(pair, tuple | list | np.ndarray) or len(pair) != 2:
        raise InputError(f"pairs holds {pair!r}. {_GIVE_PAIRS}")
    return [label_position(context, label) for label in pair]


def _classifier_or_default(estimator: Any, X: Any) -> Any:
    if estimator is None:
        scaler = StandardScaler(with_mean=not sparse.issparse(X))
        return make_pipeline(scaler, LogisticRegression(max_iter=1000))
    if isinstance(estimator, type) or not hasattr(estimator, "predict"):
        raise InputError(
            f"estimator is {estimator!r}. Give a classifier, such as LogisticRegression()."
        )
    return estimator


def _score_fold(
    model: Any,
    X: Any,
    rows_of_label: Context,
    pairs: NDArray[np.int64],
    train: NDArray[np.int64],
    test: NDArray[np.int64],
) -> NDArray[np.float64]:
    """For each pair, the scores of its four-class model and of its two binary ones."""
    X_train, X_test = take(X, train), take(X, test)

    def is_right(target: NDArray[np.int8]) -> Any:
        classes, known = np.unique(target[train], return_inverse=True)
        if len(classes) == 1:
            return target[test] == classes[0]
        with explain_bad_features("The estimator failed"):
            predicted = np.ravel(clone(model).fit(X_train, known).predict(X_test))
        return target[test] == classes[predicted]

    used = np.unique(pairs)
    values = dict(zip(used, rows_of_label.take(used).to_numpy(), strict=True))
    alone = {label: is_right(target) for label, target in values.items()}
    scores = [
        (is_right(2 * values[a] + values[b]).mean(), (alone[a] & alone[b]).mean()) for a, b in pairs
    ]
    return np.reshape(scores, (-1, 2))
