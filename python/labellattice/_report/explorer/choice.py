"""Chooses the concepts that a reader is likeliest to visit, within bounds on size and work."""

from __future__ import annotations

import heapq
from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from ... import _core
from ..._counting.limits import resolve_limits
from ..._data.context import Context
from ..._lattice.lattice import Lattice, fitting_support
from ..._lattice.neighbours import Neighbours, Surroundings
from ..deadline import stop_after
from .excerpt import Excerpt

_Labels = tuple[int, ...]
_Queue = list[tuple[float, _Labels]]
"""A heap of sets of labels, each after its negated chance of a visit."""

# Of the most stable concepts, and again of those with several labels.
_STARTS = 5
# Processor time rather than clock time, so that a busy machine gives the same page.
_RANKING_SECONDS = 1.5
# Readers look longest at the starts and at single labels, so those list more of the next labels.
_MANY_STEPS, _FEW_STEPS = 24, 12
# Each step of the top may read, and keep, a whole row.
_BYTES_PER_TOP_STEP, _TOP_WORK = 400, 20_000_000
# Entries of the data that may be read for each byte of the page.
_WORK_PER_BYTE = 300
# What it costs, in such entries, to hand a concept to Python, and each label around it.
_WORK_PER_CONCEPT, _WORK_PER_LABEL = 10_000, 30
_LARGEST_BATCH = 256


def choose_concepts(context: Context, min_support: int, max_size: int, threads: int) -> str:
    """An `Excerpt` as JSON. Its concepts and names take at most `max_size` bytes.

    The top and the most stable concepts come first, then their neighbours, then the concept of
    each label from the commonest down, and then whatever lies nearest to all of those. A lattice
    that has room is held whole.
    """
    chooser = _Chooser(context, min_support, max_size, threads)
    ranked = _most_stable(context, max(min_support, 1), threads)
    chooser.take_top(_steps_of_the_top(context, max_size))
    chooser.take([(-1.0, labels) for labels in sorted(ranked)], _MANY_STEPS, until=1)
    around_starts, chooser.frontier = chooser.frontier, []
    chooser.take(around_starts, _MANY_STEPS, until=1 / 4)
    chooser.take(_label_queue(context, max(min_support, 1)), _MANY_STEPS, until=3 / 4)
    chooser.frontier = sorted(chooser.frontier + around_starts)
    chooser.take(chooser.frontier, _FEW_STEPS, until=1)
    if chooser.can_take(until=1):
        # Concepts list only their first steps, so a few others may never have been offered.
        most = 2 * len(chooser.excerpt.stabilities)
        chooser.take(
            _queue_of_all(context, max(min_support, 1), most, threads), _FEW_STEPS, until=1
        )

    held = chooser.excerpt.stabilities
    if ranked and all(intent in held for intent in ranked):
        return chooser.excerpt.to_json(ranked, starts_are_best=True)
    starts = heapq.nlargest(2 * _STARTS, filter(None, held), held.__getitem__)
    return chooser.excerpt.to_json(starts, starts_are_best=False)


def _most_stable(context: Context, min_support: int, threads: int) -> list[_Labels]:
    """The most stable intents, then those of several labels, as far as time allows."""
    stop_at_deadline = stop_after(_RANKING_SECONDS)
    found: list[_Labels] = []
    for min_size in (1, 2):
        limits = resolve_limits(context, min_support, min_size, None)
        try:
            intents, _, _ = _core.counting.top_concepts(
                context._cells, limits, _STARTS, True, threads, stop_at_deadline
            )
        except TimeoutError:
            break
        found += _as_tuples(intents)
    return list(dict.fromkeys(found))


def _as_tuples(intents: _core.Context) -> list[_Labels]:
    offsets, labels = intents.csr()
    return [tuple(labels[start:end].tolist()) for start, end in pairwise(offsets)]


