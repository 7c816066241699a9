"""CSV and TSV. Polars parses them; the standard library looks at the top and at untidy files."""

from __future__ import annotations

import contextlib
import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

import polars as pl

from ..._support.errors import InputError
from ..options import DELIMITER, Options
from ..source import Source
from ..spreadsheet_text import unguard_cells, unguard_name
from .header import HEAD_ROWS, build_table, find_header, n_filled, preamble_note, suggests_labels
from .table import SHORT_COLUMN, Guards, Part, Style, Table, check_size

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_QUOTED = re.compile(r'"((?:[^"]++|"")*+)"')


@dataclass(frozen=True)
class _Record:
    line: int
    start: int
    end: int
    cells: list[str]


@dataclass(frozen=True)
class _Dialect:
    delimiter: str
    quoted: bool = True
    padded: bool = False
    """Whether a space follows each delimiter."""

    def records(self, text: str, start: int = 0, line: int = 1) -> Iterator[_Record]:
        """The records from an offset on, where the line has the given number."""
        end, first = start, line

        def lines() -> Iterator[str]:
            nonlocal end
            for match in _LINE.finditer(text, start):
                end = match.end()
                yield match.group()

        reader = csv.reader(
            lines(),
            delimiter=self.delimiter,
            quoting=csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE,
            skipinitialspace=self.padded,
            strict=True,
        )
        begin = start
        try:
            with _allow_long_cells():
                for cells in reader:
                    yield _Record(line, begin, end, cells)
                    line, begin = first + reader.line_num, end
        except csv.Error:
            raise InputError(
                f"line {line}: a quote that opens a cell does not close it. Close it, and double "
                "the quotes inside it; if this is the last row, the file may be cut short."
            ) from None


@contextlib.contextmanager
def _allow_long_cells() -> Iterator[None]:
    before = csv.field_size_limit(2**31 - 1)
    try:
        yield
    finally:
        csv.field_size_limit(before)


def read_delimited(source: Source, options: Options, kind: str) -> Table:
    """All cells as text."""
    text = source.text(options.encoding)
    if "\0" in text[:4]:
        raise InputError("line 1: this is not text. If it is UTF-16, give encoding (--encoding).")
    declared = re.match(r'"?sep=([,;|\t])"?[,;]*(\r\n?|\n)', text)
    top = (declared.end(), 2) if declared else (0, 1)
    delimiter = options.delimiter or (declared and declared[1])
    dialect = _dialect(text, delimiter or _likely_delimiter(text, kind))
    head = list(islice(dialect.records(text, *top), HEAD_ROWS))
    rows = [record.cells for record in head]
    check_size(0, max(map(len, rows), default=0))
    start, has_header = find_header(rows, options)
    first = head[start]
    header = first.cells if has_header else None
    raw_header = text[first.start : first.end]
    # Below a plain header with commas, a spare cell is more likely a comma that lacks its quotes.
    may_be_r = dialect.delimiter != "," or raw_header.startswith('"')
    if header and may_be_r and _omits_row_names(header, rows[start + 1 :]):
        header = ["", *header]
    body = (first.end, first.line + len(_LINE.findall(raw_header)))
    body = body if has_header else (first.start, first.line)
    records = partial(_row_records, dialect, text, body, header or first.cells)
    frame = _parse_directly(text[body[0] :], dialect, len(header or first.cells))
    if frame is None:
        frame = _tidy_and_parse(records(), len(header or first.cells))
    style = Style(
        delimiter=dialect.delimiter,
        bom=source.data.startswith(b"\xef\xbb\xbf"),
        newline="\r\n" if raw_header.endswith("\r\n") else "\n",
        encoding=options.encoding,
    )
    part = Part(
        source.path, frame.height, lambda row: f"line {next(islice(records(), row, None)).line}"
    )
    verbatim = {unguard_name(name.replace('""', '"')) for name in _QUOTED.findall(raw_header)}
    names = header and list(map(unguard_name, header))
    table = build_table(names, frame.get_columns(), part, style, verbatim)
    table = _remove_guards(table, header or [], in_cells=text.find("'", body[0]) >= 0)
    return replace(table, notes=tuple(preamble_note(rows, start, has_header, f"line {first.line}")))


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
    return len(column) > SHORT_COLUMN or "'" in "".join(filter(None, column.to_list()))


def _widths(text: str, dialect: _Dialect) -> list[int]:
    """The number of cells in the first records that have any, as far as they parse."""
    widths = []
    with contextlib.suppress(InputError):
        for record in islice(dialect.records(text), HEAD_ROWS):
            if len(record.cells) > 1 or n_filled(record.cells):
                widths.append(len(record.cells))
    return widths


