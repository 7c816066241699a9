"""Labels as one column each: 0 and 1, true and false, or a cross and nothing."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ..._data.context import Context
from ..._data.convert.cells import cells_of
from ..options import LABEL_COLUMNS
from .table import SHORT_COLUMN, Cells, Table, first_true, is_text


class Spelling(NamedTuple):
    """One way to write that a label is present, and that it is absent."""

    yes: tuple[str, ...]
    no: tuple[str, ...]

    def has(self, word: str) -> bool:
        return word in self.yes or word in self.no


_DIGITS = Spelling(("1",), ("0",))
_BOOLEANS = Spelling(
    ("true", "1", "wahr", "vrai", "verdadero"), ("false", "0", "falsch", "faux", "falso")
)
_CROSSES = Spelling(("x", "×", "✓", "✔", "✔️", "✅"), (".", "-"))
_SPELLINGS = (
    _DIGITS,
    _BOOLEANS,
    Spelling(("yes", "y"), ("no", "n")),
    Spelling(("t",), ("f",)),
    _CROSSES,
)
_FEW_VALUES = 64


@dataclass(frozen=True)
class Marks:
    """The distinct cells of a column, by what they say."""

    yes: list[Any]
    no: list[Any]
    empty: list[Any]
    stray: list[Any]
    """The cells that are neither empty nor a word of the spelling."""
    spelling: Spelling

    @property
    def is_cross(self) -> bool:
        return self.spelling == _CROSSES

    @property
    def is_plain(self) -> bool:
        """Whether it has 0, 1, true or false. A lone "F", "-" or "x" could be anything."""
        return self.spelling in (_DIGITS, _BOOLEANS) and bool(self.yes or self.no)

    def rows(self, column: pl.Series, values: list[Any]) -> pl.Series:
        """Which rows hold one of the values."""
        column = _text_as_string(column)
        if len(values) == 1 and is_text(column):
            return column.eq_missing(pl.Series(values, dtype=pl.String))
        found = column.is_in(pl.Series(values, dtype=column.dtype).drop_nulls().implode())
        return found.fill_null(None in values)

    def rows_present(self, column: pl.Series) -> NDArray[np.integer[Any]]:
        """The positions of the rows that have the label."""
        if len(column) > SHORT_COLUMN:
            return self.rows(column, self.yes).arg_true().to_numpy()
        yes = set(self.yes)
        rows = [row for row, cell in enumerate(column.to_list()) if cell in yes]
        return np.array(rows, dtype=np.uint32)


def _text_as_string(column: pl.Series) -> pl.Series:
    is_other_text = isinstance(column.dtype, pl.Categorical | pl.Enum | pl.Null)
    return column.cast(pl.String) if is_other_text else column


def _normalise_cell(value: object) -> str:
    """The cell in lower case. Any way to write 0 or 1 becomes that digit, and NaN becomes ""."""
    word = "" if value is None else str(value).strip().lower()
    number = re.fullmatch(r"[-+]?(0)(?:[.,]0*)?(?:e[-+]?0+)?|\+?(1)(?:[.,]0*)?(?:e[-+]?0+)?", word)
    if number:
        return number[1] or number[2]
    return "" if word == "nan" else word


def marks_of(column: pl.Series, *, given: bool = False) -> Marks | None:
    """What the cells say, or `None` if the column is plainly something else."""
    column = _text_as_string(column)
    dtype = column.dtype
    if not (isinstance(dtype, pl.String | pl.Boolean) or dtype.is_numeric()):
        return None
    if len(column) > SHORT_COLUMN:
        if not given and column.head(SHORT_COLUMN).n_unique() > _FEW_VALUES:
            return None
        column = column.unique(maintain_order=True)
        if not given and len(column) > _FEW_VALUES:
            return None
    cells = column.to_list()
    if dtype.is_float():  # No NaN equals another, but a dict knows the same object again.
        cells = [cell if cell == cell else math.nan for cell in cells]
    values = dict.fromkeys(cells)
    if len(values) > _FEW_VALUES:
        return _marks_of_values(*values) if given else None
    return _remembered_marks(*values)


def _marks_of_values(*values: object) -> Marks:
    words = [(value, _normalise_cell(value)) for value in values]
    spelling = max(_SPELLINGS, key=lambda each: sum(each.has(word) for _, word in words))
    yes, no = spelling
    return Marks(
        yes=[value for value, word in words if word in yes],
        no=[value for value, word in words if word in no],
        empty=[value for value, word in words if not word],
        stray=[value for value, word in words if word and not spelling.has(word)],
        spelling=spelling,
    )


# The columns of a wide table mostly have the same few values. 1, 1.0 and True must stay apart.
_remembered_marks = lru_cache(maxsize=32, typed=True)(_marks_of_values)


def absent_mark(column: pl.Series) -> object:
    """What to put in this column for rows that do not have it."""
    marks = marks_of(column)
    if marks is None or marks.stray or not (marks.yes or marks.no):
        return None
    return _present_and_absent(column, marks, by_omission=bool(marks.empty))[1]


def _present_and_absent(column: pl.Series, marks: Marks, by_omission: bool) -> tuple[Any, Any]:
    """The cells for present and absent, as this column has them or would."""
    if marks.yes and marks.no:
        return marks.yes[0], marks.no[0]
    if column.dtype == pl.Boolean:
        pair: tuple[Any, Any] = (True, False)
    elif column.dtype.is_numeric():
        pair = (1, 0)
    else:
        word = _normalise_cell(next(iter(marks.yes + marks.no), "x"))
        yes, no = next(each for each in _SPELLINGS if each.has(word))
        pair = (yes[0], no[0])
    absent = None if by_omission or marks.is_cross else pair[1]
    return next(iter(marks.yes), pair[0]), next(iter(marks.no), absent)


@dataclass(frozen=True)
class Indicators:
    """The cells for present and absent in each label column."""

    spellings: Mapping[str, tuple[Any, Any]]

    @property
    def columns(self) -> list[str]:
        return list(self.spellings)

    def cells(self, labels: Context, like: Cells) -> Cells:
        """The label columns for `labels`, of the types that those in `like` have."""
        offsets, rows = labels._cells.transpose().csr()
        cells = {}
        for at, (name, (yes, no)) in enumerate(self.spellings.items()):
            present = np.zeros(labels.n_rows, dtype=np.uint8)
            present[rows[offsets[at] : offsets[at + 1]]] = 1
            dtype = _text_as_string(like[name]).dtype if name in like else pl.Int8
            cells[name] = pl.Series([no, yes], dtype=dtype, strict=False).gather(present)
        return cells


def read_indicators(
    table: Table, names: Sequence[str], known: Mapping[str, Marks]
) -> tuple[Context, Indicators]:
    """An empty cell is absent only in a table that has no other way to say so."""
    marks = {}
    for name in names:
        column = table.cells[name]
        found = known.get(name) or marks_of(column, given=True)
        if found is None or found.stray:
            row = 0 if found is None else first_true(found.rows(column, found.stray)) or 0
            held = column.dtype if found is None else f'"{column[row]!s:.60}"'
            raise table.error(
                row,
                f'column "{name}" holds {held}, but a label is 0 or 1. Correct it, or name the '
                f"label columns with {LABEL_COLUMNS}.",
            )
        marks[name] = found
    by_omission = not any(each.no and not each.is_cross for each in marks.values())
    extents = []
    for name, each in marks.items():
        column = table.cells[name]
        if each.empty and not (by_omission or each.is_cross):
            raise table.error(
                first_true(each.rows(column, each.empty)) or 0,
                f'column "{name}" is empty, and unknown is not absent. Fill in 0 or 1, or name '
                f"the label columns with {LABEL_COLUMNS}.",
            )
        extents.append(each.rows_present(column))
    cells = cells_of(list(map(len, extents)), np.concatenate(extents), table.n_rows).transpose()
    spellings = {
        name: _present_and_absent(table.cells[name], each, by_omission and bool(each.empty))
        for name, each in marks.items()
    }
    return Context._from_cells(cells, tuple(names)), Indicators(spellings)
