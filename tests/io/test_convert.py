"""`labellattice convert`, and how `write` treats the files around it."""

import json
import os

import pytest

import labellattice as ll
from tests.io.helpers import INPUTS, rows_of, written


def test_the_command_says_what_it_inferred_and_what_was_lost(cli, tmp_path):
    status, out, err = cli("convert", INPUTS / "csv_tags_pipe.csv", tmp_path / "a.dat")
    assert (status, out) == (0, "")
    assert 'the labels are the tags in column "tags", split at "|"' in err
    for lost in ('label names "NA"', "row names", 'columns "title"'):
        assert f"It does not hold the {lost}" in err
    assert (tmp_path / "a.dat").read_text() == "3 4\n\n2 4\n0 1\n"


def test_the_command_says_that_empty_transactions_count(cli, tmp_path):
    said = cli("convert", INPUTS / "fimi_empty_lines.dat", tmp_path / "a.cxt").err
    assert "the empty lines (2) are rows with no labels" in said


def test_nothing_is_said_of_labels_that_were_named(cli, file, tmp_path):
    path = file("a.csv", 'flag,"wind, strong",sea\n1,1,0\n')
    options = ["--label-columns", '"wind, strong",sea', "--json"]
    status, out, err = cli("convert", path, path, "-o", tmp_path / "b.arff", *options)
    assert (status, json.loads(out)["rows"], err) == (0, 2, "")
    assert ll.read(tmp_path / "b.arff").label_names == ("wind, strong", "sea")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["a.csv", "a.csv"], "overwrite the input"),
        (["a.csv"], "one input and one output"),
        (["a.csv", "a.csv", "b.csv"], "one input and one output"),
        (["a.csv", "b.pdf"], "names no format"),
        (["a.csv", "b.arff", "--form", "long"], "for tables"),
        (["a.csv", "no/b.arff"], "folder exists"),
        (["a.csv", "b.csv", "--delimiter", '"'], "without quotes"),
        (["a.csv", "b.csv", "--encoding", "hex"], "cannot decode"),
        (["a.csv", "b.csv", "--label-columns", "see,sun"], 'nearest names are "sea"'),
    ],
)
def test_bad_arguments(arguments, message, cli, file, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    file("a.csv", "sea,sun\n1,0\n")
    status, _, err = cli("convert", *arguments)
    assert status == 2
    assert message in err
    assert os.listdir() == ["a.csv"]


def test_mulan_gets_a_label_file(tmp_path):
    data = ll.read(INPUTS / "mulan_quoted.arff")
    assert written(data, tmp_path / "a.arff.gz", format="mulan") == ""
    back = ll.read(tmp_path / "a.arff.gz", label_columns=tmp_path / "a.xml")
    assert (rows_of(back), back.feature_names) == (rows_of(data), data.feature_names)
    with pytest.raises(ll.InputError, match=r"a\.xml lies beside it and names other labels"):
        ll.write([{"x", "y"}], tmp_path / "a.arff")


def test_a_failed_write_leaves_the_file_as_it_was(file, tmp_path, monkeypatch):
    path = file("a.xlsx", "before")
    with pytest.raises(ll.TooLargeError, match="characters"):
        ll.write([{"a" * 40_000}], path)

    def fail(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(ll.InputError, match="No space left"):
        ll.write([{"a"}], path)
    assert path.read_text() == "before"
    assert os.listdir(tmp_path) == ["a.xlsx"]
