"""Shapes and sizes on which the cost could jump. Each figure is a ratio of two of our own times.

Ten times the rows take more than ten times as long, largely because the tables of a million rows
outgrow the processor's caches. They also have 11 times the concepts, and relabelling has 21 times
the frequent labelsets to choose from.
"""

import _thread
import functools
import os
import threading
import time

import numpy as np
import pytest
from scipy import sparse

import labellattice as ll
from benches.measure import best_seconds
from labellattice.model_selection import HapaxRelabeler, audit_split

# The number of rows that are added, and the share of the labels that each has.
LONG_ROWS = {"a full row": (1, 1.0), "3 half-full rows": (3, 0.5), "10 half-full rows": (10, 0.5)}


def count(context, min_support=0):
    return ll.count_concepts(context, min_support=min_support, n_jobs=1)


def audit(context):
    return audit_split(context, np.arange(context.n_rows) % 5)


def relabel(context):
    return HapaxRelabeler(threshold=1, random_state=0).fit_resample(None, context)


WORK = {
    "count": count,
    "reduce": ll.Context.reduce,
    "implications": ll.Context.implications,
    "audit_split": audit,
    "relabelling": relabel,
}


@pytest.fixture(autouse=True)
def one_core():
    """`reduce` and `audit_split` have no `n_jobs`, and use every core that they may."""
    if not hasattr(os, "sched_setaffinity"):
        pytest.skip("This system cannot confine a process to one core.")
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    yield
    os.sched_setaffinity(0, cores)


@functools.cache
def tags(n_rows, n_labels):
    return ll.datasets.make_tags(n_rows, n_labels, cardinality=5, random_state=0)


def with_long_rows(context, n_rows, density):
    added = np.random.default_rng(0).random((n_rows, context.n_labels)) < density
    return ll.Context(sparse.vstack([context.to_sparse(), sparse.csr_array(added)]))


def best_in_turn(work, *cases, rounds=5):
    """The best time of `work` on each case."""
    calls = [functools.partial(work, case) for case in cases]
    return np.min([[best_seconds(call, rounds=1) for call in calls] for _ in range(rounds)], axis=0)


def times(first, second):
    return f"{1000 * first:,.0f} ms, then {1000 * second:,.0f} ms"


@pytest.mark.parametrize("added", LONG_ROWS)
@pytest.mark.parametrize("work", ["count", "reduce", "implications"])
def test_long_rows(record, work, added):
    plain = tags(20_000, 20_000)
    longer = with_long_rows(plain, *LONG_ROWS[added])
    before, after = best_in_turn(WORK[work], plain, longer)
    growth = count(longer) / count(plain)
    detail = f"{times(before, after)} for {growth:.2f} times the concepts"
    title = "Cost per concept after adding very long rows"
    record(title, after / before / growth, data=f"{work} with {added}", detail=detail)


def seconds_to_stop(work, delay):
    """From Ctrl-C, `delay` into `work`, to its exception. The work repeats until then."""
    timer = threading.Timer(delay, _thread.interrupt_main)
    start = time.perf_counter()
    try:
        timer.start()
        while True:
            work()
    except KeyboardInterrupt:
        return time.perf_counter() - start - delay


@pytest.mark.parametrize("work", ["count", "reduce", "implications"])
def test_ctrl_c_among_long_rows(record, work):
    contexts = [with_long_rows(tags(20_000, 20_000), *shape) for shape in LONG_ROWS.values()]
    waits = []
    for call in (functools.partial(WORK[work], context) for context in contexts):
        whole = best_seconds(call, rounds=2)
        waits += [seconds_to_stop(call, share * whole) for share in (0.1, 0.3, 0.5, 0.7, 0.9)]
    record("Wait after Ctrl-C among long rows", 1000 * max(waits), "ms", data=work, on_page=False)


@pytest.mark.filterwarnings("ignore:Relabelling at threshold")
@pytest.mark.parametrize("work", ["count", "reduce", "audit_split", "relabelling"])
def test_ten_times_the_rows(record, work):
    small, large = best_in_turn(WORK[work], tags(100_000, 3_000), tags(1_000_000, 3_000))
    record("Time for ten times the rows", large / small, data=work, detail=times(small, large))


def test_fewer_concepts_of_a_wide_table(record):
    context = ll.Context(np.random.default_rng(0).random((20, 5_000)) < 0.5)
    every, fewer = best_in_turn(functools.partial(count, context), 0, 2, rounds=2)
    work = "Counting 20 × 5,000 cells, `min_support` 2 over 0"
    record(work, fewer / every, detail=times(every, fewer), on_page=False)
