"""Data that is close to a known layout is read rightly, or else not in silence."""

import json

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import labellattice as ll
from tests.io.helpers import rows_of


def lines_of(cells):
    return "".join(json.dumps({"text": "a", "labels": cell}) + "\n" for cell in cells)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("n.csv", "id,name\n0,fog\n1,sea\n2,sun\n"),
        ("n.csv", "label\nfog\nsea\nsun\n"),
        ("n.txt", "weather\tcode\nfog\t0\nsea\t1\nsun\t2\n"),
        ("n.txt", "1 fog\n2 sea\n3 sun\n"),
        ("n.json", '[\n"fog",\n"sea",\n"sun"\n]'),
        ("n.yaml", "names:\n- fog\n- sea\n- sun\n"),
    ],
)
def test_a_file_of_names_that_would_shift_them_is_refused(read, file, name, content):
    with pytest.raises(ll.InputError, match="Give one name a line"):
        read("a.csv", "id,tags\na,1|2\nb,1\n", label_names=file(name, content))


def test_label_names_must_fit_the_ids(read, file, tmp_path):
    ids = "id,tags\na,1|2\nb,1\n"
    names = file("n.txt", "label\n10 km\n20 km\n")
    assert rows_of(read("a.csv", ids, label_names=names)) == [["10 km", "20 km"], ["10 km"]]
    for names in ({0: "fog", 1: "sea", 2: "sun"}, pd.DataFrame(columns=["a", "b", "c"])):
        with pytest.raises(ll.InputError, match="Give a list"):
            read("a.csv", ids, label_names=names)
    np.save(tmp_path / "y.npy", np.eye(3, dtype=int))
    for path in (tmp_path / "y.npy", file("y.jsonl", lines_of([[1, 0, 0], [0, 1, 1]]))):
        with pytest.raises(ll.InputError, match="each row has 3 places"):
            ll.read(path, label_names=["name", "fog", "sea", "sun"])


@pytest.mark.parametrize("columns", [2, [0, 1], ["sea", "sun"]])
def test_positions_do_not_count_a_pandas_index(columns):
    table = pd.DataFrame({"sea": [1, 0], "sun": [1, 1], "flag": [0, 1]}, index=[1, 0])
    assert rows_of(ll.read(table, label_columns=columns)) == [["sea", "sun"], ["sun"]]


def test_integers_that_name_other_columns_give_a_warning():
    table = pd.DataFrame({1: [1, 0], 2: [1, 1], 3: [0, 1]})
    with pytest.warns(ll.LabelLatticeWarning, match='"1", "2" as strings'):
        assert ll.read(table, label_columns=[1, 2]).label_names == ("2", "3")
    assert ll.read(table, label_columns=["1", "2"]).label_names == ("1", "2")


def test_null_in_a_mapping_is_unknown_beside_a_false_value(file):
    cells = [{"sea": 1, "sun": 0}, {"sea": 0, "sun": None}]
    for source in (file("a.jsonl", lines_of(cells)), pa.table({"labels": cells})):
        with pytest.raises(ll.InputError, match='"sun" is null, and unknown is not absent'):
            ll.read(source)
        assert rows_of(ll.read(source, missing="absent")) == [["sea"], []]
        assert rows_of(ll.read(source, missing="label")) == [["sea"], ["sun?"]]
    sparse = pa.table({"labels": [{"sea": 2}, {"sun": 1}]})
    assert rows_of(ll.read(sparse)) == [["sea"], ["sun"]]


@pytest.mark.parametrize(
    ("cells", "warning"),
    [
        ([[{"name": "sea", "value": False}], [{"name": "sun", "value": True}]], "every object"),
        ([[{"label": "sea", "score": 0.9}], [{"label": "sun", "score": 0.1}]], "every object"),
        ([{"box": [1, 2], "kind": [3]}, {"box": [3, 4], "kind": [5]}], "not what they hold"),
        ([{"sea": "no"}, {"sun": "yes"}], "whatever its value"),
        ([[1, -1, -1], [-1, 1, 1]], "each place is a label"),
        ([[1, None, 0], [0, 1, 1]], "each place is a label"),
        (["0 0 3", "2 0 0"], "each place is a label"),
    ],
)
def test_values_that_are_passed_over_give_a_warning(read, cells, warning):
    with pytest.warns(ll.LabelLatticeWarning, match=warning):
        read("a.jsonl", lines_of(cells))


def test_a_class_that_says_no_and_has_the_id_1_gives_a_warning():
    features = {"rude": {"names": ["rude", "not rude"]}, "spam": {"names": ["no", "yes"]}}
    metadata = {"huggingface": json.dumps({"info": {"features": features}})}
    table = pa.table({"rude": [0, 1], "spam": [1, 0]}, metadata=metadata)
    with pytest.warns(ll.LabelLatticeWarning, match=r'"rude" is present where .* "categories"'):
        ll.read(table)


