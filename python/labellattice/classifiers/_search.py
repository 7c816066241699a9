"""Searches for likely labelsets along a chain. Columns are in chain order."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from scipy.sparse import csr_array

from ._data import Bits, Floats, Positions, distinct_rows

Conditional: TypeAlias = Callable[[int, Any, Positions], Floats]
"""`(step, prefixes, which)`: the log-odds of the label at `step`, in the shape of `which`.

Row i of X is paired with each of the rows `which[i]` of the 0/1 matrix `prefixes`.
"""


def _extend_prefixes(log_joint: Floats, log_odds: Floats) -> Floats:
    """The log probabilities of all prefixes with the next label off, then of all with it on."""
    shared = log_joint - np.log1p(np.exp(-np.abs(log_odds)))
    return np.hstack([shared - np.maximum(log_odds, 0), shared + np.minimum(log_odds, 0)])


def beam_search(conditional: Conditional, n_rows: int, n_labels: int, width: int) -> Bits:
    """Each row's most probable labelset among those that a beam of `width` prefixes reaches."""
    rows = np.arange(n_rows)[:, None]
    prefixes = np.zeros((n_rows, 1, n_labels), dtype=np.int8)
    log_joint = np.zeros((n_rows, 1))
    for step in range(n_labels):
        n_prefixes = log_joint.shape[1]
        which = np.arange(log_joint.size).reshape(log_joint.shape)
        log_joint = _extend_prefixes(
            log_joint, conditional(step, prefixes.reshape(-1, n_labels), which)
        )
        best = np.argsort(-log_joint, axis=1, kind="stable")[:, :width]
        prefixes, log_joint = prefixes[rows, best % n_prefixes], log_joint[rows, best]
        prefixes[:, :, step] = best >= n_prefixes
    return prefixes[:, 0]


def trie_search(
    conditional: Conditional, n_rows: int, sets: Bits, width: int
) -> tuple[Positions, Floats]:
    """Each row's likely rows of `sets`, which are distinct, and their log probabilities.

    A beam of `width` nodes descends the trie of the sets, so the result is exact if there are no
    more sets than that. Once the sets are sorted, a node is a run of them, named by its first.
    """
    ranked, _ = distinct_rows(sets)
    sets = sets[ranked]
    prefixes = csr_array(sets)
    starts_a_node = np.arange(len(sets)) == 0
    nodes = np.zeros((n_rows, 1), dtype=np.intp)
    log_joint = np.zeros((n_rows, 1))
    for step, column in enumerate(sets.T):
        node_of_set = np.flatnonzero(starts_a_node)[np.cumsum(starts_a_node) - 1]
        starts_a_node[1:] |= column[1:] != column[:-1]
        children = np.flatnonzero(starts_a_node)
        child = np.full((2, len(sets)), -1)
        child[column[children], node_of_set[children]] = children

        log_joint = _extend_prefixes(log_joint, conditional(step, prefixes, nodes))
        nodes = np.hstack([child[0, nodes], child[1, nodes]])
        log_joint[nodes < 0] = -np.inf
        best, log_joint = most_likely(log_joint, min(width, len(children)))
        nodes = np.take_along_axis(nodes, best, axis=1)
    return ranked[nodes], log_joint


def most_likely(log_joint: Floats, count: int) -> tuple[Positions, Floats]:
    """The columns of each row's `count` largest values, in no order, and those values."""
    count = min(count, log_joint.shape[1])
    best = np.argpartition(log_joint, -count, axis=1)[:, -count:]
    return best, np.take_along_axis(log_joint, best, axis=1)
