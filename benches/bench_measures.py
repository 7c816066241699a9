"""The entropy triangle and pairwise dependence: against NumPy and scikit-learn, and at scale."""

import functools

import numpy as np
import pytest
from scipy import sparse

import labellattice as ll
from benches.baselines import measures as baseline
from benches.measure import best_seconds, run_python
from tests.data import load

ROWS, LABELS, CARDINALITY = 1_000_000, 30_000, 5


@functools.cache
def tags(n_rows):
    return ll.datasets.make_tags(n_rows, LABELS, cardinality=CARDINALITY, random_state=0)


def test_smet(race):
    cells = load("delicious").Y
    ours, theirs = race(
        "smet, delicious / NumPy unique per label",
        lambda: ll.smet(cells),
        lambda: baseline.smet(cells),
        peer_rounds=1,
    )
    np.testing.assert_allclose(ours.by_label.drop("label").to_numpy(), theirs, atol=1e-9)


def test_mutual_information(race):
    cells = load("bibtex").Y
    ours, theirs = race(
        "mutual information, bibtex / scikit-learn loop",
        lambda: ll.dependence.mutual_information(cells),
        lambda: baseline.mutual_information(cells),
        peer_rounds=1,
    )
    np.testing.assert_allclose(ours, theirs, atol=1e-9)


@pytest.mark.parametrize("measure", [ll.describe, ll.smet])
def test_time_grows_with_the_rows(measure, record):
    tenth, whole = (
        best_seconds(functools.partial(measure, tags(n_rows)), 5) for n_rows in (ROWS // 10, ROWS)
    )
    detail = f"{whole:.3g} s against {tenth:.3g} s"
    record(f"{measure.__name__}, 1M rows / 100k rows", whole / tenth, detail=detail)


def test_memory(record):
    code = (
        "import labellattice as ll\n"
        f"y = ll.datasets.make_tags({ROWS}, {LABELS}, cardinality={CARDINALITY}, random_state=0)\n"
        "print(ll.describe(y).n_rows, ll.smet(y).by_label.height)"
    )
    run = run_python("-c", code)
    assert run.out.split() == [str(ROWS), str(LABELS)]
    record("describe and smet, 1M × 30k, peak memory", run.megabytes, "MB")


@pytest.mark.parametrize("n_long", [0, 10])
def test_strongest_pairs(n_long, record):
    long_rows = sparse.csr_array(np.random.default_rng(0).random((n_long, LABELS)) < 0.9)
    context = ll.Context(sparse.vstack([tags(ROWS).to_sparse(), long_rows]))
    seconds = best_seconds(lambda: ll.dependence.strongest_pairs(context, n=100), 1)
    record(f"strongest 100 pairs, 1M × 30k, {n_long} very long rows", seconds, "s")
