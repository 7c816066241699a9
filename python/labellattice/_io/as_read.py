"""The content of a file in the layout in which its data was read."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from .._data.context import Context
from .._data.dataset import Dataset
from .._data.options import LABEL_COLUMNS
from .._support.errors import warn
from .formats.arff import ArffLayout
from .formats.line_writing import content_without_columns
from .formats.mulan import label_file_beside, label_file_content, sidecar_of
from .formats.names import TABLES

Extra = Mapping[str, NDArray[np.int64]]

DELIMITERS = {"csv": ",", "tsv": "\t"}


def files_as_read(
    data: Dataset, labels: Context, extra: Extra, kind: str, path: Path
) -> dict[Path, bytes]:
    """The rows of `data` with these labels and these further columns."""
    layout = data._origin.layout
    if kind in (*TABLES, "fasttext"):
        return {path: _table_like(data, labels, extra, kind, path)}
    if isinstance(layout, ArffLayout):
        return _arff_files(data, labels, extra, layout, path)
    return {path: content_without_columns(data, labels, kind)}


def _arff_files(
    data: Dataset, labels: Context, extra: Extra, layout: ArffLayout, path: Path
) -> dict[Path, bytes]:
    from .formats.arff_writing import arff_like

    text, names, located = arff_like(data, labels, extra, layout)
    files = {path: text.encode()}
    label_file = layout.label_file
    if label_file is not None and set(label_file.parents) == set(names):
        files[sidecar_of(path)] = label_file.content
    elif not located or label_file_beside(path):
        files[sidecar_of(path)] = label_file_content(tuple(names))
    return files


def _table_like(data: Dataset, labels: Context, extra: Extra, kind: str, path: Path) -> bytes:
    import polars as pl

    from .tables.columns import TableColumns
    from .tables.fasttext import fasttext_content
    from .tables.writing import table_content

    columns, layout = data._columns, data._origin.layout
    assert isinstance(columns, TableColumns)
    if labels is not data.context:
        columns = columns.with_labels(layout, data.context, labels)
    cells = dict(columns.lines)
    for name, values in extra.items():
        cells[name] = pl.Series(values if columns.owners is None else values[columns.owners])
        if layout.form == "indicators" and np.isin(values, (0, 1)).all():
            warn(f'{path}: column "{name}" looks like a label. To read it, give {LABEL_COLUMNS}.')
    if kind == "fasttext":
        return fasttext_content(cells)
    style = layout.style
    if kind != data._origin.format:
        style = replace(style, delimiter=DELIMITERS[kind])
    return table_content(cells, kind, style)
