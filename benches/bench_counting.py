"""Counting, listing and estimating, beside pyfim."""

import _thread
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from statistics import median

import fim
import pytest

import labellattice as ll
from benches.measure import best_seconds, run_python
from labellattice import _core
from tests.data import CROSS_TABLES, MULTILABEL, data_file, load, reference

LARGEST = [("delicious", 0), ("cal500", 0), ("mushroom", 0), ("chess", 1000), ("retail", 0)]
OTHERS = [name for name in MULTILABEL + CROSS_TABLES if name not in ("delicious", "cal500")]
# No constant of the search was chosen on these.
UNSEEN = {
    "enron features": (lambda: load("enron").X != 0, 100),
    "medical features": (lambda: load("medical").X != 0, 2),
    "cal500 transposed": (lambda: load("cal500").context.transpose(), 10),
    "bibtex transposed": (lambda: load("bibtex").context.transpose(), 2),
    "enron transposed": (lambda: load("enron").context.transpose(), 2),
}


def pyfim_calls(context, min_support):
    """pyfim's two miners of closed sets. They leave out the top and an empty bottom."""
    offsets, labels = (part.tolist() for part in context._cells.csr())
    rows = [labels[start:end] for start, end in pairwise(offsets)]
    options = {"target": "c", "supp": -max(min_support, 1), "zmin": 0, "report": "#"}
    calls = [lambda: sum(dict(fim.eclat(rows, algo="o", **options)).values())]
    if context.n_labels < 500:  # With many labels FP-growth is far the slower.
        calls.append(lambda: sum(dict(fim.fpgrowth(rows, **options)).values()))
    return calls


def against_pyfim(context, min_support, rounds):
    """The best times of our count on one thread and of pyfim's faster call, taken in turn."""
    calls = pyfim_calls(context, min_support)
    counts, ours, theirs = set(), [], {}
    for _ in range(rounds):
        for call in calls:
            start = time.perf_counter()
            counts.add(call())
            theirs[call] = min(time.perf_counter() - start, theirs.get(call, float("inf")))
        calls = [call for call in calls if theirs[call] < 1.3 * min(theirs.values())]
        ours.append(seconds_to_count(context, min_support))
    count = ll.count_concepts(context, min_support=min_support)
    assert all(0 <= count - other <= 2 for other in counts)
    return min(ours), min(theirs.values())


def seconds_to_count(context, min_support):
    return best_seconds(lambda: ll.count_concepts(context, min_support=min_support, n_jobs=1))


def both(ours, theirs):
    return f"{ours:.3g} s against {theirs:.3g} s"


@pytest.mark.parametrize(("name", "min_support"), LARGEST)
def test_the_largest_data_sets(name, min_support, record, monkeypatch):
    context, case = load(name).context, f"count {name}" + f" at {min_support}" * bool(min_support)
    ours, theirs = against_pyfim(context, min_support, rounds=2)
    record(f"{case}, against pyfim", theirs / ours, detail=both(ours, theirs))
    for path in _core.counting.cpu_paths()[:-1]:
        monkeypatch.setenv("LABELLATTICE_CPU", path)
        ours = seconds_to_count(context, min_support)
        record(f"{case}, {path} path", theirs / ours, detail=both(ours, theirs))


def test_the_other_data_sets(record):
    times = {name: against_pyfim(load(name).context, 0, rounds=10) for name in OTHERS}
    ratios = {name: theirs / ours for name, (ours, theirs) in times.items()}
    detail = ", ".join(f"{name} {ratios[name]:.2g}" for name in sorted(ratios, key=ratios.get))
    worst = min(ratios.values())
    record(f"count {len(OTHERS)} other sets, least ratio", worst, detail=detail)


@pytest.mark.parametrize("name", UNSEEN)
def test_contexts_not_tuned_on(name, record):
    make, min_support = UNSEEN[name]
    ours, theirs = against_pyfim(ll.Context(make()), min_support, rounds=2)
    case = f"count {name} at {min_support}, against pyfim"
    record(case, theirs / ours, detail=both(ours, theirs))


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
    record("count delicious, two threads against one", median(ratios), detail=detail)
    ceiling = median(2 * one / at_once for _, one, at_once in rounds)
    record("  two separate counts at once, against one after another", ceiling)


def test_the_command(record):
    command = ["-m", "labellattice", "count", data_file("delicious.arff")]
    run = min(run_python(*command) for _ in range(5))
    # With all rows as the support there is nothing to search, and the rest of the command remains.
    added = min(run_python(*command, "--min-support", "100%") for _ in range(5)).seconds
    assert run.out == "9343385\n"
    record("labellattice count delicious.arff, peak", run.megabytes, "MB")
    record("  start-up and reading", added, "s", detail=f"{run.seconds:.3g} s in all")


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
    record("Ctrl-C, slowest stop", slowest, "s")


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_listing(n_jobs, record):
    data = load("delicious")
    counting = best_seconds(lambda: ll.count_concepts(data, n_jobs=n_jobs))
    listing = best_seconds(lambda: sum(map(len, ll.iter_concepts(data, n_jobs=n_jobs))))
    case = f"list delicious, time over counting's, n_jobs={n_jobs}"
    record(case, listing / counting, detail=both(listing, counting))


def test_listing_memory(record):
    code = "import labellattice as ll, sys\n"
    code += "print(sum(map(len, ll.iter_concepts(ll.read(sys.argv[1])))))"
    run = run_python("-c", code, data_file("delicious.arff"))
    assert run.out == "9343385\n"
    record("list delicious, peak", run.megabytes, "MB")


def test_all_of_chess_and_its_estimate(record):
    data, start = load("chess"), time.perf_counter()
    count = ll.count_concepts(data)
    exact = time.perf_counter() - start
    assert count == reference()["chess"]["concepts"]
    record("count all of chess", exact, "s", detail=f"{count:,} concepts")
    start = time.perf_counter()
    guesses = [ll.estimate_concepts(data, random_state=seed).value for seed in range(10)]
    each = (time.perf_counter() - start) / len(guesses)
    record("estimate chess, against counting", exact / each, detail=both(each, exact))
    worst = max(abs(guess / count - 1) for guess in guesses)
    record("estimate chess, worst error of 10 seeds", 100 * worst, "%")
