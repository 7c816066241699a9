"""The scripts in examples/ run as a user runs them, and their results are checked afresh."""

import ast
import json
import os
import re
import subprocess
import sys
from collections import Counter

import numpy as np
import polars as pl
import pytest

import labellattice as ll
from tests.data import ROOT, data_file

EXAMPLES = ROOT / "examples"


@pytest.fixture
def run(tmp_path):
    """Run a script. Returns what it printed and the one folder that it may write to."""

    def run_script(name, *arguments, warning=None):
        home = tmp_path / "run"
        home.mkdir()
        settings = {"TMPDIR": str(home), "PYTHONUTF8": "1", "PYTHONDONTWRITEBYTECODE": "1"}
        done = subprocess.run(
            [sys.executable, EXAMPLES / name, *arguments],
            cwd=home,
            env=os.environ | settings,
            capture_output=True,
            encoding="utf-8",
        )
        assert done.returncode == 0, done.stderr
        warnings = re.findall(r"Warning: (.*)", done.stderr)
        assert bool(warnings) == bool(warning), done.stderr
        assert all(each.startswith(warning) for each in warnings), done.stderr
        assert ("made-up data" in done.stdout) == (not arguments)
        (folder,) = home.iterdir()
        return done.stdout, folder

    return run_script


def figures(caption, out):
    return [float(found) for found in re.findall(rf"{caption}: ([0-9.]+)", out)]


