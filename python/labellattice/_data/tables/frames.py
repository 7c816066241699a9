"""Tables in memory as a `Table`: Polars, pandas, Arrow, and whatever else narwhals takes."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl

from ..._support.errors import InputError
from ..._support.forks import check_polars_can_run
from ..convert.cells import Converted, move_labels, places_in
from ..indexing import Names
from ..options import Options
from .advice import find_labels
from .table import IN_MEMORY, Cells, Part, Style, Table, cells_of_frame

HUGGING_FACE = "huggingface"
"""The key under which its library describes the columns, in Arrow's and Parquet's metadata."""

_PLAIN_TYPES = ({str}, {bool}, {int}, {float}, {int, float})


def labels_in(frame: Any, label_names: Names | None) -> Converted:
    """For `Context`, which takes no options. It names labels that are columns by itself."""
    how_to_give = " Options go to read(table, ...), whose result is label data too."
    plan, found = find_labels(table_of(frame), Options(), how_to_give)
    cells, own, row_names = found.labels
    if label_names is None or plan.form in ("indicators", "survey") or found.is_vector:
        return found.labels
    cells = move_labels(cells, places_in(label_names, own or ()), len(label_names))
    return Converted(cells, label_names, row_names)


def table_of(frame: Any) -> Table:
    """`frame` is what `convert.as_frame` gave. It is not modified."""
    check_polars_can_run()
    native, index, classes = frame.to_native(), {}, {}
    if frame.implementation.is_polars():
        cells = {n: _without_objects(column) for n, column in cells_of_frame(native).items()}
    elif frame.implementation.is_pandas():
        cells = {str(name): _of_pandas(column) for name, column in native.items()}
        index = {name: c for name, c in _index_of(native).items() if name not in cells}
    else:
        arrow = frame.to_arrow()
        cells = {name: _of_arrow(arrow[name]) for name in arrow.column_names}
        classes = class_names((arrow.schema.metadata or {}).get(HUGGING_FACE.encode(), ""))
    if not cells:
        raise InputError("The table has no columns. Give one that has labels.")
    style = Style(typed=True, classes=classes, index=tuple(index))
    return Table(index | cells, (Part(IN_MEMORY, len(frame), lambda row: f"row {row}"),), style)


def _without_objects(column: pl.Series) -> pl.Series:
    return column_of_values(column.to_list()) if column.dtype == pl.Object else column


def _index_of(frame: Any) -> Cells:
    """The levels of a pandas index that does more than number the rows."""
    index = frame.index
    if index.names == [None] and np.array_equal(index, np.arange(len(index))):
        return {}
    unnamed = [f"level_{at}" for at in range(index.nlevels)] if index.nlevels > 1 else [""]
    return {
        unnamed[at] if name is None else str(name): _of_pandas(
            index.get_level_values(at).to_series()
        )
        for at, name in enumerate(index.names)
    }


def _of_pandas(column: Any) -> pl.Series:
    import pyarrow as pa

    if hasattr(column, "sparse"):
        column = column.sparse.to_dense()
    is_plain = column.dtype.kind in "biufmM" or str(column.dtype).startswith(("str", "large_str"))
    if not is_plain:
        cells = column.astype(object).where(column.notna(), None)
        return column_of_values(cells.tolist())
    return _of_arrow(pa.array(column, from_pandas=True))


def _of_arrow(column: Any) -> pl.Series:
    import pyarrow as pa

    # Polars misreads the storage of extension types, such as Hugging Face's Array2D.
    if isinstance(column.type, pa.BaseExtensionType):
        column = pa.chunked_array(column).cast(column.type.storage_type)
    if pa.types.is_map(column.type):
        return column_of_values([pairs and dict(pairs) for pairs in column.to_pylist()])
    if pa.types.is_dictionary(column.type):
        column = column.cast(column.type.value_type)
    return pl.Series(column).alias("")


def column_of_values(values: Sequence[Any]) -> pl.Series:
    """Python objects as a column. Mappings, and lists of more than tags, become JSON text."""
    kinds = set(map(type, values)) - {type(None)}
    if kinds not in _PLAIN_TYPES:
        values = list(map(_plain, values))
        kinds = set(map(type, values)) - {type(None)}
    if kinds == {list}:
        kinds = {type(item) for value in values if value for item in value} - {type(None)}
    if kinds & {list, dict}:
        texts = [
            None if v is None else json.dumps(v, ensure_ascii=False, default=str) for v in values
        ]
        # A bare word beside lists or objects stays a word, as it would in a CSV file.
        cells = [v if isinstance(v, str) else text for v, text in zip(values, texts, strict=True)]
        return pl.Series(cells, dtype=pl.String)
    try:
        column = pl.Series(values, strict=False)
    except (TypeError, ValueError, OverflowError, pl.exceptions.PolarsError):
        column = None
    if column is None or column.dtype == pl.Object or column.null_count() > values.count(None):
        column = pl.Series([None if value is None else str(value) for value in values])
    return column


def _plain(value: Any) -> Any:
    """With lists and numbers of Python in place of sets, tuples and NumPy's types."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, set | frozenset):
        value = sorted(value, key=str)
    if isinstance(value, list | tuple):
        return [item if type(item) is str else _plain(item) for item in value]
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    return value


def class_names(described: str | bytes) -> dict[str, tuple[str, ...]]:
    """The names of each `ClassLabel` column, from Hugging Face's description."""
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
