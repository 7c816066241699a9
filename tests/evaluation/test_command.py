"""`labellattice evaluate`."""

import gzip
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import labellattice as ll
from tests.classifiers.test_score_decoder import NAMES, scored

S, Y = scored(40)
VALIDATION = scored(80, seed=5)
IDS = [f"day {row}" for row in range(40)]
TABLE = pd.DataFrame(S, columns=NAMES)
CSV = TABLE.to_csv(index=False)


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ll.write(ll.Context(Y, label_names=NAMES, row_names=IDS), "test.csv", form="tags")
    ll.write(ll.Context(VALIDATION[1], label_names=NAMES), "valid.csv")
    np.save("valid.npy", VALIDATION[0])
    TABLE.to_csv("scores.csv", index=False)


def save_text(name, text):
    Path(name).write_bytes(gzip.compress(text.encode()) if name.endswith("gz") else text.encode())


SAVERS = {
    "array.npy": lambda name: np.save(name, S.astype(np.float32)),
    "bare.csv": lambda name: np.savetxt(name, S, delimiter=","),
    "bare.txt": lambda name: np.savetxt(name, S),
    "numbered.csv": lambda name: pd.DataFrame(S).to_csv(name, index=False),
    "numbered-index.csv": pd.DataFrame(S).to_csv,
    "index.csv": TABLE[NAMES[::-1]].to_csv,
    "excel.csv": lambda name: TABLE.to_csv(
        name, sep=";", decimal=",", index=False, encoding="utf-8-sig", lineterminator="\r\n"
    ),
    "tabs.tsv.gz": lambda name: save_text(name, TABLE.to_csv(sep="\t", index=False) + "\n"),
    "gaps.csv": lambda name: save_text(name, CSV.replace("\n", "\n\n,,,,,\n", 3) + " \n"),
    "mac.csv": lambda name: save_text(name, CSV.replace("\n", "\r")),
    "title.csv": lambda name: save_text(name, f"Scores of run 7\n\n{CSV}"),
    "sep.csv": lambda name: save_text(name, f"sep=,\n{CSV}"),
    "commented.csv": lambda name: np.savetxt(name, S, delimiter=",", header=",".join(NAMES)),
    "shuffled.csv": lambda name: TABLE.assign(id=IDS)[::-1].to_csv(name, index=False),
    "shuffled-index.csv": TABLE.set_axis(IDS)[::-1].to_csv,
    "shuffled-index.parquet": TABLE.set_axis(IDS)[::-1].to_parquet,
    "shuffled-capitals.csv": TABLE.assign(ID=IDS)[::-1].to_csv,
    "shuffled.parquet": TABLE.assign(id=IDS).sample(frac=1, random_state=0).to_parquet,
}


@pytest.mark.parametrize("name", SAVERS)
def test_scores_as_users_save_them(cli, name):
    SAVERS[name](name)
    status, out, err = cli("evaluate", "test.csv", name, "--json")
    assert status == 0, err
    assert json.loads(out)["summary"] == pytest.approx(ll.evaluate(Y, S > 0.5, scores=S).summary)


@pytest.mark.parametrize("text", ["0,1\n1,0\n", "0,1\n0,1\n1,0\n", "thé,café\n.8,.1\n.3,.9\n"])
def test_two_rows_with_and_without_a_header(cli, text):
    Path("two.csv").write_text("café,thé\n0,1\n1,0\n", "cp1252")
    Path("scores.csv").write_text(text, "cp1252")
    status, out, err = cli("evaluate", "two.csv", "scores.csv", "--encoding", "cp1252", "--json")
    assert status == 0, err
    assert json.loads(out)["summary"]["subset_accuracy"] == 1


@pytest.mark.parametrize("metric", ["f1", "subset", "macro_f1"])
def test_tuning_and_writing(cli, metric):
    tuning = ["--tune", "valid.csv", "valid.npy", "--metric", metric, "--train", "valid.csv"]
    status, out, err = cli("evaluate", "test.csv", "scores.csv", *tuning, "-o", "p.csv", "--json")
    expected = ll.classifiers.ScoreDecoder(metric).fit(*VALIDATION).predict(S)
    assert status == 0, err
    assert ll.read("p.csv").context == ll.Context(expected, label_names=NAMES, row_names=IDS)
    result = json.loads(out)
    assert result["summary"] == pytest.approx(ll.evaluate(Y, expected, scores=S).summary)
    assert isinstance(result["unseen_labelsets"], list)


def test_the_test_labels_do_not_change_the_predictions(cli):
    ll.write(ll.Context(1 - Y, label_names=NAMES, row_names=IDS), "other.csv")
    for name in ("test", "other"):
        tuning = ["--tune", "valid.csv", "valid.npy", "--metric", "subset"]
        cli("evaluate", f"{name}.csv", "scores.csv", *tuning, "-o", f"{name}-predicted.csv")
    assert Path("test-predicted.csv").read_bytes() == Path("other-predicted.csv").read_bytes()


def test_a_column_of_both_files_tells_the_order_of_the_rows(cli):
    texts, parts = [f"It was {name}." for name in IDS], ["a"] * 30 + ["b"] * 10
    truth = pd.DataFrame(Y, columns=NAMES).assign(text=texts, part=parts)
    truth.to_csv("truth.csv", index=False)
    TABLE.assign(part=parts, text=texts)[::-1].to_csv("moved.csv")
    _, out, _ = cli("evaluate", "truth.csv", "moved.csv", "--json")
    assert json.loads(out)["summary"] == pytest.approx(ll.evaluate(Y, S > 0.5, scores=S).summary)
    TABLE.assign(part=parts)[::-1].to_csv("moved.csv")
    assert '"part" shows that the rows' in cli("evaluate", "truth.csv", "moved.csv")[2]


