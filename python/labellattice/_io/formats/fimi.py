"""FIMI, which is a line of integer ids for each row, and SPMF, which adds comments and names."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..._core import formats
from ..._data.context import Context
from ..._data.convert.cells import move_labels
from ..._data.dataset import Dataset, Origin
from ..._data.options import Options
from ..._support.errors import InputError, warn
from ..source import Source

_COMMENT = re.compile(r"^[ \t]*[#%@][^\r\n]*(?:\r\n?|\n)?", re.M)
_HEAD = 2**16
_ITEM = re.compile(r"\s*@ITEM=(-?[0-9]{1,18})=(.*?)\s*", re.I)
_TWO_NUMBERS = re.compile(r"[ \t]*([0-9]{1,18})[ \t]+([0-9]{1,18})[ \t]*[\r\n]")


@dataclass(frozen=True)
class SpmfLayout:
    comments: str
    ids: Mapping[str, int]
    """The id of each label."""


def read_fimi(source: Source, options: Options) -> Dataset:
    """The labels are the ids that occur, and those that SPMF's comments name."""
    text = source.text(options.encoding)
    if re.search(r"\s-1\s+-2\s*$", text[:_HEAD], re.M):
        raise InputError("this is a sequence database of SPMF. Remove its marks -1 and -2 first.")
    if any(mark in text for mark in "#%@") and _COMMENT.search(text):
        return _read_spmf(text)
    cells, ids = formats.fimi_rows(text)
    context = Context._from_cells(cells, tuple(map(str, ids)))
    _warn_of_line_of_sizes(source, text, context)
    return Dataset._from_parts("", context, Origin(format="fimi", notes=_empty_lines_note(context)))


def _warn_of_line_of_sizes(source: Source, text: str, context: Context) -> None:
    """Some tools put "rows labels" above the rows. It is a valid row too, so it is kept."""
    if (first_line := _TWO_NUMBERS.match(text)) is None:
        return
    n_rows, n_labels = map(int, first_line.groups())
    # An editor may have added empty lines after the last row.
    if n_rows >= context.n_rows or context._row_lengths()[n_rows + 1 :].any():
        return
    counts_below = context.label_counts - context.take([0]).label_counts
    ids_below = list(map(int, context._names_at(np.flatnonzero(counts_below))))
    # The ids may count from 0 or from 1.
    if ids_below and max(ids_below) - min(*ids_below, 1) < n_labels:
        warn(
            f'{source.path}: line 1, "{n_rows} {n_labels}", is read as a row, but looks like the '
            "numbers of rows and labels. If so, delete that line."
        )


def _empty_lines_note(context: Context) -> tuple[str, ...]:
    n_empty = np.count_nonzero(context._row_lengths() == 0)
    return (f"the empty lines ({n_empty:,}) are rows with no labels",) if n_empty else ()


def _read_spmf(text: str) -> Dataset:
    comments = _COMMENT.findall(text)
    # With the comments only emptied, an error has the number of its line.
    formats.fimi_rows(_COMMENT.sub("\n", text))
    cells, used = formats.fimi_rows(_COMMENT.sub("", text))
    named = {int(item[1]): item[2] for item in map(_ITEM.fullmatch, comments) if item}
    every = sorted({*used, *(item for item in named if item >= 0)})
    ids = {named.get(item) or str(item): item for item in every}
    if len(ids) < len(every):
        twice = next(named.get(item, item) for item in every if item not in set(ids.values()))
        raise InputError(f'two items are named "{twice}". Give each a name of its own.')
    place = {item: at for at, item in enumerate(every)}
    cells = move_labels(cells, [place[item] for item in used], len(every))
    context = Context._from_cells(cells, tuple(ids))
    layout = SpmfLayout("".join(f"{line.rstrip()}\n" for line in comments), ids)
    origin = Origin(
        format="spmf", layout=layout, notes=_empty_lines_note(context), keeps_layout=True
    )
    return Dataset._from_parts("", context, origin)
