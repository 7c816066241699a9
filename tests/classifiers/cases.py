"""Small problems, and one of each classifier."""

import itertools

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from labellattice import classifiers as c

METHODS = {
    "br": c.BinaryRelevance,
    "cc": c.ClassifierChain,
    "beam": lambda base: c.ClassifierChain(base, order="mutual_information", beam_width=3),
    "markov": lambda base: c.MarkovChain(base, extra_links=True),
    "viterbi": c.ViterbiChain,
    "pairwise": c.FourClassPairwise,
    "powerset": c.LabelPowerset,
    "irreducible": c.IrreduciblePowerset,
    "rakel": lambda base: c.RandomKLabelsets(base, k=2, n_estimators=4, random_state=0),
    "ensemble": lambda base: c.Ensemble(c.ClassifierChain(base), n_estimators=2, random_state=0),
    "decoder": lambda base: c.LabelsetDecoder(c.ClassifierChain(base)),
}
NEED_PROBABILITIES = ("beam", "viterbi", "decoder")

every_method = pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)


class Unfused(LogisticRegression):
    """A subclass, which takes the general path."""


def penalty(alpha):
    """The argument for a `LogisticRegression`: scikit-learn 1.10 replaced `C` by its inverse."""
    return {"alpha": alpha} if "alpha" in LogisticRegression().get_params() else {"C": 1 / alpha}


def problem(n_rows=60, n_labels=4, seed=0):
    """Labels that depend on five features and on one another."""
    random = np.random.default_rng(seed)
    X = random.normal(size=(n_rows, 5))
    noise = random.normal(size=(n_rows, 2)) @ random.normal(size=(2, n_labels))
    return X, (X @ random.normal(size=(5, n_labels)) + noise > 0.5).astype(int)


def all_labelsets(n_labels):
    return np.array(list(itertools.product([0, 1], repeat=n_labels)))


def chain_joint(chain, parents, X, sets):
    """Rows × sets, by asking each of the chain's models about each set."""
    joint = np.ones((len(X), len(sets)))
    for at, labelset in enumerate(sets):
        for label, model in zip(chain.order_, chain.estimators_, strict=True):
            given = np.tile(labelset[list(parents[label])], (len(X), 1))
            joint[:, at] *= model.predict_proba(np.hstack([X, given]))[:, labelset[label]]
    return joint


def all_earlier(order):
    return {label: order[:step] for step, label in enumerate(order)}
