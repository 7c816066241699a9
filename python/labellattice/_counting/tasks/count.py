"""A count that runs in tasks, for an executor or a checkpoint."""

from __future__ import annotations

import contextlib
import hashlib
import math
from concurrent.futures import Executor

from ... import _core
from ..._support.atomic import PathLike
from ..._support.errors import InputError, TooLargeError
from ..estimate import WORK_PER_SECOND, count_if_few, sample_trees
from ..factors import Factors, factorise
from ..forecast import Forecast
from .checkpoint import Checkpoint
from .dispatch import Dispatcher
from .ledger import Ledger, Task
from .worker import Runner

# A task does at most twice its budget, so none is more than 1% of the work even if the estimate is
# 1.5 times the true work. The bounds keep it between a few milliseconds and a few seconds.
_BUDGETS_PER_COUNT = 320
_LEAST_BUDGET = 1 << 17
_MOST_BUDGET = 1 << 25
_PLANNING_SAMPLES = 256
_PLANNING_BUDGET = WORK_PER_SECOND // 2


def count_in_tasks(
    cells: _core.Context,
    min_support: int,
    threads: int,
    progress: bool | None,
    executor: Executor | None,
    folder: PathLike | None,
) -> int:
    """Count, or go on counting. See `count_concepts`."""
    if executor is not None and not isinstance(executor, Executor):
        raise InputError(
            f"executor is a {type(executor).__name__}. Give a concurrent.futures.Executor; "
            "from a Dask client, client.get_executor()."
        )
    checkpoint = None if folder is None else Checkpoint(folder, digest(cells), min_support)
    if checkpoint is None or (ledger := checkpoint.load()) is None:
        runner = Runner(factorise(cells, min_support))
        ledger = first_ledger(runner)
    else:
        runner = Runner(_factors_of(ledger, cells, min_support, checkpoint))

    with contextlib.ExitStack() as stack:
        if checkpoint is not None:
            stack.callback(checkpoint.close)
            checkpoint.save(ledger)
        forecast = Forecast(runner.factors, threads, progress, already_found=sum(ledger.counts))
        stack.enter_context(forecast)
        budget = task_budget(runner, ledger, threads)
        dispatcher = Dispatcher(runner, ledger.pending, budget, executor, threads)
        stack.callback(dispatcher.close)
        dispatcher.offer(ledger.pending)
        for result in dispatcher.results(lambda: forecast(sum(ledger.counts))):
            dispatcher.offer(ledger.complete(*result))
            if checkpoint is not None:
                checkpoint.record(ledger, *result)
        assert not ledger.pending
        if checkpoint is not None:
            checkpoint.save(ledger)
    return math.prod(ledger.counts) - runner.factors.surplus


def digest(cells: _core.Context) -> str:
    """What identifies the data in a checkpoint. Names have no part in a count."""
    offsets, labels = cells.csr()
    hashed = hashlib.sha256(b"%d %d\n" % (cells.n_rows, cells.n_labels))
    hashed.update(offsets.astype("<u8").data)
    hashed.update(labels.astype("<u4", copy=False).data)
    return hashed.hexdigest()


def first_ledger(runner: Runner) -> Ledger:
    """The ledger of a new count. Small factors are counted now, and each other gets a task.

    From here on, the runner's factors keep the orientations that the ledger records.
    """
    ledger, transposed = Ledger((), []), []
    for factor, cells in enumerate(runner.factors.contexts):
        count = count_if_few(cells, runner.factors.min_support)
        transposed.append(count is None and runner.problem(factor).is_transposed)
        if count is None:
            count = runner.problem(factor).count_outside_tasks()
            ledger.add([Task(factor, *runner.problem(factor).root())])
        ledger.counts.append(count)
    ledger.transposed = tuple(transposed)
    runner.factors = runner.factors._replace(transposed=ledger.transposed)
    return ledger


def task_budget(runner: Runner, ledger: Ledger, threads: int) -> int:
    """The work that a task may do. The seed is fixed, so every run cuts the same tasks."""
    factors = sorted({task.factor for task in ledger.pending.values()})
    planned = sample_trees(runner.problem, factors, _PLANNING_SAMPLES, _PLANNING_BUDGET, 0, threads)
    try:
        work = sum(math.inf if found.is_lower_bound else found.work for found in planned)
    except TooLargeError:
        return _MOST_BUDGET
    # A task begins by reading its rows, which must not use up the budget.
    least = max([_LEAST_BUDGET, *(runner.factors.contexts[f].n_ones for f in factors)])
    return max(int(min(work / _BUDGETS_PER_COUNT, _MOST_BUDGET)), least)


def _factors_of(
    ledger: Ledger, cells: _core.Context, min_support: int, checkpoint: Checkpoint
) -> Factors:
    factors = factorise(cells, min_support)._replace(transposed=ledger.transposed)
    known = range(len(factors.contexts))
    if len(ledger.transposed) != len(known) or any(
        task.factor not in known for task in ledger.pending.values()
    ):
        raise checkpoint.damage_error()
    return factors
