"""How much a Parquet file holds, from its footer. Polars tells only the number of rows.

The footer is a structure in Thrift's compact protocol, whose fields have numbers and no names.
"""

from __future__ import annotations

import io
from typing import Any, NamedTuple

_TRUE, _FALSE, _BYTE, _I16, _I32, _I64, _DOUBLE, _BINARY, _LIST, _SET, _MAP, _STRUCT = range(1, 13)
# The fields of FileMetaData, RowGroup, ColumnChunk and ColumnMetaData in parquet.thrift.
_ROW_GROUPS, _COLUMNS, _META_DATA, _NUM_VALUES, _TOTAL_UNCOMPRESSED_SIZE = 4, 1, 3, 5, 6


class Contents(NamedTuple):
    n_values: int
    """Each item of a list counts."""
    unpacked_bytes: int


def parquet_contents(data: bytes) -> Contents:
    """The totals that the footer declares. A damaged footer raises `ValueError`."""
    length = int.from_bytes(data[-8:-4], "little")
    try:
        footer = _struct(io.BytesIO(data[-8 - length : -8]))
        chunks = [chunk[_META_DATA] for group in footer[_ROW_GROUPS] for chunk in group[_COLUMNS]]
        return Contents(
            sum(chunk[_NUM_VALUES] for chunk in chunks),
            sum(chunk[_TOTAL_UNCOMPRESSED_SIZE] for chunk in chunks),
        )
    except (LookupError, TypeError, OverflowError, RecursionError):
        raise ValueError("its footer is damaged") from None


def _varint(stream: io.BytesIO) -> int:
    number = 0
    for shift in range(0, 70, 7):
        byte = stream.read(1)[0]
        number |= (byte & 0x7F) << shift
        if byte < 0x80:
            break
    return number


def _struct(stream: io.BytesIO) -> dict[int, Any]:
    fields, number = {}, 0
    while header := stream.read(1)[0]:
        step, kind = divmod(header, 16)
        number = number + step if step else _value(stream, _I16)
        fields[number] = kind == _TRUE if kind in (_TRUE, _FALSE) else _value(stream, kind)
    return fields


def _value(stream: io.BytesIO, kind: int) -> Any:
    if kind in (_I16, _I32, _I64):
        zigzag = _varint(stream)
        return (zigzag >> 1) ^ -(zigzag & 1)
    if kind == _STRUCT:
        return _struct(stream)
    if kind == _BINARY:
        return stream.read(_varint(stream))
    if kind in (_LIST, _SET):
        size, inner = divmod(stream.read(1)[0], 16)
        return [_value(stream, inner) for _ in range(_varint(stream) if size == 15 else size)]
    # Parquet uses no maps. Indexing fails at the end of the stream, which ends a damaged list.
    size = {_TRUE: 1, _FALSE: 1, _BYTE: 1, _DOUBLE: 8}[kind]
    return stream.read(size)[size - 1]
