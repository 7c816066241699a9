"""Counting, listing and lattices, beside the first release and pyfim.

Every side starts from data in memory, in a process of its own, and has one thread. pyfim mines
closed sets and only counts them; a ratio to it is of the best times. The first release is commit
d0a3dd6, and takes turns with this version on the same CPU path.

Programs that list maximal bicliques, and In-Close4, can be faster than pyfim. They are not on PyPI.
"""

import _thread
import contextlib
import functools
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from statistics import median

import numpy as np
import pytest

import labellattice as ll
from benches.data import ALL, load_context
from benches.measure import best_seconds, run_python
from benches.timed_jobs import Timer
from labellattice import _core
from tests.data import ROOT, data_file, load, reference, skip_for_lack

# `make bench` installs it.
RELEASE_PYTHON = ROOT / "target" / "first-release" / "bin" / "python"
PYFIM_SECONDS = 20

MIN_SUPPORTS = {"chess": [1000], "connect": [20_000], "marvel": [0, 2, 5], "youtube": [0, 2, 5]}
# No constant of the search was chosen on these, but cal500's helped to shape the choice of side.
UNSEEN = {
    "medical's features": (lambda: load("medical").X != 0, 2),
    "slashdot's features": (lambda: load("slashdot").X != 0, 0),
    "tmc2007's features": (lambda: load("tmc2007").X != 0, 200),
    "genbase's features": (lambda: load("genbase").X != 0, 0),
    "cal500 transposed": (lambda: load_context("cal500").transpose(), 10),
    "bibtex transposed": (lambda: load_context("bibtex").transpose(), 2),
    "enron transposed": (lambda: load_context("enron").transpose(), 2),
    "forum transposed": (lambda: load_context("forum").transpose(), 4),
}
CASES = [(name, least) for name in ALL for least in MIN_SUPPORTS.get(name, [0])]
CASES += [(name, least) for name, (_, least) in UNSEEN.items()]


def context_of(name):
    return ll.Context(UNSEEN[name][0]()) if name in UNSEEN else load_context(name)


@contextlib.contextmanager
def ours_and_release(context):
    if not RELEASE_PYTHON.exists():
        skip_for_lack(f"{RELEASE_PYTHON} is missing; `make bench` installs it")
    with Timer(sys.executable, context) as ours, Timer(RELEASE_PYTHON, context) as release:
        yield ours.time, release.time


def in_turn(ours, theirs):
    """The median ratio of neighbouring runs, our best time, and the count.

    The machine's speed drifts within seconds, so only neighbouring runs can be compared.
    """
    pairs = []
    while len(pairs) < 31 and sum(map(sum, pairs)) < (1 if len(pairs) >= 3 else 8):
        (our_seconds, count), (their_seconds, their_count) = ours(), theirs()
        assert count == their_count
        pairs.append((our_seconds, their_seconds))
    return median(b / a for a, b in pairs), min(a for a, _ in pairs), count


def check_what_pyfim_misses(context, min_support, count):
    """pyfim loses a closed set in some runs. Each that only we list must be one by definition."""
    import fim

    cells = context.to_sparse()
    rows = [set(labels.tolist()) for labels in np.split(cells.indices, cells.indptr[1:-1])]
    options = {"target": "c", "supp": -max(min_support, 1), "zmin": 0, "algo": "o"}
    # There may be millions, so only one side is held, and as tuples.
    theirs = {tuple(sorted(labels)) for labels, _ in fim.eclat(rows, **options)}
    n_theirs, only_ours = len(theirs), set()
    for batch in ll.iter_concepts(cells, min_support=min_support):
        ours = {tuple(sorted(map(int, intent))) for intent in batch["intent"].to_list()}
        only_ours |= ours - theirs
        theirs -= ours
    assert not theirs
    assert n_theirs + len(only_ours) == count
    for intent in map(set, only_ours):
        extent = [row for row in rows if intent <= row]
        assert len(extent) >= min_support
        assert intent == set(range(context.n_labels)).intersection(*extent)


def pyfim_seconds(context, min_support, count):
    """The best time of pyfim's miners of closed sets, or the limit if they pass it."""
    best, disagrees = PYFIM_SECONDS, False
    # With many labels FP-growth is far the slower: on delicious and retail it needs over 25 s.
    for miner in ["eclat", "fpgrowth"] if context.n_labels < 500 else ["eclat"]:
        with contextlib.suppress(TimeoutError), Timer(sys.executable, context) as timer:
            for _ in range(10):
                seconds, found = timer.time(miner, min_support, limit=int(best) + 1)
                # It leaves out the top and an empty bottom.
                disagrees |= not 0 <= count - found <= 2
                best = min(best, seconds)
                if seconds > 0.1:
                    break
    if disagrees:
        check_what_pyfim_misses(context, min_support, count)
    return best


