"""The time of a default estimate, on chess and on shapes that are hard to sample.

A time is the CPU time of all threads, with preparing the search but without making the data. A
percentage in a name is the share of random cells that are set.
"""

import time
import warnings

import numpy as np
import pytest

import labellattice as ll
from labellattice import _core
from tests.data import load, reference


def ratings():
    """Like MovieLens 100K: 100,000 ratings of 1,682 films by 943 users, both skewed."""
    random = np.random.default_rng(0)
    rates = np.outer(random.lognormal(0, 1, 943), random.lognormal(0, 1.5, 1682))
    waits = random.exponential(size=rates.shape) / rates
    return waits <= np.sort(waits, axis=None)[99_999]


def random_cells(n_rows, n_labels, density):
    return np.random.default_rng(0).random((n_rows, n_labels), dtype=np.float32) < density


HARD = {
    "ratings": (ratings, 0),
    "ratings at 30": (ratings, 30),
    "2,000 × 2,000, 98%": (lambda: random_cells(2000, 2000, 0.98), 0),
    "1,500 × 1,500, 99.7%": (lambda: random_cells(1500, 1500, 0.997), 0),
    "500 × 500, 90%": (lambda: random_cells(500, 500, 0.9), 0),
    "1,000 × 1,000, 50%": (lambda: random_cells(1000, 1000, 0.5), 0),
    "200,000 × 100, 50%": (lambda: random_cells(200_000, 100, 0.5), 0),
    "100,000 × 1,000, 5%": (lambda: random_cells(100_000, 1000, 0.05), 0),
    "1,000 × 30,000, 10%, at 3": (lambda: random_cells(1000, 30_000, 0.1), 3),
    "200 × 50,000, 50%, at 5": (lambda: random_cells(200, 50_000, 0.5), 5),
    "200 × 50,000, 50%, at 50": (lambda: random_cells(200, 50_000, 0.5), 50),
    "60 × 100,000, 50%, at 17": (lambda: random_cells(60, 100_000, 0.5), 17),
    "contranominal 250 at 2": (lambda: ll.datasets.contranominal_scale(250), 2),
    "1,000,000 rows of tags": (
        lambda: ll.datasets.make_tags(1_000_000, 3000, cardinality=5, random_state=0),
        0,
    ),
}


@pytest.mark.parametrize("name", HARD)
def test_a_hard_shape(name, record):
    make, min_support = HARD[name]
    context, start = ll.Context(make()), time.process_time()
    with warnings.catch_warnings(action="ignore", category=ll.LabelLatticeWarning):
        try:
            result = str(ll.estimate_concepts(context, min_support=min_support, random_state=0))
        except ll.TooLargeError:
            result = "Past the limit"
    seconds = time.process_time() - start
    record("Estimating shapes that are hard to sample", seconds, "CPU s", data=name, detail=result)


@pytest.mark.parametrize("name", ["ratings", "2,000 × 2,000, 98%"])
def test_a_report_that_estimates(name, record):
    context, start = ll.Context(HARD[name][0]()), time.perf_counter()
    ll.report(context)
    record("A report that estimates", time.perf_counter() - start, "s", data=name, on_page=False)


@pytest.mark.parametrize(
    ("n_rows", "n_labels", "min_support"),
    [(20, 5000, 3), (40, 5000, 24), (60, 100_000, 17), (200, 50_000, 50)],
)
def test_choosing_the_orientation(n_rows, n_labels, min_support, record):
    cells = ll.Context(random_cells(n_rows, n_labels, 0.5))._cells

    def prepare(support):
        start = time.process_time()
        _core.counting.Problem(cells, support)
        return 1000 * (time.process_time() - start)

    # Wide data at a support of 2 is transposed without a probe.
    probed, unprobed = (min(prepare(support) for _ in range(3)) for support in (min_support, 2))
    case, detail = f"{n_rows} × {n_labels:,} at {min_support}", f"{unprobed:.3g} without probes"
    record("Preparing a search", probed, "CPU ms", data=case, detail=detail, on_page=False)


def test_chess(record):
    data, start = load("chess"), time.process_time()
    count = ll.count_concepts(data)
    exact = time.process_time() - start
    assert count == reference()["chess"]["concepts"]
    start = time.process_time()
    guesses = [ll.estimate_concepts(data, random_state=seed).value for seed in range(10)]
    each = (time.process_time() - start) / len(guesses)
    worst = max(abs(guess / count - 1) for guess in guesses)
    detail = f"counting takes {exact:.1f}; worst error of 10 seeds {worst:.0%}"
    record("Estimating chess", each, "CPU s", detail=detail)
