"""The best concepts, maximal concepts and size limits.

Our times are for one thread and include making the frames; pyfim only counts its maximal sets. A
`min_size` gains nothing where it keeps most of the concepts, as on mushroom.
"""

from itertools import pairwise

import fim
import polars as pl
import pytest

import labellattice as ll
from benches.data import load_context

# Those with over 100,000 concepts whose count takes under 2 seconds, and three usual data sets.
RANKED = (
    *("delicious", "cal500", "mushroom", "retail", "t10i4d100k", "marvel", "youtube"),
    *("citeulike-a-tags", "bibtex", "enron", "yeast"),
)
MAXIMAL = (
    *(("bibtex", 5), ("delicious", 50), ("cal500", 10), ("mushroom", 81), ("chess", 1500)),
    *(("connect", 30_000), ("retail", 5), ("t10i4d100k", 20)),
)


@pytest.mark.parametrize("name", RANKED)
def test_the_100_most_stable(race, name):
    context = load_context(name)
    peers = {"Our count": lambda: ll.count_concepts(context, n_jobs=1)}
    top, _ = race(
        "The 100 most stable concepts",
        name,
        lambda: ll.top_concepts(context, 100, n_jobs=1),
        peers,
        rounds=3,
    )
    cells = context.to_sparse()
    for intent, support, stability in top.gather_every(10).rows():
        rows = context.extent(intent)
        counts = cells[rows].sum(axis=0)
        assert (support, stability) == (len(rows), support - counts[counts < support].max())


@pytest.mark.parametrize(("name", "min_support"), MAXIMAL)
def test_maximal_concepts(race, name, min_support):
    context = load_context(name)
    cells = context.to_sparse()
    rows = [cells.indices[start:end].tolist() for start, end in pairwise(cells.indptr)]

    def ours():
        return sum(
            map(len, ll.iter_concepts(context, min_support=min_support, maximal=True, n_jobs=1))
        )

    def peer():
        return sum(dict(fim.fpgrowth(rows, target="m", supp=-min_support, report="#")).values())

    found, [expected] = race(
        "Maximal concepts", f"{name} at {min_support}", ours, {"pyfim": peer}, rounds=2
    )
    assert found == expected


@pytest.mark.parametrize(("least", "most"), [(0, 3), (12, 999)])
@pytest.mark.parametrize("name", ["delicious", "cal500", "mushroom"])
def test_size_limits(race, name, least, most):
    context, fits = load_context(name), pl.col("intent").list.len().is_between(least, most)

    def ours():
        return sum(map(len, ll.iter_concepts(context, min_size=least, max_size=most, n_jobs=1)))

    def afterwards():
        return sum(batch.filter(fits).height for batch in ll.iter_concepts(context, n_jobs=1))

    case = f"{name}, min_size={least}" if least else f"{name}, max_size={most}"
    found, [expected] = race(
        "Size limits", case, ours, {"Filtering afterwards": afterwards}, rounds=2
    )
    assert found == expected
