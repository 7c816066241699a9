"""Finding the header among the first rows of a CSV file or a sheet."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from ..._support.errors import InputError
from ..options import HEADER, Options, is_id_name
from .table import Part, Style, Table, is_one_of

HEAD_ROWS = 100

_MAX_PREAMBLE = 20
_PLAIN_LABEL_NAMES = re.compile(r"(tag|label)s?", re.I)
_LABEL_NAMES = re.compile(
    r"(.*[ _.-])?((tag|label|genre|keyword|topic|subject|theme|emotion)s?|categor(y|ies)|classes)"
    r"([ _.-]?(id|name|list)s?)?",
    re.I,
)
_NUMBERS = re.compile(r"[-+]?[0-9.]+(e[-+]?[0-9]+)?([,; |]+[0-9]+)*", re.I)
_NO_NUMBER = {"", "NA", "NaN", "nan", "inf", "-inf"}

Row = Sequence[str]


def suggests_labels(name: str) -> bool:
    """Whether a column's name is one that people give to a column of tags."""
    return _LABEL_NAMES.fullmatch(name) is not None


def is_named_labels(name: str) -> bool:
    """Whether a column's name is just "label", "labels", "tag" or "tags"."""
    return _PLAIN_LABEL_NAMES.fullmatch(name) is not None


def n_filled(row: Row) -> int:
    return sum(map(bool, map(str.strip, row)))


def find_header(rows: Sequence[Row], options: Options) -> tuple[int, bool]:
    """Where the table starts, below any titles, and whether it starts with a header."""
    rows = [list(map(str.strip, row)) for row in rows]
    filled = [at for at, row in enumerate(rows) if any(row)]
    if not filled:
        raise InputError("it has no cell with anything in it. Save or download it again.")
    if options.header is False:
        return filled[0], False
    start = _first_row_below_titles(rows, filled)
    below = [rows[at] for at in filled if at > start]
    if options.header or _is_header(rows[start], below, start, options):
        return start, True
    # With no header, a sparse row above is data too, unless an empty row sets it apart.
    adjoins = all(any(row) and len(row) == len(rows[start]) for row in rows[filled[0] : start])
    return (filled[0] if adjoins else start), False


def _first_row_below_titles(rows: Sequence[Row], filled: Sequence[int]) -> int:
    counts = [n_filled(row) for row in rows]
    widest = max(counts)
    candidates = filled[:_MAX_PREAMBLE]

    def is_wide(at: int) -> bool:
        row = rows[at]
        return 2 * counts[at] > widest or (len(row) == 2 and not row[0])

    first = next(filter(is_wide, candidates), filled[0])
    # Details of an export can be as wide as a narrow table, but an empty row ends them.
    gap = next((at for at in candidates if at > first and not counts[at - 1]), None)
    if gap is not None and not any(map(suggests_labels, rows[first])):
        wider = counts[gap] > max(counts[first:gap]) and counts[first] <= 2 and rows[first][0] != ""
        if wider or rows[first][0].endswith(":") or any(map(is_named_labels, rows[gap])):
            return gap
    return first


def _is_header(first: Row, below: Sequence[Row], at: int, options: Options) -> bool:
    """A row is data if it has numbers wherever the rows below it have them."""
    given = options.label_columns if isinstance(options.label_columns, tuple) else ()
    if any(cell in given or suggests_labels(cell) or cell.lower() == "id" for cell in first):
        return True
    if not below or (is_id_name(first[0]) and any(row[0] for row in below)):
        return True
    names, bit_names = [], []
    for column, name in enumerate(first):
        cells = {row[column] for row in below if column < len(row)} - _NO_NUMBER
        if cells and all(map(_NUMBERS.fullmatch, cells)):
            if not _NUMBERS.fullmatch(name) and name:
                return True
            names.append(name)
            if cells <= {"0", "1", "0.0", "1.0"}:
                bit_names.append(name)
    if not names:
        return True
    # Distinct integers above the 0/1 columns are the names of numbered labels.
    distinct = len(bit_names) > 1 and len(set(bit_names)) == len(bit_names)
    numbered = distinct and all(map(str.isdecimal, bit_names))
    if numbered and len(bit_names) == 2 and set(bit_names) == {"0", "1"}:
        raise InputError(
            f"line {at + 1}: this could be a header that names the labels 0 and 1, or the first "
            f"row of data. Say which with {HEADER}."
        )
    return numbered


def build_table(
    header: Row | None, columns: Sequence[pl.Series], part: Part, style: Style, verbatim: set[str]
) -> Table:
    """Name the columns, and drop the rows and the unnamed columns that are empty.

    Names lose their outer white space unless they are in `verbatim`.
    """
    cells: dict[str, pl.Series] = {}
    original_names = {}
    used = np.zeros(part.n_rows, dtype=bool)
    for at, column in enumerate(columns):
        cell = "" if header is None or at >= len(header) else header[at]
        name = cell if cell in verbatim else cell.strip()
        if not name or not used.all():
            in_use = ~is_one_of(column, ("",))
            used |= in_use
            if not name and not in_use.any():
                continue
        if not name and (cells or header is None):
            name = f"column_{at + 1}"
        while name in cells:
            name += f" ({at + 1})"
        cells[name] = column.alias("")
        if name not in (cell, cell.strip()):
            original_names[name] = cell.strip()
    kept = np.flatnonzero(used)
    if len(kept) < part.n_rows and not _empty_rows_are_data(list(cells.values())):
        frame = pl.DataFrame({f"c{at}": column for at, column in enumerate(cells.values())})
        cells = {name: column.alias("") for name, column in zip(cells, frame[kept], strict=True)}
        locate = part.locate
        part = Part(part.path, len(kept), lambda row: locate(int(kept[row])))
    return Table(
        cells, (part,), replace(style, has_header=header is not None, header=original_names)
    )


def _empty_rows_are_data(columns: Sequence[pl.Series]) -> bool:
    """Whether an empty row means no labels, as in a lone column or a table of only crosses."""
    return len(columns) == 1 or all(is_one_of(c, ("", "x", "X")).all() for c in columns)


def preamble_note(rows: Sequence[Row], start: int, has_header: bool, unit: str) -> list[str]:
    """What was decided about the top of the table."""
    notes = [] if has_header else [f"there is no header; if there is, give {HEADER}"]
    if any(map(n_filled, rows[:start])):
        notes.append(f"the table starts on {unit}, below a title")
    return notes
