"""Tables as people, spreadsheets, pandas, R and Hugging Face save them."""

import json

import numpy as np
import pandas as pd
import polars as pl
import pytest

import labellattice as ll
from labellattice._data.tables import table
from tests.io.helpers import rows_of

ROWS = [["sea"], ["sea", "sun"], [], ["sun"]]
PLAIN = "id,sea,sun\na,1,0\nb,1,1\nc,0,0\nd,0,1\n"

ORDINARY = {
    "pandas index": ",sea,sun\n0,1,0\n1,1,1\n2,0,0\n3,0,1\n",
    "pandas index saved twice": ",Unnamed: 0,sea,sun\n0,0,1,0\n1,1,1,1\n2,2,0,0\n3,3,0,1\n",
    "pandas floats": "sea,sun\n1.0,0.0\n1.0,1.0\n0.0,0.0\n0.0,1.0\n",
    "booleans": "sea,sun\nTrue,FALSE\ntrue,TRUE\nFalse,FALSE\nFalse,TRUE\n",
    "yes and no": "sea;sun\nYes;no\ny;YES\nNo;N\nno;yes\n",
    "ones and gaps": "site,sea,sun\na,1,\nb,1,1\nc,,\nd,,1\n",
    "bare crosses": "sea,sun\nX,\nx,X\n,\n,X\n",
    "R write.csv": '"","sea","sun"\n"1",1,0\n"2",1,1\n"3",0,0\n"4",0,1\n',
    "R write.table": '"sea"\t"sun"\n"1"\t1\t0\n"2"\t1\t1\n"3"\t0\t0\n"4"\t0\t1\n',
    "CR": PLAIN.replace("\n", "\r"),
    "mixed line ends": PLAIN.replace("\n", "\r\n", 2),
    "blank lines": PLAIN.replace("b,", "\n  \n,,\nb,") + ",,\n\n",
    "spaces after commas": 'id, sea, sun\n"a", 1, 0\nb, 1, "1"\nc, 0, 0\nd, 0, 1\n',
    "trailing commas": PLAIN.replace("\n", ",\n"),
    "trailing commas below the header": "id,sea,sun\na,1,0,\nb,1,1,\nc,0,0,\nd,0,1,\n",
    "sep line": "sep=;\n" + PLAIN.replace(",", ";"),
    "pipes": PLAIN.replace(",", "|"),
    "bare title": "Coast survey, 2024\n\n" + PLAIN.replace(",", ";"),
    "comments": "# Exported: today\n# Source: coast\n" + PLAIN,
    "export details": "Exported,today\nBy,ann\n\n" + PLAIN,
    "stray quotes": 'text,sea,sun\n5" wide,1,0\nb,1,1\n7" tall,0,0\nd",0,1\n',
    "repeated other name": "n,n,sea,sun\na,a,1,0\nb,b,1,1\nc,c,0,0\nd,d,0,1\n",
    "commas in names": 'who,sea,sun\n"Li, A",1,0\n"Li, B",1,1\n"Wu, A",0,0\n"Wu, B",0,1\n',
    "one column": "tags\nsea\nsea|sun\n\nsun\n\n",
    "one column of semicolons": 'tags\nsea\nsea;sun\n""\nsun\n',
    "tags beside prose": 'text,tags\n"grey, cold",sea\n"so, so","sea, sun"\ncalm,\nhot,sun\n',
    "tags beside a flag": "public,tags\n1,sea\n0,sea;sun\n1,\n0,sun\n",
    "unnamed semicolons": "id,what\n1,sea\n2,sun; sea\n3,\n4,sun\n",
    "NumPy arrays": "id,x\n1,['sea']\n2,['sea' 'sun']\n3,[]\n4,['sun']\n",
    "NumPy 2 lists": "x,n\n[np.str_('sea')],a\n\"[np.str_('sea'), np.str_('sun')]\",b\n"
    "[None],c\n['sun'],d",
    "letters and dashes": "sex,grade,note,sea,sun\nF,F,-,1,0\nM,F,late,1,1\nF,F,-,0,0\nF,F,-,0,1",
    "a category beside": "category,sea,sun\nnews,1,0\nblog,1,1\nnews,0,0\nnews,0,1\n",
    "Stack Exchange": "Id,Tags\n1,<sea>\n2,<sea><sun>\n3,\n4,<sun>\n",
    "Python sets": "id,x\n1,{'sea'}\n2,\"{'sun', 'sea'}\"\n3,set()\n4,{'sun'}\n",
    "Python tuples": "id;x\n1;('sea',)\n2;('sun', 'sea')\n3;()\n4;('sun',)\n",
    "PostgreSQL arrays": 'id,x\n1,{sea}\n2,"{sun,sea}"\n3,{}\n4,{sun}\n',
    "R vectors": 'id;x\n1;sea\n2;"c(""sun"", ""sea"")"\n3;character(0)\n4;sun\n',
    "long form by id": "id,label\n1,sea\n2,sun\n3,\n2,sea\n4,sun\n",
    "details above two columns": "Exported,today\n\nid,tags\n1,sea\n2,sea|sun\n3,\n4,sun\n",
}


