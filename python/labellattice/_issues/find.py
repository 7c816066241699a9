"""`find_label_issues`."""

from __future__ import annotations

from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from .._data.context import Context, LabelData, as_context
from .._evaluation.matching import check_row_order
from .._evaluation.scores import checked_scores
from .._support.errors import InputError, TooLargeError
from .._support.forks import check_polars_can_run
from .._support.options import RandomState, resolve_seed, resolve_threads
from .._support.progress import ProgressBar
from .._support.wording import count_with_noun
from .edits import Edits, Suggestions
from .models import LabelModels
from .stems import NO_LABEL

MAX_LABELS = 100_000
# More folds take longer, and rank the rows no better.
_FOLDS = 3


def find_label_issues(
    labels: LabelData,
    *,
    scores: Any = None,
    random_state: RandomState = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> pl.DataFrame:
    """Rank the rows by how likely it is that one of their labels is missing or wrong.

    A row is suspect if adding, removing or replacing one label would make it much more like the
    other rows, and fit its scores better. Nothing is changed: the result is a list to review.

    A row's score is the sum of the odds of all its edits. For an edit from the labelset S to T:

    1. Logistic models of each label given the row's other labels, fitted on the other two of three
       folds, give the odds m of T against S.
    2. The numbers of rows with exactly those labelsets correct the odds to
       (count(T) + 1 + m) / (count(S) + 1 / m).
    3. `scores` multiply that by r ** 0.7 for an added label, and divide it for a removed label,
       where r is the odds of the label's score over the odds of its share of the rows.
    4. The result is multiplied by the assumed chance of the mistake: 0.05 for a missing label, and
       0.02 times the label's share of all assignments for a label to replace. For a label to
       remove it is the latter times the mean number of labels in a row.

    Args:
        labels: Any label data.
        scores: A model's probabilities for rows that it was not trained on, as from
            cross-validation: an array of rows × labels, or a table with a column for each label.
            Without them, only the labels are used.
        random_state: A seed or a NumPy generator, for the folds in which the rows are judged.
        n_jobs: The number of threads; `None` is all cores. The result does not depend on it.
        progress: Whether to show a bar. `None` shows one when the work is long.

    Returns:
        One line for each row, the most suspect first. `row` is its position, and `score` the odds
        that it is one edit from its true labels. `add` and `remove` are the likeliest edit: each
        is a label or null, and with both, one replaces the other.

    Raises:
        TooLargeError: The rows use over 100,000 labels.

    Examples:
        >>> photos = [{"beach", "sea"}] * 30 + [{"hill", "snow"}] * 30 + [{"beach"}]
        >>> find_label_issues(photos, random_state=0).select("row", "add", "remove").row(0)
        (60, 'sea', None)
    """
    check_polars_can_run()
    seed, threads = resolve_seed(random_state), resolve_threads(n_jobs)
    context, values = as_context(labels), None
    if scores is not None:
        check_row_order("The scores", scores, labels)
        checked, context = checked_scores(scores).align_with(labels, None)
        values = checked.values
    used = np.flatnonzero(context.label_counts)
    context = context._with_row_names(None)._select_at(used)
    _check_size(context, has_scores=values is not None)

    edits = Edits(context, None if values is None else lambda rows: values[rows][:, used])
    folds = np.random.default_rng(seed).permutation(context.n_rows) % _FOLDS
    found: list[Suggestions] = []
    n_done = 0
    with ProgressBar(progress, "Finding label issues") as bar:
        for fold in range(min(_FOLDS, context.n_rows)):
            models = LabelModels(context.take(folds != fold), threads)
            for batch in edits.suggest(np.flatnonzero(folds == fold), models):
                found.append(batch)
                n_done += len(batch.rows)
                bar(n_done, context.n_rows)

    rows, odds, added, removed = map(np.concatenate, zip(*found, strict=True))
    names = {"add": _names_at(added, context), "remove": _names_at(removed, context)}
    table = pl.DataFrame({"row": rows, "score": odds, **names})
    return table.sort("score", "row", descending=[True, False])


def _check_size(labels: Context, *, has_scores: bool) -> None:
    if labels.n_rows < 2:
        raise InputError(
            f"The data has {count_with_noun(labels.n_rows, 'row')}, and a row is judged by the "
            "others. Give more rows."
        )
    if labels.n_labels == 0:
        raise InputError("No row has a label, so there is nothing to judge. Give labelled rows.")
    if labels.n_labels == 1 and not has_scores:
        raise InputError(
            f'The rows use only the label "{labels.label_names[0]}", and there is no other to '
            "judge it by. Give a model's scores for it."
        )
    if labels.n_labels > MAX_LABELS:
        raise TooLargeError(
            f"The rows use {labels.n_labels:,} labels, and the limit for finding issues is "
            f"{MAX_LABELS:,}. Keep the commonest, with data.select(names)."
        )


def _names_at(positions: NDArray[np.int64], labels: Context) -> pl.Series:
    return pl.Series(labels.label_names).gather(pl.Series(positions).replace(NO_LABEL, None))
