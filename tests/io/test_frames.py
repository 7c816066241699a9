"""Tables in memory get what files get."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import labellattice as ll
from labellattice.model_selection import HapaxRelabeler
from tests.data import skip_for_lack
from tests.io.helpers import rows_of

ROWS = [["sea"], ["sea", "sun"], [], ["sun"]]
OTHERS = {"title": ["A", "B", "C", "D"], "depth": [2.5, 7, 1, 3]}
LABELS = {
    "text": {"tags": ["sea", "sun|sea", None, "sun"]},
    "lists": {"what": ROWS},
    "indicators": {"sea": [1, 1, 0, 0], "sun": [False, True, False, True]},
    "slots": {"tag1": ["sea", "sun", None, "sun"], "tag2": [None, "sea", None, None]},
    "objects": {"genres": [[{"name": tag} for tag in row] for row in ROWS]},
    "mapping": {"labels": [{tag: tag in row for tag in ("sea", "sun")} for row in ROWS]},
}


@pytest.mark.parametrize("labels", LABELS)
@pytest.mark.parametrize("library", [pd.DataFrame, pl.DataFrame, pl.LazyFrame, pa.table])
def test_a_table_reads_like_its_file(library, labels):
    table = library(OTHERS | LABELS[labels])
    data = ll.read(table)
    assert (rows_of(data), data.feature_names) == (ROWS, ("depth",))
    assert data.column("title").to_list() == OTHERS["title"]
    assert ll.Context(table) == data.context


def test_pandas_keeps_its_index_and_any_objects():
    odd = [1j, object(), None, b"x"]
    tags = [{"sea"}, np.array(["sun", "sea"]), (), frozenset(["sun"])]
    frame = pd.DataFrame({0: odd, "when": pd.Timestamp("2020"), "tags": tags}, index=[*"wxyz"])
    frame["size"] = pd.cut([1, 2, 8, 9], 2)
    before = frame.copy()
    data = ll.read(frame)
    assert (rows_of(data), data.row_names) == (ROWS, tuple("wxyz"))
    assert ll.read(frame.rename_axis("site")).column("site").to_list() == [*"wxyz"]
    pd.testing.assert_frame_equal(frame, before)


def test_options_and_their_advice():
    frame = pd.DataFrame({"photo": [7, 7, 8], "label": ["sea", "sun", "sea"]})
    with pytest.raises(ll.InputError, match=r'The table: .*"photo".*read\(table, \.\.\.\)'):
        ll.count_concepts(frame)
    assert rows_of(ll.read(frame, id_column="photo")) == [["sea", "sun"], ["sea"]]
    gaps = pd.DataFrame({"sea": [1, np.nan], "sun": [0, 1]})
    with pytest.raises(ll.InputError, match=r"read\(table, missing="):
        ll.Context(gaps)
    assert rows_of(ll.read(gaps, missing="label")) == [["sea"], ["sea?", "sun"]]


def test_a_column_that_is_dropped_for_a_slip_is_pointed_out():
    with pytest.warns(ll.LabelLatticeWarning, match='row 2: column "sun" is not a label only'):
        ll.Context(pl.DataFrame({"sea": [1, 0, 1], "sun": [0, 1, 2]}))


@pytest.mark.parametrize("others", [{}, {"title": ["A", "B"]}])
@pytest.mark.parametrize("take", [ll.read, ll.Context])
def test_dummies_of_badly_split_tags_are_pointed_out(take, others):
    def dummies(cells, separator):
        return pd.Series(cells).str.get_dummies(separator).assign(**others)

    with pytest.warns(ll.LabelLatticeWarning, match='" sun", "sun" differ only in outer spaces'):
        take(dummies(["sea, sun", "sun"], ","))
    with pytest.warns(ll.LabelLatticeWarning, match="unbalanced brackets"):
        take(dummies(["['sea', 'sun']", "['sun']"], ", "))
    assert take(dummies(["a) sea, b) sun", "b) sun"], ", ")).n_labels == 2


def test_label_names_order_the_tags_of_a_table():
    context = ll.Context(pl.DataFrame(OTHERS | LABELS["text"]), label_names=["sun", "fog", "sea"])
    assert context.to_numpy()[1].tolist() == [1, 0, 1]


def test_writing_a_table_keeps_its_other_columns(tmp_path):
    ll.write(pd.DataFrame(OTHERS | LABELS["text"]), tmp_path / "a.csv")
    assert ll.read(tmp_path / "a.csv").column_names == ("title", "depth")


@pytest.mark.parametrize("library", [pd.DataFrame, pl.DataFrame, pa.table])
def test_relabelling_a_table_changes_only_its_labels(library):
    table = library({"title": [*"ABC"], "tags": ["sea|sun", "sea|sun", "sea"]})
    _, new = HapaxRelabeler().fit_resample(np.eye(3), table)
    assert type(new) is type(table)
    assert rows_of(ll.read(new)) == [["sea", "sun"]] * 3
    assert ll.read(new).column("title").to_list() == [*"ABC"]


@pytest.mark.slow
def test_hugging_face_class_names():
    try:
        import datasets
    except ImportError:
        skip_for_lack("Hugging Face's datasets is missing; `make test-all` installs it")

    features = datasets.Features(
        text=datasets.Value("string"),
        labels=datasets.List(datasets.ClassLabel(names=["sun", "fog", "sea"])),
        embedding=datasets.Array2D((1, 2), "float32"),
    )
    columns = {"text": [*"abc"], "labels": [[2], [0, 2], []], "embedding": [[[1, 2]]] * 3}
    whole = datasets.Dataset.from_dict(columns, features)
    part = whole.select([1, 0]).with_format("numpy")
    for table in (part, part.select_columns("labels"), part.rename_column("labels", "y")):
        context = ll.Context(table)
        assert context.label_names == ("sun", "fog", "sea")
        assert context.to_numpy().tolist() == [[1, 0, 1], [0, 0, 1]]
    assert ll.read(part).column("text").to_list() == ["b", "a"]
    with pytest.raises(ll.InputError, match=r'data\["train"\]'):
        ll.read(datasets.DatasetDict(train=whole))
