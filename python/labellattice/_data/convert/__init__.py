"""Turns in-memory label data into cells."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Mapping
from numbers import Number
from typing import Any, Protocol, TypeAlias

import numpy as np

from ..._support.errors import InputError
from ..._support.forks import check_polars_can_run
from .cells import Converted
from .matrices import from_dense, from_nested_lists, from_sparse, from_table
from .tags import from_column, from_tags

__all__ = ["Converted", "Convertible", "convert", "from_tags"]


class Array(Protocol):
    def __array__(self) -> Any: ...


class SparseMatrix(Protocol):
    def tocsr(self) -> Any: ...


class Frame(Protocol):
    @property
    def columns(self) -> Any: ...


Convertible: TypeAlias = Array | SparseMatrix | Frame | Iterable[Iterable[object]]
"""A matrix or table of 0 and 1, or one collection of tags per row."""

_ACCEPTED = "Give a 2-D array or a table of 0 and 1, or one collection of tags per row."


def convert(data: Any, label_names: tuple[str, ...] | None) -> Converted:
    """The cells of `data`, and the names that it carries."""
    # A library that is not loaded cannot have made `data`, so none is imported to ask.
    sparse = sys.modules.get("scipy.sparse")
    if sparse is not None and sparse.issparse(data):
        return from_sparse(data, label_names)
    if isinstance(data, np.ndarray):
        if data.dtype == object and data.ndim == 1:
            return _from_rows(data.tolist(), label_names)
        return from_dense(data, label_names)
    if isinstance(data, str | bytes | os.PathLike):
        raise InputError(f"The labels are the text {data!r:.80}. To load a file, use read(path).")
    if isinstance(data, list | tuple):
        return _from_rows(data, label_names)
    if (converted := _from_frame_library(data, label_names)) is not None:
        return converted
    if hasattr(data, "__array__"):
        return from_dense(np.asarray(data), label_names)
    if isinstance(data, Iterable) and not isinstance(data, Mapping | set | frozenset):
        return _from_rows(list(data), label_names)
    raise InputError(f"The labels are a {type(data).__name__}. {_ACCEPTED}")


def _from_rows(rows: Any, label_names: tuple[str, ...] | None) -> Converted:
    """Convert lists of tags or the rows of a matrix. The first non-empty row tells which."""
    for row in rows:
        if isinstance(row, Number | np.bool_):
            raise InputError(f"The labels are one flat list of {len(rows):,} values. {_ACCEPTED}")
        if not isinstance(row, list | tuple | range | np.ndarray) or getattr(row, "ndim", 1) == 0:
            break
        if len(row) > 0:
            if isinstance(row[0], str):
                break
            return from_nested_lists(rows, label_names)
    return from_tags(rows, label_names)


def _from_frame_library(data: Any, label_names: tuple[str, ...] | None) -> Converted | None:
    import narwhals as nw

    arrow = sys.modules.get("pyarrow")
    if arrow is not None and isinstance(data, arrow.Array):
        data = arrow.chunked_array([data])
    elif arrow is not None and isinstance(data, arrow.RecordBatch):
        data = arrow.Table.from_batches([data])
    try:
        wrapped = nw.from_native(data, allow_series=True, pass_through=True)
        if isinstance(wrapped, nw.LazyFrame):
            if wrapped.implementation.is_polars():
                check_polars_can_run()
            wrapped = wrapped.collect()
    except nw.exceptions.DuplicateError as error:
        raise InputError(
            f"The table repeats a column name. Give each label a name of its own. {error}"
        ) from None
    if isinstance(wrapped, nw.Series):
        converted = from_column(wrapped, label_names)
    elif not isinstance(wrapped, nw.DataFrame):
        return None
    elif len(wrapped.columns) == 1 and _holds_collections(wrapped.to_dict()[wrapped.columns[0]]):
        converted = from_column(wrapped.to_dict()[wrapped.columns[0]], label_names)
    else:
        converted = from_table(wrapped)
    index = nw.maybe_get_index(wrapped)
    if index is None or np.array_equal(index, np.arange(len(index))):
        return converted
    return converted._replace(row_names=tuple(map(str, index)))


def _holds_collections(column: Any) -> bool:
    if column.dtype.is_nested():
        return True
    first = column.head(1).to_list()
    return bool(first) and isinstance(first[0], list | tuple | set | frozenset | np.ndarray)
