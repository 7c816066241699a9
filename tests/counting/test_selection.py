"""The best concepts, stability, size limits, maximal concepts and extents."""

import _thread
import itertools
import threading

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import labellattice as ll
from benches.baselines.lattice import intents, support
from labellattice._counting import listing, top
from tests.data import load, reference
from tests.strategies import matrices

RULES = reference("rules")
LIMITS = st.fixed_dictionaries(
    {
        "min_support": st.integers(0, 4),
        "min_size": st.integers(0, 3),
        "max_size": st.none() | st.integers(3, 5),
    }
)


def by_definition(cells):
    """Each concept with the supports of those below it, in the order of a lattice."""
    supports = {intent: support(cells, intent) for intent in intents(cells)}
    concepts = []
    for intent in sorted(supports, key=lambda intent: (-supports[intent], sorted(intent))):
        below = [rows for other, rows in supports.items() if other > intent]
        concepts.append(
            {
                "intent": [str(label) for label in sorted(intent)],
                "support": supports[intent],
                "stability": supports[intent] - max(below, default=0),
                "extent": np.flatnonzero(cells[:, sorted(intent)].all(axis=1)).tolist(),
                "below": below,
            }
        )
    return concepts


def within(concepts, min_support, min_size, max_size):
    sizes = range(min_size, 99 if max_size is None else max_size + 1)
    return [c for c in concepts if c["support"] >= min_support and len(c["intent"]) in sizes]


def columns(concepts, *names):
    return [tuple(concept[name] for name in names) for concept in concepts]


def listed(data, **options):
    return sorted(row for batch in ll.iter_concepts(data, **options) for row in batch.rows())


@given(matrices(20, 7), LIMITS, st.integers(1, 30), st.sampled_from(["stability", "support"]))
def test_the_top_is_the_start_of_the_sorted_lattice(cells, limits, n, by):
    expected = sorted(within(by_definition(cells), **limits), key=lambda concept: -concept[by])[:n]
    found = ll.top_concepts(cells, n, by=by, extents=True, **limits)
    assert found.rows() == columns(expected, "intent", "support", "stability", "extent")
    assert found.dtypes[1:] == [pl.Int64, pl.Int64, pl.List(pl.Int64)]


@given(matrices(20, 7), LIMITS, st.booleans())
def test_a_listing_has_the_chosen_concepts_and_their_rows(cells, limits, maximal):
    expected = within(by_definition(cells), **limits)
    if maximal:
        expected = [c for c in expected if max(c["below"], default=-1) < limits["min_support"]]
    found = listed(cells, maximal=maximal, extents=True, **limits)
    assert found == sorted(columns(expected, "intent", "support", "extent"))


@given(matrices(20, 7), st.integers(0, 6))
def test_an_iceberg_has_the_stabilities_of_the_whole_lattice(cells, min_support):
    stability = ll.concept_lattice(cells, min_support=min_support).stability
    expected = within(by_definition(cells), min_support, 0, None)
    assert stability.tolist() == [concept["stability"] for concept in expected]
    assert not stability.flags.writeable


@pytest.mark.parametrize("name", [n for n in RULES if "ten_largest_stabilities" in RULES[n]])
def test_reference_stabilities(name):
    data, expected = load(name), RULES[name]
    lattice = ll.concept_lattice(data)
    ranked = lattice.to_frame().with_columns(stability=lattice.stability)
    ranked = ranked.sort("stability", descending=True, maintain_order=True)
    found = ll.top_concepts(data, 1000, min_size=0)
    assert found.equals(ranked.head(1000))
    assert found["stability"][:10].to_list() == expected["ten_largest_stabilities"]
    assert (found["stability"] >= 5).sum() == expected["concepts_with_stability_of_5"]


@pytest.mark.parametrize("name", [n for n in RULES if "maximal_by_min_support" in RULES[n]])
def test_reference_maximal_concepts(name):
    data = load(name)
    for least, count in RULES[name]["maximal_by_min_support"].items():
        found = listed(data, min_support=int(least), maximal=True)
        assert len(found) == count
        assert all(len(data.extent(intent)) == rows >= int(least) for intent, rows in found)


