"""ARFF, libsvm, FIMI and .cxt beyond the sample files."""

import subprocess
import sys

import numpy as np
import pytest
from scipy import sparse

import labellattice as ll
from tests.io.helpers import INPUTS, dense, rows_of

HEADER = "@relation 'a: -C 2'\n@attribute sea {0,1}\n@attribute sun {0,1}\n"
ARFF = HEADER + "@attribute x numeric\n@data\n"
NAN = np.nan


@pytest.mark.parametrize(
    "rows", ["1,0,2.5,YES,f,c,t\n0,1,?,NO,m,?,u\n", "{0 1,2 2.5,5 c,6 t}\n{1 1,2 ?,3 NO,4 m,5 ?}\n"]
)
def test_nominal_features_are_encoded(rows, read):
    attributes = ["x real", "wet {YES,NO}", "sex {f,m}", "kind {a,b,c}", "note string"]
    data = read(
        "a.arff", HEADER + "".join(f"@attribute {a}\n" for a in attributes) + "@data\n" + rows
    )
    assert data.n_features == 5
    assert data.feature_names == ("x", "wet", "sex=m", "kind=a", "kind=b", "kind=c")
    assert sparse.issparse(data.X) == rows.startswith("{")
    np.testing.assert_array_equal(dense(data.X), [[2.5, 1, 0, 0, 0, 1], [NAN, 0, 1, NAN, NAN, NAN]])


def test_arff_rules(read, file):
    latin = ARFF.replace("sea", "mér").encode("latin-1") + b"1 0\t3 {2}\r"
    with pytest.warns(ll.LabelLatticeWarning, match=r"read as Latin-1.*--encoding"):
        assert rows_of(read("a.arff", latin)) == [["mér"]]
    assert read("a.arff", ARFF, label_columns=["sun", "sea"]).label_names == ("sun", "sea")
    assert rows_of(read("a.arff", ARFF + "0,1,2", label_columns=["sun", "sea"])) == [["sun"]]
    assert read("a.arff", ARFF + "0,1,20", id_column="x").context.row_names == ("20",)
    xml = file("other.xml", '<labels><label name="sun"/></labels>')
    assert read("a.arff", ARFF, label_columns=str(xml)).label_names == ("sun",)
    assert rows_of(read("a.arff", ARFF.replace("0,1", "TRUE,FALSE") + "TRUE,FALSE,1")) == [["sea"]]


def test_the_label_file_with_the_longest_stem_wins(read, file):
    file("t.xml", '<labels><label name="sea"/></labels>')
    file("t-500.xml", '<labels><label name="sun"/></labels>')
    assert read("t-500-train-sparse.arff", ARFF).label_names == ("sun",)
    assert read("t-train.arff", ARFF).label_names == ("sea",)
    assert read("tt.arff", ARFF).label_names == ("sea", "sun")


def test_an_unrelated_file_with_a_shorter_stem_does_not_beat_the_relation(read, file):
    file("coast.xml", "<project/>")
    assert read("coast_2024.arff", ARFF).label_names == ("sea", "sun")


def test_a_child_without_its_parent_is_refused(read, file):
    file("a.xml", '<labels><label name="sea"><label name="sun"/></label></labels>')
    with pytest.raises(ll.InputError, match=r'row 2 after @data: label "sun" is set without "sea"'):
        read("a.arff", ARFF + "1,1,0\n0,1,0\n")


BROKEN = [
    ("a.arff", HEADER, "line 3: the file ends before @data"),
    ("a.arff", ARFF + "{0 1,2", "line 6: the sparse row"),
    ("a.arff", ARFF + "{1 1,0 1}", "line 6: index 0 is out of place"),
    ("a.arff", ARFF + "{3 1}", "line 6: index 3 is out of place"),
    ("a.arff", ARFF + "1,0,2,3", "line 6: the row goes on"),
    ("a.arff", ARFF + "1,0,deep", 'line 6: attribute "x" holds "deep"'),
    ("a.arff", ARFF + "1,2,0", 'line 6: attribute "sun" holds "2"'),
    ("a.arff", ARFF + "1,0,'2", "line 6: a quote is never closed"),
    ("a.arff", ARFF.replace("sun", "sea"), 'line 3: attribute "sea" is declared on line 2'),
    ("a.arff", ARFF.replace("-C 2", "-C 99999999999"), "asks for 99,999,999,999 labels"),
    ("a.svm", "1 1:1\n2 1:", 'line 2: "1:" is not a feature'),
    ("a.svm", "1 1:1 1:2", "line 1: feature 1 is given twice"),
    ("a.svm", "sea 1:1", 'line 1: "sea" is not a label id'),
    ("a.txt", "2 2 2\n0 0:1\n3 0:1", "line 3: there is label 3"),
    ("a.txt", "2 2 2\n0 0:1\n2 0:1", "both label 0 and label 2"),
    ("a.txt", "1 2 2\n0 5:1", "line 2: there is feature 5"),
    ("a.dat", "1 2\n3 x\n", 'line 2: "x" is not an integer'),
    ("a.cxt", "B\n\n2\n1\n\na\nb\nm\nX\n", "line 3: 2 objects and 1 attributes need 5 lines"),
    ("a.cxt", "B\n\n1\n2\na\nm\nn\nX.\n.X\n", "line 3: 1 objects"),
    ("a.cxt", "B\n\n1\n2\n\na\nm\nm\nX.\n", 'line 8: attribute "m" is on line 7'),
    ("a.cxt", "B\n\n1\n2\n\na\nm\nn\nX?\n", "line 9: the row"),
    ("a.dat", "", "the file is empty"),
    ("a.dat.gz", (INPUTS / "mulan_gz.arff.gz").read_bytes()[:-12], "cut short"),
    ("a.arff.bz2", (INPUTS / "meka_bz2.arff.bz2").read_bytes()[:-12], "cut short"),
    ("a.parquet", b"PAR1 and no more", "not a whole Parquet file"),
    ("a.xlsx", b"PK\x03\x04 and no more", "not a whole xlsx file"),
]


