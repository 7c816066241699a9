"""The canonical basis."""

import _thread
import threading

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import labellattice as ll
from benches.baselines.counting import bitsets, supports_by_intersection
from tests.data import load, reference
from tests.strategies import matrices


@pytest.mark.parametrize(
    "name", [name for name, known in reference("rules").items() if "basis_by_min_support" in known]
)
def test_reference_values(name):
    whole = ll.canonical_basis(load(name), n_jobs=1)
    for least, size in reference("rules")[name]["basis_by_min_support"].items():
        basis = ll.canonical_basis(load(name), min_support=int(least), n_jobs=3)
        assert basis.height == size
        assert basis.equals(whole.filter(pl.col("support") >= int(least)))


def masks(column):
    return [sum(1 << int(name) for name in names) for names in column.to_list()]


def models(rules, n_labels):
    """The sets of labels that break no rule."""
    return {
        labels
        for labels in range(1 << n_labels)
        if all(premise & ~labels or not conclusion & ~labels for premise, conclusion in rules)
    }


@given(matrices(14, 7))
def test_the_basis_is_sound_complete_and_minimal(cells):
    basis, n_labels = ll.canonical_basis(cells), cells.shape[1]
    rules = list(zip(masks(basis["premise"]), masks(basis["conclusion"]), strict=True))
    intents = set(supports_by_intersection(cells))
    assert models(rules, n_labels) == intents
    for at, (premise, conclusion) in enumerate(rules):
        # A pseudo-intent breaks its own rule alone, so no rule can go and no two can merge.
        assert premise in models(rules[:at] + rules[at + 1 :], n_labels) - intents
        assert premise & conclusion == 0
        assert premise | conclusion in intents
        assert basis["support"][at] == sum(row & premise == premise for row in bitsets(cells))


@given(matrices(200, 12), st.integers(0, 12))
def test_min_support_only_filters(cells, least):
    expected = ll.canonical_basis(cells, n_jobs=1).filter(pl.col("support") >= least)
    assert ll.canonical_basis(cells, min_support=least, n_jobs=3).equals(expected)


def test_data_with_one_label_or_none():
    assert ll.canonical_basis([[1], [1]]).rows() == [([], ["0"], 2)]
    assert ll.canonical_basis([[1], [0]]).rows() == []
    assert ll.canonical_basis(np.ones((0, 2))).rows() == [([], ["0", "1"], 0)]
    assert ll.canonical_basis(np.ones((2, 0))).columns == ["premise", "conclusion", "support"]


def test_a_basis_past_a_limit_names_the_remedy():
    apart = ll.Context.from_tags([[label] for label in range(3000)])
    with pytest.raises(ll.TooLargeError, match=r"max_rules=100\. Raise min_support, where 1"):
        ll.canonical_basis(apart, max_rules=100)
    with pytest.raises(ll.TooLargeError, match=r"labels in all.*Raise min_support, where 1"):
        ll.canonical_basis(apart)
    assert ll.canonical_basis(apart, min_support=1, max_rules=0).is_empty()


def test_ctrl_c_ends_a_search_that_never_would():
    threading.Timer(0.3, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        ll.canonical_basis(~np.eye(90, dtype=bool), n_jobs=3)
