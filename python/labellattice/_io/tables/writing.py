"""From a data set to the cells of a table, and from cells to a file's content."""

from __future__ import annotations

import re
from dataclasses import replace
from datetime import date
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ..._data.context import Context
from ..._data.dataset import Dataset
from ..._data.features.attributes import free_name
from ..._data.features.columns import Columns
from ..._data.tables.table import MAX_CELLS, Cells, Rows, Style, check_size, stripped_text
from ..._support.errors import InputError
from .columns import TableColumns, TableLayout
from .parquet_writing import parquet_content
from .spelling import Indicators, Tags, json_list_tags, long_form_lines
from .text import as_flat_column, as_text, delimited_content, json_content
from .workbook import workbook_content

FORMS = ("indicators", "tags", "long")
FLAT = ("csv", "tsv", "xlsx")
"""The formats that have a header in place of a schema."""

_MAX_INDICATORS = 5000


def table_content(cells: Cells, kind: str, style: Style) -> bytes:
    if kind == "xlsx":
        return workbook_content(cells_as_stored(cells, kind), style)
    if kind == "jsonl":
        return json_content(cells, style)
    if kind == "parquet":
        return parquet_content(cells, style)
    return delimited_content(cells, style)


def cells_as_stored(cells: Cells, kind: str) -> Cells:
    """The cells, with text in place of the types that the format lacks."""
    if kind not in FLAT:
        return cells
    return {
        name: as_text(column)
        if kind == "xlsx" and _is_beyond_sheets(column)
        else as_flat_column(column)
        for name, column in cells.items()
    }


def _is_beyond_sheets(column: pl.Series) -> bool:
    """Whether it has a time that a sheet cannot hold.

    Sheets know no zones and nothing finer than a millisecond. Their calendar ends with 9999, and
    is right only from March 1900, since it takes that year for a leap year.
    """
    if isinstance(column.dtype, pl.Datetime):
        if column.dtype.time_zone or (column.dt.nanosecond() % 1_000_000 != 0).any():
            return True
    elif column.dtype != pl.Date:
        return False
    return not column.dt.date().is_between(date(1900, 3, 1), date.max).all()


def usual_form(data: Dataset, kind: str) -> str:
    """The form that the data had, or else the one that the format's users expect."""
    labels, layout = data.context, data._origin.layout
    if labels.n_labels > _MAX_INDICATORS or labels.n_rows * labels.n_labels > MAX_CELLS // 2:
        return "tags"
    if isinstance(layout, TableLayout):
        if layout.is_long:
            return "long"
        return "tags" if layout.form in ("tags", "objects", "slots", "baskets") else "indicators"
    if data._counts is not None:
        return "indicators"
    if kind == "jsonl":
        # The reader strips tags and drops empty ones, but keeps any column name.
        fit_as_tags = all(name and name == name.strip() for name in labels.label_names)
        return "tags" if fit_as_tags else "indicators"
    return "tags" if kind == "parquet" or labels.n_labels == 0 else "indicators"


class Draft(NamedTuple):
    """A data set as the cells of a table, and what each column is meant to be."""

    cells: Cells
    labels: Indicators | Tags
    is_long: bool
    id_column: str | None
    features: list[str]
    n_rows: int


def draft_of(data: Dataset, kind: str, form: str) -> Draft:
    labels, columns, layout = data.context, data._columns, data._origin.layout
    others, features = _other_cells(columns) if columns else ({}, [])
    spelling: Indicators | Tags
    id_column = columns.id_column if columns else None
    if form == "indicators":
        if labels.n_labels == 0:
            raise InputError('the data has no labels to make columns of. Use the form "tags".')
        check_size(labels.n_rows, labels.n_labels)
        # In a header, an empty cell is no name.
        unnamed = free_name("_", labels.label_names) if kind in FLAT else ""
        spelling = Indicators([name or unnamed for name in labels.label_names])
    else:
        own = layout.tags if isinstance(layout, TableLayout) else None
        usual = "label" if form == "long" else "labels"
        name = own.column if isinstance(own, Tags) else usual
        was_unnamed = re.match("column_[0-9]+$|$", name) is not None
        name = free_name("labels" if was_unnamed else name, others)
        spelling = _tags(name, labels, kind, form)
    label_cells = spelling.cells(long_form_lines(labels) if form == "long" else labels, {})
    if id_column is None and _needs_ids(labels, form, kind, others):
        id_column = free_name("id", others | label_cells)
        others = {id_column: pl.Series(labels.row_names, dtype=pl.String)} | others
    cells: Cells = {}
    new_names = {}
    for name, column in others.items():
        # Only CSV and xlsx have a custom of leaving the column of row names unnamed.
        wanted = name if name or kind in FLAT else "id"
        keeps_name = wanted == name and name not in label_cells
        free = name if keeps_name else free_name(wanted, others | label_cells)
        cells[free], new_names[name] = column, free
    if form == "long":
        lengths = labels._row_lengths()
        lines = np.repeat(np.arange(labels.n_rows), np.maximum(lengths, 1))
        cells = {name: column.gather(lines) for name, column in cells.items()}
    id_column = None if id_column is None else new_names[id_column]
    features = [new_names[name] for name in features]
    return Draft(cells | label_cells, spelling, form == "long", id_column, features, labels.n_rows)


