"""Cells that say whether a label is present: 0 and 1, true and false, or a cross and nothing."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from .table import SHORT_COLUMN, Table, is_text

UNKNOWN_WORDS = frozenset({"na", "n/a", "#n/a", "<na>", "?", "null", "none", "\\n"})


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
CROSSES = Spelling(("x", "×", "✓", "✔", "✔️", "✅"), (".", "-"))
CHECKBOXES = Spelling(("checked", "selected"), ("unchecked", "not selected"))
_SPELLINGS = (
    _DIGITS,
    _BOOLEANS,
    Spelling(("yes", "y"), ("no", "n")),
    Spelling(("t",), ("f",)),
    CHECKBOXES,
    CROSSES,
)
_FEW_VALUES = 64


@dataclass(frozen=True)
class Marks:
    """The distinct cells of a column, by what they say."""

    yes: list[Any]
    no: list[Any]
    empty: list[Any]
    unknown: list[Any]
    """Those such as "NA" and "?"."""
    minus: list[Any]
    """The ways in which -1 is written."""
    stray: list[Any]
    """All others."""
    spelling: Spelling

    @property
    def is_clean(self) -> bool:
        return not (self.unknown or self.minus or self.stray)

    @property
    def is_marked(self) -> bool:
        """Whether it has marks that could hardly be anything else."""
        return self.is_plain or bool(self.yes and (self.no or self.is_cross))

    @property
    def is_cross(self) -> bool:
        return self.spelling == CROSSES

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

    def count(self, column: pl.Series, values: list[Any]) -> int:
        return len(self.positions(column, values))

    def positions(self, column: pl.Series, values: list[Any]) -> NDArray[np.integer[Any]]:
        """Of the rows that hold one of the values."""
        if len(column) > SHORT_COLUMN or math.nan in values:
            return self.rows(column, values).arg_true().to_numpy()
        wanted = set(values)
        rows = [row for row, cell in enumerate(column.to_list()) if cell in wanted]
        return np.array(rows, dtype=np.uint32)


def _text_as_string(column: pl.Series) -> pl.Series:
    is_other_text = isinstance(column.dtype, pl.Categorical | pl.Enum | pl.Null)
    return column.cast(pl.String) if is_other_text else column


def _normalise_cell(value: object) -> str:
    """The cell in lower case. Any way to write 0, 1 or -1 becomes that, and NaN becomes ""."""
    word = "" if value is None else str(value).strip().lower()
    if number := re.fullmatch(r"(?:[-+]?(0)|\+?(1)|([-−]1))(?:[.,]0*)?(?:e[-+]?0+)?", word):
        return number[1] or number[2] or "-1"
    return "" if word == "nan" else word


def marks_in(table: Table, name: str) -> Marks | None:
    return table.remembered(marks_of, name)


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
    return marks_of_values(*values)


def _marks_of_values(*values: object) -> Marks:
    words = [(value, _normalise_cell(value)) for value in values]
    spelling = max(_SPELLINGS, key=lambda each: sum(each.has(word) for _, word in words))
    yes, no = spelling
    known = {"", "-1", *yes, *no, *UNKNOWN_WORDS}
    return Marks(
        yes=[value for value, word in words if word in yes],
        no=[value for value, word in words if word in no],
        empty=[value for value, word in words if not word],
        unknown=[value for value, word in words if word in UNKNOWN_WORDS],
        minus=[value for value, word in words if word == "-1"],
        stray=[value for value, word in words if word not in known],
        spelling=spelling,
    )


# The columns of a wide table mostly have the same few values. 1, 1.0 and True must stay apart.
marks_of_values = lru_cache(maxsize=32, typed=True)(_marks_of_values)


def absent_mark(column: pl.Series) -> object:
    """What to put in this column for rows that do not have it."""
    marks = marks_of(column)
    if marks is None or marks.stray or not (marks.yes or marks.no):
        return None
    if marks.no or marks.minus:
        return (marks.no or marks.minus)[0]
    if marks.empty or marks.is_cross:
        return None
    return marks.spelling.no[0] if is_text(column) else pl.Series([0]).cast(column.dtype)[0]