@pytest.mark.parametrize("case", ORDINARY)
def test_ordinary_files_need_no_options(case, read):
    data = read("a.csv", ORDINARY[case])
    assert rows_of(data) == ROWS
    assert data.feature_names == (("public",) if "flag" in case else ())


REFUSED = {
    "id,sea,sun\na,1,0\nb,1": "line 3: the table has 3 columns, but this row has 2",
    "id,sea,sun\na,1,0\nb,c,1,0\nd,0,0\n": "line 3: .* this row has 4",
    'id,sea,sun\n"a\nb",1,0\n"c,1,1\n': "line 4: a quote",
    'id,sea,sun\n"a\nb",1,0\n\nc,0,NA\nd,1,1\n': 'line 5: column "sun" holds "NA"',
    "id,sea,sun\na,1,0\nb,0,\n": 'line 3: column "sun" is empty',
    "id,sea,sun\na,1,0\nb,0,1\nTotal,1,1\n": "line 4: .* row of totals",
    "id,sea,sea\na,1,0\nb,0,1\n": 'two columns are named "sea"',
    "id,depth\na,2.5\n": 'no column holds .* "id", "depth"',
    "genres,sea,sun\na|b,1,0\nb,0,1\n": '"genres" or the 0/1 columns "sea", "sun"',
    "photo,label\np1,sea\np1,sun\np2,sea\n": r'long form.*id_column \(--id-column\) "photo"',
    "id,tags\n1,sea sun\n2,sea\n3,sun fog\n": r"tag_separator \(--tag-separator\)",
    "id,tags\n1,['sea']\n2,\"['sea', 'su\"\n": "line 3: .* not a whole one",
    "id;tags\n1;['a']\n2;[\u2018wind, strong\u2019]\n": "line 3: .* is not a whole one",
    "id,a,b,c\n1,sea,sun,\n2,fog,,\n": "no column holds",
    "text,tags\ngrey, cold day,sea\nwarm day,sun\n": "line 2: the table has 2 columns",
    "0,1\n1,1\n0,0\n": r"could be a header.*--no-header",
    b"id,tags\n1,a|b\n2,caf\xe9\n": r"line 3: byte 0xe9 is not UTF-8.*--encoding",
    "id,tags\n1,a|b\n".encode("utf-16"): "line 1: .* utf-16",
    ",,\n,,\n": "no cell with anything",
}


@pytest.mark.parametrize("content", REFUSED, ids=REFUSED.values())
def test_broken_and_ambiguous_files_are_refused(content, read):
    with pytest.raises(ll.InputError, match=r"a\.csv[,:] .*" + REFUSED[content]):
        read("a.csv", content)


def test_options_settle_what_is_ambiguous(read):
    assert rows_of(read("a.csv", "0,1\n1,1\n", header=True)) == [["0", "1"]]
    assert len(read("a.csv", "0,1\n1,1\n", header=False)) == 2
    assert (
        read("a.csv", "tags\ncafé|b".encode("utf-16"), encoding="utf-16").label_names[1] == "café"
    )
    assert rows_of(read("a.csv", PLAIN.replace(",", ":"), delimiter=":")) == ROWS
    assert read("a.csv", PLAIN, label_columns=["SUN", "sea"]).label_names == ("sun", "sea")
    assert read("a.csv", PLAIN, label_columns=-1).label_names == ("sun",)
    assert read("a.csv", PLAIN, label_columns=[1]).label_names == ("sea",)
    whole = read("a.csv", "id,tags\n1,sea sun\n2,sea\n", tag_separator="|")
    assert whole.label_names == ("sea", "sea sun")
    long = read("a.csv", 'p,q\n1,"wind, strong"\n1,fog\n', id_column="p")
    assert rows_of(long) == [["fog", "wind, strong"]]


def test_a_slip_in_a_label_column_is_pointed_out(read):
    with pytest.warns(ll.LabelLatticeWarning, match='line 14: column "sun" is not a label only'):
        assert read("a.csv", "sea,sun\n" + "1,0\n0,1\n" * 6 + "1,11\n").label_names == ("sea",)


