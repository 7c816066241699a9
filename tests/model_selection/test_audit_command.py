import json
from pathlib import Path

import polars as pl
import pytest

from labellattice._cli.commands.audit import _part_names
from tests.data import files


def write(path, rows, tags=("sea", "sea|sun", "sun")):
    lines = [(f"p{row}", f"Post {row}", row // 3, tags[row % len(tags)]) for row in rows]
    pl.DataFrame(lines, ["id", "text", "site", "tags"], orient="row").write_csv(path)


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("train.csv", range(90))
    write("dev.csv", range(90, 120))
    write("test.csv", range(120, 150))


def test_a_clean_split_passes(cli):
    status, out, _ = cli(
        "audit", "dev.csv", "test.csv", "train.csv", "--strict", "--groups", "site"
    )
    assert status == 0
    assert 'part "train"' in out
    assert "none found" in out


@pytest.mark.parametrize(
    ("rows", "tags", "finding"),
    [
        (range(119, 150), ("sea", "sea|sun", "sun"), "Groups that are in more than one part"),
        (range(120, 150), ("sea",) * 14 + ("sun",), '"sun" is on 6.67% of part "test" and 66.7%'),
        (range(120, 122), ("sea",), 'could have had them: "sun"'),
    ],
)
def test_strict_fails_on_each_kind_of_problem(cli, rows, tags, finding):
    write("test.csv", rows, tags)
    arguments = "audit", "train.csv", "dev.csv", "test.csv", "--groups", "site"
    assert cli(*arguments).status == 0
    status, out, _ = cli(*arguments, "--strict", "--json")
    assert status == 1
    assert finding in json.loads(out)["problems"][0]


def test_json_a_plot_and_ignored_columns(cli):
    write("test.csv", range(88, 118))
    result = json.loads(cli("audit", "train.csv", "test.csv", "--json", "--plot", "a.svg").out)
    assert (result["format_version"], result["drift"]) == (1, [])
    assert result["compared_columns"] == ["id", "text"]
    assert [each["examples"] for each in result["repeats"]] == [
        ["p88", "p89"],
        ["Post 88", "Post 89"],
    ]
    assert "sun" in Path("a.svg").read_text("utf-8")
    assert "--ignore" in cli("audit", "train.csv", "test.csv").err
    ignored = "--ignore", "ID", "--ignore", "text"
    assert cli("audit", "train.csv", "test.csv", "--strict", *ignored).status == 0


def test_the_files_of_our_own_split_and_folds_pass(cli):
    cli("split", "train.csv", "--folds", 3, "--names", "fold0,fold1,fold2", "-o", "folds")
    result = json.loads(cli("audit", "folds/*.csv", "--json").out)
    assert (result["train"], result["problems"]) == (None, [])


def test_a_published_split_in_arff(cli):
    result = json.loads(cli("audit", *files("birds"), "--json").out)
    assert {part["part"]: part["rows"] for part in result["by_part"]} == {"train": 322, "test": 323}


def test_text_cannot_steer_the_terminal(cli):
    for name in ("a.csv", "b.csv"):
        Path(name).write_text(f"text,tags\n\x1b[2J{'long ' * 99},sea|sun\n{name},sea\n")
    out = cli("audit", "a.csv", "b.csv").out
    assert "\\x1b[2Jlong" in out
    assert out.count("long") < 12


@pytest.mark.parametrize(
    ("paths", "names"),
    [
        ("a/b-train.csv a/b-test.tsv.gz", "train test"),
        ("x/train/_annotations.coco.json x/valid/_annotations.coco.json", "train valid"),
        ("labels/train/ labels/val/", "train val"),
        ("posts.csv posts-new.csv", "posts posts-new"),
        ("posts.csv posts.tsv", "csv tsv"),
        ("raw/test.csv new/train.csv", "raw/test.csv new/train.csv"),
        ("v10/train.csv v2/train.csv", "v10 v2"),
        ("/a.csv b.csv", "/a.csv b.csv"),
    ],
)
def test_parts_are_named_by_what_tells_them_apart(paths, names):
    assert _part_names(paths.split()) == names.split()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("train.csv", "Give a file for each"),
        ("train.csv train.csv", "train.csv is given twice"),
        ("train.csv nowhere.csv", "nowhere.csv: there is no such file"),
        ("train.csv test.csv --groups sit", '"site"'),
        ("train.csv test.csv --ignore txt", '"text"'),
        ("wide.csv narrow.csv", 'are labels: "visits". Name the labels with'),
    ],
)
def test_bad_input(cli, arguments, message):
    Path("wide.csv").write_text("visits,sea,sun\n5,1,0\n0,1,1\n")
    Path("narrow.csv").write_text("visits,sea,sun\n1,1,0\n0,1,1\n")
    status, out, err = cli("audit", *arguments.split())
    assert (status, out) == (2, "")
    assert message in err


def test_split_warns_of_a_column_that_looks_like_a_group(cli):
    pl.read_csv("train.csv").with_columns(patient_id=pl.col("site") // 10 + 1).write_csv("x.csv")
    _, out, err = cli("split", "x.csv", "--folds", 5)
    assert '"patient_id" looks like a group, and 90 of 90 test rows' in err
    assert 'Column "patient_id" has 3 values in more than one part' in out
    assert "Warning" not in cli("split", "x.csv", "--groups", "patient_id").err
    _, out, err = cli("split", "x.csv", "--balance", "patient_id")
    assert "Warning" not in err
    assert "more than one part" not in out
