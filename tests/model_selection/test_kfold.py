import pickle

import numpy as np
import pytest
import sklearn
from hypothesis import given
from hypothesis import strategies as st
from sklearn.model_selection import GridSearchCV, KFold, cross_val_predict, cross_validate
from sklearn.neighbors import KNeighborsClassifier

import labellattice as ll
from labellattice.model_selection import LabelsetKFold
from tests.data import load
from tests.strategies import matrices, random_matrix

Y = random_matrix(60, 4, 0.4, seed=2)
X = np.random.default_rng(0).normal(Y)
GROUPS = np.arange(60) // 4


def folds(cv, labels=Y, groups=None):
    return [test.tolist() for _, test in cv.split(labels, labels, groups)]


@given(matrices(60, 4, min_rows=7), st.integers(2, 7))
def test_folds_have_the_sizes_of_kfold_and_a_kth_of_every_labelset(labels, n_splits):
    labelsets = labels @ 2 ** np.arange(labels.shape[1])
    due = np.bincount(labelsets, minlength=16) / n_splits
    pairs = list(LabelsetKFold(n_splits).split(labels, labels))
    assert sorted(np.concatenate([test for _, test in pairs])) == list(range(len(labels)))
    for (train, test), (_, plain) in zip(pairs, KFold(n_splits).split(labels), strict=True):
        assert len(test) == len(plain)
        assert sorted([*train, *test]) == list(range(len(labels)))
        assert np.all(np.abs(np.bincount(labelsets[test], minlength=16) - due) < 1)


def test_when_folds_repeat():
    assert folds(LabelsetKFold()) == folds(LabelsetKFold())
    seeded = LabelsetKFold(random_state=1)
    assert folds(seeded) == folds(seeded) == folds(LabelsetKFold(shuffle=True, random_state=1))
    assert folds(seeded) != folds(LabelsetKFold())
    for cv in LabelsetKFold(shuffle=True), LabelsetKFold(random_state=np.random.RandomState(0)):
        assert folds(cv) != folds(cv)


def test_it_prints_and_pickles():
    cv = pickle.loads(pickle.dumps(LabelsetKFold(3, random_state=1)))
    assert repr(cv) == "LabelsetKFold(n_splits=3, random_state=1, shuffle=False)"


def test_it_is_a_cv():
    model, cv = KNeighborsClassifier(), LabelsetKFold(3)
    assert cross_val_predict(model, X, Y, cv=cv).shape == Y.shape
    assert GridSearchCV(model, {"n_neighbors": [1, 3]}, cv=cv).fit(X, Y).n_splits_ == 3


@pytest.mark.parametrize(
    ("routing", "options", "groups"),
    [
        (False, {"groups": GROUPS}, GROUPS),
        (True, {"params": {"groups": GROUPS}}, GROUPS),
        (True, {"params": {}}, None),
    ],
)
def test_groups_reach_it(routing, options, groups):
    cv = LabelsetKFold(3)
    with sklearn.config_context(enable_metadata_routing=routing):
        result = cross_validate(KNeighborsClassifier(), X, Y, cv=cv, return_indices=True, **options)
    assert [test.tolist() for test in result["indices"]["test"]] == folds(cv, groups=groups)
    assert folds(cv, groups=GROUPS) != folds(cv)


@pytest.mark.parametrize("name", ["enron", "genbase", "medical", "stackex_chess", "corel5k"])
def test_labels_miss_only_the_folds_that_they_have_no_rows_for(name):
    labels = load(name).Y
    absent = sum((~labels[test].any(axis=0)).sum() for test in folds(LabelsetKFold(), labels))
    assert absent == np.maximum(5 - labels.sum(axis=0), 0).sum()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: LabelsetKFold(1), "at least 2"),
        (lambda: LabelsetKFold(2.5), "whole number"),
        (lambda: LabelsetKFold(shuffle="no"), "True or False"),
        (lambda: LabelsetKFold(61).split(X, Y), "at most 60 folds"),
        (lambda: LabelsetKFold(16).split(X, Y, GROUPS), "15 groups, too few for 16"),
        (lambda: LabelsetKFold().split(X[1:], Y), "X has 59 rows, but the labels have 60"),
        (lambda: LabelsetKFold().split(X), r"split\(X, y\)"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ll.InputError, match=message):
        call()
