"""Finding the columns that name the rows of a table."""

from __future__ import annotations

import csv
from collections.abc import Sequence

import polars as pl

from ..._support.errors import InputError
from ..indexing import Names
from ..options import ID_COLUMN, Options, find_column, is_id_name
from .marks import marks_in
from .plan import Plan
from .table import Rows, Table, first_lines, is_text, stripped_text

KEY_SEPARATOR = "/"
"""It joins the parts of a key of several columns into a row's name."""


def id_columns_of(table: Table, options: Options, labels: Sequence[str]) -> Names:
    if options.id_column is not None:
        return _given_columns(table, options.id_column)
    names = [n for n, c in table.cells.items() if is_id_name(n) and _can_name_rows(c)]
    for name in sorted(set(names) - set(labels), key=lambda name: (name.lower() != "id", name)):
        marks = marks_in(table, name)
        # "id" is also a word, and so a feature or a label in data made from text.
        is_flag = marks and marks.no and marks.is_clean and has_repeats(table, [name])
        if name.lower() != "id" or not is_flag:
            return (name,)
    return tuple(name for name in table.style.index if name not in labels)


def _given_columns(table: Table, given: Names) -> Names:
    # The command line joins several names with commas, and a name may have a comma too.
    if len(given) == 1 and "," in given[0] and given[0] not in table.cells:
        given = tuple(name for row in csv.reader(given[0].splitlines()) for name in row)
    names = tuple(dict.fromkeys(find_column(name, list(table.cells), ID_COLUMN) for name in given))
    for name in names:
        if not _can_name_rows(table.cells[name]):
            raise InputError(f'column "{name}" for {ID_COLUMN} is neither text nor numbers.')
    return names


def _can_name_rows(column: pl.Series) -> bool:
    return is_text(column) or column.dtype.is_numeric() or column.dtype.is_temporal()


def has_repeats(table: Table, names: Sequence[str]) -> bool:
    """Whether two lines of one file agree in all these columns."""
    keys = pl.DataFrame({f"key{at}": table.cells[name] for at, name in enumerate(names)})
    start = 0
    for part in table.parts:
        lines = keys.slice(start, part.n_rows).drop_nulls()
        start += part.n_rows
        if (lines if len(names) > 1 else lines.to_series()).n_unique() < len(lines):
            return True
    return False


def object_names(table: Table, plan: Plan) -> Names:
    """A cross table's one other column, if it has a short name for each row."""
    others = set(table.cells) - set(plan.columns)
    name = others.pop() if len(others) == 1 and plan.form != "objects" else None
    if name is None or not is_text(table.cells[name]) or has_repeats(table, [name]):
        return ()
    text = stripped_text(table.cells[name])
    named = (
        text.str.len_chars().is_between(1, 64).all() and text.str.contains(r"[^-+0-9.,eE]").any()
    )
    return (name,) if named and name.lower() not in ("text", "comment", "sentence") else ()


def looks_like_a_key(table: Table, name: str) -> bool:
    column = table.cells[name]
    if not (is_text(column) or column.dtype.is_integer()):
        return False
    return has_repeats(table, [name]) and column.n_unique() < 0.9 * len(column)


def row_names(table: Table, id_columns: Sequence[str], owners: Rows | None) -> Names | None:
    """The ids as text, or `None` if there are none or they only number the rows from 0."""
    if not id_columns:
        return None
    ids = [table.cells[name] for name in id_columns]
    if owners is not None:
        first = first_lines(owners)
        ids = [column.gather(first) for column in ids]
    text, *more = map(_id_text, ids)
    for part in more:
        text = text + KEY_SEPARATOR + part
    if text.head(1).is_in(["0"]).all() and text.equals(
        pl.int_range(len(text), eager=True).cast(pl.String)
    ):
        return None
    return tuple(text.to_list())


def _id_text(ids: pl.Series) -> pl.Series:
    text = stripped_text(ids)
    return text.str.strip_suffix(".0") if ids.dtype.is_float() else text
