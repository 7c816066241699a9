"""Counts what each part of a split has and lacks."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from .. import _core
from .._data.context import Context
from .._support.options import check_dense_size, resolve_threads
from ._parts import Parts
from ._rows import Groups, Rows

if TYPE_CHECKING:
    Matrix: TypeAlias = csr_array[np.int64]
Counts: TypeAlias = NDArray[np.int64]


def _indicator(sets: Rows, members: Rows, shape: tuple[int, int]) -> Matrix:
    return csr_array((np.ones(len(sets), np.int64), (sets, members)), shape=shape)


def _one_hot(of_row: Rows) -> Matrix:
    return _indicator(np.arange(len(of_row)), of_row, (len(of_row), int(of_row.max()) + 1))


class Tally:
    """Which rows each part holds, and which group each row is in."""

    def __init__(self, parts: Parts, n_rows: int, groups: Groups | None) -> None:
        self.train = parts.train
        self.sizes = np.array([len(rows) for rows in parts.rows])
        self.n_parts, self.n_rows = len(self.sizes), n_rows
        self.rows = np.concatenate(parts.rows)
        self.part_of = np.repeat(np.arange(self.n_parts), self.sizes)
        self._members = _indicator(self.part_of, self.rows, (self.n_parts, n_rows))
        self.group_of_row = None if groups is None else _one_hot(groups.of_row)

    def count(self, items: csr_array[Any]) -> Matrix:
        """Sum a matrix of rows × items, such as labels, into one of parts × items."""
        return csr_array(self._members @ items)

    def n_units(self, items: csr_array[Any]) -> Counts:
        """How many rows, or else groups, have each item: the most parts that it could be in."""
        spread = items if self.group_of_row is None else csr_array(self.group_of_row.T @ items)
        return np.bincount(spread.indices, minlength=items.shape[1])


class LabelTally:
    """How the labels are spread over the parts.

    Attributes:
        totals: For each label, its rows in the whole.
        counts: Parts × labels: the rows of each label in each part.
        avoidable: For each label, the parts that lack it but could have had it.
        unavoidable: For each label, the other parts that lack it.
        untrained: For each label, whether it has rows but some training set has none.
        trainable: For each label, whether it is untrained but need not be.
        deviation: For each label, the most rows by which a part is off its share.
        distribution: For each part, its label distribution (LD).
    """

    def __init__(self, tally: Tally, context: Context) -> None:
        shape = (tally.n_parts, context.n_labels)
        check_dense_size("The label counts", shape, 8, "Audit fewer parts.")
        cells = context.to_sparse()
        self.totals = context.label_counts
        self.counts: Counts = tally.count(cells).toarray()
        present, n_units = np.count_nonzero(self.counts, axis=0), tally.n_units(cells)
        self.avoidable = np.maximum(np.minimum(n_units, tally.n_parts) - present, 0)
        self.unavoidable = tally.n_parts - present - self.avoidable
        if tally.train is None:
            self.untrained = (present < 2) & (self.totals > 0)
            self.trainable = self.untrained & (n_units > 1)
        else:
            self.untrained = self.trainable = (self.counts[tally.train] == 0) & (self.totals > 0)
        due = np.outer(tally.sizes, self.totals) / tally.n_rows
        self.deviation = np.abs(self.counts - due).max(axis=0)
        gaps = _odds(self.counts, tally.sizes[:, None]) - _odds(self.totals, tally.n_rows)
        self.distribution = np.where(self.totals < tally.n_rows, np.abs(gaps), 0).mean(axis=1)


def _odds(counts: Counts, rows: Counts | int) -> NDArray[np.float64]:
    """The odds of each label, kept finite even for one that is on every row."""
    return counts / np.maximum(rows - counts, 1)


class LabelsetTally:
    """How the labelsets are spread over the parts, above all those that are join-irreducible.

    Attributes:
        unseen_rows: The tested rows whose labelset their training rows lack.
        unseen_by_part: For each part, the number of those rows.
        unseen_alone: How many of them have a labelset that no other row or group has.
        unseen_avoidable: How many of them a fair split would not have.
        n_irreducibles: The join-irreducible labelsets of the whole.
        lost_rows: The rows whose labelset is irreducible and missing from some part.
        lost_by_part: For each part, the irreducibles that it lacks.
        lost_avoidable: How many of those losses a fair split would not have.
        training_keeps: For each part, whether its training rows have every irreducible.
        untrained: How many irreducibles some training set lacks.
        trainable: How many of those a fair split would have given it.
    """

    def __init__(self, tally: Tally, context: Context) -> None:
        sets, _, of_row = context._labelsets()
        one_hot = _one_hot(of_row)
        counts, n_units = tally.count(one_hot), tally.n_units(one_hot)
        part, labelset = tally.part_of, of_row[tally.rows]
        in_parts = np.bincount(counts.indices, minlength=sets.n_rows)
        if tally.train is None:
            unseen = in_parts[labelset] == 1
        else:
            is_trained = np.bincount(labelset[part == tally.train], minlength=sets.n_rows) > 0
            unseen = ~is_trained[labelset]
        self.unseen_rows = tally.rows[unseen]
        self.unseen_by_part = np.bincount(part[unseen], minlength=tally.n_parts)
        self.unseen_alone = int((n_units[labelset[unseen]] == 1).sum())
        # A fair test part has its share of the rarest labelsets, as new data will. So training is
        # owed a labelset only if its share of it is a whole row; in folds, if it has two rows.
        least = 2 if tally.train is None else max(2, tally.n_rows / tally.sizes[tally.train] - 1e-9)
        is_owed = n_units >= least
        self.unseen_avoidable = int(is_owed[labelset[unseen]].sum())

        irreducible = _core.lattice.join_irreducible(sets._cells, resolve_threads(None))
        self.n_irreducibles = int(irreducible.sum())
        self.lost_rows = np.flatnonzero((irreducible & (in_parts < tally.n_parts))[of_row])
        held = counts[:, irreducible].tocoo()
        self.lost_by_part = self.n_irreducibles - np.bincount(held.row, minlength=tally.n_parts)

        # Even a fair split promises a part a labelset only if its share of it is a whole row.
        sizes = (
            tally.sizes if tally.train is not None else np.full(tally.n_parts, tally.sizes.mean())
        )
        due_from = np.ceil(tally.n_rows / sizes - 1e-9)
        irreducible_units = n_units[irreducible]
        n_due = self.n_irreducibles - np.searchsorted(np.sort(irreducible_units), due_from)
        n_held = np.count_nonzero(irreducible_units[held.col] >= due_from[held.row])
        self.lost_avoidable = int(n_due.sum() - n_held)

        if tally.train is None:
            alone = np.bincount(part[unseen & irreducible[labelset]], minlength=tally.n_parts)
            self.training_keeps = (alone == 0) & in_parts[irreducible].all()
            untrained = irreducible & (in_parts < 2)
        else:
            untrained = irreducible & ~is_trained
            self.training_keeps = np.full(tally.n_parts, not untrained.any())
        self.untrained, self.trainable = int(untrained.sum()), int(is_owed[untrained].sum())
