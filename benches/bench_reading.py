"""Reading: against the quickest other readers, at scale, and from a cold start.

Our time for ARFF covers two passes over the text. The first checks every value and stores only the
labels, and the second builds `X`. liac-arff is the only peer that reads the header and checks the
values against it; the others parse the lines after `@data`. SciPy's `loadarff` is left out: it
reads no sparse file, and is slower than liac-arff on cal500, emotions and yeast.

The libsvm and CSV files are written from the data sets, and the CSV files have only the labels.
"""

import bz2
import gzip
import json
import re

import arff
import numpy as np
import polars as pl
import pytest
from scipy import sparse
from sklearn.datasets import dump_svmlight_file, load_svmlight_file

import labellattice as ll
from benches.baselines import reading as baseline
from benches.measure import run_python
from tests import data as public

DECOMPRESS = {".bz2": bz2.decompress, ".gz": gzip.decompress}
N_ROWS, N_LABELS, TAGS_A_ROW = 1_000_000, 30_000, 5

# The first, small file takes the imports and the start of Polars' threads out of the time.
TIMED_READ = """
import sys, time, labellattice as ll
ll.read(sys.argv[1])
start = time.perf_counter()
data = ll.read(sys.argv[2])
print(len(data), data.context.n_labels, time.perf_counter() - start)
"""


every_data_set = pytest.mark.parametrize("name", public.MULTILABEL)


def read_whole(path):
    """`read` leaves the features for later, so ask for them."""
    data = ll.read(path)
    return data, data.X, data.to_sparse()


def plain_arff(name, folder):
    """The data set's first file, uncompressed, with its XML file if it has one."""
    source, path = public.files(name)[0], folder / "data.arff"
    copies = {path: source}
    for labels in source.parent.glob(re.sub(r"-(train|sparse)$", "", source.stem) + ".xml"):
        copies[path.with_suffix(".xml")] = labels
    for copy, file in copies.items():
        text = DECOMPRESS.get(file.suffix, bytes)(file.read_bytes())
        # liac-arff refuses the bare backslash and apostrophe in one name of delicious.
        copy.write_bytes(text.replace(b"\\'", b"_") if name == "delicious" else text)
    return path


def column_sums(table, positions):
    """The sums of some columns, from whatever a peer returns."""
    if sparse.issparse(table):
        return table.sum(axis=0)[positions]
    if not isinstance(table, list):
        return pl.DataFrame(table)[:, positions].to_numpy().astype(float).sum(axis=0)
    if isinstance(table[0], list):
        return np.array(table, dtype=object)[:, positions].astype(float).sum(axis=0)
    cells = np.array([cell for row in table for cell in row.items()], dtype=float)
    return np.bincount(cells[:, 0].astype(int), cells[:, 1], max(positions) + 1)[positions]


@every_data_set
def test_arff(name, race, tmp_path):
    path = plain_arff(name, tmp_path)
    with path.open(encoding="utf-8") as file:
        attributes = arff.load(file, return_type=arff.DENSE_GEN)["attributes"]
    is_sparse = baseline.arff_body(path).startswith(b"{")
    peers = {"liac-arff": lambda: baseline.arff_by_liac(path, is_sparse)}
    if is_sparse:
        peers["NumPy"] = lambda: baseline.sparse_arff_by_numpy(path, len(attributes))
    else:
        peers["Polars"] = lambda: baseline.dense_arff_by_polars(path)
        peers["PyArrow"] = lambda: baseline.dense_arff_by_pyarrow(path)
    work = f"Reading {'sparse' if is_sparse else 'dense'} ARFF"
    (data, X, Y), tables = race(work, name, lambda: read_whole(path), peers)

    sums = dict(zip(data.feature_names, X.sum(axis=0), strict=True))
    sums |= zip(data.label_names, Y.sum(axis=0), strict=True)
    shared = {
        at: sums[column]
        for at, (column, kind) in enumerate(attributes)
        if column in sums and kind in ("NUMERIC", "REAL", "INTEGER", ["0", "1"])
    }
    assert len(shared) >= data.n_labels
    for table in tables:
        np.testing.assert_allclose(column_sums(table, [*shared]), [*shared.values()], atol=1e-6)


