"""`labellattice issues`."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import labellattice as ll

ROWS = [("beach|sea", "Waves on the sand")] * 30 + [("hill|snow", "A white slope")] * 30
ROWS += [("beach", "=A day\x1b by\nthe sea")]
PHOTOS = pl.DataFrame(
    [(f"p{at}", tags, "me", text) for at, (tags, text) in enumerate(ROWS)],
    schema=["id", "tags", "owner", "caption"],
    orient="row",
)
READ = ("photos.csv", "--label-columns", "tags")


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    PHOTOS.write_csv("photos.csv")


def listed(cli, *arguments):
    status, out, err = cli("issues", *arguments, "--json")
    assert status == 0, err
    return json.loads(out)["issues"]


def test_it_shows_what_a_person_needs_to_judge(cli):
    status, out, _ = cli("issues", *READ)
    title, first, *others = out.split("\n\n")
    assert (status, len(others)) == (0, 19)
    assert title.startswith("The most suspect rows, 20 of 61")
    heading, *lines = first.splitlines()
    assert heading.startswith("Row 60 (p60), score ")
    assert heading.endswith(': add "sea"')
    assert lines == ["  labels  {beach}", r"  text    =A day\x1b by the sea"]


@pytest.mark.parametrize(
    ("spoilt", "edit"),
    [("1 2 3 4", 'remove "4"'), ("1 2 4", 'replace "4" with "3"'), ("", 'add "7"')],
)
def test_rows_without_names_or_text(cli, spoilt, edit):
    Path("a.dat").write_text(f"7\n{spoilt}\n" + "1 2 3\n4 5 6\n7\n" * 30)
    heading, labels = cli("issues", "a.dat", "--top", 1).out.splitlines()[2:]
    assert heading.startswith("Row 1, score ")
    assert heading.endswith(edit)
    assert labels == f"  labels  {{{spoilt.replace(' ', ', ')}}}"


def test_the_json_is_the_result_of_the_function(cli):
    data = ll.read("photos.csv", label_columns="tags")
    found = pl.DataFrame(listed(cli, *READ, "--top", 99, "--seed", 4, "--text", "owner"))
    expected = ll.find_label_issues(data, random_state=4)
    assert found.select(expected.columns).rows() == expected.rows()
    assert found["labels"].list.join("|").to_list() == PHOTOS["tags"].gather(found["row"]).to_list()
    assert set(found["text"]) == {"me"}


def test_scores_are_matched_by_name_and_id(cli):
    data = ll.read("photos.csv", label_columns="tags")
    scores = pl.DataFrame(0.01 + 0.98 * data.Y, schema=data.label_names)
    scores[3, "snow"], scores[3, "hill"], scores[60, "sea"] = 0.999, 0.5, 0.0
    scores.with_columns(PHOTOS["id"])[::-1, ::-1].write_csv("scores.csv")
    expected = ll.find_label_issues(data, scores=scores, random_state=0).head(20)
    found = listed(cli, *READ, "--scores", "scores.csv")
    assert [each["score"] for each in found] == pytest.approx(expected["score"].to_list())
    assert [each["name"] for each in found] == [f"p{row}" for row in expected["row"]]


@pytest.mark.parametrize(
    ("name", "read", "labels", "text"),
    [
        ("a.csv", pl.read_csv, "beach", "'=A day"),
        ("a.tsv.gz", lambda name: pl.read_csv(name, separator="\t"), "beach", "'=A day"),
        ("a.xlsx", lambda name: pl.read_excel(name, engine="openpyxl"), "beach", "=A day"),
        ("a.parquet", pl.read_parquet, ["beach"], "=A day"),
        ("a.jsonl", pl.read_ndjson, ["beach"], "=A day"),
        ("a.json", pl.read_json, ["beach"], "=A day"),
    ],
)
def test_it_writes_every_row(cli, name, read, labels, text):
    status, out, err = cli("issues", *READ, "-o", name)
    assert (status, out) == (0, ""), err
    table = read(name)
    assert table.columns == ["row", "name", "score", "add", "remove", "labels", "text"]
    assert sorted(table["row"]) == list(range(61))
    assert table.select("name", "add", "remove", "labels").row(0) == ("p60", "sea", None, labels)
    assert table["text"][0].startswith(text)


@pytest.mark.parametrize(("top", "n_rows"), [(3, 3), (10**30, 61)])
def test_top_limits_the_file(cli, top, n_rows):
    cli("issues", *READ, "--top", top, "-o", "a.csv")
    assert pl.read_csv("a.csv").height == n_rows


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--scores", "short.npy"], "short.npy: The scores have 2 rows"),
        (["--scores", "none.npy"], "none.npy: there is no such file"),
        (["--scores", "zeros.csv", "-o", "zeros.csv"], "would overwrite the input"),
        (["-o", "photos.csv"], "would overwrite the input"),
        (["-o", "a.arff"], "End its name in .csv"),
        (["--text", "captoin"], '"caption"'),
        (["--top", 0], "--top"),
    ],
)
def test_bad_input(cli, arguments, message):
    np.save("short.npy", np.zeros((2, 4)))
    Path("zeros.csv").write_text("beach,sea,hill,snow\n" + "0,0,0,0\n" * len(ROWS))
    status, out, err = cli("issues", *READ, *arguments)
    assert (status, out) == (2, "")
    assert message in err


def test_the_search_loads_no_scikit_learn():
    code = (
        "import sys, labellattice as ll;"
        "ll.find_label_issues([[0, 1], [1, 1], [1, 0]], scores=[[0.2, 0.7]] * 3);"
        "assert 'sklearn' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_files_whose_features_differ_are_judged_by_their_labels(cli):
    for name in "fg":
        Path(f"{name}.arff").write_text(
            "@relation 'x: -C 2'\n@attribute a {0,1}\n@attribute b {0,1}\n"
            f"@attribute {name} numeric\n@data\n1,0,3\n1,1,2\n0,1,2\n"
        )
    assert sorted(issue["row"] for issue in listed(cli, "f.arff", "g.arff")) == list(range(6))
