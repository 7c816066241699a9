"""Collects the figures of one run and prints them as one table."""

import time
from collections import defaultdict
from statistics import median

import pytest

# A peer that has used this much time in a race does not run again.
PEER_SECONDS = 0.3

FASTEST = "the fastest peer"

ROWS = []
# By work, peer and data set.
RATIOS = defaultdict(lambda: defaultdict(dict))


@pytest.fixture
def record():
    """Add a figure to the table."""

    def add(case, value, unit="×", *, detail=""):
        ROWS.append((case, f"{rounded(value)} {unit}".strip(), detail))

    return add


@pytest.fixture
def compare(record):
    """Add one data set's ratio to each peer. The table ends with their ranges over the data."""

    def add(work, data, ratios, *, detail):
        least = min(ratios.values())
        record(f"{work}, {data}", least, detail=detail)
        for peer, ratio in (ratios | {FASTEST: least}).items():
            RATIOS[work][peer][data] = ratio

    return add


@pytest.fixture
def race(benchmark, compare):
    """Time `ours` and each of the named `peers` in turn, and record the ratios of the best times.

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
        ratios = {name: best[name] / best["ours"] for name in peers}
        detail = ", ".join(f"{name} {rounded(1000 * each)} ms" for name, each in best.items())
        compare(work, data, ratios, detail=detail)
        return result, list(results.values())

    return run


def rounded(value):
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def range_rows():
    """For each work and peer, the least and the greatest ratio over the data sets."""
    for work, by_peer in RATIOS.items():
        for peer, ratios in by_peer.items():
            if peer == FASTEST and len(by_peer) == 2:
                continue
            least, most = min(ratios, key=ratios.get), max(ratios, key=ratios.get)
            figure = f"{rounded(ratios[least])} to {rounded(ratios[most])} ×"
            detail = f"median {rounded(median(ratios.values()))} of {len(ratios)} data sets"
            yield f"{work}, against {peer}", figure, f"{detail}, from {least} to {most}"


def pytest_terminal_summary(terminalreporter):
    if ROWS:
        rows = [("Case", "Measured", "Detail"), *ROWS, *range_rows()]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        terminalreporter.section("figures of this run")
        for row in rows:
            terminalreporter.line("  ".join(map(str.ljust, row, widths)).rstrip())
