"""Which of a table's other columns are features, and their values."""

from __future__ import annotations

import numpy as np
import polars as pl

from ..._data.tables.marks import marks_of
from ..._data.tables.names import suggests_key
from ..._data.tables.table import Table, first_true, is_text, stripped_text
from ..._support.errors import warn
from ..._support.forks import check_polars_can_run

_MISSING = r"(?i)^(|na|n/a|nan|null|none|\?|-|\.|#[a-z/0]+[!?]?)$"
_GROUP = r"[ \u00a0\u202f']"
_WITH_POINT = rf"^[-+]?([0-9]{{1,3}}((,|{_GROUP})[0-9]{{3}})+|[0-9]*)(\.[0-9]+)?$"
_WITH_COMMA = rf"^[-+]?([0-9]{{1,3}}((\.|{_GROUP})[0-9]{{3}})+|[0-9]+)(,[0-9]+)?([eE][-+]?[0-9]+)?$"


def feature_values(table: Table, name: str) -> pl.Series | None:
    """The column as floats, or `None` if it is text, ids or empty."""
    column = table.cells[name]
    is_all_null = len(column) > 0 and column.null_count() == len(column)
    if is_all_null and not (table.style.typed and column.dtype.is_float()):
        return None
    if column.dtype.is_numeric() or column.dtype == pl.Boolean:
        values: pl.Series | None = column.cast(pl.Float64)
    else:
        values = _parse_numbers(table, name) if is_text(column) and not table.style.typed else None
    if values is not None and suggests_key(name) and _are_distinct_integers(values):
        return None
    return values


def as_integers_if_whole(values: pl.Series) -> pl.Series:
    """Floats as integers, if that loses nothing."""
    n_filled = len(values) - values.null_count()
    if not values.dtype.is_float() or n_filled == 0:
        return values
    # NumPy has NaN for a null, and NaN is not whole.
    floats = values.to_numpy().astype(np.float64, copy=False)
    n_whole = np.count_nonzero((floats == np.floor(floats)) & (np.abs(floats) < 2**53))
    return values.cast(pl.Int64) if n_whole == n_filled else values


def _are_distinct_integers(values: pl.Series) -> bool:
    check_polars_can_run()
    are_distinct = len(values) > 2 and values.n_unique() == len(values)
    return are_distinct and bool((values == values.round()).all())


def _parse_numbers(table: Table, name: str) -> pl.Series | None:
    column = table.cells[name]
    plain = column.cast(pl.String).cast(pl.Float64, strict=False)
    if plain.null_count() == column.null_count():
        return plain
    check_polars_can_run()
    marks = marks_of(column)
    if marks is not None and marks.is_clean and marks.yes and marks.no:
        present = marks.rows(column, marks.yes).cast(pl.Float64)
        return present.set(marks.rows(column, marks.empty), None)
    text = stripped_text(column)
    text = text.set(text.str.contains(_MISSING), None).str.normalize("NFKC").str.replace("−", "-")
    plain = text.cast(pl.Float64, strict=False)
    n_filled = text.count()
    if plain.count() == n_filled:
        return plain if n_filled else None
    with_point, with_comma = (text.str.contains(p).all() for p in (_WITH_POINT, _WITH_COMMA))
    if with_point and with_comma and (row := first_true(text.str.contains("[.,]"))) is not None:
        with_point = table.style.delimiter != ";"
        warn(
            f'{table.place(row)}: "{text[row]}" in column "{name}" is read with a decimal '
            f"{'point' if with_point else 'comma'}. If that is wrong, write the numbers as 1234.5."
        )
    if with_point or with_comma:
        digits = text.str.replace_all(f"{_GROUP}|{',' if with_point else '[.]'}", "")
        return digits.str.replace(",", ".").cast(pl.Float64, strict=False)
    if 2 * plain.count() > n_filled:
        row = first_true(plain.is_null() & text.is_not_null()) or 0
        warn(
            f'{table.place(row)}: column "{name}" is mostly numbers but holds "{text[row]:.60}", '
            "so it is not a feature. To make it one, correct or empty such cells."
        )
    return None
