"""JSON Lines and JSON documents."""

from __future__ import annotations

import io
import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

import polars as pl

from ..._data.options import Options
from ..._data.tables.forms.objects import is_usual_column
from ..._data.tables.table import Document, Part, Style, Table, cells_of_frame, check_size
from ..._support.errors import InputError
from ..source import Source
from .documents import Record, as_record, rows_in
from .json_values import MAX_DEPTH, parse_values, too_deep_error
from .parquet import FAILURES, n_leaves, reason_of

_MAX_FIELDS = 200
"""An object with more keys than this, in all rows together, is a mapping and not a record."""
_TWO_RECORDS = re.compile(r"\s*\{[^\n]*\}\s*\n\s*\{")


def read_json(source: Source, options: Options) -> Table:
    """One object a line, or a document that holds the rows. A bare list is a row's tags."""
    text, document, parsed = source.text(options.encoding), None, None
    if _TWO_RECORDS.match(text):
        try:
            parsed = _parse_json_lines(text)
        except (*FAILURES, ValueError, RecursionError):
            # Polars refuses the NaN that Python's json writes, and names no line for a fault.
            # Python's parser does both, but would make every file three times slower to read.
            parsed = None
    if parsed is None:
        rows, document = _rows(text, source.name.suffix.lower() in (".jsonl", ".ndjson"))
        try:
            parsed = _parse_json_lines("".join(json.dumps(row) + "\n" for row in rows))
        except RecursionError:
            raise too_deep_error() from None
        except (*FAILURES, UnicodeError) as error:
            raise InputError(
                f"the records cannot form a table ({reason_of(error)}). Give each field one type."
            ) from None
    frame, json_columns = parsed

    def locate(row: int) -> str:
        line = None if document else next(islice(_record_lines(text), row, None), None)
        return f"record {row + 1}" if line is None else f"line {line}"

    style = Style(typed=True, document=document, json_columns=json_columns)
    return Table(cells_of_frame(frame), (Part(source.path, frame.height, locate),), style)


def _rows(text: str, is_named_lines: bool) -> tuple[list[Record], Document | None]:
    values = parse_values(text)
    if len(values) == 1:
        ((_, value),) = values
        is_one_line = "\n" not in text.strip()
        is_flat = isinstance(value, list) and not any(isinstance(v, list | dict) for v in value)
        if not (is_one_line and (is_flat or (is_named_lines and isinstance(value, dict)))):
            return rows_in(value)
    for line, value in values:
        if not isinstance(value, dict | list):
            raise InputError(f'line {line}: this is not an object. Write {{"labels": [...]}}.')
    return [as_record(value, "line", line) for line, value in values], None


def _record_lines(text: str) -> Iterator[int]:
    lines = enumerate(io.StringIO(text, newline=None), 1)
    return (number for number, line in lines if line.lstrip(" ").startswith(("{", "[")))


def _parse_json_lines(text: str) -> tuple[pl.DataFrame, frozenset[str]]:
    """The records, and the columns that hold their lists and objects as JSON text."""
    # The space keeps Polars from taking the first bytes for those of a compressed file.
    data = b" " + text.encode()
    schema = dict(pl.scan_ndjson(data, infer_schema_length=None).collect_schema())
    if any(_depth(dtype) > MAX_DEPTH for dtype in schema.values()):
        raise too_deep_error()
    irregular = {name for name in schema if _is_irregular(name, schema)}
    schema |= dict.fromkeys(irregular, pl.String())
    check_size(text.count("\n"), sum(map(n_leaves, schema.values())))
    # Past 32 keys, Polars orders the fields by hash.
    first = json.JSONDecoder().raw_decode(text.lstrip() or "{}")[0]
    names = dict.fromkeys([*(key for key in first if key in schema), *sorted(schema)])
    frame = pl.read_ndjson(data, schema={name: schema[name] for name in names})
    mixed = {c.name for c in frame.get_columns() if c.dtype == pl.String and _has_objects(c, text)}
    json_columns = frozenset(irregular | mixed)
    return frame.with_columns(_as_json_text(text, json_columns)), json_columns


def _as_json_text(text: str, names: frozenset[str]) -> list[pl.Series]:
    """These fields of each record. The text that Polars makes of an object loses its escapes."""
    columns: dict[str, list[str | None]] = {name: [] for name in names}
    for line in filter(str.strip, text.split("\n") if names else ()):
        record = json.loads(line)
        for name, cells in columns.items():
            value = record.get(name)
            is_plain = value is None or isinstance(value, str)
            cells.append(value if is_plain else json.dumps(value, ensure_ascii=False))
    return [pl.Series(name, cells, dtype=pl.String) for name, cells in columns.items()]


def _depth(dtype: Any) -> int:
    depth, level = 0, [dtype]
    while level := [inner for each in level for inner in _inner_types(each)]:
        depth += 1
    return depth


def _inner_types(dtype: Any) -> list[Any]:
    if isinstance(dtype, pl.Struct):
        return [field.dtype for field in dtype.fields]
    return [dtype.inner] if isinstance(dtype, pl.List) else []


def _is_irregular(name: str, schema: dict[str, Any]) -> bool:
    """Whether to keep a column's objects as text. A type would give each the keys of all."""
    dtype = schema[name]
    is_list_of_objects = isinstance(dtype, pl.List) and isinstance(dtype.inner, pl.Struct)
    if isinstance(dtype, pl.Struct):
        return is_usual_column(name) or len(dtype.fields) > _MAX_FIELDS
    if is_list_of_objects and "annotations" in schema:
        return True
    return is_usual_column(name) and (is_list_of_objects or dtype == pl.List(pl.List(pl.String)))


def _has_objects(column: pl.Series, text: str) -> bool:
    """Whether Polars made text of objects, as it does where other rows have a word."""
    if not column.str.starts_with("{").any():
        return False
    keys = {json.dumps(column.name), json.dumps(column.name, ensure_ascii=False)}
    return any(re.search(rf"{re.escape(key)}\s*:\s*\{{", text) for key in keys)
