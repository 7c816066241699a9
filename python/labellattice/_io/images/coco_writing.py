"""Parts of COCO files, in which every record is as it was."""

from __future__ import annotations

import json
import zlib
from collections.abc import Iterable, Sequence
from typing import Any

from ..._support.errors import InputError
from ..source import Source, load, prefix_errors_with
from .coco import CocoFile

_REMEDY = "Split each file alone, or write tables of the images with --output parts.csv."


class CocoDocument:
    """The whole content of the files that a data set was read from, as one document."""

    def __init__(self, files: Sequence[CocoFile]) -> None:
        self._document = _parse(files[0])
        for file in files[1:]:
            with prefix_errors_with(file.path):
                _append(self._document, _parse(file))
        row_of = {image["id"]: row for row, image in enumerate(self._document["images"])}
        # Annotations are not the only records that belong to an image: TACO has scenes too.
        self._owners = {
            key: [row_of.get(_field(record, "image_id")) for record in records]
            for key, records in self._document.items()
            if isinstance(records, list) and key != "categories"
        }
        self._owners["images"] = list(row_of.values())

    def part(self, rows: Iterable[int]) -> bytes:
        """A file with these images, their records, and all that belongs to no image."""
        kept, part = {None, *rows}, dict(self._document)
        for key, owners in self._owners.items():
            part[key] = [each for each, row in zip(part[key], owners, strict=True) if row in kept]
        return json.dumps(part, separators=(",", ":")).encode() + b"\n"


def _parse(file: CocoFile) -> dict[str, Any]:
    with prefix_errors_with(file.path):
        source = load(file.path) if file.piped is None else Source(file.path, file.piped)
        if zlib.crc32(source.data) != file.checksum:
            raise InputError("it changed while it was being split. Run the command again.")
        document: dict[str, Any] = json.loads(source.text(file.encoding))
    return document


def _field(record: Any, name: str) -> Any:
    value = record.get(name) if isinstance(record, dict) else None
    return value if isinstance(value, int | float | str) else None


def _append(document: dict[str, Any], other: dict[str, Any]) -> None:
    """Add the records of `other`. Of any other field that both have, the first stays."""
    if _names_by_id(document) != _names_by_id(other):
        raise InputError(f"its categories are not those of the first file. {_REMEDY}")
    for key, value in other.items():
        own = document.setdefault(key, value)
        are_lists = isinstance(own, list) and isinstance(value, list)
        if own is value or key == "categories" or not are_lists:
            continue
        new = value
        if key != "images" and all(_field(record, "image_id") is None for record in value):
            # What belongs to no image, such as a licence, may be in both files.
            known = {json.dumps(record, sort_keys=True) for record in own}
            new = [record for record in value if json.dumps(record, sort_keys=True) not in known]
        _check_new_ids(key, own, new)
        own += new


def _check_new_ids(key: str, earlier: list[Any], records: list[Any]) -> None:
    ids = {_field(record, "id") for record in earlier} - {None}
    for record in records:
        if _field(record, "id") in ids:
            raise InputError(
                f"one of its {key:.40} has the id {record['id']!r:.40}, as one of an earlier file "
                f"does. {_REMEDY}"
            )


def _names_by_id(document: dict[str, Any]) -> dict[Any, Any]:
    return {category["id"]: category["name"] for category in document["categories"]}
