"""Several files as one data set."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import takewhile
from typing import Any

import numpy as np

from .._data.context import Context, Names
from .._data.convert.cells import cells_of
from .._data.dataset import Dataset
from .._data.features.columns import Columns
from .._support.errors import InputError, warn
from .._support.wording import quote_names
from .formats.libsvm import LibsvmLayout
from .formats.names import ONLY_READ, TABLES

_FORMATS_THAT_DECLARE_LABELS = ("arff", "cxt")
_STACKED_AS_TABLES = (*TABLES, "fasttext", None)
"""Their layout holds for the cells of one table, which stacked data sets no longer have."""


def common_name(names: Sequence[str]) -> str:
    """The name that the parts share: "birds" for "birds-train" and "birds-test"."""
    columns = zip(*(f"{name}-" for name in names), strict=False)
    shared = "".join(letters[0] for letters in takewhile(lambda each: len(set(each)) == 1, columns))
    return re.sub(r"[-_. ]*[^-_. ]*$", "", shared) or "+".join(names[:3])


def stack(parts: Sequence[Dataset]) -> Dataset:
    """The rows of all parts in order, with labels matched by name."""
    if len(parts) == 1:
        return parts[0]
    names = _all_labels(parts)
    position = {name: at for at, name in enumerate(names)}
    lengths, labels = [], []
    for part in parts:
        offsets, own = part.context._cells.csr()
        lengths.append(np.diff(offsets))
        labels.append(np.array([position[name] for name in part.label_names], np.uint32)[own])
    row_names = None
    if all(part.context._row_names is not None for part in parts):
        row_names = tuple(name for part in parts for name in part.row_names)
    cells = cells_of(np.concatenate(lengths), np.concatenate(labels), len(names))
    origins = [part._origin for part in parts]
    origin = replace(
        origins[0],
        files=tuple(dict.fromkeys(file for each in origins for file in each.files)),
        notes=tuple(note for each in origins for note in each.notes),
    )
    if any(each.format != origin.format for each in origins) or origin.format in _STACKED_AS_TABLES:
        origin = replace(origin, layout=None, keeps_layout=False)
    elif origin.format in ONLY_READ:
        origin = replace(origin, layout=tuple(file for each in origins for file in each.layout))
    n_features = parts[0].n_features if origin.format == "arff" else None
    if all(isinstance(each.layout, LibsvmLayout) for each in origins):
        ids = [each.layout.features for each in origins]
        n_features = max(each.stop for each in ids) - min(each.start for each in ids)
    name = common_name([part.name for part in parts])
    context = Context._from_cells(cells, names, row_names)
    columns, counts = partial(_stack_columns, parts), _stack_counts(parts, context, position)
    return Dataset._from_parts(name, context, origin, columns, n_features, counts)


def _stack_counts(parts: Sequence[Dataset], whole: Context, position: dict[str, int]) -> Any:
    if any(part._counts is None for part in parts):
        return None
    from scipy import sparse

    moved = (p._with_labels_moved(whole, [position[n] for n in p.label_names]) for p in parts)
    return sparse.vstack([part._counts for part in moved if part._counts is not None], format="csr")


def _all_labels(parts: Sequence[Dataset]) -> Names:
    names = tuple(dict.fromkeys(name for part in parts for name in part.label_names))
    for part in parts:
        if part._origin.format in _FORMATS_THAT_DECLARE_LABELS and part.n_labels < len(names):
            own = set(part.label_names)
            warn(
                f"{part._source_name} does not declare the labels "
                f"{quote_names(name for name in names if name not in own)}, so its rows lack them."
            )
    if all(part._origin.format in ("fimi", "libsvm", "xc") for part in parts):
        return tuple(sorted(names, key=int))
    return names


def _stack_columns(parts: Sequence[Dataset]) -> Columns | None:
    from .._data.features.stacking import stack_instances

    columns = [part._columns for part in parts if part._columns is not None]
    if 0 < len(columns) < len(parts) and any(each.n_features for each in columns):
        raise InputError(
            "The features cannot be stacked: only some of the files have any. Use only the "
            "labels: data.context."
        )
    if len(columns) < len(parts):
        return None
    return stack_instances([each.instances() for each in columns])
