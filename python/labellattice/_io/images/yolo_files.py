"""Finding the images of a YOLO data set, and the label file of each."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from ..._data.options import Options
from ..._support.errors import InputError, warn
from ..folders import files_under
from ..source import load, prefix_errors_with

_IMAGES = {".jpg", ".jpeg", ".png", ".bmp", ".tif", ".tiff", ".webp", ".heic", ".avif", ".dng"}
SPLITS = ("train", "val", "valid", "test")
_NOT_LABELS = re.compile(rf"(readme.*|licen[sc]e|classes|labels|{'|'.join(SPLITS)})\.txt", re.I)


class Image(NamedTuple):
    path: Path
    """Of the image, or of its label file if the images are not there."""
    label_file: Path | None
    split: str | None = None


def locate_entry(entry: str, home: Path, root: object) -> Path | None:
    """Where an entry points. Exports often keep the paths of the machine that made them."""
    parts = PureWindowsPath(entry).parts
    places = [home / root / entry] if isinstance(root, str) else []
    places += [home / entry, *(home.joinpath(*parts[at:]) for at in range(len(parts)))]
    for place in (Path(os.path.normpath(place)) for place in places):
        if os.path.exists(place) or os.path.isdir(swap_folder(place, "images", "labels")):
            return place
    return None


def swap_folder(path: Path, old: str, new: str) -> Path:
    """The path with its last folder `old` changed to `new`."""
    before, found, after = f"{path}{os.sep}".rpartition(f"{os.sep}{old}{os.sep}")
    return Path(f"{before}{os.sep}{new}{os.sep}{after}") if found else path


def is_label_file(path: Path) -> bool:
    return path.suffix == ".txt" and not _NOT_LABELS.fullmatch(path.name)


def _label_files_of(image: Path) -> tuple[Path, Path]:
    beside = image.with_suffix(".txt")
    return swap_folder(beside, "images", "labels"), beside


def images_in(folder: Path) -> list[Image]:
    """Those of a folder of images or of labels. Without the images, each label file is one."""
    folders = dict.fromkeys(
        [folder, swap_folder(folder, "images", "labels"), swap_folder(folder, "labels", "images")]
    )
    files = dict.fromkeys(path for each in folders if each.is_dir() for path in files_under(each))
    label_files = list(filter(is_label_file, files))
    # Any name will do for the label file of an image, even "train.txt".
    images = [
        Image(path, next(filter(files.__contains__, _label_files_of(path)), None))
        for path in files
        if path.suffix.lower() in _IMAGES
    ]
    used = {image.label_file for image in images}
    if not any(used) and label_files:
        return [Image(path, path) for path in label_files]
    if spare := [path for path in label_files if path not in used]:
        more = f", as are {len(spare) - 1:,} more" if len(spare) > 1 else ""
        warn(f"{spare[0]} has no image, so it is left out{more}.")
    return images


def listed_images(listing: Path, home: Path, options: Options) -> Iterator[Image]:
    with prefix_errors_with(listing):
        lines = load(listing).text(options.encoding).splitlines()
    for line in filter(None, map(str.strip, lines)):
        image = Path(os.path.normpath(listing.parent / line))
        label_file = next(filter(os.path.isfile, _label_files_of(image)), None)
        if label_file is None and not os.path.isfile(image):
            folder = locate_entry(PureWindowsPath(line).parent.as_posix(), home, None)
            if folder is None:
                raise InputError(
                    f'{listing.name} lists "{line:.100}", which is not there. Correct it.'
                )
            image = folder / PureWindowsPath(line).name
            label_file = next(filter(os.path.isfile, _label_files_of(image)), None)
        yield Image(image, label_file)
