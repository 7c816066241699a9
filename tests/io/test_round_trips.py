"""What is written reads back equal, or a warning says what differs."""

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

import labellattice as ll
from tests import data as public
from tests.io.helpers import dense, rows_of, written
from tests.strategies import matrices

AWKWARD = (
    *("a b", " lead", "trail ", "a,b", "a;b", "a|b", 'say "hi"', "it's", "a\\b", "5%", "{x}", "?"),
    *("=1+1", "'=x", "-a", "@data", "NA", "null", "海", "e\u0301", "a\nb", "a\tb", "#c", "*"),
    *("^a.*$", "0", "1", "1.0", "tags", "[x]", "<r>x</r>", "_x0041_", "x", "True", "R&D"),
)
names = st.lists(st.sampled_from(AWKWARD), min_size=8, max_size=8, unique=True)
numbers = st.sampled_from([0.0, 0.0, 2.5, -3.0, 1e-30, 1e300, 0.1 + 0.2, np.nan, np.inf])
quick = settings(max_examples=25)


def named(Y, label_names):
    return ll.Context(Y, label_names=label_names[: Y.shape[1]])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("round_trips")


@pytest.mark.parametrize("suffix", ["arff", "arff.gz", "csv", "tsv.xz", "parquet", "xlsx"])
@quick
@given(matrices(min_labels=1), names)
def test_labels_and_awkward_names(folder, suffix, Y, label_names):
    labels, path = named(Y, label_names), folder / f"a.{suffix}"
    if (len(Y) == 0 and suffix[:4] not in ("arff", "parq")) or Y.shape[1] == 1:
        written(labels, path)
        options = {} if suffix == "parquet" else {"label_columns": list(labels.label_names)}
        assert np.array_equal(ll.read(path, **options).Y, Y)
        return
    assert written(labels, path) == ""
    assert ll.read(path).context == labels


@pytest.mark.parametrize("form", ["tags", "long"])
@pytest.mark.parametrize("suffix", ["csv", "tsv", "jsonl", "json", "xlsx"])
@quick
@given(matrices(min_rows=1, min_labels=1), names)
def test_tags_lose_only_unused_labels_and_their_order(folder, suffix, form, Y, label_names):
    labels, path = (
        named(Y, [f"{name}." for name in map(str.strip, label_names)]),
        folder / f"a.{suffix}",
    )
    warned = written(labels, path, form=form)
    options = {"id_column": "id"} if "id_column" in warned else {}
    options |= {"tag_separator": "|"} if "tag_separator" in warned else {}
    options |= {"label_columns": -1} if "label_columns" in warned else {}
    back = ll.read(path, **options)
    assert rows_of(back) == list(map(sorted, rows_of(ll.Dataset(labels))))
    assert ("no row has" in warned) == (not Y.any(axis=0).all())


@pytest.mark.parametrize("suffix", ["arff", "csv", "jsonl", "parquet", "xlsx", "svm", "txt"])
@quick
@given(matrices(min_rows=1, min_labels=2), st.data(), st.booleans())
def test_features(folder, suffix, Y, draw, is_sparse):
    X = np.reshape(draw.draw(st.lists(numbers, min_size=3 * len(Y), max_size=3 * len(Y))), (-1, 3))
    X[0] = [0.5, 1.5, 0 if suffix in ("arff", "svm", "txt") else 2.5]
    X[np.isinf(X) & (suffix in ("jsonl", "xlsx"))] = 7
    data = ll.Dataset(Y, X=sparse.csr_array(X) if is_sparse else X)
    written(data, folder / f"x.{suffix}")
    back = ll.read(folder / f"x.{suffix}")
    np.testing.assert_allclose(dense(back.X), X, rtol=1e-15 * (suffix == "xlsx"))
    assert rows_of(back) == rows_of(data)
    assert sparse.issparse(back.X) == (suffix in ("svm", "txt") or (suffix == "arff" and is_sparse))


@pytest.mark.parametrize("suffix", ["dat", "dat.bz2", "svm", "txt", "cxt"])
@quick
@given(matrices(min_rows=1))
def test_numbered_labels(folder, suffix, Y):
    warned = written(Y, folder / f"n.{suffix}")
    back = ll.read(folder / f"n.{suffix}")
    assert rows_of(back) == rows_of(ll.Dataset(Y))
    loses_labels = suffix not in ("txt", "cxt") and not Y.any(axis=0).all()
    gains_a_feature = suffix == "svm" and not Y.any(axis=1).all()
    assert bool(warned) == (loses_labels or gains_a_feature)


@pytest.mark.parametrize("suffix", ["arff", "cxt", "csv", "tsv", "jsonl", "parquet", "xlsx"])
def test_row_names(suffix, tmp_path):
    labels = ll.Context([{"a", "b"}, {"a"}, set()], row_names=["=duck", "007", "X"])
    assert written(labels, tmp_path / f"a.{suffix}") == ""
    assert ll.read(tmp_path / f"a.{suffix}").context == labels


@pytest.mark.parametrize("suffix", ["arff", "csv", "parquet", "xlsx", "jsonl"])
def test_nominal_features_of_public_data(suffix, tmp_path):
    flags = public.load("flags")
    warned = written(flags, tmp_path / f"flags.{suffix}")
    needs_option = suffix in ("csv", "xlsx")
    assert ("label_columns (--label-columns) -7" in warned) == needs_option
    back = ll.read(tmp_path / f"flags.{suffix}", label_columns=-7 if needs_option else None)
    assert list(map(set, rows_of(back))) == list(map(set, rows_of(flags)))
    assert back.feature_names == flags.feature_names
    assert np.array_equal(back.X, flags.X)


def test_scikit_learn_reads_our_libsvm(tmp_path):
    from sklearn.datasets import load_svmlight_file

    medical = public.load("medical")
    assert "label names" in written(medical, tmp_path / "m.svm")
    X, ids = load_svmlight_file(tmp_path / "m.svm", multilabel=True)
    assert np.array_equal(X.toarray(), medical.X.toarray())
    assert [list(row) for row in ids] == [np.flatnonzero(row).tolist() for row in medical.Y]


def test_text_that_a_spreadsheet_would_run_stays_text(tmp_path):
    import openpyxl

    texts = ["=1+1", "+a", "-a", "@a", "'=b", "-1.5"]
    frame = pl.DataFrame({"=text": texts, "n": [-1] * 6, "tags": [["=x", "y"]] * 6})
    frame.write_parquet(tmp_path / "in.parquet")
    data = ll.read(tmp_path / "in.parquet")
    for suffix in ("csv", "xlsx"):
        ll.write(data, tmp_path / f"out.{suffix}")
        ll.write(ll.read(tmp_path / f"out.{suffix}"), tmp_path / "back.jsonl")
        assert pl.read_ndjson(tmp_path / "back.jsonl").equals(frame)
    lines = (tmp_path / "out.csv").read_text().splitlines()
    assert [line.split(",")[0] for line in lines] == [f"'{t}" for t in ["=text", *texts[:5]]] + [
        "-1.5"
    ]
    assert lines[1] == "'=1+1,-1,'=x|y"
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert [(cell.value, cell.data_type) for cell in sheet["A"][1:]] == [(t, "s") for t in texts]
