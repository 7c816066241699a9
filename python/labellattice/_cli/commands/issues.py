"""`labellattice issues`."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from ..._support.wording import count_with_noun
from ..inputs import Inputs, with_input_options
from ..options import Jobs, Json, Progress, Seed
from ..output import print_json, tell
from ..table_output import TableOutput, TablePath

_PRINTED_ROWS = 20


@with_input_options
def issues(
    inputs: Inputs,
    scores: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="A model's out-of-sample probabilities for these rows, as CSV, Parquet or .npy.",
        ),
    ] = None,
    top: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=1, help="How many rows. By default it prints 20, and -o writes all."
        ),
    ] = None,
    text: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="The column to show. By default the longest text."),
    ] = None,
    output: TablePath = None,
    seed: Seed = 0,
    jobs: Jobs = None,
    progress: Progress = None,
    json: Json = False,
) -> None:
    """List the rows whose labels look wrong, with an edit for each. It changes nothing."""
    from ..._evaluation.files import read_scores
    from ..._io.source import prefix_errors_with
    from ..._issues.find import find_label_issues
    from ..._issues.review import review_table, review_text, text_of

    data = inputs.read_stacked(reserved=[] if text is None else [text])
    top = top and min(top, len(data))
    texts, checked, labels = text_of(data, text), None, data.context
    if scores:
        with prefix_errors_with(scores):
            checked, labels = read_scores(scores, data, inputs.encoding).align_with(data, None)
        # The scores may name the labels, and their file is one more that must not be replaced.
        data = data._replace(
            context=labels._with_row_names(data.context._row_names),
            origin=replace(data._origin, files=(*data._origin.files, scores.expanduser())),
        )
    file = TableOutput(output, data) if output else None
    found = find_label_issues(
        labels, scores=checked, random_state=seed, n_jobs=jobs, progress=progress
    )

    if file:
        table = review_table(found.head(top or len(data)), data, texts)
        file.write(table)
        tell(f"Wrote {count_with_noun(table.height, 'row')} to {output}, the most suspect first.")
        if not json:
            return
    shown = review_table(found.head(top or _PRINTED_ROWS), data, texts)
    if json:
        print_json({"n_rows": len(data), "issues": shown})
    else:
        print(
            f"The most suspect rows, {shown.height:,} of {len(data):,}, counted from 0. "
            f"A score is the odds of a mistake.\n\n{review_text(shown)}"
        )
