"""Tables and columns of any library that narwhals knows, and Hugging Face data sets."""

from __future__ import annotations

import sys
from typing import Any

import numpy as np

from ..._support.errors import InputError, warn
from ..._support.forks import check_polars_can_run
from ..indexing import Names
from .cells import Converted
from .dummies import signs_of_a_bad_split
from .matrices import NotABitError, from_table
from .tags import from_column


class MixedTableError(Exception):
    """A table has more than its labels, so they have to be found as in a file."""

    def __init__(self, frame: Any) -> None:
        self.frame = frame


def as_frame(data: Any) -> Any:
    """A narwhals frame or series, or else `data` itself."""
    import narwhals as nw

    arrow = sys.modules.get("pyarrow")
    if _is_hugging_face(data):
        # Only its features are sure to describe the columns as they are now.
        metadata = data.features.arrow_schema.metadata
        data = data.with_format("arrow")[:].replace_schema_metadata(metadata)
    elif arrow is not None and isinstance(data, arrow.Array):
        data = arrow.chunked_array([data])
    elif arrow is not None and isinstance(data, arrow.RecordBatch):
        data = arrow.Table.from_batches([data])
    try:
        wrapped = nw.from_native(data, allow_series=True, pass_through=True)
        if isinstance(wrapped, nw.LazyFrame):
            if wrapped.implementation.is_polars():
                check_polars_can_run()
            wrapped = wrapped.collect()
    except nw.exceptions.DuplicateError as error:
        raise InputError(
            f"The table repeats a column name. Give each label a name of its own. {error}"
        ) from None
    return wrapped


def is_frame(wrapped: object) -> bool:
    """Whether `as_frame` gave a table."""
    import narwhals as nw

    return isinstance(wrapped, nw.DataFrame)


def _is_hugging_face(data: object) -> bool:
    kinds = {
        kind.__name__ for kind in type(data).__mro__ if kind.__module__.startswith("datasets.")
    }
    if "DatasetDict" in kinds:
        raise InputError('This holds several data sets. Give one of them, as in data["train"].')
    return "Dataset" in kinds


def from_frame_library(data: Any, label_names: Names | None) -> Converted | None:
    """`None` if `data` is neither a table nor a column."""
    import narwhals as nw

    wrapped = as_frame(data)
    if isinstance(wrapped, nw.Series):
        converted = from_column(wrapped, label_names)
    elif not is_frame(wrapped):
        return None
    elif _is_one_column_of_tags(wrapped):
        converted = from_column(next(wrapped.iter_columns()), label_names)
    else:
        try:
            converted = from_table(wrapped)
        except NotABitError as error:
            if all(map(_has_only_bits_and_gaps, wrapped.iter_columns())):
                raise InputError(
                    f"{error} Or say what they mean: read(table, missing=...)."
                ) from None
            raise MixedTableError(wrapped) from None
        if signs := signs_of_a_bad_split(converted.label_names or ()):
            warn(f"The table: {signs}.")
    index = nw.maybe_get_index(wrapped)
    if index is None or np.array_equal(index, np.arange(len(index))):
        return converted
    return converted._replace(row_names=tuple(map(str, index)))


def needs_inference(frame: Any) -> bool:
    """Whether a table is more than its labels."""
    return not (
        _is_one_column_of_tags(frame) or all(map(_has_only_bits_and_gaps, frame.iter_columns()))
    )


def _is_one_column_of_tags(frame: Any) -> bool:
    """Whether it is just collections of tags: no objects, and no ids that have names."""
    if len(frame.columns) != 1:
        return False
    if frame.implementation.is_pyarrow() and b"ClassLabel" in b"".join(
        (frame.to_native().schema.metadata or {}).values()
    ):
        return False
    column = next(frame.iter_columns())
    rows = column.head(100).to_list()
    collections = [
        row for row in rows if isinstance(row, list | tuple | set | frozenset | np.ndarray)
    ]
    if not collections:
        return not rows and column.dtype.is_nested()
    return not any(isinstance(item, dict) for row in collections for item in row)


def _has_only_bits_and_gaps(column: Any) -> bool:
    values = column.drop_nulls().to_numpy()
    if values.dtype == object and all(isinstance(v, int | float | np.bool_) for v in values):
        values = values.astype(float)
    is_flat = values.ndim == 1 and values.dtype.kind in "biuf"
    return is_flat and bool(((values == 0) | (values == 1) | (values != values)).all())
