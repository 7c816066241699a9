"""`TunedDecoderCV` over `Logistic`, against a tuned threshold and `LabelsetDecoder`.

Run with `python -m benches.studies.scores_tuned`.
"""

import warnings

import numpy as np
from sklearn.model_selection import cross_val_predict
from threadpoolctl import threadpool_limits

import labellattice as ll
from benches.baselines.thresholds import cut, measure, tune
from labellattice.classifiers import BinaryRelevance, LabelsetDecoder, TunedDecoderCV
from labellattice.model_selection import LabelsetKFold

from .classifier_runs import print_table, saved
from .score_models import features, load, logistic, parts

# The number of seeds for each data set.
SEEDS = {
    **dict.fromkeys(["emotions", "yeast", "medical", "enron"], 5),
    **{"bibtex": 3, "birds": 5, "tox21": 3, "stackex_chess": 3, "cal500": 3},
    **{"cooking": 1, "delicious": 1},
}
# LabelsetDecoder would take minutes for all test rows.
DECODED_ROWS = {"delicious": 500}
COLUMNS = ("Hapaxes", "Empty", "Cut at 0.5", "LabelsetDecoder", "Control", "TunedDecoderCV", "Gain")


def results(name, seed):
    X, Y = load(name)
    train, test = parts(name, [0.7, 0.3], seed)
    X = features(name).fit(X[train]).transform(X)
    training, base = (X[train], Y[train]), logistic(name)
    held_out = cross_val_predict(base, *training, cv=LabelsetKFold(3), method="predict_proba")
    with warnings.catch_warnings(action="ignore", category=ll.LabelLatticeWarning):
        among_known = LabelsetDecoder(BinaryRelevance(base), n_jobs=1).fit(*training)
    among_known.set_params(never_empty=bool(Y[train].any(axis=1).all()))
    counts = ll.labelset_histogram(Y[train])["count"]
    found = {"hapaxes": (counts == 1).sum() / len(train), "empty": np.mean(~Y.any(axis=1))}
    decoded = test[: DECODED_ROWS.get(name)]
    for metric in ("f1", "subset"):
        model = TunedDecoderCV(base, metric=metric).fit(*training)
        scores = model.predict_proba(X[test])
        predictions = (
            cut(scores, 0.5),
            cut(scores, *tune(metric, held_out, Y[train])),
            model.predict(X[test]),
            among_known.set_params(metric=metric).predict(X[decoded]),
        )
        found[metric] = [measure(metric, Y[test[: len(each)]], each) for each in predictions]
    return found


def row(name, metric):
    runs = [
        saved(f"out of fold {name} {seed}", lambda seed=seed: results(name, seed))
        for seed in range(SEEDS[name])
    ]
    shares = (f"{np.mean([run[key] for run in runs]):.0%}" for key in ("hapaxes", "empty"))
    half, control, ours, among_known = np.mean([run[metric] for run in runs], axis=0)
    return name, *shares, half, among_known, control, ours, f"{ours - control:+z.3f}"


def main():
    for metric in ("f1", "subset"):
        print_table(metric, ["Data", *COLUMNS], (row(name, metric) for name in SEEDS))


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
