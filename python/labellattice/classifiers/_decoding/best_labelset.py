"""For exact match: rank a few likely labelsets of each row, with what training says of them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .._data import Floats, Positions, row_batches
from .best_labels import fit_best_labels
from .fitting import Mask, Rule, Validation, fit_softmax, log_odds

_PER_SOURCE = 32
_MAX_OFFERED_LABELSETS = 20_000
_MAX_FITTED_ROWS = 3000
# With the truth among the candidates of fewer rows than this, an exact match is out of reach.
_LEAST_COVERAGE = 0.1

Keys: TypeAlias = NDArray[np.uint64]


class Candidates(NamedTuple):
    """The labelsets to choose from, rows × candidates: first the likely, then the known."""

    features: Floats
    offered: Mask
    keys: Keys
    doubtful: Positions
    """Each row's labels that are nearest to even odds."""
    flips: Mask
    """Rows × likely sets × doubtful labels: where a set departs from the cut at even odds."""
    known: Positions
    """The position of each known candidate in `Labelsets.sets`."""


class Labelsets:
    """The known labelsets, and the search for each row's candidates.

    A set's key is the sum of a random 64-bit code for each of its labels. So, like its other
    features, it follows from that of a similar set without the set being spelt out.
    """

    def __init__(self, data: Validation) -> None:
        self.prior, self.may_be_empty = data.prior, data.may_be_empty
        self.codes = np.random.default_rng(0).integers(2**64, size=len(self.prior), dtype=np.uint64)
        distinct, counts, _ = data.known._labelsets()
        sets: Any = distinct.to_sparse()
        keys = sets.astype(np.uint64) @ self.codes
        self.sorted_keys, self.counts = np.sort(keys), counts[np.argsort(keys)]
        frequent = np.lexsort((keys, -counts))[:_MAX_OFFERED_LABELSETS]
        self.sets, self.keys = sets[frequent].astype(np.float64), keys[frequent]

    @property
    def cells_per_row(self) -> int:
        return 4 * (len(self.prior) + len(self.keys) + _PER_SOURCE**2)

    def candidates(self, scores: Floats, own_keys: Keys | None = None) -> Candidates:
        """With `own_keys`, each row is left out of the known labelsets, as a new row would be."""
        z = log_odds(scores)
        doubtful, flips = _likely_flips(z)
        is_on = z > 0
        signs = np.where(np.take_along_axis(is_on, doubtful, axis=1), -1, 1)

        def sum_over_likely(values: NDArray[Any]) -> NDArray[Any]:
            values = np.broadcast_to(values, z.shape)
            changes = np.take_along_axis(values, doubtful, axis=1) * signs.astype(values.dtype)
            at_even_odds = np.sum(values, axis=1, where=is_on, keepdims=True)
            return np.asarray(at_even_odds + np.einsum("rsl,rl->rs", flips, changes))

        known_z = z @ self.sets.T
        if own_keys is not None:
            known_z[(self.keys == own_keys[:, None]) & (self._count(self.keys) == 1)] = -np.inf
        known = _smallest(-known_z, _PER_SOURCE)
        known_z = np.take_along_axis(known_z, known, axis=1)
        likely_keys, known_keys = sum_over_likely(self.codes), self.keys[known]
        is_repeat = (known_keys[:, :, None] == likely_keys[:, None, :]).any(axis=2)
        offered = np.hstack([np.ones_like(likely_keys, bool), np.isfinite(known_z) & ~is_repeat])

        keys = np.hstack([likely_keys, known_keys])
        evidence = np.hstack([sum_over_likely(z), np.nan_to_num(known_z, neginf=0)])
        size, prior = (
            np.hstack([sum_over_likely(values), (self.sets @ values)[known]])
            for values in (np.ones_like(self.prior), self.prior)
        )
        count = self._count(keys) - (0 if own_keys is None else keys == own_keys[:, None])
        shape = (size, prior, size == 0, size == 1, size == 2, size**2 / 10)
        features = np.stack([evidence, *shape, np.log(count + 0.5), count == 0], axis=-1)
        offered &= self.may_be_empty | (size > 0)
        return Candidates(features, offered, keys, doubtful, flips, known)

    def _count(self, keys: Keys) -> NDArray[np.int64]:
        at = np.searchsorted(self.sorted_keys, keys).clip(max=len(self.counts) - 1)
        return np.where(self.sorted_keys[at] == keys, self.counts[at], 0)


