"""Writing Parquet, in the schema of the file that was read if there is one."""

from __future__ import annotations

import contextlib
import io
from typing import Any

import polars as pl

from ..._data.tables.table import Cells, Style, frame_of_cells


def parquet_content(cells: Cells, style: Style) -> bytes:
    frame, content = frame_of_cells(cells), io.BytesIO()
    # Arrow has no such integers, so only Polars can have written them.
    if style.footer is None or _has_type(frame, "Int128"):
        frame.write_parquet(content)
    else:
        from pyarrow import parquet

        parquet.write_table(_in_schema_of(style.footer, frame), content, compression="zstd")
    return content.getvalue()


def _has_type(frame: pl.DataFrame, name: str) -> bool:
    """At any depth of any column."""
    return any(name in str(dtype) for dtype in frame.dtypes)


def _in_schema_of(footer: bytes, frame: pl.DataFrame) -> Any:
    """The frame as an Arrow table, with the types and metadata of the file that had this footer.

    Polars writes only types of its own, such as a large list for any list. Hugging Face drops the
    class names of a column whose type has changed.
    """
    import pyarrow as pa
    from pyarrow import parquet

    schema = parquet.read_schema(io.BytesIO(b"PAR1" + footer))
    as_read = pl.read_parquet_schema(io.BytesIO(b"PAR1" + footer))
    table = _arrow_table(frame)
    for at, column in enumerate(frame):
        # Stacked files may have widened the type, and new labels may not fit it.
        if as_read.get(column.name) == column.dtype:
            field = schema.field(column.name)
            field = field.with_nullable(field.nullable or column.has_nulls())
            with contextlib.suppress(pa.ArrowException):
                table = table.set_column(at, field, table.column(at).cast(field.type))
    # Polars keeps a file's metadata beside the Arrow schema, and not in it.
    beside = parquet.read_metadata(io.BytesIO(b"PAR1" + footer)).metadata or {}
    beside.pop(b"ARROW:schema", None)
    return table.replace_schema_metadata(beside | (schema.metadata or {}) or None)


def _arrow_table(frame: pl.DataFrame) -> Any:
    from pyarrow import parquet

    if not _has_type(frame, "Extension("):
        return frame.to_arrow()
    # Handed over in memory, an extension type such as Hugging Face's Array2D takes Polars' large
    # lists for its own small ones, and PyArrow crashes. Its Parquet reader checks them.
    content = io.BytesIO()
    frame.write_parquet(content, compression="uncompressed")
    return parquet.ParquetFile(content).read()