def test_a_melted_indicator_table_is_pointed_out(read):
    with pytest.warns(ll.LabelLatticeWarning, match='whatever column "value" says'):
        read("a.csv", "p,name,value\n1,sea,1\n1,sun,0\n", id_column="p", label_columns="name")


def test_accents_spelt_in_two_ways_are_one_tag(read):
    assert read("a.csv", "tags\ncafe\u0301|b\ncafé\n").label_names == ("b", "café")


@pytest.mark.parametrize("top", ["", "Moods\t\t\n\t\t\n"])
def test_no_header_below_a_title_and_beside_an_empty_column(top, read):
    assert rows_of(read("a.tsv", top + "\t3\tk1\n\t0,7\tk2\n")) == [["3"], ["0", "7"]]


def test_a_matrix_without_a_header(tmp_path):
    Y = np.array([[1, 0, 1], [0, 0, 1], [0, 1, 0]])
    for name, options in [("a.txt", {}), ("b.txt", {"fmt": "%d"}), ("c.csv", {"delimiter": ","})]:
        np.savetxt(tmp_path / name, Y, **options)
        assert np.array_equal(ll.read(tmp_path / name).Y, Y)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1.5", " 2e3", "-1"], [1.5, 2000, -1]),
        (["1.5", "NA", ""], [1.5, np.nan, np.nan]),
        (["1,5", "#N/A", "1.234,5"], [1.5, np.nan, 1234.5]),
        (["1,234.5", "7", "1,000,000"], [1234.5, 7, 1e6]),
        (["about 2", "7", "8"], None),
        (["1\u00a0234,5", "\uff17", "0"], [1234.5, 7, 0]),
        (["yes", "no", ""], [1, 0, np.nan]),
    ],
)
def test_features(cells, values, read):
    lines = [f"{at + 5};{at};t;{cell};a|b" for at, cell in enumerate(cells)]
    data = read("a.csv", "\n".join(["id;movieId;text;x;tags", *lines]))
    if values is None:
        with pytest.warns(ll.LabelLatticeWarning, match='line 2: column "x" is mostly numbers'):
            assert data.X is None
    else:
        assert data.feature_names == ("x",)
        np.testing.assert_array_equal(data.X[:, 0], values)


def test_a_number_that_reads_in_two_ways_is_pointed_out(read):
    with pytest.warns(ll.LabelLatticeWarning, match='"1,234" .* decimal comma'):
        assert read("a.csv", "x;tags\n1,234;a|b\n").X[0, 0] == 1.234


def test_the_long_form_has_the_features_that_are_the_same_within_a_row(read):
    data = read("a.csv", "p,size,time,label\nb,7,1,sea\na,9,2,sea\nb,7,3,sun\n", id_column="p")
    assert (data.context.row_names, data.feature_names) == (("b", "a"), ("size",))
    assert data.take([1, 0, 1]).X.tolist() == [[9], [7], [9]]


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "parquet", "jsonl", "json"])
@pytest.mark.parametrize("form", ["tags", "vectors", "booleans", "floats"])
def test_what_pandas_writes(form, suffix, tmp_path):
    Y = np.array([[1, 0], [1, 1], [0, 0], [0, 1]])
    labels = {
        "tags": {"what": ROWS},
        "vectors": {"what": Y.tolist()},
        "booleans": {"sea": Y[:, 0] > 0, "sun": Y[:, 1] > 0},
        "floats": {"sea": Y[:, 0] * 1.0, "sun": Y[:, 1] * 1.0},
    }[form]
    depth = [0.1234567891, np.nan, 3, 4]
    frame = pd.DataFrame({"depth": depth, "note": list("wxyz"), **labels}, index=[5, 3, 9, 1])
    path = tmp_path / f"a.{suffix}"
    if "json" in suffix:
        frame.to_json(path, orient="records", lines=suffix == "jsonl")
    else:
        getattr(frame, "to_excel" if suffix == "xlsx" else f"to_{suffix}")(path)
    data = ll.read(path)
    assert np.array_equal(data.Y, Y)
    np.testing.assert_array_equal(data.X.T, [depth])


def test_class_names_that_another_format_loses_are_pointed_out(tmp_path):
    described = json.dumps({"info": {"features": {"kind": {"names": ["a", "b", "c"]}}}})
    frame = pl.DataFrame({"labels": [["sea"], ["sun"]], "kind": [2, 0]})
    frame.write_parquet(tmp_path / "a.parquet", metadata={"huggingface": described})
    with pytest.warns(ll.LabelLatticeWarning, match='"kind", but not their class names'):
        ll.write(ll.read(tmp_path / "a.parquet"), tmp_path / "a.csv")


