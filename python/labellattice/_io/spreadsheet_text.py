"""Keeps users' text as text in CSV files, which spreadsheets would otherwise run as formulas.

Such a cell gets an apostrophe in front, and the reader takes one off again. Text that already
looks guarded gets another, so that every text reads back as it was.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import polars as pl

_FORMULA = r"'*[=+\-@\t\r]"
_HARMLESS = r"^[-+]([0-9.,]*([eE][-+]?[0-9]+)?%?|inf)$"


def guard_cells(text: pl.Expr) -> pl.Expr:
    """A text column with an apostrophe before each cell that could run. Numbers stay numbers."""
    import polars as pl

    runs = text.str.contains(f"^{_FORMULA}") & ~text.str.contains(_HARMLESS)
    return pl.when(runs).then(text.str.replace("^", "'")).otherwise(text)


def unguard_cells(text: pl.Expr) -> pl.Expr:
    """The inverse of `guard_cells`."""
    return text.str.replace(f"^'({_FORMULA})", "${1}")


def guard_name(name: str) -> str:
    """`guard_cells` for one text."""
    return "'" + name if re.match(_FORMULA, name) and not re.fullmatch(_HARMLESS, name) else name


def unguard_name(name: str) -> str:
    return name[1:] if re.match(f"'{_FORMULA}", name) else name


def guard_table(table: pl.DataFrame) -> pl.DataFrame:
    """`table` with its column names and its text, categorical and enum columns guarded."""
    import polars as pl

    table = table.with_columns((pl.selectors.enum() | pl.selectors.categorical()).cast(pl.String))
    table = table.with_columns(guard_cells(pl.col(pl.String)))
    return table.rename({name: guard_name(name) for name in table.columns})
