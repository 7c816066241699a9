"""The neighbours of single concepts in the whole lattice, found without building it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from .. import _core
from .._data.context import Context


class Surroundings(NamedTuple):
    """A concept and what lies around it. Labels are column positions, in ascending order.

    Attributes:
        above: The support and intent of every concept directly above, best supported first, or
            `None` if there are more than 128.
        steps: Where one more label leads, best supported first, as far as was asked and while rows
            are left. A step has a support, the labels that each lead there, and the commoner labels
            that come with them. Without any of those, it ends directly below.
        n_next: How many labels are on some of the rows, but not on all.
        n_below: How many concepts with rows lie directly below, or `None` if the rows are so long,
            or the labels so deeply nested, that counting them would be slow. There may then be
            fewer `steps` than were asked for.
        work: About how many entries were read. It is the same on every machine.
    """

    intent: list[int]
    support: int
    above: list[tuple[int, list[int]]] | None
    steps: list[tuple[int, list[int], list[int]]]
    n_next: int
    n_below: int | None
    work: int

    @property
    def stability(self) -> int:
        """The support less the largest support below."""
        return self.support - (self.steps[0][0] if self.steps else 0)

    @property
    def n_listed(self) -> int:
        """How many labels stand in `intent`, `above` and `steps` together."""
        above = [len(intent) for _, intent in self.above or ()]
        steps = [len(labels) + len(implied) for _, labels, implied in self.steps]
        return len(self.intent) + sum(above) + sum(steps)


class Neighbours:
    """Finds the `Surroundings` of any concept, each in a few passes over the data at most."""

    def __init__(self, context: Context, threads: int) -> None:
        self._finder = _core.lattice.Neighbours(context._cells)
        self._threads = threads

    def around(self, generators: Sequence[Sequence[int]], max_steps: int) -> list[Surroundings]:
        """The surroundings of the concept that each set of labels generates."""
        found = self._finder.around(generators, max_steps, self._threads)
        return list(map(Surroundings._make, found))
