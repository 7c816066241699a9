"""The two studies of conditional dependence by Read and Pérez-Cruz (2011).

With the 72 features of emotions, the estimate of information given the features drifts towards the
plain information. Their own values for the label pairs are not compared.

Run with `python -m benches.studies.classifiers_dependence`.
"""

import warnings

import numpy as np
from scipy.stats import sem, spearmanr
from sklearn.linear_model import LogisticRegression

import labellattice as ll
from labellattice import classifiers as c
from tests.data import load

from .classifier_runs import measured, print_table, saved

SEEDS = 20
SCORES = ("subset_accuracy", "jaccard", "label_accuracy")


def pairwise_against_binary(dependent):
    """For each seed, the scores of BR and of FW, trained on 1,200 rows and tested on 800."""
    split = np.split(np.arange(2000), [1200])
    results = []
    for seed in range(SEEDS):
        data = ll.datasets.make_dependent(
            2000, 6, conditional_dependence=dependent, random_state=seed
        )
        models = (m(LogisticRegression()) for m in (c.BinaryRelevance, c.FourClassPairwise))
        results.append([measured(model, data.X, data.Y, *split, 1) for model in models])
    return results


def generated_rows():
    for kind in ("dependent", "independent"):
        results = saved(
            f"generated {kind}", lambda k=kind: pairwise_against_binary(k == "dependent")
        )
        for score in SCORES:
            binary, pairwise = np.array([[r[score] for r in pair] for pair in results]).T
            gain = f"{np.mean(pairwise - binary):+.4f} ± {sem(pairwise - binary):.4f}"
            yield f"conditionally {kind}", score, binary.mean(), pairwise.mean(), gain


def emotions_pairs():
    data = load("emotions")
    plain, correlation = ll.dependence.mutual_information(data), ll.dependence.correlation(data)
    # The warning that 72 features are too many for the estimate is part of the finding.
    with warnings.catch_warnings(action="ignore", category=ll.LabelLatticeWarning):
        given = ll.dependence.mutual_information_given_features(data.X, data)
    rows = []
    for pair in ll.dependence.performance_difference(data.X, data).to_dicts():
        at = tuple(data.label_names.index(pair[side]) for side in "ab")
        values = plain[at], correlation[at], given[at], pair["difference"], pair["std"]
        rows.append([f"{pair['a']}, {pair['b']}", *values])
    return sorted(rows, key=lambda row: -row[1])


def main():
    header = ["Labels", "Score", "BR", "FW", "FW − BR, with its standard error"]
    print_table("Generated data", header, generated_rows())
    rows = saved("emotions pairs", emotions_pairs)
    header = ["Pair", "I(a; b)", "Correlation", "I(a; b given X)", "Difference", "Its spread"]
    print_table("The pairs of emotions", header, rows)
    _, plain, _, given, difference, _ = zip(*rows, strict=True)
    ranks = [spearmanr(plain, other).statistic for other in (given, difference)]
    print_table("Rank correlation with I(a; b)", header[3:5], [ranks])


if __name__ == "__main__":
    main()
