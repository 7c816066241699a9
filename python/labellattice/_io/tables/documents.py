"""Finding the rows in a JSON document, and putting rows back into one."""

from __future__ import annotations

from collections import Counter
from typing import Any

from ..._data.options import FORMAT
from ..._data.tables.names import suggests_labels
from ..._data.tables.table import Document
from ..._support.errors import InputError
from ..._support.wording import quote_names

NAME, LABELS = "id", "labels"
"""The columns for a row's name, and for a row that is nothing but its labels."""

_MAX_PARTS = 3
"""Up to this many lists of objects are parts, such as "train" and "test", and not rows."""

Record = dict[str, Any]


def as_record(row: Any, unit: str, number: int) -> Record:
    """A row as an object. `unit` and `number` are its place, such as "line" and 7."""
    match row:
        case [str() | int(), *rest] if any(isinstance(item, list | dict) for item in rest):
            raise InputError(
                f"{unit} {number}: this list looks like a name or a text followed by its labels, "
                "but a bare list is read as tags alone. Write each row as an object, such as "
                f'{{"{NAME}": "bay", "{LABELS}": ["sea", "sun"]}}.'
            )
    return row if isinstance(row, dict) else {LABELS: row}


def rows_in(value: Any) -> tuple[list[Record], Document | None]:
    """The rows of a document, and where they were. A lone record is no document."""
    if isinstance(value, list):
        is_bare = not any(isinstance(row, dict) for row in value)
        rows = [as_record(row, "record", number) for number, row in enumerate(value, 1)]
        return rows, Document(is_bare=is_bare)
    if not isinstance(value, dict):
        raise InputError(f"this JSON is just {value!r:.40}. Give an array of objects, one a row.")
    if (columns := _as_columns(value)) is not None:
        return [
            dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)
        ], Document()
    lists = [key for key, inner in value.items() if _is_list_of_objects(inner)]
    are_all_lists = all(isinstance(inner, list | None) for inner in value.values())
    if len(lists) == 1 and not (
        any(map(suggests_labels, value)) and _are_just_names(value[lists[0]])
    ):
        return value[lists[0]], Document(around={**value, lists[0]: None}, key=lists[0])
    if len(lists) > 1 and not (are_all_lists and len(value) > _MAX_PARTS):
        coco = f' For COCO, give {FORMAT} "coco".' if {"images", "categories"} <= set(lists) else ""
        raise InputError(
            f"the rows could be any of the lists {quote_names(lists)}. Save one of them as a file "
            f"of its own, or load the JSON and give read a table of it.{coco}"
        )
    if value and not any(map(suggests_labels, value)):
        if are_all_lists or (len(value) > 1 and all(isinstance(v, str) for v in value.values())):
            rows = [{NAME: name, LABELS: tags} for name, tags in value.items()]
            return rows, Document(name_column=NAME, is_bare=True)
        if all(isinstance(inner, dict) for inner in value.values()):
            column = "" if any(NAME in inner for inner in value.values()) else NAME
            return [{column: name, **inner} for name, inner in value.items()], Document(
                name_column=column
            )
    return [value], None


def _is_list_of_objects(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(row, dict) for row in value)


def _are_just_names(objects: list[Record]) -> bool:
    """Whether they are things that one record lists, and not rows with labels of their own."""
    return all(
        "name" in each
        and not any(suggests_labels(key) or isinstance(field, list) for key, field in each.items())
        for each in objects
    )


def _as_columns(value: Record) -> dict[str, list[Any]] | None:
    """The columns, if the object has one entry for each, as pandas writes it by default."""
    match value:
        case {"columns": list(names), "data": [*rows]} if all(
            isinstance(row, list) and len(row) == len(names) for row in rows
        ):
            columns = {str(name): [row[at] for row in rows] for at, name in enumerate(names)}
            index: Any = value.get("index")
            return {"": index} | columns if _are_row_names(index, len(rows)) else columns
    inners = list(value.values())
    has_labels = any(map(suggests_labels, value))
    if inners and all(
        isinstance(each, dict) and each.keys() == inners[0].keys() for each in inners
    ):
        is_numbered = all(map(str.isdecimal, inners[0])) and not all(map(str.isdecimal, value))
        if inners[0] and (is_numbered or (has_labels and len(inners) > 1)):
            columns = {name: [inner[key] for key in inners[0]] for name, inner in value.items()}
            return {"": list(inners[0])} | columns
    are_alike = all(isinstance(each, list) and len(each) == len(inners[0]) for each in inners)
    if has_labels and are_alike and len(inners) > 1 and not any(map(_is_list_of_objects, inners)):
        return value
    return None


def _are_row_names(index: Any, n_rows: int) -> bool:
    """Whether the index of pandas has one word or number for each row, and not just its place."""
    if not isinstance(index, list) or len(index) != n_rows:
        return False
    return all(isinstance(name, str | int) for name in index) and index != list(range(n_rows))


def document_of(rows: list[Record], document: Document) -> Any:
    """The inverse of `rows_in`. A bare row that has gained a field becomes an object."""
    names = [] if document.name_column is None else [row.pop(document.name_column) for row in rows]
    values = [row[LABELS] if document.is_bare and list(row) == [LABELS] else row for row in rows]
    if document.name_column is not None:
        by_name = dict(zip(names, values, strict=True))
        if len(by_name) < len(names):
            name, count = Counter(names).most_common(1)[0]
            raise InputError(
                f'{count:,} rows are named "{name}", but a JSON object holds each name once. '
                "Rename them, or write CSV or Parquet."
            )
        return by_name
    return values if document.around is None else {**document.around, document.key: values}
