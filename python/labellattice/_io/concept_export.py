"""Writes batches of concepts one at a time, so that memory stays bounded."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

import polars as pl
from polars.io.plugins import register_io_source

from .._data.context import Names
from .._support.atomic import atomic_write
from .._support.errors import InputError
from .spreadsheet_text import guard_table

SEPARATORS = "|;,^~"
_FORMS = {".parquet": "parquet", ".csv": "csv", ".jsonl": "jsonl", ".ndjson": "jsonl"}


def form_of(path: Path | None, json: bool) -> str:
    """The format that a file's name, or else `--json`, asks for."""
    if path is None:
        return "jsonl" if json else "csv"
    form = _FORMS.get(path.suffix.lower())
    if form is None or (json and form != "jsonl"):
        endings = ".jsonl, or leave out --json" if json else ".parquet, .csv or .jsonl"
        raise InputError(f"Cannot write concepts to {path}. End its name in {endings}.")
    return form


def separator_for(names: Names) -> str:
    """What joins the labels in a CSV cell: the first separator that no name contains."""
    for separator in SEPARATORS:
        if not any(separator in name for name in names):
            return separator
    raise InputError(
        f"The label names use all of {' '.join(SEPARATORS)}, so a CSV cell cannot keep them "
        "apart. Write Parquet or JSON Lines."
    )


def as_text(batches: Iterator[pl.DataFrame], names: Names, form: str) -> Iterator[str]:
    """The pieces of a CSV or JSON Lines file."""
    if form == "jsonl":
        yield from (batch.write_ndjson() for batch in batches)
        return
    joined = pl.col("intent").cast(pl.List(pl.String)).list.join(separator_for(names))
    yield "intent,support\n"
    for batch in batches:
        yield guard_table(batch.with_columns(joined)).write_csv(include_header=False)


def save(batches: Iterator[pl.DataFrame], names: Names, form: str, path: Path) -> None:
    with atomic_write(path) as temporary:
        if form == "parquet":
            schema = pl.Schema({"intent": pl.List(pl.Enum(names)), "support": pl.Int64()})
            register_io_source(lambda *_: batches, schema=schema).sink_parquet(temporary)
        else:
            with temporary.open("w", encoding="utf-8", newline="") as file:
                file.writelines(as_text(batches, names, form))
