"""Turns in-memory label data into cells."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Mapping
from numbers import Number
from typing import Any, Protocol, TypeAlias

import numpy as np

from ..._support.errors import InputError
from .cells import Converted
from .frames import from_frame_library
from .matrices import from_dense, from_nested_lists, from_sparse
from .tags import from_tags

__all__ = ["Converted", "Convertible", "convert", "from_tags"]


class Array(Protocol):
    def __array__(self) -> Any: ...


class SparseMatrix(Protocol):
    def tocsr(self) -> Any: ...


class Frame(Protocol):
    @property
    def columns(self) -> Any: ...


Convertible: TypeAlias = Array | SparseMatrix | Frame | Iterable[Iterable[object]]
"""A matrix of 0 and 1, a table, or one collection of tags per row."""

_ACCEPTED = "Give a 2-D array of 0 and 1, a table, or one collection of tags per row."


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
    if (converted := from_frame_library(data, label_names)) is not None:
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
