"""Pipelines from imbalanced-learn as a chain's base."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn.compose import make_column_transformer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

import labellattice as ll
from labellattice import classifiers as c
from tests.classifiers.cases import problem

pytest.importorskip("imblearn")

from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline
from imblearn.under_sampling import RandomUnderSampler

X, Y = problem()
WORDS = np.array(["sea", "sun", "fog", "wind", "rain"])
TEXTS = [" ".join(["day", *WORDS[row > 0]]) for row in X]


def second_model(chain):
    last = chain.estimators_[1]
    return last[-1] if hasattr(last, "steps") else last


def test_a_sampler_after_a_vectorizer_sees_the_earlier_labels():
    sampler = SMOTE(k_neighbors=2, random_state=0)
    base = make_pipeline(TfidfVectorizer(), sampler, LogisticRegression())
    chain = c.ClassifierChain(base).fit(TEXTS, Y)
    inputs = sparse.hstack([TfidfVectorizer().fit_transform(TEXTS), Y[:, :1]], format="csr")
    expected = LogisticRegression().fit(*sampler.fit_resample(inputs, Y[:, 1]))
    assert_allclose(second_model(chain).coef_, expected.coef_)
    assert chain.predict_proba(TEXTS).shape == Y.shape


def test_the_labels_follow_the_rows_that_an_earlier_sampler_chooses():
    table, sampler = pd.DataFrame({"text": TEXTS}), RandomUnderSampler(random_state=0)
    words = make_column_transformer((TfidfVectorizer(), "text"), sparse_threshold=0)
    weights = 1.0 + np.arange(60) % 3
    chain = c.ClassifierChain(make_pipeline(sampler, words, LogisticRegression()))
    chain.fit(table, Y, sample_weight=weights)
    chosen, target = sampler.fit_resample(table, Y[:, 1])
    rows = sampler.sample_indices_
    inputs = np.hstack([words.fit_transform(chosen), Y[rows, :1]])
    expected = LogisticRegression().fit(inputs, target, weights[rows])
    assert_allclose(second_model(chain).coef_, expected.coef_)
    assert chain.predict(table).shape == Y.shape


def test_rows_made_up_before_the_labels_join_are_refused():
    picker = make_column_transformer(("passthrough", [0, 1]))
    base = make_pipeline(SMOTE(k_neighbors=2), picker, LogisticRegression())
    with pytest.raises(ll.InputError, match="SMOTE makes up rows"):
        c.ClassifierChain(base).fit(X, Y)
