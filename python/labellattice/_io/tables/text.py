"""Tables as the content of CSV, TSV and JSON files."""

from __future__ import annotations

import contextlib
import csv
import io
import json
import re
from collections.abc import Iterable
from itertools import chain, product
from typing import Any

import polars as pl

from ..._data.tables.table import Cells, Document, Style, frame_of_cells, is_list
from ..._support.errors import InputError
from ..._support.forks import check_polars_can_run
from ..spreadsheet_text import guard_cells, guard_name
from .documents import document_of

STAND_IN = "\x1f"


def as_text(column: pl.Series) -> pl.Series:
    """Any column as text; lists and records as JSON."""
    check_polars_can_run()
    if not column.dtype.is_nested() and column.dtype != pl.Binary:
        # A cast refuses a duration, and cuts a time of day to whole seconds.
        is_clock = column.dtype in (pl.Duration, pl.Time)
        return column.dt.to_string() if is_clock else column.cast(pl.String)
    texts = (
        None if value is None else json.dumps(value, ensure_ascii=False, default=_json_fallback)
        for value in column.to_list()
    )
    return pl.Series(texts, dtype=pl.String)


def _json_fallback(value: object) -> str:
    return value.hex() if isinstance(value, bytes) else str(value)


def as_flat_column(column: pl.Series) -> pl.Series:
    """The column with cells that CSV and xlsx can hold."""
    simple = column.dtype.is_numeric() or column.dtype in (pl.Boolean, pl.Date, pl.Datetime)
    return column if simple else as_text(column)


def delimited_content(cells: Cells, style: Style) -> bytes:
    """The content of a CSV or TSV file.

    Text that a spreadsheet would run as a formula is guarded. Cells that come from such a file
    stay as they were there.
    """
    check_polars_can_run()
    text = _ragged_lines(cells, style) if style.runs_on else _lines(cells, style)
    if len(style.delimiter.encode()) > 1:
        text = text.replace(STAND_IN, style.delimiter)
    try:
        return ("\ufeff" + text if style.bom else text).encode(style.encoding or "utf-8")
    except UnicodeError as error:
        raise InputError(f"it cannot be encoded like its input ({error}). Convert that.") from None


def one_byte_for(delimiter: str) -> str:
    """Parsers take a delimiter of one byte, so that a longer one needs a stand-in."""
    return delimiter if len(delimiter.encode()) == 1 else STAND_IN


def _ragged_lines(cells: Cells, style: Style) -> str:
    """Each line ends with the items of its list. Any column that was added comes before that."""
    name = next(name for name in reversed(cells) if is_list(cells[name]))
    others = {other: column for other, column in cells.items() if other != name}
    if not style.has_header and len(others) > len(style.index):
        raise InputError("baskets have no room for another column. Write a file for each part.")
    delimiter = one_byte_for(style.delimiter)
    rows = zip(*(column.to_list() for column in (*others.values(), cells[name])), strict=True)
    records: Iterable[list[Any]] = ([*first, *items] for *first, items in rows)
    if style.has_header:
        records = chain([[_header_name(each, style) for each in (*others, name)]], records)
    if delimiter != style.delimiter:
        # The writer quotes a cell for the stand-in, and not for the long delimiter itself.
        records = (
            [c.replace(style.delimiter, delimiter) if isinstance(c, str) else c for c in record]
            for record in records
        )
    lines = io.StringIO()
    csv.writer(lines, delimiter=delimiter, lineterminator=style.newline).writerows(records)
    return style.comments + lines.getvalue()


def _lines(cells: Cells, style: Style) -> str:
    delimiter = one_byte_for(style.delimiter)
    frame = pl.DataFrame(
        {f"c{at}": as_flat_column(column) for at, column in enumerate(cells.values())}
    )
    if style.guards is None:
        frame = frame.with_columns(guard_cells(pl.col(pl.String)))
    # With a header all in quotes, the reader knows that the file has quoting.
    tabs = frame.select(pl.col(pl.String).str.contains("\t").any())
    quote_all = style.delimiter == "\t" and tabs.width > 0 and any(tabs.row(0))
    if frame.width == 1:
        # An empty line at the end would not be a row.
        frame = frame.cast(pl.String).fill_null("")
    else:
        frame = frame.with_columns(pl.col(pl.String).replace("", None))
    quoting: Any = "necessary"
    if delimiter == STAND_IN:
        texts = pl.col(pl.String).str.replace_all(style.delimiter, STAND_IN, literal=True)
        frame = frame.with_columns(texts)
        # Other programs split at a long delimiter and know no quotes, so none is added in vain.
        needed = frame.select(pl.col(pl.String).str.contains(f"[\r\n{STAND_IN}]").any())
        quoting = "necessary" if needed.width and any(needed.row(0)) else "never"
    text = frame.write_csv(
        include_header=False,
        separator=delimiter,
        line_terminator=style.newline,
        quote_style=quoting,
    )
    if style.has_header:
        names = [_header_name(name, style).replace(style.delimiter, delimiter) for name in cells]
        # One row would not show that the header is short, and not the row long.
        if not style.has_corner and frame.height > 1 and names[0] == "":
            del names[0]
        header = [_header_cell(name, delimiter, quote_all) for name in names]
        text = delimiter.join(header) + style.newline + text
    count = f"{frame.height}{style.newline}" if style.has_row_count else ""
    return style.comments + count + text


def _header_name(name: str, style: Style) -> str:
    cell = style.header.get(name, name)
    if style.guards is None:
        return guard_name(cell)
    return "'" + cell if name in style.guards.names else cell


def guard_like_source(name: str, column: pl.Series, style: Style) -> pl.Series:
    """New cells for a column of a CSV or TSV file, with guards if that column has any."""
    if style.guards is None or column.dtype != pl.String:
        return column
    text = pl.col("text")
    # The reader would take a leading apostrophe of the text itself for a guard.
    wanted = text.str.starts_with("'") | (name in style.guards.columns)
    cells = column.to_frame("text").select(pl.when(wanted).then(guard_cells(text)).otherwise(text))
    return cells.to_series().alias("")


def _header_cell(name: str, delimiter: str, quote: bool) -> str:
    plain = re.fullmatch(r'([^\s\ufeff"](?:[^"\r\n]*[^\s"])?)?', name)
    if plain and not quote and not set(name) & {delimiter, *",;|\t"}:
        return name
    return '"' + name.replace('"', '""') + '"'


def json_content(cells: Cells, style: Style) -> bytes:
    """One object a line, or a document like the one that was read."""
    frame = frame_of_cells(
        {name: as_text(c) if "Binary" in str(c.dtype) else c for name, c in cells.items()}
    )
    if not style.json_columns and style.document in (None, Document()):
        return (frame.write_json() + "\n" if style.document else frame.write_ndjson()).encode()
    rows = json.loads(frame.write_json())
    for row, name in product(rows, style.json_columns & cells.keys()):
        if isinstance(row[name], str) and row[name].startswith(("[", "{")):
            with contextlib.suppress(ValueError):
                row[name] = json.loads(row[name])
    values = rows if style.document is None else [document_of(rows, style.document)]
    return "".join(json.dumps(value, ensure_ascii=False) + "\n" for value in values).encode()
