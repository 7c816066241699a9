"""Notices a column that looks like a group, such as a patient's id, in a split without groups."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .._data.context import LabelData
from .._data.dataset import Dataset
from .._support.errors import warn
from .._support.forks import polars_can_run
from ._rows import Rows, header_of
from ._strata import names_in

_OWNERS = "patient|subject|participant|person|user|author|writer|speaker|customer|reviewer|artist"
# Alone, these words name a category or a text as often as a group.
_SOURCES = (
    "group|family|household|client|account|case|study|lesion|visit|encounter|session|video|"
    "recording|album|doc|document|conversation|dialog|dialogue|thread"
)
_ID = "u?u?id|key|no|nr|nbr|num|number"
_OWNER = re.compile(_OWNERS)
_GROUP_ID = re.compile(rf".*({_OWNERS}|{_SOURCES})({_ID})|({_OWNERS})(name|code)|id({_OWNERS})")
# As in "train/patient00001/view1.jpg", or in "sub-01" of brain images.
_GROUP_IN_PATH = rf"(?i)(?:^|[^a-z])({_OWNERS}|subj|sub(?=-))[-_]?(?:id[-_]?)?[0-9]"


class SharedGroups(NamedTuple):
    """How many of a split's test rows share their value in a column with their training rows."""

    column: str
    n_shared: int
    n_tested: int


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def _has_group_name(name: object) -> bool:
    letters = _letters(str(name))
    return bool(_OWNER.fullmatch(letters) or _GROUP_ID.fullmatch(letters))


def likely_group_columns(data: Dataset) -> list[str]:
    """The columns whose name and values are those of a group. The values need not repeat."""
    from ._keys import as_keys, named_columns

    columns = named_columns(data)
    if columns is None:
        return []
    found = []
    for name in filter(_has_group_name, columns.names()):
        column = columns.series(name)
        if (keys := as_keys(column)) is None:
            continue
        # "user" and "username" are also words, and so features of data made from text.
        is_word_count = keys.is_in(["0", "1"]).all() or (keys == "0").sum() > len(keys) / 2
        is_flag = _OWNER.fullmatch(_letters(name)) and keys.drop_nulls().n_unique() <= 2
        # People in a study are numbered, as in "S01". A subject such as "law" is a topic.
        is_topic = _letters(name) == "subject" and not keys.str.contains("[0-9]").all()
        if not (is_word_count or is_flag or is_topic):
            found.append(name)
    return found


def group_patterns(paths: Sequence[str]) -> list[str]:
    """The regular expressions that extract a group from each of these paths or file names.

    Each holds a word such as "patient", and nothing else of the paths.
    """
    if not paths or not all(map(_is_path, paths)):
        return []
    words = dict.fromkeys(map(str.lower, re.findall(_GROUP_IN_PATH, paths[0], re.ASCII)))
    patterns = [rf"(?i)(?:^|[^a-z])({word}[-_]?(?:id[-_]?)?[0-9][0-9a-z]*)" for word in words]
    return [each for each in patterns if all(re.search(each, path) for path in paths)]


def _is_path(cell: str) -> bool:
    has_folders = " " not in cell and ("/" in cell or "\\" in cell)
    return has_folders or bool(re.search(r"\.[a-zA-Z]\w{1,4}$", cell))


def find_shared_groups(
    data: Dataset, parts: Sequence[Rows], *, train: int | None
) -> list[SharedGroups]:
    """The likely groups that straddle training and test, worst first.

    `train` is the position of the training part, or `None` for folds.
    """
    import polars as pl

    from ._keys import as_keys

    part = np.repeat(np.arange(len(parts)), [len(rows) for rows in parts])
    is_tested = np.full(len(part), True) if train is None else part != train
    rows = pl.DataFrame({"part": part, "is_tested": is_tested})
    is_trained_on = pl.col("part").n_unique() > 1 if train is None else ~pl.col("is_tested").all()
    found = []
    for name in likely_group_columns(data):
        keys = as_keys(data.column(name).gather(np.concatenate(parts)))
        known = rows.with_columns(key=keys).drop_nulls()
        if n_shared := len(known.filter(is_trained_on.over("key"), "is_tested")):
            found.append(SharedGroups(name, n_shared, int(is_tested.sum())))
    return sorted(found, key=lambda shared: -shared.n_shared)


def warn_of_likely_groups(
    labels: LabelData, parts: Sequence[Rows], *, train: int | None, balance: object = None
) -> None:
    """For a split without groups. A column that `balance` names is meant to be in every part."""
    if len(parts) < 2 or not polars_can_run():
        return
    # A table is read a second time only if its header gives a reason to.
    if not (isinstance(labels, Dataset) or any(map(_has_group_name, header_of(labels)))):
        return
    from ._keys import as_dataset

    balanced = set(map(_letters, names_in(balance)))
    shared = find_shared_groups(as_dataset(labels), parts, train=train)
    if found := [each for each in shared if _letters(each.column) not in balanced]:
        name, n_shared, n_tested = found[0]
        warn(
            f'Column "{name}" looks like a group, and {n_shared:,} of {n_tested:,} test rows '
            f"({n_shared / n_tested:.0%}) share its value with a training row, which flatters a "
            f'model. To keep such rows together, give groups="{name}" (--groups).'
        )
