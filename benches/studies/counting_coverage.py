"""How often the estimate's 95% interval holds the true count.

A seed whose tree was counted in full holds of necessity, so only the other seeds test the interval.
A lower bound has a very wide range, and nearly always counts as held. With SAMPLES at 200 no result
is exact, which shows what to expect when the budget affords few samples.

Run it from the project's folder: python -m benches.studies.counting_coverage [SAMPLES]
"""

import sys
import warnings

import numpy as np

import labellattice as ll
from benches.bench_estimates import random_cells, ratings
from benches.data import load_context
from tests.data import load

SEEDS = 100


def words(name):
    return load(name).X != 0


def above_median(name):
    features = load(name).X
    return features > np.median(features, axis=0)


# The sampler's constants were chosen with these, among others.
SEEN = {
    "enron's features": (lambda: words("enron"), 85),
    "enron's features again": (lambda: words("enron"), 60),
    "chess": (lambda: load("chess"), 0),
    "cal500": (lambda: load("cal500"), 0),
    "delicious": (lambda: load("delicious"), 0),
    "ratings": (ratings, 70),
    "youtube": (lambda: load_context("youtube"), 5),
}
# No estimate of these was made before the constants were fixed.
UNSEEN = {
    "bibtex's features": (lambda: words("bibtex"), 100),
    "tmc2007's features": (lambda: words("tmc2007"), 70),
    "yeast's features above their medians": (lambda: above_median("yeast"), 160),
    "emotions' features above their medians": (lambda: above_median("emotions"), 45),
    "scene's features above their medians": (lambda: above_median("scene"), 540),
    "bms1": (lambda: load_context("bms1"), 0),
    "250 × 250 random cells, 35% set": (lambda: random_cells(250, 250, 0.35), 0),
}


def figures(context, min_support, samples):
    truth = ll.count_concepts(context, min_support=min_support, progress=False)
    guesses = [
        ll.estimate_concepts(context, min_support=min_support, samples=samples, random_state=seed)
        for seed in range(SEEDS)
    ]
    intervals = [guess for guess in guesses if not guess.is_lower_bound]
    errors = [abs(guess.value / truth - 1) for guess in guesses]
    widths = [(guess.high - guess.low) / 2 / truth for guess in intervals]
    return (
        f"{truth:,}",
        sum(guess.low <= truth <= guess.high for guess in guesses),
        sum(guess.is_exact for guess in guesses),
        len(guesses) - len(intervals),
        f"{np.median(errors):.1%}",
        f"{max(errors):.1%}",
        f"{np.median(widths):.1%}",
    )


def main(samples=None):
    warnings.simplefilter("ignore", ll.LabelLatticeWarning)
    print(
        "| Data | `min_support` | Concepts | Held | Exact | Lower bounds "
        "| Median error | Largest error | Median half-width |"
    )
    print("|---|" + "--:|" * 8)
    for name, (make, min_support) in (SEEN | UNSEEN).items():
        cells = name, min_support, *figures(ll.Context(make()), min_support, samples)
        print("|", " | ".join(map(str, cells)), "|", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
