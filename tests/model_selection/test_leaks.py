"""Separate data sets, the values that they share, and columns that look like groups."""

import pickle
from datetime import date
from functools import partial

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import labellattice as ll
from labellattice.model_selection import LabelsetKFold, audit_split, split, train_test_split
from labellattice.model_selection._likely_groups import (
    find_shared_groups,
    likely_group_columns,
    warn_of_likely_groups,
)


def posts(rows, **columns):
    rows = list(rows)
    table = {
        "text": [f"Post {row}" for row in rows],
        "tags": [["sea", "sea|sun"][at % 2] for at in range(len(rows))],
    }
    return pl.DataFrame(table | columns)


def test_labels_are_matched_by_name():
    train = ll.Context([[1, 0], [1, 1], [0, 1]], label_names=["sea", "sun"])
    audit = audit_split({"test": [{"sun"}, {"fog", "sun"}], "train": train})
    assert audit.train == "train"
    assert dict(audit.by_label.select("label", "counts").rows()) == {
        "fog": [1, 0],
        "sun": [2, 2],
        "sea": [0, 2],
    }
    assert audit.problems == ('Labels missing from a part that could have had them: "sea".',)


def test_separate_parts_get_the_audit_of_their_rows():
    whole = posts([*range(30), 3, 4, *range(32, 40)], clinic=[row // 4 for row in range(40)])
    together = audit_split(whole, {"train": range(30), "test": range(30, 40)}, groups="clinic")
    assert audit_split({"train": whole[:30], "test": whole[30:]}, groups="clinic") == together
    assert together.leaked_groups.rows() == [("7", ["train", "test"])]
    assert together.repeats.rows() == [("text", 2, 2, ["train", "test"], ["Post 3", "Post 4"])]
    assert [note[:6] for note in together.problems] == ["Groups", "Column"]
    assert pickle.loads(pickle.dumps(together)) == together


@given(st.lists(st.sets(st.integers(0, 25), min_size=2), min_size=2, max_size=4))
def test_repeats_against_sets(parts):
    audit = audit_split({at: ll.read(posts(rows)) for at, rows in enumerate(parts)})
    shared = {row for row in range(26) if sum(row in part for part in parts) > 1}
    n_tested = sum(len(part & shared) for part in parts[1:])
    expected = [(len(shared), n_tested)] if shared else []
    assert audit.repeats.select("values", "rows").rows() == expected


def test_categories_dates_measures_and_empty_cells_are_no_leaks():
    def part(start):
        return posts(
            range(start, start + 20),
            id=range(20),
            sex=["F", "M"] * 10,
            category_id=[3, 4, 5, 6] * 5,
            day=[f"2020-01-{day + 1:02}" for day in range(20)],
            age=range(30, 50),
            note=[None, " ", *(f"note {start + row}" for row in range(18))],
        )

    audit = audit_split({"train": part(0), "test": part(20)})
    assert audit.problems == ()
    assert audit.notes[-1] == 'Columns not compared, as they only number each part\'s rows: "id".'


def test_ids_match_however_each_part_stores_them():
    train = posts(range(4), patient_id=[7.0, 8.0, 9.0, None])
    test = posts(range(4, 8), patient_id=["007", " 8 ", "A1", None])
    assert audit_split({"train": train, "test": test}).repeats["examples"].to_list() == [["7", "8"]]
    assert audit_split({"train": train, "test": test}, ignore="patient_id").problems == ()
    grouped = audit_split({"train": train[:3], "test": test[:3]}, groups="patient_id")
    assert grouped.leaked_groups["group"].to_list() == ["7", "8"]
    assert grouped.repeats.is_empty()


@pytest.mark.parametrize(
    ("train", "test", "shared"),
    [
        ([6, 7], ["7.0", "8.0"], "7"),
        (["6", "7"], ["7.0", "7.05"], "7"),
        ([6, 7], [7.0, 7.5], "7"),
        ([date(2020, 1, 1), date(2020, 1, 2)], ["2020-01-02", "2020-01-03"], "2020-01-02"),
    ],
)
def test_groups_match_however_each_part_stores_them(train, test, shared):
    parts = {"train": posts([0, 1], batch=train), "test": posts([2, 3], batch=test)}
    assert audit_split(parts, groups="batch").leaked_groups["group"].to_list() == [shared]


def test_ids_match_those_that_were_saved_as_floats():
    parts = {"train": posts([0, 1], id=["6", "7"]), "test": posts([2, 3], id=["7.0", "8.0"])}
    assert audit_split(parts).repeats["examples"].to_list() == [["7"]]


@pytest.mark.parametrize(("name", "is_leak"), [("id", 0), ("image_id", 0), ("patient_id", 1)])
def test_row_numbers_in_any_order_are_no_leak_unless_they_name_groups(name, is_leak):
    train, test = posts(range(4), **{name: [2, 4, 1, 3]}), posts([4, 5], **{name: [2, 1]})
    assert len(audit_split({"train": train, "test": test}).repeats) == is_leak


def test_texts_under_different_names_are_said_to_be_uncompared():
    parts = {"train": posts(range(4)), "test": posts(range(4)).rename({"text": "body"})}
    note = 'Columns not compared, as only one part has them: "text", "body".'
    assert note in audit_split(parts).notes
    assert note not in audit_split(parts, ignore=["Text", "body"]).notes


@pytest.mark.filterwarnings("error")
def test_a_lazy_frame_raises_no_warning_of_polars():
    table = posts(range(8)).lazy()
    assert audit_split(table, split(table, [4, 4], random_state=0)).problems == ()


def test_a_text_that_several_people_labelled_is_still_a_text():
    parts = {"train": posts(np.arange(600) // 4), "test": posts(range(149, 200))}
    assert audit_split(parts).repeats["examples"].to_list() == [["Post 149"]]


def test_a_column_that_one_part_lacks_and_groups_for_each_part():
    parts = {
        "a": posts(range(4)),
        "b": [{"sea", "sun"}],
        "c": pd.DataFrame(posts([9, 3]).to_dict()),
    }
    audit = audit_split(parts, groups={"a": [1, 1, 2, 2], "b": [2], "c": [3, 3]})
    assert audit.repeats.rows() == [("text", 1, 1, ["a", "c"], ["Post 3"])]
    assert audit.leaked_groups.rows() == [("2", ["a", "b"])]


A, B = posts(range(4)), posts(range(4, 8), site=["x", None, "y", "z"])


@pytest.mark.parametrize(
    ("parts", "options", "message"),
    [
        ([A, B], {}, "separate data sets, as in"),
        ({"a": A}, {}, "two or more"),
        ({"a": A, "b": B}, {"parts": [[0], [1]]}, "Leave out parts"),
        ({"a": A, "b": "test.csv"}, {}, r'Part "b": .*use read\(path\)'),
        ({"a": A, "b": ll.Context(B).take([])}, {}, 'Part "b" has no rows'),
        ({"a": np.eye(3), "b": np.eye(4)}, {}, "3 and 4 labels without names"),
        ({"a": A, "b": B}, {"groups": "site"}, 'Part "a": .*"site"'),
        ({"b": B, "a": B}, {"groups": "site"}, 'Part "b": Row 1 has no group'),
        ({"a": np.eye(3), "b": np.eye(3)}, {"groups": "site"}, "no columns beside the labels"),
        ({"a": A, "b": B}, {"groups": range(8)}, "a dict with the groups"),
        ({"a": A, "b": B}, {"groups": {"a": [1], "b": [2]}}, 'Part "a": groups has 1 row'),
        ({"a": A, "b": B}, {"ignore": ["txt"]}, 'no column "txt" for ignore.*"text"'),
        ({"a": A, "b": B}, {"train": "c"}, "names no part"),
    ],
)
def test_bad_input(parts, options, message):
    with pytest.raises(ll.InputError, match=message):
        audit_split(parts, **options)


def test_parts_without_a_common_label_are_doubted():
    with pytest.warns(ll.LabelLatticeWarning, match="no label in common"):
        audit_split({"train": [{"sea"}], "test": [{"Sea"}]})


@pytest.mark.parametrize(
    ("name", "values", "is_group"),
    [
        ("Patient ID", [1, 1, 2, 2, 3, 3], True),
        ("userId", [1.0, 1.0, 2.0, 2.0, 3.0, 3.0], True),
        ("author", list("aabbcc"), True),
        ("source_video_id", list("aaabbb"), True),
        ("Patient Age", [30, 30, 41, 41, 52, 52], False),
        ("user", [0, 0, 0, 0, 2, 3], False),
        ("patient", [0.5, 0.5, 0.1, 0.1, 0.2, 0.2], False),
        ("username", [0, 0, 0, 0, 2, 3], False),
        ("patient", ["yes", "no"] * 3, False),
        ("subject", ["art", "law", "20th century"] * 2, False),
        ("Subject", ["S01", "S02", "S03"] * 2, True),
        ("family", list("aabbcc"), False),
    ],
)
def test_what_looks_like_a_group(name, values, is_group):
    assert likely_group_columns(ll.read(posts(range(6), **{name: values}))) == [name] * is_group


@given(st.lists(st.integers(11, 19) | st.none(), min_size=12, max_size=12), st.booleans())
def test_shared_groups_against_a_loop(users, are_folds):
    data = ll.read(posts(range(12), user_id=pl.Series(users, dtype=pl.Int64)), label_columns="tags")
    parts = [np.arange(3), np.arange(3, 9), np.arange(9, 11)]
    shared = [
        users[row] is not None
        and users[row]
        in [users[at] for at in (set(range(11)) - set(part) if are_folds else parts[1])]
        for part in (parts if are_folds else parts[::2])
        for row in part
    ]
    expected = [("user_id", sum(shared), len(shared))] if any(shared) else []
    assert find_shared_groups(data, parts, train=None if are_folds else 1) == expected


@pytest.mark.parametrize(
    "form", [ll.read, pl.DataFrame, lambda table: pd.DataFrame(table.to_dict())]
)
def test_the_warning_counts_the_test_rows(form):
    table = form(posts(range(10), author=list("aabbccddce")))
    with pytest.warns(ll.LabelLatticeWarning, match=r'"author".* 1 of 2 test rows \(50%\)'):
        warn_of_likely_groups(table, [np.arange(8), np.arange(8, 10)], train=0)
    warn_of_likely_groups(table, [np.arange(2, 10), np.arange(2)], train=0)


@pytest.mark.parametrize("form", [ll.read, pl.DataFrame])
def test_the_splitters_warn_and_their_remedy_works(form):
    table = posts(range(40), patient=[f"p{row // 10}" for row in range(40)])
    data = form(table)
    with pytest.warns(ll.LabelLatticeWarning, match='4 of 4 test rows.*groups="patient"'):
        split(data, [4, 36], random_state=0)
    with pytest.warns(ll.LabelLatticeWarning, match="4 of 4 test rows"):
        train_test_split(table, stratify=data, test_size=4, random_state=0)
    with pytest.warns(ll.LabelLatticeWarning, match="40 of 40 test rows"):
        LabelsetKFold(4).split(table, data)
    assert list(map(len, split(data, [30, 10], groups="patient"))) == [30, 10]
    _, test = train_test_split(table, stratify=data, groups="patient")
    assert test["patient"].n_unique() == 1
    folds = LabelsetKFold(4).split(table, data, "patient")
    assert [table[test]["patient"].n_unique() for _, test in folds] == [1] * 4
    halves = split(data, [20, 20], balance="patient", random_state=0)
    assert table[halves[0]]["patient"].n_unique() == 4


def test_the_splitter_and_the_audit_see_the_same_groups(tmp_path):
    spellings = ["'{}'", "' {}'", "'{}.0'", "'{} '"]
    lines = [f"{spellings[row % 4].format(row // 4)},{row % 2},1" for row in range(24)]
    header = "@relation 'w: -C -2'\n@attribute ward string\n@attribute a {0,1}\n@attribute b {0,1}"
    (tmp_path / "wards.arff").write_text("\n".join([header, "@data", *lines]))
    data = ll.read(tmp_path / "wards.arff")
    parts = split(data, [12, 12], groups="Ward", random_state=0)
    assert set(parts[0] // 4).isdisjoint(parts[1] // 4)
    assert len(audit_split(data, np.arange(24) % 2, groups="Ward").leaked_groups) == 6
    for refuses in (partial(split, data, [12, 12]), partial(audit_split, data, parts)):
        with pytest.raises(ll.InputError, match="is a label"):
            refuses(groups="a")


@pytest.mark.parametrize("are_same_rows", [False, True])
def test_row_numbers_with_gaps_are_a_leak_only_if_their_rows_are_alike(are_same_rows):
    random = np.random.default_rng(0)
    tags = random.choice(["sea", "sea|sun", "fog|sea"], 200, p=[0.7, 0.2, 0.1])

    def part(n_rows, start):
        kept = np.flatnonzero(random.random(n_rows) < 0.8)
        return pl.DataFrame({"id": kept, "tags": tags[start + kept]})

    audit = audit_split({"train": part(120, 0), "test": part(80, 0 if are_same_rows else 120)})
    assert audit.repeats["column"].to_list() == ["id"] * are_same_rows
    assert any("only number each part" in note for note in audit.notes) != are_same_rows
