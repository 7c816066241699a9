"""JSON Lines and Parquet, whose columns have names and types."""

from __future__ import annotations

import io
import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

import polars as pl

from ..._support.errors import InputError, TooLargeError
from ..options import Options
from ..source import Source, check_expansion
from .parquet_footer import parquet_contents
from .table import Part, Style, Table, cells_of_frame, check_size

_HUGGING_FACE = "huggingface"
_SMALL_FILE_BYTES = 4 * 2**20
_ALLOWED_VALUES = 20_000_000
_MAX_VALUES_PER_BYTE = 2000
_FAILURES = (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError)


def read_json(source: Source, options: Options) -> Table:
    """One object a line, or one array of objects. A bare list is a row's tags."""
    text = source.text(options.encoding)
    is_array = re.match(r"\s*\[\s*[{\[]", text) is not None
    try:
        frame = None if is_array else _parse_json_lines(text)
    except (*_FAILURES, ValueError, RecursionError):
        frame = None
    if frame is None:
        rows = _load_json(text, 1) if is_array else (_load_json(*line) for line in _lines(text))
        try:
            frame = _parse_json_lines("".join(map(_json_line, rows)))
        except _FAILURES as error:
            raise InputError(
                f"the records cannot form a table ({_reason(error)}). Give each field one type."
            ) from None

    def locate(row: int) -> str:
        return (
            f"record {row + 1}" if is_array else f"line {next(islice(_lines(text), row, None))[1]}"
        )

    style = Style(typed=True, is_array=is_array)
    return Table(cells_of_frame(frame), (Part(source.path, frame.height, locate),), style)


def _reason(error: BaseException) -> str:
    return str(error).partition("\n")[0][:200]


def _parse_json_lines(text: str) -> pl.DataFrame:
    # The space keeps Polars from taking the first bytes for those of a compressed file.
    data = b" " + text.encode()
    schema = pl.scan_ndjson(data, infer_schema_length=None).collect_schema()
    check_size(text.count("\n"), sum(map(_n_leaves, schema.values())))
    # Past 32 keys, Polars orders the fields by hash.
    first = json.loads(next(_lines(text), ("{}", 0))[0])
    names = dict.fromkeys([*(key for key in first if key in schema), *sorted(schema)])
    return pl.read_ndjson(data, schema={name: schema[name] for name in names})


def _n_leaves(dtype: Any) -> int:
    if isinstance(dtype, pl.Struct):
        return sum(_n_leaves(field.dtype) for field in dtype.fields)
    return _n_leaves(dtype.inner) if isinstance(dtype, pl.List | pl.Array) else 1


def _lines(text: str) -> Iterator[tuple[str, int]]:
    lines = enumerate(io.StringIO(text, newline=None), 1)
    return ((line.rstrip(), number) for number, line in lines if line.strip())


def _load_json(text: str, line: int) -> Any:
    try:
        value = json.loads(text, parse_constant=lambda _: None)
    except (ValueError, RecursionError) as error:
        reason = str(error)
        if isinstance(error, json.JSONDecodeError):
            line, reason = line + error.lineno - 1, error.msg
        raise InputError(
            f"line {line}: this is not JSON ({reason}). Write one object a "
            "line; if this is the last line, the file may be cut short."
        ) from None
    if not isinstance(value, dict | list):
        raise InputError(f'line {line}: this is not an object. Write {{"labels": [...]}}.')
    return value


def _json_line(row: Any) -> str:
    return json.dumps(row if isinstance(row, dict) else {"labels": row}) + "\n"


def read_parquet(source: Source, options: Options) -> Table:
    """Read a Parquet file, with the class names that Hugging Face keeps in the metadata."""
    try:
        scan = pl.scan_parquet(io.BytesIO(source.data))
        schema, n_rows = scan.collect_schema(), scan.select(pl.len()).collect().item()
        check_size(n_rows, sum(map(_n_leaves, schema.values())))
        _check_packing(source.data, n_rows, schema)
        frame = scan.collect()
        described = pl.read_parquet_metadata(io.BytesIO(source.data)).get(_HUGGING_FACE)
    except _FAILURES as error:
        raise InputError(
            f"it is not a whole Parquet file ({_reason(error)}). Get the file again."
        ) from None
    style = Style(
        typed=True,
        footer=source.data[-8 - int.from_bytes(source.data[-8:-4], "little") :],
        classes=_class_names(described or ""),
    )
    part = Part(source.path, frame.height, lambda row: f"row {row + 1}")
    return Table(cells_of_frame(frame), (part,), style)


def _check_packing(data: bytes, n_rows: int, schema: pl.Schema) -> None:
    """Refuse a small Parquet file that would fill the memory. Repeats take almost no room in it."""
    if len(data) > _SMALL_FILE_BYTES:
        return
    # The footer is slow to read in Python, and needed only where cells vary in size.
    is_flat = all(dtype.is_numeric() or dtype == pl.Boolean for dtype in schema.values())
    try:
        n_values, unpacked_bytes = (n_rows * len(schema), 0) if is_flat else parquet_contents(data)
    except ValueError as error:
        raise InputError(f"it is not a whole Parquet file ({error}). Get the file again.") from None
    check_expansion(len(data), unpacked_bytes, "write it without compression")
    if n_values > max(_ALLOWED_VALUES, _MAX_VALUES_PER_BYTE * len(data)):
        raise TooLargeError(
            f"its {len(data):,} bytes unpack to {n_values:,} values, and the limit is "
            f"{_ALLOWED_VALUES:,} values or {_MAX_VALUES_PER_BYTE:,} for each byte. If the file is "
            "sound, store the labels as tags and not as vectors, or write it as JSON Lines."
        )


def _class_names(described: str) -> dict[str, tuple[str, ...]]:
    try:
        features = json.loads(described)["info"]["features"].items()
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return {}
    classes = {}
    for column, feature in features:
        match feature:
            case {"names": [*names]} | {"feature": {"names": [*names]}} | [{"names": [*names]}] if (
                names
            ):
                classes[column] = tuple(map(str, names))
    return classes
