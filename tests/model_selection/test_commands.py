import json
import shutil
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import labellattice as ll
from tests.data import data_file

TAGS = ["sea", "sea|sun", "fog|sea", "sun"] * 10 + ["fog|sea|sun"]
POSTS = pl.DataFrame(
    {
        "id": [f"{row:03}" for row in range(41)],
        "text": [f'Post {row}, "quoted"\nand long' for row in range(41)],
        "author": [f"author {row // 3}" for row in range(41)],
        "tags": TAGS,
    }
)


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    POSTS.write_csv("posts.csv")


def table(path):
    return pl.read_csv(path, infer_schema=False)


def files():
    return {str(path): path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def test_parts_have_all_columns_and_the_audit_is_printed(cli):
    status, out, err = cli("split", "posts.csv")
    assert status == 0
    assert "Audit of the split" in out
    assert "Wrote 8 rows to posts-test.csv" in err
    assert pl.concat([table("posts-train.csv"), table("posts-test.csv")]).sort("id").equals(POSTS)


def test_the_command_gives_the_split_of_the_library(cli):
    options = "--sizes", "50%,0.25,5", "--names", "a,b,c", "--seed", 3, "-o", "new/parts"
    result = json.loads(cli("split", "posts.csv", *options, "--json").out)
    with pytest.warns(ll.LabelLatticeWarning, match='"author" looks like a group'):
        parts = ll.model_selection.split(ll.read("posts.csv"), [0.5, 0.25, 5], random_state=3)
    assert [Path(file).name for file in result["files"]] == [f"posts-{n}.csv" for n in "abc"]
    for file, rows, audited in zip(result["files"], parts, result["by_part"], strict=True):
        assert table(file).equals(POSTS[rows])
        assert audited["rows"] == len(rows)


def test_a_column_of_folds_with_groups(cli):
    assert cli("split", "posts.csv", "--folds", 3, "--groups", "author").status == 0
    written = table("posts-folds.csv")
    assert written.drop("fold").equals(POSTS)
    assert set(written["fold"]) == set("012")
    assert written.n_unique(["author", "fold"]) == POSTS["author"].n_unique()


def test_a_column_of_parts_marks_the_rows_left_out(cli):
    cli("split", "posts.csv", "--sizes", "20,10", "--column", "part", "-o", "marked.csv")
    assert dict(table("marked.csv")["part"].value_counts().rows()) == {"0": 20, "1": 10, "-1": 11}


def test_counts_that_look_like_percentages_get_a_warning(cli):
    assert "For shares" in cli("split", data_file("emotions.arff"), "--sizes", "80,20").err


def test_parquet_keeps_its_types(cli):
    posts = POSTS.with_columns(pl.col("tags").str.split("|"), day=pl.date(2024, 1, 2))
    posts.write_parquet("posts.parquet")
    assert cli("split", "posts.parquet", "-o", "out.parquet").status == 0
    halves = [pl.read_parquet(f"out-{name}.parquet") for name in ("train", "test")]
    assert pl.concat(halves).sort("id").equals(posts)


def test_arff_reads_back_with_its_features(cli):
    source = data_file("emotions.arff")
    assert cli("split", source, "--plot", "audit.svg").status == 0
    whole, test = ll.read(source), ll.read("emotions-test.arff")
    rows = ll.model_selection.split(whole, [0.8, 0.2], random_state=0)[1]
    assert test.context == whole.take(rows).context
    assert np.array_equal(test.X, whole.X[rows])
    assert "angry-aggresive" in Path("audit.svg").read_text("utf-8")


def test_a_format_without_columns_gets_a_file_for_each_fold(cli):
    Path("baskets.dat").write_text("1 2\n2 3\n" * 3)
    assert cli("split", "baskets.dat", "--folds", 3).status == 0
    assert [len(ll.read(f"baskets-fold{fold}.dat")) for fold in range(3)] == [2, 2, 2]


def test_relabel_changes_only_the_rare_rows(cli):
    status, out, _ = cli("relabel", "posts.csv", "--plot", "moves.png")
    written = table("posts-relabelled.csv")
    assert status == 0
    assert "1 of 41" in out
    assert written.drop("tags").equals(POSTS.drop("tags"))
    assert written["tags"].to_list() in ([*TAGS[:40], new] for new in ("sea|sun", "fog|sea"))
    assert Path("moves.png").stat().st_size > 0


def test_relabel_warns_of_lost_labels(cli):
    arguments = data_file("enron.arff"), "--threshold", 4, "-o", "new.arff", "--json"
    _, out, err = cli("relabel", *arguments)
    assert "erased 29" in err
    assert len(json.loads(out)["labels_lost"]) == 29
    assert ll.describe(ll.read("new.arff")).n_labelsets == json.loads(out)["n_labelsets_after"]


def test_files_with_made_up_names_are_replaced_only_by_force(cli):
    Path("posts-test.csv").write_text("published")
    before = files()
    assert "--force" in cli("split", "posts.csv").err
    assert files() == before
    assert cli("split", "posts.csv", "--force").status == 0
    assert len(table("posts-test.csv")) == 8


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("split posts.csv --folds 3 -o posts.csv --force", "overwrite the input"),
        ("split posts-test.csv -o posts.csv --force", "overwrite the input"),
        ("relabel posts.csv -o ./posts.csv", "overwrite the input"),
        ("relabel posts.csv --threshold 10", "Give at most 9"),
        ("relabel posts.csv --weights even", 'one of "uniform", "frequency"'),
        ("split posts.csv --folds 42", "at most 41 folds"),
        ("split posts.csv --folds 1", "at least 2"),
        ("split posts.csv --folds 15 --groups author", "14 groups"),
        ("split posts.csv --folds 3 --sizes 5", "Choose one"),
        ("split posts.csv --folds 3 --column text", "already"),
        ("split posts.csv --sizes 80,20", "100 rows, but the data has 41"),
        ("split posts.csv --sizes half", "such as 80%,20%"),
        ("split posts.csv --groups autor", '"author"'),
        ("split posts.csv --names a,A", "2 different names"),
        ("split posts.csv --names a,b/c", "2 different names"),
        ("split posts.csv --plot audit.bmp", ".svg"),
        ("split posts.csv --plot missing/audit.svg", "folder exists"),
        ("relabel posts.csv --plot missing/moves.svg", "folder exists"),
        ("relabel posts.csv -o out.svg --plot ./out.svg", "two outputs"),
        ("split posts.csv -o posts.csv/parts", "Cannot make the folder"),
    ],
)
def test_bad_input_writes_nothing(cli, arguments, message):
    shutil.copy("posts.csv", "posts-test.csv")
    if "overwrite" not in message:
        Path("posts-test.csv").unlink()
    before = files()
    status, out, err = cli(*arguments.split())
    assert (status, out) == (2, "")
    assert message in err
    assert files() == before


def test_a_column_of_two_groups_is_not_taken_for_a_label(cli):
    rows = np.arange(12)
    pl.DataFrame({"site": rows // 6, "sea": rows % 2, "sun": rows % 3 // 2}).write_csv("sites.csv")
    result = json.loads(cli("split", "sites.csv", "--groups", "site", "--json").out)
    assert [row["label"] for row in result["by_label"]] == ["sea", "sun"]
    assert table("sites-test.csv")["site"].n_unique() == 1


@pytest.mark.parametrize("folder", ["parts.d/", "v1.2", ".parts", "runs.old/first"])
def test_a_folder_may_have_a_dot_in_its_name(cli, folder):
    assert cli("split", "posts.csv", "-o", folder).status == 0
    assert len(table(Path(folder, "posts-test.csv"))) == 8


@pytest.mark.parametrize("command", ["split", "relabel -o emotions-test.arff"])
def test_a_label_file_is_replaced_only_by_force(cli, command):
    Path("emotions-test.xml").write_text("mine")
    arguments = *command.split(), data_file("emotions.arff")
    assert "emotions-test.xml exists" in cli(*arguments).err
    assert Path("emotions-test.xml").read_text() == "mine"
    assert cli(*arguments, "--force").status == 0
