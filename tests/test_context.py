import pickle
import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given
from scipy import sparse

import labellattice as ll
from tests.strategies import matrices

CELLS = np.array([[0, 1, 1], [0, 0, 0], [1, 1, 0]])
NAMES = ("fog", "sea", "sun")
COLUMNS = dict(zip(NAMES, CELLS.T.tolist(), strict=True))
TAGS = [["sun", "sea", "sun"], [], ["fog", "sea"]]

UNNAMED = {
    **{kind: CELLS.astype(kind) for kind in ("bool", "u1", ">i4", "f2", "f8", "c16", "object")},
    "fortran": np.asfortranarray(CELLS),
    "strided": np.repeat(CELLS, 2, axis=1)[:, ::2],
    "masked": np.ma.array(CELLS),
    "lists": CELLS.tolist(),
    "list of arrays": list(CELLS),
    "generator": (row for row in CELLS.tolist()),
    **{f: sparse.csr_array(CELLS).asformat(f) for f in ("csr", "csc", "coo", "lil", "dok", "dia")},
    "sparse matrix": sparse.csr_matrix(CELLS),
    "sets of ids": [{1, 2}, set(), {0, 1}],
    "column of ids": pl.Series([[2, 1], [], [0, 1]]),
    "column of vectors": pl.Series(CELLS.tolist()),
    "column of arrays": pl.Series(CELLS),
}
NAMED = {
    "polars": pl.DataFrame(COLUMNS),
    "lazy": pl.LazyFrame(COLUMNS),
    "pandas": pd.DataFrame(COLUMNS),
    "pandas nullable": pd.DataFrame(COLUMNS).astype("boolean"),
    "pandas sparse": pd.DataFrame(COLUMNS).astype(pd.SparseDtype(int, 0)),
    "arrow": pa.table(COLUMNS),
    "arrow batch": pa.record_batch(COLUMNS),
    "tags": TAGS,
    "sets": [set(row) for row in TAGS],
    "object array": np.array(TAGS, dtype=object),
    "polars column": pl.Series(TAGS),
    "polars categorical": pl.Series(TAGS, dtype=pl.List(pl.Categorical)),
    "polars frame of tags": pl.DataFrame({"tags": TAGS}),
    "pandas column": pd.Series(TAGS),
    "pandas frame of tags": pd.DataFrame({"tags": TAGS}),
    "arrow column": pa.array(TAGS),
    "context": ll.Context(TAGS),
}


@pytest.mark.parametrize("form", [*UNNAMED, *NAMED])
def test_every_form_gives_the_same_cells(form):
    context = ll.Context((UNNAMED | NAMED)[form])
    np.testing.assert_array_equal(context.to_numpy(), CELLS)
    np.testing.assert_array_equal(context.to_sparse().toarray(), CELLS)
    assert context.label_names == (NAMES if form in NAMED else ("0", "1", "2"))


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (np.array([[0, 1], [2, 0]]), "Row 1, column 0 holds 2"),
        (np.array([[0, 256]]), "holds 256"),
        (np.array([[0, np.nan]]), "column 1 holds nan.*missing"),
        (np.array([[1, None]]), "holds None"),
        (np.array([["1", "0"]]), "holds '1'"),
        (np.ma.array([[1, 0]], mask=[[0, 1]]), "column 1.*missing"),
        (np.zeros(3), "1-D.*reshape"),
        (np.zeros((1, 2, 3)), "3-D"),
        ([0, 1], "flat list"),
        ([[0, 5], [1, 2]], "from_tags"),
        ([[0], [0, 1]], "Row 1 has 2.*from_tags"),
        ([[0, "a"]], "column 1 holds 'a'"),
        ([[0, [1]]], "lists inside lists"),
        ([[0], None], "Row 1 is None"),
        (["a|b"], "Row 0.*Split"),
        ([["a", None]], "Row 0 holds the tag None"),
        (sparse.coo_array(([1, 1], ([1, 1], [0, 0]))), "Row 1, column 0 holds 2"),
        (pl.DataFrame({"a": [1, None]}), 'Row 1, column "a".*missing'),
        (pd.DataFrame({"a": [True, None]}, dtype="boolean"), 'Row 1, column "a".*missing'),
        (pl.DataFrame({"id": ["x"], "a": [0.5]}), 'no column holds .* "id", "a"'),
        (pd.DataFrame([[0, 1]], columns=["a", "a"]), "repeats a column name"),
        (pl.Series([["a"], None]), "Row 1 is None"),
        (pl.Series([[], ["a"], ["b", None]]), "Row 2 holds the tag None"),
        (pl.Series([0, 1]), "1-D"),
        ("labels.csv", r"read\(path\)"),
        (None, "NoneType"),
        ({"a": [1]}, "dict"),
    ],
)
def test_bad_data_is_refused_with_the_place(labels, message):
    with pytest.raises(ll.InputError, match=message):
        ll.Context(labels)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"label_names": ["a", "b", "a"]}, 'Labels 0 and 2 are both named "a"'),
        ({"label_names": ["a"]}, "1 name,.*3 labels"),
        ({"label_names": "abc"}, "list of names"),
        ({"row_names": ["a"]}, "1 name,.*3 rows"),
    ],
)
def test_bad_names_are_refused(options, message):
    with pytest.raises(ll.InputError, match=message):
        ll.Context(CELLS, **options)


