import pickle
from itertools import combinations, pairwise, permutations

import pytest
from hypothesis import given

import labellattice as ll
from tests.strategies import matrices


def rows_of_labels(cells):
    return {str(at): set(column.nonzero()[0]) for at, column in enumerate(cells.T)}


@given(matrices())
def test_the_tables_hold_exactly_the_rules(cells):
    found = ll.Context(cells).implications()
    used = {name: rows for name, rows in rows_of_labels(cells).items() if rows}
    implies = [(a, b, len(used[a])) for a, b in permutations(used, 2) if used[a] < used[b]]
    assert sorted(found.implies.rows()) == sorted(implies)
    assert found.n_implications == len(implies)

    first = {a: next(b for b in used if used[b] == used[a]) for a in used}
    copies = [(a, b, len(used[a])) for a, b in first.items() if a != b]
    assert sorted(found.duplicates.rows()) == copies

    disjoint = [[a, b] for a, b in combinations(used, 2) if not used[a] & used[b]]
    assert sorted(sorted(row[:2]) for row in found.excludes.rows()) == disjoint
    for a, b, support, other_support in found.excludes.rows():
        assert len(used[a]) == support <= other_support == len(used[b])

    for table in (found.implies, found.duplicates, found.excludes):
        assert table["support"].is_sorted(descending=True)
    assert set(found.unused) == rows_of_labels(cells).keys() - used.keys()
    assert found.universal == tuple(a for a in used if len(used[a]) == len(cells))
    assert pickle.loads(pickle.dumps(found)) == found
    assert "hypothesis" not in repr(found)


@given(matrices(max_rows=6))
def test_the_order_and_its_height_and_width(cells):
    context, rows = ll.Context(cells), rows_of_labels(cells)
    found = context.implications()
    labels = found.order["label"].to_list()
    assert sorted(labels) == list(context.reduce().context.label_names)

    def largest(related):
        def fits(a, b):
            return (rows[a] < rows[b] or rows[b] < rows[a]) == related

        subsets = (s for size in range(len(labels) + 1) for s in combinations(labels, size))
        return max(len(s) for s in subsets if all(fits(*pair) for pair in combinations(s, 2)))

    assert (found.height, found.width) == (largest(True), largest(False))
    assert all(rows[a] > rows[b] for a, b in pairwise(found.longest_chain))
    for at, (label, _, _, direct) in enumerate(found.order.rows()):
        above = {other for other in labels if rows[label] < rows[other]}
        assert above <= set(labels[:at])
        assert set(direct) == {b for b in above if not any(rows[c] < rows[b] for c in above)}


@given(matrices())
def test_limits_keep_the_best_supported(cells):
    context = ll.Context(cells)
    full = context.implications(max_exclusions=10**30)
    cut = context.implications(max_implications=2, max_exclusions=3)
    assert cut.implies.equals(full.implies.head(2))
    assert cut.excludes.equals(full.excludes.head(3))
    assert cut.n_implications == full.n_implications


@pytest.mark.parametrize(
    ("context", "shape", "method"),
    [
        (ll.datasets.nominal_scale(4), "antichain", "binary relevance"),
        (ll.datasets.contranominal_scale(4), "antichain", "binary relevance"),
        (ll.datasets.ordinal_scale(4), "chain", 'chain in the order "2", "1", "0"'),
        (ll.Context([{"a"}, {"a", "b"}, {"c"}, {"d"}]), "mixed", "binary relevance"),
        (ll.Context([{"a"}, {"a", "b"}, {"a", "b", "c"}, {"d"}]), "mixed", "classifier chain"),
    ],
)
def test_the_hint_is_a_hypothesis(context, shape, method):
    found = context.implications()
    assert found.shape == shape
    assert method in found.hint
    assert "hypothesis that labellattice's benchmarks do not support" in found.hint


def test_a_bad_limit_is_refused():
    with pytest.raises(ll.InputError, match="max_exclusions is -1"):
        ll.Context([{"a"}]).implications(max_exclusions=-1)
