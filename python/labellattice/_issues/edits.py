"""The odds that one edit would give a row its true labels."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._data.context import Context
from .models import LabelModels, prior_log_odds
from .stems import NO_LABEL, stems_of

# The assumed chances that a true label was left out, and that a label is there by mistake.
_MISSED, _MISTAKEN = 0.05, 0.02
# Below 1, as scores repeat some of what the other labels say.
_TRUST_IN_SCORES = 0.7
_LEAST_SCORE = 1e-4
# This keeps the odds and their products within single precision.
_MAX_LOG_ODDS = 30
# Small enough for the cache, and large enough to outweigh the cost of a call to SciPy.
_BATCH_CELLS = 1 << 19

Positions = NDArray[np.int64]
Odds = NDArray[np.float32]


class Suggestions(NamedTuple):
    """For each of some rows, the summed odds of its edits, and the labels of its likeliest."""

    rows: Positions
    odds: NDArray[np.float64]
    added: Positions
    removed: Positions


class Edits:
    """Weighs every addition, removal and replacement of one label.

    Args:
        labels: All the rows.
        scores_of: Gives the probabilities of some rows × labels, if there are any.
    """

    def __init__(
        self, labels: Context, scores_of: Callable[[Positions], NDArray[np.float64]] | None
    ) -> None:
        self._bits, self._stems, self._scores_of = labels.to_sparse(), stems_of(labels), scores_of
        self._priors = prior_log_odds(labels).astype(np.float32)
        self._cardinality = labels._n_ones / labels.n_rows
        # A label that is put in by mistake is taken to be drawn by its frequency.
        self._mistaken = _MISTAKEN * labels.label_counts / labels._n_ones

    def suggest(self, rows: Positions, models: LabelModels) -> Iterator[Suggestions]:
        """The suggestions in batches. The `models` must not have been fitted on these rows."""
        ends = np.cumsum(np.diff(self._stems.starts)[rows])
        batch_of_row = (ends - 1) // self._stems_per_batch
        for batch in np.split(rows, np.flatnonzero(np.diff(batch_of_row)) + 1):
            yield self._suggestions(batch, models)

    @property
    def _stems_per_batch(self) -> int:
        return max(_BATCH_CELLS // len(self._priors), 1)

    def _suggestions(self, rows: Positions, models: LabelModels) -> Suggestions:
        starts = self._stems.starts[rows]
        sizes = self._stems.starts[rows + 1] - starts
        firsts = np.cumsum(sizes) - sizes
        owners = np.arange(len(rows)).repeat(sizes)
        stems = np.arange(len(owners)) + (starts - firsts)[owners]
        removed = self._stems.removed[stems]
        is_cut = removed != NO_LABEL

        log_odds, evidence = models.log_odds(self._bits[rows]), self._evidence(rows)
        weights = np.where(is_cut, self._mistaken[removed] / evidence[owners, removed], _MISSED)
        evidence[owners[is_cut], removed[is_cut]] = 0  # A row cannot gain a label that it has.
        own_counts = self._stems.counts[self._stems.ids[starts]].astype(np.float32)

        total, largest = np.empty((2, len(stems)))
        added = np.empty(len(stems), dtype=np.int64)
        # One row alone can have more stems than fit in memory beside all the labels.
        size = 2 * self._stems_per_batch
        for part in (slice(start, start + size) for start in range(0, len(stems), size)):
            own = owners[part]
            odds = self._odds(stems[part], log_odds[own], evidence[own], own_counts[own], models)
            total[part], added[part] = odds.sum(axis=1), odds.argmax(axis=1)
            largest[part] = odds[np.arange(len(odds)), added[part]]

        best = np.lexsort((-largest * weights, owners))[firsts]
        added[added == removed] = NO_LABEL
        return Suggestions(
            rows, np.add.reduceat(total * weights, firsts), added[best], removed[best]
        )

    def _odds(
        self,
        stems: Positions,
        log_odds: Odds,
        evidence: Odds,
        own_counts: Odds,
        models: LabelModels,
    ) -> Odds:
        """Stems × labels: the odds of the stem with that label, against its row as it is.

        The column of the label that a stem lacks has the odds of the bare stem. The three arrays
        have a line for each stem, with the values of its row, and may be overwritten.
        """
        ids, removed = self._stems.ids[stems], self._stems.removed[stems]
        cut = np.flatnonzero(removed != NO_LABEL)
        bare = cut, removed[cut]

        lost = log_odds[bare]
        change = models.weights_of(removed)
        change[removed == NO_LABEL] = 0
        change[cut] += lost[:, None]
        log_odds -= change
        log_odds[bare] = -lost
        odds = np.exp(log_odds.clip(-_MAX_LOG_ODDS, _MAX_LOG_ODDS, out=log_odds), out=log_odds)

        counts = self._stems.counts_with[ids].toarray()
        counts[bare] = self._stems.counts[ids[cut]]
        # The models add 1 + odds rows to the new labelset, and 1 + 1 / odds to the other rows of
        # the old one. With under one row there, any rare label beside a common one looks wrong.
        odds = (counts + 1 + odds) / (own_counts[:, None] + 1 / odds)

        # A row has as many chances to gain a stray label as the average row has labels.
        evidence[bare] = self._cardinality
        odds *= evidence
        return np.asarray(odds)

    def _evidence(self, rows: Positions) -> Odds:
        """Rows × labels: the factor by which the scores raise the odds of having a label."""
        if self._scores_of is None:
            return np.ones((len(rows), len(self._priors)), dtype=np.float32)
        scores = self._scores_of(rows).clip(_LEAST_SCORE, 1 - _LEAST_SCORE)
        log_odds = np.log((scores / (1 - scores)).astype(np.float32))
        return np.asarray(np.exp(_TRUST_IN_SCORES * (log_odds - self._priors)))
