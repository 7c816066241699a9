"""The entropy triangle and pairwise dependence: against NumPy and SciPy, and at scale.

Each side starts from its own form of the matrix, so no conversion is timed. The baseline of `smet`
hashes every row with one sparse product, and finds by binary search the labelsets that merge when a
label is dropped. That of the pairwise measures is `Y.T @ Y` in float32, dense or sparse, and then
the formula in NumPy.
"""

import functools

import numpy as np
import pytest
from scipy import sparse
from threadpoolctl import threadpool_limits

import labellattice as ll
from benches.baselines import measures as baseline
from benches.data import ALL, load_context
from benches.measure import best_seconds, run_python

ROWS, LABELS, CARDINALITY = 1_000_000, 30_000, 5
# These have over 10,000 labels, so a matrix of all pairs takes over 1 GB.
TOO_WIDE = ("citeulike-a-tags", "euall", "kosarak-head", "marvel", "retail", "youtube")


@pytest.fixture(scope="module", autouse=True)
def _one_core():
    with threadpool_limits(1):
        yield


@functools.cache
def tags(n_rows):
    return ll.datasets.make_tags(n_rows, LABELS, cardinality=CARDINALITY, random_state=0)


@pytest.mark.parametrize("name", ALL)
def test_smet(race, name):
    context = load_context(name)
    cells = context.to_sparse().astype(np.uint64)
    peers = {"NumPy": lambda: baseline.smet_by_hashing(cells)}
    ours, [theirs] = race("`smet`", name, lambda: ll.smet(context), peers)
    np.testing.assert_allclose(ours.by_label.drop("label").to_numpy(), theirs, atol=1e-9)


@pytest.mark.parametrize("name", [name for name in ALL if name not in TOO_WIDE])
@pytest.mark.parametrize(
    ("measure", "by_product"),
    [
        (ll.dependence.mutual_information, baseline.mutual_information_by_product),
        (ll.dependence.correlation, baseline.correlation_by_product),
    ],
    ids=["mutual_information", "correlation"],
)
def test_all_pairs(race, name, measure, by_product):
    context = load_context(name)
    cells = context.to_sparse().astype(np.float32)
    dense = cells.toarray()
    peers = {
        "`Y.T @ Y`: sparse": lambda: by_product(cells),
        "`Y.T @ Y`: BLAS": lambda: by_product(dense),
    }
    ours, results = race(f"`{measure.__name__}`", name, lambda: measure(context), peers)
    for theirs in results:
        np.testing.assert_allclose(ours, theirs, atol=1e-9)


@pytest.mark.parametrize("measure", [ll.describe, ll.smet])
def test_time_grows_with_the_rows(measure, record):
    tenth, whole = (
        best_seconds(functools.partial(measure, tags(n_rows)), 5) for n_rows in (ROWS // 10, ROWS)
    )
    detail = f"{whole:.3g} s against {tenth:.3g} s"
    work = f"`{measure.__name__}`, 1,000,000 rows over 100,000"
    record(work, whole / tenth, detail=detail, on_page=False)


def test_memory(record):
    code = (
        "import labellattice as ll\n"
        f"y = ll.datasets.make_tags({ROWS}, {LABELS}, cardinality={CARDINALITY}, random_state=0)\n"
        "print(ll.describe(y).n_rows, ll.smet(y).by_label.height)"
    )
    run = run_python("-c", code)
    assert run.out.split() == [str(ROWS), str(LABELS)]
    record("`describe` and `smet`, 1,000,000 × 30,000", run.megabytes, "MB")


@pytest.mark.parametrize("n_long", [0, 10])
def test_strongest_pairs(n_long, record):
    long_rows = sparse.csr_array(np.random.default_rng(0).random((n_long, LABELS)) < 0.9)
    context = ll.Context(sparse.vstack([tags(ROWS).to_sparse(), long_rows]))
    seconds = best_seconds(lambda: ll.dependence.strongest_pairs(context, n=100), 1)
    work = "`strongest_pairs`, 1,000,000 × 30,000"
    record(work, seconds, "s", data=f"{n_long} very long rows", on_page=False)
