"""Matrices that may be dense or sparse."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

# Without SciPy's type guard, which narrows to a class that has none of a matrix's methods.
is_sparse: Callable[[Any], bool] = sparse.issparse


def as_dense(matrix: Any) -> NDArray[Any]:
    return np.asarray(matrix.toarray() if is_sparse(matrix) else matrix)


def dense_columns(bits: Any) -> Iterator[NDArray[np.intp]]:
    """Each column of a sparse matrix of 0 and 1, as a dense array."""
    bits = bits.tocsc()
    for start, end in pairwise(bits.indptr):
        yield np.bincount(bits.indices[start:end], minlength=bits.shape[0])
