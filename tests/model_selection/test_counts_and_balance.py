"""`counts`, `balance` and column names, against sums taken in NumPy."""

import datetime
from collections import Counter
from itertools import combinations

import numpy as np
import pandas as pd
import polars as pl
import pytest
import sklearn
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import cross_validate

import labellattice as ll
from labellattice.model_selection import LabelsetKFold, split, train_test_split

THIRDS = [0.6, 0.2, 0.2]


def boxes(n_rows, n_labels, seed=0):
    random = np.random.default_rng(seed)
    present = random.random((n_rows, n_labels)) < 0.5 / np.arange(1, n_labels + 1)
    return present * random.geometric(0.25, present.shape)


COUNTS = boxes(200, 4)
Y = COUNTS > 0
RANDOM = np.random.default_rng(1)
SITE, AGE = RANDOM.choice(["north", "south", "west"], 200), RANDOM.normal(50, 15, 200)
NAMES = ["gull", "pier", "boat", "buoy"]
TABLE = pl.DataFrame(COUNTS, NAMES).with_columns(site=SITE, age=AGE, ward=np.arange(200) // 2)


def read(table=TABLE):
    return ll.read(table, form="counts", label_columns=NAMES)


def parts_of(labels, **options):
    return [part.tolist() for part in split(labels, THIRDS, random_state=0, **options)]


def worst_error(amounts, parts):
    """How far any part is from its share of any column."""
    due = amounts.mean(axis=0)
    return max(np.abs(amounts[part].sum(axis=0) - len(part) * due).max() for part in parts)


def one_hot(values):
    return np.asarray(values)[:, None] == np.unique(values)


@settings(max_examples=15)
@given(st.integers(5, 60), st.integers(1, 12), st.integers(0, 1000))
def test_counts_keep_the_sizes_and_the_reach_of_rare_labels(n_rows, n_labels, seed):
    counts = boxes(n_rows, n_labels, seed)
    plain = split(counts > 0, THIRDS, random_state=seed)
    parts = split(counts > 0, THIRDS, counts=counts, random_state=seed)
    assert list(map(len, parts)) == list(map(len, plain))
    assert sorted(np.concatenate(parts)) == list(range(n_rows))
    reach = [sum(counts[rows].any(axis=0).sum() for rows in each) for each in (parts, plain)]
    assert reach[0] >= reach[1]


@settings(max_examples=15)
@given(st.integers(5, 80), st.integers(1, 8), st.integers(0, 1000))
def test_balance_keeps_the_share_of_every_labelset(n_rows, n_labels, seed):
    labels = boxes(n_rows, n_labels, seed) > 0
    columns = np.random.default_rng(seed).integers(3, size=(n_rows, 2))
    parts = split(labels, THIRDS, balance=columns, random_state=seed)
    assert list(map(len, parts)) == list(map(len, split(labels, THIRDS)))
    for rows in parts:
        own = Counter(map(bytes, labels[rows]))
        for labelset, count in Counter(map(bytes, labels)).items():
            assert abs(own[labelset] * n_rows - count * len(rows)) < n_rows


@pytest.mark.parametrize("seed", range(3))
def test_the_instances_of_one_label_are_halved_as_well_as_can_be(seed):
    counts = np.random.default_rng(seed).integers(1, 30, size=(10, 1))
    half, _ = split(counts > 0, [5, 5], counts=counts, random_state=seed)
    best = min(abs(2 * sum(five) - counts.sum()) for five in combinations(counts[:, 0], 5))
    assert abs(2 * counts[half].sum() - counts.sum()) == best


@pytest.mark.parametrize("groups", [None, np.arange(200) // 2])
def test_instances_and_columns_get_their_shares(groups):
    parts = parts_of(Y, counts=COUNTS, balance=SITE, groups=groups)
    assert list(map(len, parts)) == [120, 40, 40]
    assert worst_error(COUNTS, parts) < 3 < worst_error(COUNTS, parts_of(Y, groups=groups))
    assert worst_error(one_hot(SITE), parts) < 2
    if groups is not None:
        assert sum(len(set(groups[part])) for part in parts) == 100


def test_long_rows_do_not_drown_out_a_column():
    labels = np.random.default_rng(0).random((200, 100)) < 0.3
    assert worst_error(one_hot(SITE), parts_of(labels, balance=SITE)) <= 1


@pytest.mark.parametrize("labels", [Y, RANDOM.random((200, 12)) < 0.5], ids=["common", "rare"])
def test_numbers_are_balanced_by_deciles(labels):
    strata = np.hstack([one_hot(AGE.argsort().argsort() // 20), one_hot(SITE)])
    assert worst_error(strata, parts_of(labels, balance=[AGE, SITE])) <= 1
    assert worst_error(strata, parts_of(labels)) > 2


def test_only_the_order_of_numbers_and_dates_matters():
    days = [datetime.date(2020, 1, 1) + datetime.timedelta(int(n)) for n in AGE.argsort().argsort()]
    assert parts_of(Y, balance=days) == parts_of(Y, balance=AGE) == parts_of(Y, balance=AGE**3)


def test_the_dates_of_a_data_set_are_balanced_by_deciles():
    days = np.datetime64("2020-01-01") + AGE.argsort().argsort().astype("timedelta64[D]")
    expected = parts_of(read(), balance=AGE)
    assert parts_of(read(), balance=list(days)) == expected
    for column in (pl.Series(days), pl.Series(days).cast(pl.Datetime), days.astype(str)):
        assert parts_of(read(TABLE.with_columns(day=column)), balance="day") == expected


def test_a_categorical_of_numbers_is_balanced_by_each_value():
    codes = np.arange(200) % 20
    expected = parts_of(Y, balance=codes.astype(str))
    assert parts_of(Y, balance=pd.DataFrame({"site": pd.Categorical(codes)})) == expected
    assert parts_of(Y, balance=codes) != expected


def test_missing_values_are_one_more_value():
    ages = np.where(np.arange(200) % 4, AGE, np.nan)
    parts = parts_of(Y, balance=ages)
    assert worst_error(np.isnan(ages), parts) <= 1
    assert parts_of(Y, balance=pl.Series(ages, nan_to_null=True).to_list()) == parts


def test_every_form_of_counts_gives_one_split():
    expected = parts_of(Y, counts=COUNTS)
    for counts in (COUNTS.tolist(), COUNTS / 1, sparse.coo_matrix(COUNTS), TABLE.select(NAMES)):
        assert parts_of(Y, counts=counts) == expected
    assert parts_of(read()) == expected
    assert (
        parts_of(read().context, counts=pd.DataFrame(COUNTS, columns=NAMES)[NAMES[::-1]])
        == expected
    )
    assert parts_of(read().context) == parts_of(Y, counts=3 * Y) == parts_of(Y) != expected


@pytest.mark.parametrize("scale", [0.37, 2**40, 1e200])
def test_quantities_of_any_size_are_balanced(scale):
    data = read(TABLE.with_columns(pl.col(NAMES) * scale))
    assert worst_error(COUNTS, parts_of(data)) < 3


def test_every_form_of_balance_gives_one_split():
    data, columns = (
        ll.read(TABLE.with_columns(pl.col(NAMES) > 0), label_columns=NAMES),
        ["site", "age"],
    )
    expected = parts_of(Y, balance=[SITE, AGE])
    tables = TABLE.select(columns), pd.DataFrame({"site": SITE, "age": AGE})
    for balance in (columns, ["site", AGE], {"a": SITE.tolist(), "b": "age"}, *tables):
        assert parts_of(data, balance=balance) == expected
    assert parts_of(data, balance="site") == parts_of(data, balance=SITE.tolist()) != expected
    assert parts_of(data, balance=[]) == parts_of(Y)


def test_all_splitters_take_column_names():
    data, options = read(), {"groups": "ward", "balance": "site"}
    arrays = {"groups": np.arange(200) // 2, "balance": SITE, "counts": COUNTS}
    expected = [part.tolist() for part in split(Y, [0.5, 0.5], random_state=0, **arrays)]
    assert [test.tolist() for _, test in LabelsetKFold(2).split(None, data, **options)] == expected
    options |= {"test_size": 0.5, "shuffle": False, "random_state": 0}
    assert train_test_split(range(200), stratify=data, **options) == expected
    with sklearn.config_context(enable_metadata_routing=True):
        result = cross_validate(
            DummyClassifier(), Y, Y, cv=LabelsetKFold(2), params=arrays, return_indices=True
        )
    assert [test.tolist() for test in result["indices"]["test"]] == expected


def test_the_command_balances_columns(cli, tmp_path):
    TABLE.write_csv(tmp_path / "a.csv")
    options = "--form", "counts", "--label-columns", ",".join(NAMES), "--folds", 2, "-o", tmp_path
    assert (
        cli("split", tmp_path / "a.csv", *options, "--balance", "site", "--balance", "age").status
        == 0
    )
    _, second = split(read(), [0.5, 0.5], balance=["site", "age"], random_state=0)
    assert pl.read_csv(tmp_path / "a-folds.csv")["fold"].cast(bool).arg_true().to_list() == list(
        second
    )
    assert (
        'no column "sit" for balance (--balance)'
        in cli("split", tmp_path / "a.csv", *options, "--balance", "sit").err
    )


@pytest.mark.parametrize(
    ("counts", "message"),
    [
        ([[1, 0], [-2, 1]], 'has -2 in row 1 for the label "sea". Give whole numbers'),
        ([[1, 0], [1, 0.5]], 'has 0.5 in row 1 for the label "sun"'),
        ([[np.nan, 0], [1, 1]], 'has nan in row 0 for the label "sea"'),
        ([[np.inf, 0], [1, 1]], "has inf in row 0"),
        ([[1, 4], [1, 1]], 'has 4 in row 0 for the label "sun", which that row lacks'),
        ([[1, 0], [0, 1]], 'has 0 in row 1 for the label "sea", which that row has'),
        ([1, 2], r"shape \(2,\), but the labels have \(2, 2\)"),
        ([[1], [1, 1]], "not a matrix of numbers"),
        ("boxes", "not a matrix of numbers"),
    ],
)
def test_bad_counts(counts, message):
    with pytest.raises(ll.InputError, match=message):
        split([{"sea"}, {"sea", "sun"}], [1, 1], counts=counts)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"balance": ["site", "aeg"]}, 'no column "aeg" for balance.*"age"'),
        ({"groups": "wards"}, 'no column "wards" for groups.*"ward"'),
        ({"balance": [SITE, AGE[:5]]}, 'Column "1" of balance has 5 rows'),
        ({"balance": {"tags": [["a"]] * 200}}, "several values in a row"),
        ({"balance": 3}, "balance is a int"),
    ],
)
def test_bad_columns(options, message):
    with pytest.raises(ll.InputError, match=message):
        split(read(), THIRDS, **options)


def test_names_need_a_data_set():
    with pytest.raises(ll.InputError, match="no columns beside the labels"):
        split(Y, THIRDS, balance="site")


def test_a_column_of_ids_cannot_be_balanced():
    with pytest.warns(ll.LabelLatticeWarning, match="200 different values in 200 rows"):
        split(Y, THIRDS, balance=AGE.astype(str))


def test_values_to_balance_may_be_spelt_as_labels_are():
    table = pl.DataFrame({"sea": [1, 0] * 10, "sun": [1, 1, 0, 0] * 5})
    main_topic = ["sea"] * 10 + ["sun"] * 10
    parts = [split(y, [10, 10], balance=main_topic, random_state=0) for y in (table, table.rows())]
    assert np.array_equal(*parts)
