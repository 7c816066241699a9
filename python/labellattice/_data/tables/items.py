"""From a list of items in each row to labels. Only the distinct items pass through Python."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ..convert.cells import Converted, cells_of
from .plan import Found, UnclearError
from .splitting import decode_item
from .table import Table, is_text


def read_lists(
    table: Table,
    name: str,
    lists: pl.Series,
    *,
    is_list_text: bool = False,
    may_be_vectors: bool = True,
) -> Found:
    """The labels in `lists`, which came from the column `name`."""
    lengths = lists.list.len().fill_null(0).to_numpy()
    items = (lists if lengths.all() else lists.filter(lengths > 0)).explode()
    declared = table.style.classes.get(name) if items.dtype.is_integer() else None
    if isinstance(items.dtype, pl.Enum):
        declared = tuple(items.dtype.categories)
    if is_text(items) or items.dtype == pl.Null:
        items = items.cast(pl.String)
    distinct = items.unique(maintain_order=True)
    codes = items.replace_strict(distinct, np.arange(len(distinct))).cast(pl.UInt32).to_numpy()
    vectors = _as_vectors(distinct, codes, lengths, declared) if may_be_vectors else None
    if vectors is not None:
        cells = cells_of(vectors.sum(axis=1), np.nonzero(vectors)[1], vectors.shape[1])
        bits = pl.Series([0, 1]).cast(items.dtype)
        return Found(Converted(cells, declared), items=bits, is_vector=True)
    tags = [_tag(item, is_list_text, declared) for item in distinct.to_list()]
    if None in tags:
        at = tags.index(None)
        wanted = f"the id of one of its {len(declared)} classes" if declared else "a tag or an id"
        problem = f'column "{name}" holds {distinct[at]}, which is not {wanted}'
        raise UnclearError(problem, row=int(_owners(lengths)[np.argmax(codes == at)]))
    if declared is None:
        tags = unify_accents(tags)
    names = declared or tuple(map(str, sorted({tag for tag in tags if tag != ""})))
    position = {label: at for at, label in enumerate(names)}
    label_of = np.array([position.get(str(tag), -1) for tag in tags], dtype=np.int32)
    labels = label_of[codes]
    if (label_of < 0).any():
        lengths = np.bincount(_owners(lengths)[labels >= 0], minlength=len(lengths))
        labels = labels[labels >= 0]
    found = Converted(cells_of(lengths, labels, len(names)), names)
    if declared is not None:
        return Found(
            found, items=pl.Series(range(len(names)) if items.dtype.is_integer() else names)
        )
    used, first = np.unique(label_of, return_index=True)
    spelt = distinct.gather(first[used >= 0])
    return Found(found, items=spelt.str.strip_chars() if is_text(spelt) else spelt)


def _owners(lengths: NDArray[np.uint32]) -> NDArray[np.uint32]:
    """The row of each item."""
    return np.repeat(np.arange(len(lengths), dtype=np.uint32), lengths)


def _tag(item: Any, is_list_text: bool, declared: Sequence[str] | None) -> Any:
    """The tag that an item stands for; "" for none, and `None` if it cannot be one."""
    if item is None:
        return ""
    if isinstance(item, str):
        return item if declared else (decode_item(item) if is_list_text else item).strip()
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
