"""Checks the names of rows and labels, and finds the rows that a user points at."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Mapping
from numbers import Integral
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .._support.errors import InputError
from .._support.wording import count_with_noun, nearest_names

Names: TypeAlias = tuple[str, ...]


def as_names(names: Iterable[object] | None, option: str) -> Names | None:
    if names is None:
        return None
    if isinstance(names, str | bytes | set | frozenset) or not isinstance(names, Iterable):
        raise InputError(f"{option} is a {type(names).__name__}. Give a list of names, in order.")
    return tuple(map(str, names))


def check_one_each(names: Names | None, size: int, side: str) -> None:
    if names is not None and len(names) != size:
        raise InputError(
            f"{side}_names has {count_with_noun(len(names), 'name')}, but the data has "
            f"{count_with_noun(size, side)}. Give one name per {side}."
        )


def check_distinct(label_names: Names) -> None:
    if len(set(label_names)) == len(label_names):
        return
    first: dict[str, int] = {}
    for position, name in enumerate(label_names):
        if first.setdefault(name, position) != position:
            raise InputError(
                f'Labels {first[name]} and {position} are both named "{name}". '
                "Give each label a name of its own."
            )


def checked_renaming(mapping: object) -> dict[str, str]:
    if not isinstance(mapping, Mapping):
        raise InputError(
            f"The renaming is a {type(mapping).__name__}. Give a dict from old names to new ones."
        )
    for old, new in mapping.items():
        if not isinstance(new, str | Integral):
            raise InputError(
                f'The new name of "{old}" is {new!r:.60}. Give a string, or drop the label with '
                "select."
            )
    return {str(old): str(new) for old, new in mapping.items()}


def row_positions(rows: Any, n_rows: int, row_names: Names | None) -> NDArray[np.int64]:
    """Checked positions from positions (negative ones count from the end), names or a mask."""
    if isinstance(rows, slice):
        return np.arange(n_rows, dtype=np.int64)[rows]
    # The index of a shuffled or filtered frame holds integers that are no positions.
    pandas = sys.modules.get("pandas")
    if pandas and isinstance(rows, pandas.Index) and row_names is not None:
        return _rows_named(row_names, list(map(str, rows)))
    given = _as_array(rows)
    if given.size == 0:
        return np.empty(0, dtype=np.int64)
    if given.dtype.kind == "b" and given.shape == (n_rows,):
        return np.flatnonzero(given)
    if given.dtype == object and any(isinstance(row, str) for row in given):
        are_names = np.array([isinstance(row, str) for row in given])
        positions = np.empty(len(given), dtype=np.int64)
        positions[are_names] = row_positions(given[are_names], n_rows, row_names)
        positions[~are_names] = row_positions(given[~are_names], n_rows, row_names)
        return positions
    if given.dtype.kind == "U" and given.ndim == 1:
        return _rows_named(row_names or tuple(map(str, range(n_rows))), given.tolist())
    if given.dtype.kind not in "iu" or given.ndim != 1:
        raise InputError(
            f"The rows are {given.dtype} values of shape {given.shape}. Give a list of "
            f"positions or names, or a boolean mask of length {n_rows:,}."
        )
    outside = given[(given < -n_rows) | (given >= n_rows)]
    if outside.size:
        raise InputError(
            f"There is no row {outside[0]}: the data has {count_with_noun(n_rows, 'row')}, "
            "and positions count from 0."
        )
    return given.astype(np.int64) % n_rows


def _as_array(rows: Any) -> NDArray[Any]:
    """Typed by its values. A table stays 2-D, though iterating over it would give its columns."""
    if hasattr(rows, "__array__"):
        array = np.atleast_1d(np.asarray(rows))
        if array.dtype.kind not in "OT":
            return array
        rows = array.tolist()
    values = list(rows) if isinstance(rows, Iterable) and not isinstance(rows, str) else [rows]
    try:
        array = np.asarray(values)
    except ValueError:
        return np.fromiter(values, dtype=object)
    # Beside a name, NumPy turns a position into text, which would then be taken for a name.
    is_text = array.dtype.kind == "U" and array.ndim == 1
    if is_text and not all(issubclass(kind, str) for kind in set(map(type, values))):
        return np.fromiter(values, dtype=object)
    return array


def _rows_named(row_names: Names, names: list[str]) -> NDArray[np.int64]:
    rows: dict[str, list[int]] = {name: [] for name in names}
    for position, name in enumerate(row_names):
        if name in rows:
            rows[name].append(position)
    for name, found in rows.items():
        if not found:
            raise InputError(f'There is no row "{name}". {nearest_names(name, row_names)}')
        if len(found) > 1:
            raise InputError(f'{len(found):,} rows are named "{name}". Give a position.')
    return np.array([rows[name][0] for name in names], dtype=np.int64)
