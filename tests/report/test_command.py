import html
import json
import re
import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest

import labellattice as ll
from labellattice._cli.demo_data import demo_data
from tests.report.cases import CANARY, run, xrays

pytestmark = pytest.mark.filterwarnings("ignore::labellattice.LabelLatticeWarning")

TAGS = "title,tags\na,sea+sun\nb,sea+sun\nc,fog+sea\nd,fog\n"
OPTIONS = ("--label-columns", "tags", "--tag-separator", "+")


@pytest.fixture(autouse=True)
def _in_a_folder_with_tags(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("tags.csv").write_text(TAGS)


def test_it_writes_the_page_and_prints_the_findings(cli):
    status, out, err = cli("report", "tags.csv", *OPTIONS, "-o", "out.html")
    assert status == 0
    assert "3 labels have too few rows for 4 folds" in out
    assert "hapax" not in out
    assert "Wrote out.html" in err
    assert "2 rows are hapaxes (50%)" in Path("out.html").read_text("utf-8")


def test_a_name_that_it_makes_up_replaces_nothing(cli):
    Path("report.html").write_text("mine")
    assert "Wrote report-2.html" in cli("report", "tags.csv", *OPTIONS).err
    assert Path("report.html").read_text() == "mine"


def test_the_calls_of_a_comparison_read_the_files_as_the_command_did(cli):
    Path("other").mkdir()
    for name in ("it's.csv", "other/it's.csv"):
        Path(name).write_text(TAGS)
    status, out, _ = cli("report", "it's.csv", "other/it's.csv", "it's.csv", *OPTIONS, "--json")
    found = json.loads(out)["findings"]
    assert status == 0
    assert {each["dataset"] for each in found} == {None, "it's.csv", "other/it's.csv"}
    assert not list(Path().glob("*.html"))
    for each in found:
        names = run(each)
        labels = names.get("labels") or names["data_sets"]["it's.csv"]
        assert labels.label_names == ("fog", "sea", "sun")


@pytest.mark.parametrize(
    ("output", "message"),
    [
        ("tags.csv", "End its name in .html"),
        ("link.html", "would overwrite the input"),
        ("missing/out.html", "Cannot write"),
    ],
)
def test_a_bad_output_is_refused(cli, output, message):
    Path("link.html").hardlink_to("tags.csv")
    status, out, err = cli("report", "tags.csv", *OPTIONS, "-o", output)
    assert (status, out) == (2, "")
    assert message in err
    assert Path("tags.csv").read_text() == Path("link.html").read_text() == TAGS


def test_the_demo_writes_a_report_on_its_data_and_replaces_nothing(cli):
    Path("labellattice-demo.html").write_text("mine")
    result = json.loads(cli("demo", "--json").out)
    assert result["report"] == "labellattice-demo-2.html"
    assert Path("labellattice-demo.html").read_text() == "mine"
    page = Path(result["report"]).read_text("utf-8")
    assert f"{result['concepts']:,} concepts" in page
    setup = re.search(r"<code>(import labellattice.*?)</code>", page, re.S)[1]
    labels = run({"setup": html.unescape(setup), "call": ""})["labels"]
    assert labels == demo_data()


def test_the_calls_read_with_every_option_and_keep_the_columns(cli):
    table = xrays().with_columns(pl.col("Finding Labels").str.replace_all("|", "+", literal=True))
    table.write_csv("x.csv", separator=";")
    names = ",".join(reversed(ll.read(xrays()).label_names))
    options = ("--label-columns", "Finding Labels", "--tag-separator", "+", "--delimiter", ";")
    out = cli("report", "x.csv", *options, "--label-names", names, "--json").out
    found = json.loads(out)["findings"]
    assert [each["topic"] for each in found[:2]] == ["groups", "catch-all"]
    assert found[1]["first_rows"] == [5, 40]
    for each in found:
        labels = run(each)["labels"]
        assert ",".join(labels.label_names) == names
        assert "Patient ID" in labels.column_names
    assert CANARY not in out


def test_the_calls_read_a_folder(cli):
    Path("shards").mkdir()
    for name in ("a.csv", "b.csv"):
        Path("shards", name).write_text(TAGS)
    found = json.loads(cli("report", "shards", *OPTIONS, "--json").out)["findings"]
    assert len(run(found[0])["labels"]) == 8


def test_it_finds_suspect_rows_without_the_heavy_libraries():
    Path("tags.csv").write_text(
        "title,tags\n" + "a,sea+sun\n" * 1000 + "b,fog+ice\n" * 1000 + "c,sea\n"
    )
    code = """
import atexit, sys
from labellattice._cli import main
heavy = {"sklearn", "pandas", "scipy.stats", "matplotlib.axes"}
atexit.register(lambda: print(sorted(heavy & set(sys.modules))))
main()
"""
    command = [sys.executable, "-c", code, "report", "tags.csv", *OPTIONS]
    out = subprocess.run(command, capture_output=True, text=True).stdout
    assert "1 row may have a wrong or missing label" in out
    assert out.endswith("\n[]\n")
