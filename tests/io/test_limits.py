"""Small files that ask for much memory are refused, or cost none."""

import gzip
import tracemalloc
import zipfile

import polars as pl
import pytest

import labellattice as ll
from labellattice._io import source
from tests.io.helpers import rows_of


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "1 5 4000000000\n1 1:1\n"),
        ("a.txt", "1 99999999999999999999999 5\n1 1:1\n"),
        ("a.txt", "4000000000 5 5\n1 1:1\n"),
        ("a.svm", "1 4000000000:1\n"),
        ("a.cxt", "B\n\n4000000000\n4000000000\n\na\n"),
        ("a.csv", "a," * 200_000 + "\n1"),
        ("a.jsonl", "".join(f'{{"k{at}": 1}}\n' for at in range(17_000))),
    ],
    ids=lambda text: text[:30],
)
def test_absurd_sizes_are_refused(name, content, read):
    with pytest.raises(ll.LabelLatticeError, match=r"limit|follow"):
        read(name, content)


def test_huge_ids_cost_no_memory(read):
    from scipy import sparse  # noqa: F401  Its import is not to be count_with_noun.

    tracemalloc.start()
    try:
        assert rows_of(read("a.dat", "9000000000000 1\n")) == [["1", "9000000000000"]]
        data = read("a.svm", "9000000000 2000000000:1\n")
        assert (data.label_names, data.take([0]).X.shape) == (("9000000000",), (1, 2_000_000_000))
        with pytest.raises(ll.TooLargeError, match="limit for naming"):
            _ = data.feature_names
        with pytest.raises(ll.TooLargeError, match="to_sparse"):
            _ = read("a.txt", "1000 1 10000000\n" + "1 0:1\n" * 1000).Y
        assert tracemalloc.get_traced_memory()[1] < 20e6
    finally:
        tracemalloc.stop()


def test_entity_definitions_are_refused(read, file):
    entities = "".join(f'<!ENTITY e{at + 1} "{f"&e{at};" * 10}">' for at in range(12))
    file(
        "a.xml", f'<!DOCTYPE l [<!ENTITY e0 "a">{entities}]><labels><label name="&e12;"/></labels>'
    )
    with pytest.raises(ll.InputError, match=r"a\.xml: it defines entities"):
        read("a.arff", "@attribute a {0,1}\n@data\n")


def test_unpacking_is_bounded(read, monkeypatch, tmp_path):
    monkeypatch.setattr(source, "_ALLOWED_BYTES", 2**20)
    with pytest.raises(ll.TooLargeError, match="decompress it first"):
        read("a.dat.gz", gzip.compress(b"\n" * 2**23))
    ll.write([[1, 0]], tmp_path / "a.xlsx")
    with zipfile.ZipFile(tmp_path / "a.xlsx", "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", " " * 2**23)
    with pytest.raises(ll.TooLargeError, match="unpacks to"):
        ll.read(tmp_path / "a.xlsx")


def test_a_cell_in_the_far_corner_of_a_sheet_is_refused(tmp_path):
    import xlsxwriter

    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "sea")
        sheet.write("XFD1048576", 1)
    with pytest.raises(ll.TooLargeError, match="1,048,576 rows and 16,384 columns"):
        ll.read(tmp_path / "a.xlsx")


def test_the_size_of_a_parquet_file_is_checked_before_it_is_read(tmp_path, monkeypatch):
    monkeypatch.setattr("labellattice._io.tables.table.MAX_CELLS", 100)
    pl.DataFrame({"sea": [1] * 101}).write_parquet(tmp_path / "a.parquet")
    with pytest.raises(ll.TooLargeError, match="101 rows"):
        ll.read(tmp_path / "a.parquet")
