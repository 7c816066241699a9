"""The `-o` that `rules` and `issues` share."""

import re
from pathlib import Path

import polars as pl
import pytest

import labellattice as ll

COMMANDS = ["issues", "rules", "rules --exceptions", "rules --basis"]
READERS = {
    "a.csv": lambda name: pl.read_csv(name, infer_schema=False),
    "a.tsv.gz": lambda name: pl.read_csv(name, separator="\t", infer_schema=False),
    "a.xlsx": lambda name: pl.read_excel(name, engine="openpyxl"),
}


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(cli, command, names, output):
    """On data in which the first two labels together mostly give the third."""
    rows = [[1, 1, 1]] * 19 + [[1, 1, 0]] + [[1, 0, 0], [0, 1, 0], [0, 0, 0]] * 10
    ll.write(ll.Context(rows, label_names=names), "in.parquet")
    return cli(*command.split(), "in.parquet", "-o", output)


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize(
    ("names", "separator"), [(["=1+1", "'@b, c", 'd"\ne'], "|"), (["a|b", "-c;d", "e\tf"], ",")]
)
def test_flat_files_give_the_labels_back(cli, command, names, separator):
    run(cli, command, names, "exact.parquet")
    exact = pl.read_parquet("exact.parquet").select(~pl.selectors.numeric())
    for file, read in READERS.items():
        status, _, err = run(cli, command, names, file)
        assert status == 0, err
        assert (f'"{separator}" joins' in err) == (separator != "|")
        for column in exact:
            cells = read(file)[column.name].to_list()
            if file != "a.xlsx":
                assert not any(cell.startswith(("=", "-", "@")) for cell in cells if cell)
                cells = [cell and re.sub("^'", "", cell) for cell in cells]
            if column.dtype == pl.List:
                cells = [cell.split(separator) if cell else [] for cell in cells]
            assert cells == column.to_list() != []


def test_a_list_is_spelt_as_the_intent_of_a_concept(cli):
    names, cells = ["=a|b", "c", "d"], {}
    for command, column in {"concepts": "intent", "rules": "premise", "issues": "labels"}.items():
        run(cli, command, names, "a.csv")
        cells[command] = pl.read_csv("a.csv")[column].to_list()
    assert all("'=a|b;c" in column for column in cells.values())


@pytest.mark.parametrize("command", ["issues", "rules"])
@pytest.mark.parametrize("name", ["", "|;,^~"])
def test_names_that_a_cell_would_lose_need_another_format(cli, command, name):
    status, _, err = run(cli, command, [name, "b", "c"], "a.csv")
    assert (status, Path("a.csv").exists()) == (2, False)
    assert "Write Parquet or JSON Lines" in err
    assert run(cli, command, [name, "b", "c"], "a.jsonl").status == 0
    assert [name, "b"] in pl.read_ndjson("a.jsonl").select(
        pl.selectors.list()
    ).to_series().to_list()


def test_concepts_warn_of_a_name_that_a_cell_would_lose(cli):
    for file, warns in {"a.csv": True, "a.jsonl": False}.items():
        status, _, err = run(cli, "concepts", ["", "b", "c"], file)
        assert (status, "Warning: A label has an empty name" in err) == (0, warns)
