"""`labellattice report`."""

from __future__ import annotations

import itertools
import os
from dataclasses import fields
from pathlib import Path
from typing import Annotated

import typer

from ..inputs import (
    Inputs,
    parse_label_columns,
    parse_label_names,
    public_data_files,
    with_input_options,
)
from ..options import Json, Progress
from ..output import print_json, tell
from ..side_by_side import read_by_name


@with_input_options
def report(
    inputs: Inputs,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="The page to write. By default report.html, numbered if that name is taken.",
        ),
    ] = None,
    progress: Progress = None,
    json: Json = False,
) -> None:
    """Explain the data on one HTML page: what to fix first, then the measures and figures.

    Several files give a comparison. --json prints the findings, and writes a page only with -o.
    """
    from ..._io.write_back import check_outputs
    from ..._report.result import build_report, check_number_of_data_sets, check_page_path

    path = output or unused_path("report")
    check_page_path(path)
    check_number_of_data_sets(len(inputs.paths))
    data_sets = read_by_name(inputs)
    for data in data_sets.values():
        check_outputs(data, [path])
    files = zip(data_sets, dict.fromkeys(inputs.paths), strict=True)
    result = build_report(
        data_sets, {name: _code_to_read(inputs, file) for name, file in files}, progress
    )
    saved = output or not json
    if saved:
        result.save(path)
    if json:
        print_json({"findings": result.findings})
    else:
        print(result, flush=True)
    if saved:
        tell(f"Wrote {path}. Open it in a browser.")


def unused_path(stem: str) -> Path:
    """A name for a page in the current folder that no file has."""
    numbered = (f"{stem}-{number}.html" for number in itertools.count(2))
    names = itertools.chain([f"{stem}.html"], numbered)
    return Path(next(name for name in names if not os.path.lexists(name)))


def _code_to_read(inputs: Inputs, file: str) -> str:
    """The Python that reads a file as the command did."""
    if public_data_files(file):
        return f"ll.datasets.fetch({file!r})"
    options = {field.name: getattr(inputs, field.name) for field in fields(inputs)}
    del options["files"]
    options["label_columns"] = parse_label_columns(inputs.label_columns)
    options["label_names"] = parse_label_names(inputs.label_names)
    given = [f", {name}={value!r}" for name, value in options.items() if value is not None]
    return f"ll.read({file!r}{''.join(given)})"
