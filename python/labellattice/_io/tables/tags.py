"""Labels as one column: tags, ids, or a vector of 0 and 1 in each cell."""

from __future__ import annotations

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ..._data.context import Context
from ..._data.convert.cells import cells_of
from ..._support.errors import warn
from ..._support.forks import check_polars_can_run
from ..options import LABEL_COLUMNS, TAG_SEPARATOR
from .splitting import ANGLES, LIST_TEXT, decode_item, first_broken_list, is_list, split
from .table import Cells, Table, first_true, is_text


@dataclass(frozen=True)
class Tags:
    """How a column spells its labels."""

    column: str
    separator: str | None
    items: pl.Series
    """The item of each label; in vectors, the items for 0 and 1."""
    is_vector: bool = False

    @property
    def columns(self) -> list[str]:
        return [self.column]

    def cells(self, labels: Context, like: Cells) -> Cells:
        """The column for `labels`, of the type that the one in `like` has."""
        offsets, codes = labels._cells.csr()
        if self.is_vector:
            offsets = np.arange(labels.n_rows + 1) * labels.n_labels
            codes = labels.to_numpy().ravel().astype(np.uint32)
        lists = lists_of(self.items.gather(codes), offsets)
        model = like.get(self.column)
        if self.separator is None and (model is None or is_list(model)):
            return {self.column: lists if model is None else lists.cast(model.dtype)}
        lists = lists.cast(pl.List(pl.String))
        if self.separator == LIST_TEXT:
            return {self.column: ("[" + lists.list.join(", ") + "]").alias("")}
        if self.separator == ANGLES:
            return {self.column: ("<" + lists.list.join(ANGLES) + ">").replace("<>", "").alias("")}
        return {self.column: lists.list.join(self.separator or "|")}


def lists_of(items: pl.Series, offsets: NDArray[np.int64]) -> pl.Series:
    """A list column whose rows are the runs of `items` between the offsets."""
    check_polars_can_run()
    lengths = np.diff(offsets)
    owners = np.repeat(np.arange(len(lengths), dtype=np.uint32), lengths)
    filled = pl.DataFrame({"row": owners, "item": items}).group_by("row", maintain_order=True)
    lists = filled.agg("item").get_column("item").alias("")
    lists = lists.extend(items.clear().implode().alias(""))
    return lists.gather(np.where(lengths > 0, np.cumsum(lengths > 0) - 1, len(lists) - 1))


def long_form_lines(labels: Context) -> Context:
    """The lines of the long form: one for each label of a row, or an empty one if it has none."""
    _, entries = labels._cells.csr()
    lengths = labels._row_lengths()
    return Context._from_cells(
        cells_of(np.repeat(lengths > 0, lengths.clip(1)), entries, labels.n_labels)
    )


def json_list_tags(column: str, names: Sequence[str]) -> Tags:
    """Tags as JSON text, which holds any name."""
    items = pl.Series([json.dumps(name, ensure_ascii=False) for name in names], dtype=pl.String)
    return Tags(column, LIST_TEXT, items)


