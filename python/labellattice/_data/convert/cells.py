"""What every conversion returns."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ... import _core
from ..._support.errors import InputError, TooLargeError
from ..._support.wording import count_with_noun, nearest_names

if TYPE_CHECKING:
    from scipy.sparse import csr_array


class Converted(NamedTuple):
    """Cells, with whatever names came with them."""

    cells: _core.Context
    label_names: tuple[str, ...] | None = None
    row_names: tuple[str, ...] | None = None


def check_shape(n_rows: int, n_labels: int) -> None:
    """Refuse a shape past the limit before anything is allocated for it."""
    if max(n_rows, n_labels) > _core.MAX_SIDE:
        raise TooLargeError(
            f"The data has {n_rows:,} rows and {n_labels:,} labels, and the limit for each is "
            f"{_core.MAX_SIDE:,}. Take a sample of the rows, or drop unused labels."
        )


def cells_of(row_lengths: ArrayLike, labels: ArrayLike, n_labels: int) -> _core.Context:
    """Cells from the number of labels in each row and the labels of all rows in turn."""
    offsets = np.concatenate([[0], np.cumsum(row_lengths, dtype=np.int64)])
    return _core.Context(offsets, np.asarray(labels).astype(np.uint32, copy=False), n_labels)


def sparse_of(cells: _core.Context) -> csr_array[np.int32]:
    from scipy.sparse import csr_array

    offsets, labels = cells.csr()
    index = np.int32 if len(labels) < 2**31 else np.int64
    ones = np.ones(len(labels), dtype=np.int32)
    shape = (cells.n_rows, cells.n_labels)
    return csr_array((ones, labels.astype(index), offsets.astype(index)), shape=shape)


def places_in(label_names: Sequence[str], own: Sequence[str]) -> list[int]:
    """Where the labels of a file or table are in `label_names`. Integers are positions in it."""
    position = {name: at for at, name in enumerate(label_names)}
    are_ids = all(re.fullmatch("[0-9]{1,18}", name) for name in own)
    if are_ids and all(int(name) < len(label_names) for name in own):
        return list(map(int, own))
    for name in own:
        if name not in position and are_ids:
            raise InputError(
                f"there is a label {max(own, key=int)}, but label_names (--label-names) has "
                f"{count_with_noun(len(label_names), 'name')}, and ids count from 0. Give a name "
                "for each id."
            )
        if name not in position:
            raise InputError(
                f'the label "{name}" is not in label_names (--label-names); add it there. '
                + nearest_names(name, label_names)
            )
    return [position[name] for name in own]


def take_labels(cells: _core.Context, positions: ArrayLike) -> _core.Context:
    """The cells with only the labels at `positions`, in that order."""
    return cells.transpose().take(np.asarray(positions, dtype=np.int64)).transpose()


def move_labels(cells: _core.Context, places: Sequence[int], n_labels: int) -> _core.Context:
    """The cells with each label in a new place. Labels that share one are merged."""
    offsets, labels = cells.csr()
    return _core.Context(offsets, np.array(places, dtype=np.uint32)[labels], n_labels)
