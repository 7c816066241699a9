"""The columns beside the labels as keys, by which rows of different parts are compared."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import polars as pl
from numpy.typing import NDArray

from .._data.context import LabelData
from .._data.convert.frames import as_frame, is_frame, needs_inference
from .._data.dataset import Dataset
from .._data.features.columns import Columns
from .._data.options import Options, find_column, option_name
from .._data.tables.table import is_text
from .._io.reading import read_with
from .._io.source import prefix_errors_with
from .._io.tables.text import as_text
from .._io.write_back import has_columns, label_columns_of
from .._support.errors import InputError
from .._support.forks import check_polars_can_run
from ._rows import header_of


def as_dataset(labels: LabelData, reserved: Sequence[str] = ()) -> Dataset:
    """Label data with any other columns that it has. The `reserved` ones are never labels."""
    if isinstance(labels, Dataset):
        return labels
    if header_of(labels):
        frame = as_frame(labels)
        if is_frame(frame) and (reserved or needs_inference(frame)):
            return read_with(labels, Options(reserved=tuple(reserved)), None)
    return Dataset(labels)


def named_columns(data: Dataset) -> Columns | None:
    """The columns of a data set, unless they are only numbered features or cannot be had."""
    if data._origin.format in ("libsvm", "xc"):
        return None
    try:
        return data._columns
    except InputError:  # Files with different columns were stacked. Their labels are still good.
        return None


def as_keys(column: pl.Series) -> pl.Series | None:
    """Text without its outer spaces, or whole numbers as text. Empty cells become null.

    Any other column, such as one of fractions or of lists, has no keys.
    """
    if is_text(column):
        return column.cast(pl.String).str.strip_chars().replace("", None)
    if column.dtype.is_float():
        column = column.fill_nan(None)
        whole = column.cast(pl.Int64, strict=False)
        return whole.cast(pl.String) if whole.eq_missing(column).all() else None
    return column.cast(pl.String) if column.dtype.is_integer() else None


def stack_keys(columns: Sequence[pl.Series]) -> pl.Series | None:
    """The keys of one column of several data sets, one below another."""
    keys = [own for column in columns if (own := as_keys(column)) is not None]
    if len(keys) < len(columns):
        return None
    # pandas saves 7 as "7.0" once a column has an empty cell.
    stacked = pl.concat(keys).str.replace(r"^(-?[0-9]+)\.0$", "$1")
    # "007" is read as 7 from a file in which the whole column is numbers.
    has_numbers = any(column.dtype.is_numeric() for column in columns)
    return stacked.str.replace(r"^0+([0-9]+)$", "$1") if has_numbers else stacked


def comparable_keys(columns: Sequence[pl.Series]) -> pl.Series:
    """As `stack_keys`, for columns of any type: fractions, dates and lists compare as text."""
    keys = stack_keys([as_text(each) if as_keys(each) is None else each for each in columns])
    assert keys is not None
    return keys


def column_named(labels: LabelData, name: str, option: str) -> NDArray[Any]:
    """The value of each row in the column that `groups` or `balance` names.

    The values are floats, or objects for text.
    """
    if not isinstance(labels, Dataset) or (columns := named_columns(labels)) is None:
        raise InputError(
            f"{option} is a str, but there are no columns beside the labels, so none is "
            f'"{name:.60}". Give a table or an ARFF file that has it, or one value for each row.'
        )
    option = option_name(option)
    with prefix_errors_with(labels._source_name):
        if name in labels.label_names and has_columns(labels) and name not in columns.names():
            raise InputError(f'"{name}" for {option} is a label. Name another column.')
        if name in label_columns_of(labels) and name not in columns.names():
            raise InputError(f'"{name}" for {option} holds the labels. Name another column.')
        if name in columns.line_columns():
            raise InputError(f'"{name}" for {option} differs within a row. Name another column.')
        return columns.column(find_column(name, columns.names(), option))


def group_column(data: Dataset, name: str) -> str:
    """The column that `groups` names, as the data spells it."""
    return find_column(name, data.column_names, option_name("groups"))


def group_cells(labels: LabelData, name: str) -> pl.Series:
    """The column that `groups` names, with null for a missing value."""
    check_polars_can_run()
    values = column_named(labels, name, "groups")
    if values.dtype == object:
        return pl.Series(values.tolist(), dtype=pl.String)
    return pl.Series(values, nan_to_null=True)


def group_values(labels: LabelData, name: str) -> list[Any]:
    """Each row's group. The splitter and the audit both ask here, so they see the same groups."""
    return comparable_keys([group_cells(labels, name)]).to_list()
