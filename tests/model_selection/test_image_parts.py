"""`labellattice split` on COCO and YOLO."""

import gzip
import io
import json
import os
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
import yaml

import labellattice as ll
from tests.data import data_file


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def files():
    return {str(path): path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def coco(seed=0, first_id=0):
    """Some images have no box, a category has none, and pairs of boxes share an id."""
    random = np.random.default_rng(seed)
    ids = (first_id + random.permutation(100)[: random.integers(12, 40)]).tolist()
    return {
        "info": {"description": "Küste \ud83c", "year": 2020},
        "licenses": [{"id": 1, "name": "CC"}],
        "images": [{"id": n, "file_name": f"{n}.jpg", "camera": n % 7} for n in ids],
        "annotations": [
            {
                "id": first_id + at // 2,
                "image_id": int(random.choice(ids[2:])),
                "category_id": int(random.choice([1, 5, 9], p=[0.7, 0.25, 0.05])),
                "bbox": random.random(4).tolist(),
                "track": 2**70 + at,
            }
            for at in range(90)
        ],
        "scenes": [{"image_id": n, "kind": "beach"} for n in ids[::2]],
        "categories": [{"id": n, "name": f"c{n}", "supercategory": "s"} for n in (9, 1, 5, 0)],
    }


def save(name, document):
    Path(name).write_text(json.dumps(document))
    return name


def load(path):
    return json.loads(Path(path).read_bytes())


def check_partition(whole, paths):
    """Each part is the whole less the other images and their records, in the same order."""
    parts = list(map(load, paths))
    ids = [[image["id"] for image in part["images"]] for part in parts]
    assert sorted(n for own in ids for n in own) == sorted(image["id"] for image in whole["images"])
    for part, own in zip(parts, map(set, ids), strict=True):
        expected = whole | {"images": [image for image in whole["images"] if image["id"] in own]}
        for key in {"annotations", "scenes", "scene_annotations"} & set(whole):
            expected[key] = [record for record in whole[key] if record["image_id"] in own]
        assert part == expected


def check_in_pycocotools(whole, paths):
    peer = pytest.importorskip("pycocotools.coco")
    parts = [peer.COCO(path) for path in paths]
    assert sum(len(part.getImgIds()) for part in parts) == len(whole["images"])
    n_boxes = sum(len(part.getAnnIds(imgIds=part.getImgIds())) for part in parts)
    assert n_boxes == len(whole["annotations"])
    assert all(len(part.getCatIds()) == len(whole["categories"]) for part in parts)


@pytest.mark.parametrize("seed", range(5))
def test_every_image_and_box_is_in_one_part_unchanged(cli, seed):
    whole = coco(seed)
    options = ["--groups", "camera"] if seed % 2 else ["--balance", "camera"]
    result = cli("split", save("a.json", whole), "--sizes", "60%,20%,20%", *options, "--json")
    paths = json.loads(result.out)["files"]
    assert paths == ["a-train.json", "a-validation.json", "a-test.json"]
    check_partition(whole, paths)
    expected = ll.model_selection.split(
        data := ll.read("a.json"), [0.6, 0.2, 0.2], **{options[0][2:]: "camera"}, random_state=0
    )
    assert ll.read(paths[2]).row_names == data.take(expected[2]).row_names
    check_in_pycocotools(whole, paths)


def test_taco(cli):
    path = data_file("users/taco.json.gz")
    paths = json.loads(cli("split", path, "--sizes", "70%,15%,15%", "--json").out)["files"]
    whole = json.loads(gzip.decompress(path.read_bytes()))
    check_partition(whole, paths)
    check_in_pycocotools(whole, paths)


def test_each_fold_of_coco_is_a_pair_of_files(cli):
    assert cli("split", save("a.json", coco()), "--folds", 3).status == 0
    check_partition(coco(), [f"a-fold{fold}-val.json" for fold in range(3)])
    for fold in range(3):
        check_partition(coco(), [f"a-fold{fold}-train.json", f"a-fold{fold}-val.json"])
    assert "a-fold2-val.json" in cli("split", "a.json", "--folds", 2, "--force").err


def test_coco_through_a_pipe(cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO(json.dumps(coco())))
    assert cli("split", "-", "-o", "b.json").status == 0
    check_partition(coco(), ["b-train.json", "b-test.json"])


def test_coco_files_are_joined_unless_their_ids_clash(cli):
    first, second = coco(), coco(1, first_id=100)
    assert cli("split", save("a.json", first), save("b.json", second), "-o", "c.json").status == 0
    whole = first | {key: first[key] + second[key] for key in ("images", "annotations", "scenes")}
    check_partition(whole, ["c-train.json", "c-test.json"])
    assert "one of its images has the id" in cli("split", "a.json", save("b.json", coco(1))).err
    second["annotations"][0]["id"] = 0
    assert "its annotations has the id 0" in cli("split", "a.json", save("b.json", second)).err
    second["categories"][0]["name"] = "other"
    assert "categories are not those" in cli("split", "a.json", save("b.json", second)).err
    assert cli("split", "a.json", "b.json", "--output", "parts.csv").status == 0


def test_joined_files_give_no_id_to_two_different_records(cli):
    first, second = coco(), coco(1, first_id=100)
    first["videos"], second["videos"] = [{"id": 1, "name": "dawn"}], [{"id": 1, "name": "dusk"}]
    assert (
        "its videos has the id 1" in cli("split", save("a.json", first), save("b.json", second)).err
    )
    second["videos"] = [{"name": "dawn", "id": 1}, {"id": 2, "name": "dusk"}]
    assert cli("split", "a.json", save("b.json", second), "-o", "c.json").status == 0
    assert load("c-test.json")["videos"] == second["videos"]


def yolo(settings="train: images/all\nval: images/all\n"):
    """Image n has n % 4 boxes of class 0, and one of class 2 if n is odd."""
    for folder in ("images", "labels"):
        Path("set", folder, "all").mkdir(parents=True)
    for n in range(20):
        Path(f"set/images/all/{n} é.png").touch()
        if classes := [0] * (n % 4) + [2] * (n % 2):
            lines = "".join(f"{each} 0.5 0.5 0.1 0.1\n" for each in classes)
            Path(f"set/labels/all/{n} é.txt").write_text(lines)
    Path("set/data.yaml").write_text(f"{settings}names: [no, gull, '1.0']\n")
    return sorted(str(path.absolute()) for path in Path("set/images/all").iterdir())


def listed(path):
    """The images of each key, found as Ultralytics documents it."""
    settings = yaml.safe_load(Path(path).read_bytes())
    lists = {key: settings[key] for key in ("train", "val", "test") if settings.get(key)}
    root = Path(settings["path"])
    return {key: (root / name).read_text("utf-8").splitlines() for key, name in lists.items()}


@pytest.mark.parametrize("source", ["set/data.yaml", "set", "set/labels", "set/labels/all"])
def test_yolo_gets_lists_and_settings(cli, source):
    images = yolo("train: images/all\nkpt_shape: [17, 3]\ndownload: get.sh\nnc: 3\n")
    before = files()
    assert cli("split", source, "--sizes", "60%,20%,20%", "-o", "out").status == 0
    assert {name: text for name, text in files().items() if not name.startswith("out")} == before
    assert yaml.safe_load(Path("out/data.yaml").read_bytes()) == {
        "path": str(Path("out").absolute()),
        **{key: f"{key}.txt" for key in ("train", "val", "test")},
        "kpt_shape": [17, 3],
        "names": {0: "no", 1: "gull", 2: "1.0"},
    }
    assert sorted(image for part in listed("out/data.yaml").values() for image in part) == images
    again = ll.read("out/data.yaml")
    for key, expected in {"train": [18, 0, 6], "val": [6, 0, 2], "test": [6, 0, 2]}.items():
        rows = (again.column("split") == key).to_numpy()
        assert again.counts[rows].sum(axis=0).tolist() == expected


def test_each_fold_of_yolo_is_a_folder(cli):
    images = yolo()
    assert cli("split", "set/data.yaml", "--folds", 4).status == 0
    folds = [listed(f"data-split/fold{fold}/data.yaml") for fold in range(4)]
    assert sorted(image for fold in folds for image in fold["val"]) == images
    assert all(sorted(fold["train"] + fold["val"]) == images for fold in folds)


def test_the_names_of_parts_choose_their_keys(cli):
    yolo()
    assert (
        cli("split", "set", "--sizes", "2,15,3", "--names", "test,train,dev", "-o", "a.yml").status
        == 0
    )
    assert {key: len(part) for key, part in listed("a.yml").items()} == {
        "train": 15,
        "val": 3,
        "test": 2,
    }
    assert "too few for 4 parts" in cli("split", "set", "--sizes", "5,5,5,5").err


@pytest.mark.filterwarnings("default")
def test_label_files_alone(cli):
    yolo()
    shutil.rmtree("set/images")
    Path("set/data.yaml").unlink()
    assert "The images were not found" in cli("split", "set/labels").err
    assert Path(listed("labels-split/data.yaml")["val"][0]).match("set/images/all/*.jpg")
    assert ll.read("labels-split/data.yaml").label_names == ("0", "1", "2")
    assert cli("split", "set/labels", "--label-names", "a,b,c,d", "--force").status == 0
    assert ll.read("labels-split/data.yaml").label_names == tuple("abcd")


def test_no_input_is_replaced(cli):
    images = yolo("train: train.txt\n")
    Path("set/train.txt").write_text("\n".join(images), "utf-8")
    before = files()
    for output in ("set", "set/new.yaml"):
        assert "overwrite the input" in cli("split", "set/data.yaml", "-o", output, "--force").err
    assert files() == before


@pytest.mark.parametrize(("source", "last"), [("set", "data.yaml"), ("a.json", "a-test.json")])
def test_all_files_are_written_or_none(cli, source, last):
    yolo()
    save("a.json", coco())
    Path("out", last).mkdir(parents=True)
    before = files()
    assert "exists. Replace it with --force" in cli("split", source, "-o", "out").err
    assert "not a regular file" in cli("split", source, "-o", "out", "--force").err
    assert files() == before


@pytest.mark.parametrize(
    ("names", "expected"),
    [("holdout,train", ["train", "holdout", None]), ("train,test,tune", ["train", "tune", "test"])],
)
def test_other_names_take_the_keys_that_are_left(cli, names, expected):
    yolo()
    sizes = ",".join("5" for _ in names.split(","))
    assert cli("split", "set", "--sizes", sizes, "--names", names, "-o", "out").status == 0
    settings = yaml.safe_load(Path("out/data.yaml").read_bytes())
    lists = [settings.get(key) for key in ("train", "val", "test")]
    assert lists == [name and f"{name}.txt" for name in expected]


def test_classes_named_by_numbers_keep_their_ids(cli):
    yolo()
    Path("set/data.yaml").write_text("train: images/all\nnames: ['0', '2', '1']\n")
    assert cli("split", "set", "--label-names", "0,1,2", "-o", "out").status == 0
    assert yaml.safe_load(Path("out/data.yaml").read_bytes())["names"] == {0: "0", 1: "2", 2: "1"}


@pytest.mark.parametrize("name", ["train", "test", "license"])
def test_an_image_of_any_name_keeps_its_boxes(name):
    yolo()
    before = ll.read("set").counts.sum()
    Path(f"set/images/all/{name}.jpg").touch()
    Path(f"set/labels/all/{name}.txt").write_text("1 0.5 0.5 0.1 0.1\n")
    assert ll.read("set").counts.sum() == before + 1


@pytest.mark.filterwarnings("default")
@pytest.mark.parametrize(
    ("option", "more", "fewer", "left"),
    [("--sizes", "10,5,5", "15,5", "test.txt"), ("--folds", 3, 2, "fold2")],
)
def test_what_an_earlier_split_of_yolo_left_is_named(cli, option, more, fewer, left):
    yolo()
    assert "Not of this split" not in cli("split", "set", option, more, "-o", "out").err
    warning = f'its parts: "{Path("out", left)}". Remove'
    assert warning in cli("split", "set", option, fewer, "-o", "out", "--force").err


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems refuse such a name.")
def test_a_file_name_that_is_not_utf8_is_listed_as_it_is(cli):
    yolo()
    Path(os.fsdecode(b"set/images/all/caf\xe9.jpg")).touch()
    assert "images/all/caf\\xe9.jpg" in ll.read("set").row_names
    assert cli("split", "set", "--sizes", "100%", "--names", "train", "-o", "out").status == 0
    assert b"/images/all/caf\xe9.jpg\n" in Path("out/train.txt").read_bytes()
