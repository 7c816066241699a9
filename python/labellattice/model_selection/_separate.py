"""Reads a split whose parts are separate data sets."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from .._data.context import Context, as_nonempty_context
from .._data.dataset import Dataset
from .._data.options import LABEL_COLUMNS
from .._io.stacking import stack
from .._support.errors import InputError, warn
from .._support.wording import quote_names
from ._keys import as_dataset, comparable_keys, group_cells, named_columns
from ._rows import Rows, number_groups, prefix_errors_with_part


def says_training(name: str) -> bool:
    return bool(re.search(r"(?<![a-z])train(ing)?(?![a-z])", name, re.IGNORECASE))


def training_name(names: Sequence[str]) -> str:
    """The shortest name with the word "train" or "training", or else the first name."""
    return min(filter(says_training, names), key=len, default=names[0])


def read_data_sets(given: Any, groups: Any) -> dict[str, Dataset]:
    """Each part as a data set, by name."""
    if not isinstance(given, Mapping):
        raise InputError(
            "There are no parts. Give the rows of each, as in audit_split(labels, [train, test]), "
            'or separate data sets, as in audit_split({"train": a, "test": b}).'
        )
    if len({str(name) for name in given}) < max(len(given), 2):
        raise InputError("An audit of separate data sets needs two or more, with different names.")
    parts = {}
    for name, labels in given.items():
        with prefix_errors_with_part(name):
            parts[str(name)] = as_dataset(labels, [groups] if isinstance(groups, str) else [])
        if len(parts[str(name)]) == 0:
            raise InputError(f'Part "{name}" has no rows. Leave it out.')
    return parts


def stack_labels(parts: Mapping[str, Dataset]) -> tuple[Context, dict[str, Rows]]:
    """The labels of all parts, matched by name, and the rows that each part has among them."""
    _check_labels_match(parts)
    whole = stacked_context(parts.values())
    ends = np.cumsum([len(data) for data in parts.values()])
    rows = dict(zip(parts, np.split(np.arange(whole.n_rows), ends[:-1]), strict=True))
    return as_nonempty_context(whole), rows


def stacked_context(parts: Iterable[Dataset]) -> Context:
    """The labels of one data set below those of another, matched by name."""
    return stack([Dataset(data.context._with_row_names(None)) for data in parts]).context


def _check_labels_match(parts: Mapping[str, Dataset]) -> None:
    (first_name, first), *others = parts.items()
    for name, data in others:
        both = f'Parts "{first_name}" and "{name}"'
        are_bare = all(
            d.context._label_names is None and not d._origin.format for d in (first, data)
        )
        if are_bare and first.n_labels != data.n_labels:
            raise InputError(
                f"{both} have {first.n_labels:,} and {data.n_labels:,} labels without names. Give "
                "them the same columns, or name those with Context(labels, label_names=...)."
            )
        if disputed := _labels_among_columns(first, data) + _labels_among_columns(data, first):
            raise InputError(
                f"{both} disagree on whether these columns are labels: {quote_names(disputed)}. "
                f"Name the labels with {LABEL_COLUMNS}."
            )
        if set(first.label_names).isdisjoint(data.label_names):
            warn(f"{both} have no label in common. Labels are matched by name: check the names.")


def _labels_among_columns(data: Dataset, other: Dataset) -> list[str]:
    """Labels that `other` has as plain columns, as when a count is only 0 or 1 in a small part."""
    extra = set(data.label_names) - set(other.label_names)
    if not extra:
        return []
    own, others = (set(c.names() if (c := named_columns(d)) else ()) for d in (data, other))
    return sorted((extra & others) - own)


def stack_groups(parts: Mapping[str, Dataset], groups: Any) -> list[Any]:
    """The group of each row of the stacked parts."""
    is_column = isinstance(groups, str)
    if not is_column and not (isinstance(groups, Mapping) and set(map(str, groups)) == set(parts)):
        raise InputError(
            "With separate data sets, groups is the name of a column, or a dict with the groups "
            f"of each of the parts {quote_names(parts)}."
        )
    given = {} if is_column else {str(name): own for name, own in groups.items()}
    columns, values = [], []
    for name, data in parts.items():
        with prefix_errors_with_part(name):
            if is_column:
                columns.append(group_cells(data, groups))
                given[name] = comparable_keys(columns[-1:]).to_list()
            of_row, names = number_groups(given[name], len(data))
        values += [names[number] for number in of_row.tolist()]
    # One file may have numbers or dates where another has text, so the keys are made together.
    return comparable_keys(columns).to_list() if is_column else values
