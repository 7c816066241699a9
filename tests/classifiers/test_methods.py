"""Each method against its definition."""

import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn import linear_model, multioutput
from sklearn.base import clone
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

import labellattice as ll
from benches.studies import classifiers_reference as study
from benches.studies.classifier_runs import reference_scores
from labellattice import classifiers as c
from tests.classifiers.cases import (
    METHODS,
    NEED_PROBABILITIES,
    Unfused,
    all_earlier,
    all_labelsets,
    chain_joint,
    penalty,
    problem,
)
from tests.data import load, reference
from tests.strategies import matrices

X, Y = problem(80, 5)
NEW = problem(40, 5, seed=1)[0]


@pytest.mark.parametrize(
    ("base", "form"),
    [
        (LogisticRegression(), np.asarray),
        (LogisticRegression(), np.float32),
        (LogisticRegression(), sparse.csr_array),
        (LinearSVC(random_state=0), sparse.csr_matrix),
        (DecisionTreeClassifier(random_state=0), np.asarray),
        (make_pipeline(StandardScaler(), LogisticRegression()), np.asarray),
    ],
)
@pytest.mark.parametrize("options", [{}, {"order": [3, 0, 4, 2, 1]}])
def test_a_greedy_chain_equals_scikit_learns(base, form, options):
    ours = c.ClassifierChain(base, **options).fit(form(X), Y)
    peer = multioutput.ClassifierChain(base, **options).fit(form(X), Y)
    assert_array_equal(ours.predict(form(NEW)), peer.predict(form(NEW)))
    if hasattr(base, "predict_proba"):
        assert_allclose(ours.predict_proba(form(NEW)), peer.predict_proba(form(NEW)), atol=1e-9)


def test_binary_relevance_equals_scikit_learns():
    peer = multioutput.MultiOutputClassifier(LogisticRegression()).fit(X, Y)
    assert_array_equal(c.BinaryRelevance(peer.estimator).fit(X, Y).predict(NEW), peer.predict(NEW))


@pytest.mark.parametrize("base", [LogisticRegression(), Unfused()])
@pytest.mark.parametrize("markov", [False, True])
def test_a_wide_beam_equals_brute_force(base, markov):
    if markov:
        chain = c.MarkovChain(base, extra_links=True, beam_width=32).fit(X, Y)
    else:
        chain = c.ClassifierChain(base, order="random", random_state=1, beam_width=32).fit(X, Y)
    parents = chain.plan_.parents if markov else all_earlier(chain.order_)
    sets = all_labelsets(5)
    best = sets[chain_joint(chain, parents, NEW, sets).argmax(axis=1)]
    assert_array_equal(chain.predict(NEW), best)
    assert (chain.set_params(beam_width=1).predict(NEW) != best).any()


def test_a_cutoff_keeps_the_paths_of_a_chain_apart():
    labels = np.column_stack([Y[:, 0], np.arange(80) % 2, Y[:, 0], Y[:, 0]])
    chain = c.ClassifierChain(LogisticRegression(), order="mutual_information", cutoff=0.001)
    assert [model.n_features_in_ for model in chain.fit(X, labels).estimators_] == [5, 6, 7, 5]


def powerset(columns, labels=Y):
    """A model of the states of some labels, as binary numbers."""
    return LogisticRegression().fit(X, labels[:, columns] @ 2 ** np.arange(len(columns))[::-1])


@pytest.mark.parametrize("cutoff", [None, 1e-4])
def test_viterbi_equals_brute_force(cutoff):
    labels = np.column_stack([Y, Y[:, 0] & Y[:, 1], np.arange(80) % 2])
    model = c.ViterbiChain(LogisticRegression(), cutoff=cutoff).fit(X, labels)
    assert (len(model.plan_.paths) > 1) == (cutoff is not None)
    sets = all_labelsets(7)
    product = np.ones((len(NEW), len(sets)))
    for path in model.plan_.paths:
        for link in map(list, list(itertools.pairwise(path)) or [path]):
            pair = powerset(link, labels)
            table = np.zeros((len(NEW), 4))
            table[:, pair.classes_] = pair.predict_proba(NEW)
            product *= table[:, sets[:, link] @ 2 ** np.arange(len(link))[::-1]]
    assert_array_equal(model.predict(NEW), sets[product.argmax(axis=1)])


@pytest.mark.parametrize("name", ["pairwise", "rakel", "powerset"])
def test_a_label_is_on_with_half_of_its_votes(name):
    model = METHODS[name](LogisticRegression()).fit(X, Y)
    balance = np.zeros((len(NEW), 5))
    for subset in model.subsets_:
        balance[:, subset] += 2 * all_labelsets(len(subset))[powerset(subset).predict(NEW)] - 1
    assert_array_equal(model.predict(NEW), balance >= 0)


