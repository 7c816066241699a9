"""Small files that ask for much memory are refused, or cost none."""

import gzip
import tracemalloc
import zipfile

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

import labellattice as ll
from labellattice._io import source
from labellattice._io.tables.parquet_footer import parquet_contents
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
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "sea")
        sheet.write("XFD1048576", 1)
    with pytest.raises(ll.TooLargeError, match="1,048,576 rows and 16,384 columns"):
        ll.read(tmp_path / "a.xlsx")


def test_the_size_of_a_parquet_file_is_checked_before_it_is_read(tmp_path, monkeypatch):
    monkeypatch.setattr("labellattice._data.tables.table.MAX_CELLS", 100)
    pl.DataFrame({"sea": [1] * 101}).write_parquet(tmp_path / "a.parquet")
    with pytest.raises(ll.TooLargeError, match="101 rows"):
        ll.read(tmp_path / "a.parquet")


def workbook(path, stray):
    """A small table on the sheet "data", and whatever `stray` adds."""
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet("data")
        for at, row in enumerate([["sea", "sun"], [1, 0], [1, 1]]):
            sheet.write_row(at, 0, row)
        stray(book, sheet)
    return path


def edit_sheet(path, edit):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, edit(content) if "worksheets/" in name else content)
    return path


@pytest.mark.parametrize("cell", ["GR1048576", "Z500000", "XFD1000"])
def test_a_stray_cell_below_the_limit_of_cells_is_refused(tmp_path, cell):
    with pytest.raises(ll.TooLargeError, match=r"only 7 values.*stray cells"):
        ll.read(workbook(tmp_path / "a.xlsx", lambda _, sheet: sheet.write(cell, "x")))


def test_cells_without_references_count_by_position(tmp_path):
    row = b'<row r="1048576">' + b"<c/>" * 199 + b"<c><v>1</v></c></row></sheetData>"
    path = workbook(tmp_path / "a.xlsx", lambda *_: None)
    with pytest.raises(ll.TooLargeError, match="1,048,576 rows and 200 columns"):
        ll.read(edit_sheet(path, lambda xml: xml.replace(b"</sheetData>", row)))


@pytest.mark.parametrize("end", [b"/>", b"></c>"])
def test_empty_styled_cells_do_not_count(tmp_path, end):
    def style(book, sheet):
        for cell in ("XFC1048576", "XFD1048576"):
            sheet.write_blank(cell, None, book.add_format({"bold": True}))

    path = workbook(tmp_path / "a.xlsx", style)
    edit_sheet(path, lambda xml: xml.replace(b's="1"/>', b's="1"' + end))
    assert rows_of(ll.read(path)) == [["sea"], ["sea", "sun"]]


def test_a_stray_cell_on_a_sheet_that_is_not_chosen_does_not_count(tmp_path):
    path = workbook(
        tmp_path / "a.xlsx", lambda book, _: book.add_worksheet("b").write("Z999999", 1)
    )
    assert len(ll.read(path, sheet="data")) == 2
    with pytest.raises(ll.TooLargeError):
        ll.read(path, sheet="b")


def test_a_small_parquet_file_of_very_many_values_is_refused(tmp_path):
    lists = pa.ListArray.from_arrays([0, 10**6], np.zeros(10**6, dtype=np.int8))
    table = pa.table({"labels": pa.chunked_array([lists] * 21)})
    pq.write_table(table, tmp_path / "a.parquet", compression="zstd")
    with pytest.raises(ll.TooLargeError, match="21,000,000 values"):
        ll.read(tmp_path / "a.parquet")


def test_the_text_in_a_parquet_file_is_bounded(tmp_path, monkeypatch):
    monkeypatch.setattr(source, "_ALLOWED_BYTES", 2**20)
    pl.DataFrame({"tags": ["a" * 2**22]}).write_parquet(tmp_path / "a.parquet", statistics=False)
    with pytest.raises(ll.TooLargeError, match="unpacks to"):
        ll.read(tmp_path / "a.parquet")


@pytest.mark.parametrize("by_polars", [True, False])
def test_a_footer_reads_as_in_pyarrow_and_damage_is_noticed(tmp_path, by_polars):
    columns = {"tags": [["a", "b"], [], None] * 20, "deep": [{"x": [0.5], "y": "z"}] * 60}
    frame, path = (
        pl.DataFrame(columns | {f"c{at}": [True] * 60 for at in range(15)}),
        tmp_path / "a",
    )
    if by_polars:
        frame.write_parquet(path, row_group_size=30)
    else:
        pq.write_table(frame.to_arrow(), path, row_group_size=30, write_page_index=True)
    groups = pq.read_metadata(path).to_dict()["row_groups"]
    chunks = [chunk for group in groups for chunk in group["columns"]]
    data, random = path.read_bytes(), np.random.default_rng(0)
    assert parquet_contents(data) == tuple(
        sum(chunk[name] for chunk in chunks) for name in ("num_values", "total_uncompressed_size")
    )
    refused = 0
    for at in random.integers(9, int.from_bytes(data[-8:-4], "little"), size=100):
        try:
            parquet_contents(data[: -at - 1] + random.bytes(1) + data[-at:])
        except ValueError:
            refused += 1
    assert refused > 0