@every_data_set
def test_libsvm(name, race, tmp_path):
    data, path = public.load(name), tmp_path / "data.svm"
    dump_svmlight_file(data.X, data.to_sparse(), str(path), multilabel=True)
    peers = {"scikit-learn": lambda: load_svmlight_file(path, multilabel=True, zero_based=True)}
    (_, X, Y), [(their_X, rows)] = race("Reading libsvm", name, lambda: read_whole(path), peers)
    assert (sparse.csr_array(X) != sparse.csr_array(their_X)).nnz == 0
    assert np.diff(Y.indptr).tolist() == [len(row) for row in rows]


@every_data_set
def test_csv_of_indicators(name, race, tmp_path):
    cells, path = public.load(name).Y, tmp_path / "data.csv"
    pl.DataFrame(cells, orient="row").write_csv(path)
    peers = {"Polars": lambda: pl.read_csv(path).to_numpy()}
    ours, [theirs] = race("Reading CSV of 0/1 columns", name, lambda: ll.read(path).Y, peers)
    assert np.array_equal(ours, theirs)


@every_data_set
def test_csv_of_tags(name, race, tmp_path):
    rows, path = public.load(name).Y, tmp_path / "data.csv"
    tags = ["|".join(f"tag{label}" for label in row.nonzero()[0]) or None for row in rows]
    pl.DataFrame({"tags": tags}).with_row_index("id").write_csv(path)
    options = {"label_columns": ["tags"], "tag_separator": "|", "id_column": "id"}
    peers = {"Polars": lambda: baseline.tags_by_polars(path)}
    ours, [(cells, names)] = race(
        "Reading CSV of tags", name, lambda: ll.read(path, **options), peers
    )
    assert np.array_equal(ours.select(names.to_list()).Y, cells.toarray())


def tag_file(folder, suffix, n_rows):
    ids = np.random.default_rng(0).integers(N_LABELS, size=(n_rows, TAGS_A_ROW))
    frame = pl.DataFrame(ids).with_row_index("id")
    tags = pl.exclude("id").cast(pl.String)
    path = folder / f"{n_rows}.{suffix}"
    if suffix == "csv":
        names = "row" + pl.col("id").cast(pl.String)
        frame.select(id=names, tags="tag" + pl.concat_str(tags, separator="|tag")).write_csv(path)
    else:
        rows = frame.select(pl.concat_str(tags, separator=",") + " 1:0.5 7:1")
        rows.write_csv(path, include_header=False, quote_style="never")
    return path


