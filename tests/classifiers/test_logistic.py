"""`Logistic` against Newton's method and against scikit-learn."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.special import expit
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier

import labellattice as ll
from labellattice.classifiers import Logistic
from tests.classifiers.cases import penalty, problem


def mixed_problem(n_rows=150, n_labels=19, seed=0):
    """Full, sparse, lone, empty and constant columns, and more labels than one block holds."""
    random = np.random.default_rng(seed)
    filled = np.repeat([1, 0.5, 0.1, 1 / n_rows, 0], [5, 2, 20, 40, 2])
    X = random.normal(1, size=(n_rows, len(filled))) * (
        random.random((n_rows, len(filled))) < filled
    )
    X = random.permutation(np.column_stack([X, np.full(n_rows, 0.1)]), axis=1)
    scores = X @ random.normal(size=(X.shape[1], n_labels)) + random.normal(size=(n_rows, n_labels))
    return X, (
        scores > np.quantile(scores, np.linspace(0.2, 0.97, n_labels), axis=0).diagonal()
    ) * 1


def objectives(model, X, Y, C, weights=1):
    scores = X @ model.coef_.T + model.intercept_
    losses = weights * np.logaddexp(0, np.where(Y, -scores, scores))
    return losses.sum(axis=0) + (model.coef_**2).sum(axis=1) / (2 * C)


def least_objective(X, y, C, weights):
    """By Newton's method in double precision, on standardised features."""
    X = X[:, np.ptp(X, axis=0) > 0]
    A = np.column_stack([(X - X.mean(axis=0)) / X.std(axis=0), np.ones(len(X))])
    A *= 2 * y[:, None] - 1
    penalties, w = np.append(1 / (C * X.var(axis=0)), 0), np.zeros(A.shape[1])

    def value(w):
        return weights @ np.logaddexp(0, -A @ w) + penalties @ w**2 / 2

    for _ in range(200):
        errors = expit(-A @ w)
        gradient = penalties * w - (weights * errors) @ A
        hessian = (A.T * weights * errors * (1 - errors)) @ A + np.diag(penalties)
        step = np.linalg.solve(hessian, gradient)
        if gradient @ step < 1e-14 * value(w):
            break
        while value(w - step) > value(w):
            step /= 2
        w -= step
    return value(w)


def assert_optimal(model, X, Y, weights=1.0):
    weights = np.broadcast_to(weights, Y.shape)
    least = [least_objective(X, y, model.C, w) for y, w in zip(Y.T, weights.T, strict=True)]
    assert_allclose(objectives(model, X, Y, model.C, weights), least, rtol=1e-3)


@pytest.mark.parametrize("C", [1e-3, 1, 100])
@pytest.mark.parametrize("form", [np.array, sparse.csr_array, sparse.coo_matrix])
def test_it_finds_the_optimum(form, C):
    X, Y = mixed_problem()
    assert_optimal(Logistic(C).fit(form(X), Y), X, Y)


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
@pytest.mark.parametrize("seed", range(3))
def test_the_units_of_the_features_do_not_matter(form, seed):
    X, Y = problem(200, 5, seed)
    X = X * [1e-30, 1e-3, 1, 1e6, 1e40] + [0, 5, 1.7e9, 0, -1e41]
    assert_optimal(Logistic().fit(form(X), Y), X, Y)


def one_outlier(X, _):
    X[0, 0] = 5e6
    return X


AWKWARD = {
    "outlier": one_outlier,
    "sparse outlier": lambda X, random: one_outlier(X * (random.random(X.shape) < 0.25), random),
    "heavy tails": lambda X, _: np.exp(3 * X),
    "codes for missing": lambda X, random: np.where(random.random(X.shape) < 0.02, -9999, X),
    "shared trend": lambda X, random: X + 1e3 * random.normal(size=(len(X), 1)),
    "powers": lambda X, _: np.hstack([(50 + 10 * X[:, :1]) ** [1, 2, 3], X[:, 1:]]),
}


