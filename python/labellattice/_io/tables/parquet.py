"""Reading Parquet."""

from __future__ import annotations

import io
from typing import Any

import polars as pl

from ..._data.options import Options
from ..._data.tables.frames import HUGGING_FACE, class_names
from ..._data.tables.table import Part, Style, Table, cells_of_frame, check_size
from ..._support.errors import InputError, TooLargeError
from ..source import Source, check_expansion
from .parquet_footer import parquet_contents

FAILURES = (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError)

_SMALL_FILE_BYTES = 4 * 2**20
_ALLOWED_VALUES = 20_000_000
_MAX_VALUES_PER_BYTE = 2000


def reason_of(error: BaseException) -> str:
    return str(error).partition("\n")[0][:200]


def n_leaves(dtype: Any) -> int:
    if isinstance(dtype, pl.Struct):
        return sum(n_leaves(field.dtype) for field in dtype.fields)
    return n_leaves(dtype.inner) if isinstance(dtype, pl.List | pl.Array) else 1


def read_parquet(source: Source, options: Options) -> Table:
    """Read a Parquet file, with the class names that Hugging Face keeps in the metadata."""
    try:
        scan = pl.scan_parquet(io.BytesIO(source.data))
        schema, n_rows = scan.collect_schema(), scan.select(pl.len()).collect().item()
        check_size(n_rows, sum(map(n_leaves, schema.values())))
        _check_packing(source.data, n_rows, schema)
        frame = scan.collect()
        described = pl.read_parquet_metadata(io.BytesIO(source.data)).get(HUGGING_FACE)
    except FAILURES as error:
        raise InputError(
            f"it is not a whole Parquet file ({reason_of(error)}). Get the file again."
        ) from None
    style = Style(
        typed=True,
        footer=source.data[-8 - int.from_bytes(source.data[-8:-4], "little") :],
        classes=class_names(described or ""),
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
