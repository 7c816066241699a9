"""Dependence that the labels alone show."""

from __future__ import annotations

from collections.abc import Iterable
from numbers import Integral
from typing import TypeAlias

import numpy as np
import polars as pl
from numpy.typing import NDArray

from .. import _core
from .._data.context import Context, LabelData, as_nonempty_context
from .._support.errors import InputError, TooLargeError
from .._support.options import check_dense_size, whole_number
from .._support.progress import ProgressBar
from .._support.wording import count_with_noun

Label: TypeAlias = str | int

MAX_PAIRS = 20_000_000


def checked_square_shape(context: Context, what: str) -> tuple[int, int]:
    """The shape of a matrix of all pairs, if it fits in memory."""
    shape = (context.n_labels, context.n_labels)
    check_dense_size(what, shape, 8, "Use dependence.strongest_pairs, which needs no matrix.")
    return shape


def label_position(context: Context, label: Label) -> int:
    """The column of a label that is given by name or by position."""
    if isinstance(label, bool) or not isinstance(label, Integral):
        return context._label_positions([str(label)])[0]
    position = int(label)
    named = context._position_of_label.get(str(position), position)
    if named != position:
        raise InputError(
            f'{position} could be a position, or the label named "{position}" in column {named}. '
            "Give the label's name as a string."
        )
    if not 0 <= position < context.n_labels:
        raise InputError(
            f"There is no label {position}: the data has "
            f"{count_with_noun(context.n_labels, 'label')}, and positions count from 0."
        )
    return position


def mutual_information(labels: LabelData) -> NDArray[np.float64]:
    """The mutual information of every pair of labels, in bits.

    scikit-learn's `mutual_info_score` is in nats: multiply ours by ln 2 to compare. A constant
    label has 0 with every label.

    Args:
        labels: Any label data with at least one row and one label.

    Returns:
        A symmetric array of labels × labels. Its diagonal holds each label's entropy.

    Raises:
        TooLargeError: Past 23,170 labels (4 GiB). Use `strongest_pairs`.

    Examples:
        >>> mutual_information([[1, 0, 0], [1, 0, 1], [0, 1, 0], [0, 1, 1]])
        array([[1., 1., 0.],
               [1., 1., 0.],
               [0., 0., 1.]])
    """
    context = as_nonempty_context(labels)
    shape = checked_square_shape(context, "The mutual information")
    return _core.measures.mutual_information(context._cells).reshape(shape)


def correlation(labels: LabelData) -> NDArray[np.float64]:
    """Pearson's correlation (the phi coefficient) of every pair of labels.

    Args:
        labels: Any label data with at least one row and one label.

    Returns:
        A symmetric array of labels × labels with 1 on its diagonal. A constant label has 0 with
        every other label, where NumPy gives NaN.

    Raises:
        TooLargeError: Past 23,170 labels (4 GiB). Use `strongest_pairs`.

    Examples:
        >>> correlation([[1, 0, 1], [0, 1, 1]])
        array([[ 1., -1.,  0.],
               [-1.,  1.,  0.],
               [ 0.,  0.,  1.]])
    """
    context = as_nonempty_context(labels)
    shape = checked_square_shape(context, "The correlation")
    matrix = _core.measures.correlation(context._cells).reshape(shape)
    np.fill_diagonal(matrix, 1)
    return matrix


def strongest_pairs(
    labels: LabelData, *, n: int = 20, progress: bool | None = None
) -> pl.DataFrame:
    """The pairs of labels with the most mutual information.

    The result is exact, and includes pairs that never occur together. It needs no matrix of all
    pairs: memory grows with `n` and with the cells that are 1. The time grows with the sum of the
    squared lengths of the rows.

    Args:
        labels: Any label data with at least one row and one label.
        n: How many pairs, at most 20,000,000. With fewer pairs than that, all are returned.
        progress: Whether to show a bar. By default one shows on a terminal after a second.

    Returns:
        A table of `a` and `b` (names, in column order), `mutual_information` (bits),
        `correlation` and `count` (the rows with both), strongest first. Among equals, pairs of
        commoner labels come first.

    Examples:
        >>> days = [{"sun"}, {"sun", "wind"}, {"rain"}, {"rain", "wind"}]
        >>> strongest_pairs(days, n=1).rows()
        [('rain', 'sun', 1.0, -1.0, 0)]
    """
    context = as_nonempty_context(labels)
    n = min(whole_number(n, "n"), context.n_labels * (context.n_labels - 1) // 2)
    if n > MAX_PAIRS:
        raise TooLargeError(f"That would be {n:,} pairs, and the limit is {MAX_PAIRS:,}. Lower n.")
    with ProgressBar(progress, "Pairing labels") as bar:
        pairs = _core.measures.strongest_pairs(context._cells, n, bar)
    names = pl.Series(context.label_names)
    return pl.DataFrame(
        {
            "a": names[pairs.a],
            "b": names[pairs.b],
            "mutual_information": pairs.mutual_information,
            "correlation": pairs.correlation,
            "count": pairs.rows_with_both,
        }
    )


def conditional_mutual_information(
    labels: LabelData, a: Label, b: Label, *, given: Label | Iterable[Label]
) -> float:
    """I(a; b | given): what `a` tells about `b` once the `given` labels are known, in bits.

    Args:
        labels: Any label data with at least one row and one label.
        a: A label's name, or its position as an int. An int that is also the name of another label
            is refused.
        b: Another.
        given: One label or several. With none, the result is the mutual information.

    Examples:
        Each of these labels is the exclusive or of the other two:

        >>> parity = [[0, 0, 0], [0, 1, 1], [1, 0, 1], [1, 1, 0]]
        >>> conditional_mutual_information(parity, 0, 1, given=[])
        0.0
        >>> conditional_mutual_information(parity, 0, 1, given=2)
        1.0
    """
    context = as_nonempty_context(labels)
    known = [given] if isinstance(given, str) or not isinstance(given, Iterable) else given
    first, second, *rest = (label_position(context, label) for label in (a, b, *known))
    return float(_core.measures.conditional_mutual_information(context._cells, first, rest)[second])