@pytest.mark.parametrize("wrap", [lambda f: {"feature": f, "_type": "List"}, lambda f: [f]])
def test_hugging_face_class_names(wrap, tmp_path):
    classes = wrap({"names": ["sun", "fog", "sea"], "_type": "ClassLabel"})
    metadata = {"huggingface": json.dumps({"info": {"features": {"labels": classes}}})}
    path = tmp_path / "train-00000-of-00001.parquet"
    pl.DataFrame({"labels": [[2], [0, 2], []]}).write_parquet(path, metadata=metadata)
    data = ll.read(path)
    assert (data.label_names, rows_of(data)) == (
        ("sun", "fog", "sea"),
        [["sea"], ["sun", "sea"], []],
    )
    ll.write(data, tmp_path / "copy.parquet")
    assert pl.read_parquet_metadata(tmp_path / "copy.parquet").items() >= metadata.items()
    assert pl.read_parquet(tmp_path / "copy.parquet").equals(pl.read_parquet(path))
    pl.DataFrame({"labels": [[2], [3]]}).write_parquet(path, metadata=metadata)
    with pytest.raises(ll.InputError, match=r"row 2: .* holds 3, .* 3 classes"):
        ll.read(path)


def test_json_lines(read):
    ids = read("a.jsonl", '{"e": [0.1, 0.2], "y": [10, 2], "x": NaN}\r{"e": [0.3, 0.1], "y": [2]}')
    assert rows_of(ids) == [["2", "10"], ["2"]]
    assert rows_of(read("a.jsonl", '["b", "a"]\n[]\n')) == [["a", "b"], []]
    assert rows_of(read("a.jsonl", '{"y": ["b", "a"]}\n{"y": "c"}')) == [["a", "b"], ["c"]]
    with pytest.warns(ll.LabelLatticeWarning, match='line 3: "y" is null or missing'):
        assert rows_of(read("a.jsonl", '{"y": ["a"]}\n\n{"x": 1}')) == [["a"], []]
    with pytest.raises(ll.InputError, match="line 2: this is not JSON"):
        read("a.jsonl", '{"y": ["a"]}\n{"y": ["a')


def test_many_json_fields_keep_their_order(read):
    names = [f"n{at * 7 % 40}" for at in range(40)]
    assert list(read("a.jsonl", json.dumps(dict.fromkeys(names, 1))).label_names) == names


def test_sheets(tmp_path):
    table = pd.DataFrame({"sea": [1, 1, 0, 0], "sun": [0, 1, 0, 1]})
    with pd.ExcelWriter(tmp_path / "a.xlsx") as book:
        pd.DataFrame({"Notes": ["Made in May"]}).to_excel(book, sheet_name="about", index=False)
        table.to_excel(book, sheet_name="data", startrow=2, startcol=1, index=False)
        book.sheets["data"].write(0, 0, "Coast survey")
    assert rows_of(ll.read(tmp_path / "a.xlsx")) == ROWS
    with pd.ExcelWriter(tmp_path / "b.xlsx") as book:
        table.to_excel(book, sheet_name="train")
        table.replace(0, "?").to_excel(book, sheet_name="test")
    with pytest.raises(ll.InputError, match=r'"train", "test". Choose with sheet \(--sheet\)'):
        ll.read(tmp_path / "b.xlsx")
    assert rows_of(ll.read(tmp_path / "b.xlsx", sheet="train")) == ROWS
    with pytest.raises(ll.InputError, match='sheet "test", row 4: column "sea" holds "\\?"'):
        ll.read(tmp_path / "b.xlsx", sheet="test")


@pytest.mark.parametrize("suffix", ["csv", "parquet", "jsonl"])
@pytest.mark.parametrize("n_rows", [5, table.SHORT_COLUMN + 1])
def test_short_and_long_columns_read_alike(tmp_path, suffix, n_rows):
    cells = np.random.default_rng(0).random((n_rows, 6)) < 0.5
    cells[:2] = [[True], [False]]
    spellings = [(0, 1), (0.0, 1.0), (False, True), (" no", "Yes "), ("0", "1.0"), (None, "x")]
    columns = {
        f"c{at}": [spelling[bit] for bit in cells[:, at].tolist()]
        for at, spelling in enumerate(spellings)
    }
    frame = pl.DataFrame(columns | {"depth": np.where(cells[:, 0], 2.5, np.nan)})
    path = tmp_path / f"a.{suffix}"
    getattr(frame, "write_" + suffix.replace("jsonl", "ndjson"))(path)
    if suffix == "csv":
        path.write_text(path.read_text() + ",, ,,,,\n")
    data = ll.read(path)
    assert (data.Y.tolist(), data.feature_names) == (cells.tolist(), ("depth",))
