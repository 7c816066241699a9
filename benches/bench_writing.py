"""Writing: against other writers that are given the same data set.

Our time also includes working out what the file does not hold, and flushing it to the disk, which
no peer does. The two files must hold the same values.
"""

import warnings

import arff
import numpy as np
import polars as pl
import pytest
from scipy import sparse
from sklearn.datasets import dump_svmlight_file, load_svmlight_file

import labellattice as ll
from tests import data as public

# Small and dense, many labels, and many sparse features.
some_data_sets = pytest.mark.parametrize("name", ["emotions", "yeast", "cal500", "enron", "bibtex"])


def write(data, path, **options):
    with warnings.catch_warnings(action="ignore", category=ll.LabelLatticeWarning):
        ll.write(data, path, **options)


def frame_of(data):
    X = data.X.toarray() if sparse.issparse(data.X) else data.X
    whole = (np.round(X) == X).all()
    features = pl.DataFrame(X.astype(np.int64) if whole else X, data.feature_names, orient="row")
    return features.hstack(pl.DataFrame(data.Y, data.label_names, orient="row"))


@some_data_sets
@pytest.mark.parametrize("title", ["CSV", "Parquet"])
def test_table(name, title, race, tmp_path):
    suffix = title.lower()
    data, ours, theirs = public.load(name), tmp_path / f"a.{suffix}", tmp_path / f"b.{suffix}"
    peers = {"Polars": lambda: getattr(frame_of(data), f"write_{suffix}")(theirs)}
    race(f"Writing {title}", name, lambda: write(data, ours, form="indicators"), peers, rounds=3)
    read = getattr(pl, f"read_{suffix}")
    assert np.array_equal(read(ours).to_numpy(), read(theirs).to_numpy())


@some_data_sets
def test_libsvm(name, race, tmp_path):
    data, ours, theirs = public.load(name), tmp_path / "a.svm", str(tmp_path / "b.svm")
    options = {"multilabel": True, "zero_based": False}
    peers = {
        "scikit-learn": lambda: dump_svmlight_file(data.X, data.to_sparse(), theirs, **options)
    }
    race("Writing libsvm", name, lambda: write(data, ours), peers, rounds=3)
    (X, ids), (their_X, their_ids) = (load_svmlight_file(p, **options) for p in (ours, theirs))
    assert ids == their_ids
    assert abs(X - their_X).max() < 1e-9


@some_data_sets
def test_arff(name, race, tmp_path):
    data, ours, theirs = public.load(name), tmp_path / "a.arff", tmp_path / "b.arff"

    def by_liac():
        names = (*data.label_names, *data.feature_names)
        if sparse.issparse(data.X):
            rows = sparse.coo_matrix(sparse.hstack([data.to_sparse(), data.X], format="csr"))
        else:
            rows = np.hstack([data.Y, data.X]).tolist()
        attributes = [(each, "NUMERIC") for each in names]
        theirs.write_text(arff.dumps({"relation": name, "attributes": attributes, "data": rows}))

    race("Writing ARFF", name, lambda: write(data, ours), {"liac-arff": by_liac}, rounds=3)
    first, second = (ll.read(path, label_columns=data.n_labels) for path in (ours, theirs))
    assert first.context == second.context
    assert abs(first.X - second.X).max() == 0


def test_size_of_arff_with_many_tags(record, tmp_path):
    random = np.random.default_rng(0)
    rows = [{f"tag{at}" for at in row} for row in random.integers(3000, size=(30_000, 3))]
    data = ll.Dataset(rows, X=random.integers(1000, size=(len(rows), 1)))
    write(data, tmp_path / "a.csv", form="tags")
    write(ll.read(tmp_path / "a.csv"), tmp_path / "a.arff")
    table, converted = ((tmp_path / name).stat().st_size / 1e6 for name in ("a.csv", "a.arff"))
    detail = f"from {table:.2f} MB of CSV; dense rows would take 180 MB"
    record("ARFF of 3,000 tags and one feature", converted, "MB", detail=detail, on_page=False)
