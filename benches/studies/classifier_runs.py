"""What the studies of the classifiers share: the two protocols, saved results and tables.

Each result is saved under `.benchmarks/classifiers/` as it finishes. Delete it to compute it again.
"""

import functools
import json
import time
import warnings

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MaxAbsScaler, StandardScaler

import labellattice as ll
from labellattice._evaluation.measures import mean_scores
from labellattice._support.atomic import atomic_write
from tests import data

SAVED = data.ROOT / ".benchmarks" / "classifiers"
PUBLISHED_DATA = ("Music", "Scene", "Yeast", "Genbase", "Medical", "Slashdot", "Enron", "LangLog")


@functools.cache
def load(name):
    """X and Y. Genbase is stored dense, though nearly all of it is zero."""
    found = ll.read(data.data_file("Music.arff")) if name == "Music" else data.load(name.lower())
    mostly_zero = not sparse.issparse(found.X) and np.mean(found.X != 0) < 0.1
    return sparse.csr_array(found.X) if mostly_zero else found.X, found.Y.astype(int)


def saved(key, compute):
    path = SAVED / f"{key}.json"
    if not path.exists():
        SAVED.mkdir(parents=True, exist_ok=True)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            result = compute()
        with atomic_write(path) as temporary:
            temporary.write_text(json.dumps(result))
    return json.loads(path.read_text())


def measured(model, X, Y, train, test, empty_score):
    """The scores of `model` on one split, and its CPU seconds. It stays fitted."""
    start = time.process_time()
    predicted = model.fit(X[train], Y[train]).predict(X[test])
    return mean_scores(Y[test], predicted, empty_score) | {"seconds": time.process_time() - start}


def cross_validated(model, name, empty_score=1):
    """The means over five shuffled folds."""
    X, Y = load(name)
    folds = KFold(5, shuffle=True, random_state=0).split(X)
    results = [measured(clone(model), X, Y, *fold, empty_score) for fold in folds]
    return {key: np.mean([result[key] for result in results]) for key in results[0]}


def reference_scores(model, name):
    """The scores under the protocol of the reference values."""
    scaler = MaxAbsScaler() if sparse.issparse(load(name)[0]) else StandardScaler()
    return cross_validated(make_pipeline(scaler, model), name)


def held_out(model, name):
    """The scores on the last 40% of the rows, unshuffled. Two empty sets score 0."""
    X, Y = load(name)
    return measured(model, X, Y, *np.split(np.arange(len(Y)), [int(0.6 * len(Y))]), 0)


class NeverEmpty(BaseEstimator):
    """The control for the decoder: a row with no predicted label gets its most probable one."""

    def __init__(self, estimator):
        self.estimator = estimator

    def fit(self, X, y):
        self.estimator_ = clone(self.estimator).fit(X, y)
        return self

    def predict(self, X):
        predicted = self.estimator_.predict(X)
        empty = ~predicted.any(axis=1)
        predicted[empty, self.estimator_.predict_proba(X).argmax(axis=1)[empty]] = 1
        return predicted


def print_table(title, header, rows):
    """Print in Markdown, each row as soon as it is known."""
    print(f"\n{title}\n\n| {' | '.join(header)} |\n{'|---' * len(header)}|")
    for row in rows:
        cells = (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row)
        print(f"| {' | '.join(cells)} |", flush=True)
