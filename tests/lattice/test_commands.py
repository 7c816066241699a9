import csv
import io
import json

import polars as pl
import pytest

import labellattice as ll
from tests.data import data_file


def tags_file(folder, rows):
    path = folder / "tags.jsonl"
    path.write_text("".join(json.dumps({"tags": row}) + "\n" for row in rows))
    return path


@pytest.fixture
def coast(tmp_path):
    return tags_file(tmp_path, [["sea", "sun"], ["sea", "sun", "wind"], ["fog", "sea"], []])


def from_csv(text):
    rows = csv.DictReader(io.StringIO(text))
    return [(r["intent"].split("|") if r["intent"] else [], int(r["support"])) for r in rows]


def from_json_lines(text):
    return [(row["intent"], row["support"]) for row in map(json.loads, text.splitlines())]


@pytest.mark.parametrize("min_support", [0, 2, 9])
def test_concepts_in_every_format(cli, coast, tmp_path, min_support):
    expected = ll.concept_lattice(ll.read(coast), min_support=min_support).to_frame()
    command = ("concepts", coast, "--min-support", min_support)
    for name in ("out.csv", "out.jsonl", "out.parquet"):
        assert cli(*command, "-o", tmp_path / name).status == 0
    stored = pl.read_parquet(tmp_path / "out.parquet")
    assert stored.schema == expected.schema
    for found in (
        stored.rows(),
        from_csv((tmp_path / "out.csv").read_text()),
        from_csv(cli(*command).out),
        from_json_lines((tmp_path / "out.jsonl").read_text()),
        from_json_lines(cli(*command, "--json").out),
    ):
        assert sorted(found) == sorted(expected.rows())


@pytest.mark.parametrize(
    ("options", "lines"),
    [
        ("--top 2", ["intent,support,stability", "sea,3,1", "sea|sun,2,1"]),
        ("--top 1 --by support --min-size 0", ["intent,support,stability", '"",4,1']),
        ("--top 1 --min-size 2 --extents", ["intent,support,stability,extent", "sea|sun,2,1,0|1"]),
        ("--top 3 --min-support 9", ["intent,support,stability"]),
        ("--min-size 1 --max-size 1 --extents", ["intent,support,extent", "sea,3,0|1|2"]),
        ("--maximal --min-support 50%", ["intent,support", "sea|sun,2"]),
        ("--min-size 9 --extents", ["intent,support,extent"]),
    ],
)
def test_chosen_concepts_in_every_format(cli, coast, tmp_path, options, lines):
    command = ("concepts", coast, *options.split())
    assert cli(*command).out.splitlines() == lines
    assert cli(*command, "-o", tmp_path / "out.parquet").status == 0
    stored = pl.read_parquet(tmp_path / "out.parquet")
    assert list(map(json.loads, cli(*command, "--json").out.splitlines())) == stored.to_dicts()
    joined = stored.with_columns(pl.selectors.list().cast(pl.List(pl.String)).list.join("|"))
    assert joined.write_csv().splitlines() == lines


def test_maximal_without_a_support_says_what_to_add(cli, coast):
    status, out, err = cli("concepts", coast, "--maximal")
    assert (status, from_csv(out)) == (0, [(["fog", "sea", "sun", "wind"], 0)])
    assert "--min-support 1" in err


def test_names_stay_text_and_apart_in_csv(cli, tmp_path):
    status, out, err = cli("concepts", tags_file(tmp_path, [["=1+1", 'a|"b"']]))
    assert (status, list(csv.reader(io.StringIO(out)))[1]) == (0, ['\'=1+1;a|"b"', "1"])
    assert '";" joins' in err


@pytest.mark.parametrize(
    ("arguments", "remedy"),
    [
        (["concepts", "-o", "out.txt"], ".parquet, .csv or .jsonl"),
        (["concepts", "-o", "out.csv", "--json"], "leave out --json"),
        (["concepts", "-o", "tags.jsonl"], "tags.jsonl"),
        (["concepts", "-o", "missing/out.parquet"], "folder exists"),
        (["concepts", "-o", "out.csv", "--top", "0"], "at least 1"),
        (["concepts", "--top", "3", "--by", "lift"], '"support"'),
        (["concepts", "--by", "support"], "Add --top"),
        (["concepts", "--top", "3", "--maximal"], "Leave one out"),
        (["concepts", "--min-size", "3", "--max-size", "2"], "no concept fits"),
        (["lattice", "--plot", "out.gif"], ".svg"),
        (["lattice", "--plot", "out.svg", "--dot", "out.svg"], "two outputs"),
        (["lattice", "--plot", "out.svg", "--dot", "out.dot", "--min-support", "9"], "Lower"),
        (["lattice", "--plot", "out.svg", "--plot-concepts", "401"], "--plot-concepts is 401"),
        (["lattice", "--plot-concepts", "3"], "Add --plot"),
        (["lattice", "--dot", "tags.jsonl"], "tags.jsonl"),
        (["lattice", "--dot", "out.dot", "--max-concepts", "3"], "--min-support 2"),
    ],
)
def test_a_refusal_changes_no_file(cli, coast, monkeypatch, arguments, remedy):
    monkeypatch.chdir(coast.parent)
    before = coast.read_bytes()
    status, out, err = cli(*arguments, coast)
    assert (status, out) == (2, "")
    assert remedy in err
    assert [path.read_bytes() for path in coast.parent.iterdir()] == [before]


def test_lattice_prints_draws_and_exports(cli, coast, tmp_path):
    plot, dot = tmp_path / "out.svg", tmp_path / "out.dot"
    found = json.loads(cli("lattice", coast, "--json", "--plot", plot, "--dot", dot).out)
    assert (found["concepts"], found["edges"], found["height"], found["width"]) == (6, 6, 3, 2)
    assert {"label": "wind", "implies": "sun", "support": 1} in found["implies"]
    assert ">wind<" in plot.read_text()
    assert dot.read_text() == ll.concept_lattice(ll.read(coast)).to_dot()
    assert "hypothesis" in found["hint"]
    assert "Implications" in cli("lattice", coast).out


def test_a_lattice_too_large_to_hold_is_still_drawn(cli, tmp_path):
    plot = tmp_path / "out.svg"
    status, out, _ = cli("lattice", data_file("cal500.arff"), "--max-concepts", 999, "--plot", plot)
    assert status == 0
    assert "more than 999 concepts" in out
    assert "iceberg" in plot.read_text()


def test_the_size_of_the_figure_can_be_chosen(cli, coast, tmp_path):
    plot = tmp_path / "out.svg"
    found = json.loads(cli("lattice", coast, "--plot", plot, "--plot-concepts", 3, "--json").out)
    assert found["concepts"] == 6
    assert "the 3 concepts with at least 2 rows" in plot.read_text()
