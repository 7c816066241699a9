import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.special import digamma
from scipy.stats import entropy
from sklearn.dummy import DummyClassifier
from sklearn.svm import LinearSVC
from sklearn.tree import ExtraTreeClassifier

import labellattice as ll
from labellattice.datasets import make_dependent
from labellattice.dependence import (
    mutual_information,
    mutual_information_given_features,
    performance_difference,
    strongest_pairs,
)
from tests.data import load
from tests.strategies import random_matrix

PAIRS = np.triu_indices(3, 1)


def both_kinds(seed, n_rows=2000):
    return [
        make_dependent(n_rows, 3, conditional_dependence=kind, random_state=seed)
        for kind in (False, True)
    ]


@pytest.mark.parametrize("seed", range(3))
def test_only_the_conditional_measures_tell_the_kinds_apart(seed):
    shown, hidden = both_kinds(seed)
    assert (mutual_information(shown) == mutual_information(hidden)).all()
    assert mutual_information(shown)[PAIRS].min() > 0.05

    assert mutual_information_given_features(shown.X, shown)[PAIRS].max() < 0.03
    assert mutual_information_given_features(hidden.X, hidden)[PAIRS].min() > 0.2

    assert performance_difference(shown.X, shown, n_repeats=2)["difference"].abs().max() < 0.02
    assert performance_difference(hidden.X, hidden, n_repeats=2)["difference"].min() > 0.04


def test_the_share_of_noise_grades_the_dependence():
    data = [make_dependent(3000, 2, conditional_dependence=s, random_state=0) for s in (0, 0.3, 1)]
    bits = [mutual_information_given_features(each.X, each)[0, 1] for each in data]
    assert np.diff(bits).min() > 0.05


@pytest.mark.parametrize("wrong", ["yes", 2, -0.1, float("nan"), None])
def test_make_dependent_checks_its_kind(wrong):
    with pytest.raises(ll.InputError, match="conditional_dependence"):
        make_dependent(10, 2, conditional_dependence=wrong)


@pytest.mark.parametrize("n_neighbors", [1, 7, 63])
def test_the_estimate_is_its_formula(n_neighbors):
    X, cells = np.random.default_rng(0).normal(size=(200, 4)), random_matrix(200, 5, 0.3, 1)
    X /= X.std(axis=0)
    balls = np.linalg.norm(X[:, None] - X, axis=2).argsort(axis=1)[:, : n_neighbors + 1]
    agree = (cells[balls] == cells[:, None]).astype(int)
    one, two = digamma(agree.sum(axis=1)), digamma(np.einsum("rna,rnb->rab", agree, agree))
    nats = (digamma(n_neighbors + 1) - one[:, None] - one[:, :, None] + two).mean(axis=0)
    for form in (X, sparse.coo_array(X), pd.DataFrame(X * [1, 10, 1e6, 1] + 5), X.tolist()):
        found = mutual_information_given_features(form, cells, n_neighbors=n_neighbors)
        assert found == pytest.approx(np.maximum(nats / np.log(2), 0), abs=1e-9)


@pytest.mark.parametrize("max_rows", [6000, 3000])
def test_a_discrete_feature_gives_the_known_value_even_with_sorted_rows(max_rows):
    # The labels are independent where x is 0, and agree nine times in ten where it is 1.
    counts = [750] * 4 + [1350, 150, 150, 1350]
    rows = np.repeat(list(np.ndindex(2, 2, 2)), counts, axis=0)
    found = mutual_information_given_features(rows[:, :1], rows[:, 1:], max_rows=max_rows)
    assert found[0, 1] == pytest.approx((1 - entropy([0.9, 0.1], base=2)) / 2, abs=0.04)
    assert found[0, 0] == pytest.approx(1, abs=0.02)


def test_few_rows_or_many_features_give_a_warning():
    for data in (load("emotions"), both_kinds(0, n_rows=5)[0]):
        with pytest.warns(ll.LabelLatticeWarning, match="unreliable"):
            assert np.isfinite(mutual_information_given_features(data.X, data)).all()


def test_one_row_has_no_dependence():
    assert not mutual_information_given_features([[0.5]], [[1, 0]]).any()
    with pytest.raises(ll.InputError, match="at least 2"):
        performance_difference([[0.5]], [[1, 0]])


@pytest.mark.parametrize("measure", [mutual_information_given_features, performance_difference])
@pytest.mark.parametrize(
    ("X", "message"),
    [
        (None, "features"),
        ([[1.0]] * 3, "3 rows"),
        ([[np.nan]] + [[1.0]] * 7, "NaN"),
        ([["red"]] * 8, "red"),
        ([1.0] * 8, "2D"),
    ],
)
def test_unusable_features(measure, X, message):
    with pytest.raises(ll.InputError, match=message):
        measure(X, [[0, 1], [1, 0]] * 4)


def test_the_difference_when_the_best_guesses_are_known():
    # 11 is the commonest pair of values, but label by label the majority says 10.
    cells = np.repeat([[1, 1], [1, 0], [0, 0]], [4000, 2500, 3500], axis=0)
    table = performance_difference(np.zeros((10_000, 1)), cells, estimator=DummyClassifier())
    assert table.select("difference", "four_class", "binary").row(0) == pytest.approx(
        (0.15, 0.4, 0.25)
    )
    assert 0 < table["std"][0] < 0.02


def test_constant_and_rare_labels_need_no_model():
    data = both_kinds(0, n_rows=40)[0]
    cells = np.column_stack([np.zeros(40), np.ones(40), np.arange(40) == 0])
    table = performance_difference(
        sparse.coo_array(data.X), cells, estimator=LinearSVC(), n_repeats=2
    )
    assert table["difference"].to_list() == [0, 0, 0]
    assert performance_difference(data.X, cells[:, :1]).shape == (0, 6)


def test_chosen_pairs_and_one_seed_give_one_result():
    data = both_kinds(0, n_rows=200)[1]
    options = {"estimator": ExtraTreeClassifier(), "n_repeats": 2, "random_state": 3}
    everything = performance_difference(data.X, data, **options)
    assert performance_difference(data.X, data, pairs=[(1, "2")], **options).equals(everything[2])
    ranked = performance_difference(
        pd.DataFrame(data.X), data, pairs=strongest_pairs(data), **options
    )
    assert ranked.sort("a", "b").equals(everything)
    with pytest.raises(ll.InputError, match="list of pairs"):
        performance_difference(data.X, data, pairs=("01", "2"))


def test_too_many_models_are_refused():
    with pytest.raises(ll.TooLargeError, match=r"42,930 models.*strongest_pairs"):
        performance_difference(np.zeros((53, 1)), np.eye(53))


def test_pairs_given_as_a_number_are_refused():
    with pytest.raises(ll.InputError, match="list of pairs"):
        ll.dependence.performance_difference([[0], [1]], [[0, 1], [1, 0]], pairs=3)
