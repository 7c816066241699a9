"""Every reference score beside ours, and the decoder's gain over scikit-learn's chain.

The reference values come from plain scikit-learn versions of the methods. They agree with ours to
0.0001, except for the ensemble, whose random orders differ. scikit-learn's chain fails on a label
that is constant in a fold, so it gets only the other labels.

Run with `python -m benches.studies.classifiers_reference`.
"""

from sklearn import multioutput
from sklearn.base import BaseEstimator, clone
from sklearn.linear_model import LogisticRegression

from labellattice import classifiers as c
from tests.data import reference

from .classifier_runs import NeverEmpty, print_table, reference_scores, saved


class ScikitLearnChain(BaseEstimator):
    """scikit-learn's chain over the labels that vary in training; it fails on the others."""

    def __init__(self, estimator):
        self.estimator = estimator

    def fit(self, X, y):
        self.first_row_, self.varying_ = y[:1], (y != y[0]).any(axis=0)
        self.chain_ = multioutput.ClassifierChain(clone(self.estimator))
        self.chain_.fit(X, y[:, self.varying_])
        return self

    def predict(self, X):
        predicted = self.first_row_.repeat(X.shape[0], axis=0)
        predicted[:, self.varying_] = self.chain_.predict(X)
        return predicted


BASE = LogisticRegression(max_iter=1000)
BR, CC = c.BinaryRelevance(BASE), c.ClassifierChain(BASE)
METHODS = {
    "scikit-learn's chain": ScikitLearnChain(BASE),
    "LabelsetDecoder(chain), Jaccard": c.LabelsetDecoder(CC),
    "BinaryRelevance": BR,
    "BinaryRelevance, never empty": NeverEmpty(BR),
    "ClassifierChain, never empty": NeverEmpty(CC),
    "LabelsetDecoder(BinaryRelevance), Jaccard": c.LabelsetDecoder(BR),
    "ClassifierChain, column order, greedy": CC,
    "ClassifierChain, column order, beam of 10": c.ClassifierChain(BASE, beam_width=10),
    "LabelsetDecoder(chain), subset accuracy": c.LabelsetDecoder(CC, metric="subset"),
    "ClassifierChain, mutual-information order": c.ClassifierChain(
        BASE, order="mutual_information"
    ),
    "MarkovChain": c.MarkovChain(BASE),
    "ViterbiChain": c.ViterbiChain(BASE),
    "LabelPowerset": c.LabelPowerset(BASE),
    "Ensemble of 10 random chains": c.Ensemble(CC, random_state=0),
    "FourClassPairwise": c.FourClassPairwise(BASE),
    "RandomKLabelsets": c.RandomKLabelsets(BASE, random_state=0),
    "IrreduciblePowerset": c.IrreduciblePowerset(BASE),
}
REFERENCE_NAMES = {
    "jaccard": "jaccard",
    "subset_accuracy": "subset_accuracy",
    "label_accuracy": "hamming_score",
    "f1": "f1_samples",
}


def result(name, method):
    return saved(f"reference {name} {method}", lambda: reference_scores(METHODS[method], name))


def difference(found, expected):
    """The largest difference in any of the four scores."""
    return max(abs(found[ours] - expected[theirs]) for ours, theirs in REFERENCE_NAMES.items())


def main():
    expected = reference("classifiers")["scores"]

    def row(method):
        # On enron, with 753 labelsets, only the methods that have a reference value are run.
        names = [n for n in expected if n != "enron" or method in (*expected[n], *[*METHODS][:6])]
        jaccard = [result(n, method)["jaccard"] if n in names else "" for n in expected]
        known = [name for name in names if method in expected[name]]
        gaps = [difference(result(name, method), expected[name][method]) for name in known]
        return [method, *jaccard, f"{max(gaps):.4f}" if gaps else ""]

    header = ["Method", *expected, "Largest difference from the reference"]
    print_table("Jaccard", header, map(row, METHODS))
    peer, decoder = [*METHODS][:2]
    gains = [result(name, decoder)["jaccard"] - result(name, peer)["jaccard"] for name in expected]
    print_table("The decoder's gain over scikit-learn's chain", [*expected], [gains])


if __name__ == "__main__":
    main()
