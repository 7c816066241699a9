"""The table of Read and Pérez-Cruz (2011), their claims on ensembles and time, and the hint.

They name no protocol. A linear SVM (C = 1) on the first 60% of the rows, unshuffled, comes close to
their column for binary relevance. Their ninth data set, Reuters, is left out. In an ensemble, the
copies of CC take random orders and the others take bootstrap samples.

Run with `python -m benches.studies.classifiers_published`.
"""

import numpy as np
from scipy.special import softmax
from scipy.stats import rankdata
from sklearn.svm import LinearSVC

import labellattice as ll
from labellattice import classifiers as c
from tests.data import reference

from .classifier_runs import PUBLISHED_DATA, cross_validated, held_out, load, print_table, saved


class SoftmaxSVC(LinearSVC):
    """Viterbi needs probabilities. With these, it maximises the sum of the margins."""

    def predict_proba(self, X):
        margins = self.decision_function(X)
        return softmax(margins if margins.ndim == 2 else np.outer(margins, [-1, 1]), axis=1)


# LIBLINEAR's own defaults. scikit-learn's tighter tolerance takes up to ten times as long.
SOLVER = {"dual": True, "tol": 0.1, "random_state": 0}
SVM = LinearSVC(**SOLVER)
METHODS = {
    "BR": c.BinaryRelevance(SVM),
    "CC": c.ClassifierChain(SVM),
    "CC2": c.MarkovChain(SVM),
    "CCv": c.ViterbiChain(SoftmaxSVC(**SOLVER)),
    "FW": c.FourClassPairwise(SVM, max_models=None),
}
# Ten copies of FW on these would be 14,000 and 28,000 models.
TOO_MANY_PAIRS = ("Enron", "LangLog")


def single(name, method):
    return saved(f"published {name} {method}", lambda: held_out(METHODS[method], name))


def beside_published():
    published = reference("classifiers")["published"]["scores"]
    for name in PUBLISHED_DATA:
        pairs = zip(METHODS, published[name], strict=True)
        yield name, *(f"{single(name, m)['jaccard']:.3f} ({value:.3f})" for m, value in pairs)
    ours = [[round(single(name, m)["jaccard"], 3) for m in METHODS] for name in PUBLISHED_DATA]
    tables = np.array([ours, [published[name] for name in PUBLISHED_DATA]])
    ranks = rankdata(-tables, axis=2).mean(axis=1)
    yield "Mean rank", *(f"{own:.2f} ({theirs:.2f})" for own, theirs in ranks.T)
    folds = (
        saved(f"published Scene {method}, folds", lambda m=model: cross_validated(m, "Scene", 0))
        for method, model in METHODS.items()
    )
    yield "Scene, 5 shuffled folds", *(result["jaccard"] for result in folds)


def ensemble_gain(name, method):
    if method == "FW" and name in TOO_MANY_PAIRS:
        return ""
    ensemble = c.Ensemble(METHODS[method], random_state=0)
    result = saved(f"published {name} E{method}", lambda: held_out(ensemble, name))
    return f"{result['jaccard'] - single(name, method)['jaccard']:+.3f}"


def slowdown(name):
    seconds = {method: single(name, method)["seconds"] for method in METHODS}
    ratios = (f"{seconds['FW'] / seconds[other]:.0f}" for other in ("BR", "CC"))
    return name, load(name)[1].shape[1], *ratios


def hint(name):
    Y = load(name)[1]
    found = ll.Context(Y[: int(0.6 * len(Y))]).implications()
    model = c.ClassifierChain(SVM, order="implications")
    implied = saved(f"published {name} implications", lambda: held_out(model, name))
    results = (single(name, "CC"), implied)
    gains = (f"{result['jaccard'] - single(name, 'BR')['jaccard']:+.3f}" for result in results)
    return name, found.shape, found.height, *gains


def main():
    for model in METHODS.values():  # No timing should include an import.
        held_out(model, "Music")
    print_table("Jaccard: ours (published)", ["Data", *METHODS], beside_published())
    print_table(
        "CPU time of FW", ["Data", "Labels", "FW / BR", "FW / CC"], map(slowdown, PUBLISHED_DATA)
    )
    header = ["Data", "Shape", "Height", "CC − BR", "CC by implications − BR"]
    print_table("The lattice's hint", header, map(hint, PUBLISHED_DATA))
    gains = (
        [name, *(ensemble_gain(name, method) for method in METHODS)] for name in PUBLISHED_DATA
    )
    print_table("What an ensemble of ten adds to Jaccard", ["Data", *METHODS], gains)


if __name__ == "__main__":
    main()
