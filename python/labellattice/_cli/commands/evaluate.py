"""`labellattice evaluate`."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..._support.errors import InputError
from ..._support.wording import count_with_noun
from ..inputs import Inputs, with_input_options
from ..options import EmptyScore, Json, Plot, Progress
from ..output import print_json, tell

if TYPE_CHECKING:
    from ..._data.context import Context, Names
    from ..._data.dataset import Dataset
    from ..._evaluation.scores import Scores


@with_input_options
def evaluate(
    inputs: Inputs,
    tune: Annotated[
        tuple[str, Path] | None,
        typer.Option(
            metavar="FILE SCORES",
            help="Learn how best to turn scores into labels from these validation labels and "
            "their scores.",
        ),
    ] = None,
    metric: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="What to tune for: f1 (the default), jaccard, subset, micro_f1 or macro_f1.",
        ),
    ] = None,
    threshold: Annotated[
        float | None,
        typer.Option(
            metavar="P", help="Without --tune, predict labels that score above P. 0.5 by default."
        ),
    ] = None,
    train: Annotated[
        str | None, typer.Option(metavar="FILE", help="The labels that the model was trained on.")
    ] = None,
    empty_score: EmptyScore = 1,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Write the predicted labels."),
    ] = None,
    plot: Plot = None,
    progress: Progress = None,
    json: Json = False,
) -> None:
    """Turn a model's scores into labels, and measure them: evaluate FILE SCORES.

    FILE has the true labels. SCORES is a CSV, Parquet or .npy file with a row of probabilities for
    each of its rows, and a column for each label. The options for reading apply to the files of
    labels, and --encoding to the scores too.
    """
    from ..._data.context import Context
    from ..._evaluation.evaluate import evaluate as evaluation_of
    from ..._evaluation.files import read_scores
    from ..._io import write
    from ..._support.atomic import all_or_none
    from ..destinations import check_files

    _check_options(inputs, tune is not None, metric, threshold)
    *files, scores_path = inputs.files
    data = replace(inputs, files=files).read_stacked()
    training = None if train is None else replace(inputs, files=[train]).read_stacked()
    validation = None if tune is None else replace(inputs, files=[tune[0]]).read_stacked()
    read = [path for each in (data, training, validation) if each for path in each._origin.files]
    read += [Path(path).expanduser() for path in (scores_path, *(tune or ())[1:])]
    sources = data._replace(origin=replace(data._origin, files=tuple(read)))
    check_files(sources, [output] if output else [], plot)

    trained = training.context if training else None
    # Where tags leave out a label, these tell what the columns of the scores are.
    other = training or validation
    given = read_scores(Path(scores_path), data, inputs.encoding)
    scores, truth = _align(given, Path(scores_path), data, other.context if other else None)
    if tune is None or validation is None:
        threshold = 0.5 if threshold is None else threshold
        rule = f"the labels that score above {threshold:g}"
        predicted = Context(scores.values > threshold, label_names=scores.names)
    else:
        from ...classifiers._score_decoder import ScoreDecoder, empty_never_scores

        metric = metric or "f1"
        never_empty = empty_never_scores(metric, empty_score)
        decoder = ScoreDecoder(metric, never_empty=never_empty, progress=progress)
        held_out = read_scores(tune[1], validation, inputs.encoding)
        ordered, their_labels = _align(held_out, tune[1], validation, trained or truth)
        _check_one_order(
            given, held_out, (truth if given.names is None else their_labels).label_names
        )
        decoder.fit(ordered, their_labels, training_labels=trained)
        rule = decoder.rule_
        predicted = Context(decoder.predict(scores), label_names=decoder.label_names_)
    result = evaluation_of(
        truth,
        predicted,
        scores=scores,
        training_labels=trained,
        empty_score=empty_score,
        progress=progress,
    )
    tell(f"Predicting {rule}.")
    with all_or_none():
        if plot:
            from ..._figures.saving import save

            save(result.plot(), plot)
        if output:
            write(predicted._with_row_names(data.context._row_names), output)
    if output:
        tell(f"Wrote the predictions for {count_with_noun(len(data), 'row')} to {output}.")
    if json:
        fields = ("n_rows", "empty_score", "summary", "by_label", "confusions", "unseen_labelsets")
        print_json({"rule": rule} | {field: getattr(result, field) for field in fields})
    else:
        print(result)


def _check_options(
    inputs: Inputs, tuned: bool, metric: str | None, threshold: float | None
) -> None:
    if len(inputs.files) < 2:
        raise InputError("Give the true labels and then the scores: evaluate FILE SCORES.")
    if metric is not None and not tuned:
        raise InputError("--metric says what to tune for. Add --tune FILE SCORES, or drop it.")
    if threshold is not None and tuned:
        raise InputError("--tune finds its own rule. Drop either it or --threshold.")
    if threshold is not None and not 0 <= threshold <= 1:
        raise InputError(f"--threshold is {threshold}. Give a number from 0 to 1.")


def _align(
    scores: Scores, path: Path, data: Dataset, training: Context | None
) -> tuple[Scores, Context]:
    from ..._io.source import prefix_errors_with

    with prefix_errors_with(path):
        return scores.align_with(data, training)


def _check_one_order(first: Scores, second: Scores, label_names: Names) -> None:
    """Both files come from one model, so columns without names may be in the other's order."""
    for bare, table in ((first, second), (second, first)):
        if bare.are_by_position(label_names) and table.names_in_other_order(label_names):
            raise InputError(
                "One file of scores does not name its columns, and the other has them in another "
                "order than the labels. Give both a header."
            )
