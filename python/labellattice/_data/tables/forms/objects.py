"""One column of objects: lists of named things, mappings, or an annotation tool's results."""

from __future__ import annotations

import ast
import json
import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import starmap
from typing import Any

import polars as pl

from ...._support.wording import quote_names
from ...options import Options
from ..items import read_lists
from ..marks import marks_in, marks_of_values
from ..names import suggests_labels
from ..plan import Doubt, Fit, Found, Plan, Strength, UnclearError
from ..splitting import punctuation_in
from ..table import Table, is_text
from ..unknown import SAY_MISSING, SAY_UNCERTAIN

NOUN = "objects in"

_LIST_OF_OBJECTS_OR_SPANS = r"""\[\s*(\{|\[\s*[0-9]+,\s*[0-9]+,\s*['"])"""
_MAPPING = r"""\{\s*("(\\.|[^"\\])*"|'[^']*'|[0-9]+)\s*:"""
_OBJECT_TEXT = rf"^\s*({_LIST_OF_OBJECTS_OR_SPANS}|{_MAPPING})"
_NAME_KEYS = ("name", "label", "tag", "display_name", "category", "term", "title", "value")
_VERDICT_KEYS = {"value", "present", "selected", "checked", "score", "confidence", "probability"}
_RESULT_KEYS = ("choices", "taxonomy")
"""Label Studio keeps labels under these keys, and under any that ends in "labels"."""
_USUAL_COLUMNS = ("annotations", "completions", "cats")
"""Those of Label Studio and spaCy."""
_NOT_FINAL = ("predictions", "drafts")
_SAMPLE_ROWS = 1000


class _NotTagsError(ValueError):
    """A cell has something that names no label."""


def find(table: Table, names: Sequence[str], options: Options) -> Iterator[Fit]:
    for name in names:
        if takes(table, [name], options) and (strength := _grade(table.cells[name], name)):
            yield Fit("objects", (name,), strength)


def _grade(column: pl.Series, name: str) -> Strength | None:
    try:
        sample = column.drop_nulls().head(_SAMPLE_ROWS).to_list()
        cells = [_without_nulls(_parsed(cell)) for cell in sample]
        if not sum(len(_tags_in(cell)) for cell in cells):
            return None
    except (_NotTagsError, RecursionError):
        # Under such a name it is a broken column of labels, which `read` reports.
        return Strength.STRONG if suggests_labels(name) else None
    items = (item for cell in cells for item in (cell if isinstance(cell, list) else [cell]))
    if any(isinstance(item, Mapping) and _is_export(item) for item in items):
        # An export has counts of 0 and 1 too, and the results of models and of unfinished work.
        return Strength.WEAK if name in _NOT_FINAL else Strength.CERTAIN
    if suggests_labels(name):
        return Strength.STRONG
    mappings = list(filter(_is_mapping, cells))
    if not all(isinstance(value, int | float) for each in mappings for value in each.values()):
        return None
    if mappings and (name in _USUAL_COLUMNS or not _keys_of_all(cells)):
        return Strength.STRONG if is_text(column) else Strength.FAIR
    return Strength.WEAK if name in _USUAL_COLUMNS else Strength.LAST_RESORT


def is_usual_column(name: str) -> bool:
    return suggests_labels(name) or name in _USUAL_COLUMNS


def takes(table: Table, names: Sequence[str], options: Options) -> bool:
    if len(names) > 1 or options.tag_separator:
        return False
    (name,) = names
    if (marks := marks_in(table, name)) and not marks.stray:
        return False
    if is_text(table.cells[name]) and table.remembered(punctuation_in, name).isdisjoint("[{"):
        return False
    return table.remembered(_holds_objects, name)


def _holds_objects(column: pl.Series) -> bool:
    if is_text(column):
        return bool(column.cast(pl.String).str.contains(_OBJECT_TEXT).any())
    if isinstance(column.dtype, pl.List):
        return isinstance(column.dtype.inner, pl.Struct) or column.dtype.inner == pl.List(pl.String)
    return isinstance(column.dtype, pl.Struct)


