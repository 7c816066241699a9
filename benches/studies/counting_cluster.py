"""Projects the speed-up of counting chess on a cluster, from the measured time of each task.

Each task is replayed after the task that made it. Starting workers and sending the data are left
out. The longest chain of tasks limits the speed-up. It stops growing with the count once tasks
reach their largest size, about a second, so counts of hours should spread much further than chess.

Run it from the project's folder: python -m benches.studies.counting_cluster
"""

import heapq
import time
from typing import NamedTuple

from labellattice._counting.factors import factorise
from labellattice._counting.tasks.count import first_ledger, task_budget
from labellattice._counting.tasks.worker import Runner
from tests.data import load, reference

# The overhead assumed for each task, in a cluster's one scheduler.
SCHEDULER_SECONDS = 0.001


class Timed(NamedTuple):
    seconds: float
    left: range


def timed_tasks():
    """Run every task alone. Task 0 is the root."""
    runner = Runner(factorise(load("chess").context._cells, 0))
    ledger = first_ledger(runner)
    budget, tasks = task_budget(runner, ledger, 1), {}
    while ledger.pending:
        number, start = next(reversed(ledger.pending)), time.process_time()
        found, left = runner.run(ledger.pending[number], budget)
        tasks[number] = Timed(time.process_time() - start, ledger.complete(number, found, left))
    assert ledger.counts == [reference()["chess"]["concepts"]]
    return tasks


def makespan(tasks, workers, overhead):
    """Replay the tasks: each passes the scheduler in turn, then goes to the first free worker."""
    free, ready, scheduler = [0.0] * workers, [(0.0, 0)], 0.0
    while ready:
        known, number = heapq.heappop(ready)
        scheduler = max(scheduler, known) + overhead
        end = max(heapq.heappop(free), scheduler) + tasks[number].seconds
        heapq.heappush(free, end)
        for child in tasks[number].left:
            heapq.heappush(ready, (end, child))
    return max(free)


def main():
    tasks = timed_tasks()
    total = sum(task.seconds for task in tasks.values())
    largest = max(task.seconds for task in tasks.values())
    print(f"{len(tasks):,} tasks, {total:.1f} CPU seconds; the largest is {largest / total:.2%}")
    print("| Workers | With no overhead | With 1 ms a task in the scheduler |\n|---|---|---|")
    for workers in (16, 64, 256):
        ideal, real = (total / makespan(tasks, workers, cost) for cost in (0, SCHEDULER_SECONDS))
        print(f"| {workers} | {ideal:.0f} | {real:.0f} |")


if __name__ == "__main__":
    main()
