"""Finding the column that names the rows of a table."""

from __future__ import annotations

from collections.abc import Sequence

import polars as pl

from ..._support.errors import InputError
from ..options import ID_COLUMN, Options, find_column, is_id_name
from .indicators import marks_of
from .table import Table, is_text, stripped_text


def id_column_of(table: Table, options: Options, labels: Sequence[str]) -> str | None:
    if options.id_column is not None:
        name = find_column(options.id_column, list(table.cells), ID_COLUMN)
        if not _can_name_rows(table.cells[name]):
            raise InputError(f'column "{name}" for {ID_COLUMN} is neither text nor numbers.')
        return name
    names = [n for n, c in table.cells.items() if is_id_name(n) and _can_name_rows(c)]
    for name in sorted(set(names) - set(labels), key=lambda name: (name.lower() != "id", name)):
        column = table.cells[name]
        marks = marks_of(column)
        # "id" is also a word, and so a feature or a label in data made from text.
        is_flag = marks is not None and marks.no and not marks.stray and has_repeats(table, name)
        if name.lower() != "id" or not is_flag:
            return name
    return None


def _can_name_rows(column: pl.Series) -> bool:
    return is_text(column) or column.dtype.is_numeric() or column.dtype.is_temporal()


def has_repeats(table: Table, name: str) -> bool:
    """Whether a value occurs twice within one file."""
    start = 0
    for part in table.parts:
        values = table.cells[name].slice(start, part.n_rows).drop_nulls()
        start += part.n_rows
        if values.n_unique() < len(values):
            return True
    return False


def object_names(table: Table, labels: Sequence[str]) -> str | None:
    """A cross table's one other column, if it has a short name for each row."""
    others = set(table.cells) - set(labels)
    name = others.pop() if len(others) == 1 else None
    if name is None or not is_text(table.cells[name]) or has_repeats(table, name):
        return None
    text = stripped_text(table.cells[name])
    named = (
        text.str.len_chars().is_between(1, 64).all() and text.str.contains(r"[^-+0-9.,eE]").any()
    )
    return name if named and name.lower() not in ("text", "comment", "sentence") else None


def looks_like_a_key(table: Table, name: str) -> bool:
    column = table.cells[name]
    if not (is_text(column) or column.dtype.is_integer()):
        return False
    return has_repeats(table, name) and column.n_unique() < 0.9 * len(column)