@pytest.mark.parametrize("change", AWKWARD.values(), ids=AWKWARD)
def test_a_plateau_is_not_taken_for_the_optimum(change):
    X, Y = problem(300, 6)
    X = change(X, np.random.default_rng(1))
    assert_optimal(Logistic().fit(X, Y), X, Y)


@pytest.mark.parametrize("value", [999_999_999, 1e99])
@pytest.mark.parametrize("filled", [0.2, 1])
def test_it_warns_of_an_outlier_beyond_single_precision(value, filled):
    X, Y = problem(300)
    X[int(300 * filled) :], X[5, 3] = 0, value
    with pytest.warns(ll.LabelLatticeWarning, match="Column 3 of X has a value over ten million"):
        assert np.isfinite(Logistic().fit(X, Y).coef_).all()


@pytest.mark.parametrize("tol", [1e-1, 1e-3, 1e-6])
def test_the_objective_is_within_tol(tol):
    X, Y = mixed_problem()
    least = [least_objective(X, y, 10, np.ones(len(y))) for y in Y.T]
    assert_allclose(objectives(Logistic(10, tol=tol).fit(X, Y), X, Y, 10), least, rtol=tol)


@pytest.mark.parametrize("C", [1, 1e3, 1e6])
def test_separable_labels(C):
    X = problem(200)[0]
    Y = np.column_stack([X[:, 0] > 0, X @ np.ones(5) > 1, X[:, 1] == X[:, 1].max()]) * 1
    assert_optimal(Logistic(C).fit(X, Y), X, Y)


@pytest.mark.parametrize("C", [1e-300, 1e-12, 1e12, 1e300])
def test_extreme_penalties_give_finite_models(C):
    X = problem(200)[0]
    Y = np.column_stack([X[:, 0] > 0.5, X[:, 1] > -0.5]) * 1
    expected = Y if C > 1 else np.broadcast_to(Y.mean(axis=0), Y.shape)
    assert_allclose(Logistic(C).fit(X, Y).predict_proba(X), expected, atol=1e-4)


@pytest.mark.parametrize("class_weight", [None, "balanced", {0: 0.5, 1: 20}])
@pytest.mark.parametrize("scale", [1e-3, 1])
def test_weights(class_weight, scale):
    X, Y = mixed_problem()
    weights = scale * np.random.default_rng(0).lognormal(size=(len(X), 1))
    model = Logistic(class_weight=class_weight).fit(X, Y, weights.ravel())
    if class_weight == "balanced":
        share = np.average(Y, axis=0, weights=weights.ravel())
        weights = weights / (2 * np.where(Y, share, 1 - share))
    elif class_weight:
        weights = weights * np.where(Y, 20, 0.5)
    assert_optimal(model, X, Y, weights)


@pytest.mark.parametrize("light_class", [0, 1])
def test_a_class_of_almost_no_weight_is_balanced(light_class):
    X, Y = problem()
    y = Y[:, 0]
    weights = np.where(y == light_class, 1e-18, 1)
    balanced = weights.sum() / 2 / np.bincount(y)[y]
    model = Logistic(class_weight="balanced").fit(X, y, weights)
    assert_optimal(model, X, y[:, None], balanced[:, None])


def test_whole_weights_are_repeated_rows():
    X, Y = mixed_problem()
    times = np.arange(len(X)) % 3
    weighted = Logistic(tol=1e-10).fit(X, Y, times)
    repeated = Logistic(tol=1e-10).fit(X.repeat(times, axis=0), Y.repeat(times, axis=0))
    assert_allclose(weighted.predict_proba(X), repeated.predict_proba(X), atol=1e-4)


@pytest.mark.parametrize("class_weight", [None, "balanced", {1: 3}])
def test_the_models_are_those_of_scikit_learn(class_weight):
    X, Y = mixed_problem(n_labels=3)
    peer = LogisticRegression(
        **penalty(0.5), class_weight=class_weight, solver="newton-cholesky", tol=1e-10
    )
    ours = Logistic(2, class_weight=class_weight, tol=1e-10)
    together = ours.fit(X, Y).predict_proba(X)
    for label, y in enumerate(Y.T):
        expected = peer.fit(X, y).predict_proba(X)
        assert_allclose(together[:, label], expected[:, 1], atol=1e-4)
        assert_allclose(ours.fit(X, y).predict_proba(X), expected, atol=1e-4)
        assert_allclose(ours.coef_, peer.coef_, atol=1e-3)


