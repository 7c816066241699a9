"""Reading: against liac-arff, at scale, and from a cold start."""

import bz2

import numpy as np
import polars as pl
import pytest

import labellattice as ll
from benches.measure import run_python
from tests import data as public

N_ROWS, N_LABELS, TAGS_A_ROW = 1_000_000, 30_000, 5

# The first, small file takes the imports and the start of Polars' threads out of the time.
TIMED_READ = """
import sys, time, labellattice as ll
ll.read(sys.argv[1])
start = time.perf_counter()
data = ll.read(sys.argv[2])
print(len(data), data.context.n_labels, time.perf_counter() - start)
"""


@pytest.mark.parametrize("name", ["delicious", "imdb"])
def test_arff_with_features(name, race, tmp_path):
    arff = pytest.importorskip("arff")
    (path,) = public.files(name)
    if path.suffix == ".bz2":
        (tmp_path / path.stem).write_bytes(bz2.decompress(path.read_bytes()))
    else:
        # liac-arff refuses the bare backslash and apostrophe in one name.
        for file in (path, path.with_suffix(".xml")):
            (tmp_path / file.name).write_bytes(file.read_bytes().replace(b"\\'", b"_"))
    (path,) = tmp_path.glob("*.arff")

    def ours():
        data = ll.read(path)
        return data.X.nnz + data.context.to_sparse().nnz

    def peer():
        with path.open(encoding="utf-8") as file:
            return arff.load(file, encode_nominal=True, return_type=arff.LOD)["data"]

    n_values, rows = race(f"read {name} with X / liac-arff", ours, peer, peer_rounds=2)
    assert n_values == sum(value != 0 for row in rows for value in row.values())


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
    record(f"read 1,000,000 rows of {suffix}: peak", peak, "MB")
    detail = f"{long:.3g} s against {short:.3g} s"
    record(f"read 1,000,000 rows of {suffix} / 100,000", long / short, detail=detail)


def test_start_and_read(record):
    (path,) = public.files("delicious")
    code = "import sys, labellattice._cli, labellattice as ll; ll.read(sys.argv[1])"
    best = min(run_python("-c", code, path) for _ in range(5))
    record(
        "start and read delicious",
        best.seconds,
        "s",
        detail=f"{best.megabytes:.0f} MB",
    )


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
    record("read absurd headers and ids: peak", run.megabytes, "MB", detail=detail)
