"""The joint fit of a chain over `Logistic`, against one fit for each label."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn import multiclass, multioutput
from sklearn.compose import make_column_transformer
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import StandardScaler

from labellattice import _core
from labellattice import classifiers as c
from tests.classifiers.cases import METHODS, every_method, problem

OURS = c.Logistic(tol=1e-10)
PEER = LogisticRegression(solver="newton-cholesky", tol=1e-10)
CHAINS = {name: METHODS[name] for name in ("br", "cc", "beam", "markov", "decoder")} | {
    "paths": lambda base: c.ClassifierChain(base, order="mutual_information", cutoff=1e-4),
    "random": lambda base: c.ClassifierChain(base, order="random", random_state=0),
}


@pytest.fixture
def fits(monkeypatch):
    """Has an entry for each call of the solver."""
    calls, solver = [], _core.classifiers.fit_logistic

    def counted(*arguments):
        calls.append(arguments)
        return solver(*arguments)

    monkeypatch.setattr(_core.classifiers, "fit_logistic", counted)
    return calls


def assert_alike(ours, peer, X):
    assert_array_equal(ours.predict(X), peer.predict(X))
    assert_allclose(ours.predict_proba(X), peer.predict_proba(X), atol=2e-4)


@pytest.mark.parametrize("chain", CHAINS.values(), ids=CHAINS)
@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_one_fit_gives_the_chain_of_scikit_learn_s_fits(chain, form, fits):
    X, Y = problem(80, 19)
    Y[:, 3], Y[:, 8] = 0, 1
    X, weights = form(X), np.arange(80) % 4
    ours, peer = chain(OURS).fit(X, Y, weights), chain(PEER).fit(X, Y, weights)
    assert len(fits) == 1
    assert_alike(pickle.loads(pickle.dumps(ours)), peer, X)
    if hasattr(peer, "estimators_"):
        for found, expected in zip(ours.estimators_, peer.estimators_, strict=True):
            assert_array_equal(found.classes_, expected.classes_)
            assert_allclose(getattr(found, "coef_", 0), getattr(expected, "coef_", 0), atol=1e-3)


def test_it_agrees_with_scikit_learn_s_own_chain():
    X, Y = problem(200, 6)
    assert_alike(c.ClassifierChain(OURS).fit(X, Y), multioutput.ClassifierChain(PEER).fit(X, Y), X)
    assert_alike(multioutput.ClassifierChain(OURS).fit(X, Y), c.ClassifierChain(PEER).fit(X, Y), X)


@every_method
def test_it_is_a_base_for_every_method(method):
    X, Y = problem(200)
    bases = (OURS, multiclass.OneVsRestClassifier(PEER))
    assert_alike(*(method(base).fit(X, Y) for base in bases), X)


X, Y = problem(80)
TEXTS = [" ".join(f"word{at}{value > 0}" for at, value in enumerate(row)) for row in X]
FRAME = pd.DataFrame(X, columns=list("abcde"))


@pytest.mark.parametrize(
    ("chain", "step", "features", "n_fits"),
    [
        (c.BinaryRelevance, StandardScaler(), X, 1),
        (c.BinaryRelevance, "passthrough", X, 1),
        (c.BinaryRelevance, TfidfVectorizer(), TEXTS, 1),
        (c.ClassifierChain, TfidfVectorizer(), TEXTS, 1),
        (c.MarkovChain, make_column_transformer((StandardScaler(), ["a", "c"])), FRAME, 1),
        # The scaler sees the earlier labels, and the selection sees the target.
        (c.ClassifierChain, StandardScaler(), X, 4),
        (c.BinaryRelevance, SelectKBest(k=2), X, 4),
        (c.BinaryRelevance, make_union(StandardScaler(), SelectKBest(k=2)), X, 4),
    ],
)
def test_as_the_last_step_of_a_pipeline(chain, step, features, n_fits, fits):
    weights = 1 + np.arange(80) % 3
    ours, peer = (
        chain(make_pipeline(step, last)).fit(features, Y, weights) for last in (OURS, PEER)
    )
    assert len(fits) == n_fits
    assert_alike(ours, peer, features)
    if chain is c.BinaryRelevance:
        assert_alike(ours.estimators_[1], peer.estimators_[1], features)


def test_the_models_without_links_know_the_names_of_the_features():
    model = c.BinaryRelevance(OURS).fit(FRAME, Y).estimators_[1]
    assert_alike(model, c.BinaryRelevance(PEER).fit(FRAME, Y).estimators_[1], FRAME)
    with pytest.raises(ValueError, match="same order"):
        model.predict(FRAME.iloc[:, ::-1])
    assert not hasattr(c.ClassifierChain(OURS).fit(FRAME, Y).estimators_[1], "feature_names_in_")


@pytest.mark.parametrize("model", [c.Logistic(), c.ClassifierChain(c.Logistic())])
def test_the_column_of_an_outlier_is_named(model):
    frame = FRAME.copy()
    frame.loc[5, "d"] = 1e12
    with pytest.warns(UserWarning, match="Column 'd' of X"):
        model.fit(frame, Y)


def test_the_threads_of_the_chain_replace_those_of_the_base(fits):
    c.BinaryRelevance(c.Logistic(n_jobs=3)).fit(X, Y)
    c.BinaryRelevance(c.Logistic(n_jobs=3), n_jobs=1).fit(X, Y)
    assert [threads for _, _, threads, _ in fits] == [3, 1]


@pytest.mark.parametrize("chain", [c.BinaryRelevance, c.ClassifierChain, c.MarkovChain])
def test_threads_change_no_bit_of_a_chain(chain):
    X, Y = problem(600, 35)
    one, three = (chain(c.Logistic(), n_jobs=n_jobs).fit(X, Y) for n_jobs in (1, 3))
    assert_array_equal(one.predict_proba(X), three.predict_proba(X))


def test_a_chain_shows_one_bar_and_warns_once_by_name(capsys):
    labels = pd.DataFrame(Y * [1, 0, 0, 0], columns=["fog", "sea", "sun", "wind"])
    chain = c.ClassifierChain(c.Logistic(max_iter=1), order=[3, 2, 1, 0], progress=True)
    with pytest.warns(ConvergenceWarning, match='1 of 4 labels: "fog"') as seen:
        chain.fit(X, labels)
    assert len(seen) == 1
    assert capsys.readouterr().err.count("Fitting Logistic") == 1