def test_label_names_fix_the_order_of_tags_and_keep_unused_ones():
    context = ll.Context.from_tags([["b"], ["a"]], label_names=["b", "c", "a"])
    assert context.to_numpy().tolist() == [[1, 0, 0], [0, 0, 1]]
    with pytest.raises(ll.InputError, match='"sunn" is not in label_names'):
        ll.Context([["sunn"]], label_names=NAMES)


def test_a_pandas_index_names_the_rows():
    context = ll.Context(pd.DataFrame(COLUMNS, index=["x", "y", "z"]))
    assert context.intent(["x", "z"]) == ("sea",)
    assert context.transpose().label_names == ("x", "y", "z")


def test_sparse_input_is_neither_changed_nor_made_dense():
    matrix = sparse.csr_array(([1, 0, 1], [9_999_999, 5, 2], [0, 3] + [3] * 999), (1000, 10**7))
    tracemalloc.start()
    context = ll.Context(matrix)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1_000_000
    assert context.intent([0]) == ("2", "9999999")
    assert matrix.indices.tolist() == [9_999_999, 5, 2]
    with pytest.raises(ll.TooLargeError, match="to_sparse"):
        context.to_numpy()


def test_a_shape_past_the_limit_is_refused():
    with pytest.raises(ll.TooLargeError, match="100,000,000"):
        ll.Context(sparse.coo_array((10**12, 3)))


def test_unknown_rows_and_labels_are_refused():
    context = ll.Context(TAGS)
    with pytest.raises(ll.InputError, match='nearest names are "sun"'):
        context.extent(["Sunn"])
    with pytest.raises(ll.InputError, match="no row 3"):
        context.intent([3])


@given(matrices())
def test_the_polars_match_their_definitions(cells):
    context = ll.Context(cells)
    names = np.array(context.label_names, dtype=object)
    rows, labels = np.arange(len(cells))[::2], np.arange(len(names))[::3]
    assert context.intent(rows) == tuple(names[cells[rows].all(axis=0)])
    extent = np.flatnonzero(cells[:, labels].all(axis=1))
    np.testing.assert_array_equal(context.extent(names[labels]), extent)
    assert context.closure(names[labels]) == tuple(names[cells[extent].all(axis=0)])
    np.testing.assert_array_equal(context.transpose().to_numpy(), cells.T)
    assert pickle.loads(pickle.dumps(context)) == context


def test_a_position_beside_a_name_stays_a_position():
    context = ll.Context([{"a"}, {"b"}, {"c"}], row_names=["2", "1", "0"])
    assert context.take([0, "1", -1]).row_names == ("2", "1", "0")
    with pytest.raises(ll.InputError, match="positions or names"):
        context.take(["1", None])


def test_masked_features_are_missing():
    X = np.ma.masked_array([[1, 2], [3, 4]], mask=[[0, 1], [0, 0]])
    np.testing.assert_array_equal(ll.Dataset([{"a"}, {"b"}], X=X).X, [[1, np.nan], [3, 4]])


@pytest.mark.parametrize("dtype", ["datetime64[D]", "timedelta64[s]"])
def test_a_missing_time_is_a_missing_feature(dtype):
    X = np.array([[3], ["NaT"]], dtype=object).astype(dtype)
    np.testing.assert_array_equal(ll.Dataset([{"a"}, {"b"}], X=X).X, [[3], [np.nan]])


def test_feature_names_in_no_order_are_refused():
    with pytest.raises(ll.InputError, match="feature_names is a set"):
        ll.Dataset([{"a"}], X=[[1, 2]], feature_names={"age", "weight"})


@pytest.mark.parametrize("last", ["ab", [[2], 1]])
def test_a_faulty_row_far_down_a_column_of_vectors_is_named(last):
    with pytest.raises(ll.InputError, match="Row 100"):
        ll.Context(pd.Series([[0, 1]] * 100 + [last]))
