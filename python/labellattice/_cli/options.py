"""Options that several commands take."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Annotated

import typer

from .._support.errors import InputError

Json = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
Jobs = Annotated[
    int | None,
    typer.Option("--jobs", "-j", metavar="N", help="Use N threads, by default all cores."),
]
Seed = Annotated[
    int, typer.Option("--seed", metavar="N", min=0, help="The seed of the random choices.")
]
Plot = Annotated[
    Path | None, typer.Option("--plot", metavar="FILE", help="Draw to an SVG, PNG or PDF file.")
]
Progress = Annotated[
    bool | None,
    typer.Option("--progress/--no-progress", help="Force the progress bar on or off."),
]
EmptyScore = Annotated[
    int,
    typer.Option(
        "--empty-score",
        metavar="0|1",
        min=0,
        max=1,
        help="The Jaccard and F1 of a row that has no label and is predicted to have none.",
    ),
]
MinSupport = Annotated[
    str,
    typer.Option(
        "--min-support",
        metavar="N",
        help="Only concepts with at least N rows, or with a share of them such as 5%.",
    ),
]


def parse_min_support(text: str) -> int | float:
    """A number of rows as an int, or a percentage as a float share."""
    if re.fullmatch(r"[0-9]{1,30}", text):
        return int(text)
    if re.fullmatch(r"([0-9]+\.?[0-9]*|\.[0-9]+)%", text) and float(text[:-1]) <= 100:
        return float(text[:-1] + "e-2")
    raise InputError(
        f'--min-support is "{text}". Give a number of rows, such as 10, or a share, such as 5%.'
    )
