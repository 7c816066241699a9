"""Each rule of `ScoreDecoder` against one tuned threshold, on the scores of three kinds of model.

The control is the best of 101 thresholds on the scores that our rule is fitted on. A case is won or
lost by more than .001. The rules were designed on other splits of the same data sets. The network
trains too briefly for cooking, and trees are not run there for their memory.

Run with `python -m benches.studies.scores_rules`.
"""

from itertools import product

import polars as pl
from threadpoolctl import threadpool_limits

from benches.baselines.thresholds import METRICS, cut, measure, tune
from labellattice.classifiers import ScoreDecoder

from .classifier_runs import print_table, saved
from .score_models import MODELS, held_out_scores

SMALL = ("emotions", "scene", "yeast", "medical", "enron", "slashdot", "langlog", "birds", "tox21")
# Seeds 0 and 1 served to design the rules, and so do not measure them.
RUNS = [
    *product(SMALL, MODELS, [2, 3, 4]),
    *product(["bibtex"], MODELS, [2]),
    # Each node of a tree would hold a number for each of its hundreds of labels.
    *product(["cooking"], ["logistic", "network"], [2]),
]


def results(name, model, seed, n_rows):
    """Each metric on the test rows, by rules that were fitted on `n_rows` validation rows."""
    training, (scores, truth), (test_scores, test_truth) = held_out_scores(name, model, seed)
    scores, truth = scores[:n_rows], truth[:n_rows]
    for metric in METRICS:
        decoder = ScoreDecoder(metric)
        predictions = {
            "half": cut(test_scores, 0.5),
            "control": cut(test_scores, *tune(metric, scores, truth)),
            "alone": decoder.fit(scores, truth).predict(test_scores),
            "ours": decoder.fit(scores, truth, training_labels=training).predict(test_scores),
        }
        values = {key: measure(metric, test_truth, each) for key, each in predictions.items()}
        yield {"data": name, "model": model, "metric": metric, **values}


def table_of(n_rows):
    """One row for each data set, model and metric, with the mean over the seeds."""
    runs = (
        saved(f"rules {run} {n_rows}", lambda run=run: list(results(*run, n_rows))) for run in RUNS
    )
    table = pl.DataFrame([row for run in runs for row in run])
    table = table.group_by("data", "model", "metric", maintain_order=True).mean()
    return table.with_columns(gain=pl.col("ours") - pl.col("control"))


def summary(table, metric):
    part = table.filter(metric=metric)
    gains = [part.filter(model=model)["gain"].mean() for model in MODELS]
    gains += [(part["alone"] - part["control"]).mean(), (part["half"] - part["control"]).mean()]
    worst = part.sort("gain").row(0, named=True)
    return (
        metric,
        *(f"{gain:+z.3f}" for gain in gains),
        f"{(part['gain'] > 0.001).sum()}, {(part['gain'] < -0.001).sum()} of {len(part)}",
        "{gain:+.3f} ({data}, {model})".format(**worst),
    )


def by_data(table):
    for (name,), part in table.partition_by("data", as_dict=True).items():
        means = part.group_by("metric", maintain_order=True).agg(pl.mean("control", "gain"))
        yield name, *(f"{control:.3f} {gain:+z.3f}" for _, control, gain in means.rows())


def main():
    header = ["Metric", *MODELS, "Without training labels", "A cut at 0.5", "Won, lost", "Worst"]
    for title, n_rows in ("Gain over the control", None), ("With 20 validation rows", 20):
        table = table_of(n_rows)
        print_table(title, header, [summary(table, metric) for metric in METRICS])
    print_table("The control, and the gain over it", ["Data", *METRICS], by_data(table_of(None)))


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
