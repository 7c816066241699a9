"""What runs inside an executor's worker."""

from __future__ import annotations

import os
import pickle
import socket
import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from ... import _core
from ..factors import Factors
from .ledger import Task

_KEPT_COUNTS = 4


class Runner:
    """Runs the tasks of one count."""

    def __init__(self, factors: Factors) -> None:
        self.factors = factors
        self._problems: dict[int, _core.counting.Problem] = {}

    def problem(self, factor: int) -> _core.counting.Problem:
        # Two threads may both prepare it. That is harmless, where a lock could outlive a fork.
        if factor not in self._problems:
            self._problems[factor] = self.factors.problem(factor)
        return self._problems[factor]

    def run(
        self, task: Task, budget: int, stop: threading.Event | None = None
    ) -> tuple[int, list[Task]]:
        """The concepts found within the budget, and the tasks left."""
        watch: Callable[[int, int], None] | None = None
        if stop is not None:

            def watch(_done: int, _total: int) -> None:
                if stop.is_set():
                    raise InterruptedError

        found, left = self.problem(task.factor).run(task[1:], budget, watch)
        return found, [Task(task.factor, *labels) for labels in left]


class Reply(NamedTuple):
    """A task's result, or with `found` of `None`, word that `worker` lacks the data."""

    found: int | None
    left: list[Task]
    worker: str = ""


_runners: dict[str, Runner] = {}


@dataclass(frozen=True)
class Order:
    """A task on its way to a worker. The data travels only when a worker has asked for it.

    It is called with no arguments, because Dask would look through them for its own objects.
    """

    count_id: str
    task: Task
    budget: int
    factors: Factors | None
    # Dask reuses the result of an equal call, and an answer of "no data" must not be reused.
    serial: int

    def __call__(self) -> Reply:
        runner = _runners.get(self.count_id)
        if runner is None:
            if self.factors is None:
                return Reply(None, [], f"{socket.gethostname()}:{os.getpid()}")
            for oldest in list(_runners)[: 1 - _KEPT_COUNTS]:
                _runners.pop(oldest, None)
            runner = _runners.setdefault(self.count_id, Runner(self.factors))
        return Reply(*runner.run(self.task, self.budget))

    def __reduce__(self) -> tuple[object, ...]:
        # It arrives as a call of the standard library, which imports this package only when it
        # runs. So a Dask scheduler need not have the package, and a worker that lacks it reports
        # an error, where it would otherwise leave the cluster without a word.
        return partial, (pickle.loads, pickle.dumps(_RunWhenLoaded(self)))


@dataclass(frozen=True)
class _RunWhenLoaded:
    """Its pickle loads as the reply to the order."""

    order: Order

    def __reduce__(self) -> tuple[object, ...]:
        return _run_order, (vars(self.order),)


def _run_order(fields: dict[str, Any]) -> Reply:
    return Order(**fields)()


def forget(count_id: str) -> None:
    """Free the data of a count whose executor ran in this process."""
    _runners.pop(count_id, None)
