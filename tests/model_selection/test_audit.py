import pickle
from collections import Counter

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.model_selection import KFold, ShuffleSplit

import labellattice as ll
from labellattice.model_selection import LabelsetKFold, audit_split, split, train_test_split
from tests.data import load, reference
from tests.strategies import matrices, random_matrix

Y = random_matrix(30, 5, 0.3, seed=4)


def defects(audit):
    return {name: tuple(cases) for name, *cases in audit.defects.rows() if any(cases)}


def intents(rows):
    found = {(1,) * rows.shape[1]}
    for row in rows:
        found |= {tuple(row & np.array(intent)) for intent in found}
    return found


@given(matrices(24, 5, min_rows=4, min_labels=1), st.integers(2, 4), st.booleans(), st.randoms())
def test_each_part_against_the_definitions(labels, n_parts, are_folds, random):
    order = random.sample(range(len(labels)), random.randint(4, len(labels)))
    parts = [order[at::n_parts] for at in range(n_parts)]
    audit = audit_split(labels, parts, train=None if are_folds else 0)
    assert audit.n_unused_rows == len(labels) - len(order)
    for rows, found in zip(parts, audit.by_part.iter_rows(named=True), strict=True):
        training = labels[sorted(set(order) - set(rows)) if are_folds else parts[0]]
        seen = set(map(tuple, training))
        assert found["rows"] == len(rows)
        assert found["missing_labels"] == (labels[rows].sum(axis=0) == 0).sum()
        assert found["unseen_rows"] == sum(tuple(row) not in seen for row in labels[rows])
        assert found["keeps_lattice"] == (intents(labels[rows]) == intents(labels))
        assert found["training_keeps_lattice"] == (intents(training) == intents(labels))
        assert (found["delta_h"], found["m"], found["vi"]) == ll.smet(labels[rows]).aggregate
    assert audit.unseen_labelsets["count"].sum() == audit.by_part["unseen_rows"].sum()
    assert audit.keeps_lattice == audit.lost_irreducibles.is_empty()
    assert audit.defects["unavoidable"].min() >= 0
    assert audit.defects["avoidable"].min() >= 0


def test_label_distribution_by_hand():
    labels = [[1, 0, 1], [1, 0, 1], [0, 0, 1], [1, 0, 1], [0, 0, 1], [0, 0, 1]]
    audit = audit_split(labels, [[0, 1, 2], [3, 4, 5]])
    assert audit.label_distribution == pytest.approx((abs(2 - 1) + abs(1 / 2 - 1)) / 6)


def test_avoidable_and_unavoidable_defects_and_their_labels():
    tags = [{"sea"}, {"sea"}, {"sun"}, {"sun"}, {"fog"}, {"sea"}]
    context = ll.Context(tags, label_names=["sea", "sun", "fog", "ice"])
    audit = audit_split(context, [[0, 2, 3, 4], [1, 5]], train=None)
    assert defects(audit) == {
        "rows to move for equal folds": (1, 0),
        "labels missing from a part": (1, 3),
        "labels missing from training": (1, 1),
        "test rows with an unseen labelset": (2, 1),
        "irreducibles missing from a part": (1, 1),
        "irreducibles missing from training": (1, 1),
    }
    assert audit.notes == (
        'Labels missing from a part that could have had them: "sun".',
        'Labels too rare to be in every part: "fog".',
        'Labels missing from training: "sun", "fog".',
        'Labels that no row has: "ice".',
        "Rows to move for equal folds, avoidably: 1.",
        "Test rows with an unseen labelset, avoidably: 2.",
        "Irreducibles missing from a part, avoidably: 1.",
        "Irreducibles missing from training, avoidably: 1.",
    )
    assert audit.unseen_labelsets.rows() == audit.lost_irreducibles.rows()
    assert audit.unseen_labelsets.rows() == [(["sun"], 2), (["fog"], 1)]


def test_uneven_labels_are_named():
    tags = [{"sea", "sun"}] * 8 + [{"sea"}] * 8
    audit = audit_split(tags, [0] * 7 + [1, 0] + [1] * 7)
    assert audit.by_label["deviation"].to_list() == [0, 3]
    assert audit.notes == (
        'Labels that drift: "sun" is on 12.5% of part "1" and 87.5% of training.',
        'Labels off their share in a part, by up to 3 rows: "sun".',
    )


def test_a_label_of_one_group_cannot_be_spread():
    tags = [{"sea"}, {"sea"}, {"sea", "sun"}, {"sea", "sun"}]
    audit = audit_split(tags, [[0, 1], [2, 3]], groups=["a", "b", "c", "c"])
    assert audit.by_label.filter(label="sun").select("avoidable", "unavoidable").row(0) == (0, 1)


def test_leaked_groups_and_rows():
    parts = {"train": range(20), "dev": range(19, 25), "test": range(25, 30)}
    audit = audit_split(Y, parts, groups=[f"user {row // 4}" for row in range(30)])
    assert audit.leaked_groups.rows() == [("user 4", ["train", "dev"]), ("user 6", ["dev", "test"])]
    assert defects(audit)["rows used more than once"] == (1, 0)
    assert defects(audit)["groups in more than one part"] == (2, 0)
    assert '"user 4", "user 6"' in repr(audit)


