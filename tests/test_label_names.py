"""Names given to labels that have some, and tags that need trimming."""

import itertools

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn.tree import DecisionTreeClassifier

import labellattice as ll

COLUMNS = {"cat": [1, 0, 1], "dog": [0, 1, 1], "eel": [0, 0, 1]}
named_forms = pytest.mark.parametrize(
    "make",
    [
        pd.DataFrame,
        pl.DataFrame,
        pa.table,
        lambda columns: ll.Context(pl.DataFrame(columns)),
        lambda columns: ll.Dataset(pl.DataFrame(columns)),
    ],
)


def columns_of(context):
    return dict(zip(context.label_names, context.to_numpy().T.tolist(), strict=True))


@named_forms
def test_the_same_names_in_another_order_reorder(make):
    for names in itertools.permutations(COLUMNS):
        context = ll.Context(make(COLUMNS), label_names=names)
        assert (context.label_names, columns_of(context)) == (names, COLUMNS)


@named_forms
def test_other_names_go_by_position_and_a_name_that_moves_warns(make):
    renamed = ll.Context(make(COLUMNS), label_names=["cat", "hound", "fish"])
    assert columns_of(renamed)["hound"] == COLUMNS["dog"]
    with pytest.warns(ll.LabelLatticeWarning, match='"cat" becomes "dog"'):
        moved = ll.Context(make(COLUMNS), label_names=["dog", "cat", "fish"])
    assert columns_of(moved)["dog"] == COLUMNS["cat"]


def test_a_matrix_has_no_names_to_keep_but_its_context_has():
    cells = [[1, 0], [1, 1]]
    assert ll.Context(cells, label_names=["1", "0"]).to_numpy().tolist() == cells
    assert ll.Context(ll.Context(cells), label_names=[1, 2]).to_numpy().tolist() == cells
    assert ll.Context(ll.Context(cells), label_names=["1", "0"]).extent("0").tolist() == [0, 1]


def test_a_score_matches_numbered_labels_by_position():
    X, cells = [[0], [1]], [[1, 0], [0, 1]]
    model = ll.classifiers.BinaryRelevance(DecisionTreeClassifier()).fit(X, cells)
    assert model.score(X, ll.Context(cells, label_names=["1", "0"])) == 1


def test_ids_in_the_order_of_text_warn_and_the_remedy_works():
    ids, names = ll.Context([{str(n)} for n in range(12)]), list("abcdefghijkl")
    with pytest.warns(ll.LabelLatticeWarning, match='"0", "1", "10", "11".*key=int'):
        assert ll.Context(ids, label_names=names).intent([10]) == ("c",)
    ordered = ids.select(sorted(ids.label_names, key=int))
    assert np.array_equal(ll.Context(ordered, label_names=names).to_numpy(), np.eye(12))


@pytest.mark.parametrize(
    "split",
    [
        lambda cells: pl.Series(cells).str.split(","),
        lambda cells: pd.Series(cells).str.split(","),
        lambda cells: [cell.split(",") for cell in cells],
    ],
)
def test_untrimmed_tags_warn_and_the_remedy_gives_what_the_reader_does(split, tmp_path):
    cells = ["a, b", "", "b"]
    rows = split(cells)
    with pytest.warns(ll.LabelLatticeWarning, match='"", " b"') as caught:
        assert ll.Context(rows).label_names == ("", " b", "a", "b")
    remedy = str(caught[0].message).partition("give ")[2].removesuffix(".")
    pl.DataFrame({"tags": cells}).write_csv(tmp_path / "a.csv")
    assert ll.Context(eval(remedy, {"rows": rows})) == ll.read(tmp_path / "a.csv").context
    with pytest.raises(ll.InputError, match="To trim the tags"):
        ll.Context(rows, label_names=["a", "b"])
    assert ll.Context(rows, label_names=["a", "b", " b", ""]).n_labels == 4
