"""`split`, `relabel` and `convert` write each layout back as it came."""

import json

import numpy as np
import pandas as pd
import pytest

import labellattice as ll
from labellattice._io.write_back import write_like
from tests.io.helpers import rows_of, written
from tests.io.test_forms import NEED_NO_OPTIONS, ROWS
from tests.io.test_layouts import LAYOUTS, READABLE, by_file


def check_written_back(path, options, tmp_path):
    data = ll.read(path, **options)
    copy = tmp_path / f"out{data._origin.suffix}"
    write_like(data.take(range(len(data))[::-1]), copy)
    assert rows_of(ll.read(copy, **options)) == rows_of(data)[::-1]
    write_like(data, copy, labels=ll.Context(np.roll(data.Y, 1, axis=0)))
    assert rows_of(ll.read(copy, **options)) == rows_of(data)[-1:] + rows_of(data)[:-1]


@by_file([case for case in READABLE if "coco" not in case["file"]])
def test_each_sample(case, tmp_path):
    check_written_back(LAYOUTS / case["file"], case["options"], tmp_path)


@pytest.mark.parametrize("name", NEED_NO_OPTIONS)
def test_each_variety(name, file, tmp_path):
    check_written_back(file(name, NEED_NO_OPTIONS[name]), {}, tmp_path)


@pytest.mark.parametrize(
    "name",
    [
        *("ragged baskets.csv", "padded baskets.csv", "baskets with ids.csv", "slots.csv"),
        *("tags that run on.csv", "comments.csv", "objects.jsonl", "mapping.jsonl"),
        *("spans.jsonl", "wrapped.json", "by name.json", "records by name.json", "choices.json"),
    ],
)
def test_convert_keeps_the_layout_within_a_format(name, file, cli, tmp_path):
    path = file(name, NEED_NO_OPTIONS[name])
    copy = tmp_path / f"out{path.suffix}"
    assert cli("convert", path, copy).status == 0
    parse = json.loads if path.suffix == ".json" else str
    assert parse(copy.read_text()) == parse(path.read_text())
    assert cli("convert", path, tmp_path / "other.parquet").status == 0
    assert rows_of(ll.read(tmp_path / "other.parquet")) == ROWS


@pytest.mark.parametrize("name", ["prefixed.txt", "named_items.txt", "colons.dat", "no_corner.csv"])
def test_text_comes_back_byte_for_byte(name, tmp_path):
    write_like(ll.read(LAYOUTS / name), tmp_path / name)
    assert (tmp_path / name).read_bytes() == (LAYOUTS / name).read_bytes()


@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        ("a.txt", "# made today\n3\nsea sun\na.jpg 1 -1\nb.jpg -1 1\nc.jpg 1 1\n", {}),
        ("a.csv", 'id::"a::b"::sun\n1::0::1\n2::1::1\n', {"delimiter": "::"}),
        ("a.csv", 'id::tags\n1::sea\n2::"a::b"::sea\n3::sea::sun::fog\n', {"delimiter": "::"}),
        ("a.jsonl", '{"größe": "big", "tags": ["a"]}\n{"größe": {"m": 2}, "tags": ["b"]}\n', {}),
    ],
    ids=["count below a comment", "delimiter in a name", "delimiter in a tag", "accented key"],
)
def test_unusual_layouts_keep_their_names_and_cells(name, content, options, file, tmp_path):
    data, copy = ll.read(file(name, content), **options), tmp_path / f"out-{name}"
    write_like(data, copy)
    assert ll.read(copy, **options).context == data.context
    if name.endswith(".jsonl"):
        assert copy.read_bytes() == content.encode()


def test_rows_of_one_name_are_not_lost_in_an_object_of_names(file, tmp_path):
    first = file("a.json", '{"x": ["sea"], "y": ["sun"]}')
    second = file("b.json", '{"x": ["fog"], "z": ["sun"]}')
    data = ll.read([first, second])
    with pytest.raises(ll.InputError, match='2 rows are named "x"'):
        write_like(data, tmp_path / "out.json")
    write_like(data, tmp_path / "out.parquet")
    assert rows_of(ll.read(tmp_path / "out.parquet")) == rows_of(data)


@pytest.mark.parametrize("index", [list("abcd"), [7, 5, 3, 1]])
def test_the_index_of_pandas_names_the_rows_of_its_split_json(index, read, tmp_path):
    data = read("a.json", pd.DataFrame({"tags": ROWS}, index).to_json(orient="split"))
    write_like(data, tmp_path / "out.json")
    assert data.row_names == ll.read(tmp_path / "out.json").row_names == tuple(map(str, index))


def test_unknown_cells_stay_unknown(read, tmp_path):
    arff = "@relation 'a: -C 2'\n\n@attribute sea {0,1}\n@attribute sun {0,1}\n\n@data\n1,?\n?,0\n"
    for name, content in (("a.arff", arff), ("a.csv", "sea,sun\n1,\n-1,0\n")):
        write_like(read(name, content, missing="label").take([0, 1]), tmp_path / f"out-{name}")
        assert (tmp_path / f"out-{name}").read_text() == content


def test_relabelling_keeps_the_quantities_that_it_can(read, tmp_path):
    data = read("a.csv", "tea,jam\n2,3\n7,0\n", form="counts")
    write_like(data, tmp_path / "out.csv", labels=data.context.take([0, 0]))
    assert (tmp_path / "out.csv").read_text() == "tea,jam\n2,3\n7,3\n"


def test_convert_takes_the_form_of_its_input(file, cli, tmp_path):
    path, out = file("a.csv", "tea,jam\n2,3\n7,0\n"), tmp_path / "out.tsv"
    assert cli("convert", path, out, "--form", "counts").status == 0
    assert out.read_text() == "tea\tjam\n2\t3\n7\t0\n"
    assert cli("convert", path, out, "--input-form", "counts", "--form", "tags").status == 0
    assert out.read_text() == "labels\ntea|jam\ntea\n"


@pytest.mark.parametrize("kind", ["fasttext", "spmf", "npy", "npz"])
def test_any_data_can_be_written_in_the_new_formats(kind, tmp_path):
    data = ll.Dataset([*ROWS, []])
    warned = written(data, tmp_path / "out.zip", format=kind)
    assert np.array_equal(ll.read(tmp_path / "out.zip").Y, data.Y)
    assert ("label names" in warned) == kind.startswith("np")
