"""The files that `split` writes for COCO and YOLO."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from .._support.wording import count_with_noun
from .destinations import (
    OutputFile,
    check_files,
    check_new,
    destinations,
    make_folder,
    names_a_file,
)

if TYPE_CHECKING:
    from .._data.dataset import Dataset
    from ..model_selection._rows import Rows

_SUFFIXES = {"coco": (".json",), "yolo": (".yaml", ".yml")}


def keeps_image_format(data: Dataset, output: str | None) -> bool:
    """Whether the data is COCO or YOLO, and `output` asks for no other format."""
    from .._io.source import split_name

    if data._origin.format not in _SUFFIXES or data._origin.layout is None:
        return False
    suffix = split_name(Path(output or ".")).suffix.lower()
    return not names_a_file(output) or suffix in _SUFFIXES[data._origin.format]


def image_files(
    data: Dataset,
    parts: Mapping[str, Rows],
    output: str | None,
    plot: Path | None,
    *,
    are_folds: bool,
    force: bool,
) -> list[OutputFile]:
    """The checked files of the parts. Each fold gets a pair: the other images, and its own."""
    from ..model_selection._split import other_rows

    runs = {"": parts}
    if are_folds:
        runs = {
            name: {"train": other_rows(rows, len(data)), "val": rows}
            for name, rows in parts.items()
        }
    make_files = _coco_files if data._origin.format == "coco" else _yolo_files
    return make_files(data, runs, output, plot, force)


def _coco_files(
    data: Dataset,
    runs: Mapping[str, Mapping[str, Rows]],
    output: str | None,
    plot: Path | None,
    force: bool,
) -> list[OutputFile]:
    from .._io.images.coco_writing import CocoDocument

    document = CocoDocument(data._origin.layout)
    parts = {
        f"{fold}-{name}" if fold else name: rows
        for fold, run in runs.items()
        for name, rows in run.items()
    }
    paths = destinations(data, output, list(parts), plot, force, suffix=".json")
    return [
        _output_file(path, partial(document.part, rows.tolist()), _summary(data, rows))
        for path, rows in zip(paths, parts.values(), strict=True)
    ]


def _yolo_files(
    data: Dataset,
    runs: Mapping[str, Mapping[str, Rows]],
    output: str | None,
    plot: Path | None,
    force: bool,
) -> list[OutputFile]:
    from .._io.images.yolo_writing import YoloLists, check_n_parts

    # The current folder is no default, as it may well hold the input's own data.yaml.
    given = Path(os.path.expanduser(output or f"{data.name}-split"))
    target = given if names_a_file(output) else given / "data.yaml"
    lists, files = YoloLists(data), []
    for fold, parts in runs.items():
        check_n_parts(len(parts))
        folder, names = target.parent / fold, {name: f"{name}.txt" for name in parts}
        files += [
            _output_file(folder / names[name], partial(lists.listing, rows), _summary(data, rows))
            for name, rows in parts.items()
        ]
        settings = partial(lists.settings, folder, names)
        files.append(_output_file(folder / target.name, settings, "the settings"))
    paths = [file.path for file in files]
    check_files(data, paths, plot)
    check_new([path for path in paths if path != given], force)
    for folder in dict.fromkeys(path.parent for path in paths):
        make_folder(folder)
    return files


def _output_file(path: Path, content: Callable[[], bytes], summary: str) -> OutputFile:
    from .._io.writing import save

    return OutputFile(path, lambda: save({path: content()}), f"Wrote {summary} to {path}.")


def _summary(data: Dataset, rows: Rows) -> str:
    assert data._counts is not None
    n_boxes = int(data._counts[rows].sum())
    boxes = "1 box" if n_boxes == 1 else f"{n_boxes:,} boxes"
    return f"{count_with_noun(len(rows), 'image')} with {boxes}"
