import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import hypergeom

from labellattice.model_selection import audit_split
from labellattice.model_selection._drift import fisher_p_values
from tests.data import load
from tests.strategies import random_matrix


def with_shares(n_rows, *shares):
    return np.arange(n_rows)[:, None] < np.rint(np.array(shares) * n_rows)


@given(st.lists(st.integers(0, 30) | st.integers(0, 3000), min_size=4, max_size=4).filter(any))
def test_p_values_against_scipy(cells):
    a, b, c, d = cells
    law = hypergeom(a + b + c + d, a + c, a + b)
    expected = min(2 * law.cdf(a), 2 * law.sf(a - 1), 1)
    (found,) = fisher_p_values(np.array(cells)[:, None], 0.05)
    assert found == pytest.approx(expected, rel=1e-8, abs=1e-250) or (
        found == 1 and expected > 0.05
    )


def test_drift_has_its_shares_worst_first():
    train, dev = with_shares(1000, 0.3, 0.9, 0.5), with_shares(200, 0.3, 0.9, 0.5)
    audit = audit_split({"dev": dev, "train": train, "test": with_shares(200, 0.6, 0.1, 0.52)})
    assert audit.drift.drop("p_value").rows() == [("1", "test", 0.1, 0.9), ("0", "test", 0.6, 0.3)]
    assert audit.drift["p_value"][1] / hypergeom(1200, 420, 200).sf(119) == pytest.approx(2 * 6)
    assert '"1" is on 10% of part "test" and 90% of training' in audit.notes[0]


@pytest.mark.parametrize(
    ("n_rows", "shares", "drifts"),
    [
        (10, (0.3, 0.7), False),
        (100, (0.3, 0.7), True),
        (50_000, (0.5, 0.52), False),
        (50_000, (0.002, 0.006), True),
        (50_000, (0.998, 0.994), True),
    ],
)
def test_drift_is_beyond_chance_and_enough_to_matter(n_rows, shares, drifts):
    parts = {name: with_shares(n_rows, share) for name, share in zip("ab", shares, strict=True)}
    assert len(audit_split(parts).drift) == drifts


def test_a_fold_is_compared_with_the_others():
    labels = np.vstack([with_shares(100, share) for share in (0.2, 0.2, 0.2, 0.2, 0.5)])
    assert audit_split(labels, np.arange(500) // 100).drift.drop("p_value").rows() == [
        ("0", "4", 0.5, 0.2)
    ]


@pytest.mark.parametrize("seed", range(5))
def test_a_seeded_drift_is_found(seed):
    labels = random_matrix(2000, 20, 0.2, seed=seed).copy()
    labels[1600:, seed] = np.random.default_rng(seed).random(400) < 0.4
    assert audit_split(labels, [range(1600), range(1600, 2000)]).drift["label"][0] == str(seed)


def test_the_rows_of_a_group_are_not_taken_for_independent_ones():
    groups = np.arange(1200) // 40
    few = np.isin(groups, [0, 1, 2, 3, 4, 5, 20, 21, 22, 23, 24])[:, None]
    parts = [range(800), range(800, 1200)]
    assert len(audit_split(few, parts).drift) == 1
    assert len(audit_split(few, parts, groups=groups).drift) == 0
    many = np.isin(groups, [0, *range(20, 29)])[:, None]
    assert len(audit_split(many, parts, groups=groups).drift) == 1


@pytest.mark.slow
def test_random_splits_raise_an_alarm_at_most_once_in_twenty():
    random, alarms = np.random.default_rng(0), []
    for name in ("birds", "cal500", "emotions", "enron", "genbase", "medical", "scene", "yeast"):
        data = load(name).context
        for _ in range(25):
            parts = np.split(random.permutation(data.n_rows), [data.n_rows * 4 // 5])
            alarms.append(len(audit_split(data, parts).drift) > 0)
    assert np.mean(alarms) <= 1 / 20