def _steps_of_the_top(context: Context, max_size: int) -> int:
    """Many, since they give the closure of labels whose own concept finds no room."""
    longest = _core.measures.longest_row(context._cells)
    return max(min(max_size // _BYTES_PER_TOP_STEP, _TOP_WORK // (longest + 1)), _MANY_STEPS)


def _label_queue(context: Context, min_support: int) -> _Queue:
    counts = context.label_counts
    columns = np.flatnonzero(counts >= min_support)
    chances = np.sqrt(counts[columns] / counts.max()) / 2
    return sorted(zip((-chances).tolist(), zip(columns.tolist()), strict=True))


def _queue_of_all(context: Context, min_support: int, max_concepts: int, threads: int) -> _Queue:
    """Every intent, or none if there are more than `max_concepts`."""
    if fitting_support(context, min_support, max_concepts, threads) > min_support:
        return []
    intents = Lattice(context, min_support, threads)._order.intents()
    return [(0.0, labels) for labels in sorted(_as_tuples(intents))]


class _Chooser:
    """Fills an excerpt. `frontier` gathers the neighbours of the concepts that it has taken."""

    def __init__(self, context: Context, min_support: int, max_size: int, threads: int) -> None:
        self.excerpt = Excerpt(context, min_support, max_size)
        self.frontier: _Queue = []
        self._neighbours = Neighbours(context, threads)
        self._min_support = min_support
        self._max_size = max_size
        self._chances: dict[_Labels, float] = {}
        self._tried: set[_Labels] = set()
        self._work = 0
        self._max_work = max_size * _WORK_PER_BYTE
        self._batch = _batch_size(context, self._max_work)

    def take_top(self, max_steps: int) -> None:
        (top,) = self._neighbours.around([()], max_steps)
        self.excerpt.add_top(top)

    def take(self, queue: _Queue, max_steps: int, until: float) -> None:
        """Store concepts from the head of `queue`, until that share of size or work is spent."""
        while queue and self.can_take(until):
            batch = self._next_batch(queue)
            found = self._neighbours.around([labels for _, labels in batch], max_steps)
            for (rank, labels), concept in zip(batch, found, strict=True):
                self._work += _work_of(concept)
                if not self._has_room(until):
                    self._tried.remove(labels)
                    heapq.heappush(queue, (rank, labels))
                elif self.excerpt.add(concept):
                    self._offer(self._neighbours_of(concept, -rank))

    def can_take(self, until: float) -> bool:
        """Whether less than that share of both size and work is spent."""
        return self._work < until * self._max_work and self._has_room(until)

    def _has_room(self, share: float) -> bool:
        return not self.excerpt.is_full and self.excerpt.size < share * self._max_size

    def _next_batch(self, queue: _Queue) -> _Queue:
        batch: _Queue = []
        while queue and len(batch) < self._batch:
            rank, labels = heapq.heappop(queue)
            if labels not in self._tried and labels not in self.excerpt.stabilities:
                self._tried.add(labels)
                batch.append((rank, labels))
        return batch

    def _neighbours_of(self, concept: Surroundings, chance: float) -> list[tuple[float, list[int]]]:
        """Their intents. A reader is taken to prefer those that the page lists first."""
        above = [intent for _, intent in concept.above or ()]
        below = [
            sorted(concept.intent + labels + implied)
            for support, labels, implied in concept.steps
            if support >= self._min_support
        ]
        return [
            (chance / (place + 2), intent)
            for intents in (above, below)
            for place, intent in enumerate(intents)
        ]

    def _offer(self, neighbours: Iterable[tuple[float, list[int]]]) -> None:
        for chance, labels in neighbours:
            intent = tuple(labels)
            if chance > self._chances.get(intent, -1):
                self._chances[intent] = chance
                heapq.heappush(self.frontier, (-chance, intent))


def _batch_size(context: Context, max_work: int) -> int:
    """So few concepts that even costly ones neither run far past `max_work` nor fill the memory."""
    labels_around = min(context._n_ones, _MANY_STEPS * _core.measures.longest_row(context._cells))
    costly = context._n_ones + _WORK_PER_CONCEPT + _WORK_PER_LABEL * labels_around
    return min(max(max_work // (4 * costly), 2), _LARGEST_BATCH)


def _work_of(concept: Surroundings) -> int:
    n_labels = concept.n_listed + len(concept.intent) * len(concept.steps)
    return concept.work + _WORK_PER_CONCEPT + _WORK_PER_LABEL * n_labels
