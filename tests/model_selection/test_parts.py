"""The forms in which users hand a split to the audit."""

import numpy as np
import pandas as pd
import polars as pl
import pytest

import labellattice as ll
from labellattice.model_selection import audit_split

FOLDS = np.arange(12) % 3
FRAME = pd.DataFrame({"sea": [1] * 12, "sun": [1] * 4 + [0] * 8})


@pytest.mark.parametrize(
    "column", [FOLDS[:, None], pd.DataFrame({"fold": FOLDS}), pl.DataFrame({"fold": FOLDS})]
)
def test_a_table_of_one_column_holds_fold_numbers(column):
    assert audit_split(FRAME, column) == audit_split(FRAME, FOLDS)


@pytest.mark.parametrize("index", [range(11, -1, -1), range(5, 17), list("abcdefghijkl")])
def test_a_pandas_index_names_rows(index):
    frame = FRAME.set_axis(index)
    by_index = audit_split(frame, [frame.index[:8], frame.index[8:]])
    assert by_index == audit_split(frame, [range(8), range(8, 12)])


def test_a_pandas_index_is_not_taken_for_the_id_column():
    frame = pd.DataFrame({"id": range(11, -1, -1), "tags": [["sea"]] * 8 + [["sun"]] * 4})
    by_index = audit_split(frame, {"train": frame.index[:8], "test": frame.index[8:]})
    assert by_index == audit_split(frame, {"train": range(8), "test": range(8, 12)})
    for parts in ([range(8), frame.index[8:]], iter([(frame.index[:8], frame.index[8:])])):
        assert audit_split(frame, parts).by_label.equals(by_index.by_label)


def test_names_may_be_an_array_of_objects():
    frame = FRAME.set_axis(list("abcdefghijkl"))
    assert ll.Context(frame).take(frame.index.to_numpy()[[2, 0]]).row_names == ("c", "a")


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ([(FOLDS > 0) * 1, (FOLDS == 0) * 1], "as booleans"),
        ([FRAME[:8], FRAME[8:]], r"data \(DataFrame\), but parts are row positions"),
        (pl.DataFrame({"fold": FOLDS, "row": range(12)}), "table of shape"),
        ([None, *FOLDS[1:]], "Row 0 has no part"),
        ({"train": [[0, 1], [2]]}, "Give a list of positions"),
    ],
)
def test_what_could_be_misread_is_refused(parts, message):
    with pytest.raises(ll.InputError, match=message):
        audit_split(FRAME, parts)


@pytest.mark.parametrize(
    ("parts", "note"),
    [
        ([range(9), range(7, 12)], "Rows used more than once, avoidably: 2."),
        ({"a": range(5), "b": range(5, 9), "c": range(9, 12)}, "Rows to move for equal folds"),
    ],
)
def test_every_avoidable_defect_has_a_note(parts, note):
    (found,) = audit_split([{"sea"}] * 12, parts, train=None if "a" in parts else 0).notes
    assert found.startswith(note)
