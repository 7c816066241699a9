"""Lattices with their edges, and what needs no lattice.

A lattice's time covers the search, the sort, the covers and the `edges` array. The covers of a
concept cost one pass over the distinct labelsets in its extent. Similar labelsets are read 64 at a
time, so dense data gains most, and sparse concepts with many rows cost the most.

The baseline holds extents as big integers and intersects them with the columns. On langlog and
yeast it is faster than the packages concepts, caspailleur, mondher and fca-algorithms-cpp. FCA4J's
C code is not on PyPI. Both sides get the clarified context and one thread.
"""

import numpy as np
import pytest

import labellattice as ll
from benches.baselines.lattice import extents_and_edges
from benches.data import ALL, load_context
from benches.measure import best_seconds, run_python
from labellattice._figures.hasse_layout import legible_diagram
from tests.data import load

# These have over 1,000,000 concepts, the default limit of a lattice.
TOO_LARGE = (
    *("bms1", "cal500", "chess", "connect", "delicious", "euall", "kosarak-head", "retail"),
    *("t10i4d100k", "youtube"),
)
# On these the baseline needs over 20 seconds.
TOO_SLOW = ("citeulike-a-tags", "marvel")

MILLION_ROWS = """
import time, labellattice as ll
context = ll.datasets.make_tags(1_000_000, 30_000, cardinality=5, random_state=0)
start = time.perf_counter()
context.{}()
print(time.perf_counter() - start)
"""


@pytest.mark.parametrize("name", [name for name in ALL if name not in TOO_LARGE + TOO_SLOW])
def test_against_plain_python(race, name):
    distinct = load_context(name).clarify().context
    cells = distinct.to_numpy()

    def ours():
        lattice = ll.concept_lattice(distinct, n_jobs=1)
        return lattice, lattice.edges

    peers = {"Plain Python": lambda: extents_and_edges(cells)}
    rounds = 1 if name == "mushroom" else 5
    (lattice, edges), [(extents, pairs)] = race(
        "Lattice with edges", name, ours, peers, rounds=rounds
    )
    assert len(lattice) == len(extents)
    assert degrees(edges, len(lattice)) == degrees(pairs, len(extents))


def degrees(edges, n_concepts):
    """Each concept's numbers of upper and lower covers, in an order that ignores its position."""
    counts = (np.bincount(ends, minlength=n_concepts).tolist() for ends in np.transpose(edges))
    return sorted(zip(*counts, strict=True))


def test_an_iceberg(record):
    context = load("delicious").context
    seconds = best_seconds(lambda: ll.concept_lattice(context, min_support=100).edges)
    record("Lattice of delicious, `min_support=100`", seconds, "s", detail="all cores")


def refuse(context):
    with pytest.raises(ll.TooLargeError):
        ll.concept_lattice(context)


@pytest.mark.parametrize(
    "work",
    [ll.Context.reduce, ll.Context.implications, legible_diagram, refuse],
    ids=lambda work: work.__name__,
)
def test_delicious_without_its_lattice(record, work):
    context = load("delicious").context
    seconds = best_seconds(lambda: work(context))
    record(work.__name__, 1000 * seconds, "ms", data="delicious", on_page=False)


@pytest.mark.parametrize("method", ["reduce", "implications"])
def test_a_million_rows(record, method):
    run = run_python("-c", MILLION_ROWS.format(method))
    work, detail = f"`{method}`, 1,000,000 × 30,000", f"{run.megabytes:,.0f} MB"
    record(work, float(run.out), "s", detail=detail, on_page=False)
