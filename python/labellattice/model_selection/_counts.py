"""The instances of each label in each row, as the splitter takes them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from .._data.context import Context, LabelData
from .._data.convert.frames import as_frame, is_frame
from .._data.dataset import Dataset
from .._support.errors import InputError

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_MAX_COUNT = 2**53
_STEPS_OF_A_QUANTITY = 2**20


def instance_counts(labels: LabelData, context: Context, counts: Any) -> NDArray[np.uint64] | None:
    """The count behind each 1 of `context`, row by row: from `counts`, or a `Dataset`'s own."""
    if counts is not None:
        matrix = _as_matrix(counts, context)
        _check_counts(matrix, context)
        return matrix.data.astype(np.uint64)
    if not isinstance(labels, Dataset) or labels._counts is None:
        return None
    matrix = _as_matrix(labels._counts, context)
    values = matrix.data
    if not _are_counts(values).all():
        # Quantities such as weights are counted in small steps of each label's largest.
        largest = np.zeros(context.n_labels)
        np.maximum.at(largest, matrix.indices, values)
        values = np.ceil(values / largest[matrix.indices] * _STEPS_OF_A_QUANTITY).clip(min=1)
    return values.astype(np.uint64)


def _as_matrix(counts: Any, context: Context) -> csr_array[np.float64]:
    """A copy that stores no zeros, with the labels of each row ascending."""
    from scipy import sparse

    if is_frame(frame := as_frame(counts)):
        place = {str(name): at for at, name in enumerate(frame.columns)}
        counts = frame.to_numpy()
        if place.keys() == set(context.label_names):
            counts = counts[:, [place[name] for name in context.label_names]]
    try:
        numbers: Any = counts if sparse.issparse(counts) else np.asarray(counts, dtype=np.float64)
    except (TypeError, ValueError, OverflowError):
        raise InputError(
            "counts is not a matrix of numbers. Give an array, a sparse matrix or a table of "
            "rows × labels."
        ) from None
    if numbers.shape != (context.n_rows, context.n_labels):
        raise InputError(
            f"counts has the shape {numbers.shape}, but the labels have "
            f"{(context.n_rows, context.n_labels)}. Give a count for each row and label."
        )
    matrix: csr_array[np.float64] = sparse.csr_array(numbers).astype(np.float64)
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    return matrix


def _are_counts(values: NDArray[np.float64]) -> NDArray[np.bool_]:
    return np.asarray((values >= 0) & (values <= _MAX_COUNT) & (values == np.floor(values)))


def _check_counts(matrix: csr_array[np.float64], context: Context) -> None:
    def describe(row: int, label: int) -> str:
        name = context.label_names[label]
        return f'counts has {matrix[row, label]:.15g} in row {row} for the label "{name}"'

    if len(wrong := np.flatnonzero(~_are_counts(matrix.data))):
        row = int(np.searchsorted(matrix.indptr, wrong[0], side="right")) - 1
        raise InputError(
            f"{describe(row, matrix.indices[wrong[0]])}. Give whole numbers from 0 to 2**53."
        )
    rows, labels = (matrix.sign() - context.to_sparse()).nonzero()
    if len(rows):
        verb = "lacks" if matrix[rows[0], labels[0]] else "has"
        raise InputError(
            f"{describe(rows[0], labels[0])}, which that row {verb}. Give counts that are above 0 "
            "just where a row has a label, as with the labels counts > 0."
        )
