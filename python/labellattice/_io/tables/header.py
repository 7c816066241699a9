"""Finding the header among the first rows of a CSV file or a sheet."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

import numpy as np
import polars as pl

from ..._data.options import HEADER, Options, is_id_name
from ..._data.tables.forms.baskets import look_like_baskets
from ..._data.tables.marks import marks_of
from ..._data.tables.names import is_named_labels, may_run_on, suggests_labels
from ..._data.tables.table import Part, Style, Table, is_list, is_one_of
from ..._support.errors import InputError

HEAD_ROWS = 100

_MAX_PREAMBLE = 20
_NUMBERS = re.compile(r"[-+]?[0-9.]+(e[-+]?[0-9]+)?([,; |]+[0-9]+)*", re.I)
_NO_NUMBER = {"", "NA", "NaN", "nan", "inf", "-inf"}

Row = Sequence[str]


def n_filled(row: Row) -> int:
    return sum(map(bool, map(str.strip, row)))


def holds_baskets(rows: Sequence[Row], options: Options) -> bool:
    if not any(map(n_filled, rows)):
        return False
    if options.form is not None or options.label_columns is not None or options.header:
        return options.form == "baskets"
    return may_be_baskets(rows) and look_like_baskets(rows)


def may_be_baskets(rows: Sequence[Row]) -> bool:
    """A quick look that rules out nearly every table: its rows are even, or it has a header."""
    first, *below = [row for row in rows if any(row)] or [[]]
    if all(len(row) == len(first) and row[-1].strip() for row in below):
        return False
    items = set(first) - {"", "0", "1"}
    return not (items.isdisjoint(chain.from_iterable(below)) or any(map(_is_usual_name, items)))


def _is_usual_name(cell: str) -> bool:
    return suggests_labels(cell) or cell.lower() == "id"


def basket_header(rows: Sequence[Row], options: Options) -> tuple[int, bool]:
    """Where baskets start, and whether below a header: "items", or "Item 1", "Item 2" and so on."""
    start = next((at for at, row in enumerate(rows) if n_filled(row)), 0)
    if options.header is not False and (below_titles := _header_below_titles(rows)):
        return below_titles, True
    names = [cell.strip() for cell in rows[start] if cell.strip()] if rows else []
    below = rows[start + 1 :]
    is_header = bool(names) and (may_run_on(names[-1]) or _are_place_numbers(names, below))
    return start, is_header if options.header is None else options.header


def _header_below_titles(rows: Sequence[Row]) -> int | None:
    """A title could be a basket of one item, unless numbered names follow that are no items."""
    at = next((at for at, row in enumerate(rows[:_MAX_PREAMBLE]) if n_filled(row) > 1), 0)
    names = [cell.strip() for cell in rows[at] if cell.strip()] if at else []
    if not (names and all(name[0].isalpha() for name in names)):
        return None
    others = {cell.strip() for row in (*rows[:at], *rows[at + 1 :]) for cell in row}
    return at if others.isdisjoint(names) and _are_place_numbers(names, rows[at + 1 :]) else None


def _are_place_numbers(names: Row, below: Sequence[Row]) -> bool:
    """Whether the names count the places of the lines below, after any name for their ids."""
    numbers = [re.sub("^[^0-9]*", "", name) for name in names]
    numbers = numbers if numbers[0] else numbers[1:]
    counted = ([str(at) for at in range(first, first + len(numbers))] for first in (0, 1))
    if len(names) < 3 or numbers not in counted or any(n_filled(r) > len(names) for r in below):
        return False
    # The first basket may happen to be "1,2,3". Below a header the lines are mostly padded.
    is_padded = all(len(row) == len(names) for row in below if any(row))
    return is_padded or set(names).isdisjoint(cell.strip() for row in below for cell in row[1:])


def find_header(rows: Sequence[Row], options: Options) -> tuple[int, bool]:
    """Where the table starts, below any titles, and whether it starts with a header."""
    rows = [list(map(str.strip, row)) for row in rows]
    filled = [at for at, row in enumerate(rows) if any(row)]
    if not filled:
        raise InputError("it has no cell with anything in it. Save or download it again.")
    if options.header is False:
        return filled[0], False
    start = _first_row_below_titles(rows, filled, options)
    below = [rows[at] for at in filled if at > start]
    if options.header or is_header(rows[start], below, start, options) is not False:
        return start, True
    # With no header, a sparse row above is data too, unless an empty row sets it apart.
    adjoins = all(any(row) and len(row) == len(rows[start]) for row in rows[filled[0] : start])
    return (filled[0] if adjoins else start), False


def _first_row_below_titles(rows: Sequence[Row], filled: Sequence[int], options: Options) -> int:
    counts = [n_filled(row) for row in rows]
    widest = max(counts)
    candidates = filled[:_MAX_PREAMBLE]

    def is_wide(at: int) -> bool:
        row = rows[at]
        # Below a header that ends with the tags, rows may run on to any length.
        runs_on = counts[at] > 1 and may_run_on(row[counts[at] - 1])
        return 2 * counts[at] > widest or (len(row) == 2 and not row[0]) or runs_on

    if len(set(counts)) > 2 and _is_one_name_above_lists(rows):
        return 0
    first = next(filter(is_wide, candidates), filled[0])
    gap = next((at for at in candidates if at > first and not counts[at - 1]), None)
    return gap if gap and _are_details(rows[first:gap], rows[gap], options) else first


def _is_one_name_above_lists(rows: Sequence[Row]) -> bool:
    """Whether the first row is a name such as "tags", and not a title above a header."""
    is_name = n_filled(rows[0]) == 1 and rows[0][0].isalpha() and may_run_on(rows[0][0])
    return is_name and all(map(any, rows[1:2])) and not any(map(_is_usual_name, chain(*rows[1:4])))


def _are_details(above: Sequence[Row], row: Row, options: Options) -> bool:
    """Whether the lines above an empty one are details of an export, and `row` starts the table."""
    first, counts = above[0], list(map(n_filled, above))
    if any(map(suggests_labels, first)):
        return False
    if counts[0] <= 2 and first[0] and n_filled(row) > max(counts):
        return True
    # A row of data may say "label" too, so it takes a second usual name, or a further sign.
    is_plain = any(map(is_named_labels, row)) and not any(map(_NUMBERS.fullmatch, row))
    if is_plain and sum(map(_is_usual_name, row)) > 1:
        return True
    if options.header:
        return False
    return (first[0].endswith(":") and counts[0] <= 2) or (is_plain and sum(map(bool, counts)) == 1)


def is_header(first: Row, below: Sequence[Row], at: int, options: Options) -> bool | None:
    """A row is data if it has numbers wherever the rows below it have them. `None` is no sign."""
    given = options.label_columns if isinstance(options.label_columns, tuple) else ()
    if any(cell in given or _is_usual_name(cell) for cell in first):
        return True
    has_twins = len(set(filter(None, first))) < n_filled(first)
    if (has_twins or options.form == "categories") and _values_recur(first, below):
        return False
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
        return None
    # Distinct integers above the 0/1 columns are the names of numbered labels.
    distinct = len(bit_names) > 1 and len(set(bit_names)) == len(bit_names)
    numbered = distinct and all(map(str.isdecimal, bit_names))
    if numbered and len(bit_names) == 2 and set(bit_names) == {"0", "1"}:
        raise InputError(
            f"line {at + 1}: this could be a header that names the labels 0 and 1, or the first "
            f"row of data. Say which with {HEADER}."
        )
    return numbered


def _values_recur(first: Row, below: Sequence[Row]) -> bool:
    """Whether most cells of the row come again in their own column, as no name would."""
    recur = [any(row[at : at + 1] == [cell] for row in below) for at, cell in enumerate(first)]
    return 2 * sum(recur) > len(first)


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
            in_use = np.ones_like(used) if is_list(column) else ~is_one_of(column, ("",))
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
        part = Part(part.source, len(kept), lambda row: locate(int(kept[row])))
    return Table(
        cells, (part,), replace(style, has_header=header is not None, header=original_names)
    )


def _empty_rows_are_data(columns: Sequence[pl.Series]) -> bool:
    """Whether an empty row means no labels: in a lone column, among crosses, or in a survey."""
    if len(columns) == 1 or all(is_one_of(c, ("", "x", "X")).all() for c in columns):
        return True
    marks = (marks_of(column) for column in columns)
    return all(
        each and len(each.stray) == 1 and each.empty and not each.is_marked for each in marks
    )


def preamble_note(rows: Sequence[Row], start: int, has_header: bool, unit: str) -> list[str]:
    """What was decided about the top of the table."""
    notes = [] if has_header else [f"there is no header; if there is, give {HEADER}"]
    if any(map(n_filled, rows[:start])):
        notes.append(f"the table starts on {unit}, below a title")
    return notes
