"""`decision_function`, a flat y in scikit-learn's tools, and metadata routing."""

import contextlib

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import config_context, multioutput
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.exceptions import UnsetMetadataPassedError
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import KFold, cross_val_predict, cross_val_score, cross_validate
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, LinearSVC

import labellattice as ll
from labellattice import classifiers as c
from tests.classifiers.cases import METHODS, NEED_PROBABILITIES, every_method, problem

X, Y = problem()
WEIGHTS = 1.0 + np.arange(60) % 3


@pytest.mark.parametrize("base", [LinearSVC(random_state=0), SVC()])
def test_a_chain_has_the_decision_values_of_scikit_learn_s(base):
    order = [2, 0, 3, 1]
    expected = multioutput.ClassifierChain(base, order=order).fit(X, Y).decision_function(X)
    assert_allclose(c.ClassifierChain(base, order=order).fit(X, Y).decision_function(X), expected)


@pytest.mark.parametrize("name", [name for name in METHODS if name not in NEED_PROBABILITIES])
@pytest.mark.parametrize("base", [LinearSVC(random_state=0), SVC()])
def test_roc_auc_works_without_probabilities(name, base):
    model = METHODS[name](base)
    assert cross_val_score(model, X, Y, cv=2, scoring="roc_auc", error_score="raise").min() > 0.6
    labels = np.column_stack([Y, np.zeros(60), np.ones(60)])
    scores = model.fit(X, labels).decision_function(X)
    assert np.isfinite(scores).all()
    assert_array_equal(scores[:, 4:] > 0, labels[:, 4:])
    if name in ("br", "cc", "markov", "powerset", "irreducible"):
        assert_array_equal(scores > 0, model.predict(X))


@every_method
def test_decision_values_rank_as_probabilities_do(method):
    model = method(LogisticRegression()).fit(X, Y)
    assert roc_auc_score(Y, model.decision_function(X)) == roc_auc_score(Y, model.predict_proba(X))
    assert not hasattr(method(GaussianNB()), "decision_function")


def test_scores_of_pairs_of_classes_are_refused():
    model = c.LabelPowerset(SVC(decision_function_shape="ovo")).fit(X, Y)
    with pytest.raises(ll.InputError, match='"ovr"'):
        model.decision_function(X)


@pytest.mark.parametrize(
    ("base", "method"), [(GaussianNB(), "predict_proba"), (LinearSVC(), "decision_function")]
)
def test_a_flat_y_gives_what_the_base_gives(base, method):
    y, chain, folds = Y[:, 0], c.ClassifierChain(base), KFold(3)
    expected = cross_val_predict(base, X, y, cv=folds, method=method).reshape(60, -1)[:, -1:]
    assert_allclose(cross_val_predict(chain, X, y, cv=folds, method=method), expected, atol=1e-4)
    for scoring in ("roc_auc", "average_precision", "f1"):
        options = {"cv": folds, "scoring": scoring, "error_score": "raise"}
        assert_allclose(
            cross_val_score(chain, X, y, **options), cross_val_score(base, X, y, **options)
        )


@pytest.fixture
def _routing():
    with config_context(enable_metadata_routing=True):
        yield


@every_method
@pytest.mark.usefixtures("_routing")
@pytest.mark.parametrize("name", ["sample_weight", "importance"])
def test_a_request_on_the_base_is_routed(method, name):
    base = LogisticRegression().set_fit_request(sample_weight=name == "sample_weight" or name)
    outer = make_pipeline("passthrough", method(base))
    expected = method(LogisticRegression()).fit(X, Y, WEIGHTS).predict_proba(X)
    assert_allclose(outer.fit(X, Y, **{name: WEIGHTS}).predict_proba(X), expected)


@pytest.mark.usefixtures("_routing")
def test_weights_that_nothing_requests_are_never_lost():
    chain = c.ClassifierChain(LogisticRegression())
    expected = clone(chain).fit(X, Y, WEIGHTS).predict_proba(X)
    # scikit-learn refuses them before 1.10, and routes them from then on.
    with contextlib.suppress(UnsetMetadataPassedError):
        found = make_pipeline(chain).fit(X, Y, sample_weight=WEIGHTS).predict_proba(X)
        assert_allclose(found, expected)


@pytest.mark.usefixtures("_routing")
def test_a_request_on_the_method_itself_is_enough():
    chain = c.ClassifierChain(LogisticRegression())
    expected = clone(chain).fit(X[30:], Y[30:], WEIGHTS[30:]).predict_proba(X)
    chain.set_fit_request(sample_weight=True).set_score_request(sample_weight=False)
    params = {"sample_weight": WEIGHTS}
    found = cross_validate(chain, X, Y, cv=2, params=params, return_estimator=True)
    assert_allclose(found["estimator"][0].predict_proba(X), expected)


class Recorder(GaussianNB):
    def fit(self, X, y, sample_weight=None, first_feature=None, note=None):
        self.seen_ = X[:, 0], first_feature, note
        return super().fit(X, y, sample_weight)


@pytest.mark.usefixtures("_routing")
def test_metadata_follows_its_rows():
    base = Recorder().set_fit_request(first_feature=True, note=True)
    model = c.Ensemble(c.BinaryRelevance(base), n_estimators=2, random_state=0)
    model.fit(X, Y, WEIGHTS - 1, first_feature=X[:, 0], note="whole")
    own, routed, note = model.estimators_[1].estimators_[0].seen_
    assert_array_equal(routed, own)
    assert (len(own), note) == (40, "whole")


@pytest.mark.usefixtures("_routing")
def test_steps_before_the_labels_join_get_their_metadata():
    scaler = StandardScaler().set_fit_request(sample_weight="importance")
    base = make_pipeline(make_column_transformer((scaler, [0, 1])), GaussianNB())
    scaled = StandardScaler().fit_transform(X[:, :2], sample_weight=WEIGHTS)
    expected = c.ClassifierChain(GaussianNB()).fit(scaled, Y).estimators_[1].theta_
    chain = c.ClassifierChain(base).fit(X, Y, importance=WEIGHTS)
    assert_allclose(chain.estimators_[1].theta_, expected)


@pytest.mark.parametrize("enabled", [True, False])
def test_metadata_that_nothing_requests_is_refused(enabled):
    with config_context(enable_metadata_routing=enabled), pytest.raises(TypeError, match="note"):
        c.BinaryRelevance(Recorder()).fit(X, Y, note="lost")