def count_cells(data: Dataset, draft: Draft) -> Cells:
    """The label columns of a draft of indicators, with the counts in place of each 1."""
    assert data._counts is not None
    counts = data._counts.tocsc()
    columns = (counts[:, [at]].toarray()[:, 0] for at in range(data.n_labels))
    return dict(zip(draft.labels.columns, map(pl.Series, columns), strict=True))


def _other_cells(columns: Columns) -> tuple[Cells, list[str]]:
    """The columns that are not labels, and which of them are the features, as they are in `X`."""
    if isinstance(columns, TableColumns):
        return dict(columns.others), list(columns.features)
    from ..._data.features.matrix import feature_matrix, feature_names

    instances = columns.instances()
    names = feature_names(instances)
    check_size(instances.values.shape[0], len(names))
    cells = {
        name: pl.Series(instances.column(name).tolist(), nan_to_null=True, strict=False)
        for name in [instances.id_column, *instances.text_columns()]
        if name is not None
    }
    n_texts = len(cells)
    X: Any = feature_matrix(replace(instances, is_sparse=False))
    for name, data in zip(names, () if X is None else X.T, strict=True):
        cells[free_name(name, cells)] = _feature_column(np.ascontiguousarray(data))
    return cells, list(cells)[n_texts:]


def _feature_column(values: NDArray[np.float64]) -> pl.Series:
    """Integers, if that loses nothing. NumPy tells that sooner than Polars."""
    known = values[~np.isnan(values)]
    is_whole = len(known) > 0 and (known == known.round()).all() and abs(known).max() < 2**53
    if is_whole and len(known) == len(values):
        return pl.Series(values.astype(np.int64))
    column = pl.Series(values, nan_to_null=True)
    return column.cast(pl.Int64) if is_whole else column


def _needs_ids(labels: Context, form: str, kind: str, others: Cells) -> bool:
    """Whether to add a column of row names.

    Unnamed rows get one too where the reader would otherwise drop an empty row, or take a header
    of numbers for a row.
    """
    if labels._row_names is not None or form == "long":
        return True
    if form == "tags":
        if not others:
            return kind == "xlsx"
        return kind in FLAT and has_blank_line(others, np.flatnonzero(labels._row_lengths() == 0))
    numbered = all(re.fullmatch(r"[-+0-9.,;| eE]*", name) for name in labels.label_names)
    return kind in ("csv", "tsv") and numbered


def has_blank_line(cells: Cells, lines: Rows) -> bool:
    """Whether any of these lines has nothing in it. The reader skips such a line."""
    for column in cells.values():
        if len(lines):
            lines = lines[(stripped_text(as_text(column.gather(lines))) == "").to_numpy()]
    return len(lines) > 0


def _tags(column: str, labels: Context, kind: str, form: str) -> Tags:
    names = labels.label_names
    # An enum keeps the order of the labels, and the unused ones.
    items = pl.Series(names, dtype=pl.Enum(names) if kind == "parquet" else pl.String)
    if form == "tags" and kind in ("jsonl", "parquet"):
        return Tags(column, None, items)
    # Where no cell has a "|", the reader looks for other separators.
    if form == "tags" and labels._row_lengths().max(initial=0) > 1:
        plain = "[^|]*"
    else:
        plain = r"[^|;,#\n]*" if form == "long" else r"[^|;,#/\n ]*"
    fits = all(re.fullmatch(rf"(?![\[{{]|c?\(|set\(){plain}", name) for name in names)
    # The reader does not split inside brackets.
    fits = fits and all(
        name.count("(") == name.count(")") and name.count("[") == name.count("]") for name in names
    )
    return Tags(column, "|", items) if fits else json_list_tags(column, names)
