"""Parts of a YOLO data set, as lists of its images and a YAML file that names them."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import yaml

from ..._data.dataset import Dataset
from ..._support.errors import InputError, TooLargeError, warn
from .yolo import YoloSource
from .yolo_files import swap_folder

_ROLES = ("train", "val", "test")
_RANK_OF_NAME = {"train": 0, "val": 1, "valid": 1, "validation": 1, "dev": 1, "test": 2}
_NOT_KEPT = {"path", *_ROLES, "valid", "validation", "minival", "download", "names", "nc"}
_MAX_CLASSES = 1_000_000


class YoloLists:
    """The images, class names and other settings that a data set was read with."""

    def __init__(self, data: Dataset) -> None:
        sources: Sequence[YoloSource] = data._origin.layout
        self._images = _image_paths([image for source in sources for image in source.images])
        self._settings = _other_settings(sources[0]) | {"names": _class_names(data, sources)}

    def listing(self, rows: Iterable[int]) -> bytes:
        """Absolute paths, since Ultralytics misreads a relative one that has "../"."""
        return b"".join(os.fsencode(self._images[row]) + b"\n" for row in rows)

    def settings(self, folder: Path, lists: Mapping[str, str]) -> bytes:
        """The YAML file for the lists in `folder`, given as file names by the part's name."""
        ordered = [lists[name] for name in _in_order_of_roles(list(lists))]
        # Ultralytics wants the key "val" even if it is empty, and looks for a relative "path" in
        # a folder of its own.
        places = {"path": os.path.abspath(folder), "train": None, "val": None}
        settings = places | dict(zip(_ROLES, ordered, strict=False)) | self._settings
        return yaml.safe_dump(settings, sort_keys=False, allow_unicode=True).encode()


def check_n_parts(n_parts: int) -> None:
    """Refuse more parts than the YAML file has keys for."""
    if n_parts > len(_ROLES):
        raise InputError(
            f"YOLO has only train, val and test, too few for {n_parts:,} parts. Give at most "
            "three sizes, or --folds."
        )


def _in_order_of_roles(names: list[str]) -> list[str]:
    """A name such as "train" claims its role, and the other names take those that are left."""
    claims = {name: _RANK_OF_NAME[name.lower()] for name in names if name.lower() in _RANK_OF_NAME}
    free = (rank for rank in range(len(_ROLES)) if rank not in claims.values())
    ranks = {name: claims[name] if name in claims else next(free) for name in names}
    return sorted(names, key=ranks.__getitem__)


def _image_paths(paths: list[str]) -> list[str]:
    if twice := [path for path, times in Counter(paths).items() if times > 1]:
        raise InputError(f"{twice[0]} is in two of the inputs. Give each image once.")
    if broken := [path for path in paths if len(path.splitlines()) > 1]:
        raise InputError(f"{broken[0]!r} has a line break, so no list can hold it. Rename it.")
    guessed = {
        path: str(swap_folder(Path(path), "labels", "images").with_suffix(".jpg"))
        for path in paths
        if path.endswith(".txt")
    }
    if guessed:
        warn(
            "The images were not found, so the lists name them after their label files, as in "
            f"{next(iter(guessed.values()))}. If they are not .jpg files, put them there and split "
            "again."
        )
    return [guessed.get(path, path) for path in paths]


def _class_names(data: Dataset, sources: Sequence[YoloSource]) -> dict[int, str]:
    """A name for every id up to the last, as Ultralytics allows no gaps."""
    names: dict[int, str] = {}
    for source in sources:
        for number, name in source.names.items():
            if names.setdefault(number, name) != name:
                raise InputError(
                    f'Class {number} is "{names[number]}" in one input and "{name}" in another. '
                    "Split each alone."
                )
    if (own := data._origin.own_labels) is not None:
        # Classes that had only their ids for names take the given names, used or not.
        if all(name == str(at) and own.get(name) == at for at, name in names.items()):
            return dict(enumerate(data.label_names))
        names |= {at: data.label_names[own[name]] for at, name in names.items() if name in own}
    if (last := max(names, default=-1)) >= _MAX_CLASSES:
        raise TooLargeError(
            f"A class has the id {last:,}, and the limit is {_MAX_CLASSES - 1:,}. Renumber it."
        )
    return {number: names.get(number, str(number)) for number in range(last + 1)}


def _other_settings(source: YoloSource) -> dict[str, Any]:
    """Such as `kpt_shape`, with the types that Ultralytics would give them."""
    try:
        settings = yaml.safe_load(source.settings) or {}
    except (yaml.YAMLError, ValueError) as error:
        reason = " ".join(str(error).split())
        raise InputError(f"The YAML file has a bad value ({reason:.200}). Quote it.") from None
    return {key: value for key, value in settings.items() if key not in _NOT_KEPT}
