"""Several files as one data set, and `Dataset` itself."""

import io
import pickle

import numpy as np
import pytest

import labellattice as ll
from tests.io.helpers import INPUTS, rows_of


def arff(attributes, rows):
    return (
        "@relation 'a: -C 2'\n"
        + "".join(f"@attribute {a}\n" for a in attributes)
        + f"@data\n{rows}"
    )


def test_arff_labels_features_and_values_are_matched_by_name(file):
    train = arff(["sea {0,1}", "sun {0,1}", "x real", "k {a,b,c}"], "1,0,5,a\n")
    test = arff(["sun {0,1}", "sea {1,0}", "k {d,a}", "x real"], "1,0,d,6\n0,1,a,7\n")
    data = ll.read([file("coast-train.arff", train), file("coast-test.arff", test)])
    assert (data.name, rows_of(data)) == ("coast", [["sea"], ["sun"], ["sea"]])
    assert data.feature_names == ("x", "k=a", "k=b", "k=c", "k=d")
    assert data.X.tolist() == [[5, 1, 0, 0, 0], [6, 0, 0, 0, 1], [7, 1, 0, 0, 0]]


def test_labels_stack_even_where_features_do_not(file):
    first = file("a.arff", arff(["sea {0,1}", "sun {0,1}", "x real"], "1,0,5\n"))
    second = file("b.arff", arff(["sea {0,1}", "fog {0,1}", "y real"], "0,1,5\n"))
    with pytest.warns(ll.LabelLatticeWarning, match="does not declare the labels"):
        data = ll.read([first, second])
    assert rows_of(data) == [["sea"], ["fog"]]
    with pytest.raises(ll.InputError, match='not all files have "x", "y"'):
        _ = data.X


def test_libsvm_features_keep_their_ids(file):
    data = ll.read([file("a.svm", "10 1:5\n"), file("b.svm", "2 0:6 2:7\n")])
    assert (data.label_names, data.n_features) == (("2", "10"), 3)
    assert data.X.toarray().tolist() == [[0, 5, 0], [6, 0, 7]]


def test_tables_share_one_reading_of_their_columns(file):
    data = ll.read(
        [file("a.csv", "n,sea,sun\n1,1,0\n"), file("b.csv", "sun;sea;n\n1;0;2\n1;1;3\n")]
    )
    assert (rows_of(data), data.X.tolist()) == ([["sea"], ["sun"], ["sea", "sun"]], [[1], [2], [3]])
    with pytest.raises(ll.InputError, match=r"b\.csv: line 3"):
        ll.read([file("a.csv", "sea,sun\n1,0\n"), file("b.csv", "sea,sun\n0,1\n0,?\n")])
    with pytest.warns(ll.LabelLatticeWarning, match="lacks the columns"):
        data = ll.read([file("a.csv", "sea,sun\n1,0\n"), file("b.csv", "sea,fog\n0,1\n")])
    assert rows_of(data) == [["sea"], ["fog"]]


def test_files_in_the_long_form_share_no_row(file):
    paths = [file("a.csv", "id,label\n1,sea\n1,sun\n"), file("b.csv", "id,label\n1,fog\n")]
    assert rows_of(ll.read(paths)) == [["sea", "sun"], ["fog"]]


def test_formats_mix(file):
    data = ll.read([INPUTS / "mulan_dense.arff", file("a.csv", "y,x,tags\n8,9,fog|sea\n")])
    assert (rows_of(data)[-1], data.X[-1].tolist()) == (["sea", "fog"], [9, 8])


def test_take_and_pickle():
    data = ll.read(INPUTS / "arff_sparse.arff")
    part = pickle.loads(pickle.dumps(data.take([2, 0]).take([True, False])))
    assert (rows_of(part), part.X.toarray().tolist()) == ([["sun", "fog"]], [[0, 2]])
    assert data.take([]).X.shape == (0, 2)
    with pytest.raises(AttributeError):
        data.X = None
    with pytest.raises(ValueError, match="read-only"):
        data.Y[0] = 0


def test_a_dataset_from_memory_checks_and_copies_its_features():
    X = np.array([[1.0], [2.0]])
    data = ll.Dataset([{"a"}, {"b"}], X=X, feature_names=["depth"])
    X[0] = 9
    assert (data.X.tolist(), data.feature_names) == ([[1], [2]], ("depth",))
    for options in ({"X": [[1]]}, {"X": [["a"], ["b"]]}, {"X": X, "feature_names": ["a", "b"]}):
        with pytest.raises(ll.InputError):
            ll.Dataset([{"a"}, {"b"}], **options)


def test_a_piped_part_that_lacks_a_label_is_named(file, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO(arff(["sea {0,1}", "sun {0,1}"], "1,0\n")))
    other = file("b.arff", arff(["sea {0,1}", "fog {0,1}"], "0,1\n"))
    with pytest.warns(ll.LabelLatticeWarning) as caught:
        assert rows_of(ll.read(["-", other])) == [["sea"], ["fog"]]
    assert str(caught[0].message).startswith('stdin does not declare the labels "fog"')
