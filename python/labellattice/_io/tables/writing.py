"""From a data set to the cells of a table, and from cells to a file's content."""

from __future__ import annotations

import io
import re
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from ..._data.context import Context
from ..._data.dataset import Dataset
from ..._data.features.attributes import free_name
from ..._data.features.columns import Columns
from ..._support.errors import InputError
from .columns import TableColumns, TableLayout
from .indicators import Indicators
from .numbers import as_integers_if_whole
from .table import MAX_CELLS, Cells, Style, check_size, frame_of_cells
from .tags import Tags, json_list_tags, long_form_lines
from .text import as_flat_column, delimited_content, json_content
from .workbook import workbook_content

FORMS = ("indicators", "tags", "long")

_MAX_INDICATORS = 5000


def table_content(cells: Cells, kind: str, style: Style) -> bytes:
    if kind == "xlsx":
        return workbook_content(
            {name: as_flat_column(column) for name, column in cells.items()}, style
        )
    if kind == "jsonl":
        return json_content(cells, style)
    if kind == "parquet":
        content = io.BytesIO()
        frame_of_cells(cells).write_parquet(content, metadata=dict(style.metadata) or None)
        return content.getvalue()
    return delimited_content(cells, style)


def usual_form(data: Dataset, kind: str) -> str:
    """The form that the data had, or else the one that the format's users expect."""
    labels, layout = data.context, data._origin.layout
    if labels.n_labels > _MAX_INDICATORS or labels.n_rows * labels.n_labels > MAX_CELLS // 2:
        return "tags"
    if isinstance(layout, TableLayout):
        if layout.is_long:
            return "long"
        return "tags" if isinstance(layout.labels, Tags) else "indicators"
    if kind == "jsonl":
        # The reader strips tags and drops empty ones, but keeps any column name.
        fit_as_tags = all(name and name == name.strip() for name in labels.label_names)
        return "tags" if fit_as_tags else "indicators"
    return "tags" if kind == "parquet" or labels.n_labels == 0 else "indicators"


def cells_of_data(data: Dataset, kind: str, form: str) -> tuple[Cells, list[str], str | None]:
    """The cells, the names of the label columns, and the name of the column of row names."""
    labels, columns, layout = data.context, data._columns, data._origin.layout
    others = _other_cells(columns) if columns else {}
    id_column = columns.id_column if columns else None
    if form == "indicators":
        if labels.n_labels == 0:
            raise InputError('the data has no labels to make columns of. Use the form "tags".')
        check_size(labels.n_rows, labels.n_labels)
        label_cells = Indicators(dict.fromkeys(labels.label_names, (1, 0))).cells(labels, {})
    else:
        own = layout.labels if isinstance(layout, TableLayout) else None
        usual = "label" if form == "long" else "labels"
        name = own.column if isinstance(own, Tags) else usual
        was_unnamed = re.match("column_[0-9]+$|$", name) is not None
        name = free_name("labels" if was_unnamed else name, others)
        label_cells = {name: _tag_column(labels, kind, form)}
    if id_column is None and _needs_ids(labels, form, kind, alone=not others):
        id_column = free_name("id", others | label_cells)
        others = {id_column: pl.Series(labels.row_names, dtype=pl.String)} | others
    cells: Cells = {}
    for name, column in others.items():
        # Only CSV and xlsx have a custom of leaving the column of row names unnamed.
        wanted = name if name or kind in ("csv", "tsv", "xlsx") else "id"
        keeps_name = wanted == name and name not in label_cells
        free = name if keeps_name else free_name(wanted, others | label_cells)
        cells[free] = column
        id_column = free if name == id_column else id_column
    if form == "long":
        lengths = labels._row_lengths()
        lines = np.repeat(np.arange(labels.n_rows), np.maximum(lengths, 1))
        cells = {name: column.gather(lines) for name, column in cells.items()}
    return cells | label_cells, list(label_cells), id_column


def _other_cells(columns: Columns) -> Cells:
    """The columns that are not labels, with the features as they are in `X`."""
    if isinstance(columns, TableColumns):
        return dict(columns.others)
    from ..._data.features.matrix import feature_matrix, feature_names

    instances = columns.instances()
    names = feature_names(instances)
    check_size(instances.values.shape[0], len(names))
    cells = {
        name: pl.Series(instances.column(name).tolist(), nan_to_null=True, strict=False)
        for name in [instances.id_column, *instances.text_columns()]
        if name is not None
    }
    X: Any = feature_matrix(replace(instances, is_sparse=False))
    for name, data in zip(names, () if X is None else X.T, strict=True):
        cells[free_name(name, cells)] = as_integers_if_whole(pl.Series(data, nan_to_null=True))
    return cells


def _needs_ids(labels: Context, form: str, kind: str, alone: bool) -> bool:
    """Whether to add a column of row names.

    Unnamed rows get one too where the reader would otherwise drop an empty row, or take a header
    of numbers for a row.
    """
    if labels._row_names is not None or form == "long":
        return True
    if form == "tags":
        return kind == "xlsx" and alone
    numbered = all(re.fullmatch(r"[-+0-9.,;| eE]*", name) for name in labels.label_names)
    return kind in ("csv", "tsv") and numbered


def _tag_column(labels: Context, kind: str, form: str) -> pl.Series:
    names = labels.label_names
    # An enum keeps the order of the labels, and the unused ones.
    items = pl.Series(names, dtype=pl.Enum(names) if kind == "parquet" else pl.String)
    if form == "tags" and kind in ("jsonl", "parquet"):
        return Tags("", None, items).cells(labels, {})[""]
    if form == "long":
        labels = long_form_lines(labels)
    # Where no cell has a "|", the reader looks for other separators.
    if labels._row_lengths().max(initial=0) > 1:
        plain = "[^|]*"
    else:
        plain = "[^|;,]*" if form == "long" else "[^|;, ]*"
    fits = all(re.fullmatch(rf"(?![\[{{]|c?\(|set\(){plain}", name) for name in names)
    return (Tags("", "|", items) if fits else json_list_tags("", names)).cells(labels, {})[""]
