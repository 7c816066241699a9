"""The standard scales of formal concept analysis."""

from __future__ import annotations

import numpy as np

from .._data.context import Context
from .._data.convert.cells import cells_of, check_shape
from .._support.errors import TooLargeError
from .._support.options import whole_number

_MAX_DENSE_N = 20_000


def _check_dense_n(n: int) -> int:
    n = whole_number(n, "n", least=1)
    if n > _MAX_DENSE_N:
        raise TooLargeError(
            f"n is {n:,}, and the limit is {_MAX_DENSE_N:,}, because the memory for this scale "
            "grows with n². Lower it."
        )
    return n


def nominal_scale(n: int) -> Context:
    """The n × n context in which row i has label i alone. From n = 2 it has n + 2 concepts.

    Examples:
        >>> nominal_scale(3).to_numpy().tolist()
        [[1, 0, 0], [0, 1, 0], [0, 0, 1]]
    """
    n = whole_number(n, "n", least=1)
    check_shape(n, n)
    return Context._from_cells(cells_of(np.ones(n, dtype=np.int64), np.arange(n), n))


def contranominal_scale(n: int) -> Context:
    """The n × n context in which row i has every label but i. It has 2**n concepts.

    Examples:
        >>> contranominal_scale(3).to_numpy().tolist()
        [[0, 1, 1], [1, 0, 1], [1, 1, 0]]
    """
    return Context(~np.eye(_check_dense_n(n), dtype=bool))


def ordinal_scale(n: int) -> Context:
    """The n × n context in which row i has label j when i ≤ j. It has n concepts.

    Examples:
        >>> ordinal_scale(3).to_numpy().tolist()
        [[1, 1, 1], [0, 1, 1], [0, 0, 1]]
    """
    return Context(np.tri(_check_dense_n(n), dtype=bool).T)
