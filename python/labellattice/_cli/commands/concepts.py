"""`labellattice concepts`."""

from __future__ import annotations

import contextlib
import sys
from pathlib import Path
from typing import Annotated

import typer

from ..inputs import Inputs, with_input_options
from ..options import Jobs, MinSupport, Progress, parse_min_support
from ..output import tell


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
    jobs: Jobs = None,
    progress: Progress = None,
    json: Annotated[bool, typer.Option("--json", help="Print JSON Lines instead of CSV.")] = False,
) -> None:
    """List the intent and support of every concept, in any order and in bounded memory."""
    from ..._counting import iter_concepts
    from ..._io.concept_export import SEPARATORS, as_text, form_of, save, separator_for
    from ..._io.write_back import check_outputs

    support = parse_min_support(min_support)
    form = form_of(output, json)
    data = inputs.read_stacked()
    names = data.label_names
    to_terminal = sys.stdout is not None and sys.stdout.isatty()
    if output is not None:
        check_outputs(data, [output])
    elif progress is None and to_terminal:
        progress = False
    if form == "csv" and (separator := separator_for(names)) != SEPARATORS[0]:
        tell(f'A label has "{SEPARATORS[0]}" in its name, so "{separator}" joins the labels.')
    batches = iter_concepts(data, min_support=support, n_jobs=jobs, progress=progress)
    with contextlib.closing(batches):
        if output is None:
            for piece in as_text(batches, names, form, for_terminal=to_terminal):
                # Unbuffered output hides a write that was cut short, so another must follow it.
                print(piece[:-1], end=piece[-1:])
        else:
            save(batches, names, form, output)
