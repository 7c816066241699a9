"""COCO: one JSON object with lists of images, categories and annotations."""

from __future__ import annotations

import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from ..._data.dataset import Dataset, Origin
from ..._data.options import FORMAT, Options
from ..._data.tables.frames import column_of_values
from ..._data.tables.table import check_size
from ..._support.errors import InputError, warn
from ..._support.forks import check_polars_can_run
from ..source import STANDARD_INPUT, Source
from ..tables.json_values import MAX_DEPTH, parse_values, too_deep_error
from .boxes import dataset_of_boxes


class CocoFile(NamedTuple):
    """How to get a file again for `split`, since a data set keeps no geometry."""

    path: Path
    encoding: str | None
    checksum: int
    piped: bytes | None
    """The content, if it came through a pipe and so cannot be read twice."""


class _Box(NamedTuple):
    image: Any
    category: Any


def read_coco(source: Source, options: Options) -> Dataset:
    """One row for each image, and one label for each category, whether used or not."""
    check_polars_can_run()
    # Parsing the coordinates would take a third of the time, so fractions stay as their bytes.
    (_, document), *more = parse_values(
        source.text(options.encoding), object_hook=_without_geometry, parse_float=str.encode
    )
    if more or not isinstance(document, dict):
        raise _not_coco_error("it is not one object")
    images, categories = (
        _records(document, "images", "id"),
        _records(document, "categories", "name"),
    )
    row_of, class_of = _positions(images, "images"), _positions(categories, "categories")
    if "annotations" not in document:
        warn(f'{source.path}: it has no "annotations", so no image has a label.')
    rows, classes = [], []
    for at, box in _boxes(document.get("annotations", [])):
        try:
            rows.append(row_of[box.image])
            classes.append(class_of[box.category])
        except (KeyError, TypeError):
            key, value = (
                ("image", box.image) if len(rows) == len(classes) else ("category", box.category)
            )
            raise InputError(
                f"annotation {at + 1} has the {key}_id {value!r:.40}, which no {key} has. Add "
                f"that {key}, or remove the annotation."
            ) from None
    fields = dict.fromkeys(["id", *(field for image in images for field in image)])
    check_size(len(images), len(fields))
    cells = {
        field: column_of_values([_with_floats(image.get(field)) for image in images])
        for field in fields
    }
    files = cells.get("file_name")
    are_named = files is not None and not files.has_nulls() and files.n_unique() == len(files)
    names = [str(_with_floats(category["name"])) for category in categories]
    id_column = "file_name" if are_named else "id"
    is_piped = source.path is STANDARD_INPUT or not source.path.is_file()
    piped = source.data if is_piped else None
    origin = Origin(
        layout=(CocoFile(source.path, options.encoding, zlib.crc32(source.data), piped),)
    )
    return dataset_of_boxes(source.path, cells, id_column, names, (rows, classes), origin)


def _without_geometry(record: dict[str, Any]) -> Any:
    """Outlines are most of a file. Dropped as they are parsed, they take no memory."""
    if "image_id" in record and "category_id" in record:
        return _Box(_with_floats(record["image_id"]), _with_floats(record["category_id"]))
    return record


def _with_floats(value: Any, depth: int = 0) -> Any:
    if depth > MAX_DEPTH:
        raise too_deep_error()
    match value:
        case bytes():
            return float(value)
        case list():
            return [_with_floats(inner, depth + 1) for inner in value]
        case dict():
            return {key: _with_floats(inner, depth + 1) for key, inner in value.items()}
    return value


def _not_coco_error(reason: str) -> InputError:
    return InputError(f'this is not COCO: {reason}. To read it as a table, give {FORMAT} "jsonl".')


def _records(document: dict[str, Any], key: str, field: str) -> list[dict[str, Any]]:
    records = document.get(key)
    if not isinstance(records, list) or not all(
        isinstance(record, dict)
        and isinstance(_with_floats(record.get("id")), int | float | str)
        and field in record
        for record in records
    ):
        fields = " and ".join(dict.fromkeys(['"id"', f'"{field}"']))
        raise _not_coco_error(f'"{key}" is not a list of objects that have {fields}')
    return records


def _positions(records: list[dict[str, Any]], key: str) -> dict[Any, int]:
    positions: dict[Any, int] = {}
    for at, own in enumerate(_with_floats(record["id"]) for record in records):
        if positions.setdefault(own, at) != at:
            raise InputError(f"two of the {key} have the id {own!r:.40}. Renumber one.")
    return positions


def _boxes(annotations: Any) -> Iterator[tuple[int, _Box]]:
    """Each with the position of its annotation. A panoptic one has several."""
    if not isinstance(annotations, list):
        raise _not_coco_error('"annotations" is not a list')
    for at, annotation in enumerate(annotations):
        match annotation:
            case _Box():
                yield at, annotation
            case {"image_id": image, "segments_info": list(segments)}:
                for segment in segments:
                    category = isinstance(segment, dict) and segment.get("category_id")
                    yield at, _Box(_with_floats(image), _with_floats(category))
            case _:
                raise InputError(
                    f'annotation {at + 1} lacks "image_id" or "category_id". Give a file of boxes '
                    "or segments, and not one of captions."
                )
