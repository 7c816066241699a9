"""CSV and TSV."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import NamedTuple

import polars as pl

from ..._data.options import ENCODING, Options
from ..._data.tables.forms.baskets import have_ids
from ..._data.tables.names import may_run_on
from ..._data.tables.table import SHORT_COLUMN, Guards, Part, Style, Table, check_size, is_list
from ..._support.errors import InputError
from ..source import Source
from ..spreadsheet_text import unguard_cells, unguard_name
from .body import Body, RaggedError
from .dialects import LINE, QUOTED, Record, dialect_of, with_plain_delimiters
from .header import (
    HEAD_ROWS,
    basket_header,
    build_table,
    find_header,
    holds_baskets,
    may_be_baskets,
    n_filled,
    preamble_note,
)
from .preamble import top_of
from .ragged import columns_that_run_on, do_tags_run_on
from .text import STAND_IN, one_byte_for

_BASKET_ROWS = 2000
"""An item of the first basket may take this many lines to come again."""


class _Parsed(NamedTuple):
    header: list[str] | None
    columns: list[pl.Series]
    records: Callable[[], Iterator[Record]]
    """It goes through the rows again, to find the line of one."""
    style: Style


def read_delimited(source: Source, options: Options, kind: str) -> Table:
    """All cells as text."""
    text = source.text(options.encoding)
    if "\0" in text[:4]:
        raise InputError(f"line 1: this is not text. If it is UTF-16, give {ENCODING}.")
    top = top_of(text, options, kind)
    style = Style(
        delimiter=top.delimiter,
        comments=top.comments,
        bom=source.data.startswith(b"\xef\xbb\xbf"),
        encoding=options.encoding,
        has_row_count=top.n_rows is not None,
    )
    if top.has_header:
        options = replace(options, header=True)
    body = with_plain_delimiters(text[top.end :], top.delimiter)
    table = _read_table(source, body, top.line, style, options)
    if top.n_rows not in (None, table.n_rows):
        raise InputError(
            f"line {top.line - 1}: it says that {top.n_rows:,} rows follow, but {table.n_rows:,} "
            "do. Correct or remove that line, or get the whole file."
        )
    return table


def _read_table(source: Source, text: str, line: int, style: Style, options: Options) -> Table:
    """The table in `text`, which starts at the given line of the file."""
    dialect = dialect_of(text, one_byte_for(style.delimiter))
    head = list(islice(dialect.records(text, 0, line), HEAD_ROWS))
    rows = [record.cells for record in head]
    check_size(0, max(map(len, rows), default=0))
    has_baskets = _has_baskets(Body(dialect, text, 0, line), rows, options)
    start, has_header = (basket_header if has_baskets else find_header)(rows, options)
    first = head[start]
    first_text = text[first.start : first.end]
    style = replace(style, newline="\r\n" if first_text.endswith("\r\n") else "\n")
    if has_header:
        body = Body(dialect, text, first.end, first.line + len(LINE.findall(first_text)))
    else:
        body = Body(dialect, text, first.start, first.line)
    header, below = (first.cells if has_header else None), rows[start + has_header :]
    if has_baskets:
        parsed = _parse_baskets(body, header, below, style, options)
    elif header and _omits_row_names(header, below, first_text):
        parsed = _parse_rows(body, ["", *header], first, replace(style, has_corner=False), options)
    else:
        parsed = _parse_rows(body, header, first, style, options)
    table = _table_of(source, _with_delimiters_restored(parsed), first_text)
    table = _remove_guards(table, parsed.header or [], in_cells=text.find("'", body.start) >= 0)
    notes = preamble_note(rows, start, has_header or has_baskets, f"line {first.line}")
    return replace(table, style=replace(table.style, has_header=has_header), notes=tuple(notes))


def _has_baskets(whole: Body, rows: list[list[str]], options: Options) -> bool:
    if len(rows) == HEAD_ROWS and may_be_baskets(rows):
        rows = [record.cells for record in islice(whole.filled_records(), _BASKET_ROWS)]
    return holds_baskets(rows, options)


def _parse_baskets(
    body: Body, header: list[str] | None, rows: list[list[str]], style: Style, options: Options
) -> _Parsed:
    """A column of ids, if the lines start with any, and one with the list of items."""
    ids: tuple[str, ...] = ()
    if options.id_column or have_ids(rows):
        ids = (header[0] if header and len(header) > 1 else (options.id_column or ["id"])[0],)
    names = [*ids, header[-1] if header and may_run_on(header[-1].strip()) else "items"]
    columns = columns_that_run_on(body.filled_records(), len(names))
    style = replace(style, has_baskets=True, runs_on=True, index=ids)
    return _Parsed(names, columns, body.filled_records, style)


def _parse_rows(
    body: Body, header: list[str] | None, first: Record, style: Style, options: Options
) -> _Parsed:
    names = header or first.cells
    try:
        columns = body.columns(names, options)
    except RaggedError:
        if not (header and do_tags_run_on(header, body.filled_records(), options)):
            raise
        columns = columns_that_run_on(body.filled_records(), len(header))
        return _Parsed(header, columns, body.filled_records, replace(style, runs_on=True))
    return _Parsed(header, columns, partial(body.row_records, names, options), style)


def _with_delimiters_restored(parsed: _Parsed) -> _Parsed:
    """A long delimiter inside quotes was replaced by its stand-in too."""
    delimiter = parsed.style.delimiter
    if one_byte_for(delimiter) == delimiter:
        return parsed
    restored = pl.element().str.replace_all(STAND_IN, delimiter, literal=True)
    columns = [
        c.list.eval(restored)
        if is_list(c)
        else c.str.replace_all(STAND_IN, delimiter, literal=True)
        for c in parsed.columns
    ]
    header = parsed.header and [name.replace(STAND_IN, delimiter) for name in parsed.header]
    return parsed._replace(header=header, columns=columns)


def _table_of(source: Source, parsed: _Parsed, header_text: str) -> Table:
    def locate(row: int) -> str:
        return f"line {next(islice(records(), row, None)).line}"

    header, columns, records, style = parsed
    verbatim = {unguard_name(name.replace('""', '"')) for name in QUOTED.findall(header_text)}
    names = header and list(map(unguard_name, header))
    return build_table(names, columns, Part(source.path, len(columns[0]), locate), style, verbatim)


def _remove_guards(table: Table, header: Sequence[str], *, in_cells: bool) -> Table:
    """The table with its text as it was meant, and a record of where the guards were."""
    plain = {}
    suspects = {n: c for n, c in table.cells.items() if in_cells and _may_have_guards(c)}
    if suspects:
        frame = pl.DataFrame({f"c{at}": column for at, column in enumerate(suspects.values())})
        for name, column in zip(suspects, frame.select(unguard_cells(pl.all())), strict=True):
            if not column.equals(table.cells[name]):
                plain[name] = column.alias("")
    marked = {name.strip() for cell in header if (name := unguard_name(cell)) != cell}
    names = (name for name in table.cells if table.style.header.get(name, name).strip() in marked)
    return replace(
        table,
        cells=table.cells | plain,
        raw_cells={name: table.cells[name] for name in plain},
        style=replace(table.style, guards=Guards(frozenset(names), frozenset(plain))),
    )


def _may_have_guards(column: pl.Series) -> bool:
    if is_list(column):
        return False
    return len(column) > SHORT_COLUMN or "'" in "".join(filter(None, column.to_list()))


def _omits_row_names(header: Sequence[str], rows: Sequence[Sequence[str]], raw: str) -> bool:
    """R's `write.table` gives the column of row names no cell in the header."""
    rows = [row for row in rows if n_filled(row)]
    if not any(row[-1] for row in (header, *rows)):  # Each line ends with a delimiter.
        header, rows = header[:-1], [row[:-1] for row in rows]
    longer = all(len(row) == len(header) + 1 for row in rows)
    distinct = len(rows) > 1 and len({row[0] for row in rows}) == len(rows)
    if longer and header and not raw.startswith('"'):
        # A spare cell may also be a second tag, or follow a comma in a text that lacks its quotes.
        has_tags = may_run_on(header[-1]) and {r[-1] for r in rows} & {r[-2] for r in rows}
        has_ids = "," in raw and (header[0].lower() == "id" or any(r[1][:1] == " " for r in rows))
        longer = not (has_tags or has_ids)
    return (
        longer
        and distinct
        and len(header) > 1
        and all(header)
        and any(row[-1].strip() for row in rows)
    )
