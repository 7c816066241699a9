"""Reads scores from a CSV, Parquet or NumPy file."""

from __future__ import annotations

import io
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import numpy as np
import polars as pl

from .._data.dataset import Dataset
from .._io.source import Source, load, prefix_errors_with
from .._support.errors import InputError
from .._support.forks import check_polars_can_run
from .scores import Scores

# The last three are what pandas calls its index.
_ID_NAMES = ("id", "", "unnamed: 0", "__index_level_0__")

Columns = list[pl.Series]
NameRow = Callable[[int], str]


def read_scores(path: Path, data: Dataset) -> Scores:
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
            columns, has_header = _delimited_columns(source, data.n_rows)
            return _scores_in(columns, has_header, lambda row: f"line {row + 1 + has_header}", data)
        except InputError:
            raise
        except (pl.exceptions.PolarsError, ValueError, TypeError, EOFError, OSError) as error:
            reason = str(error).partition("\n")[0]
            raise InputError(
                f"cannot read scores from it ({reason}). Give a CSV, Parquet or .npy file with a "
                "column of numbers for each label."
            ) from None


def _delimited_columns(source: Source, n_rows: int) -> tuple[Columns, bool]:
    """The columns as text, and whether they had a header."""
    text = source.text(None).strip("\r\n")
    last_line = text.rpartition("\n")[2].strip()
    delimiter = next((each for each in "\t;, " if each in last_line), ",")
    cells = pl.read_csv(text.encode(), separator=delimiter, has_header=False, infer_schema=False)
    top = [(cell or "").strip() for cell in cells.row(0)]
    numbers = _as_numbers(pl.Series(top))
    # The header that pandas gives to an array is 0, 1, 2, ...
    is_numbering = len(cells) != n_rows and numbers.to_list() == list(range(len(top)))
    if numbers.null_count() == 0 and not is_numbering and numbers.is_between(0, 1).all():
        return cells.get_columns(), False
    if numbers.null_count() == 0 and len(cells) == n_rows:
        return cells.get_columns(), False
    name, times = Counter(top).most_common(1)[0]
    if times > 1:
        raise InputError(f'line 1 names the column "{name}" {times} times. Name each once.')
    return [column[1:].alias(name) for name, column in zip(top, cells, strict=True)], True


def _scores_in(columns: Columns, has_header: bool, name_row: NameRow, data: Dataset) -> Scores:
    """All columns are scores, except for ids and for those that came along from the data."""
    carried = set(data.column_names)
    others = [
        column
        for column in columns
        if has_header
        and column.name not in data.label_names
        and (column.name.lower() in _ID_NAMES or column.name in carried)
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


def _as_numbers(column: pl.Series) -> pl.Series:
    if column.dtype == pl.String:
        column = column.str.strip_chars().str.replace(",", ".", literal=True)
    return column.cast(pl.Float64, strict=False)


def _checked_numbers(column: pl.Series, name_row: NameRow) -> np.ndarray:
    numbers = _as_numbers(column)
    if numbers.null_count() > column.null_count():
        row = (numbers.is_null() & column.is_not_null()).arg_true()[0]
        raise InputError(
            f'{name_row(row)}: column "{column.name}" holds "{column[row]!s:.60}", which is no '
            "score. Give a number there, or drop the column if it is not a label's."
        )
    return numbers.to_numpy()


def _order_by_id(others: Columns, data: Dataset) -> list[int] | slice:
    """The line of each row of `data`, by the first column that both have and that tells."""
    for column in (column for column in others if column.name in data.column_names):
        own, wanted = _as_keys(column), _as_keys(data.column(column.name))
        line = {key: at for at, key in enumerate(own)}
        is_id = column.name.lower() == "id" or wanted == list(data.context._row_names or ())
        if own == wanted or not is_id:
            continue
        if len(line) < len(own):
            raise InputError(f'column "{column.name}" repeats an id. Give each row its own.')
        if missing := [key for key in wanted if key not in line]:
            raise InputError(
                f'no line has "{missing[0]}" in column "{column.name}", as a row of the labels '
                "does. Give the scores of the same rows, or drop that column to go by position."
            )
        return [line[key] for key in wanted]
    return slice(None)


def _as_keys(column: pl.Series) -> list[str]:
    return [str(value).strip().removesuffix(".0") for value in column.to_list()]
