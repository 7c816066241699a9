"""Writes batches of concepts one at a time, so that memory stays bounded."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import polars as pl
from polars.io.plugins import register_io_source

from .._data.context import Names
from .._support.atomic import atomic_write
from .._support.display import CONTROL_CHARACTERS, printable
from .._support.errors import InputError
from .spreadsheet_text import guard_table

SEPARATORS = "|;,^~"
_FORMS = {".parquet": "parquet", ".csv": "csv", ".jsonl": "jsonl", ".ndjson": "jsonl"}
# JSON itself escapes only those below the space.
_JSON_ESCAPES = {code: f"\\u{code:04x}" for code in CONTROL_CHARACTERS if code > ord(" ")}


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


def schema_of(names: Names, *, stability: bool, extents: bool) -> pl.Schema:
    """The columns of the batches, which a file has even if there is no batch."""
    schema = pl.Schema({"intent": pl.List(pl.Enum(names)), "support": pl.Int64()})
    if stability:
        schema["stability"] = pl.Int64()
    if extents:
        schema["extent"] = pl.List(pl.Int64)
    return schema


def as_text(
    batches: Iterator[pl.DataFrame],
    schema: pl.Schema,
    form: str,
    separator: str,
    *,
    for_terminal: bool = False,
) -> Iterator[str]:
    """The pieces of a CSV or JSON Lines file. A terminal gets control characters spelt out."""
    if form == "jsonl":
        pieces = (batch.write_ndjson() for batch in batches)
        yield from (piece.translate(_JSON_ESCAPES) if for_terminal else piece for piece in pieces)
        return
    joined = pl.col("intent").cast(pl.List(pl.String)).list.join(separator)
    if for_terminal:
        controls = list(map(chr, CONTROL_CHARACTERS))
        joined = joined.str.replace_many(controls, list(map(printable, controls)))
    columns = [joined]
    if "extent" in schema:
        columns.append(pl.col("extent").cast(pl.List(pl.String)).list.join(separator))
    yield ",".join(schema) + "\n"
    for batch in batches:
        yield guard_table(batch.with_columns(columns)).write_csv(include_header=False)


def save(
    batches: Iterator[pl.DataFrame], schema: pl.Schema, form: str, separator: str, path: Path
) -> None:
    with atomic_write(path) as temporary:
        if form == "parquet":
            _write_parquet(batches, schema, temporary)
        else:
            with temporary.open("w", encoding="utf-8", newline="") as file:
                file.writelines(as_text(batches, schema, form, separator))


def _write_parquet(batches: Iterator[pl.DataFrame], schema: pl.Schema, path: Path) -> None:
    stopped, searching = threading.Event(), threading.Lock()

    def until_stopped(*_: object) -> Iterator[pl.DataFrame]:
        while True:
            with searching:
                if stopped.is_set() or (batch := next(batches, None)) is None:
                    return
            yield batch

    concepts = register_io_source(until_stopped, schema=schema)
    # Python handles signals in the main thread, which the sink would hold until the search ends.
    with path.open("wb") as file, ThreadPoolExecutor(1) as pool:
        try:
            pool.submit(concepts.sink_parquet, file).result()
        except pl.exceptions.ComputeError as error:
            _, is_from_system, reason = str(error).partition("underlying IO error: ")
            if is_from_system:
                raise OSError(reason) from error
            raise
        finally:
            stopped.set()
            # A failed sink does not wait for its source, which cannot be closed while it runs.
            searching.acquire()
            searching.release()
