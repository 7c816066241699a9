"""Label data in which each cell is 0 or 1."""

from __future__ import annotations

from collections.abc import Sequence, Sized
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._support.errors import InputError
from .cells import Converted, cells_of, check_shape

_BLOCK_CELLS = 1 << 20
_FOR_TAG_IDS = "For lists of tag ids, use Context.from_tags."


class NotABitError(InputError):
    """A column of a table is not all 0 and 1."""


def _is_bit(value: Any) -> bool:
    return isinstance(value, int | float | np.number | np.bool_) and value in (0, 1)


def _find_ones(values: NDArray[Any]) -> tuple[NDArray[np.int64], int | None]:
    """Where a flat array is not 0, and the first place, if any, where it is not 1 either."""
    if values.dtype.kind not in "biufc":
        wrong = next((at for at, value in enumerate(values) if not _is_bit(value)), None)
        if wrong is not None:
            return np.empty(0, dtype=np.int64), wrong
        values = values.astype(bool)
    ones = np.flatnonzero(values != 0)
    others = ones[values[ones] != 1]
    return ones, int(others[0]) if others.size else None


def _not_a_bit_error(
    value: Any, row: int, label: int, names: Sequence[str] | None, remedy: str = ""
) -> InputError:
    column = f'"{names[label]}"' if names and label < len(names) else label
    value = value.item() if isinstance(value, np.generic) else value
    if value is None or value is np.ma.masked or str(value) in ("nan", "<NA>", "NaT"):
        remedy = "Unknown is not absent: fill in the missing values or drop their rows."
    remedy = remedy or "Threshold the values first, as in labels > 0."
    return InputError(
        f"Row {row}, column {column} holds {value!r:.60}, but a label is 0 or 1. {remedy}"
    )


def _check_2d(shape: tuple[int, ...]) -> None:
    if len(shape) != 2:
        remedy = (
            "For a single label use labels.reshape(-1, 1); "
            "for one class per row use Context.from_tags([c] for c in labels)."
            if len(shape) == 1
            else "Reshape it to one row per example and one column per label."
        )
        raise InputError(
            f"The labels are a {len(shape)}-D array of shape {shape}, but must be 2-D. {remedy}"
        )
    check_shape(*shape)


def from_dense(array: NDArray[Any], names: Sequence[str] | None, remedy: str = "") -> Converted:
    """Convert a block of rows at a time, so that no temporary is as large as the array."""
    _check_2d(array.shape)
    if np.ma.isMaskedArray(array) and np.ma.is_masked(array):
        row, label = np.argwhere(np.ma.getmaskarray(array))[0]
        raise _not_a_bit_error(np.ma.masked, row, label, names)
    array = np.asarray(array)
    n_rows, n_labels = array.shape
    lengths = np.zeros(n_rows, dtype=np.int64)
    labels = [np.empty(0, dtype=np.uint32)]
    step = max(_BLOCK_CELLS // max(n_labels, 1), 1)
    for start in range(0, n_rows if n_labels else 0, step):
        block = array[start : start + step]
        ones, wrong = _find_ones(block.ravel())
        if wrong is not None:
            row, label = divmod(wrong, n_labels)
            raise _not_a_bit_error(block[row, label], start + row, label, names, remedy)
        rows, columns = np.divmod(ones, n_labels)
        lengths[start : start + step] = np.bincount(rows, minlength=len(block))
        labels.append(columns.astype(np.uint32))
    return Converted(cells_of(lengths, np.concatenate(labels), n_labels))


def from_nested_lists(rows: Sequence[Any], names: Sequence[str] | None) -> Converted:
    """Lists of numbers are always the rows of a matrix."""
    for position, row in enumerate(rows):
        if not isinstance(row, Sized) or isinstance(row, str | set | frozenset | dict):
            raise InputError(
                f"Row {position} is {row!r:.60}, but other rows are lists of numbers. "
                "Give every row as a list of 0 and 1."
            )
        if len(row) != len(rows[0]):
            raise InputError(
                f"Row {position} has {len(row):,} values and row 0 has {len(rows[0]):,}, but "
                f"nested lists of numbers are read as a matrix. {_FOR_TAG_IDS}"
            )
    try:
        array = np.asarray(rows)
    except ValueError:
        raise InputError(
            "The rows hold lists inside lists. Give each row as a flat list of 0 and 1."
        ) from None
    if array.dtype.kind in "US":  # One string has turned all the numbers into strings.
        array = np.array(rows, dtype=object)
    return from_dense(array, names, f"Nested lists of numbers are read as a matrix. {_FOR_TAG_IDS}")


def from_sparse(matrix: Any, names: Sequence[str] | None) -> Converted:
    """Convert a SciPy matrix. As in SciPy, repeated entries add up and stored zeros are absent."""
    _check_2d(matrix.shape)
    rows = matrix.tocsr(copy=True)
    try:
        rows.check_format(full_check=True)
    except ValueError as error:
        raise InputError(f"The sparse matrix is damaged: {error}. Build it again.") from None
    rows.sum_duplicates()
    rows.eliminate_zeros()
    _, wrong = _find_ones(rows.data)
    if wrong is not None:
        row = int(np.searchsorted(rows.indptr, wrong, side="right")) - 1
        raise _not_a_bit_error(rows.data[wrong], row, rows.indices[wrong], names)
    return Converted(cells_of(np.diff(rows.indptr), rows.indices, matrix.shape[1]))


def from_table(table: Any) -> Converted:
    """Convert a narwhals frame a column at a time, so that sparse columns stay sparse."""
    names = tuple(map(str, table.columns))
    check_shape(len(table), len(names))
    extents = []
    for label, column in enumerate(table.iter_columns()):
        values = column.to_numpy()
        if values.ndim != 1:
            values = np.fromiter(values, dtype=object)
        ones, wrong = _find_ones(values)
        if wrong is not None:
            raise NotABitError(_not_a_bit_error(values[wrong], wrong, label, names))
        extents.append(ones.astype(np.uint32))
    rows = np.concatenate(extents) if extents else ()
    return Converted(cells_of([len(ones) for ones in extents], rows, len(table)).transpose(), names)
