"""Writing data in the format and layout in which it was read, as `split` and `relabel` do."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._data.context import Context
from .._data.dataset import Dataset
from .._support.atomic import PathLike
from .._support.errors import InputError, warn
from .formats.arff import ArffLayout
from .formats.mulan import label_file_beside, label_file_content, sidecar_of
from .formats.names import TABLES, format_to_write
from .options import LABEL_COLUMNS, find_column
from .source import prefix_errors_with, split_name
from .writing import line_text, save, write

Extra = Mapping[str, NDArray[np.int64]]

_DELIMITERS = {"csv": ",", "tsv": "\t"}


def has_columns(data: Dataset) -> bool:
    """Whether the input's format has named columns, and so room for another."""
    return data._origin.format in ("arff", *TABLES)


def column(data: Dataset, name: str, option: str) -> NDArray[Any]:
    """The value in each row of a column that is not a label: floats, or objects for text."""
    with prefix_errors_with(data._origin.files[0] if data._origin.files else data.name):
        if name in data.label_names and has_columns(data) and not _has_column(data, name):
            raise InputError(f'"{name}" for {option} is a label. Name another column.')
        if data._columns is None or (data._origin.format and not has_columns(data)):
            raise InputError(f"the format has no columns for {option} to name. Use CSV or ARFF.")
        if name in data._columns.line_columns():
            raise InputError(f'"{name}" for {option} differs within a row. Name another column.')
        return data._columns.column(find_column(name, data._columns.names(), option))


def _has_column(data: Dataset, name: str) -> bool:
    return data._columns is not None and name in data._columns.names()


def check_outputs(data: Dataset, paths: Iterable[PathLike], *, label_files: bool = True) -> None:
    """Refuse to write over any file that was read, under whatever name.

    With `label_files`, that goes for the XML file of an ARFF output too.
    """
    for given in paths:
        path = Path(os.path.expanduser(given))
        sidecars = [sidecar_of(path)] if label_files and format_to_write(path) == "arff" else []
        for output, read in product([path, *sidecars], data._origin.files):
            if os.path.exists(output) and read.exists() and output.samefile(read):
                raise InputError(
                    f"Writing {given} would overwrite the input {read}. Choose another name."
                )


def _kind_for(data: Dataset, path: Path) -> str | None:
    """The input's format, unless the suffix is another and names a format."""
    suffix = split_name(path).suffix.lower()
    same = suffix == split_name(Path(f"file{data._origin.suffix}")).suffix.lower()
    named = None if same else format_to_write(path)
    return named or data._origin.format


def write_like(
    data: Dataset,
    path: PathLike,
    *,
    labels: Context | None = None,
    extra: Mapping[str, ArrayLike] | None = None,
) -> None:
    """Write the rows of `data` as its file had them, with other labels or with more columns."""
    check_outputs(data, [path])
    target = Path(os.path.expanduser(path))
    kind, layout = _kind_for(data, target), data._origin.layout
    new = data.context if labels is None else data.context._with_cells(labels._cells)
    added = {name: np.asarray(values, dtype=np.int64) for name, values in (extra or {}).items()}
    with prefix_errors_with(target):
        for name in added:
            if kind not in ("arff", "mulan", *TABLES):
                raise InputError(f'the format has no room for a column "{name}". Use CSV or ARFF.')
            if _has_column(data, name) or name in _label_columns(data):
                raise InputError(f'the data has a column "{name}" already. Choose another name.')
        alike = kind == data._origin.format or {kind, data._origin.format} == set(_DELIMITERS)
        if not alike or kind is None or (has_columns(data) and layout is None):
            columns = data._columns
            if added:
                from .._data.features.instances import integer_instances

                numbers = integer_instances(added)
                columns = columns.instances().with_attributes_of(numbers) if columns else numbers
            write(Dataset._from_parts(data.name, new, data._origin, columns), target, format=kind)
        elif kind in TABLES:
            save({target: _table_like(data, new, added, kind, target)})
        elif isinstance(layout, ArffLayout):
            files = _arff_files(data, new, added, layout, target)
            check_outputs(data, files)
            save(files)
        else:
            save({target: line_text(data, new, kind).encode()})


def _label_columns(data: Dataset) -> Iterable[str]:
    """The file's columns that hold labels. In a table that may be one column of tags."""
    if data._origin.format in TABLES:
        from .tables.columns import TableLayout

        if isinstance(data._origin.layout, TableLayout):
            return data._origin.layout.labels.columns
    return data.label_names


def _arff_files(
    data: Dataset, labels: Context, extra: Extra, layout: ArffLayout, path: Path
) -> dict[Path, bytes]:
    from .formats.arff_writing import arff_like

    text, located = arff_like(data, labels, extra, layout)
    files = {path: text.encode()}
    label_file = layout.label_file
    if label_file is not None and set(label_file.parents) == set(labels.label_names):
        files[sidecar_of(path)] = label_file.content
    elif not located or label_file_beside(path):
        files[sidecar_of(path)] = label_file_content(labels.label_names)
    return files


def _table_like(data: Dataset, labels: Context, extra: Extra, kind: str, path: Path) -> bytes:
    import polars as pl

    from .tables.columns import TableColumns
    from .tables.indicators import Indicators
    from .tables.writing import table_content

    columns, layout = data._columns, data._origin.layout
    assert isinstance(columns, TableColumns)
    if labels is not data.context:
        columns = columns.with_labels(layout, data.context, labels)
    cells = dict(columns.lines)
    for name, values in extra.items():
        cells[name] = pl.Series(values if columns.owners is None else values[columns.owners])
        if isinstance(layout.labels, Indicators) and np.isin(values, (0, 1)).all():
            warn(f'{path}: column "{name}" looks like a label. To read it, give {LABEL_COLUMNS}.')
    style = layout.style
    if kind != data._origin.format:
        style = replace(style, delimiter=_DELIMITERS[kind])
    return table_content(cells, kind, style)
