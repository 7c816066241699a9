"""The report against the count, and on data that is large, dense or wide."""

import pytest

from benches.measure import run_python
from tests.data import data_file

LARGE = """
import sys, time, numpy as np, labellattice as ll
labels = {}
start = time.perf_counter()
page = ll.report(labels).to_html()
print(time.perf_counter() - start, len(page.encode()) / 1e6, "Concepts, estimated" in page)
"""
# Each text is on two rows, and each author on ten.
WITH_COLUMNS = """ll.datasets.make_tags(10**6, 30_000, cardinality=5, random_state=0).to_sparse()
import polars as pl
row = pl.int_range(10**6)
tags = pl.Series(labels.tolil().rows.tolist()).cast(pl.List(pl.String))
table = pl.select(tags=tags, text=pl.format("this is comment {}", row // 2), author=row // 10)
labels = ll.read(table, label_columns="tags")"""


def test_delicious_against_count(record, tmp_path):
    file, page = data_file("delicious.arff"), tmp_path / "report.html"
    counts, reports = [], []
    for _ in range(3):
        counts.append(run_python("-m", "labellattice", "count", file).seconds)
        reports.append(run_python("-m", "labellattice", "report", file, "-o", page).seconds)
    detail = f"{min(reports):.3g} s against {min(counts):.3g} s"
    record("Report time over count time, delicious", min(reports) / min(counts), detail=detail)
    record("`labellattice report delicious.arff`", min(reports), "s")
    record("Size of that report", page.stat().st_size / 1e6, "MB")


def test_the_explorer_alone(record, tmp_path):
    file, page = data_file("delicious.arff"), tmp_path / "lattice.html"
    run = run_python("-m", "labellattice", "lattice", file, "--plot", page)
    detail = f"page {page.stat().st_size / 1e6:.2f} MB"
    record("`labellattice lattice delicious.arff --plot out.html`", run.seconds, "s", detail=detail)


@pytest.mark.parametrize(
    ("case", "code"),
    [
        ("chess", None),
        (
            "1,000,000 × 30,000",
            "ll.datasets.make_tags(10**6, 30_000, cardinality=5, random_state=0)",
        ),
        (
            "1,000 × 30,000, 10% of cells set",
            "np.random.default_rng(0).random((1000, 30_000)) < 0.1",
        ),
        ("1,000,000 × 30,000 with texts and authors", WITH_COLUMNS),
    ],
    ids=["dense", "large", "wide", "columns"],
)
def test_it_ends(record, case, code):
    run = run_python("-c", LARGE.format(code or f"ll.read({str(data_file('chess.dat'))!r})"))
    seconds, size, estimated = run.out.split()
    count = "estimated" if estimated == "True" else "exact"
    detail = f"page {float(size):.2f} MB, peak {run.megabytes:,.0f} MB, count {count}"
    record(f"Report, {case}", float(seconds), "s", detail=detail)
