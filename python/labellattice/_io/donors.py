"""Writing new labels in any layout, by copying the cells of a row that has them already."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from .._data.context import Context
from .._support.errors import InputError


def donor_rows(old: Context, new: Context) -> NDArray[np.int64]:
    """For each row of `new`, a row of `old` with the same labels: itself, if they are unchanged."""
    from scipy import sparse

    both = Context(sparse.vstack([old.to_sparse(), new.to_sparse()]))
    labelset = both._labelsets().of_row
    was, wanted = labelset[: old.n_rows], labelset[old.n_rows :]
    donors = np.unique(labelset, return_index=True)[1][wanted]
    if (donors >= old.n_rows).any():
        raise InputError("its layout can only take labelsets that it has. Write another format.")
    return np.where(was == wanted, np.arange(old.n_rows), donors)
