"""Reads a split in any of the forms in which tools give one."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from .._data.context import Context
from .._data.dataset import Dataset
from .._support.errors import InputError
from .._support.wording import count_with_noun, nearest_names
from ._rows import Rows, number_groups, prefix_errors_with_part
from ._split import rows_by_part

# A part this much larger than any other is taken for the training part. Other tools' folds differ
# by only a few rows, while 60% against 40% is a training and a test part.
_TRAINING_RATIO = 1.25

_FORMS = (
    "Give a list or dict with the row positions of each part, one fold number per row, or the "
    "(train, test) pairs of a cross-validator."
)


class Parts(NamedTuple):
    """The parts of a split. With no training part they are folds, each tested against the rest."""

    names: list[str]
    rows: list[Rows]
    train: int | None


def read_parts(parts: Any, labels: Any, context: Context, train: int | str | None) -> Parts:
    """The parts by name, and the position of the one that `train` stands for.

    `context` holds the cells of `labels`, which is the label data as the user gave it.
    """
    positions = partial(_part_positions, labels, context)
    if isinstance(parts, str) or not isinstance(parts, Iterable):
        raise InputError(f"parts is a {type(parts).__name__}. {_FORMS}")
    shape = getattr(parts, "shape", ())
    if shape == (context.n_rows, 1):
        parts = np.asarray(parts)[:, 0].tolist()
    elif len(shape) > 1 and not isinstance(parts, np.ndarray):
        raise InputError(f"parts is a table of shape {shape}. {_FORMS}")
    given = list(parts)
    if not given:
        raise InputError(f"There are no parts. {_FORMS}")
    for part in parts.values() if isinstance(parts, Mapping) else given:
        _refuse_data(part)
    if isinstance(parts, Mapping):
        named = {str(name): positions(rows, name) for name, rows in parts.items()}
    elif isinstance(given[0], str) or not isinstance(given[0], Iterable | slice):
        named = _parts_from_column(given, context.n_rows)
    elif all(map(_is_pair, given)):
        named = _parts_from_pairs(given, positions)
        if train == "auto":
            train = "train" if len(given) == 1 else None
    else:
        named = {str(at): positions(rows, at) for at, rows in enumerate(given)}
    return named_parts(named, train)


def named_parts(named: Mapping[str, Rows], train: int | str | None) -> Parts:
    """Parts whose row positions are known to be right."""
    names, rows = list(named), list(named.values())
    return Parts(names, rows, _training_part(train, names, [len(part) for part in rows]))


def _refuse_data(part: object) -> None:
    if isinstance(part, Dataset | Context) or len(getattr(part, "shape", ())) > 1:
        raise InputError(
            f"A part is data ({type(part).__name__}), but parts are row positions. Get them from "
            "split(labels, [0.8, 0.2]), or split them along with the data: "
            "train_test_split(data, range(n_rows), stratify=data) returns them last. Or give "
            'only the data sets: audit_split({"train": a, "test": b}).'
        )


def _part_positions(labels: Any, context: Context, rows: Any, name: object) -> Rows:
    pandas = sys.modules.get("pandas")
    if pandas and isinstance(rows, pandas.Index) and isinstance(labels, pandas.DataFrame):
        # An index names rows as the table's index does, even if the table has an id column.
        context = context._with_row_names(tuple(map(str, labels.index)))
    with prefix_errors_with_part(name):
        positions = context._row_positions(rows)
    if len(positions) == 0:
        raise InputError(f'Part "{name}" has no rows. Leave it out.')
    if context.n_rows > 2 and len(positions) == context.n_rows and positions.max() <= 1:
        raise InputError(
            f'Part "{name}" has a 0 or 1 for each row. If it is a mask, give it as booleans.'
        )
    return positions


def _parts_from_column(column: list[Any], n_rows: int) -> dict[str, Rows]:
    if len(column) != n_rows:
        raise InputError(
            f"parts has {count_with_noun(len(column), 'value')} for "
            f"{count_with_noun(n_rows, 'row')}. {_FORMS}"
        )
    of_row, values = number_groups(column, n_rows, noun="part")
    # -1 marks rows that are in no fold, as in scikit-learn's PredefinedSplit.
    parts = [pair for pair in zip(values, rows_by_part(of_row), strict=True) if pair[0] != -1]
    if not parts:
        raise InputError("Every row has the fold number -1, which leaves it out. Number from 0.")
    parts.sort(key=lambda pair: (isinstance(pair[0], str), pair[0]))
    return {str(value): rows for value, rows in parts}


def _is_pair(item: Any) -> bool:
    return isinstance(item, tuple | list) and len(item) == 2 and all(map(np.ndim, item))


def _parts_from_pairs(
    pairs: list[Any], positions: Callable[[Any, object], Rows]
) -> dict[str, Rows]:
    if len(pairs) == 1:
        halves = zip(("train", "test"), pairs[0], strict=True)
        return {name: positions(rows, name) for name, rows in halves}
    folds = {str(at): positions(test, at) for at, (_, test) in enumerate(pairs)}
    tested = np.sort(np.concatenate(list(folds.values())))
    for (name, test), (train, _) in zip(folds.items(), pairs, strict=True):
        if not np.array_equal(np.sort(np.append(positions(train, name), test)), tested):
            raise InputError(
                f"The training rows of pair {name} are not the test rows of the other pairs, so "
                "these are not k folds. Audit one (train, test) pair at a time."
            )
    return folds


def _training_part(train: int | str | None, names: list[str], sizes: list[int]) -> int | None:
    if train is None and len(names) > 1:
        return None
    if train is None or train == "auto":
        if "train" in names:
            return names.index("train")
        largest, second = sorted([*sizes, 0], reverse=True)[:2]
        return sizes.index(largest) if largest >= _TRAINING_RATIO * second else None
    if str(train) not in names:
        raise InputError(f'train names no part: "{train}". {nearest_names(str(train), names)}')
    return names.index(str(train))