@dataclass(frozen=True)
class BestLabelset:
    """Predicts the candidate that the weights rank first."""

    labelsets: Labelsets
    weights: Floats

    def predict(self, scores: Floats) -> Mask:
        found = self.labelsets.candidates(scores)
        best = np.where(found.offered, found.features @ self.weights, -np.inf).argmax(axis=1)
        n_likely = found.flips.shape[1]
        predicted = log_odds(scores) > 0
        rows = np.flatnonzero(best < n_likely)
        predicted[rows[:, None], found.doubtful[rows]] ^= found.flips[rows, best[rows]]
        rows = np.flatnonzero(best >= n_likely)
        predicted[rows] = self.labelsets.sets[found.known[rows, best[rows] - n_likely]].toarray()
        return predicted

    @property
    def cells_per_row(self) -> int:
        return self.labelsets.cells_per_row

    def __str__(self) -> str:
        return "the best of each row's likely labelsets and of those that other rows have"


def fit_best_labelset(data: Validation) -> Rule:
    """The rule for exact match, or that for F1 if the truth is seldom among the candidates."""
    labelsets = Labelsets(data)
    shuffled = np.random.default_rng(0).permutation(len(data.scores))
    cases, n_covered, n_tried = [], 0, 0
    for batch in row_batches(len(shuffled), labelsets.cells_per_row):
        rows = shuffled[batch]
        own_keys = data.truth[rows] @ labelsets.codes
        found = labelsets.candidates(data.scores[rows], own_keys)
        is_truth = found.offered & (found.keys == own_keys[:, None])
        covered, chosen = np.nonzero(is_truth)
        cases.append((found.features[covered], found.offered[covered], chosen))
        n_covered, n_tried = n_covered + len(covered), n_tried + len(rows)
        is_hopeless = n_covered < _LEAST_COVERAGE * n_tried
        if n_covered >= _MAX_FITTED_ROWS or (is_hopeless and n_tried >= _MAX_FITTED_ROWS):
            break
    if is_hopeless:
        return fit_best_labels(data, "F1")
    parts = (np.concatenate(part)[:_MAX_FITTED_ROWS] for part in zip(*cases, strict=True))
    return BestLabelset(labelsets, fit_softmax(*parts))


def _likely_flips(z: Floats) -> tuple[Positions, Mask]:
    """Each row's most probable sets, were its labels independent. See `Candidates`.

    To flip a label costs |z|, so the n cheapest sets flip only the n − 1 cheapest labels.
    """
    doubtful = _smallest(np.abs(z), _PER_SOURCE - 1)
    costs: Floats = np.zeros((len(z), 1))
    bits: Positions = np.zeros((len(z), 1), dtype=np.intp)
    for at, cost in enumerate(np.take_along_axis(np.abs(z), doubtful, axis=1).T):
        costs, bits = np.hstack([costs, costs + cost[:, None]]), np.hstack([bits, bits | 1 << at])
        cheapest = _smallest(costs, _PER_SOURCE)
        costs, bits = np.take_along_axis(costs, cheapest, 1), np.take_along_axis(bits, cheapest, 1)
    return doubtful, (bits[..., None] >> np.arange(doubtful.shape[1]) & 1).astype(bool)


def _smallest(values: Floats, count: int) -> Positions:
    """The columns of up to `count` of the smallest values of each row, in no order."""
    return np.argpartition(values, min(count, values.shape[1]) - 1, axis=1)[:, :count]
