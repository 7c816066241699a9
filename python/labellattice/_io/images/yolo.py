"""YOLO: a text file for each image with a line for each box, and class names in a YAML file."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

import yaml

from ..._data.dataset import Dataset, Origin
from ..._data.options import Options
from ..._support.errors import InputError, TooLargeError, warn
from ..._support.forks import check_polars_can_run
from ..source import Source, load, prefix_errors_with, read_bytes
from .yolo_files import SPLITS, Image, images_in, is_label_file, listed_images, locate_entry

_NAME_FILES = ("classes.txt", "labels.txt", "obj.names", "classes.names")
_BOX = re.compile(r"\s*([0-9]{1,9})(\.0*)?(\s+[-+0-9.eE]+){4,}\s*")
_MAX_YAML_BYTES = 2**20


class _TextLoader(yaml.SafeLoader):
    """It guesses no types, so that a class named "no" or "1.0" keeps its name."""

    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {}  # type: ignore[misc]


class YoloSource(NamedTuple):
    """What `split` needs to write lists of the images that were read."""

    images: tuple[str, ...]
    """Absolute paths: of the label files, if the images are not there."""
    names: dict[int, str]
    settings: str
    """The text of the YAML file, if there is one."""


def is_yolo_folder(files: Sequence[Path]) -> bool:
    """Whether it has label files, judged by the first line that any of them has."""
    for path in islice(filter(is_label_file, files), 1000):
        with prefix_errors_with(path):
            if line := read_bytes(path).removeprefix(b"\xef\xbb\xbf").strip().partition(b"\n")[0]:
                return b"." in line and re.fullmatch(_BOX.pattern.encode(), line) is not None
    return False


def read_yolo_folder(folder: Path, options: Options) -> Dataset:
    """All the images in or beside a folder. Its YAML file, if it has one, says which."""
    absolute = Path(os.path.abspath(folder))
    # The names may be above the folder, as for "labels/train", "train/labels" or "train".
    is_inner = not {"labels", "images"}.isdisjoint(absolute.parts[-2:])
    n_above = 2 if is_inner else int(absolute.name in SPLITS)
    names, names_file, text = None, None, ""
    for place in (folder, *absolute.parents[:n_above]):
        for path in sorted([*place.glob("*.yaml"), *place.glob("*.yml")]):
            with prefix_errors_with(path):
                source = load(path)
                if re.search(rb"(?m)^names\s*:", source.data) and names is None:
                    settings = _settings(source, options)
                    if place == folder and any(settings.get(split) for split in SPLITS):
                        data = read_yolo(source, options)
                        files = (path, *data._origin.files)
                        return data._replace(origin=replace(data._origin, files=files))
                    names, names_file = _class_names(settings), path
                    text = source.text(options.encoding)
        for path in (place / name for name in _NAME_FILES):
            if names is None and path.is_file():
                with prefix_errors_with(path):
                    lines = load(path).text(options.encoding).strip().splitlines()
                names, names_file = dict(enumerate(map(str.strip, lines))), path
    images = images_in(absolute)
    also_read = [names_file] if names_file else []
    return _read_label_files(folder, absolute, images, names, text, also_read, options)


def read_yolo(source: Source, options: Options) -> Dataset:
    """The images of all the splits that a `data.yaml` lists, each once."""
    settings, home = _settings(source, options), Path(os.path.abspath(source.path)).parent
    images: dict[Path, Image] = {}
    lacking, listings = [], []
    for split in SPLITS:
        entries = settings.get(split) or []
        for entry in entries if isinstance(entries, list) else [entries]:
            if not isinstance(entry, str):
                raise InputError(f'"{split}" is not a path or a list of paths. Correct it.')
            if entry in ("null", "~"):
                continue
            if (place := locate_entry(entry, home, settings.get("path"))) is None:
                lacking.append(f'"{entry}" for "{split}"')
                continue
            if place.is_file():
                listings.append(place)
            for image in (
                listed_images(place, home, options) if place.is_file() else images_in(place)
            ):
                images.setdefault(image.path, image._replace(split=split))
    if not any(settings.get(split) for split in SPLITS):
        images = {image.path: image for image in images_in(home)}
    if lacking and not images:
        raise InputError(
            f"there is no {' or '.join(lacking)}. Correct the paths, or give the folder of "
            "label files."
        )
    if lacking:
        warn(f"{source.path}: there is no {' or '.join(lacking)}, so those images are left out.")
    names, text = _class_names(settings), source.text(options.encoding)
    return _read_label_files(
        source.path, home, list(images.values()), names, text, listings, options
    )


def _settings(source: Source, options: Options) -> dict[str, Any]:
    if len(source.data) > _MAX_YAML_BYTES:
        raise TooLargeError("it is over 1 MiB, the limit for YAML. Give the folder of label files.")
    try:
        settings = yaml.load(source.text(options.encoding), _TextLoader)
    except (yaml.YAMLError, RecursionError, ValueError) as error:
        reason = " ".join(str(error).split())
        raise InputError(f"this is not plain YAML ({reason:.200}). Correct it.") from None
    if not isinstance(settings, dict) or "names" not in settings:
        raise InputError('this YAML file has no "names", as YOLO\'s has. Give its data.yaml.')
    return settings


def _class_names(settings: dict[str, Any]) -> dict[int, str]:
    names = settings["names"]
    by_id = dict(enumerate(names)) if isinstance(names, list) else names
    if not isinstance(by_id, dict) or not all(
        re.fullmatch("[0-9]{1,9}", str(key)) and isinstance(name, str)
        for key, name in by_id.items()
    ):
        raise InputError('"names" is neither a list of names nor a name for each id. Correct it.')
    return dict(sorted((int(key), name) for key, name in by_id.items()))


def _classes_in(path: Path, names: dict[int, str] | None, options: Options) -> list[int]:
    classes = []
    with prefix_errors_with(path):
        text = Source(path, read_bytes(path)).text(options.encoding)
        for number, line in enumerate(text.splitlines(), 1):
            if not line.strip():
                continue
            if (box := _BOX.fullmatch(line)) is None:
                raise InputError(
                    f'line {number}: "{line:.60}" is not a class id and coordinates. Correct it.'
                )
            if names is not None and int(box[1]) not in names:
                raise InputError(
                    f"line {number}: class {box[1]} is not among the {len(names):,} that have "
                    "names, which count from 0. Add its name."
                )
            classes.append(int(box[1]))
    return classes


def _read_label_files(
    path: Path,
    home: Path,
    images: Sequence[Image],
    names: dict[int, str] | None,
    settings: str,
    also_read: list[Path],
    options: Options,
) -> Dataset:
    import polars as pl

    from .boxes import dataset_of_boxes

    check_polars_can_run()
    if not any(image.label_file for image in images):
        raise InputError("no label files were found. Keep them in a folder labels beside images.")
    classes = [_classes_in(i.label_file, names, options) if i.label_file else [] for i in images]
    names = names or {each: str(each) for each in sorted({c for own in classes for c in own})}
    position = {each: at for at, each in enumerate(names)}
    rows = [row for row, own in enumerate(classes) for _ in own]
    boxes = (rows, [position[each] for own in classes for each in own])
    relative = (os.path.relpath(image.path, home).replace(os.sep, "/") for image in images)
    # A file's name need not be UTF-8, but a column's text must.
    texts = (os.fsencode(name).decode(errors="backslashreplace") for name in relative)
    cells = {"image": pl.Series(texts, dtype=pl.String)}
    if images[0].split:
        cells["split"] = pl.Series([image.split for image in images])
    layout = YoloSource(tuple(str(image.path) for image in images), names, settings)
    origin = Origin(files=tuple(also_read), layout=(layout,))
    return dataset_of_boxes(path, cells, "image", list(names.values()), boxes, origin)