@pytest.mark.parametrize(("name", "content", "message"), BROKEN, ids=[case[2] for case in BROKEN])
def test_broken_files_are_refused_with_the_place(name, content, message, read):
    with pytest.raises(ll.InputError, match=f"{name}[,:] .*{message}"):
        read(name, content)


def test_what_is_no_file_is_refused(tmp_path):
    for given, message in [(tmp_path / "a", "no such file"), (tmp_path, "folder"), ([], "a path")]:
        with pytest.raises(ll.InputError, match=message):
            ll.read(given)


def test_libsvm_equals_scikit_learn():
    from sklearn.datasets import load_svmlight_file

    for name in ("svm_one_based.svm", "svm_zero_based.svm"):
        X, _ = load_svmlight_file(INPUTS / name, multilabel=True)
        assert np.array_equal(ll.read(INPUTS / name).X.toarray(), X.toarray())


def test_the_header_decides_which_lines_are_rows_and_where_ids_start(read):
    assert rows_of(read("a.txt", "3 1 2\n1 0:1\n\n2\n\n\n")) == [["1"], [], ["2"]]
    assert rows_of(read("a.txt", "2 1 2\n1 0:1\n\n0\n")) == [["1"], ["0"]]
    assert rows_of(read("a.svm", "1 0:1\n   \n \n\n")) == [["1"], []]
    assert read("a.txt", "1 2 2\n2 2:5\n").X.toarray().tolist() == [[0, 5]]


def test_cxt_with_a_comment_and_numbers_for_names(read):
    context = read("a.cxt", "B\n7\n2\n1\nfrom a survey\n1\n2\n3\nX\n.\n").context
    assert context == ll.Context([[1], [0]], label_names=["3"], row_names=["1", "2"])


@pytest.mark.parametrize(
    "name",
    ["meka_first.arff", "svm_zero_based.svm", "cxt_plain.cxt", "fimi_plain.dat", "csv_title.csv"],
)
def test_the_content_tells_the_format_without_a_suffix(name, read):
    assert read("data", (INPUTS / name).read_bytes()).context == ll.read(INPUTS / name).context


def test_an_option_that_has_no_use_is_pointed_out(read):
    with pytest.warns(ll.LabelLatticeWarning, match="label_columns .* is ignored"):
        read("a.dat", "1 2", label_columns=1)


def test_labels_are_read_without_the_heavy_libraries():
    names = ["mulan_dense.arff", "meka_bz2.arff.bz2", "fimi_plain.dat", "xc_header.txt"]
    code = (
        "import sys, labellattice as ll; [repr(ll.read(path)) for path in sys.argv[1:]];"
        "print({'polars', 'scipy', 'sklearn', 'matplotlib'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", code, *(INPUTS / name for name in names)]
    assert subprocess.run(command, capture_output=True, text=True).stdout == "set()\n"


@pytest.mark.parametrize(
    "text", ["3 4\n0 2\n1 3\n\n", "3\t4\r\n1 2\r\n4\r\n3\r\n", "3 9\n0 2\n1\n5\n\n\n"]
)
def test_a_first_line_of_sizes_above_lists_of_ids_gets_a_warning(text, read):
    with pytest.warns(ll.LabelLatticeWarning, match="line 1.*rows and labels.*delete that line"):
        kept = read("ids.txt", text)
    assert rows_of(read("ids.txt", text.partition("\n")[2])) == rows_of(kept)[1:]


@pytest.mark.parametrize(
    "text", ["2 4\n0 2\n1\n3\n", "4 5\n0 2\n1\n3\n", "3 4\n0 4\n1\n2\n", "0 1\n", "1 2\n\n"]
)
def test_a_first_row_of_two_ids_that_are_not_the_sizes_is_just_a_row(text, read):
    assert read("ids.dat", text).n_rows == text.count("\n")