def json_lines(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


@pytest.mark.parametrize("script", sorted(EXAMPLES.glob("*.py")), ids=lambda path: path.name)
def test_a_script_is_listed_and_uses_only_public_names(script):
    assert f"`{script.name}`" in (EXAMPLES / "README.md").read_text("utf-8")
    for node in ast.walk(ast.parse(script.read_text("utf-8"))):
        if isinstance(node, ast.Attribute | ast.alias | ast.ImportFrom):
            name = getattr(node, "attr", None) or getattr(node, "name", None) or node.module
            assert not re.search(r"(^|\.)_", name)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("tag_texts.py tiny.csv", "too few"),
        ("group_patients.py tiny.csv --groups text", "too few"),
        ("basket_rules.py absent.csv", "no such file"),
        ("split_detections.py absent.json", "no such file"),
        ("use_own_scores.py absent.csv tiny.csv", "no such file"),
        ("use_own_scores.py tiny.csv absent.csv", "Cannot read absent.csv"),
    ],
)
@pytest.mark.slow
def test_bad_input_gives_a_message_and_no_traceback(arguments, message, tmp_path):
    (tmp_path / "tiny.csv").write_text("text,tags\nhigh tide,sea|sun\ncalm,sea\nhot,sun\n")
    name, *rest = arguments.split()
    done = subprocess.run(
        [sys.executable, "-B", EXAMPLES / name, *rest],
        cwd=tmp_path,
        env=os.environ | {"TMPDIR": str(tmp_path), "PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 1
    assert message in done.stderr
    assert "Traceback" not in done.stderr


def check_tagger(out, folder, path, least_gain):
    data, lines = ll.read(path), json_lines(folder / "predictions.jsonl")
    pairs = [(set(data.intent([line["row"]])), set(line["tags"])) for line in lines]
    f1 = np.mean([2 * len(true & found) / (len(true) + len(found)) for true, found in pairs])
    assert figures("tuned rule", out) == [pytest.approx(f1, abs=0.001)]
    assert f1 > figures("cut at 0.5", out)[0] + least_gain

    tested = Counter(line["text"] for line in lines)
    everywhere = Counter(data.column("text"))
    assert all(everywhere[text] == count for text, count in tested.items())
    assert len(lines) == pytest.approx(0.2 * data.n_rows, abs=2)


def test_texts(run):
    out, folder = run("tag_texts.py")
    check_tagger(out, folder, folder / "tickets.csv", least_gain=0.01)


@pytest.mark.slow
def test_texts_of_cooking(run):
    path = data_file("users/cooking.txt.gz")
    check_tagger(*run("tag_texts.py", path), path, least_gain=0.1)


def check_detections(out, folder, n_images):
    train, test = (
        json.loads(next(folder.glob(f"*-{part}.json")).read_text("utf-8"))
        for part in ("train", "test")
    )
    assert len({image["id"] for image in train["images"] + test["images"]}) == n_images
    assert len(test["images"]) == n_images / 5

    tested = Counter(box["category_id"] for box in test["annotations"])
    totals = tested + Counter(box["category_id"] for box in train["annotations"])
    points = 100 * np.mean([abs(tested[name] / total - 0.2) for name, total in totals.items()])
    assert figures("balanced split", out) == [pytest.approx(points, abs=0.051)]
    assert points < figures("random split", out)[0] / 2
    assert "none found" in out


def test_detections(run):
    check_detections(*run("split_detections.py"), n_images=300)


@pytest.mark.slow
def test_detections_of_taco(run):
    check_detections(*run("split_detections.py", data_file("users/taco.json.gz")), n_images=1500)


def test_patients(run):
    out, folder = run("group_patients.py")
    scans = pl.read_csv(folder / "scans.csv").hstack(pl.read_csv(folder / "folds.csv"))
    assert scans.n_unique(["patient", "fold"]) == scans["patient"].n_unique()
    assert scans["fold"].value_counts()["count"].to_list() == [120] * 5
    assert "patient" not in re.search("Features: .*", out)[0]

    leaked_by_row, leaked_by_group = figures("more than one fold", out)
    assert leaked_by_row > 100
    assert leaked_by_group == 0
    flattered, honest = np.reshape(figures("ROC AUC", out), (2, 3)).mean(axis=1)
    assert 0.6 < honest < flattered - 0.1


def test_a_patient_s_number_is_no_feature_in_any_case_of_its_name(run, tmp_path):
    lines = [f"{row // 2 + 7},{row % 9 + 20},{row % 2},{row % 3 % 2}" for row in range(20)]
    (tmp_path / "scans.csv").write_text("\n".join(["Patient,age,cough,fever", *lines]))
    out, _ = run("group_patients.py", tmp_path / "scans.csv")
    assert "Features: age\n" in out


@pytest.mark.slow
def test_the_unknown_cells_of_tox21_are_balanced(run):
    path = data_file("users/tox21.csv.gz")
    _, folder = run("group_patients.py", path, "--groups", "mol_id")
    assays = pl.read_csv(path).drop("mol_id", "smiles")
    folds = pl.read_csv(folder / "folds.csv")["fold"]
    for cells in (pl.all().is_null(), pl.all() == 1):
        counts = assays.group_by(folds).agg(cells.sum()).drop("fold").to_numpy()
        assert counts.shape == (5, 12)
        assert np.abs(counts / counts.mean(axis=0) - 1).max() < 0.05


def check_baskets(out, folder, path):
    lines = path.read_text("utf-8").splitlines()
    baskets = [{item.strip() for item in line.split(",")} for line in lines]
    support, items = re.search(r"together\n +(\d+)  (.*)", out).groups()
    assert int(support) == sum(basket >= set(items.split(" + ")) for basket in baskets)

    # A rule's confidence in all the baskets lies between those in the two parts.
    rules = [rule for rule in json_lines(folder / "rules.jsonl") if rule["held_out"] is not None]
    for rule in rules[:20]:
        hits = [rule["conclusion"] in items for items in baskets if items >= set(rule["premise"])]
        low, high = sorted([rule["confidence"], rule["held_out"]])
        assert low - 1e-9 <= np.mean(hits) <= high + 1e-9
    return {(*rule["premise"], rule["conclusion"]): rule for rule in rules}


def test_baskets(run):
    out, folder = run("basket_rules.py")
    rules = check_baskets(out, folder, folder / "baskets.csv")
    assert rules["pasta", "basil"]["held_out"] == pytest.approx(0.8, abs=0.1)
    assert ("pasta", "jam") not in rules


def test_items_that_no_basket_has_together_are_not_listed(run, tmp_path):
    (tmp_path / "baskets.csv").write_text("tea,milk\ntea\njam,tea,rye\n")
    out, _ = run("basket_rules.py", tmp_path / "baskets.csv")
    assert re.findall(r"(\d+)  (.* \+ .*)", out) == [("1", "jam + rye + tea"), ("1", "milk + tea")]


@pytest.mark.slow
def test_baskets_of_groceries(run):
    path = data_file("users/groceries.csv")
    out, folder = run("basket_rules.py", path)
    rules = check_baskets(out, folder, path).values()
    assert "9,835 baskets, 169 items" in out
    assert np.mean([rule["confidence"] - rule["held_out"] for rule in rules]) > 0


def test_scores(run):
    out, folder = run("use_own_scores.py")
    assert figures("tuned rule", out)[0] > figures("cut at 0.5", out)[0] + 0.1
    first = json_lines(folder / "review.jsonl")[:10]
    assert sum(line["row"] < 10 and line["add"] == "sea" for line in first) >= 7


@pytest.mark.slow
def test_scores_for_cooking(run, tmp_path):
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline

    data = ll.read(data_file("users/cooking.txt.gz"))
    train, rest = data.take(range(13_000)), data.take(range(13_000, data.n_rows))
    model = make_pipeline(TfidfVectorizer(), ll.classifiers.Logistic(C=10))
    scores = model.fit(train.column("text"), train).predict_proba(rest.column("text"))
    # The file of tags lacks many labels that have a column of scores.
    ll.write([rest.intent([row]) for row in range(rest.n_rows)], tmp_path / "labels.jsonl")
    pl.DataFrame(scores, schema=data.label_names, orient="row").write_csv(tmp_path / "scores.csv")

    files = tmp_path / "labels.jsonl", tmp_path / "scores.csv"
    out, folder = run("use_own_scores.py", *files, warning="No row has the labels")
    assert figures("tuned rule", out)[0] > figures("cut at 0.5", out)[0] + 0.1
    assert len(json_lines(folder / "review.jsonl")) == rest.n_rows
