"""Reads scores from a CSV, Parquet or NumPy file."""

from __future__ import annotations

import io
import operator
import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from .._data.dataset import Dataset
from .._data.options import Options
from .._data.tables.table import Table
from .._io.source import Source, load, prefix_errors_with
from .._io.tables.delimited import read_delimited
from .._support.errors import InputError
from .._support.forks import check_polars_can_run
from ..model_selection._keys import comparable_keys
from .matching import are_ids
from .scores import Scores

# What pandas calls an index that has no name.
_INDEX_NAMES = ("", "unnamed: 0", "__index_level_0__")
_LINE_OF_NUMBERS = re.compile(r'(?:[-+]?[0-9.]+(?:e[-+]?[0-9]+)?|nan|[,;" \t])++(?:[\r\n]|$)', re.I)

Columns = list[pl.Series]
NameRow = Callable[[int], str]


class _RowKeys(NamedTuple):
    """The keys in a column of the scores, and those that the data has for that column."""

    of_scores: list[str]
    of_data: list[str]
    is_id: bool


def read_scores(path: Path, data: Dataset, encoding: str | None) -> Scores:
    """The scores of the rows of `data`. A column of ids, if both have one, puts them in order."""
    check_polars_can_run()
    with prefix_errors_with(path):
        source = load(path.expanduser())
        try:
            if source.data.startswith(b"\x93NUMPY"):
                array = np.load(io.BytesIO(source.data), allow_pickle=False)
                return Scores(array.astype(np.float64, casting="same_kind")).as_probabilities()
            if source.data.startswith(b"PAR1"):
                columns = pl.read_parquet(source.data).get_columns()
                return _scores_in(columns, True, "row {}".format, data)
            if source.data.startswith(b"PK"):
                raise InputError("this is a workbook or an archive. Give CSV, Parquet or .npy.")
            table = _delimited_table(source, encoding, data.n_rows)
            columns = [column.alias(name) for name, column in table.cells.items()]
            return _scores_in(columns, table.style.has_header, table.parts[0].locate, data)
        except InputError:
            raise
        except (pl.exceptions.PolarsError, ValueError, TypeError, EOFError, OSError) as error:
            reason = str(error).partition("\n")[0]
            raise InputError(
                f"cannot read scores from it ({reason}). Give a CSV, Parquet or .npy file with a "
                "column of numbers for each label."
            ) from None


def _delimited_table(source: Source, encoding: str | None, n_rows: int) -> Table:
    """The cells as text. A first line of numbers is a header only if it is one line too many."""

    def read(*, header: bool) -> Table:
        options = Options(encoding=encoding, header=header, form="indicators")
        return read_delimited(source, options, "csv")

    has_header = not _LINE_OF_NUMBERS.match(source.text(encoding).lstrip())
    table = read(header=has_header)
    if not has_header and table.n_rows != n_rows:
        top = [(column[0] or "").strip() for column in table.cells.values()]
        if "".join(top).isdecimal() and len(set(top)) == len(top):
            table = read(header=True)
    for name in table.style.header.values():
        if name in table.cells:
            raise InputError(f'the header repeats the column "{name}". Name each once.')
    return table


def _scores_in(columns: Columns, has_header: bool, name_row: NameRow, data: Dataset) -> Scores:
    """All columns are scores, except for ids and for those that came along from the data."""
    carried = set(data.column_names)
    others = [
        column
        for column in columns
        if has_header
        and column.name not in data.label_names
        and (column.name.lower() in ("id", *_INDEX_NAMES) or column.name in carried)
    ]
    skipped = {column.name for column in others}
    columns = [column for column in columns if column.name not in skipped]
    if not columns:
        raise InputError("it has no column of scores. Give one for each label.")
    values = np.column_stack([_checked_numbers(column, name_row) for column in columns])
    names = tuple(column.name for column in columns) if has_header else None
    values = Scores(values, names).as_probabilities(name_row).values
    if len(values) == data.n_rows:
        values = values[_order_by_id(others, data)]
    return Scores(values, names)


def _checked_numbers(column: pl.Series, name_row: NameRow) -> np.ndarray:
    numbers = column.cast(pl.Float64, strict=False)
    if column.dtype == pl.String and numbers.has_nulls():
        column = column.str.strip_chars().replace("", None)
        numbers = column.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
    if numbers.null_count() > column.null_count():
        row = (numbers.is_null() & column.is_not_null()).arg_true()[0]
        raise InputError(
            f'{name_row(row)}: column "{column.name}" holds "{column[row]!s:.60}", which is no '
            "score. Give a number there, or drop the column if it is not a label's."
        )
    return numbers.to_numpy()


def _order_by_id(others: Columns, data: Dataset) -> list[int] | slice:
    """The line of each row of `data`, by the first column that tells the rows apart in both."""
    out_of_order = None
    for column in sorted(others, key=lambda column: column.name.lower() != "id"):
        own, wanted, is_id = _keys_of_both(column, data)
        is_index = column.name.lower() in _INDEX_NAMES
        if is_index and not (are_ids(own) and are_ids(wanted)):
            continue
        line = {key: at for at, key in enumerate(own)}
        is_unique = len(line) == len(own)
        if own == wanted:
            if is_unique:
                return slice(None)
        elif sorted(own) == sorted(wanted) and is_unique:
            return [line[key] for key in wanted]
        elif is_id and not is_index:
            if not is_unique:
                raise InputError(f'column "{column.name}" repeats an id. Give each row its own.')
            if missing := [key for key in wanted if key not in line]:
                raise InputError(
                    f'no line has "{missing[0]}" in column "{column.name}", as a row of the labels '
                    "does. Give the scores of the same rows, or drop that column to go by position."
                )
        elif sorted(own) == sorted(wanted):
            out_of_order = column.name
    if out_of_order is not None:
        raise InputError(
            f'column "{out_of_order}" shows that the rows are in another order than those of the '
            'labels. Put them in one order, or give both files a column "id".'
        )
    return slice(None)


def _keys_of_both(column: pl.Series, data: Dataset) -> _RowKeys:
    ids = pl.Series(data.context._row_names or (), dtype=pl.String)
    if column.name not in data.column_names:
        return _RowKeys(*_as_keys(column, ids), is_id=len(ids) > 0)
    cells = data.column(column.name)
    is_id = column.name.lower() == "id" or operator.eq(*_as_keys(cells, ids))
    return _RowKeys(*_as_keys(column, cells), is_id=is_id)


def _as_keys(first: pl.Series, second: pl.Series) -> tuple[list[str], list[str]]:
    keys = comparable_keys([first, second]).fill_null("").to_list()
    return keys[: len(first)], keys[len(first) :]
