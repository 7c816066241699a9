"""`Logistic` as a scikit-learn estimator, and what it says to bad input."""

import signal

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse
from sklearn.calibration import CalibratedClassifierCV
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_predict
from sklearn.utils.estimator_checks import parametrize_with_checks

import labellattice as ll
from labellattice.classifiers import Logistic
from tests.classifiers.cases import problem

X, Y = problem()
NAMES = ["fog", "sea", "sun", "wind"]

SINGLE = "It wants seven equal digits, and the solver works in single precision."
EXPECTED_FAILURES = {
    "check_sample_weight_equivalence_on_dense_data": SINGLE,
    "check_sample_weight_equivalence_on_sparse_data": SINGLE,
}


@pytest.mark.filterwarnings("ignore")
@parametrize_with_checks([Logistic()], expected_failed_checks=lambda _: EXPECTED_FAILURES)
def test_common_checks(estimator, check):
    check(estimator)


def test_any_label_data():
    expected = Logistic().fit(X, Y).predict(X)
    tags = [[name for name, has in zip(NAMES, row, strict=True) if has] for row in Y]
    named = [tags, pd.Series(tags), pl.Series(tags), pd.DataFrame(Y, columns=NAMES)]
    named += [pl.DataFrame(Y, NAMES), ll.Context(tags), ll.Dataset(tags), list(map(set, tags))]
    for labels in [Y.tolist(), Y.astype(bool), sparse.csr_array(Y), *named]:
        model = Logistic().fit(X, labels)
        assert_array_equal(model.predict(X), expected)
        assert model.score(X, labels) == (expected == Y).all(axis=1).mean()
    assert model.predict_tags(X) == [tuple(np.array(NAMES)[row == 1]) for row in expected]


def test_one_label_is_flat_or_a_column_as_it_was_given():
    y = Y[:, 0]
    column = Logistic().fit(X, y[:, None])
    assert column.predict_proba(X).shape == column.decision_function(X).shape == (60, 1)
    for flat in (y, y.tolist(), y.astype(bool), pd.Series(y, name="fog"), pl.Series("fog", y)):
        model = Logistic().fit(X, flat)
        assert_array_equal(model.predict(X), column.predict(X)[:, 0])
    assert model.label_names_ == ("fog",)


@pytest.mark.parametrize("classes", [["fog", "sea"], [-1, 1]])
def test_the_tag_of_a_row_is_its_class_even_if_there_are_only_two(classes):
    model = Logistic().fit(X, np.array(classes)[Y[:, 0]])
    assert set(model.predict(X)) == set(classes)
    assert model.predict_tags(X) == [(str(name),) for name in model.predict(X)]
    assert set(model.fit(X, pd.Series(Y[:, 0], name="fog")).predict_tags(X)) == {(), ("fog",)}


def test_a_subclass_may_have_parameters_of_its_own():
    class WithCut(Logistic):
        def __init__(self, cut=0.5):
            super().__init__(C=3)
            self.cut = cut

    assert_array_equal(WithCut().fit(X, Y).coef_, Logistic(C=3).fit(X, Y).coef_)


@pytest.mark.parametrize(
    ("class_weight", "weights"),
    [
        ({1: 1e300}, np.full(60, 1e300)),
        ({0: 1e-300, 1: 1e-300}, np.full(60, 1e-300)),
        ("balanced", np.where(Y[:, 0], 1e-35, 1)),
    ],
)
def test_weights_beyond_the_range_of_floats_are_refused(class_weight, weights):
    with pytest.raises(ll.InputError, match="sample_weight"):
        Logistic(class_weight=class_weight).fit(X, Y[:, 0], weights)


@pytest.mark.parametrize("n_labels", [2, 4])
def test_searches_and_scorers(n_labels):
    labels = Y[:, :n_labels]
    for scoring in ("roc_auc", "average_precision", "f1_micro", None):
        search = GridSearchCV(Logistic(), {"C": [1e-6, 1]}, scoring=scoring, error_score="raise")
        assert search.fit(X, labels).best_score_ > 0.4
    assert cross_val_predict(Logistic(), X, labels, method="predict_proba").shape == labels.shape
    assert CalibratedClassifierCV(Logistic()).fit(X, Y[:, 0]).score(X, Y[:, 0]) > 0.7


