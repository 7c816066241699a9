"""COCO and YOLO, against boxes that are drawn at random and counted in a loop."""

import json
import os

import numpy as np
import pytest

import labellattice as ll

NAMES = ["no", "gull", "1.0", "pier"]
RANDOM = np.random.default_rng(0)
BOXES = [RANDOM.integers(3, size=n).tolist() for n in (2, 0, 5, 1, 0, 3)]
COUNTS = [[own.count(each) for each in range(4)] for own in BOXES]


def coco():
    return {
        "images": [
            {"id": 50 - at, "file_name": f"{at}.jpg", "site": at % 2 / 2} for at in range(6)
        ],
        "annotations": [
            {"image_id": 50 - at, "category_id": 10 * each, "segmentation": {"counts": [1]}}
            for at, own in enumerate(BOXES)
            for each in own
        ][::-1],
        "categories": [{"id": 10 * at, "name": name} for at, name in enumerate(NAMES)],
    }


def check(data):
    assert (list(data.label_names), data.counts.toarray().tolist()) == (NAMES, COUNTS)
    assert np.array_equal(data.Y, np.array(COUNTS) > 0)


@pytest.mark.parametrize("indent", [None, 0, 2])
def test_coco(indent, read):
    data = read("a.json", json.dumps(coco(), indent=indent))
    check(data)
    assert (data.row_names[1], data.column("site").sum(), data.X) == ("1.jpg", 1.5, None)


def test_coco_ids_may_be_written_as_floats(read):
    check(read("a.json", json.dumps(json.loads(json.dumps(coco()), parse_int=float))))


def test_nesting_in_coco_is_bounded(read):
    with pytest.raises(ll.TooLargeError, match="over 100 deep"):
        read("a.json", json.dumps(coco()).replace("0.5", "[" * 600 + "]" * 600))


def test_coco_files_stack_with_their_counts(file):
    path = file("a.json", json.dumps(coco()))
    assert ll.read([path, path]).counts.toarray().tolist() == COUNTS * 2


@pytest.mark.parametrize(
    ("key", "change", "message"),
    [
        ("annotations", {"image_id": 7}, "annotation 1 has the image_id 7"),
        ("annotations", {"category_id": [7]}, r"annotation 1 has the category_id \[7\]"),
        ("images", {"id": 49}, "two of the images have the id 49"),
    ],
)
def test_broken_coco(key, change, message, read):
    document = coco()
    document[key][0] |= change
    with pytest.raises(ll.InputError, match=message):
        read("a.json", json.dumps(document))


def test_the_parts_of_coco_may_be_tables_of_images(cli, file, tmp_path):
    path = file("a.json", json.dumps(coco()))
    options = "--groups", "site", "--sizes", "50%,50%", "-o", tmp_path / "a.csv"
    assert cli("split", path, *options).status == 0
    part = ll.read(tmp_path / "a-test.csv", form="counts", label_columns=-4)
    assert part.counts.toarray().tolist() in (COUNTS[::2], COUNTS[1::2])


def yolo(folder, images, labels):
    """The first four images are for training. One has an empty label file, and one has none."""
    for at, own in enumerate(BOXES):
        split = "train" if at < 4 else "val"
        image, label = (folder / pattern.format(split) / f"{at}" for pattern in (images, labels))
        for path in (image, label):
            path.parent.mkdir(parents=True, exist_ok=True)
        image.with_suffix(".JPG").touch()
        if at != 1:
            label.with_suffix(".txt").write_text("".join(f"{c} 0.5 0.5 0.1 1e-2\n" for c in own))


@pytest.mark.parametrize(
    ("images", "labels", "settings"),
    [
        ("images/{}", "labels/{}", "path: ../sets/x\ntrain: images/train\nval: images/val\ntest:"),
        ("{}/images", "{}/labels", "train: ../train/images\nval: ../val/images"),
        ("{}/images", "{}/labels", "train: [/gone/train/images]\nval: C:\\gone\\val\\images"),
        ("{}", "{}", "train: train\nval: val"),
    ],
)
@pytest.mark.parametrize("names", ["[no, gull, 1.0, pier]", "{3: pier, 0: no, 1: gull, 2: 1.0}"])
def test_yolo(images, labels, settings, names, tmp_path):
    yolo(tmp_path, images, labels)
    (tmp_path / "data.yaml").write_text(f"{settings}\nnames: {names}\n")
    check(ll.read(tmp_path))
    data = ll.read(tmp_path / "data.yaml")
    check(data)
    assert data.column("split").to_list() == ["train"] * 4 + ["val"] * 2


def test_a_folder_of_label_files(tmp_path):
    yolo(tmp_path, "images", "labels")
    check(ll.read(tmp_path / "labels", label_names=NAMES))
    (tmp_path / "classes.txt").write_text("\n".join(NAMES))
    check(ll.read(tmp_path / "labels"))
    check(ll.read(tmp_path))
    os.rename(tmp_path / "images", tmp_path / "elsewhere")
    assert len(ll.read(tmp_path / "labels")) == 5
    (tmp_path / "labels/3.txt").write_text("\n4 0.5 0.5 1 1\n")
    with pytest.raises(ll.InputError, match=r"3\.txt: line 2: class 4 is not among the 4"):
        ll.read(tmp_path / "labels")


def test_yaml_runs_nothing(read, tmp_path):
    with pytest.raises(ll.InputError, match="not plain YAML"):
        read("data.yaml", f"names: !!python/object/apply:os.mkdir ['{tmp_path}/made']")
    assert not (tmp_path / "made").exists()