@pytest.mark.parametrize(
    ("k", "asked", "count"), [(2, 3, 3), (3, None, 10), (2, 99, 10), (9, 5, 1)]
)
def test_random_subsets_are_distinct_and_cover_the_labels(k, asked, count):
    model = c.RandomKLabelsets(DecisionTreeClassifier(), k=k, n_estimators=asked, random_state=0)
    subsets = model.fit(X, Y).subsets_
    assert len(set(map(frozenset, subsets))) == len(subsets) == count
    assert {len(set(subset)) for subset in subsets} == {min(k, 5)}
    assert set().union(*subsets) == set(range(5))


@settings(max_examples=40)
@given(matrices(12, 6, min_rows=1, min_labels=1))
def test_perfect_irreducible_models_recover_every_labelset(labels):
    rows = np.eye(len(labels))
    for max_intents in (0, 1000):
        model = c.IrreduciblePowerset(DecisionTreeClassifier(), max_intents=max_intents)
        assert_array_equal(model.fit(rows, labels).predict(rows), labels)


def test_irreducible_models_of_emotions():
    data = load("emotions")
    model = c.IrreduciblePowerset(DecisionTreeClassifier()).fit(data.Y, data)
    assert len(model.estimators_) == reference()["emotions"]["join_irreducibles"]
    assert_array_equal(model.predict(data.Y), data.Y)


def test_irreducible_models_can_predict_an_intersection_that_training_lacks():
    rows = [[1, 0], [0, 1], [0, 0]] * 10
    model = c.IrreduciblePowerset(LogisticRegression(**penalty(0.01)))
    model.fit(rows, [{"a", "b"}, {"b", "c"}, {"d"}] * 10)
    assert model.predict_tags([[5, 5]]) == [("b",)]


def test_an_ensemble_of_chains_averages_random_orders_on_all_rows():
    base = LogisticRegression()
    model = c.Ensemble(c.ClassifierChain(base), n_estimators=3, random_state=0).fit(X, Y)
    orders = {tuple(member.order_) for member in model.estimators_}
    peers = [multioutput.ClassifierChain(base, order=order).fit(X, Y) for order in orders]
    mean = np.mean([peer.predict_proba(NEW) for peer in peers], axis=0)
    assert len(orders) == 3
    assert_allclose(model.predict_proba(NEW), mean)
    assert_array_equal(model.predict(NEW), mean >= 0.5)


@pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)
def test_an_ensemble_of_any_method_counts_votes(method):
    inner = method(LogisticRegression())
    model = c.Ensemble(inner, n_estimators=3, voting="hard", random_state=0).fit(X, Y)
    votes = sum(member.predict(NEW) for member in model.estimators_)
    assert_array_equal(model.predict(NEW), votes >= 2)
    assert np.isin(votes, [1, 2]).any()


@pytest.mark.parametrize(
    "base",
    [
        LogisticRegression(),
        LinearDiscriminantAnalysis(),
        LinearSVC(fit_intercept=False, random_state=0),
        linear_model.RidgeClassifier(),
        linear_model.Perceptron(),
        linear_model.SGDClassifier(loss="log_loss", alpha=0.1, random_state=0),
        linear_model.SGDClassifier(loss="modified_huber", alpha=0.1, random_state=0),
    ],
    ids=repr,
)
@pytest.mark.parametrize("name", METHODS)
def test_the_fused_path_equals_the_general_one(name, base, monkeypatch):
    if name in NEED_PROBABILITIES and not hasattr(base, "predict_proba"):
        with pytest.raises(ll.InputError, match="needs predict_proba"):
            METHODS[name](base).fit(X, Y)
        return
    labels = np.column_stack([np.ones(80), Y[:, :3], np.zeros(80)])
    fused = METHODS[name](base).fit(X, labels)
    general = METHODS[name](make_pipeline(clone(base))).fit(X, labels)
    assert hasattr(fused, "predict_proba") == hasattr(base, "predict_proba")
    if hasattr(base, "predict_proba"):
        assert_allclose(fused.predict_proba(NEW), general.predict_proba(NEW), atol=1e-6)
    expected = general.predict(NEW)
    monkeypatch.setattr(type(base), "predict", None)
    assert_array_equal(fused.predict(NEW), expected)


@pytest.mark.parametrize(
    "method",
    [
        "BinaryRelevance, never empty",
        "LabelsetDecoder(BinaryRelevance), Jaccard",
        "LabelsetDecoder(chain), Jaccard",
        "ClassifierChain, column order, beam of 10",
        "ClassifierChain, mutual-information order",
        "MarkovChain",
        "ViterbiChain",
        "LabelPowerset",
        "FourClassPairwise",
    ],
)
@pytest.mark.slow
def test_scores_on_emotions_agree_with_the_reference(method):
    expected = reference("classifiers")["scores"]["emotions"][method]
    assert study.difference(reference_scores(study.METHODS[method], "emotions"), expected) < 0.005
