import json
import math
import pickle

import numpy as np
import pytest

import labellattice as ll
from labellattice.datasets import contranominal_scale, make_tags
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


def test_an_estimate_from_a_few_heavy_samples_warns():
    cells = np.random.default_rng(0).random((200, 200)) < np.linspace(0.8, 1, 200)
    with pytest.warns(ll.LabelLatticeWarning, match="far above"):
        ll.estimate_concepts(cells, samples=64, random_state=0)


def test_many_labelsets_are_sampled_too():
    data = make_tags(40_000, 2000, cardinality=4, random_state=0)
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
    cal500 = data_file("cal500.arff")
    status, out, err = cli("count", cal500, "--estimate")
    result = json.loads(cli("count", cal500, "--estimate", "--json").out)
    assert (status, int(out), "95% interval" in err) == (0, result["concepts"], True)
    assert result["low"] <= 2_560_365 <= result["high"]