@pytest.mark.parametrize(
    ("value", "message"), [(np.nan, "NaN"), (-np.inf, "-inf"), (1e200, r"1e\+200")]
)
def test_a_bad_feature_is_named(value, message):
    bad = X.copy()
    bad[7, 2] = value
    model = Logistic().fit(X, Y)
    for features in (bad, np.asfortranarray(bad), sparse.csc_array(bad)):
        with pytest.raises(ll.InputError, match=f"X has {message} in row 7, column 2"):
            model.predict(features)
    with pytest.raises(ll.InputError, match=f"X has {message} in row 7, column 'c'"):
        model.fit(pl.DataFrame(bad, list("abcde")), Y)
    with pytest.raises(NotFittedError):
        model.predict(X)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((X[1:], Y), "X has 59 rows and y has 60"),
        ((X, Y[1:, 0]), "X has 60 rows and y has 59"),
        ((X[:, 0], Y), "Expected 2D array"),
        ((["fog at sea"] * 60, Y), "Put a vectorizer before it"),
        ((pd.DataFrame({"a": X[:, 0], "b": "text"}), Y), 'not numbers: "b"'),
        ((X, None), "y is None"),
        ((X, 2 * Y), "0 (and|or) 1"),
        ((X, [np.nan] + [1] * 59), "y has nan in row 0"),
        ((X, ["sea"] * 59 + [None]), "y has None in row 59"),
        ((X, pd.Series(["sea"] * 59 + [None], dtype="string")), "in row 59"),
        ((X, [None] + ["sea"] * 59), "ow 0|ow 1"),
        ((X, ["sea"] * 59 + [np.nan]), "y has nan in row 59"),
        ((X, np.array([0, 1] * 29 + [np.nan, 1])), "y has nan in row 58"),
        ((X, ["sea", 1] * 30), "'sea' in row 0 and 1 in row 1"),
        ((X, pd.Series([1, "sea"] * 30)), "1 in row 0 and 'sea' in row 1"),
        ((X, ["sea", ["sea", "fog"]] * 30), "in row 1. .* every row a list of tags"),
        ((X, np.int64(1)), "0-D array"),
        ((X, X[:, 0]), "continuous"),
        ((X, ["sea"] * 60), "only one class, 'sea'"),
        ((X, Y, -np.ones(60)), "not negative"),
        ((X, Y, np.full(60, np.nan)), "finite"),
        ((X, Y, np.ones((60, 4))), "Give 60 weights"),
    ],
)
def test_bad_data(arguments, message):
    with pytest.raises(ll.InputError, match=message):
        Logistic().fit(*arguments)


@pytest.mark.parametrize("y", [Y, Y[:, 0]], ids=["labels", "flat"])
@pytest.mark.parametrize(
    ("name", "value"),
    [
        *[("C", value) for value in (0, -1, np.inf, np.nan, "1", None)],
        *[("class_weight", value) for value in ("auto", [1, 2], {"fog": 2}, {1: -1}, {0: 0})],
        ("tol", -1),
        ("max_iter", 0),
        ("max_iter", 1.5),
        ("n_jobs", 0),
    ],
)
def test_bad_options(name, value, y):
    with pytest.raises(ll.InputError, match=name):
        Logistic(**{name: value}).fit(X, y)


def test_too_many_coefficients_are_refused():
    with pytest.raises(ll.TooLargeError, match="Use fewer features"):
        Logistic().fit(sparse.csr_array((60, 2**28)), Y)


def test_progress(capsys):
    Logistic(progress=True).fit(X, Y)
    assert "Fitting Logistic" in capsys.readouterr().err


def test_ctrl_c_stops_the_solver(monkeypatch):
    """The signal comes with the first report of progress, so from inside a long fit."""
    random = np.random.default_rng(0)
    features = random.normal(size=(2000, 100)).cumsum(axis=1).cumsum(axis=1)
    reports = []

    def interrupt(_, done, total):
        if total:
            reports.append(done / total)
            signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr("labellattice._support.progress.ProgressBar.__call__", interrupt)
    with pytest.raises(KeyboardInterrupt):
        Logistic(1e6, tol=1e-12, n_jobs=2).fit(features, random.random((2000, 2000)) < 0.5)
    assert len(reports) == 1