def test_an_index_that_only_counts_the_rows_is_no_id(cli):
    pd.DataFrame(Y, columns=NAMES).assign(id=range(40)[::-1]).to_csv("truth.csv", index=False)
    TABLE.to_csv("counted.csv")
    _, out, _ = cli("evaluate", "truth.csv", "counted.csv", "--json")
    assert json.loads(out)["summary"] == pytest.approx(ll.evaluate(Y, S > 0.5, scores=S).summary)


@pytest.mark.parametrize(("metric", "has_empty_rows"), [("f1", False), ("subset", True)])
def test_the_empty_score_concerns_only_f1_and_jaccard(cli, metric, has_empty_rows):
    scores, truth = scored(80, empty=True)
    ll.write(ll.Context(truth, label_names=NAMES), "valid.csv")
    np.save("valid.npy", scores)
    files = ["valid.csv", "valid.npy"]
    cli("evaluate", *files, "--tune", *files, "--metric", metric, "--empty-score", 0, "-o", "p.csv")
    assert (ll.read("p.csv").Y.sum(axis=1) == 0).any() == has_empty_rows


def test_an_array_is_ambiguous_beside_a_table_in_another_order(cli):
    TABLE[NAMES[::-1]].to_csv("backwards.csv")
    np.save("backwards.npy", S[:, ::-1])
    for tested, tuned in (("backwards.csv", "backwards.npy"), ("backwards.npy", "backwards.csv")):
        status, _, err = cli("evaluate", "test.csv", tested, "--tune", "test.csv", tuned)
        assert status == 2
        assert "Give both a header" in err


def test_a_threshold_and_a_figure(cli):
    _, out, err = cli("evaluate", "test.csv", "scores.csv", "--threshold", 0.2, "--plot", "f.svg")
    assert "above 0.2" in err
    assert f"{ll.evaluate(Y, S > 0.2).summary['micro_f1']:.4f}" in out
    assert "snow" in Path("f.svg").read_text("utf-8")


def with_cell(value):
    table = TABLE.astype(object)
    table.loc[2, "sea"] = value
    return table.to_csv(index=False)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (with_cell(None), 'line 4, column "sea", is missing'),
        (with_cell(3.5), 'line 4, column "sea", is 3.5'),
        (with_cell(3.5).replace("\n", "\n\n"), 'line 7, column "sea", is 3.5'),
        (with_cell("high"), 'line 4: column "sea" holds "high"'),
        (TABLE[:9].to_csv(), "9 rows, and the labels have 40"),
        (TABLE[:0].to_csv(), "shape (0, 6)"),
        (TABLE.drop(columns="sun").to_csv(), 'no column for "sun"'),
        (TABLE.rename(columns={"sun": "sea"}).to_csv(), 'repeats the column "sea"'),
        (TABLE.assign(id=range(40)).to_csv(), 'no line has "day 0"'),
        (TABLE.assign(id="day 0").to_csv(), "repeats an id"),
        (TABLE.to_csv() + "1,2,3,4,5,6,7,8,9\n", "line 42"),
        ("PAR1 cut short", "cannot read scores"),
        ("\n", "no cell"),
        ("", "is empty"),
    ],
    ids=lambda value: value[:24],
)
def test_bad_files(cli, text, message):
    save_text("bad.csv", text)
    status, out, err = cli("evaluate", "test.csv", "bad.csv")
    assert (status, out) == (2, "")
    assert "Error: bad.csv" in err
    assert message in err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "FILE SCORES"),
        (["absent.npy"], "no such file"),
        (["scores.csv", "--metric", "f1"], "Add --tune"),
        (["scores.csv", "--threshold", 2], "from 0 to 1"),
        (["scores.csv", "-o", "scores.csv"], "overwrite the input"),
        (["scores.csv", "--tune", "valid.csv", "valid.npy", "-o", "valid.csv"], "overwrite"),
        (["scores.csv", "--tune", "valid.csv", "valid.npy", "--threshold", 0.1], "Drop either"),
        (["scores.csv", "--tune", "valid.csv", "valid.npy", "--metric", "f2"], '"macro_f1"'),
        (["scores.csv", "--tune", "valid.csv", "scores.csv"], "scores.csv: The scores have 40"),
    ],
)
def test_bad_options(cli, arguments, message):
    status, out, err = cli("evaluate", "test.csv", *arguments)
    assert (status, out) == (2, "")
    assert message in err


@pytest.mark.parametrize("spelling", ["{:03}", "{}.0", " {}"])
def test_ids_match_however_each_file_stores_them(cli, spelling):
    ids = np.arange(1, 41)
    truth = pd.DataFrame(Y, columns=NAMES).assign(id=ids)
    truth.to_parquet("truth.parquet", index=False)
    TABLE.assign(id=list(map(spelling.format, ids)))[::-1].to_csv("spelt.csv", index=False)
    _, out, _ = cli("evaluate", "truth.parquet", "spelt.csv", "--json")
    assert json.loads(out)["summary"] == pytest.approx(ll.evaluate(Y, S > 0.5, scores=S).summary)


def test_a_plain_threshold_loads_no_scikit_learn():
    code = """
import atexit, sys
from labellattice._cli import main
atexit.register(lambda: print("sklearn" in sys.modules))
main()
"""
    command = [sys.executable, "-c", code, "evaluate", "test.csv", "scores.csv"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert result.stdout.endswith("\nFalse\n")