@pytest.mark.parametrize(
    "content",
    [
        "2020-01-01,tea,jam\n2020-01-01,jam\n2020-01-02,rye,tea\n",
        "Item(s),Item 1,Item 2\n2,tea,jam\n1,jam,\n2,rye,tea\n",
        "Sales in May\n\nItem 1,Item 2,Item 3\ntea,jam,\njam,,\nrye,tea,\n",
        "TID,I1,I2\nT1,tea,jam\nT2,jam\nT3,rye,tea\n",
    ],
)
def test_what_stands_around_baskets_is_no_item(read, content):
    data = read("a.csv", content, form="baskets")
    assert rows_of(data) == [["jam", "tea"], ["jam"], ["rye", "tea"]]


@pytest.mark.parametrize("content", ["1,2,3\n2,3\n1\n", "I1,I2,I3\nI1,I3\nI2\n", "1\n2\n3\n"])
def test_numbered_items_are_no_header_and_no_ids(read, content):
    data = read("a.csv", content, form="baskets")
    assert rows_of(data) == [line.split(",") for line in content.split()]


def test_baskets_in_quotes(read):
    content = '"jam,tea"\n"rye,tea"\n"jam,rye"\n'
    rows = [["jam", "tea"], ["rye", "tea"], ["jam", "rye"]]
    with pytest.raises(ll.InputError, match='"baskets"'):
        read("a.csv", '"jam,tea"\n"rye,tea"\n"jam"\n')
    with pytest.warns(ll.LabelLatticeWarning, match="first line is read as the header"):
        read("a.csv", content)
    with pytest.warns(ll.LabelLatticeWarning, match=r'tag_separator .* "," to split'):
        read("a.csv", content, form="baskets")
    assert rows_of(read("a.csv", content, header=False)) == rows
    assert rows_of(read("a.csv", content, form="baskets", tag_separator=",")) == rows


def test_a_dash_fills_slots(read):
    assert rows_of(read("a.csv", "tag1,tag2\nsea,-\nsun,sea\n")) == [["sea"], ["sea", "sun"]]


def test_a_survey_with_a_line_of_questions(read):
    content = "Q1_1,Q1_2\nYou drink - Tea,You drink - Milk\n" + "Tea,\n,Milk\nTea,Milk\n" * 4
    with pytest.raises(ll.InputError, match=r"line 2: .* second header"):
        read("a.csv", content)
    with pytest.warns(ll.LabelLatticeWarning, match=r"line 2: .* second header"):
        read("a.csv", content, label_columns=2)


@pytest.mark.parametrize("option", [{"tag_separator": "|"}, {"format": "csv"}])
def test_an_option_with_no_use_for_lists_in_memory_gives_a_warning(option):
    with pytest.warns(ll.LabelLatticeWarning, match="is ignored"):
        ll.read(pd.DataFrame({"tags": [["sea|sun"], ["sea"]]}), **option)


def test_sequences_are_refused_without_comments_too(read):
    with pytest.raises(ll.InputError, match="sequence database"):
        read("a.txt", "1 -1 2 3 -1 -2\n2 -1 -2\n")


def test_shards_that_share_an_id_give_a_warning(file, tmp_path):
    file("a.csv", "id,tag\n1,sea\n1,sun\n2,sea\n")
    file("b.csv", "id,tag\n2,fog\n")
    with pytest.warns(ll.LabelLatticeWarning, match="some ids are in several files"):
        ll.read(tmp_path)


def test_coco_without_annotations_gives_a_warning(read):
    coco = {"images": [{"id": 1, "file_name": "a.jpg"}], "categories": [{"id": 1, "name": "sea"}]}
    with pytest.warns(ll.LabelLatticeWarning, match="no image has a label"):
        read("a.json", json.dumps(coco))


def test_one_split_of_yolo_has_the_names_above_it(file, tmp_path):
    (tmp_path / "train/labels").mkdir(parents=True)
    file("data.yaml", "train: train/images\nnames: [sea, sun]\n")
    file("train/labels/a.txt", "1 0.5 0.5 0.1 0.1\n")
    assert rows_of(ll.read(tmp_path / "train")) == [["sun"]]


def test_a_year_among_quantities_gives_a_warning(read):
    content = "year,oak,ash\n" + "2019,0,3\n2020,2,0\n" * 5
    with pytest.warns(ll.LabelLatticeWarning, match='every row has "year" above 0'):
        read("a.csv", content, form="counts")
    advised = read("a.csv", content, form="counts", label_columns=["oak", "ash"])
    assert rows_of(advised)[:2] == [["ash"], ["oak"]]


@pytest.mark.parametrize("pair", [["bay", ["sea"]], [7, []], ["a text", {"cats": {"sea": 1}}]])
def test_json_pairs_of_a_name_and_its_labels_are_explained(read, pair):
    with pytest.raises(ll.InputError, match=r"record 2: .* followed by its labels"):
        read("a.json", json.dumps([["sun"], pair]))
    with pytest.raises(ll.InputError, match=r"line 3: .* followed by its labels") as caught:
        read("a.jsonl", f'["sun"]\n\n{json.dumps(pair)}\n')
    offered = str(caught.value).rpartition("such as ")[2].removesuffix(".")
    data = read("a.jsonl", offered)
    assert (data.row_names, rows_of(data)) == (("bay",), [["sea", "sun"]])
