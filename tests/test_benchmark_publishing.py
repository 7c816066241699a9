"""A run's figures reach the pages, and a partial run is not passed off as a whole one."""

import csv
import re
import shutil
import subprocess
import sys

import pytest

from benches import publish
from benches.results import FILES, ROOT, Figure, append, read

RUN = {
    **{"date": "2030-01-02", "commit": "abc1234", "system": "Linux x86_64", "cpu": "Abacus"},
    **{"cores": 2, "cpu_path": "portable", "versions": {"pyfim": "6.28"}},
}
PAGE = """Before.
<!-- run -->
<!-- end -->
<!-- ratios: counting -->
| Stale |
<!-- end -->
Between.
<!-- figures: report counting -->
<!-- end -->
After.
"""


def ratio(data, value, **fields):
    return Figure("counting", "Counting", value, "×", data, "pyfim", **fields)


@pytest.fixture
def page(tmp_path):
    (tmp_path / "page.md").write_text(PAGE, "utf-8")
    return tmp_path / "page.md"


def save_run(page, figures, *, without=""):
    """Each file has one case, and the first has all the figures."""
    append(path := page.with_name("bench.jsonl"), run=RUN)
    for file in FILES:
        append(path, file=file.name, cases=[case := f"{file.name}::test"])
        if file.name != without:
            append(path, case=case, figures=[f._asdict() for f in figures if file == FILES[0]])
    return path


def published(page, *options):
    publish.main(
        [f"--results={page.with_name('bench.jsonl')}", f"--folder={page.parent}", *options]
    )
    return " ".join(page.read_text("utf-8").split())


def test_tables_give_ranges_and_the_csv_file_every_figure(page):
    figures = [
        *(ratio("a", 4), ratio("b", 0.5), ratio("c", 1200, is_lower_bound=True), ratio("d", 2)),
        Figure("counting", "Wait", 3, "s", "slow"),
        Figure("counting", "Wait", 1, "s", "quick"),
        Figure("report", "Report", 3.21, "s", detail="90 MB"),
        Figure("report", "Aside", 7, "s", on_page=False),
    ]
    save_run(page, figures)
    text = published(page)
    assert "| Counting | pyfim | 4 | 0.50 (b) | 3.0 | over 1,200 (c) |" in text
    assert "| Report | 3.2 s | 90 MB | | Wait | 1.00 to 3.0 s | median 2.0 of 2 cases" in text
    assert re.fullmatch("Before.*2030-01-02.*abc1234.*Abacus.*pyfim 6.28.*Between.*After.", text)
    assert not re.search("Stale|Aside|incomplete|later", text)
    assert published(page) == text
    rows = csv.DictReader(page.with_name("figures.csv").read_text("utf-8").splitlines())
    assert [(r["data"], float(r["value"])) for r in rows] == [(f.data, f.value) for f in figures]


def test_a_median_above_a_stopped_peer_is_a_lower_bound(page):
    save_run(page, [ratio("a", 2, is_lower_bound=True), ratio("b", 3), ratio("c", 9)])
    assert "| over 2.0 (a) | over 3.0 |" in published(page)


def test_a_partial_run_is_refused_or_named_as_one(page):
    path = save_run(page, [ratio("a", 2)], without="bench_rules.py")
    with pytest.raises(SystemExit, match=r"bench_rules\.py::test"):
        published(page)
    assert page.read_text("utf-8") == PAGE
    assert "incomplete.** The tables lack `bench_rules.py::test`" in published(page, "--incomplete")

    append(path, run=RUN | {"commit": "def5678"})
    append(path, case="bench_rules.py::test", figures=[])
    assert "A later run added 1, on 2030-01-02 at commit def5678." in published(page)


def test_a_file_that_never_started_is_missing(tmp_path):
    append(tmp_path / "bench.jsonl", run=RUN)
    assert read(tmp_path / "bench.jsonl").missing() == [file.name for file in FILES]


def test_figures_without_a_place_are_refused(page):
    save_run(page, [Figure("rules", "Rules", 1, "s")])
    with pytest.raises(SystemExit, match="<!-- figures: rules -->"):
        published(page)
    assert page.read_text("utf-8") == PAGE


def test_the_manual_marks_a_place_for_every_area():
    text = "".join(page.read_text("utf-8") for page in ROOT.glob("docs/benchmarks/*.md"))
    marked = {area for match in publish.MARKED.finditer(text) for area in match[3].split()}
    assert marked == {file.stem.removeprefix("bench_") for file in FILES}


CASES = """
import os, pytest

def test_passes(record):
    record("Kept", 1)

def test_fails(record):
    record("Wrong", 1)
    assert False

def test_skips():
    pytest.skip()

def test_crashes():
    os._exit(1)
"""


@pytest.mark.slow
def test_only_cases_that_pass_are_saved_and_a_crash_keeps_them(tmp_path):
    shutil.copy(ROOT / "benches" / "conftest.py", tmp_path)
    (tmp_path / "bench_made.py").write_text(CASES)
    append(path := tmp_path / "bench.jsonl", run=RUN)
    command = [sys.executable, "-m", "pytest", tmp_path / "bench_made.py", f"--results={path}"]
    for _ in range(2):
        subprocess.run(command, cwd=ROOT, capture_output=True)
        append(path, run=RUN)
    results = read(path)
    assert len(results.cases["bench_made.py"]) == 4
    assert list(results.passed.values()) == [(0, [Figure("made", "Kept", 1, "×")])]
