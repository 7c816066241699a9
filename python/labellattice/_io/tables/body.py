"""The rows of a text table. Polars parses them, after the standard library if they are untidy."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import polars as pl

from ..._data.options import FORM, Options
from ..._data.tables.names import may_run_on, suggests_labels
from ..._data.tables.table import check_size
from ..._support.errors import InputError
from ..._support.wording import count_with_noun
from .dialects import Dialect, Record
from .header import n_filled
from .text import STAND_IN


class RaggedError(InputError):
    """A row has more or fewer cells than the header."""


@dataclass(frozen=True)
class Body:
    """The text below the header: all from the offset `start` on, which is on the given line."""

    dialect: Dialect
    text: str
    start: int = 0
    line: int = 1

    def filled_records(self) -> Iterator[Record]:
        records = self.dialect.records(self.text, self.start, self.line)
        return (record for record in records if n_filled(record.cells))

    def row_records(self, header: Sequence[str], options: Options) -> Iterator[Record]:
        """The records that are rows, each as wide as the header."""
        width, least = len(header), _least_cells(header, options)
        empty_lines: list[Record] = []
        for record in self.dialect.records(self.text, self.start, self.line):
            cells = record.cells
            if len(cells) < 2 and not self.text[record.start : record.end].strip():
                # With one column, an empty line is a row unless it ends the file.
                if width == 1:
                    empty_lines.append(replace(record, cells=[""]))
                continue
            if len(cells) != width:
                if not n_filled(cells):
                    continue
                if len(cells) < least or n_filled(cells[width:]):
                    raise _ragged_error(record, header, self.dialect.delimiter)
                record = replace(record, cells=(cells + [""] * width)[:width])
            yield from empty_lines
            empty_lines.clear()
            yield record

    def columns(self, header: Sequence[str], options: Options) -> list[pl.Series]:
        """All cells as text."""
        frame = _parse_directly(self.text[self.start :], self.dialect, len(header))
        if frame is None:
            frame = _tidy_and_parse(self.row_records(header, options), len(header))
        return frame.get_columns()


def _read(data: bytes, width: int, delimiter: str = ",", quoted: bool = True) -> pl.DataFrame:
    # Our own header goes first, or Polars would try to unpack text that looks compressed.
    names = delimiter.join(f"c{at}" for at in range(width)).encode()
    quote = '"' if quoted else None
    return pl.read_csv(
        names + b"\n" + data, separator=delimiter, quote_char=quote, infer_schema=False
    )


def _parse_directly(body: str, dialect: Dialect, width: int) -> pl.DataFrame | None:
    """The cells, unless the text is untidy in a way that Polars would refuse or pass over."""
    body = body.rstrip("\r\n")
    delimiter, n_lines = dialect.delimiter, body.count("\n") + 1
    odd = dialect.padded or body.count("\r") != body.count("\r\n") or delimiter.isalnum()
    if odd or width == 1 or n_lines * width > 2 * len(body):
        return None
    n_delimiters = body.count(delimiter)
    check_size(min(n_lines, n_delimiters // (width - 1)), width)
    try:
        frame = _read(f"{body}\n".encode(), width, delimiter, dialect.quoted)
    except pl.exceptions.PolarsError:
        return None
    # Polars pads a short row silently, so the delimiters are counted to find one.
    if '"' in body:
        inside = frame.select(pl.all().str.count_matches(delimiter, literal=True).sum())
        n_delimiters -= sum(inside.row(0))
    return frame if n_delimiters == frame.height * (width - 1) else None


def _least_cells(header: Sequence[str], options: Options) -> int:
    """How many cells a row needs. It may leave out unnamed columns, and empty slots for tags."""
    names = [name.strip() for name in header]
    while names and not names[-1]:
        names.pop()
    stems = [re.sub("[ _.-]*[0-9]+$", "", name) for name in names]
    if options.form == "slots":
        return 1
    if stems and stems.count(stems[-1]) > 1 and may_run_on(f"{stems[-1].removesuffix('s')}s"):
        return stems.index(stems[-1]) + 1
    return len(names)


def _ragged_error(record: Record, header: Sequence[str], delimiter: str) -> InputError:
    width, n_cells = len(header), len(record.cells)
    remedy = "If this is the last row, the file may be cut short."
    if n_cells > width:
        held = "the delimiter" if delimiter == STAND_IN else repr(delimiter)
        remedy = f"Quote a cell that holds {held}."
    if n_cells > width and may_run_on(header[-1].strip()):
        remedy += f' If the further cells are more tags, give {FORM} "slots".'
    elif not any(name.lower() == "id" or suggests_labels(name) for name in header):
        remedy += f' If each line is a list of items, give {FORM} "baskets".'
    return RaggedError(
        f"line {record.line}: the table has {count_with_noun(width, 'column')}, "
        f"but this row has {n_cells:,}. {remedy}"
    )


def _tidy_and_parse(records: Iterator[Record], width: int) -> pl.DataFrame:
    tidy = io.StringIO()
    writer = csv.writer(tidy)
    for n_rows, record in enumerate(records):
        check_size(n_rows, width)
        writer.writerow(record.cells)
    return _read(tidy.getvalue().encode(), width)
