"""Collects the figures of one run and prints them as one table."""

import time

import pytest

ROWS = []


@pytest.fixture
def record():
    """Add a figure to the table."""

    def add(case, value, unit="×", *, detail=""):
        figure = f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.3g}"
        ROWS.append((case, f"{figure} {unit}".strip(), detail))

    return add


@pytest.fixture
def race(benchmark, record):
    """Time `ours` and `peer` in turn, and record the ratio of their best times.

    Returns the last result of each, so that the benchmark can check that they agree.
    """

    def run(case, ours, peer, *, rounds=5, peer_rounds=3):
        peer_times, peer_results = [], []

        def run_peer():
            if len(peer_times) < peer_rounds:
                start = time.perf_counter()
                peer_results[:] = [peer()]
                peer_times.append(time.perf_counter() - start)

        result = benchmark.pedantic(ours, setup=run_peer, rounds=rounds)
        best, peer_best = benchmark.stats.stats.min, min(peer_times)
        detail = f"{best:.3g} s against {peer_best:.3g} s"
        record(case, peer_best / best, detail=detail)
        return result, peer_results[0]

    return run


def pytest_terminal_summary(terminalreporter):
    if ROWS:
        rows = [("Case", "Measured", "Detail"), *ROWS]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        terminalreporter.section("figures of this run")
        for row in rows:
            terminalreporter.line("  ".join(map(str.ljust, row, widths)).rstrip())
