"""Commands name their own flags, and print JSON without holding all of it."""

import io
import json
import pkgutil
import re
import sys

import polars as pl
import pytest

import labellattice as ll
from labellattice._cli import commands, output, presets
from labellattice._cli.flags import with_flags


@pytest.fixture(autouse=True)
def _inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ll.write([{"sea", "sun"}, {"sea", "sun"}, {"fog"}], "a.cxt")


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("rules --max-rules 0 --min-support 1", "than --max-rules 0. Raise --min-support or"),
        ("rules --basis --max-rules 0", "or raise --max-rules."),
        ("rules --max-premise 0", "Error: --max-premise is 0."),
        ("rules --min-confidence 90", "Error: --min-confidence is 90"),
        ("count -j 0", "Error: --jobs is 0."),
        ("relabel --seed -1", "'--seed'"),
        (f"relabel --seed {2**64}", "Error: --seed is"),
        ("convert -o b.unknown", "give format (--to)"),
        ("convert -o b.csv --to unknown", 'format (--to) is "unknown"'),
    ],
)
def test_errors_name_the_flags(cli, arguments, expected):
    status, _, err = cli(*arguments.split(), "a.cxt")
    assert status == 2
    assert expected in err


@pytest.mark.parametrize(
    "message",
    [
        'There is no label "a max_rules b".',
        "max_rules.csv: line 1",
        "max_rules: this folder is empty.",
        "Cannot write max_rules/a.csv or b/max_rules there.",
        "Raise max_rules (--max-rules).",
        "Raise min_support.",
    ],
)
def test_users_text_and_options_without_a_flag_stay(message):
    assert with_flags(message, {"--max-rules"}) == message


def test_one_row_is_not_plural(cli):
    ll.write([{"sea"}], "b.cxt")
    assert "Wrote 1 row with 1 label to" in cli("convert", "b.cxt", "b.arff").err
    ll.write([{"sea"}], "b.csv", form="tags")
    assert "Wrote 1 row to" in cli("split", "b.csv", "--sizes", "100%", "--column", "part").err
    pl.DataFrame({"sea": [0.9]}).write_csv("scores.csv")
    assert "for 1 row to" in cli("evaluate", "b.csv", "scores.csv", "-o", "c.csv").err
    assert "1 concept, counted" in cli("count", "b.csv", "--estimate").err


def test_compare_reads_standard_input(cli, monkeypatch):
    lines = [f"{row},{'sea|sun' if row % 2 else 'fog'}" for row in range(12)]
    monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(["depth,tags", *lines])))
    status, out, _ = cli("compare", "-", "--methods", "br,cc", "--folds", 2)
    assert status == 0
    assert "ranked by jaccard over 2 folds" in out

    monkeypatch.setattr("sys.stdin", io.StringIO("id,tags\na,sea|sun\nb,fog\n"))
    assert "Error: stdin: it has labels but no features" in cli("compare", "-").err


def test_the_help_of_compare_explains_every_method(cli):
    explained = re.findall(r"(?m)^    ([a-z]+)  +\w", cli("compare", "--help").out)
    assert explained == list(presets._METHODS)


def test_the_help_gives_each_command_a_whole_line(cli, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    lines = cli("--help").out.partition("Commands:\n")[2].splitlines()
    assert len(lines) == len(list(pkgutil.iter_modules(commands.__path__)))
    assert all(line.endswith(".") and not line.endswith("...") for line in lines)


def test_a_rough_estimate_advises_only_flags_that_exist(cli, monkeypatch):
    monkeypatch.setattr("labellattice._counting.estimate._DEFAULT_BUDGET", 0)
    ll.write(ll.datasets.contranominal_scale(200), "b.cxt")
    err = cli("count", "b.cxt", "--estimate", "--min-support", 2).err
    assert "raise --min-support or, in Python, call estimate_concepts" in err


@pytest.mark.parametrize("n_lines", [0, 1, 2, 5])
def test_json_is_printed_in_pieces_as_one_object(n_lines, monkeypatch, capsys):
    monkeypatch.setattr(output, "_LINES_AT_ONCE", 2)
    lines = [{"labels": ["a\n]", "é"][:at], "at": at} for at in range(n_lines)]
    rest = {"inner": {"a": [1, None]}, "none": []}
    pieces, write = [], sys.stdout.write
    monkeypatch.setattr(sys.stdout, "write", lambda text: pieces.append(text) or write(text))
    output.print_json({"table": pl.DataFrame(lines), **rest})
    expected = json.dumps({"format_version": 1, "table": lines, **rest}, indent=2)
    assert capsys.readouterr().out == expected + "\n"
    assert max(piece.count('"at"') for piece in pieces) <= 2
