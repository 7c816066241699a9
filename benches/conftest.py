"""The fixtures that take a benchmark's figures, which are printed and, for `benches.run`, saved."""

import time
from collections import defaultdict
from pathlib import Path

import pytest

from benches.results import Figure, append, read, rounded

# A peer that has used this much time in a race does not run again.
PEER_SECONDS = 0.3

# By the id of the case that measured them.
FIGURES = defaultdict(list)


@pytest.fixture
def record(request):
    """Add a figure to the pages, or with `on_page=False` only to their CSV file.

    The figures of one `work` on several `data` are published as their range.
    """

    def add(work, value, unit="×", **fields):
        area = request.path.stem.removeprefix("bench_")
        FIGURES[request.node.nodeid].append(Figure(area, work, float(value), unit, **fields))

    return add


@pytest.fixture
def compare(record):
    """Add one data set's ratio to each peer. A ratio above 1 must mean that we do better."""

    def add(work, data, ratios, **fields):
        for peer, ratio in ratios.items():
            record(work, ratio, data=data, peer=peer, **fields)

    return add


@pytest.fixture
def race(benchmark, compare):
    """Time `ours` and each of the named `peers` in turn, and record the ratios of the best times.

    Names such as "pyfim: eclat" and "pyfim: fpgrowth" are calls of one peer, whose fastest counts.
    Returns our last result and a list of the peers', so that the benchmark can compare them.
    """

    def run(work, data, ours, peers, *, rounds=5):
        times, results = {name: [] for name in peers}, {}

        def run_peers():
            for name, peer in peers.items():
                if sum(times[name]) < PEER_SECONDS:
                    start = time.perf_counter()
                    result = peer()
                    times[name].append(time.perf_counter() - start)
                    results[name] = result

        result = benchmark.pedantic(ours, setup=run_peers, rounds=rounds)
        best = {"ours": benchmark.stats.stats.min} | {name: min(times[name]) for name in peers}
        ratios = {}
        for name in peers:
            peer, ratio = name.partition(":")[0], best[name] / best["ours"]
            ratios[peer] = min(ratio, ratios.get(peer, ratio))
        detail = ", ".join(f"{name} {rounded(1000 * each)} ms" for name, each in best.items())
        compare(work, data, ratios, detail=detail)
        return result, list(results.values())

    return run


def pytest_addoption(parser):
    parser.addoption("--results", type=Path, help="Add to this file the cases that it lacks.")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    """List every case before any is deselected, so that a partial run shows as one."""
    if path := config.getoption("results"):
        for file in {item.path for item in items}:
            append(path, file=file.name, cases=[item.nodeid for item in items if item.path == file])
        passed = read(path).passed
        items[:] = [item for item in items if item.nodeid not in passed]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    """Save a case's figures once its checks have passed."""
    outcome = yield
    if path := item.config.getoption("results"):
        append(path, case=item.nodeid, figures=[each._asdict() for each in FIGURES[item.nodeid]])
    return outcome


def pytest_terminal_summary(terminalreporter):
    rows = [
        (each.work, each.data, each.peer, f"{each.shown} {each.unit}", each.detail)
        for figures in FIGURES.values()
        for each in figures
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        terminalreporter.line("  ".join(map(str.ljust, row, widths)).rstrip())
