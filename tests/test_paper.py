"""The paper's page and the report's landmarks show what the scripts compute today."""

import gzip
import re
import shutil

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import labellattice as ll
from labellattice._report.landmarks import distance, landmarks, other_landmarks
from scripts import make_landmarks, reproduce_paper, table1
from tests.data import DATASETS, MULTILABEL, ROOT, data_file, load, reference

DOCS = ROOT / "docs"


@pytest.fixture(scope="module")
def all_48():
    for name in table1.NAMES:
        data_file(table1.labels_file(name))
    return table1.read_available(DATASETS)


@pytest.fixture
def two_data_sets(tmp_path):
    folder = tmp_path / "data"
    folder.mkdir()
    for name in ("emotions.arff", "emotions.xml", "flags.arff", "flags.xml"):
        shutil.copy(data_file(name), folder)
    return folder


def test_the_published_values_are_the_reference_values():
    for name in MULTILABEL:
        row = table1.PUBLISHED.filter(name=name).select(reproduce_paper.COLUMNS).to_dicts()[0]
        assert row == {key: reference()[name][key] for key in row}


def test_all_data_sets_have_the_published_values(all_48):
    index = pl.read_csv(data_file("table1/index.tsv"), separator="\t").sort("name")
    columns = ["name", *reproduce_paper.COLUMNS]
    assert len(index) == 48
    assert table1.PUBLISHED[columns].rows() == index[columns].rows()
    assert reproduce_paper.measure(all_48)[columns].rows() == index[columns].rows()


def test_a_file_of_labels_keeps_empty_rows_and_unused_labels(tmp_path):
    (tmp_path / "x.txt.gz").write_bytes(gzip.compress(b"3 4\r\n0 2\r\n1\r\n\r\n"))
    cells = table1.read_labels(tmp_path / "x.txt.gz").to_numpy()
    assert cells.tolist() == [[1, 0, 1, 0], [0, 1, 0, 0], [0, 0, 0, 0]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (b"2 2\n0\n", "gives 2 as the rows, but it has 1"),
        (b"2 2\n0\n1 2\n", "line 3 must hold positions from 0 to 1"),
        (b"1 2\n-1\n", "line 2 must hold"),
        (b"", "line 1 must hold the numbers"),
    ],
)
def test_a_bad_file_of_labels_is_refused(text, cause, tmp_path):
    (tmp_path / "x.txt.gz").write_bytes(gzip.compress(text))
    with pytest.raises(ll.InputError, match=rf"x\.txt\.gz.*{cause}"):
        table1.read_labels(tmp_path / "x.txt.gz")


@pytest.mark.parametrize("name", ["birds", "emotions", "medical"])
def test_a_file_of_labels_has_those_of_the_arff_file(name):
    labels = table1.read_labels(data_file(table1.labels_file(name)))
    assert sorted(labels.label_counts) == sorted(load(name).label_counts)
    assert ll.smet(labels).aggregate == pytest.approx(ll.smet(load(name)).aggregate)


def test_the_copy_of_tmc2007_500_repeats_rows_as_the_page_says():
    cells = table1.read_labels(data_file(table1.labels_file("tmc2007_500"))).to_numpy()
    assert (cells[-7076:] == cells[:7076]).all()


@pytest.mark.slow
@pytest.mark.usefixtures("all_48")
def test_the_page_is_current(tmp_path):
    reproduce_paper.reproduce(DATASETS, tmp_path)
    page = (tmp_path / "docs" / "paper.md").read_text("utf-8")
    assert page == (DOCS / "paper.md").read_text("utf-8"), "Run make paper."
    tables = (pl.read_csv(docs / "paper-table1.csv") for docs in (tmp_path / "docs", DOCS))
    assert_frame_equal(*tables)
    drawn = {path.name for path in (tmp_path / "docs" / "figures").iterdir()}
    assert drawn == set(re.findall(r"\(figures/(.*?)\)", page))


def test_each_difference_is_stated():
    measured = reproduce_paper.measure({"flags": ll.datasets.nominal_scale(7)})
    text = reproduce_paper.agreement(measured)
    assert "Of the 4 values of 1 data set, **1 agree**" in text
    assert "| flags | concepts | 9 | 79 |" in text
    assert "| flags | labels |" not in text


def test_a_page_of_fewer_data_sets_does_not_go_into_the_manual(two_data_sets, tmp_path, capsys):
    reproduce_paper.reproduce(two_data_sets, tmp_path)
    page = (tmp_path / "target" / "paper" / "paper.md").read_text("utf-8")
    assert "Of the 8 values of 2 data sets, **8 agree**" in page
    assert "Left out for lack of their files: bibtex, birds," in page
    assert "lacks 46 of the 48 data sets" in capsys.readouterr().err
    assert not (tmp_path / "docs").exists()


def test_no_data_gets_the_remedy(tmp_path):
    with pytest.raises(SystemExit, match="Run `make data` first"):
        reproduce_paper.reproduce(tmp_path, tmp_path)


def test_the_landmarks_are_current(all_48):
    stored = make_landmarks.PATH.read_text("utf-8")
    assert stored == make_landmarks.landmarks_text(all_48), "Run python -m scripts.make_landmarks"
    assert set(landmarks()) == set(table1.NAMES)


def test_fewer_data_sets_leave_the_landmarks_alone(two_data_sets, tmp_path):
    with pytest.raises(SystemExit, match="lacks 46 of the 48 data sets"):
        make_landmarks.main(two_data_sets, tmp_path / "landmarks.json")
    assert not (tmp_path / "landmarks.json").exists()


def test_the_nearest_landmarks_are_of_different_collections():
    for name, (_, point) in landmarks().items():
        others = other_landmarks(point)
        assert name not in others
        assert len({table1.COLLECTIONS[other] for other in others}) == len(others)
        every = [distance(point, at) for other, (_, at) in landmarks().items() if other != name]
        assert distance(point, next(iter(others.values()))) == min(every)