def test_every_form_of_the_same_folds():
    numbers = np.arange(30) // 10
    expected = audit_split(Y, [range(10), range(10, 20), range(20, 30)])
    assert expected.train is None
    masks = [numbers == fold for fold in range(3)]
    for parts in KFold(3).split(Y), numbers, pl.Series(numbers), masks, dict(enumerate(masks)):
        assert audit_split(Y, parts) == expected


def test_the_training_part():
    assert audit_split(Y, [range(6), range(6, 30)]).train == "1"
    assert audit_split(Y, ["train"] * 5 + ["test"] * 25).train == "train"
    assert audit_split(Y, ShuffleSplit(1, test_size=0.9).split(Y)).train == "train"
    assert audit_split(Y, {"a": range(15), "b": range(15, 30)}, train="b").train == "b"
    assert audit_split(Y, [range(10)]).train == "0"
    assert audit_split(Y, [-1] * 10 + [0, 1] * 10).n_unused_rows == 10


def test_our_folds_of_enron_have_only_the_least_possible_defects():
    data = load("enron")
    audit = audit_split(data, LabelsetKFold().split(None, data))
    assert defects(audit)["labels missing from a part"] == (0, 11)
    assert defects(audit)["test rows with an unseen labelset"] == (
        0,
        reference()["enron"]["hapaxes"],
    )
    assert audit.notes[0] == "The split has no avoidable defect."
    assert audit_split(data, KFold().split(data.Y)).defects["avoidable"].sum() > 100


def test_the_lattice_is_never_built():
    data = load("delicious")
    audit = audit_split(data, split(data, [0.8, 0.2], random_state=0))
    assert audit.n_irreducibles == reference()["delicious"]["join_irreducibles"]
    assert not audit.keeps_lattice
    twice = ll.datasets.contranominal_scale(200).take(np.arange(400) % 200)
    assert audit_split(twice, np.arange(400) // 200).keeps_lattice


def test_it_pickles_prints_and_cannot_be_changed():
    audit = audit_split([{"<b>"}, {"sea"}, {"sea"}], [[0, 1], [2]])
    assert pickle.loads(pickle.dumps(audit)) == audit
    assert "&lt;b&gt;" in audit._repr_html_()
    audit.by_part.drop_in_place("rows")
    assert Counter(audit.by_part["rows"]) == {2: 1, 1: 1}


@pytest.mark.parametrize(
    ("parts", "options", "message"),
    [
        ([], {}, "no parts"),
        (5, {}, "parts is a int"),
        ([[0], [30]], {}, 'Part "1": There is no row 30'),
        ([[0], []], {}, 'Part "1" has no rows'),
        ([[0.5], [1]], {}, "float64"),
        ([0, 1, 2], {}, "3 values for 30 rows"),
        ([0, None] * 15, {}, "Row 1 has no part"),
        ([-1] * 30, {}, "Number from 0"),
        (list(ShuffleSplit(3, random_state=0).split(Y)), {}, "pair at a time"),
        ([[0], [1]], {"train": "tran"}, "names no part"),
        ([[0], [1]], {"groups": [1]}, "groups has 1 row,"),
    ],
)
def test_bad_input(parts, options, message):
    with pytest.raises(ll.InputError, match=message):
        audit_split(Y, parts, **options)


def test_a_hapax_in_the_test_part_is_counted_but_is_no_defect():
    tags = [{"sea", "fog"}] * 5 + [{"sun", "fog"}] * 5 + [{"sea", "sun"}]
    audit = audit_split(tags, {"train": [0, 1, 2, 3, 5, 6, 7, 8], "test": [4, 9, 10]})
    assert defects(audit)["irreducibles missing from training"] == (0, 1)
    assert defects(audit)["test rows with an unseen labelset"] == (0, 1)
    assert audit.by_part["unseen_rows"].to_list() == [0, 1]
    assert audit.notes[0] == "The split has no avoidable defect."
    assert "easier than new data" in audit.notes[-1]
    assert "Defects" not in repr(audit)


def test_training_is_owed_a_labelset_of_which_its_share_is_a_row():
    tags = [{"sea"}] * 4 + [{"sun"}] * 4 + [{"fog"}] * 2
    lost = audit_split(tags, {"train": range(8), "test": [8, 9]})
    assert defects(lost)["irreducibles missing from training"] == (1, 0)
    assert defects(lost)["test rows with an unseen labelset"] == (2, 0)
    small = audit_split(tags, {"train": [0, 1, 4], "test": [2, 3, 5, 6, 7, 8, 9]})
    assert defects(small)["irreducibles missing from training"] == (0, 1)


@pytest.mark.parametrize("name", ["emotions", "enron", "yeast"])
def test_our_training_and_test_parts_have_no_avoidable_defect(name):
    data = load(name).context
    audit = audit_split(data, split(data, [0.8, 0.2], random_state=0))
    assert audit.by_part["unseen_rows"].sum() > 0
    assert audit.defects["avoidable"].sum() == 0


@pytest.mark.parametrize("data", [ll.Dataset(Y), ll.Context(Y), Y])
def test_parts_of_the_data_are_not_positions(data):
    train, test, *positions = train_test_split(data, range(len(Y)), stratify=data, random_state=0)
    for parts in [train, test], {"train": train, "test": test}:
        with pytest.raises(ll.InputError, match=r"parts are row positions.*train_test_split"):
            audit_split(data, parts)
    assert audit_split(data, positions).by_part["rows"].to_list() == [22, 8]