def test_choosing_prunes_a_lattice_that_could_never_be_listed():
    # Each of the 2**80 sets of labels is an intent, with a row for each label that it lacks.
    scale = ll.datasets.contranominal_scale(80)
    assert len(listed(scale, max_size=2)) == 1 + 80 + 3160
    assert len(listed(scale, min_size=78)) == 3160 + 80 + 1
    assert len(listed(scale, min_support=2, maximal=True)) == 3160
    for by in ("stability", "support"):
        found = ll.top_concepts(scale, 100, by=by)
        assert found["support"].to_list() == 80 * [79] + 20 * [78]
        assert found["stability"].to_list() == 100 * [1]


def test_a_largest_size_does_not_undo_the_pruning_by_a_least_size():
    # Far too many concepts are smaller than these for a search to pass through them.
    cells = np.random.default_rng(0).random((80, 400)) < 0.5
    expected = [row for row in listed(cells, min_size=90) if len(row[0]) <= 100]
    assert len(expected) > 1000
    assert listed(cells, min_size=90, max_size=100) == expected


def test_maximal_concepts_of_wide_data():
    # Any two rows share labels that no other has all of, and far too many concepts lie above those.
    cells = np.random.default_rng(0).random((60, 600)) < 0.5
    found = pl.concat(ll.iter_concepts(cells, min_support=2, maximal=True, extents=True))
    expected = itertools.combinations(range(60), 2)
    assert sorted(found["extent"].to_list()) == list(map(list, expected))


def test_long_extents_make_short_frames(monkeypatch):
    data = load("yeast")
    expected = listed(data, extents=True)
    monkeypatch.setattr(listing, "_EXTENT_ROWS", 5000)
    frames = list(ll.iter_concepts(data, extents=True))
    assert max(frame["support"].sum() for frame in frames) < 5000 + data.n_rows
    assert sorted(pl.concat(frames).rows()) == expected


@pytest.mark.parametrize(
    "endless",
    [
        lambda scale: ll.top_concepts(scale, min_size=40, n_jobs=2),
        lambda scale: list(ll.iter_concepts(scale, min_support=40, max_size=39, maximal=True)),
    ],
    ids=["top", "maximal"],
)
def test_ctrl_c_stops_the_search(endless):
    scale = ll.datasets.contranominal_scale(80)
    threading.Timer(0.2, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        endless(scale)


def test_limits_beyond_the_data_are_harmless():
    rows, huge = [{"sea"}, {"sea", "sun"}], 10**30
    assert ll.top_concepts(rows, huge, max_size=huge).height == 2
    assert ll.top_concepts(rows, min_size=huge).columns == ["intent", "support", "stability"]
    assert listed(rows, min_size=huge) == listed(rows, min_support=huge, maximal=True) == []


@pytest.mark.parametrize(
    ("function", "options", "message"),
    [
        (ll.top_concepts, {"n": 0}, r"n \(--top\) is 0"),
        (ll.top_concepts, {"n": 2.5}, "whole number"),
        (ll.top_concepts, {"by": "lift"}, '"stability".*"support"'),
        (ll.top_concepts, {"max_size": 0}, "min_size.* is 1 and max_size.* is 0"),
        (ll.top_concepts, {"extents": "no"}, "True or False"),
        (ll.iter_concepts, {"min_size": -1}, "min_size"),
        (ll.iter_concepts, {"max_size": 1.5}, "max_size"),
        (ll.iter_concepts, {"min_size": 3, "max_size": 2}, "no concept fits"),
        (ll.iter_concepts, {"maximal": "no"}, "True or False"),
    ],
)
def test_bad_options_are_refused_at_once(function, options, message):
    with pytest.raises(ll.InputError, match=message):
        function([{"sea"}], **options)


def test_a_result_past_the_limits_is_refused(monkeypatch):
    monkeypatch.setattr(top, "_MOST_CONCEPTS", 4)
    monkeypatch.setattr(top, "_MOST_EXTENT_ROWS", 11)
    scale = ll.datasets.contranominal_scale(4)
    assert ll.top_concepts(scale, 4).height == 4
    with pytest.raises(ll.TooLargeError, match=r"more than 4 concepts.*iter_concepts"):
        ll.top_concepts(scale, 5)
    with pytest.raises(ll.TooLargeError, match=r"12 rows in all.*leave out extents"):
        ll.top_concepts(scale, 4, extents=True)
