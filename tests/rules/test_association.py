"""Association rules and their exceptions."""

import _thread
import pickle
import threading
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import labellattice as ll
from benches.baselines.rules import confident_rules
from tests.data import load, reference
from tests.strategies import matrices

PETS = [{"dog", "pet"}] * 9 + [{"dog"}] + [{"cat", "pet"}] * 5 + [{"wolf"}] * 5


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=[pytest.mark.slow] if name == "delicious" else [])
        for name in reference("rules")
    ],
)
def test_reference_values(name):
    options = dict(reference("rules")[name]["rules"])
    expected = options.pop("rules"), options.pop("exceptions")
    rules = ll.association_rules(load(name), **options)
    assert (len(rules), sum(len(rules.exceptions(at)) for at in range(len(rules)))) == expected
    assert ll.association_rules(load(name), **options, n_jobs=1) == rules


@given(
    matrices(40, 6),
    st.integers(0, 4),
    st.sampled_from(["0", "1/3", "1/2", "2/3", "0.7", "0.9", "1"]).map(Fraction),
    st.integers(1, 5),
    st.none() | st.sets(st.integers(0, 5)),
)
def test_rules_follow_the_definition(cells, min_support, min_confidence, max_premise, chosen):
    chosen = chosen and chosen & set(range(cells.shape[1]))
    rules = ll.association_rules(
        cells,
        min_support=min_support,
        min_confidence=float(min_confidence),
        max_premise=max_premise,
        conclusions=chosen and map(str, chosen),
    )
    expected = confident_rules(cells, min_support, min_confidence, max_premise)
    order = sorted(expected, key=lambda rule: (-expected[rule][0], -expected[rule][1], rule))
    order = [rule for rule in order if chosen is None or rule[1] in chosen]
    assert len(rules) == len(order)
    for at, (premise, conclusion) in enumerate(order):
        support, confidence = expected[premise, conclusion]
        lift = pytest.approx(confidence / cells[:, conclusion].mean())
        line = (list(map(str, premise)), str(conclusion), support, float(confidence), lift)
        assert rules.table.row(at) == line
        has_premise = cells[:, premise].all(axis=1)
        broken = np.flatnonzero(has_premise & (cells[:, conclusion] == 0))
        assert rules.exceptions(at).tolist() == broken.tolist()
        assert len(broken) == has_premise.sum() - support == rules._exception_counts()[at]


def test_options_in_their_other_forms():
    rows = [{"a", "b"}] * 4 + [{"a"}] + [set()] * 5
    for options in (
        {"min_support": 0.4, "min_confidence": np.float32(0.8)},
        {"min_support": np.int64(4), "min_confidence": Fraction(4, 5)},
        {"min_support": 0, "min_confidence": 0, "max_premise": 10**30, "max_rules": 10**30},
    ):
        table = ll.association_rules(rows, conclusions="b", **options).table
        assert table.rows() == [(["a"], "b", 4, 0.8, 2.0)]


@pytest.mark.parametrize("shape", [(0, 0), (0, 3), (20, 0), (20, 1), (20, 3)])
def test_data_without_a_rule_says_so(shape):
    rules = ll.association_rules(np.ones(shape, dtype=bool))
    assert rules.table.schema == ll.association_rules(PETS, min_support=1).table.schema
    assert len(rules) == 0
    assert "Lower min_support" in repr(rules)


def test_too_many_rules_name_a_premise_size_that_fits():
    cells = np.random.default_rng(0).random((300, 80)) < 0.5
    n_short = len(ll.association_rules(cells, min_confidence=0.6, max_premise=1))
    assert len(ll.association_rules(cells, min_confidence=0.6, max_premise=1, max_rules=n_short))
    with pytest.raises(ll.TooLargeError, match=f"max_rules=1000.*max_premise=1, .* is {n_short}"):
        ll.association_rules(cells, min_confidence=0.6, max_premise=40, max_rules=1000)


def test_ctrl_c_ends_a_search_that_never_would():
    threading.Timer(0.3, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        ll.association_rules(~np.eye(90, dtype=bool), max_premise=40)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        *(({"min_confidence": bad}, "from 0 to 1") for bad in (-0.1, 90, np.nan, "0.9", True)),
        ({"min_confidence": 10**400}, "from 0 to 1"),
        ({"min_support": -1}, "min_support is -1"),
        ({"max_premise": 0}, "max_premise is 0"),
        ({"max_rules": None}, "max_rules is None"),
        ({"conclusions": ["pet", "dgo"]}, 'no label "dgo".*"dog"'),
    ],
)
def test_bad_options_are_explained(options, message):
    with pytest.raises(ll.InputError, match=message):
        ll.association_rules(PETS, **options)


def test_a_rule_is_chosen_by_its_position():
    rules = ll.association_rules(PETS, min_support=5)
    assert rules.exceptions(np.uint32(0)).tolist() == rules.exceptions(-2).tolist() == [9]
    for position in (2, -3, 0.0, True, "dog"):
        with pytest.raises(ll.InputError, match="has 2 rules"):
            rules.exceptions(position)


def test_rules_are_a_value_that_prints_names_as_text():
    rules = ll.association_rules(ll.Context(PETS).rename({"dog": "<b>"}), min_support=5)
    rules.exceptions(0)
    rules.table.drop_in_place("lift")
    copy = pickle.loads(pickle.dumps(rules))
    assert copy == rules
    assert copy.exceptions(0).tolist() == [9]
    assert copy.table.columns == ["premise", "conclusion", "support", "confidence", "lift"]
    assert "{<b>}" in repr(rules)
    assert "<b>" not in rules._repr_html_()