def read_tags(table: Table, name: str, separator: str | None) -> tuple[Context, Tags]:
    """The labels in a column of tags. For speed, only its distinct items pass through Python."""
    column = table.cells[name]
    _check_cells(table, name, separator)
    lists = split(column, separator)
    lengths = lists.list.len().fill_null(0)
    items = lists.filter(lengths > 0).explode()
    del lists
    declared = table.style.classes.get(name) if items.dtype.is_integer() else None
    if isinstance(items.dtype, pl.Enum):
        declared = tuple(items.dtype.categories)
    if is_text(items) or items.dtype == pl.Null:
        items = items.cast(pl.String)
    distinct = items.unique(maintain_order=True)
    codes = items.replace_strict(distinct, np.arange(len(distinct))).cast(pl.UInt32).to_numpy()
    owners = np.repeat(np.arange(len(lengths), dtype=np.uint32), lengths.to_numpy())
    tags = [_tag(item, separator, declared) for item in distinct.to_list()]
    if (vectors := _as_vectors(distinct, codes, lengths.to_numpy(), declared)) is not None:
        cells = cells_of(vectors.sum(axis=1), np.nonzero(vectors)[1], vectors.shape[1])
        bits = pl.Series([0, 1]).cast(items.dtype)
        return Context._from_cells(cells, declared), Tags(name, separator, bits, is_vector=True)
    if None in tags:
        at = tags.index(None)
        raise table.error(
            int(owners[np.argmax(codes == at)]),
            f'column "{name}" holds {distinct[at]}, which is not '
            + (f"the id of one of its {len(declared)} classes" if declared else "a tag or an id")
            + f". Correct it, or name the label columns with {LABEL_COLUMNS}.",
        )
    if declared is None:
        tags = unify_accents(tags)
    names = declared or tuple(map(str, sorted({tag for tag in tags if tag != ""})))
    position = {label: at for at, label in enumerate(names)}
    label_of = np.array([position.get(str(tag), -1) for tag in tags], dtype=np.int32)
    labels = label_of[codes]
    lengths_kept = np.bincount(owners[labels >= 0], minlength=len(lengths))
    context = Context._from_cells(cells_of(lengths_kept, labels[labels >= 0], len(names)), names)
    if declared is not None:
        label_items = pl.Series(range(len(names)) if items.dtype.is_integer() else names)
        return context, Tags(name, separator, label_items)
    found, first = np.unique(label_of, return_index=True)
    label_items = distinct.gather(first[found >= 0])
    return context, Tags(
        name, separator, label_items.str.strip_chars() if is_text(label_items) else label_items
    )


def _check_cells(table: Table, name: str, separator: str | None) -> None:
    column = table.cells[name]
    inner = column.dtype.inner if isinstance(column.dtype, pl.List | pl.Array) else column.dtype
    if not (
        inner.is_numeric() or inner in (pl.String, pl.Categorical, pl.Enum, pl.Boolean, pl.Null)
    ):
        raise table.error(
            0,
            f'column "{name}" holds {column.dtype}, but tags are strings or integers. Name the '
            f"label columns with {LABEL_COLUMNS}.",
        )
    if separator == LIST_TEXT and (row := first_broken_list(column)) is not None:
        raise table.error(
            row,
            f'column "{name}" holds lists, but "{column[row]:.60}" is not a whole one. Correct '
            f"it, or give {TAG_SEPARATOR}.",
        )
    if is_list(column) and (row := first_true(column.is_null())) is not None:
        warn(
            f'{table.place(row)}: "{name}" is null or missing, as in {column.null_count():,} of '
            "the rows. They are read as having no labels."
        )


def _tag(item: Any, separator: str | None, declared: Sequence[str] | None) -> Any:
    """The tag that an item stands for; "" for none, and `None` if it cannot be one."""
    if item is None:
        return ""
    if isinstance(item, str):
        return item if declared else (decode_item(item) if separator == LIST_TEXT else item).strip()
    if isinstance(item, bool) or not float(item).is_integer():
        return None
    if declared:
        return declared[item] if 0 <= item < len(declared) else None
    return int(item)


def unify_accents(tags: list[Any]) -> list[Any]:
    """One spelling for tags that differ only in whether their accents are separate characters."""
    composed = {t: unicodedata.normalize("NFC", t) for t in tags if isinstance(t, str)}
    spellings = Counter(composed.values())
    return [composed[t] if t in composed and spellings[composed[t]] > 1 else t for t in tags]


def bit_of(item: object) -> bool | None:
    """What an item of a vector says, if it is 0 or 1."""
    bit = re.fullmatch(r"([01])(\.0*)?|(true)|false", str(item).strip().lower())
    if bit is None:
        return None
    return bit[1] == "1" or bit[3] is not None


def _as_vectors(
    distinct: pl.Series,
    codes: NDArray[np.uint32],
    lengths: NDArray[np.uint32],
    declared: Sequence[str] | None,
) -> NDArray[np.bool_] | None:
    """Equally long lists of 0 and 1 are vectors, unless they make sense as ids too."""
    bits = [bit_of(item) for item in distinct.head(7).to_list()]
    width = int(lengths.max(initial=0))
    if None in bits or len(distinct) > 6 or width < 2 or lengths.min() < width:
        return None
    vectors: NDArray[np.bool_] = np.array(bits)[codes].reshape(-1, width)
    ids = width == 2 and (vectors == [False, True]).all() and not distinct.dtype.is_float()
    return None if ids or (declared and len(declared) != width) else vectors
