"""The text that commands take and give: wildcards, UTF-8, and characters that do harm."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

import labellattice as ll

NAMES = ["red\x1b[31m", "csi\x9b2J\x7f\u202e\u2067", "end\ufffe\uffff", "海é"]
CONTROLS = "[\0-\x09\x0b-\x1f\x7f-\x9f\u202e\u2067]"
FILE = "a\x1b[1m\ufffe.arff" if sys.platform == "linux" else "a.arff"


@pytest.fixture(autouse=True)
def _inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    random = np.random.default_rng(0)
    Y = random.random((40, 4)) < 0.5
    Y[:, 1] |= Y[:, 0]
    data = ll.Dataset(ll.Context(Y, label_names=NAMES), X=random.random((40, 2)))
    ll.write(data, FILE)
    ll.write(data, "b.arff")


@pytest.mark.parametrize(
    "arguments",
    [
        *("concepts", "concepts --json", "describe", "describe b.arff", "smet", "smet b.arff"),
        *("lattice", "lattice --json", "split", "relabel", "convert -o c.dat", "report b.arff"),
        "compare b.arff --methods br,cc --folds 2 --progress",
        *("rules", "rules --basis", "rules --exceptions --min-confidence 0.6", "rules --json"),
    ],
)
def test_no_control_character_reaches_a_terminal(arguments, cli, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    status, out, err = cli(*arguments.split(), FILE)
    assert status == 0
    assert not re.search(CONTROLS, out + err)
    if arguments == "concepts --json":
        assert max((json.loads(line)["intent"] for line in out.splitlines()), key=len) == NAMES


def test_a_pipe_gets_the_names_as_they_are(cli):
    assert "|".join(NAMES) in cli("concepts", FILE).out


@pytest.mark.filterwarnings("ignore:Glyph")
@pytest.mark.parametrize(
    "arguments",
    [
        *("describe", "describe b.arff", "smet", "smet b.arff", "lattice", "split", "relabel"),
        "compare b.arff --methods br,cc --folds 2",
    ],
)
def test_svg_is_well_formed(arguments, cli):
    assert cli(*arguments.split(), FILE, "--plot", "a.svg").status == 0
    assert ElementTree.parse("a.svg").getroot().tag.endswith("svg")


@pytest.mark.parametrize("files", [[FILE], [FILE, "b.arff"]], ids=len)
def test_the_report_has_only_characters_that_xml_allows(files, cli):
    assert cli("report", *files).status == 0
    page = Path("report.html").read_text("utf-8")
    assert r"\ufffe" in page
    assert not re.search(f"{CONTROLS}|[\ufffe\uffff]", page)


@pytest.mark.filterwarnings("ignore:Glyph")
@pytest.mark.skipif(sys.platform != "linux", reason="Other systems take only Unicode in names")
@pytest.mark.parametrize("arguments", ["describe --plot a.svg", "report", "convert -o c.arff"])
def test_a_file_name_that_is_not_utf8(arguments, cli):
    name = os.fsdecode(b"caf\xe9.arff")
    os.rename("b.arff", name)
    assert cli(*arguments.split(), name).status == 0


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [("smet", "Δ"), ("concepts", "海é"), ("concepts --json", "海é"), ("convert -o c.dat", "海é")],
)
def test_output_is_utf8_under_any_code_page(arguments, expected):
    command = [sys.executable, "-m", "labellattice", *arguments.split(), "b.arff"]
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    run = subprocess.run(command, capture_output=True, env=environment, check=True)
    assert expected in (run.stdout + run.stderr).decode()


def test_wildcards_that_no_shell_has_expanded(cli):
    os.mkdir("[old]")
    for name in ("x2", "x1", "x10"):
        Path(f"[old]/{name}.csv").write_text("id,tags\nbay,sea*sun\n")
    options = ("--tag-separator", "*", "--json")
    described = json.loads(cli("describe", "[old]/x?.csv", *options).out)
    assert [each["name"] for each in described["datasets"]] == ["x1", "x2"]
    converted = json.loads(cli("convert", "[old]/*.csv", "all.csv", *options).out)
    assert (converted["rows"], converted["labels"]) == (3, 2)
    assert cli("report", "*.arff").status == 0
    assert "*.xlsx: there is no such file" in cli("count", "*.xlsx").err


def test_a_wildcard_never_gives_convert_its_output(cli):
    assert "one input and one output" in cli("convert", "*.arff").err
