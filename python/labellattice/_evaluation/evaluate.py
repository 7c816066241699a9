"""`evaluate`."""

from __future__ import annotations

from typing import Any

import numpy as np
import polars as pl
from scipy import sparse

from .._data.context import Context, LabelData, as_context, as_nonempty_context
from .._measures.summary import histogram_or_empty
from .._support.display import FrozenTable
from .._support.errors import InputError
from .._support.forks import check_polars_can_run
from .._support.progress import ProgressBar
from .._support.wording import count_with_noun
from .matching import check_row_order, join_names, match_columns, name_by_position, with_labels
from .measures import (
    Counts,
    Floats,
    Ranking,
    checked_empty_score,
    mean_scores,
    ratio,
    row_ranking_measures,
)
from .result import Evaluation
from .scores import Scores, checked_scores


def evaluate(
    labels: LabelData,
    predicted: LabelData,
    *,
    scores: Any = None,
    training_labels: LabelData | None = None,
    empty_score: float = 1,
    progress: bool | None = None,
) -> Evaluation:
    """Measure predictions against the true labels, in all and for each label.

    Labels are matched by name, and rows by position. The columns of an array are those of
    `training_labels`, if it has as many, or else those of `labels`.

    Args:
        labels: The true labels, as any label data.
        predicted: The predicted labels of the same rows, as any label data.
        scores: The model's probabilities, for the measures of ranking: an array of rows × labels,
            or a table with a column for each label.
        training_labels: The labels that the model was trained on, for `unseen_labelsets`.
        empty_score: The Jaccard and F1 of a row whose true and predicted labels are both empty.
            scikit-learn's default is 0.
        progress: Whether to show a bar. `None` shows one when the work is long.

    Examples:
        >>> truth = [{"sea"}, {"sea", "sun"}, {"fog"}, {"fog"}]
        >>> result = evaluate(truth, [{"sea"}, {"sea", "sun"}, {"sea"}, {"fog"}])
        >>> result.summary["subset_accuracy"]
        0.75
        >>> result.confusions.rows()
        [('fog', 'sea', 1, 0.5)]
    """
    check_polars_can_run()
    empty_score = checked_empty_score(empty_score)
    truth = as_context(labels)
    training = None if training_labels is None else as_context(training_labels)
    guesses = _checked_predictions(predicted, truth.n_rows)
    check_row_order("The predictions", predicted, labels)
    checked = None
    if scores is not None:
        check_row_order("The scores", scores, labels)
        checked, truth = checked_scores(scores).align_with(labels, training)
    guesses = match_columns("The predictions", guesses, truth, training)
    truth = name_by_position(truth, guesses.label_names, training)
    names = join_names(truth.label_names, guesses.label_names)
    truth, guesses = (with_labels(each, names) for each in (truth, guesses))
    as_nonempty_context(truth, "labels")

    counts = Counts.of(truth, guesses, axis=0)
    by_label = counts.precision_recall_f1()
    overall = Counts(*(each.sum() for each in counts)).precision_recall_f1()
    summary = mean_scores(truth, guesses, empty_score)
    summary["hamming_loss"] = 1 - summary["label_accuracy"]
    summary |= {f"micro_{name}": float(value) for name, value in overall.items()}
    summary |= {f"macro_{name}": float(values.mean()) for name, values in by_label.items()}
    summary["weighted_f1"] = float(ratio(by_label["f1"] @ counts.true, counts.true.sum()))
    by_label |= {"support": counts.true.astype(int), "predicted": counts.predicted.astype(int)}
    if checked is not None:
        with ProgressBar(progress, "Evaluating") as bar:
            ranking_summary, ranking_by_label = _ranking_measures(checked, truth, bar)
        summary, by_label = summary | ranking_summary, by_label | ranking_by_label

    unseen = None
    if training is not None:
        training = match_columns("The training labels", training, truth)
        unseen = FrozenTable(_unseen_labelsets(truth, guesses, training))
    return Evaluation(
        n_rows=truth.n_rows,
        empty_score=empty_score,
        _summary=tuple(summary.items()),
        _by_label=FrozenTable(pl.DataFrame({"label": names, **by_label})),
        _confusions=FrozenTable(_confusions(truth, guesses)),
        _unseen_labelsets=unseen,
        _n_both_empty=int(np.sum(truth._row_lengths() + guesses._row_lengths() == 0)),
    )


def _checked_predictions(predicted: LabelData, n_rows: int) -> Context:
    try:
        guesses = as_context(predicted)
    except InputError as error:
        raise InputError(
            f"In the predictions: {error} If they are probabilities, turn them into labels with "
            "classifiers.ScoreDecoder or scores > 0.5, and pass the probabilities as scores=."
        ) from None
    if guesses.n_rows != n_rows:
        raise InputError(
            f"The predictions have {count_with_noun(guesses.n_rows, 'row')}, and the labels have "
            f"{n_rows:,}. Give both the same rows."
        )
    return guesses


def _ranking_measures(
    scores: Scores, truth: Context, bar: ProgressBar
) -> tuple[dict[str, float], dict[str, Floats]]:
    """The measures of the scores: in all, and for each label."""
    values, is_true = scores.in_order(truth.label_names), truth.to_numpy().view(bool)
    precisions, areas = np.empty((2, truth.n_labels))
    for label in range(truth.n_labels):
        precisions[label], areas[label] = Ranking.of(values[:, label], is_true[:, label])
        bar(label + 1, truth.n_labels)
    defined = areas[~np.isnan(areas)]
    summary = {
        "micro_average_precision": Ranking.of(values, is_true).average_precision,
        "macro_average_precision": float(precisions.mean()),
        "macro_roc_auc": float(defined.mean()) if len(defined) else np.nan,
    }
    by_label = {"average_precision": precisions, "roc_auc": areas}
    return summary | row_ranking_measures(values, is_true), by_label


def _confusions(truth: Context, guesses: Context) -> pl.DataFrame:
    errors: Any = truth.to_sparse() - guesses.to_sparse()
    missed, added = (errors > 0).astype(np.int64), (errors < 0).astype(np.int64)
    pairs = sparse.coo_array(missed.T @ added)
    order = np.lexsort((pairs.col, pairs.row, -pairs.data))
    label, instead, counts = pairs.row[order], pairs.col[order], pairs.data[order]
    names = pl.Series(truth.label_names)
    return pl.DataFrame(
        {
            "label": names.gather(label),
            "predicted": names.gather(instead),
            "count": counts,
            "share": counts / truth.label_counts[label],
        }
    )


def _unseen_labelsets(truth: Context, guesses: Context, training: Context) -> pl.DataFrame:
    names = join_names(truth.label_names, training.label_names)
    parts = [with_labels(each, names).to_sparse() for each in (guesses, truth, training)]
    of_row = Context(sparse.vstack(parts))._labelsets().of_row
    guessed, true, trained = np.split(of_row, [truth.n_rows, 2 * truth.n_rows])
    is_unseen = ~np.isin(guessed, trained)
    table, right = (
        histogram_or_empty(guesses.take(rows))
        for rows in (is_unseen, is_unseen & (guessed == true))
    )
    right = right.rename({"count": "right"})
    table = table.join(right, on="labelset", how="left", maintain_order="left")
    return table.with_columns(pl.col("right").fill_null(0))
