"""Writing Parquet, in the schema of the file that was read if there is one."""

from __future__ import annotations

import contextlib
import io
from typing import Any

import polars as pl

from .table import Cells, Style, frame_of_cells


def parquet_content(cells: Cells, style: Style) -> bytes:
    frame, content = frame_of_cells(cells), io.BytesIO()
    if style.footer is None:
        frame.write_parquet(content)
        return content.getvalue()
    # Polars writes only types of its own, such as a large list for any list. Hugging Face drops
    # the class names of a column whose type has changed.
    import pyarrow as pa
    from pyarrow import parquet

    schema = parquet.read_schema(io.BytesIO(b"PAR1" + style.footer))
    originals = {field.name: field for field in schema}
    table = _arrow_table(frame)
    for at, column in enumerate(frame):
        field = originals.get(column.name)
        if field is not None and _type_in_polars(field) == column.dtype:
            # New labels may not fit, as in a list of fixed length.
            with contextlib.suppress(pa.ArrowException):
                field = field.with_nullable(field.nullable or column.has_nulls())
                table = table.set_column(at, field, table.column(at).cast(field.type))
    parquet.write_table(table.replace_schema_metadata(schema.metadata), content, compression="zstd")
    return content.getvalue()


def _arrow_table(frame: pl.DataFrame) -> Any:
    from pyarrow import parquet

    if not any("Extension(" in str(dtype) for dtype in frame.dtypes):
        return frame.to_arrow()
    # Handed over in memory, an extension type such as Hugging Face's Array2D takes Polars' large
    # lists for its own small ones, and PyArrow crashes. Its Parquet reader checks them.
    content = io.BytesIO()
    frame.write_parquet(content, compression="uncompressed")
    return parquet.ParquetFile(content).read()


def _type_in_polars(field: Any) -> pl.DataType:
    """What Polars reads the field as. Stacked files may have given its column a wider type."""
    import pyarrow as pa

    return pl.Schema(pa.schema([field]))[field.name]