@pytest.mark.parametrize(("name", "min_support"), CASES)
def test_counting(name, min_support, compare, record):
    context, case = context_of(name), name + f" at {min_support}" * bool(min_support)
    with ours_and_release(context) as timers:
        for path in _core.counting.cpu_paths():
            jobs = [functools.partial(each, "count", min_support, cpu_path=path) for each in timers]
            ratio, seconds, count = in_turn(*jobs)
            detail = f"{count:,} concepts in {seconds:.3g} s"
            compare(f"Counting, `{path}`", case, {"First release": ratio}, detail=detail)
    # The last path is the default.
    theirs = pyfim_seconds(context, min_support, count)
    fields = {
        "detail": f"{detail}, pyfim {theirs:.3g} s",
        "is_lower_bound": theirs == PYFIM_SECONDS,
    }
    compare("Counting", case, {"pyfim": theirs / seconds}, **fields)
    if count > 100_000:
        compare("Counting over 100,000 concepts", case, {"pyfim": theirs / seconds}, **fields)
    if name == "delicious":
        record("Counting delicious, one thread", seconds, "s", detail=f"{count:,} concepts")


@pytest.mark.parametrize("name", ["delicious", "cal500", "mushroom", "retail", "youtube"])
def test_listing(name, compare):
    with ours_and_release(load_context(name)) as timers:
        ratio, seconds, _ = in_turn(*(functools.partial(each, "list", 0) for each in timers))
    compare("Listing", name, {"First release": ratio}, detail=f"{seconds:.3g} s")


@pytest.mark.parametrize("name", ["mushroom", "marvel", "forum", "imdb", "bibtex", "enron"])
def test_lattice_with_edges(name, compare):
    with ours_and_release(load_context(name)) as timers:
        ratio, seconds, _ = in_turn(*(functools.partial(each, "lattice", 0) for each in timers))
    compare("Lattice with edges", name, {"First release": ratio}, detail=f"{seconds:.3g} s")


def test_two_threads(record):
    data = load("delicious")

    def seconds(n_jobs):
        return best_seconds(lambda: ll.count_concepts(data, n_jobs=n_jobs), rounds=1)

    def two_counts_at_once():
        with ThreadPoolExecutor(2) as pool:
            list(pool.map(seconds, (1, 1)))

    # The machine's speed drifts within seconds, so only neighbouring runs can be compared.
    rounds = [(seconds(2), seconds(1), best_seconds(two_counts_at_once, 1)) for _ in range(11)]
    ratios = sorted(one / two for two, one, _ in rounds)
    detail = f"median of 11 pairs, from {ratios[0]:.2f} to {ratios[-1]:.2f}"
    record("Its speed-up on two threads", median(ratios), detail=detail)
    # This is all that the second core gives.
    ceiling = median(2 * one / at_once for _, one, at_once in rounds)
    record("Speed-up of two separate counts at once", ceiling, on_page=False)


def test_the_command(record):
    command = ["-m", "labellattice", "count", data_file("delicious.arff")]
    run = min(run_python(*command) for _ in range(5))
    # With all rows as the support there is nothing to search, and the rest of the command remains.
    added = min(run_python(*command, "--min-support", "100%") for _ in range(5)).seconds
    assert run.out == "9343385\n"
    detail = f"{run.megabytes:.0f} MB; {added:.2f} s to start and read"
    record("`labellattice count delicious.arff`", run.seconds, "s", detail=detail)


def test_ctrl_c(record):
    def delay(data, after):
        pressed = []
        press = threading.Timer(
            after, lambda: (pressed.append(time.perf_counter()), _thread.interrupt_main())
        )
        press.start()
        with pytest.raises(KeyboardInterrupt):
            ll.count_concepts(data, min_support=2)
        return time.perf_counter() - pressed[0]

    large = ll.datasets.make_tags(1_000_000, 30_000, cardinality=12, random_state=0)
    cases = [large, load("chess"), ll.datasets.contranominal_scale(2000)]
    slowest = max(delay(data, after) for data in cases for after in (0.02, 0.1, 0.3, 0.5, 0.8))
    record("Longest wait after Ctrl-C", slowest, "s", detail="15 counts of up to 1,000,000 rows")


def test_listing_memory(record):
    code = "import labellattice as ll, sys\n"
    code += "print(sum(map(len, ll.iter_concepts(ll.read(sys.argv[1])))))"
    run = run_python("-c", code, data_file("delicious.arff"))
    assert run.out == "9343385\n"
    record("Listing delicious in batches", run.megabytes, "MB")


def test_all_of_chess(record):
    data, start = load("chess"), time.perf_counter()
    count = ll.count_concepts(data)
    exact = time.perf_counter() - start
    assert count == reference()["chess"]["concepts"]
    record("Counting chess, all cores", exact, "s", detail=f"{count:,} concepts")