def read(table: Table, plan: Plan, options: Options) -> Found:
    (name,) = plan.columns
    cells, rows = [], []
    for row, cell in enumerate(table.cells[name].to_list()):
        try:
            cells.append(_parsed(cell))
            rows.append(_tags_in(_without_nulls(cells[-1])))
        except (_NotTagsError, RecursionError) as error:
            raise UnclearError(
                f'column "{name}" holds {error!s:.120}',
                otherwise="Correct it, or name another column.",
                row=row,
            ) from None
    if not _are_nulls_unknown(cells, options):
        cells = list(map(_without_nulls, cells))
    keys = _keys_of_all(cells)
    if keys:
        rows = [_true_keys(table, name, row, cell, options) for row, cell in enumerate(cells)]
    found = read_lists(table, name, _as_lists(rows, keys), may_be_vectors=False)
    odd = _odd_key(cells, all_have_keys=bool(keys)) or _odd_object(cells)
    return replace(found, doubts=(Doubt(f'in column "{name}", {odd}'),) if odd else ())


def _without_nulls(cell: Any) -> Any:
    """Polars and Arrow give a record null for each key that only others have."""
    if isinstance(cell, Mapping):
        return {key: value for key, value in cell.items() if value is not None}
    return cell


def _are_nulls_unknown(cells: Sequence[Any], options: Options) -> bool:
    """As with an empty cell, null is absent only if no value is there to say so."""
    if not _keys_of_all(cells):
        return False
    values = (value for cell in cells if cell for value in cell.values())
    return options.missing is not None or any(map(_says_no, values))


def _says_no(value: Any) -> bool:
    return isinstance(value, str | int | float) and bool(marks_of_values(value).no)


def _as_lists(rows: Sequence[Sequence[str | int]], keys: set[str]) -> pl.Series:
    """A key that all rows have is a label even if it is never true, which an enum can say."""
    if not keys and all(isinstance(tag, int) for row in rows for tag in row):
        return pl.Series(rows, dtype=pl.List(pl.Int64))
    texts = [list(map(str, row)) for row in rows]
    lists = pl.Series(texts, dtype=pl.List(pl.String))
    return lists.cast(pl.List(pl.Enum(sorted(keys.union(*texts))))) if keys else lists


def _parsed(cell: Any) -> Any:
    """A cell as Python objects."""
    if not isinstance(cell, str) or not cell.lstrip().startswith(("[", "{")):
        return cell
    for parse in (json.loads, _python_literal):
        try:
            return parse(cell.strip())
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
    raise _NotTagsError(f'"{cell:.60}", which is not a whole list or object')


def _python_literal(text: str) -> Any:
    with warnings.catch_warnings(action="ignore"):
        return ast.literal_eval(text)


def _is_result(cell: Mapping[Any, Any]) -> bool:
    """Whether it is an annotation of Label Studio, or a part of one."""
    return isinstance(cell.get("result"), list) or any(starmap(_lists_choices, cell.items()))


def _is_export(cell: Mapping[Any, Any]) -> bool:
    """Whether it has one of the keys that hardly anything but Label Studio writes."""
    return any(isinstance(cell.get(key), list) for key in ("result", *_RESULT_KEYS))


def _lists_choices(key: object, value: object) -> bool:
    return isinstance(value, list) and (key in _RESULT_KEYS or str(key).endswith("labels"))


def _is_mapping(cell: Any) -> bool:
    """Whether its keys are the labels."""
    return isinstance(cell, Mapping) and not _is_result(cell) and _name_of(cell, ["name"]) is None


def _tags_in(cell: Any) -> list[str | int]:
    if _is_mapping(cell):
        return list(map(str, cell))
    items = cell if isinstance(cell, list | tuple | set) else [cell]
    return [tag for item in items for tag in _tags_of_item(item)]


