import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier

import labellattice as ll
from labellattice import classifiers as c
from tests.classifiers.cases import (
    METHODS,
    Unfused,
    all_earlier,
    all_labelsets,
    chain_joint,
    problem,
)

X, Y = problem(120, 5)
NEW = problem(40, 5, seed=1)[0]
SETS = np.unique(Y, axis=0)


def gain(metric, a, b):
    if (a == b).all():
        return 1
    shared = (a & b).sum()
    return {"jaccard": shared / (a | b).sum(), "f1": 2 * shared / (a + b).sum(), "subset": 0}[
        metric
    ]


def joint(model):
    if isinstance(model, c.Ensemble):
        return np.mean([joint(member) for member in model.estimators_], axis=0)
    if isinstance(model, c.LabelPowerset):
        classes = [SETS.tolist().index(state) for state in model._states[0].tolist()]
        table = np.zeros((len(NEW), len(SETS)))
        table[:, classes] = model.estimators_[0].predict_proba(NEW)
        return table
    full = isinstance(model, c.ClassifierChain)
    return chain_joint(model, all_earlier(model.order_) if full else model.plan_.parents, NEW, SETS)


def bagged_powerset(base):
    return c.Ensemble(c.LabelPowerset(base), n_estimators=2, random_state=0)


@pytest.mark.parametrize("base", [LogisticRegression(), Unfused()])
@pytest.mark.parametrize(
    "method",
    [
        *(METHODS[name] for name in ("br", "beam", "markov", "powerset", "ensemble")),
        bagged_powerset,
    ],
)
def test_equals_brute_force(method, base):
    decoder = c.LabelsetDecoder(method(base)).fit(X, Y)
    belief = joint(decoder.estimator_)
    belief /= belief.sum(axis=1, keepdims=True)
    assert_allclose(decoder.predict_proba(NEW), belief @ SETS, atol=1e-9)
    for metric in ("jaccard", "f1", "subset"):
        expected = belief @ [[gain(metric, a, b) for b in SETS] for a in SETS]
        decoder.set_params(metric=metric, never_empty=False)
        assert not decoder.predict(NEW).any(axis=1).all()
        assert_array_equal(decoder.predict(NEW), SETS[expected.argmax(axis=1)])
        decoder.set_params(never_empty=True)
        assert_array_equal(decoder.predict(NEW), SETS[1:][expected[:, 1:].argmax(axis=1)])


def test_few_candidates_bound_the_questions_and_keep_most_answers(monkeypatch):
    rows, labels = problem(300, 10)
    decoder = c.LabelsetDecoder(c.ClassifierChain(Unfused())).fit(rows, labels)
    exact = decoder.predict(NEW)
    asked, original = [], Unfused.predict_proba
    monkeypatch.setattr(
        Unfused, "predict_proba", lambda self, X: asked.append(len(X)) or original(self, X)
    )
    bounded = decoder.set_params(max_candidates=16).predict(NEW)
    assert decoder.labelsets_.n_rows > 100
    assert max(asked) == 16 * len(NEW)
    assert (bounded == exact).all(axis=1).mean() >= 0.9


@pytest.mark.parametrize("name", ["br", "cc", "powerset"])
@pytest.mark.parametrize("max_candidates", [1, 256])
def test_probabilities_of_zero_still_give_a_known_labelset(name, max_candidates):
    inner = METHODS[name](DecisionTreeClassifier(random_state=0))
    decoder = c.LabelsetDecoder(inner, never_empty=True, max_candidates=max_candidates).fit(X, Y)
    assert set(map(tuple, decoder.predict(NEW))) <= set(map(tuple, SETS[1:]))
    assert np.isfinite(decoder.predict_proba(NEW)).all()


@pytest.mark.parametrize("name", ["viterbi", "pairwise", "rakel", "irreducible", "decoder"])
def test_a_method_with_no_joint_probability_is_refused(name):
    with pytest.raises(ll.InputError, match="no joint probability"):
        c.LabelsetDecoder(METHODS[name](LogisticRegression())).fit(X, Y)


@pytest.mark.parametrize("name", ["cc", "powerset"])
def test_only_the_most_frequent_labelsets_are_kept(name):
    decoder = c.LabelsetDecoder(METHODS[name](Unfused()), max_labelsets=2).fit(X, Y)
    kept = np.sort(np.argsort(-np.unique(Y, axis=0, return_counts=True)[1])[:2])
    best = joint(decoder.estimator_)[:, kept].argmax(axis=1)
    assert_array_equal(decoder.predict(NEW), SETS[kept][best])


def test_never_empty_needs_a_label():
    with pytest.raises(ll.InputError, match="no training row has a label"):
        c.LabelsetDecoder(c.BinaryRelevance(Unfused()), never_empty=True).fit(X, 0 * Y)


def test_it_warns_when_most_labelsets_are_unique():
    decoder = c.LabelsetDecoder(c.BinaryRelevance(LogisticRegression()))
    sets, features = all_labelsets(7)[:100], np.random.default_rng(0).normal(size=(151, 2))
    with pytest.warns(ll.LabelLatticeWarning, match="Use TunedDecoderCV"):
        decoder.fit(features[:130], np.vstack([sets, sets[:30]]))
    decoder.fit(features[:140], np.vstack([sets, sets[:40]]))
