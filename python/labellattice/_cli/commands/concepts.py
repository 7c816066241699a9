"""`labellattice concepts`."""

from __future__ import annotations

import contextlib
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from ..._support.errors import InputError, warn
from ..inputs import Inputs, with_input_options
from ..options import Jobs, MinSupport, Progress, parse_min_support
from ..output import tell
from ..table_output import EMPTY_NAME, announced_separator


@with_input_options
def concepts(
    inputs: Inputs,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="A .parquet, .csv or .jsonl file. By default, CSV on standard output.",
        ),
    ] = None,
    min_support: MinSupport = "0",
    top: Annotated[
        int | None,
        typer.Option("--top", metavar="N", help="Only the best N, in order, with their stability."),
    ] = None,
    by: Annotated[
        str | None,
        typer.Option("--by", metavar="NAME", help="Rank by stability (the default) or support."),
    ] = None,
    min_size: Annotated[
        int | None,
        typer.Option(
            "--min-size",
            metavar="N",
            help="Only concepts with at least N labels. By default 0, or 1 with --top.",
        ),
    ] = None,
    max_size: Annotated[
        int | None,
        typer.Option("--max-size", metavar="N", help="Only concepts with at most N labels."),
    ] = None,
    maximal: Annotated[
        bool,
        typer.Option(
            "--maximal", help="Only concepts that fall below --min-support if any label is added."
        ),
    ] = False,
    extents: Annotated[
        bool, typer.Option("--extents", help="Add each concept's rows (its extent), from row 0.")
    ] = False,
    jobs: Jobs = None,
    progress: Progress = None,
    json: Annotated[bool, typer.Option("--json", help="Print JSON Lines instead of CSV.")] = False,
) -> None:
    """List all the concepts, or the best few.

    A concept is a set of labels that is exactly what some rows have in common. Each line has those
    labels (the intent) and the number of rows (the support). Concepts are written as they are
    found, so memory does not limit their number. A concept's stability is how many rows must be
    removed before it disappears.

    In CSV, | joins the labels of an intent and the rows of an extent; if a name contains it, the
    command takes another separator and says which. A cell that a spreadsheet would run as a
    formula starts with '. Parquet and JSON Lines keep every name exactly.
    """
    from ..._counting import iter_concepts, top_concepts
    from ..._io.concept_export import SEPARATORS, as_text, form_of, save, schema_of
    from ..._io.write_back import check_outputs

    support = parse_min_support(min_support)
    form = form_of(output, json)
    _check_choice(top, by, maximal, support)
    data = inputs.read_stacked()
    to_terminal = sys.stdout is not None and sys.stdout.isatty()
    if output is not None:
        check_outputs(data, [output])
    elif progress is None and to_terminal and top is None:
        progress = False
    separator = announced_separator(data.label_names) if form == "csv" else SEPARATORS[0]
    if form == "csv" and "" in data.label_names:
        warn(EMPTY_NAME)

    given = {"min_size": min_size, "max_size": max_size, "by": by}
    options: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
    options |= {"min_support": support, "extents": extents, "n_jobs": jobs, "progress": progress}
    if top is None:
        batches = iter_concepts(data, maximal=maximal, **options)
    else:
        batches = (piece for piece in top_concepts(data, top, **options).iter_slices())
    schema = schema_of(data.label_names, stability=top is not None, extents=extents)
    with contextlib.closing(batches):
        if output is None:
            for piece in as_text(batches, schema, form, separator, for_terminal=to_terminal):
                # Unbuffered output hides a write that was cut short, so another must follow it.
                print(piece[:-1], end=piece[-1:])
        else:
            save(batches, schema, form, separator, output)


def _check_choice(top: int | None, by: str | None, maximal: bool, min_support: float) -> None:
    if by is not None and top is None:
        raise InputError("--by ranks the concepts for --top. Add --top N, or leave out --by.")
    if maximal and top is not None:
        raise InputError("--top ranks all concepts, not just the maximal ones. Leave one out.")
    if maximal and min_support == 0:
        tell(
            "Without --min-support, only the concept of all labels is maximal. "
            "--min-support 1 gives the labelsets that no other contains."
        )