@pytest.mark.parametrize("suffix", ["csv", "svm"])
def test_a_million_rows(suffix, record, tmp_path):
    small, tenth, whole = (tag_file(tmp_path, suffix, n) for n in (100, N_ROWS // 10, N_ROWS))
    runs = {
        path: [run_python("-c", TIMED_READ, small, path) for _ in range(2)]
        for path in (tenth, whole)
    }
    assert runs[whole][0].out.split()[:2] == [str(N_ROWS), str(N_LABELS)]
    short, long = (min(float(run.out.split()[2]) for run in each) for each in runs.values())
    peak = max(run.megabytes for run in runs[whole])
    detail = f"{peak:,.0f} MB; a tenth of the rows takes {short:.2g} s"
    record(f"Reading 1,000,000 rows, `.{suffix}`", long, "s", detail=detail)


def coco_file(folder, n_images):
    """Eight boxes an image, each with an outline of 16 points."""
    random = np.random.default_rng(0)
    images = [{"id": at, "file_name": f"{at}.jpg", "width": 640} for at in range(n_images)]
    categories = [{"id": at, "name": f"class {at}"} for at in range(80)]
    outline = random.uniform(0, 640, 32).round(2).tolist()
    shape = json.dumps({"segmentation": [outline], "area": 9.5, "bbox": outline[:4]})[1:]
    pairs = random.integers((n_images, 80), size=(8 * n_images, 2)).tolist()
    boxes = ", ".join(
        f'{{"id": {at}, "image_id": {image}, "category_id": {category}, {shape}'
        for at, (image, category) in enumerate(pairs)
    )
    path = folder / f"{n_images}.json"
    lists = json.dumps({"images": images, "categories": categories})[:-1]
    path.write_text(f'{lists}, "annotations": [{boxes}]}}')
    return path


def test_coco(record, tmp_path):
    """We drop each outline as soon as it is parsed, and never turn its points into floats."""
    small, tenth, whole = (coco_file(tmp_path, n) for n in (10, 10_000, 100_000))
    runs = [run_python("-c", TIMED_READ, small, path) for path in (tenth, whole)]
    assert runs[1].out.split()[:2] == ["100000", "80"]
    short, long = (float(run.out.split()[2]) for run in runs)
    peer = run_python("-c", "import json, sys; json.load(open(sys.argv[1]))", whole)
    detail = f"{runs[1].megabytes:,.0f} MB; `json.load` alone takes "
    detail += f"{peer.seconds:.0f} s and {peer.megabytes:,.0f} MB"
    size = whole.stat().st_size / 1e6
    record(f"Reading COCO, 800,000 boxes in {size:.0f} MB", long, "s", detail=detail)
    detail = f"{runs[0].megabytes:,.0f} MB"
    record("Reading COCO, 80,000 boxes", short, "s", detail=detail, on_page=False)


def test_start_and_read(record):
    (path,) = public.files("delicious")
    code = "import sys, labellattice._cli, labellattice as ll; ll.read(sys.argv[1])"
    best = min(run_python("-c", code, path) for _ in range(5))
    detail = f"{best.megabytes:.0f} MB"
    record("Starting Python and reading delicious", best.seconds, "s", detail=detail)


def test_absurd_headers(record, tmp_path):
    (tmp_path / "a.txt").write_text("4000000000 4000000000 4000000000\n1 1:1\n")
    (tmp_path / "a.cxt").write_text("B\n\n4000000000\n4000000000\n\na\n")
    (tmp_path / "a.svm").write_text("4000000000 1:1\n")
    code = """
import contextlib, sys, labellattice as ll
for path in sys.argv[1:]:
    with contextlib.suppress(ll.LabelLatticeError):
        ll.read(path)
"""
    run = run_python("-c", code, *tmp_path.iterdir())
    detail = f"{run.seconds:.2f} s"
    record("Reading absurd headers and ids", run.megabytes, "MB", detail=detail, on_page=False)


@pytest.mark.parametrize("form", ["indicators", "crosses", "parquet"])
def test_ten_thousand_columns(form, race, tmp_path):
    cells = (np.random.default_rng(0).random((50, 10_000)) < 0.1).astype(np.int8)
    frame, path = pl.DataFrame(cells, orient="row"), tmp_path / "wide.csv"
    if form == "parquet":
        frame.write_parquet(path := path.with_suffix(".parquet"))
    elif form == "crosses":
        header = ",".join(frame.columns)
        np.savetxt(path, np.where(cells, "x", ""), "%s", ",", header=header, comments="")
    else:
        frame.write_csv(path)
    parse = pl.read_parquet if form == "parquet" else pl.read_csv
    peers = {"Polars": lambda: parse(path).to_numpy()}
    ours, [theirs] = race("Reading 10,000 columns", form, lambda: ll.read(path).Y, peers)
    assert np.array_equal(ours, cells)
    assert np.array_equal(theirs == ("x" if form == "crosses" else 1), cells)
