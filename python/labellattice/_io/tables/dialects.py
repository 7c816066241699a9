"""How a text table is written: its delimiter and its quoting."""

from __future__ import annotations

import contextlib
import csv
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from ..._data.tables.names import suggests_labels
from ..._support.errors import InputError
from .header import HEAD_ROWS, n_filled
from .text import STAND_IN, one_byte_for

LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
QUOTED = re.compile(r'"((?:[^"]++|"")*+)"')


@dataclass(frozen=True)
class Record:
    line: int
    start: int
    end: int
    cells: list[str]


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    quoted: bool = True
    padded: bool = False
    """Whether a space follows each delimiter."""

    def records(self, text: str, start: int = 0, line: int = 1) -> Iterator[Record]:
        """The records from an offset on, where the line has the given number."""
        end, first = start, line

        def lines() -> Iterator[str]:
            nonlocal end
            for match in LINE.finditer(text, start):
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
                    yield Record(line, begin, end, cells)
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


def _widths(text: str, dialect: Dialect) -> list[int]:
    """The number of cells in the first records that have any, as far as they parse."""
    widths = []
    with contextlib.suppress(InputError):
        for record in islice(dialect.records(text), HEAD_ROWS):
            if len(record.cells) > 1 or n_filled(record.cells):
                widths.append(len(record.cells))
    return widths


def likely_delimiter(text: str, kind: str) -> str:
    """The delimiter that gives the most lines one width; in a tie, one that fits the first line."""
    usual = "\t" if kind == "tsv" else ","
    head = text[: 2**22]
    first_line = next((m[0] for m in LINE.finditer(head) if m[0].strip()), "")
    if usual == "\t" and "\t" in head:
        return usual
    if re.fullmatch(r'"?\w+"?\s*', first_line) and suggests_labels(first_line.strip().strip('"')):
        return usual
    lines = [line for match in islice(LINE.finditer(head), HEAD_ROWS) if (line := match[0].strip())]
    # Names such as "std::map" may be in every line of a table that has a usual delimiter.
    has_usual = re.search(r'\t|[,;]"|^"|^[^:]*[,;]', first_line)
    is_even = len({line.count("::") for line in lines[:-1] or lines}) == 1
    if "::" in first_line and is_even and not has_usual:
        return "::"
    scores = {}
    for delimiter in filter(head.__contains__, ",;\t|" if "|" in first_line else ",;\t"):
        widths = _widths(head, dialect_of(head, delimiter))
        if counts := Counter(width for width in widths if width > 1):
            width, count = counts.most_common(1)[0]
            scores[delimiter] = (count, widths[0] == width, delimiter == usual, width)
    # NumPy and R put spaces between cells, which are then numbers or in quotes.
    if not scores and re.fullmatch(r'(("[^"]*"|[-+0-9.e]+) )+\S+\s*', first_line):
        return " "
    if not scores and _is_aligned(lines):
        return " "
    return max(scores, key=scores.__getitem__, default=usual)


def _is_aligned(lines: list[str]) -> bool:
    """Whether the lines below the first two are a name and equally many numbers."""
    rows = [line.split() for line in lines[2:]]
    are_numbers = all(re.fullmatch("-?[0-9.]+", cell) for row in rows for cell in row[1:])
    widths = {len(row) for row in rows}
    has_header = len(lines) > 2 and (lines[0].isdecimal() or " " in lines[0])
    return (
        are_numbers and has_header and len(widths) == 1 and min(widths) > 2 - lines[0].isdecimal()
    )


def with_plain_delimiters(text: str, delimiter: str) -> str:
    """With one byte between the cells, in place of a longer delimiter or of aligning spaces."""
    if delimiter == " " and '"' not in text:
        return "\n".join(" ".join(line.split()) for line in re.split(r"\r\n?|\n", text))
    if one_byte_for(delimiter) == delimiter:
        return text
    if STAND_IN in text:
        raise InputError(f"it holds the control character {STAND_IN!r}. Remove that.")
    return text.replace(delimiter, STAND_IN)


def dialect_of(text: str, delimiter: str) -> Dialect:
    first_line = next((m[0] for m in LINE.finditer(text) if delimiter in m[0]), "")
    is_loose = delimiter == " " and ('"' in text or "  " in text)
    padded = is_loose or first_line.count(f"{delimiter} ") == first_line.count(delimiter)
    dialect = Dialect(delimiter, padded=padded and bool(first_line))
    if delimiter not in ("\t", STAND_IN) or not first_line or '"' not in text:
        return dialect
    if not QUOTED.sub("", first_line).strip():
        return dialect
    # Many TSV files have no quoting, and a quote in them is just text.
    lines = (match[0] for match in LINE.finditer(text) if match[0].strip("\r\n"))
    tabs = [line.count(delimiter) for line in lines]
    tabs = tabs[tabs.index(first_line.count(delimiter)) :]
    if len(set(tabs)) == 1:
        try:
            if sum(len(r.cells) == tabs[0] + 1 for r in dialect.records(text)) == len(tabs):
                return dialect
        except InputError:
            pass
        return Dialect(delimiter, quoted=False)
    return dialect
