"""Cross-validates several methods on several data sets."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterable, Mapping
from itertools import product
from numbers import Integral
from typing import Any

import polars as pl
from sklearn.base import clone
from sklearn.metrics import get_scorer, get_scorer_names
from sklearn.model_selection import check_cv
from sklearn.pipeline import Pipeline
from sklearn.utils.parallel import delayed

from .._data.dataset import Dataset
from .._evaluation.measures import METRICS, checked_empty_score, mean_scores
from .._support.errors import InputError
from .._support.estimators import as_input_error, checked_features, clone_with_seed, estimator_seed
from .._support.options import RandomState, whole_number
from .._support.wording import nearest_names, quote_names
from ..model_selection import LabelsetKFold
from ._base import Classifier, run_jobs
from ._checks import checked_share
from ._comparison import Comparison
from ._data import Positions, Training, checked_training
from ._scorer import for_scikit_learn, without_progress_bars
from ._tuned_decoder import TunedDecoderCV
from ._wrapper import Wrapper


def compare(
    estimators: Mapping[str, Any] | Iterable[Any],
    datasets: Any,
    *,
    cv: Any = 5,
    scoring: str | Callable[..., float] = "jaccard",
    empty_score: float = 1,
    alpha: float = 0.05,
    n_jobs: int | None = None,
    random_state: RandomState = None,
    progress: bool | None = None,
) -> Comparison:
    """Cross-validate methods on the same folds, rank them and test the differences.

    Args:
        estimators: Multilabel classifiers, ours or scikit-learn's, in a list or a dict by name.
        datasets: A `Dataset` or a pair `(X, y)`, or several in a list or a dict by name.
        cv: A number of `LabelsetKFold` folds, a splitter, or a list of (train, test) positions.
        scoring: What ranks the methods: "subset_accuracy", "jaccard", "label_accuracy" or "f1",
            which are all computed as means over rows, or a scikit-learn scorer or its name.
        empty_score: The Jaccard and F1 of a row whose true and predicted labels are both empty.
        alpha: The significance level of the critical difference.
        n_jobs: How many fits to run at once, as in scikit-learn.
        random_state: If given, it shuffles the folds of a `cv` number and seeds the estimators.
        progress: Whether to show a bar. `None` shows one when the work is long.

    Examples:
        >>> from sklearn.datasets import make_multilabel_classification
        >>> from sklearn.svm import LinearSVC
        >>> from labellattice.classifiers import BinaryRelevance, ClassifierChain
        >>> methods = {"BR": BinaryRelevance(LinearSVC()), "CC": ClassifierChain(LinearSVC())}
        >>> result = compare(methods, make_multilabel_classification(random_state=0))
        >>> result.scores["method"].to_list()
        ['BR', 'CC']
    """
    empty_score = checked_empty_score(empty_score)
    alpha = checked_share(alpha, "alpha")
    column, extra = _scorer(scoring)
    seed = estimator_seed(random_state)
    methods = by_name(estimators, "estimators", hasattr(estimators, "fit"), _method_name)
    for name, method in methods.items():
        if isinstance(method, type) or not hasattr(method, "get_params"):
            raise InputError(f'The method "{name}" is {method!r:.60}. Give a classifier.')
    methods = {
        name: without_progress_bars(clone_with_seed(method, seed))
        for name, method in methods.items()
    }
    alone = isinstance(datasets, Dataset | str) or _is_pair(datasets)
    named = by_name(datasets, "datasets", alone, lambda data: getattr(data, "name", None) or "data")
    tables = {name: _checked_data_set(name, data) for name, data in named.items()}
    if isinstance(cv, Integral):
        cv = LabelsetKFold(whole_number(cv, "cv", least=2), random_state=seed)

    jobs = []
    with as_input_error():
        splitter = check_cv(cv)
        for name, data in tables.items():
            folds = list(splitter.split(data.X, data.labels.to_numpy()))
            for (title, method), (at, fold) in product(methods.items(), enumerate(folds)):
                key = {"dataset": name, "method": title, "fold": at}
                jobs.append(delayed(_evaluate_fold)(key, method, data, fold, empty_score, extra))
    if not jobs:
        raise InputError("cv gave no folds. Give a number of folds or a splitter.")
    rows = run_jobs(jobs, len(jobs), "Comparing", n_jobs, progress)
    return Comparison(pl.DataFrame(rows), column, empty_score, alpha)


def _evaluate_fold(
    key: dict[str, Any],
    method: Any,
    data: Training,
    fold: tuple[Positions, Positions],
    empty_score: float,
    scorers: Mapping[str, Any],
) -> dict[str, Any]:
    """The row of one method on one fold."""
    train, test = fold
    X, y, *_ = data.take(train)
    X_test, y_test, *_ = data.take(test)
    place = '"{method}" failed on "{dataset}", fold {fold}'.format(**key)
    model = clone(method)
    try:
        start = time.perf_counter()
        model.fit(X, y if isinstance(model, Classifier) else for_scikit_learn(y))
        fitted = time.perf_counter()
        predicted = model.predict(X_test)
        times = {"fit_seconds": fitted - start, "predict_seconds": time.perf_counter() - fitted}
        found = mean_scores(y_test, predicted.reshape(y_test.n_rows, -1), empty_score)
        for name, scorer in scorers.items():
            found[name] = float(scorer(model, X_test, for_scikit_learn(y_test)))
            if math.isnan(found[name]):
                raise InputError(f"{name} is NaN. Choose another score.")
    except ValueError as error:
        raise InputError(f"{place}: {error}") from error
    return key | found | times


def _scorer(scoring: Any) -> tuple[str, dict[str, Any]]:
    """The column that ranks, and the scorer that fills it if none of ours does."""
    if callable(scoring):
        return "score", {"score": scoring}
    if scoring in METRICS:
        return scoring, {}
    if scoring in get_scorer_names():
        return scoring, {scoring: get_scorer(scoring)}
    raise InputError(
        f"scoring is {scoring!r:.60}. Give one of {quote_names(METRICS)}, or a scikit-learn "
        f"scorer. {nearest_names(str(scoring), [*METRICS, *get_scorer_names()])}"
    )


def by_name(items: Any, what: str, alone: bool, name_of: Callable[[Any], str]) -> dict[str, Any]:
    """`items` by name. A name that is taken gets a number."""
    if isinstance(items, Mapping):
        pairs = [(str(name), item) for name, item in items.items()]
    else:
        several = items if isinstance(items, Iterable) and not alone else [items]
        pairs = [(name_of(item), item) for item in several]
    if not pairs:
        raise InputError(f"There are no {what} to compare. Give at least one.")
    named: dict[str, Any] = {}
    for name, item in pairs:
        numbered = (name, *(f"{name} {number}" for number in range(2, len(pairs) + 2)))
        named[next(free for free in numbered if free not in named)] = item
    return named


def _method_name(estimator: Any) -> str:
    if isinstance(estimator, Pipeline):
        return _method_name(estimator[-1])
    wraps = isinstance(estimator, Wrapper | TunedDecoderCV)
    inner = f"({_method_name(estimator.estimator)})" if wraps else ""
    return type(estimator).__name__ + inner


def _is_pair(data: Any) -> bool:
    return isinstance(data, tuple) and len(data) == 2 and not isinstance(data[0], Dataset | tuple)


def _checked_data_set(name: str, data: Any) -> Training:
    if not isinstance(data, Dataset) and not _is_pair(data):
        raise InputError(
            f'The data set "{name}" is {data!r:.60}. Give a Dataset, as read(path) returns, or a '
            "tuple (X, y)."
        )
    X, y = (data.X, data) if isinstance(data, Dataset) else data
    try:
        return checked_training(checked_features(X), y)
    except InputError as error:
        raise InputError(f'In "{name}": {error}') from None
