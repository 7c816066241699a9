"""The state of a count that runs in tasks."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Task(NamedTuple):
    """The concepts of one factor that have all of `intent`, none of `excluded` and one or more of
    `branches`. It names labels and no place in the search, so any release can run it."""

    factor: int
    intent: NDArray[np.uint32]
    excluded: NDArray[np.uint32]
    branches: NDArray[np.uint32]


@dataclass
class Ledger:
    """Each concept of a factor is in its count, or else in exactly one pending task."""

    transposed: tuple[bool, ...]
    counts: list[int]
    pending: dict[int, Task] = field(default_factory=dict)
    next_number: int = 0

    def add(self, tasks: Iterable[Task]) -> range:
        """Number the tasks in turn, and return their numbers."""
        first = self.next_number
        for task in tasks:
            self.pending[self.next_number] = task
            self.next_number += 1
        return range(first, self.next_number)

    def complete(self, number: int, found: int, left: Iterable[Task]) -> range:
        """Replace a task by what it found and the tasks that it left."""
        self.counts[self.pending.pop(number).factor] += found
        return self.add(left)
