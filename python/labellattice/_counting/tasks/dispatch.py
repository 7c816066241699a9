"""Keeps an executor supplied with tasks until none is left."""

from __future__ import annotations

import contextlib
import itertools
import os
import queue
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, ThreadPoolExecutor
from typing import NamedTuple

from ..._support.errors import LabelLatticeError
from .ledger import Task
from .worker import Order, Reply, Runner, forget

_POLL_SECONDS = 0.05
_MAX_IN_FLIGHT = 2048
_ATTEMPTS = 4
_SILENT_SECONDS = 5


class Result(NamedTuple):
    number: int
    found: int
    left: list[Task]


@contextlib.contextmanager
def _explain_cluster_failure() -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        raise LabelLatticeError(
            f"A worker cannot load labellattice ({error}). Install the same release on each."
        ) from error
    except Exception as error:
        is_from_dask = type(error).__module__.partition(".")[0] == "distributed"
        if not (is_from_dask or isinstance(error, CancelledError)):
            raise
        raise LabelLatticeError(
            f"The cluster stopped before the count was done ({error!r:.200}). Check its scheduler "
            "and workers, and count again. With a checkpoint (--checkpoint), no work is lost."
        ) from error


class Dispatcher:
    """Runs the tasks that are in `pending` and have been offered.

    An executor gives no way to address a worker. So a task goes without the data, and a worker
    that lacks it says so. The task is then sent again with the data, once for each such worker
    at a time; other tasks that the worker turns down wait until a delivery has come back.
    """

    def __init__(
        self,
        runner: Runner,
        pending: dict[int, Task],
        budget: int,
        executor: Executor | None,
        threads: int,
    ) -> None:
        self._runner, self._pending, self._budget = runner, pending, budget
        self._owns_executor = executor is None
        self._executor = executor or ThreadPoolExecutor(threads)
        self._capacity = 2 * threads if self._owns_executor else _MAX_IN_FLIGHT
        self._count_id, self._serials = os.urandom(16).hex(), itertools.count()
        self._stop = threading.Event()
        self._ready: list[int] = []
        # Tasks that a worker turned down while the data was on its way to it.
        self._waiting: list[int] = []
        self._in_flight: dict[Future[Reply], int] = {}
        # The tasks that carry the data, each with the worker that asked for it.
        self._deliveries: dict[int, str] = {}
        self._failures: Counter[int] = Counter()
        self._finished: queue.SimpleQueue[Future[Reply]] = queue.SimpleQueue()

    def offer(self, numbers: Iterable[int]) -> None:
        self._ready.extend(numbers)

    def results(self, tick: Callable[[], None]) -> Iterator[Result]:
        """Yield each task's result once, and call `tick` often."""
        last_reply = time.monotonic()
        while self._ready or self._in_flight:
            # The newest first, as in a depth-first search, so that few tasks are ever pending.
            while self._ready and len(self._in_flight) < self._capacity:
                self._submit(self._ready.pop())
            tick()
            try:
                future = self._finished.get(timeout=_POLL_SECONDS)
            except queue.Empty:
                if time.monotonic() - last_reply > _SILENT_SECONDS:
                    self._check_still_open()
                    last_reply = time.monotonic()
                continue
            last_reply = time.monotonic()
            if (result := self._receive(future)) is not None:
                yield result

    def close(self) -> None:
        self._stop.set()
        for future in self._in_flight:
            future.cancel()
        if self._owns_executor:
            self._executor.shutdown()
        forget(self._count_id)

    def _submit(self, number: int) -> None:
        task, runner = self._pending[number], self._runner
        if self._owns_executor:
            future = self._executor.submit(
                lambda: Reply(*runner.run(task, self._budget, self._stop))
            )
        else:
            factors = runner.factors if number in self._deliveries else None
            order = Order(self._count_id, task, self._budget, factors, next(self._serials))
            future = self._send(order)
        self._in_flight[future] = number
        future.add_done_callback(self._finished.put)

    def _send(self, order: Order) -> Future[Reply]:
        with _explain_cluster_failure():
            try:
                return self._executor.submit(order)
            except Exception:
                # The executor is closed. Dask would log a traceback for each cancelled task.
                self._in_flight.clear()
                raise

    def _check_still_open(self) -> None:
        """A Dask client that has lost its scheduler never answers, but it refuses a new task."""
        if not self._owns_executor:
            task = self._pending[next(iter(self._in_flight.values()))]
            # No worker has the data of a count without an id, so none would work on it.
            self._send(Order("", task, self._budget, None, next(self._serials)))

    def _receive(self, future: Future[Reply]) -> Result | None:
        number = self._in_flight.pop(future)
        if self._deliveries.pop(number, None) is not None:
            self._ready += self._waiting
            self._waiting.clear()
        try:
            found, left, worker = future.result()
        except (LabelLatticeError, BrokenExecutor):
            raise
        except Exception:
            # A task has no effect but its result, so one that died with its worker can run again.
            self._failures[number] += 1
            if self._failures[number] >= _ATTEMPTS:
                with _explain_cluster_failure():
                    raise
            self._ready.append(number)
            return None
        if found is not None:
            return Result(number, found, left)
        if worker in self._deliveries.values():
            self._waiting.append(number)
        else:
            self._deliveries[number] = worker
            self._submit(number)
        return None
