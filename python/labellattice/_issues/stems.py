"""How many rows have each labelset that is one edit from a row's own.

A *stem* of a row is its labelset with at most one label taken out. Every edit leads to a stem, or
to a stem with one label put in.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from .._data.context import Context

NO_LABEL = -1


class Stems(NamedTuple):
    """The stems of all rows, row after row. Each row starts with its whole labelset.

    Attributes:
        starts: Where each row's stems start, and then their total.
        removed: The label that each stem lacks, or `NO_LABEL`.
        ids: Equal for equal sets of labels.
        counts: For each id, the number of rows that have exactly that set.
        counts_with: Ids × labels: the number of rows that have exactly that set and that label.
    """

    starts: NDArray[np.int64]
    removed: NDArray[np.int64]
    ids: NDArray[np.int64]
    counts: NDArray[np.int64]
    counts_with: Any


def stems_of(labels: Context) -> Stems:
    bits = labels.to_sparse()
    starts = bits.indptr + np.arange(labels.n_rows + 1)
    removed = np.insert(bits.indices.astype(np.int64), bits.indptr[:-1], NO_LABEL)
    is_whole = removed == NO_LABEL

    # A set's key is the XOR of its labels' random keys. Among a hundred million stems, the chance
    # that any two sets share a key is 1 in 3,000, and that would only raise two counts.
    label_keys = np.random.default_rng(0).integers(2**64, size=labels.n_labels, dtype=np.uint64)
    keys = np.where(is_whole, np.uint64(0), label_keys[removed])
    keys ^= np.bitwise_xor.reduceat(keys, starts[:-1]).repeat(np.diff(starts))
    distinct, ids = np.unique(keys, return_inverse=True)

    counts = np.bincount(ids[is_whole], minlength=len(distinct))
    entries = (np.ones(bits.nnz, dtype=np.float32), (ids[~is_whole], bits.indices))
    counts_with = sparse.csr_array(entries, shape=(len(distinct), labels.n_labels))
    return Stems(starts, removed, ids, counts, counts_with)
