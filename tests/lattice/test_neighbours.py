import numpy as np
import pytest

import labellattice as ll
from labellattice._lattice.neighbours import Neighbours
from tests.lattice.naive import NaiveLattice, random_labels


def check_steps(naive, found):
    intent, expected = frozenset(found.intent), naive.next_labels(frozenset(found.intent))
    firsts = {}
    for label, rows in expected[: sum(len(labels) for _, labels, _ in found.steps)]:
        firsts.setdefault(naive.closure(intent | {label}), (rows, label))
    assert found.n_next == len(expected)
    assert [(rows, labels[0]) for rows, labels, _ in found.steps] == [*firsts.values()][
        : len(found.steps)
    ]
    for rows, labels, implied in found.steps:
        closure = naive.closure(intent | {labels[0]})
        assert sorted([*intent, *labels, *implied]) == sorted(closure)
        assert labels == [at for at in sorted(closure - intent) if (at, rows) in expected]


@pytest.mark.parametrize("seed", range(60))
def test_every_concept_has_the_neighbours_of_the_stored_lattice(seed):
    Y = random_labels(seed)
    naive, lattice = NaiveLattice(Y), ll.concept_lattice(Y)
    intents = [sorted(map(int, concept.intent)) for concept in lattice]
    assert set(map(frozenset, intents)) == naive.intents()
    all_found = Neighbours(ll.Context(Y), threads=2).around(intents, max_steps=9)
    for intent, concept, stability, found in zip(
        intents, lattice, lattice.stability, all_found, strict=True
    ):
        assert (found.intent, found.support, found.stability) == (
            intent,
            concept.support,
            stability,
        )
        above = [(c.support, sorted(map(int, c.intent))) for c in lattice.upper_covers(concept)]
        assert found.above == above
        below = [set(map(int, c.intent)) for c in lattice.lower_covers(concept) if c.support]
        assert [{*intent, *labels} for _, labels, implied in found.steps if not implied] == below
        assert found.n_below == len(below)
        check_steps(naive, found)


@pytest.mark.parametrize("seed", range(20))
def test_any_labels_give_their_closure_and_few_steps_keep_the_counts(seed):
    Y = random_labels(seed, most_rows=40, most_labels=20)
    naive, random = NaiveLattice(Y), np.random.default_rng(seed)
    generators = [random.integers(Y.shape[1], size=size).tolist() for size in (0, 1, 1, 2, 2, 3)]
    all_found = Neighbours(ll.Context(Y), threads=1).around(generators, max_steps=2)
    for labels, found in zip(generators, all_found, strict=True):
        intent = naive.closure(labels)
        assert found.intent == sorted(intent)
        assert {frozenset(upper) for _, upper in found.above} == naive.above(intent)
        assert found.n_below == sum(naive.support(lower) > 0 for lower in naive.below(intent))
        assert len(found.steps) <= 2
        check_steps(naive, found)


def test_long_rows_leave_the_count_below_open_but_the_steps_exact():
    Y = np.random.default_rng(0).random((12, 1200)) < 0.5
    (found,) = Neighbours(ll.Context(Y), threads=1).around([[]], max_steps=5)
    assert found.n_below is None
    assert found.steps
    check_steps(NaiveLattice(Y), found)


@pytest.mark.parametrize(("n", "n_above"), [(128, 128), (129, None)])
def test_the_concepts_above_are_all_listed_or_none(n, n_above):
    (found,) = Neighbours(ll.Context(1 - np.eye(n + 1, n)), 1).around([range(n)], 1)
    assert (found.above and len(found.above)) == n_above
