"""Writing rows back in the shape of their file."""

import os
import shutil

import numpy as np
import polars as pl
import pytest

import labellattice as ll
from labellattice._io.write_back import check_outputs, has_columns, write_like
from labellattice.model_selection._keys import column_named
from tests.io.helpers import GOOD_CASES, INPUTS, dense, rows_of

every_sample = pytest.mark.parametrize("case", GOOD_CASES, ids=lambda case: case["file"])


def round_trip(case, tmp_path, rows=None, **changes):
    data = ll.read(INPUTS / case["file"], **case["options"])
    path = tmp_path / f"out{data._origin.suffix}"
    part = data if rows is None else data.take(rows)
    write_like(part, path, **changes)
    return part, ll.read(path, **case["options"])


@every_sample
def test_rows_in_another_order(case, tmp_path):
    rows = np.arange(len(case["rows"]))[::-1]
    part, back = round_trip(case, tmp_path, rows)
    assert rows_of(back) == case["rows"][::-1]
    assert back.feature_names == part.feature_names
    np.testing.assert_array_equal(dense(back.X), dense(part.X))


@every_sample
def test_other_labels(case, tmp_path):
    Y = np.roll(ll.read(INPUTS / case["file"], **case["options"]).Y, 1, axis=0)
    data, back = round_trip(case, tmp_path, labels=ll.Context(Y))
    assert np.array_equal(back.Y, Y)
    assert back.context.row_names == data.context.row_names
    np.testing.assert_array_equal(dense(back.X), dense(data.X))


@every_sample
def test_a_column_of_folds(case, tmp_path):
    folds = np.arange(len(case["rows"])) + 2
    if not has_columns(ll.read(INPUTS / case["file"], **case["options"])):
        with pytest.raises(ll.InputError, match="no room"):
            round_trip(case, tmp_path, extra={"fold": folds})
        return
    _, back = round_trip(case, tmp_path, extra={"fold": folds})
    assert rows_of(back) == case["rows"]
    assert np.array_equal(
        column_named(back, "column_4" if "no_header" in case["file"] else "fold", "groups"), folds
    )


@pytest.mark.parametrize(
    "content",
    [
        '\ufeffsea;note;sun;depth\r\nTRUE;"a;b";FALSE;2,50\r\nFALSE;;TRUE;007\r\n',
        ",has wings,swims\nduck,X,X\notter,,X\n",
        "id,tags,text\n1,sun|sea,a\n2,,b\n",
        "photo,label,seen\np9,sun,1\np2,fog,2\np9,sea,3\n",
    ],
)
def test_a_tidy_csv_file_is_written_back_byte_for_byte(content, read, tmp_path):
    data = read("in.csv", content, id_column="photo" if "photo" in content else None)
    write_like(data.take(range(len(data))), tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes() == content.encode()


def test_arff_keeps_declarations_strings_and_weights(read, tmp_path):
    content = (
        "@relation 'coast: -C -2'\n\n@attribute kind {'a b',c}\n@attribute note string\n"
        "@attribute seen date yyyy-MM\n@attribute n integer\n@attribute sea {1,0}\n"
        "@attribute sun {FALSE,TRUE}\n\n@data\n'a b','it\\'s',2020-01,3,1,TRUE,{2.5}\n"
        "?,'?',?,?,0,FALSE\n"
    )
    write_like(read("in.arff", content), tmp_path / "out.arff")
    assert (tmp_path / "out.arff").read_text() == content
    assert not (tmp_path / "out.xml").exists()


def test_new_tags_are_spelt_like_the_others(read, tmp_path):
    data = read("in.csv", "id,tags\n1,<sea><sun>\n2,<sea>\n")
    write_like(data, tmp_path / "out.csv", labels=ll.Context([[0, 0], [1, 1]]))
    assert (tmp_path / "out.csv").read_text() == "id,tags\n1,\n2,<sea><sun>\n"


def test_unchanged_rows_keep_their_cells(read, tmp_path):
    data = read("in.csv", "id,tags\n1,sun | sea\n2,fog\n3,sea\n")
    write_like(data, tmp_path / "out.csv", labels=ll.Context([[0, 1, 1], [0, 1, 1], [0, 0, 0]]))
    assert (tmp_path / "out.csv").read_text() == "id,tags\n1,sun | sea\n2,sea|sun\n3,\n"


@pytest.mark.parametrize(
    "labels",
    [
        pl.Series([[0, 1, 0], [1, 0, 1]], dtype=pl.Array(pl.Int8, 3)),
        pl.Series([[0.0, 1.0, 0.0], [1.0, 0.0, 1.0]]),
        pl.Series([[7], [3, 9]], dtype=pl.List(pl.UInt8)),
        pl.Series([["b"], ["a", "c"]], dtype=pl.List(pl.Enum(["a", "b", "c"]))),
        pl.Series(["[7]", "[3, 9]"]),
    ],
    ids=str,
)
def test_parquet_keeps_the_type_of_its_labels(labels, tmp_path):
    pl.DataFrame({"blob": [b"a", b"b"], "labels": labels}).write_parquet(tmp_path / "in.parquet")
    data = ll.read(tmp_path / "in.parquet")
    write_like(data, tmp_path / "out.parquet", labels=data.context.take([1, 0]))
    expected = pl.DataFrame({"blob": [b"a", b"b"], "labels": labels.reverse()})
    back = pl.read_parquet(tmp_path / "out.parquet")
    assert back.schema == expected.schema
    assert back.equals(expected)


def test_another_suffix_gives_another_format(tmp_path):
    data = ll.read(INPUTS / "mulan_dense.arff")
    write_like(data, tmp_path / "out.csv", extra={"fold": [2, 3, 2, 3]})
    assert (tmp_path / "out.csv").read_text().startswith("x,y,fold,sea,sun,fog\n0.5,1.0,2,1,0,0\n")


@pytest.mark.skipif(os.name != "posix", reason="A symbolic link needs a privilege on Windows")
def test_no_input_is_overwritten(tmp_path):
    for name in ("mulan_dense.arff", "mulan_dense.xml"):
        shutil.copy(INPUTS / name, tmp_path)
    data = ll.read(tmp_path / "mulan_dense.arff")
    (tmp_path / "soft.arff").symlink_to(tmp_path / "mulan_dense.arff")
    os.link(tmp_path / "mulan_dense.arff", tmp_path / "hard.arff")
    for name in ("mulan_dense.xml", "mulan_dense.arff.gz", "soft.arff", "hard.arff"):
        with pytest.raises(ll.InputError, match="overwrite the input"):
            write_like(data, tmp_path / name)
    check_outputs(data, [tmp_path / "mulan_dense-train.arff", tmp_path / "mulan_dense.svg"])


def test_a_column_by_name(read):
    data = read("a.csv", "who,age,sea,sun\nann,3,1,0\n,4,0,1\nann,5,1,1\n")
    assert column_named(data, "who", "groups").tolist() == ["ann", None, "ann"]
    assert column_named(data.take([2]), "age", "groups").tolist() == [5]
    with pytest.raises(ll.InputError, match=r'no column "whom" for groups.*"who"'):
        column_named(data, "whom", "groups")
    with pytest.raises(ll.InputError, match="is a label"):
        column_named(data, "sea", "groups")
    kinds = column_named(ll.read(INPUTS / "mulan_quoted.arff"), "kind of day", "groups")
    assert kinds.tolist() == ["calm, dry", "wet {very}", "wet {very}"]
