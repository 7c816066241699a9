"""`TunedDecoderCV`."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import config_context, multioutput
from sklearn.base import BaseEstimator
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LinearRegression, LogisticRegression, RidgeClassifier
from sklearn.model_selection import GridSearchCV, KFold, ShuffleSplit, cross_val_predict
from sklearn.multiclass import OneVsRestClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC
from sklearn.utils.estimator_checks import parametrize_with_checks

import labellattice as ll
from benches.baselines.thresholds import METRICS, measure
from labellattice import classifiers as c
from labellattice.classifiers import _tuned_decoder
from tests.classifiers.cases import problem
from tests.classifiers.test_scikit_learn import EXPECTED_FAILURES, PRECISE, WORDING

ALL_X, ALL_Y = problem(400)
X, Y, NEW_X, NEW_Y = ALL_X[:120], ALL_Y[:120], ALL_X[120:], ALL_Y[120:]
BR = c.BinaryRelevance(LogisticRegression())


class Outside(BaseEstimator):
    """A model of another package: it has no tags, and notes what it is shown."""

    seen = None

    def fit(self, X, y, sample_weight=None):
        self.rows_, self.model_ = set(X[:, 0]), LinearRegression().fit(X, y, sample_weight)
        return self

    def decision_function(self, X):
        if self.seen is not None:
            self.seen.append((self.rows_, set(X[:, 0])))
        return 1000 * self.model_.predict(X) + 5000


@pytest.mark.parametrize("metric", METRICS)
def test_it_is_a_decoder_on_out_of_fold_scores(metric):
    folds = ll.model_selection.LabelsetKFold(3)
    held_out = cross_val_predict(BR, X, Y, cv=folds, method="predict_proba")
    scores = c.BinaryRelevance(LogisticRegression()).fit(X, Y).predict_proba(NEW_X)
    model = c.TunedDecoderCV(BR, metric=metric).fit(X, Y)
    assert_allclose(model.predict_proba(NEW_X), scores)
    expected = c.ScoreDecoder(metric).fit(held_out, Y).predict(scores)
    assert_array_equal(model.predict(NEW_X), expected)


ESTIMATORS = [
    c.Logistic(),
    c.ClassifierChain(LinearSVC()),
    c.LabelPowerset(KNeighborsClassifier()),
    make_pipeline(StandardScaler(), BR),
    LogisticRegression(),
    make_pipeline(StandardScaler(), LinearSVC()),
    RidgeClassifier(),
    ExtraTreesClassifier(10, random_state=0),
    KNeighborsClassifier(),
    OneVsRestClassifier(LinearSVC()),
    make_pipeline(StandardScaler(), multioutput.MultiOutputClassifier(LogisticRegression())),
    multioutput.ClassifierChain(LogisticRegression()),
    GridSearchCV(KNeighborsClassifier(), {"n_neighbors": [5]}, cv=KFold(2)),
    Outside(),
]


@pytest.mark.parametrize("estimator", ESTIMATORS, ids=lambda each: type(each).__name__)
def test_any_estimator_with_rare_and_constant_labels(estimator):
    odd = np.column_stack([Y, np.arange(120) == 0, np.zeros(120), np.ones(120)])
    model = c.TunedDecoderCV(estimator, metric="micro_f1").fit(X, odd)
    predicted = pickle.loads(pickle.dumps(model)).predict(NEW_X)
    assert measure("micro_f1", NEW_Y, predicted[:, :4]) > 0.65
    assert predicted[:, 5:].mean(axis=0).tolist() == [0, 1]
    assert_array_equal(model.decoder_.predict(model.predict_proba(NEW_X)), predicted)


@pytest.mark.parametrize("estimator", ESTIMATORS[:-1], ids=lambda each: type(each).__name__)
def test_a_single_label(estimator):
    predicted = c.TunedDecoderCV(estimator).fit(X, Y[:, :1]).predict(NEW_X)
    assert np.mean(predicted == NEW_Y[:, :1]) > 0.65


def test_xgboost():
    xgboost = pytest.importorskip("xgboost")
    model = c.TunedDecoderCV(xgboost.XGBClassifier(n_estimators=10, n_jobs=1)).fit(X, Y)
    assert isinstance(model.estimator_, xgboost.XGBClassifier)
    assert measure("f1", NEW_Y, model.predict(NEW_X)) > 0.6


@pytest.mark.parametrize("routing", [False, True])
def test_no_model_scores_a_group_that_it_was_trained_on(monkeypatch, routing):
    monkeypatch.setattr(Outside, "seen", [])
    groups, weights = np.arange(120) // 5, np.arange(120) % 7 > 0
    with config_context(enable_metadata_routing=routing):
        model = c.TunedDecoderCV(Outside())
        names = [f"patient {group}" for group in groups]
        if routing:
            make_pipeline(model).fit(np.c_[groups, X], Y, groups=names)
        else:
            model.fit(np.c_[groups, X], Y, weights, groups=names)
    assert [trained & scored for trained, scored in Outside.seen] == [set()] * 3
    assert model.estimator_.rows_ == set(groups)


def test_weights_reach_the_estimator():
    weights = 1 + np.arange(120) % 4
    expected = c.BinaryRelevance(LogisticRegression()).fit(X, Y, weights).predict_proba(X)
    for estimator in (BR, LogisticRegression(), make_pipeline(BR)):
        assert_allclose(c.TunedDecoderCV(estimator).fit(X, Y, weights).predict_proba(X), expected)


@pytest.mark.parametrize(
    "cv", [KFold(2), ShuffleSplit(3, random_state=0), [(np.arange(80), np.arange(80, 120))]]
)
def test_other_folds(cv):
    assert measure("f1", NEW_Y, c.TunedDecoderCV(BR, cv=cv).fit(X, Y).predict(NEW_X)) > 0.65


def test_given_folds_keep_their_rows_when_some_weigh_nothing(monkeypatch):
    monkeypatch.setattr(Outside, "seen", [])
    rows = np.arange(120)
    c.TunedDecoderCV(Outside(), cv=[(rows[:80], rows[80:])]).fit(np.c_[rows, X], Y, rows % 2)
    assert Outside.seen == [(set(rows[1:80:2]), set(rows[81::2]))]


def test_many_rows_are_sampled_for_the_rule(monkeypatch):
    monkeypatch.setattr(Outside, "seen", [])
    monkeypatch.setattr(_tuned_decoder, "_MAX_SCORED_CELLS", Y.size // 4)
    c.TunedDecoderCV(Outside()).fit(X, Y)
    assert [tuple(map(len, fold)) for fold in Outside.seen] == [(80, 10)] * 3


def test_a_seed_repeats_the_result():
    model = c.TunedDecoderCV(ExtraTreesClassifier(5), random_state=1)
    assert_array_equal(model.fit(X, Y).predict(NEW_X), model.fit(X, Y).predict(NEW_X))


def test_text_and_tags():
    texts, tags = ["wet day", "hot day", "wet wind"] * 8, [{"rain"}, {"sun"}, {"rain", "wind"}] * 8
    model = c.TunedDecoderCV(make_pipeline(TfidfVectorizer(), BR)).fit(texts, tags)
    assert model.predict_tags(["wet wind", "hot"]) == [("rain", "wind"), ("sun",)]


def test_inside_a_search_an_ensemble_and_a_comparison():
    model = c.TunedDecoderCV(c.BinaryRelevance(LinearSVC()))
    search = GridSearchCV(model, {"metric": ["subset"]}, cv=2, error_score="raise")
    assert search.fit(X, Y).best_score_ > 0.3
    assert c.Ensemble(model, n_estimators=2, voting="soft").fit(X, Y).score(NEW_X, NEW_Y) > 0.3
    assert c.compare(model, (X, Y), cv=2).ranks["method"][0] == "TunedDecoderCV(BinaryRelevance)"


@pytest.mark.parametrize(
    ("options", "groups", "message"),
    [
        ({"estimator": LinearRegression()}, None, "predict_proba or decision_function"),
        ({"estimator": LogisticRegression}, None, "Give a scikit-learn classifier"),
        ({"metric": "best"}, None, '"subset"'),
        ({"cv": 1}, None, "at least 2"),
        ({"cv": "three"}, None, "three"),
        ({"cv": []}, None, "no folds"),
        ({"cv": [([0, 1], [500])]}, None, "not there"),
        ({}, [1, 2], "groups has 2 rows"),
    ],
)
def test_bad_input(options, groups, message):
    with pytest.raises(ll.InputError, match=message):
        c.TunedDecoderCV(BR).set_params(**options).fit(X, Y, groups=groups)


@pytest.mark.filterwarnings("ignore")
@parametrize_with_checks(
    [c.TunedDecoderCV(c.BinaryRelevance(PRECISE))],
    expected_failed_checks=lambda _: (
        EXPECTED_FAILURES
        | {
            "check_fit2d_1sample": WORDING,
        }
    ),
)
def test_common_checks(estimator, check):
    check(estimator)