def test_three_classes_are_each_fitted_against_the_rest():
    X, Y = problem(100)
    y = np.array(["fog", "sea", "sun"])[Y[:, 0] + Y[:, 1]]
    peer = OneVsRestClassifier(LogisticRegression(solver="newton-cholesky", tol=1e-10)).fit(X, y)
    ours = Logistic(tol=1e-10).fit(X, y)
    assert_allclose(ours.predict_proba(X), peer.predict_proba(X), atol=1e-4)
    assert_array_equal(ours.predict(X), peer.predict(X))
    assert ours.predict_tags(X) == [(name,) for name in peer.predict(X)]
    by_class = Logistic(class_weight={"sun": 4}).fit(X, y)
    assert_array_equal(by_class.coef_, Logistic().fit(X, y, np.where(y == "sun", 4, 1)).coef_)


@pytest.mark.parametrize("class_weight", [None, "balanced"])
def test_constant_labels_are_predicted_as_constants(class_weight):
    X, Y = problem()
    Y[:, 0], Y[:, 2], Y[0] = 0, 1, 1 - Y[0]
    Y[0, [0, 2]] = 1, 0
    model = Logistic(class_weight=class_weight).fit(X, Y, np.arange(len(X)) / 7)
    assert_allclose(model.predict_proba(100 * X)[:, [0, 2]], [[0, 1]] * len(X), atol=1e-12)
    assert model.n_iter_[[0, 2]].tolist() == [0, 0]
    for only in (0, 1):
        assert_array_equal(model.fit(X, [only] * len(X)).predict(X), only)


def test_features_that_say_nothing_leave_each_label_its_share():
    Y = problem()[1]
    for X in (np.zeros((60, 3)), np.full((60, 1), 1e18), sparse.csr_array((60, 9))):
        assert_allclose(Logistic().fit(X, Y).predict_proba(X)[0], Y.mean(axis=0), atol=1e-6)


def test_repeated_and_stored_zero_entries_of_a_sparse_matrix():
    X, Y = mixed_problem()
    rows, columns = np.nonzero(X + (np.arange(len(X)) == 3)[:, None] * (X == 0))
    offsets = 2 * np.searchsorted(rows, np.arange(len(X) + 1))
    halves = sparse.csr_array((X[rows, columns].repeat(2) / 2, columns.repeat(2), offsets), X.shape)
    before = halves.data.copy()
    assert_optimal(Logistic().fit(halves, Y), X, Y)
    assert_array_equal(halves.data, before)


def test_threads_the_cpu_and_other_labels_change_no_bit(monkeypatch):
    X, Y = mixed_problem(n_rows=700, n_labels=35)
    expected = Logistic(n_jobs=1).fit(X, Y)
    for n_jobs, cpu, labels in [(2, "", np.s_[:]), (5, "portable", np.s_[:]), (3, "", np.s_[::7])]:
        monkeypatch.setenv("LABELLATTICE_CPU", cpu)
        found = Logistic(n_jobs=n_jobs).fit(X, Y[:, labels])
        assert_array_equal(found.coef_, expected.coef_[labels])
        assert_array_equal(found.intercept_, expected.intercept_[labels])


def test_it_warns_of_the_labels_that_have_not_converged():
    X, Y = problem()
    labels = ll.Context(Y * [1, 0, 1, 0], label_names=["fog", "sea", "sun", "wind"])
    with pytest.warns(ConvergenceWarning, match='2 of 4 labels: "fog".*"sun". Raise max') as seen:
        model = Logistic(max_iter=2).fit(X, labels)
    assert isinstance(seen[0].message, ll.LabelLatticeWarning)
    assert seen[0].filename == __file__
    assert model.n_iter_.tolist() == [2, 0, 2, 0]
