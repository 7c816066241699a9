"""Lattices with their edges, and what needs no lattice."""

import pytest

import labellattice as ll
from benches.baselines.lattice import peer_lattice
from benches.measure import best_seconds, run_python
from labellattice._figures.hasse_layout import legible_diagram
from tests.data import load

MILLION_ROWS = """
import time, labellattice as ll
context = ll.datasets.make_tags(1_000_000, 30_000, cardinality=5, random_state=0)
start = time.perf_counter()
context.{}()
print(time.perf_counter() - start)
"""


def edges(labels, **options):
    return ll.concept_lattice(labels, **options).edges


# Of the data sets that the peer finishes in a minute, langlog has the most concepts.
@pytest.mark.parametrize("clarified", [False, True], ids=["whole", "clarified"])
def test_against_concepts(race, clarified):
    context = load("langlog").context
    if clarified:
        context = context.clarify().context
    ours, peer = race(
        f"lattice with edges, {'clarified ' * clarified}langlog, against concepts",
        lambda: edges(context),
        lambda: peer_lattice(context),
        peer_rounds=1,
    )
    assert len(ours) == sum(len(concept.upper_neighbors) for concept in peer)


@pytest.mark.parametrize(
    ("name", "min_support"), [("enron", 0), ("bibtex", 0), ("imdb", 0), ("delicious", 100)]
)
def test_lattice_times(record, name, min_support):
    context = load(name).context
    seconds = best_seconds(lambda: edges(context, min_support=min_support))
    detail = f"min_support={min_support}, {len(edges(context, min_support=min_support)):,} edges"
    record(f"lattice with edges, {name}", seconds * 1000, "ms", detail=detail)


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
    record(f"{work.__name__}, delicious", best_seconds(lambda: work(context)) * 1000, "ms")


@pytest.mark.parametrize("method", ["reduce", "implications"])
def test_a_million_rows(record, method):
    run = run_python("-c", MILLION_ROWS.format(method))
    detail = f"{float(run.out):.2g} s"
    record(f"{method}, 1,000,000 × 30,000", run.megabytes, "MB", detail=detail)
