"""Finds the labels whose share differs between parts by more than chance, and enough to matter."""

from __future__ import annotations

from typing import Any, TypeAlias

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import gammaln

from .._data.context import Context
from ._rows import Groups
from ._tally import Counts, Tally

Floats: TypeAlias = NDArray[np.float64]

# The most that a random split may risk an alarm, over all its labels and parts together.
_FALSE_ALARMS = 0.05
# With enough rows any difference is beyond chance. This is 10% against 12.2%, or 50% against 56%.
_LEAST_ODDS_RATIO = 1.25


def find_drift(
    context: Context, tally: Tally, counts: Counts, part_names: list[str], groups: Groups | None
) -> pl.DataFrame:
    """Each part against its training rows, worst first. `counts` is parts × labels."""
    total, n_rows = counts.sum(axis=0), tally.sizes.sum()
    # Two folds are one comparison, of the second with the first.
    untested = 0 if tally.train is None and tally.n_parts == 2 else tally.train
    tested = np.array([at for at in range(tally.n_parts) if at != untested], np.int64)
    varying = np.flatnonzero((total > 0) & (total < n_rows))
    part, label = np.repeat(tested, len(varying)), np.tile(varying, len(tested))
    have, size = counts[part, label], tally.sizes[part]
    if tally.train is None:
        others_have, others_size = total[label] - have, n_rows - size
    else:
        others_have, others_size = counts[tally.train, label], tally.sizes[tally.train]
    lack, others_lack = size - have, others_size - others_have
    cross = np.array([have * others_lack, lack * others_have])
    matters = cross.max(axis=0) >= _LEAST_ODDS_RATIO * np.maximum(cross.min(axis=0), 0.5)

    cells = np.array([have, lack, others_have, others_lack])[:, matters]
    if groups is not None:
        cells = np.rint(cells / _design_effects(context, tally, counts, groups)[label[matters]])
    p_values = np.ones(len(label))
    p_values[matters] = fisher_p_values(cells, _FALSE_ALARMS / max(len(label), 1)) * len(label)
    found = np.flatnonzero(p_values <= _FALSE_ALARMS)
    table = {
        "label": pl.Series(context.label_names, dtype=pl.String).gather(label[found]),
        "part": pl.Series(part_names).gather(part[found]),
        "share": (have / size)[found],
        "training_share": (others_have / others_size)[found],
        "p_value": p_values[found],
    }
    gap = (pl.col("share") - pl.col("training_share")).abs()
    return pl.DataFrame(table).sort(gap, descending=True, maintain_order=True)


def fisher_p_values(cells: NDArray[Any], level: float) -> Floats:
    """Twice the smaller tail of Fisher's exact test, for each column a, b, c, d of 2 × 2 tables.

    A table whose own probability is above `level` gets 1. That spares nearly all the sums, and
    the others end after a few terms.
    """
    a, b, c, d = cells.astype(np.float64)
    # With the columns swapped where need be, the smaller tail is that of a growing a.
    a, b, c, d = np.where(a * d >= b * c, [a, b, c, d], [b, a, d, c])
    margins = gammaln(np.array([a + b, c + d, a + c, b + d]) + 1).sum(axis=0)
    term = np.exp(margins - gammaln(np.array([a, b, c, d, a + b + c + d]) + 1).sum(axis=0))
    tail = np.where(term <= level, term, 1.0)
    at, step = np.flatnonzero(term <= level), 0
    while len(at):
        term[at] *= (b[at] - step) * (c[at] - step) / ((a[at] + step + 1) * (d[at] + step + 1))
        tail[at] += term[at]
        at, step = at[term[at] > 1e-12 * tail[at]], step + 1
    p_values: Floats = np.minimum(2 * tail, 1.0)
    return p_values


def _design_effects(context: Context, tally: Tally, counts: Counts, groups: Groups) -> Floats:
    """For each label, how many rows tell as much as one independent row would.

    It is the variance of the label's count between the groups of a part, over that between rows.
    """
    keys = groups.of_row[tally.rows] * tally.n_parts + tally.part_of
    keys, unit, sizes = np.unique(keys, return_inverse=True, return_counts=True)
    part = keys % tally.n_parts
    members = csr_array((np.ones(len(unit)), (unit, tally.rows)), shape=(len(keys), tally.n_rows))
    have = (members @ context.to_sparse()).tocoo()
    shares = counts / tally.sizes[:, None]
    # The sum over groups of (count - due)², expanded so that only the counts above 0 are visited.
    due = shares[part[have.row], have.col] * sizes[have.row]
    between_groups = np.bincount(part, sizes**2) @ shares**2
    between_groups += np.bincount(have.col, have.data * (have.data - 2 * due), context.n_labels)
    between_rows = (counts * (1 - shares)).sum(axis=0)
    effects: Floats = np.maximum(between_groups / np.maximum(between_rows, 0.5), 1.0)
    return effects
