"""How well `find_label_issues` and cleanlab rank rows whose labels were spoilt on purpose.

A hit is a row that was changed, so mistakes that were in the data already count as misses for both
sides. Plain noise rewards spotting rows that were emptied, which is why hard noise empties none.
In cal500 a row has 26 labels, so most rows are changed and every ranking does well.

Run with `python -m benches.studies.issues_noise`.
"""

from itertools import product

import numpy as np
import polars as pl
from cleanlab.multilabel_classification.rank import get_label_quality_scores
from sklearn.metrics import average_precision_score
from sklearn.model_selection import KFold
from threadpoolctl import threadpool_limits

import labellattice as ll

from .classifier_runs import print_table, saved
from .score_models import features, load, logistic

DATA = {
    # The method and its constants were chosen on these, with other seeds.
    "design": ("emotions", "scene", "yeast", "medical", "enron", "slashdot", "bibtex"),
    "fresh": (
        *("birds", "cal500", "corel5k", "flags", "foodtruck"),
        *("genbase", "langlog", "ng20", "stackex_chess", "tmc2007"),
    ),
}
SEEDS = (101, 102, 103)
CLEANLAB = {
    "cleanlab": {},
    "softmin": {"aggregator_kwargs": {"method": "softmin", "temperature": 0.1}},
    "adjusted": {"adjust_pred_probs": True},
}


def add_one(noisy, Y, row, chances, rng):
    """Give the row a label that it neither has nor had, drawn by `chances`."""
    chances = chances * (1 - (Y[row] | noisy[row]))
    if chances.any():
        noisy[row, rng.choice(len(chances), p=chances / chances.sum())] = 1


def with_noise(Y, kind, seed):
    rng, noisy = np.random.default_rng(seed), Y.copy()
    assigned, frequencies = np.argwhere(Y), Y.sum(axis=0)
    for row, label in rng.permutation(assigned)[: round(0.05 * len(assigned))]:
        if kind != "hard" or noisy[row].sum() > 1:
            noisy[row, label] = 0
        if kind == "swap":
            add_one(noisy, Y, row, frequencies, rng)
    if kind != "swap":
        together = Y.T.astype(float) @ Y
        for row in rng.integers(len(Y), size=round(0.02 * len(assigned))):
            add_one(noisy, Y, row, Y[row] @ together if kind == "hard" else frequencies, rng)
    return noisy


def out_of_fold_scores(name, labels, seed):
    X, scores = features(name).fit_transform(load(name)[0]), np.empty(labels.shape)
    for train, test in KFold(5, shuffle=True, random_state=seed).split(X):
        scores[test] = logistic(name).fit(X[train], labels[train]).predict_proba(X[test])
    return scores


def share_mended(issues, noisy, Y):
    """Of the spoilt rows near the top, the share that their edit makes right."""
    is_spoilt, mended = (noisy != Y).any(axis=1), []
    for row, _, add, remove in issues.head(is_spoilt.sum()).rows():
        if is_spoilt[row]:
            edited = {int(label) for label in (add, remove) if label is not None}
            mended.append(edited == set(np.flatnonzero(noisy[row] != Y[row])))
    return float(np.mean(mended)) if mended else None


def results(name, kind, seed):
    """The average precision of each ranking of the rows."""
    Y = load(name)[1]
    noisy = with_noise(Y, kind, seed)
    scores = out_of_fold_scores(name, noisy, seed)
    is_spoilt = (noisy != Y).any(axis=1)

    lists = [np.flatnonzero(row).tolist() for row in noisy]
    suspicion = {
        key: -get_label_quality_scores(lists, scores, **options)
        for key, options in CLEANLAB.items()
    }
    _, labelset, counts = np.unique(noisy, axis=0, return_inverse=True, return_counts=True)
    suspicion["rarity"] = -counts[labelset.ravel()]
    for key, given in ("alone", None), ("ours", scores):
        issues = ll.find_label_issues(noisy, scores=given, random_state=seed, n_jobs=1)
        suspicion[key] = issues.sort("row")["score"].to_numpy()
    found = {key: average_precision_score(is_spoilt, each) for key, each in suspicion.items()}
    return found | {"chance": is_spoilt.mean(), "mended": share_mended(issues, noisy, Y)}


def table_of_runs():
    """One row for each data set and kind of noise, with the mean over the seeds."""
    runs = [
        {"group": group, "data": run[0], "noise": run[1]}
        | saved(f"issues {run}", lambda run=run: results(*run))
        for group, names in DATA.items()
        for run in product(names, ["plain", "hard", "swap"], SEEDS)
    ]
    table = pl.DataFrame(runs).group_by("group", "data", "noise", maintain_order=True).mean()
    return table.with_columns(best=pl.max_horizontal(*CLEANLAB))


def summary(table):
    for key, part in table.partition_by("group", "noise", as_dict=True).items():
        mean, ratios = part.mean().row(0, named=True), part["ours"] / part["cleanlab"]
        yield (
            *key,
            *(mean[each] for each in ("chance", "rarity", "cleanlab", "best", "alone", "ours")),
            *(f"{mean['ours'] / mean[each]:.2f}" for each in ("cleanlab", "best")),
            f"{ratios.min():.2f} to {ratios.max():.1f}",
            f"{mean['mended']:.0%}",
        )


def by_data(table):
    for (name,), part in table.partition_by("data", as_dict=True).items():
        rows = part.select("cleanlab", "alone", "ours").rows()
        yield name, *(", ".join(f"{value:.2f}" for value in row) for row in rows)


def main():
    table = table_of_runs()
    header = ["Data", "Noise", "Chance", "Rarity", "cleanlab", "Its best", "Labels alone"]
    header += ["With scores", "Ratio", "To its best", "Ratios by data set", "Mended"]
    print_table("Mean average precision", header, summary(table))
    header = ["Data", "Plain", "Hard", "Swap"]
    print_table("cleanlab, labels alone, and with scores", header, by_data(table))


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
