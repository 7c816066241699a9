"""Our chain against scikit-learn's, with a linear base, 400 labels and sparse features."""

import numpy as np
import pytest
from scipy import sparse
from sklearn import multioutput
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from benches.measure import best_seconds
from labellattice import classifiers as c
from tests.data import load

ROWS, FEATURES, LABELS = 2000, 2000, 400
BASE = LogisticRegression()


@pytest.fixture(scope="module", autouse=True)
def _one_core():
    with threadpool_limits(1):
        yield


@pytest.fixture(scope="module")
def problem():
    """About six labels and 50 words in a row. Each label brings words of its own."""
    random = np.random.default_rng(0)
    Y = (random.random((2 * ROWS, LABELS)) < 0.015).astype(int)
    words = sparse.random_array((LABELS, FEATURES), density=0.003, rng=random)
    noise = sparse.random_array((2 * ROWS, FEATURES), density=0.007, rng=random)
    X = sparse.csr_array(4 * (sparse.csr_array(Y) @ words + noise))
    return X[:ROWS], Y[:ROWS], X[ROWS:]


@pytest.fixture(scope="module")
def chains():
    return c.ClassifierChain(BASE), multioutput.ClassifierChain(BASE)


def fitted(chain, X, Y):
    return chain if hasattr(chain, "estimators_") else chain.fit(X, Y)


def test_fit(race, problem, chains):
    (X, Y, _), (ours, peer) = problem, chains
    case = "chain, 400 labels: fit, against scikit-learn"
    race(case, lambda: ours.fit(X, Y), lambda: peer.fit(X, Y), rounds=5, peer_rounds=5)
    assert np.allclose(ours.estimators_[-1].coef_, peer.estimators_[-1].coef_)


@pytest.mark.parametrize("rows", [ROWS, 1])
def test_predict(race, problem, chains, rows):
    X, Y, new = problem
    ours, peer = (fitted(chain, X, Y) for chain in chains)
    case = f"chain, 400 labels: predict {rows:,} × {FEATURES:,}, against scikit-learn"
    found, expected = race(case, lambda: ours.predict(new[:rows]), lambda: peer.predict(new[:rows]))
    assert found.any()
    assert np.array_equal(found, expected)


def test_plan(record):
    labels = load("delicious").context
    record("plan_chain, delicious", best_seconds(lambda: c.plan_chain(labels)), "s")
