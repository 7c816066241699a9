"""The data, and the models whose scores the decoder is measured on.

cooking has question titles and tags by the users of Cooking Stack Exchange. tox21 has molecules
with 12 assays from the Tox21 Data Challenge 2014.

Scores are saved under `.benchmarks/scores/`. Delete them to fit the models again.
"""

import functools
import math
import warnings

import numpy as np
import polars as pl
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfTransformer, TfidfVectorizer
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler

import labellattice as ll
from labellattice._support.atomic import atomic_write
from tests import data

SAVED = data.ROOT / ".benchmarks" / "scores"
SIZES = (0.6, 0.2, 0.2)


@functools.cache
def load(name):
    """X, which is text for cooking and tox21, and Y."""
    if name == "cooking":
        posts = ll.read(data.data_file("users/cooking.txt.gz"))
        return posts.column("text").to_numpy(), posts.Y
    if name == "tox21":
        # An assay that was not run counts as negative, which leaves most rows empty.
        table = pl.read_csv(data.data_file("users/tox21.csv.gz"))
        return table["smiles"].to_numpy(), table[:, :12].fill_null(0).to_numpy().astype(np.int8)
    found = data.load(name)
    mostly_zero = not sparse.issparse(found.X) and np.mean(found.X != 0) < 0.1
    return sparse.csr_array(found.X) if mostly_zero else found.X, found.Y


def features(name):
    """TF-IDF for text and for sparse features. Dense features are standardised."""
    if name == "cooking":
        return TfidfVectorizer(min_df=2)
    if name == "tox21":
        return TfidfVectorizer(analyzer="char", ngram_range=(1, 3), lowercase=False, min_df=5)
    return TfidfTransformer() if sparse.issparse(load(name)[0]) else StandardScaler()


def logistic(name):
    """Rows of TF-IDF have length 1, and so need a weaker penalty than standardised rows."""
    C = 0.1 if isinstance(features(name), StandardScaler) else 10
    return ll.classifiers.Logistic(C, n_jobs=1)


class Forest(BaseEstimator):
    """Extra trees for all labels at once. Regression on 0 and 1 splits as Gini's index does."""

    def fit(self, X, y):
        trees = ExtraTreesRegressor(40, max_features="sqrt", min_samples_split=10, random_state=0)
        self.trees_ = trees.fit(X, y)
        return self

    def predict_proba(self, X):
        return self.trees_.predict(X)


def network(name):
    """One hidden layer, trained for about 1,000 batches whatever the size of the data."""
    batches = math.ceil(SIZES[0] * len(load(name)[1]) / 128)
    options = {"batch_size": 128, "learning_rate_init": 0.003, "alpha": 0.01}
    return MLPClassifier(128, max_iter=1000 // batches, random_state=0, **options)


MODELS = {"logistic": logistic, "trees": lambda name: Forest(), "network": network}


def parts(name, sizes, seed):
    """The rows of each part of a plain random split."""
    rows = np.random.default_rng(seed).permutation(len(load(name)[1]))
    return np.split(rows, (np.cumsum(sizes)[:-1] * len(rows)).astype(int))


def held_out_scores(name, model, seed):
    """The training labels, then the scores and labels of the validation and of the test rows."""
    X, Y = load(name)
    train, validation, test = parts(name, SIZES, seed)
    path = SAVED / f"{name} {model} {seed}.npy"
    if not path.exists():
        SAVED.mkdir(parents=True, exist_ok=True)
        inputs = features(name).fit(X[train]).transform(X).astype(np.float32)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            fitted = MODELS[model](name).fit(inputs[train], Y[train].astype(int))
        scores = fitted.predict_proba(inputs[[*validation, *test]])
        with atomic_write(path) as temporary, temporary.open("wb") as file:
            np.save(file, scores.astype(np.float32))
    for_validation, for_test = np.split(np.load(path), [len(validation)])
    return Y[train], (for_validation, Y[validation]), (for_test, Y[test])
