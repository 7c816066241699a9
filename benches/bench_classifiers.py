"""Our linear chain against scikit-learn's and against a NumPy loop.

Both chains make the same fits of the base, on 200 random rows plus one row with each label and one
without. The loop stacks the fitted coefficients, scores the features with one product, and then
walks the labels. It checks no input. The predictions must be equal.
"""

import numpy as np
import pytest
from sklearn import multioutput
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import maxabs_scale
from threadpoolctl import threadpool_limits

from benches.baselines.chains import StackedChain
from benches.measure import best_seconds
from labellattice import classifiers as c
from tests.data import MULTILABEL, load

TRAINING_ROWS, PREDICTED_ROWS = 200, 2000
BASE = LogisticRegression(solver="liblinear", random_state=0)


@pytest.fixture(scope="module", autouse=True)
def _one_core():
    with threadpool_limits(1):
        yield


class Problem:
    """A data set and both chains. Few rows train them, but every label that varies is there."""

    def __init__(self, name):
        data = load(name)
        X, Y = maxabs_scale(data.X), data.Y[:, np.ptp(data.Y, axis=0) > 0]
        shuffled = np.random.default_rng(0).permutation(len(Y))
        rows = np.unique([*shuffled[:TRAINING_ROWS], *Y.argmax(axis=0), *Y.argmin(axis=0)])
        self.name, self.training, self.new = name, (X[rows], Y[rows]), X[shuffled[-PREDICTED_ROWS:]]
        self.ours, self.peer = c.ClassifierChain(BASE), multioutput.ClassifierChain(BASE)

    def fitted(self, chain):
        return chain if hasattr(chain, "estimators_") else chain.fit(*self.training)


@pytest.fixture(scope="module", params=MULTILABEL)
def problem(request):
    return Problem(request.param)


def test_fit(race, problem):
    ours, [theirs] = race(
        "Fitting a chain of LIBLINEAR models",
        problem.name,
        lambda: problem.ours.fit(*problem.training),
        {"scikit-learn": lambda: problem.peer.fit(*problem.training)},
        rounds=1 if problem.training[1].shape[1] > 50 else 3,
    )
    assert np.allclose(ours.estimators_[-1].coef_, theirs.estimators_[-1].coef_)


@pytest.mark.parametrize(("work", "n_rows"), [("up to 2,000 rows", PREDICTED_ROWS), ("a row", 1)])
def test_predict(race, problem, work, n_rows):
    ours, peer = problem.fitted(problem.ours), problem.fitted(problem.peer)
    stacked, X = StackedChain(peer), problem.new[:n_rows]
    peers = {"scikit-learn": lambda: peer.predict(X), "NumPy": lambda: stacked.predict(X)}
    found, results = race(f"Predicting {work}", problem.name, lambda: ours.predict(X), peers)
    for expected in results:
        assert np.array_equal(found, expected)


def test_plan(record):
    labels = load("delicious").context
    seconds = best_seconds(lambda: c.plan_chain(labels))
    record("`plan_chain`, delicious", seconds, "s", on_page=False)
