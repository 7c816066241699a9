"""`labellattice rules`."""

import json
from pathlib import Path

import polars as pl
import pytest

import labellattice as ll
from labellattice._rules import exceptions

ROWS = [{"=dog", "pet"}] * 19 + [{"=dog"}] + [{"a|b", "pet"}] * 10 + [{"wolf"}] * 10
PETS = ll.Context(ROWS, row_names=[f"@{at}" for at in range(len(ROWS))])


@pytest.fixture(autouse=True)
def _inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ll.write(PETS, "pets.cxt")


@pytest.mark.parametrize(
    ("arguments", "options"),
    [
        ("", {}),
        ("--min-support 30% --max-premise 1", {"min_support": 12, "max_premise": 1}),
        (
            "--min-confidence 0 --conclusion a|b --conclusion =dog",
            {"min_confidence": 0, "conclusions": ["a|b", "=dog"]},
        ),
        ("--basis", {}),
        ("--basis --min-support 1", {"min_support": 1}),
    ],
)
def test_every_output_has_the_table_of_the_function(arguments, options, cli):
    if "--basis" in arguments:
        expected = ll.canonical_basis(PETS, **options).to_dicts()
    else:
        expected = ll.association_rules(PETS, **options).table.to_dicts()
    assert expected
    command = ["rules", "pets.cxt", *arguments.split()]
    assert json.loads(cli(*command, "--json").out)["rules"] == expected
    for file, read in {"a.parquet": pl.read_parquet, "a.jsonl": pl.read_ndjson}.items():
        assert cli(*command, "-o", file)[:2] == (0, "")
        assert read(file).to_dicts() == expected


def test_csv_keeps_labels_apart_and_as_text(cli):
    assert '";" joins' in cli("rules", "pets.cxt", "--basis", "-o", "a.csv").err
    lines = Path("a.csv").read_text().splitlines()
    assert lines[:3] == ["premise,conclusion,support", "a|b,pet,10", "'=dog;wolf,a|b;pet,0"]


def test_exceptions_name_their_rows(cli, monkeypatch):
    cli("rules", "pets.cxt", "--exceptions", "-o", "a.csv")
    assert pl.read_csv("a.csv").drop("lift").rows() == [(19, "'@19", "'=dog", "pet", 19, 0.95)]
    assert "@19" in cli("rules", "pets.cxt", "--exceptions").out
    none = cli("rules", "pets.cxt", "--exceptions", "--min-confidence", "1", "--json")
    assert json.loads(none.out)["exceptions"] == []
    monkeypatch.setattr(exceptions, "MAX_EXCEPTIONS", 0)
    assert "Raise --min-confidence" in cli("rules", "pets.cxt", "--exceptions").err


@pytest.mark.parametrize("mode", ["", "--basis", "--exceptions"])
def test_no_rule_is_a_result(mode, cli):
    command = ["rules", "pets.cxt", "--min-support", "99", *mode.split()]
    assert ["rules", "0"] in map(str.split, cli(*command).out.splitlines())
    assert cli(*command, "-o", "a.csv").status == 0
    assert pl.read_csv("a.csv").is_empty()


def test_a_premise_on_no_row_is_printed_briefly(cli):
    words = " ".join(cli("rules", "pets.cxt", "--basis").out.split())
    assert "{a|b} {pet} 10 {=dog, wolf} {every other label} 0" in words


def test_long_lists_of_a_basis_are_printed_briefly(cli):
    names = [f"n{at:02}" for at in range(50)]
    ll.write(ll.Context([names, names[:8], names[:6]]), "long.cxt")
    words = " ".join(cli("rules", "long.cxt", "--basis").out.split())
    six = ", ".join(names[:6])
    assert f"{{}} {{{six}}} 3 " in words
    assert f"{{{six}, and 1 more}} {{n06, n07, n09, n10, n11, n12, and 37 more}} 1" in words


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--min-confidence 90", "from 0 to 1"),
        ("--min-support 0.5", "such as 5%"),
        ("--conclusion pte", 'The nearest names are "pet"'),
        ("--basis --max-premise 2", "Drop either"),
        ("--basis --exceptions", "Drop either"),
        ("--max-rules 1 -o a.csv", "more rules than --max-rules 1"),
        ("-o a.txt", "End its name in .csv"),
    ],
)
def test_bad_options_are_explained(arguments, message, cli):
    status, out, err = cli("rules", "pets.cxt", *arguments.split())
    assert (status, out) == (2, "")
    assert message in err
    assert [path.name for path in Path().iterdir()] == ["pets.cxt"]


def test_the_input_is_never_replaced(cli):
    Path("tags.csv").write_text(content := "id,tags\na,x|y\nb,y\n")
    assert cli("rules", "tags.csv", "-o", "tags.csv").status == 2
    assert Path("tags.csv").read_text() == content
