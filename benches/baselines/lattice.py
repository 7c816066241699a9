"""Lattices in plain Python: a quick way, and oracles straight from the definitions.

In the oracles, an intent is a frozenset of column numbers.
"""

import concepts
import numpy as np

from benches.baselines.counting import bitsets


def extents_and_edges(distinct_rows):
    """The extents as big integers, and the (lower, upper) positions of the edges.

    The lower covers of an extent are the largest of its proper intersections with the columns.
    """
    top = (1 << len(distinct_rows)) - 1
    positions, edges = {top: 0}, []
    pending = [(top, 0, bitsets(np.ascontiguousarray(distinct_rows.T)))]
    while pending:
        extent, upper, columns = pending.pop()
        parts = {extent & column for column in columns} - {extent}
        covers = []
        for part in sorted(parts, key=int.bit_count, reverse=True):
            for cover in covers:
                if part & cover == part:
                    break
            else:
                covers.append(part)
                n_known = len(positions)
                lower = positions.setdefault(part, n_known)
                edges.append((lower, upper))
                if lower == n_known:
                    pending.append((part, lower, parts))
    return list(positions), edges


def peer_lattice(context):
    """The lattice, with its covers, from the `concepts` package."""
    rows = [f"row {row}" for row in range(context.n_rows)]
    cells = context.to_numpy().astype(bool).tolist()
    return concepts.Context(rows, context.label_names, cells).lattice


def intents(cells):
    found = {frozenset(range(cells.shape[1]))}
    for row in cells:
        found |= {intent & frozenset(row.nonzero()[0].tolist()) for intent in found}
    return found


def support(cells, intent):
    return int(cells[:, sorted(intent)].all(axis=1).sum())


def edges(intents):
    """The (lower, upper) pairs with nothing in between."""
    pairs = set()
    for lower in intents:
        above = [intent for intent in intents if intent < lower]
        pairs |= {(lower, upper) for upper in above if not any(upper < other for other in above)}
    return pairs
