import json
import math
import pickle

import numpy as np
import pytest

import labellattice as ll
from labellattice import _core
from labellattice._counting import estimate
from labellattice.datasets import contranominal_scale
from tests.data import data_file, load, reference


@pytest.mark.parametrize("name", ["cal500", "chess"])
@pytest.mark.slow
def test_the_interval_holds_the_published_count(name):
    truth = reference()[name]["concepts"]
    guesses = [ll.estimate_concepts(load(name), samples=1000, random_state=s) for s in range(20)]
    assert not any(guess.is_exact for guess in guesses)
    assert sum(guess.low <= truth <= guess.high for guess in guesses) >= 17
    assert np.mean([guess.value for guess in guesses]) == pytest.approx(truth, rel=0.1)


def test_a_lattice_too_large_to_count():
    truth = sum(math.comb(60, size) for size in range(40, 61))
    guess = ll.estimate_concepts(contranominal_scale(60), min_support=40, random_state=0)
    assert guess.low <= truth <= guess.high < 2 * truth


@pytest.mark.slow
def test_a_very_deep_tree_is_not_underestimated():
    guess = ll.estimate_concepts(
        contranominal_scale(250), min_support=2, samples=64, random_state=0
    )
    assert guess.low <= 2**250 - 251 <= guess.high


def test_an_estimate_from_a_few_heavy_samples_is_a_lower_bound():
    cells = np.random.default_rng(0).random((200, 200)) < np.linspace(0.8, 1, 200)
    with pytest.warns(ll.LabelLatticeWarning, match="far above"):
        guess = ll.estimate_concepts(cells, samples=8, random_state=0)
    assert guess.is_lower_bound
    assert str(guess).startswith("At least ")


@pytest.mark.slow
def test_the_interval_holds_on_words_with_a_high_min_support():
    words = ll.Context(load("enron").X != 0)
    guesses = [
        ll.estimate_concepts(words, min_support=85, samples=300, random_state=seed)
        for seed in range(40)
    ]
    assert not any(guess.is_exact or guess.is_lower_bound for guess in guesses)
    assert sum(guess.low <= 2_945_291 <= guess.high for guess in guesses) >= 36


@pytest.mark.parametrize("budget", [0, 10_000, 100_000])
def test_a_short_budget_gives_bounds_that_hold(budget, monkeypatch, cpu_path):
    monkeypatch.setattr(estimate, "_DEFAULT_BUDGET", budget)
    scale = contranominal_scale(200)
    with pytest.warns(ll.LabelLatticeWarning, match="lower bound"):
        guess, again = (
            ll.estimate_concepts(scale, min_support=2, n_jobs=n_jobs, random_state=0)
            for n_jobs in (1, 3)
        )
    assert guess == again
    assert guess.is_lower_bound
    assert 0 < guess.low <= guess.value <= guess.high
    assert guess.low <= 2**200 - 201 <= guess.high


def test_the_most_concepts_of_a_shape_is_never_passed():
    random = np.random.default_rng(0)
    for _ in range(200):
        context = ll.Context(random.random(random.integers(1, 9, 2)) < random.random())
        assert ll.count_concepts(context) <= estimate._most_concepts(context._cells)


@pytest.mark.parametrize("seed", range(3))
def test_an_interval_ends_at_the_number_of_all_labelsets(seed):
    dense = np.random.default_rng(0).random((500, 26)) < 0.93
    guess = ll.estimate_concepts(dense, samples=50, random_state=seed)
    assert not guess.is_lower_bound
    assert guess.low < guess.value <= guess.high <= 2**26


def test_factors_share_one_budget():
    cells = ll.Context(np.random.default_rng(0).random((80, 80)) < 0.8)._cells
    problem = _core.counting.Problem(cells, 0)
    found = list(estimate.sample_trees(lambda _: problem, range(5), 10**6, 10**6, 0, 2))
    assert 10**6 / 2 < sum(each.spent for each in found) <= 10**6 + cells.n_ones


def test_a_lattice_that_is_as_quick_to_count_is_counted(tags, tags_count):
    assert ll.estimate_concepts(tags, random_state=0) == ll.Estimate(*[tags_count] * 3, True)


@pytest.mark.parametrize(
    ("shape", "min_support", "is_transposed"),
    [
        ((20, 5000), 3, True),
        ((40, 5000), 24, False),
        ((60, 40_000), 5, True),
        # Both sides spend little on each concept, and the chosen one half of what the other does.
        ((40, 300), 4, True),
        ((40, 300), 8, False),
    ],
)
def test_probes_choose_the_orientation(shape, min_support, is_transposed):
    cells = ll.Context(np.random.default_rng(0).random(shape) < 0.5)._cells
    assert _core.counting.Problem(cells, min_support).is_transposed == is_transposed


def test_many_labelsets_are_sampled_too():
    data = ll.Context(np.random.default_rng(0).random((60_000, 18)) < 0.5)
    guess = ll.estimate_concepts(data, random_state=0)
    assert guess.low <= ll.count_concepts(data) <= guess.high
    assert not guess.is_exact


def test_small_lattices_and_products_are_exact():
    assert ll.estimate_concepts([[1, 0], [0, 1]]) == ll.Estimate(4, 4, 4, True)
    assert ll.estimate_concepts([[1]], min_support=2) == ll.Estimate(0, 0, 0, True)
    huge = ll.estimate_concepts(contranominal_scale(2000), min_support=1)
    assert huge.value == huge.low == huge.high == 2**2000 - 1
    assert str(huge) == "1.15e602 concepts, counted exactly"


def test_one_seed_gives_one_estimate(tags, cpu_path):
    guess = ll.estimate_concepts(tags, samples=100, random_state=5, n_jobs=1)
    assert guess == ll.estimate_concepts(tags, samples=100, random_state=5, n_jobs=3)
    assert guess != ll.estimate_concepts(tags, samples=100, random_state=6)
    assert pickle.loads(pickle.dumps(guess)) == guess


@pytest.mark.slow
def test_an_estimate_past_the_limit_is_refused():
    with pytest.raises(ll.TooLargeError, match="min_support"):
        ll.estimate_concepts(contranominal_scale(520), min_support=2, samples=64, random_state=0)


def test_the_command(cli):
    chess = data_file("chess.dat")
    status, out, err = cli("count", chess, "--estimate")
    result = json.loads(cli("count", chess, "--estimate", "--json").out)
    assert (status, int(out), "95% interval" in err) == (0, result["concepts"], True)
    assert not result["is_lower_bound"]
    assert result["low"] <= reference()["chess"]["concepts"] <= result["high"]
