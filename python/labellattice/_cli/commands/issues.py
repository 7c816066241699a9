"""`labellattice issues`."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..._support.errors import InputError
from ..._support.wording import count_with_noun
from ..inputs import Inputs, with_input_options
from ..options import Jobs, Json, Progress, Seed
from ..output import print_json, tell

if TYPE_CHECKING:
    import polars as pl

    from ..._data.dataset import Dataset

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
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="Write a table, as CSV, TSV, xlsx, Parquet or JSON Lines.",
        ),
    ] = None,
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
    if output:
        _check_output(output, data, scores)
    texts, checked, labels = text_of(data, text), None, data.context
    if scores:
        with prefix_errors_with(scores):
            checked, labels = read_scores(scores, data, inputs.encoding).beside(data, None)
    found = find_label_issues(
        labels, scores=checked, random_state=seed, n_jobs=jobs, progress=progress
    )
    data = data._replace(context=labels._with_row_names(data.context._row_names))

    if output:
        table = review_table(found.head(top or len(data)), data, texts)
        _write(table, output.expanduser())
        tell(f"Wrote {count_with_noun(table.height, 'row')} to {output}, the most suspect first.")
    shown = review_table(found.head(top or _PRINTED_ROWS), data, texts)
    if json:
        print_json({"n_rows": len(data), "issues": shown})
    elif not output:
        print(
            f"The most suspect rows, {shown.height:,} of {len(data):,}, counted from 0. "
            f"A score is the odds of a mistake.\n\n{review_text(shown)}"
        )


def _check_output(path: Path, data: Dataset, scores: Path | None) -> None:
    from ..._io.formats.names import TABLES, format_to_write
    from ..destinations import check_files

    read = (*data._origin.files, *([scores.expanduser()] if scores else []))
    check_files(data._replace(origin=replace(data._origin, files=read)), [path], None)
    if format_to_write(path) not in TABLES:
        raise InputError(
            f"Cannot write issues to {path}. End its name in .csv, .tsv, .xlsx, .parquet or .jsonl."
        )


def _write(table: pl.DataFrame, path: Path) -> None:
    from ..._data.tables.table import Document, Style
    from ..._io.formats.names import format_to_write
    from ..._io.source import prefix_errors_with, split_name
    from ..._io.tables.writing import table_content
    from ..._io.writing import save

    kind = str(format_to_write(path))
    style = Style(
        delimiter="\t" if kind == "tsv" else ",",
        document=Document() if split_name(path).suffix.lower() == ".json" else None,
    )
    with prefix_errors_with(path):
        content = table_content(table.to_dict(), kind, style)
    save({path: content})
