"""Writing data in the format and layout in which it was read, as `split` and `relabel` do."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from itertools import product
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from .._data.context import Context
from .._data.dataset import Dataset
from .._support.atomic import PathLike
from .._support.errors import InputError
from .as_read import DELIMITERS, Extra, files_as_read
from .formats.mulan import sidecar_of
from .formats.names import ONLY_READ, TABLES, format_to_write
from .source import has_suffix, prefix_errors_with
from .writing import save, write


def has_columns(data: Dataset) -> bool:
    """Whether the input's format has named columns, and so room for another."""
    layout = data._origin.layout
    has_baskets = getattr(layout, "form", None) == "baskets"
    return data._origin.format in ("arff", *TABLES, *ONLY_READ) and not has_baskets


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
    named = None if has_suffix(path, data._origin.suffix) else format_to_write(path)
    return named or ("csv" if data._origin.format in ONLY_READ else data._origin.format)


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
            if name in data.column_names or name in label_columns_of(data):
                raise InputError(f'the data has a column "{name}" already. Choose another name.')
        alike = kind == data._origin.format or {kind, data._origin.format} == set(DELIMITERS)
        has_layout = layout is not None or kind not in ("arff", "fasttext", *TABLES)
        if kind is None or not (alike and has_layout):
            write(_changed(data, new, added), target, format=kind)
            return
        if (own := data._origin.own_labels) is not None:
            data = _with_own_labels(data, own)
            new = data.context if labels is None else _with_own_names(new, own)
        files = files_as_read(data, new, added, kind, target)
        check_outputs(data, files)
        save(files)


def _changed(data: Dataset, labels: Context, added: Extra) -> Dataset:
    """The data with these labels and further columns, for a format in which it has no layout."""
    columns = data._columns
    if added:
        from .._data.features.instances import integer_instances

        numbers = integer_instances(added)
        columns = columns.instances().with_attributes_of(numbers) if columns else numbers
    counts = data._counts if labels is data.context else None
    return Dataset._from_parts(data.name, labels, data._origin, columns, counts=counts)


def _with_own_labels(data: Dataset, own: Mapping[str, int]) -> Dataset:
    """The data as its file had it, before `label_names` named and ordered the labels."""
    places = np.full(data.n_labels, -1)
    places[list(own.values())] = np.arange(len(own))
    return data._with_labels_moved(_with_own_names(data.context, own), places.tolist())


def _with_own_names(labels: Context, own: Mapping[str, int]) -> Context:
    cells = labels._select_at(list(own.values()))._cells
    return Context._from_cells(cells, tuple(own), labels._row_names)


def label_columns_of(data: Dataset) -> Iterable[str]:
    """The file's columns that hold labels. In a table that may be one column of tags."""
    if data._origin.format in (*TABLES, None):  # A table in memory has no format.
        from .tables.columns import TableLayout

        if isinstance(data._origin.layout, TableLayout):
            return data._origin.layout.columns
    return data.label_names
