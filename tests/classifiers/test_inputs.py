"""What every classifier must take, and what it must refuse."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier, ExtraTreeClassifier

import labellattice as ll
from labellattice import classifiers as c
from labellattice._support import estimators
from labellattice.classifiers import _data
from tests.classifiers.cases import METHODS, Unfused, every_method, penalty, problem
from tests.data import load

X, Y = problem()
BASE = LogisticRegression()
COLOURS = ["red", "green", "blue"] * 8
BY_COLOUR = np.array([[1, 0, 0], [1, 1, 0], [0, 1, 1]] * 8)


@every_method
@pytest.mark.parametrize("base", [BASE, DecisionTreeClassifier()])
def test_constant_labels(method, base):
    labels = np.column_stack([np.zeros(60), Y[:, :2], np.ones(60)])
    model = method(base).fit(X, labels)
    assert_array_equal(model.predict(X)[:, [0, 3]], labels[:, [0, 3]])
    assert_allclose(model.predict_proba(X)[:, [0, 3]], labels[:, [0, 3]], atol=1e-9)
    for row in ([0, 0], [0, 1], [1, 1]):
        assert method(base).fit(X[:1], [row]).predict(X[:2]).tolist() == [row, row]


@every_method
@pytest.mark.parametrize("form", [np.asarray, list, pd.Series, pl.Series, lambda y: y[:, None]])
def test_a_single_label(method, form):
    expected = LogisticRegression().fit(X, Y[:, 0]).predict(X)
    assert_array_equal(method(BASE).fit(X, form(Y[:, 0])).predict(X), expected[:, None])


@every_method
def test_sparse_data_stays_sparse(method):
    class SparseOnly(Unfused):
        def fit(self, X, y):
            assert sparse.issparse(X)
            return super().fit(X, y)

        def decision_function(self, X):
            assert sparse.issparse(X)
            return super().decision_function(X)

    model = method(SparseOnly()).fit(sparse.coo_array(X), sparse.csc_matrix(Y))
    assert_array_equal(model.predict(sparse.lil_matrix(X)), method(BASE).fit(X, Y).predict(X))


@every_method
def test_missing_values_are_for_the_base_to_judge(method):
    holes = np.where(BY_COLOUR, np.nan, np.arange(24)[:, None])
    base = make_pipeline(
        SimpleImputer(strategy="constant", fill_value=-1), DecisionTreeClassifier()
    )
    model = method(base).fit(holes, BY_COLOUR)
    assert_array_equal(model.predict(holes), BY_COLOUR)
    with pytest.raises(ValueError, match="NaN"):
        method(BASE).fit(X, Y).predict(X * np.nan)


@every_method
@pytest.mark.parametrize(
    "frame",
    [
        pd.DataFrame({"colour": pd.Categorical(COLOURS), "size": 1.0}, index=[7] * 24),
        pd.DataFrame({0: pd.Categorical(COLOURS)}),
        pl.DataFrame({"colour": COLOURS}, schema={"colour": pl.Categorical}),
    ],
    ids=["pandas", "unnamed", "polars"],
)
def test_categorical_columns_reach_the_base(method, frame):
    base = HistGradientBoostingClassifier(max_iter=2, learning_rate=1, min_samples_leaf=1)
    frame = estimators.take(frame, np.tile(np.arange(24), 2))
    labels = np.tile(BY_COLOUR, (2, 1))
    try:
        clone(base).fit(frame, labels[:, 0])
    except ValueError:
        pytest.skip("In this version of scikit-learn, the base itself cannot read the frame.")
    assert_array_equal(method(base).fit(frame, labels).predict(frame), labels)


@every_method
@pytest.mark.parametrize(
    ("first_step", "features"),
    [
        (CountVectorizer(), COLOURS),
        (CountVectorizer(), pd.Series(COLOURS, index=range(24, 0, -1))),
        (OneHotEncoder(), np.array(COLOURS)[:, None]),
        (make_column_transformer((OneHotEncoder(), ["c"])), pd.DataFrame({"c": COLOURS, "n": 0})),
    ],
)
def test_a_pipeline_as_the_base(method, first_step, features):
    model = method(make_pipeline(first_step, LogisticRegression(**penalty(0.01)))).fit(
        features, BY_COLOUR
    )
    assert_array_equal(model.predict(features), BY_COLOUR)


def test_a_pipeline_that_picks_columns_does_not_drop_the_earlier_labels():
    base = make_pipeline(make_column_transformer((StandardScaler(), [0, 1])), BASE)
    chain = c.ClassifierChain(base).fit(X, Y)
    assert [model.n_features_in_ for model in chain.estimators_] == [2, 3, 4, 5]
    with pytest.warns(ll.LabelLatticeWarning, match="drops the labels"):
        c.ClassifierChain(GridSearchCV(base, {}, cv=2)).fit(X, Y[:, :2])


@every_method
def test_names_are_kept(method):
    names = ("d", "b", "c", "a")
    model = method(BASE).fit(X, pd.DataFrame(Y, columns=names))
    predicted = model.predict(X)
    assert (model.label_names_, predicted.dtype.kind) == (names, "i")
    assert_array_equal(ll.Context(model.predict_tags(X), label_names=names).to_numpy(), predicted)
    right = (predicted == Y).all(axis=1).mean()
    assert model.score(X, Y) == right
    assert model.score(X, [set(np.array(names)[row == 1]) for row in Y]) == right


@pytest.mark.parametrize("name", ["br", "cc", "pairwise", "powerset", "irreducible", "decoder"])
@pytest.mark.parametrize("wrap", [lambda base: base, make_pipeline])
def test_weights_equal_repeated_rows(name, wrap):
    weights = np.arange(60) % 3
    base = wrap(LogisticRegression(tol=1e-10, max_iter=1000))
    weighted = METHODS[name](base).fit(X, Y, sample_weight=weights)
    repeated = METHODS[name](base).fit(X.repeat(weights, axis=0), Y.repeat(weights, axis=0))
    assert_allclose(weighted.predict_proba(X), repeated.predict_proba(X), atol=1e-5)


@every_method
def test_a_seed_fixes_the_base_for_any_number_of_jobs(method):
    from joblib import parallel_config

    def predictions(**options):
        model = method(make_pipeline(ExtraTreeClassifier())).set_params(**options)
        with parallel_config(backend="threading"):
            return model.fit(X[:30], Y[:30]).predict(X[30:])

    assert_array_equal(predictions(random_state=1), predictions(random_state=1, n_jobs=2))
    assert (predictions(random_state=1) != predictions(random_state=2)).any()


@every_method
def test_batches_do_not_change_the_result(method, monkeypatch):
    model = method(Unfused()).fit(X, Y)
    whole = model.predict(X[:9])
    monkeypatch.setattr(_data, "_BATCH_CELLS", 16)
    assert_array_equal(model.predict(X[:9]), whole)


def test_progress(capsys):
    c.LabelsetDecoder(c.ClassifierChain(BASE), progress=True).fit(X, Y)
    assert "Fitting ClassifierChain" in capsys.readouterr().err


@every_method
def test_bad_data(method):
    with pytest.raises(ll.InputError, match="X has 60 rows and y has 59"):
        method(BASE).fit(X, Y[1:])
    with pytest.raises(ll.InputError, match=r"X has 4 features, but .* is expecting 5"):
        method(BASE).fit(X, Y).predict(X[:, 1:])
    with pytest.raises(ll.InputError, match="X is a Dataset"):
        method(BASE).fit(ll.Dataset(Y, X=X), Y)
    with pytest.raises(ll.InputError, match="a label is 0 or 1"):
        method(BASE).fit(X, 2 * Y)
    with pytest.raises(ll.InputError, match="not negative"):
        method(BASE).fit(X, Y, sample_weight=-np.ones(60))
    with pytest.raises(ll.InputError, match="takes no sample_weight"):
        method(KNeighborsClassifier()).fit(X, Y, sample_weight=np.ones(60))


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (c.ClassifierChain(BASE, order=[0, 1, 2, 2]), "no permutation"),
        (c.ClassifierChain(BASE, beam_width=0), "beam_width is 0"),
        (c.ClassifierChain(BASE, n_jobs=0), "n_jobs is 0"),
        (c.ClassifierChain(LogisticRegression), "such as LogisticRegression"),
        (c.ClassifierChain(LinearRegression()), "takes a scikit-learn classifier"),
        (c.RandomKLabelsets(BASE, k=1, n_estimators=3), "at least 4"),
        (c.FourClassPairwise(BASE, threshold=2), "threshold is 2"),
        (c.Ensemble(BASE), "one of labellattice's"),
        (c.Ensemble(c.MarkovChain(BASE), n_estimators=0), "n_estimators is 0"),
        (c.Ensemble(c.MarkovChain(LinearSVC()), voting="soft"), "needs predict_proba"),
        (c.LabelsetDecoder(c.MarkovChain(BASE), metric="hamming"), '"jaccard"'),
    ],
)
def test_bad_options(model, message):
    with pytest.raises(ll.InputError, match=message):
        model.fit(X, Y)


@pytest.mark.parametrize(
    ("model", "count"),
    [
        (c.FourClassPairwise(BASE), "482,653"),
        (c.IrreduciblePowerset(BASE), "15,528"),
        (c.Ensemble(c.RandomKLabelsets(BASE)), "19,660"),
    ],
)
def test_thousands_of_models_are_refused(model, count):
    data = load("delicious")
    with pytest.raises(ll.TooLargeError, match=f"{count} models.*max_models=None"):
        model.fit(data.X, data)


def test_the_limit_on_models_can_be_lifted():
    with pytest.raises(ll.TooLargeError):
        c.FourClassPairwise(BASE, max_models=5).fit(X, Y)
    assert len(c.FourClassPairwise(BASE, max_models=None).fit(X, Y).estimators_) == 6


def test_the_parameters_of_the_base_are_checked_after_a_constant_label():
    with pytest.raises(ValueError, match=r"'(C|alpha)' parameter"):
        c.ClassifierChain(LogisticRegression(**penalty(-1))).fit(X, Y * [0, 1, 1, 1])


def test_a_labelset_for_every_row_gives_no_warning():
    labels = np.eye(30, dtype=int)
    model = c.LabelPowerset(DecisionTreeClassifier()).fit(X[:30], labels)
    assert_array_equal(model.predict(X[:30]), labels)