def _likely_delimiter(text: str, kind: str) -> str:
    """The delimiter that gives the most lines one width; in a tie, one that fits the first line."""
    usual = "\t" if kind == "tsv" else ","
    head = text[: 2**22]
    first_line = next((m[0] for m in _LINE.finditer(head) if m[0].strip()), "")
    if usual == "\t" and "\t" in head:
        return usual
    if re.fullmatch(r'"?\w+"?\s*', first_line) and suggests_labels(first_line.strip().strip('"')):
        return usual
    scores = {}
    for delimiter in filter(head.__contains__, ",;\t|" if "|" in first_line else ",;\t"):
        widths = _widths(head, _dialect(head, delimiter))
        if counts := Counter(width for width in widths if width > 1):
            width, count = counts.most_common(1)[0]
            scores[delimiter] = (count, widths[0] == width, delimiter == usual, width)
    # NumPy and R put spaces between cells, which are then numbers or in quotes.
    if not scores and re.fullmatch(r'(("[^"]*"|[-+0-9.e]+) )+\S+\s*', first_line):
        return " "
    return max(scores, key=scores.__getitem__, default=usual)


def _dialect(text: str, delimiter: str) -> _Dialect:
    first_line = next((m[0] for m in _LINE.finditer(text) if delimiter in m[0]), "")
    padded = delimiter == " " or first_line.count(f"{delimiter} ") == first_line.count(delimiter)
    dialect = _Dialect(delimiter, padded=padded and bool(first_line))
    if delimiter != "\t" or not first_line or '"' not in text:
        return dialect
    if not _QUOTED.sub("", first_line).strip():
        return dialect
    # Many TSV files have no quoting, and a quote in them is just text.
    lines = (match[0] for match in _LINE.finditer(text) if match[0].strip("\r\n"))
    tabs = [line.count("\t") for line in lines]
    tabs = tabs[tabs.index(first_line.count("\t")) :]
    if len(set(tabs)) == 1:
        try:
            if sum(len(r.cells) == tabs[0] + 1 for r in dialect.records(text)) == len(tabs):
                return dialect
        except InputError:
            pass
        return _Dialect(delimiter, quoted=False)
    return dialect


def _omits_row_names(header: Sequence[str], rows: Sequence[Sequence[str]]) -> bool:
    """R's `write.table` gives the column of row names no cell in the header."""
    rows = [row for row in rows if n_filled(row)]
    longer = all(len(row) == len(header) + 1 for row in rows)
    distinct = len(rows) > 1 and len({row[0] for row in rows}) == len(rows)
    return (
        longer
        and distinct
        and len(header) > 1
        and all(header)
        and any(row[-1].strip() for row in rows)
    )


def _read(data: bytes, width: int, delimiter: str = ",", quoted: bool = True) -> pl.DataFrame:
    # Our own header goes first, or Polars would try to unpack text that looks compressed.
    names = delimiter.join(f"c{at}" for at in range(width)).encode()
    quote = '"' if quoted else None
    return pl.read_csv(
        names + b"\n" + data, separator=delimiter, quote_char=quote, infer_schema=False
    )


def _parse_directly(body: str, dialect: _Dialect, width: int) -> pl.DataFrame | None:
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


def _row_records(
    dialect: _Dialect, text: str, body: tuple[int, int], header: Sequence[str]
) -> Iterator[_Record]:
    """The records that are rows, each as wide as the header."""
    width = len(header)
    named = max((at + 1 for at, name in enumerate(header) if name.strip()), default=0)
    empty_lines: list[_Record] = []
    for record in dialect.records(text, *body):
        cells = record.cells
        if len(cells) < 2 and not text[record.start : record.end].strip():
            # With one column, an empty line is a row unless it ends the file.
            if width == 1:
                empty_lines.append(replace(record, cells=[""]))
            continue
        if len(cells) != width:
            if not n_filled(cells):
                continue
            if len(cells) < named or n_filled(cells[width:]):
                raise InputError(
                    f"line {record.line}: the table has {width:,} columns, but this row has "
                    f"{len(cells):,}. Quote a cell that holds {dialect.delimiter!r}, or give "
                    f"{DELIMITER}; if this is the last row, the file may be cut short."
                )
            record = replace(record, cells=(cells + [""] * width)[:width])
        yield from empty_lines
        empty_lines.clear()
        yield record


def _tidy_and_parse(records: Iterator[_Record], width: int) -> pl.DataFrame:
    tidy = io.StringIO()
    writer = csv.writer(tidy)
    for n_rows, record in enumerate(records):
        check_size(n_rows, width)
        writer.writerow(record.cells)
    return _read(tidy.getvalue().encode(), width)
