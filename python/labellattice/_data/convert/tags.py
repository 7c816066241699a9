"""Label data that lists the tags of each row."""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..._support.errors import InputError, warn
from ..._support.forks import polars_can_run
from ..._support.wording import nearest_names, quote_names
from .cells import Converted, cells_of
from .matrices import from_dense

_TIDY_TAGS = (
    "To trim the tags and drop the empty ones, as read does, give "
    "[[tag.strip() for tag in row if tag.strip()] for row in rows]."
)


def from_tags(rows: Any, label_names: tuple[str, ...] | None) -> Converted:
    """Convert any iterable of collections of strings or integer ids."""
    if isinstance(rows, str | bytes | Mapping) or not isinstance(rows, Iterable):
        raise InputError(f"The rows are a {type(rows).__name__}. Give one list of tags per row.")
    code_of: dict[object, int] = {}
    lengths, codes = array("q"), array("q")
    for position, row in enumerate(rows):
        if hasattr(row, "as_py"):  # Arrow's scalars
            row = row.as_py()
        if isinstance(row, str | bytes | Mapping) or not isinstance(row, Iterable):
            raise _not_a_collection_error(position, row)
        before = len(codes)
        for tag in row:
            if not isinstance(tag, str | int | np.integer) or isinstance(tag, bool):
                raise _not_a_tag_error(position, tag)
            codes.append(code_of.setdefault(tag, len(code_of)))
        lengths.append(len(codes) - before)
    return _cells_from_codes(lengths, codes, list(code_of), label_names)


def from_column(column: Any, label_names: tuple[str, ...] | None) -> Converted:
    """Convert a narwhals series with a list in each row."""
    import narwhals as nw

    if column.dtype.is_numeric() or column.dtype == nw.Boolean:
        return from_dense(column.to_numpy(), label_names)
    if (matrix := _as_matrix(column)) is not None:
        return from_dense(matrix, label_names)
    if column.implementation.is_polars() and polars_can_run():
        import polars as pl

        series = column.to_native()
        if isinstance(series.dtype, pl.List):
            inner = series.dtype.inner
            if inner.is_integer() or inner in (pl.String, pl.Categorical, pl.Enum):
                return _from_polars_lists(series, label_names)
    return from_tags(column.to_list(), label_names)


def _as_matrix(column: Any) -> Any:
    """Equally long lists of 0 and 1 are indicator vectors; as ids they would lose all meaning."""

    def is_vector(row: Any) -> bool:
        return (
            isinstance(row, list | tuple | np.ndarray)
            and len(row) > 1
            and all(isinstance(v, int | float | np.number | np.bool_) and v in (0, 1) for v in row)
        )

    if len(column) == 0 or not all(map(is_vector, column.head(100).to_list())):
        return None
    rows = column.to_list()
    if not all(hasattr(row, "__len__") and len(row) == len(rows[0]) for row in rows):
        return None
    try:
        return np.array(rows)
    except ValueError:  # A later row is no flat list, which `from_tags` reports with its place.
        return None


def _from_polars_lists(series: Any, label_names: tuple[str, ...] | None) -> Converted:
    import polars as pl

    if series.has_nulls():
        raise _not_a_collection_error(series.is_null().arg_max(), None)
    lengths = series.list.len()
    tags = series.filter(lengths > 0).explode()
    if tags.has_nulls():
        ends = np.cumsum(lengths.to_numpy())
        raise _not_a_tag_error(
            int(np.searchsorted(ends, tags.is_null().arg_max(), side="right")), None
        )
    if not tags.dtype.is_integer():
        tags = tags.cast(pl.String)
    distinct = tags.unique()
    codes = tags.replace_strict(distinct, np.arange(len(distinct)), return_dtype=pl.Int64)
    return _cells_from_codes(lengths.to_numpy(), codes.to_numpy(), distinct.to_list(), label_names)


def _cells_from_codes(
    lengths: ArrayLike, codes: ArrayLike, tags: Sequence[Any], label_names: tuple[str, ...] | None
) -> Converted:
    """Cells from `codes`, which are positions in `tags`."""
    if label_names is None:
        ordered = sorted(tags, key=lambda tag: (isinstance(tag, str), tag))
        label_names = tuple(dict.fromkeys(map(str, ordered)))
        if untidy := list(filter(_is_untidy, label_names)):
            warn(
                "Tags that are empty or have outer spaces become labels of their own: "
                f"{quote_names(untidy)}. {_TIDY_TAGS}"
            )
    position_of = {name: position for position, name in enumerate(label_names)}
    for name in map(str, tags):
        if name not in position_of:
            raise InputError(
                f'The tag "{name}" is not in label_names; add it there. '
                + (_TIDY_TAGS if _is_untidy(name) else nearest_names(name, label_names))
            )
    labels = np.array([position_of[str(tag)] for tag in tags], dtype=np.uint32)
    entries = labels[np.asarray(codes, dtype=np.int64)]
    return Converted(cells_of(lengths, entries, len(label_names)), label_names)


def _is_untidy(tag: str) -> bool:
    """Whether a tag looks like what splitting an empty cell, or "a, b", leaves behind."""
    return not tag or tag != tag.strip()


def _not_a_collection_error(position: int, row: object) -> InputError:
    remedy = (
        'Split the text into tags first, as in text.split("|").'
        if isinstance(row, str)
        else "Give a list or a set; an empty one for a row with no labels."
    )
    return InputError(f"Row {position} is {row!r:.60}, not a collection of tags. {remedy}")


def _not_a_tag_error(position: int, tag: object) -> InputError:
    return InputError(
        f"Row {position} holds the tag {tag!r:.60}, but a tag is a string or an integer. "
        "Remove or replace it."
    )