def _tags_of_item(item: Any) -> list[str | int]:
    match item:
        case None:
            return []
        case str():
            return [item]
        case int() if abs(item) < 2**63 and not isinstance(item, bool):
            return [item]
        case [start, end, str(label)] if str(start).isdecimal() and str(end).isdecimal():
            return [label]  # A span of text.
        case {"was_cancelled": True}:
            return []
        case {"result": list(results)}:
            values = (result.get("value") for result in results if isinstance(result, Mapping))
            return [tag for value in values if isinstance(value, Mapping) for tag in _chosen(value)]
        case Mapping() if _is_result(item):
            return _chosen(item)
        case Mapping() if (name := _name_of(item, _NAME_KEYS)) is not None:
            return [name]
    raise _NotTagsError(f'{item!r:.60}, which has no "name" and is no tag')


def _name_of(item: Mapping[Any, Any], keys: Sequence[str]) -> str | None:
    fields = {str(key).lower(): value for key, value in item.items()}
    return next((fields[key] for key in keys if isinstance(fields.get(key), str)), None)


def _chosen(value: Mapping[Any, Any]) -> list[str | int]:
    """The labels of one result. A choice in a taxonomy is the path to it."""
    return [
        "/".join(map(str, choice)) if isinstance(choice, list) else str(choice)
        for key, choices in value.items()
        if _lists_choices(key, choices)
        for choice in choices
    ]


def _keys_of_all(cells: Sequence[Any]) -> set[str]:
    """The keys, if all cells that have anything are mappings with the same ones."""
    filled = [cell for cell in cells if cell]
    if filled and all(_is_mapping(cell) and cell.keys() == filled[0].keys() for cell in filled):
        return set(map(str, filled[0]))
    return set()


def _true_keys(table: Table, name: str, row: int, cell: Any, options: Options) -> list[str | int]:
    keys: list[str | int] = []
    for key, value in (cell or {}).items():
        says = _meaning(value, options)
        if says is None:
            is_minus = marks_of_values(value).minus
            kind, say = ("uncertain", SAY_UNCERTAIN) if is_minus else ("unknown", SAY_MISSING)
            raise UnclearError(
                f'in column "{name}", "{key}" is {json.dumps(value)}, and {kind} is not absent',
                [say],
                row=row,
            )
        if says != "absent":
            keys.append(f"{key}?" if says == "label" else str(key))
    return keys


def _meaning(value: Any, options: Options) -> str | None:
    if value is None:
        return options.missing
    if not isinstance(value, str | int | float):
        return "present" if value else "absent"
    marks = marks_of_values(value)
    if marks.unknown or value != value:
        return options.missing
    if marks.minus:
        return options.meaning_of_uncertain
    return "absent" if marks.no or marks.empty else "present"


def _odd_key(cells: Sequence[Any], *, all_have_keys: bool) -> str | None:
    """A key that counts as a label, though its value may well say that it is none."""
    counted = "a key whose value is not 0" if all_have_keys else "every key, whatever its value,"
    mappings = list(filter(_is_mapping, cells))
    for cell in mappings:
        for key, value in cell.items():
            if _is_low(value) if all_have_keys else _is_against(value):
                return f"{counted} is a label, such as {quote_names([key])}: {value}"
    values = [value for cell in mappings for value in cell.values()]
    if all_have_keys and len(mappings) > 1 and all(map(_is_content, values)):
        return f"the keys {quote_names(mappings[0])} are the labels, and not what they hold"
    return None


def _odd_object(cells: Sequence[Any]) -> str | None:
    """A listed object that counts as a label, though one of its fields may say that it is none."""
    lists = (cell for cell in cells if isinstance(cell, list))
    for item in (item for each in lists for item in each if isinstance(item, dict)):
        for key in _VERDICT_KEYS.intersection(item):
            if _is_low(item[key]) or _is_against(item[key]):
                return f'every object is a label, even one with "{key}": {item[key]}'
    return None


def _is_low(value: Any) -> bool:
    return isinstance(value, float) and 0 < value < 0.5


def _is_against(value: Any) -> bool:
    return _says_no(value) or (isinstance(value, int | float) and value < 0)


def _is_content(value: Any) -> bool:
    """Whether it is the field of a record, and no answer to whether a label is present."""
    if isinstance(value, str):
        return bool(marks_of_values(value).stray)
    return isinstance(value, list | dict) and bool(value)
