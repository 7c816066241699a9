"""Splitting rows into parts of any sizes."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np

from .. import _core
from .._data.context import Context, LabelData, as_context
from .._data.dataset import Dataset
from .._support.errors import InputError
from .._support.options import RandomState, flag, resolve_seed
from ._counts import instance_counts
from ._likely_groups import warn_of_likely_groups
from ._rows import Rows, check_length, header_of, number_groups, take_rows
from ._sizes import Sizes, part_sizes, train_test_sizes
from ._strata import names_in, strata_of


def split(
    labels: LabelData,
    sizes: Iterable[float],
    *,
    groups: Any = None,
    counts: Any = None,
    balance: Any = None,
    random_state: RandomState = None,
) -> list[Rows]:
    """Split the rows into parts that each look like the whole.

    Sizes are exact, and each part has the floor or the ceiling of its share of every labelset.
    Within that, labels are balanced and rare labels are spread over as many parts as possible.
    With counts, the instances of each label are balanced in place of the labelsets, unless each
    label has the same count in all its rows.

    The method is a controlled rounding of the table of labelsets × parts, followed by a local
    search that exchanges the rows left over by the rounding. Groups are instead dealt out whole,
    largest first, and then exchanged; sizes come first, then rare labels, then balance.

    Args:
        labels: Any label data.
        sizes: For each part, a share of the rows (float) or a number of rows (int). Shares are
            rounded by largest remainder. If they add up to less than all rows, the rest is left
            out.
        groups: One number or string per row, or a column's name if `labels` is a table or a
            `Dataset`. Rows of one group stay in one part, and sizes and balance are then as close
            as the search can bring them. No part is empty.
        counts: How many instances of each label a row has, such as boxes: an array, a sparse
            matrix or a table of rows × labels. A table with the labels' names is matched by name.
            By default the `counts` of a `Dataset`; to do without them, give its `context` as the
            labels.
        balance: Other columns to balance: one value per row, or a column's name; or a list, dict
            or table of these. A column of over 10 different numbers or dates (also as ISO text) is
            balanced by its deciles, unless it is a pandas categorical. Missing values count as one
            more value.
        random_state: An int gives the same split on every machine.

    Returns:
        The row positions of each part, ascending.

    Examples:
        >>> tags = [{"sea"}] * 10 + [{"sea", "sun"}] * 10
        >>> train, validation, test = split(tags, [0.6, 0.2, 0.2], random_state=0)
        >>> len(test), sum("sun" in tags[row] for row in test)
        (4, 2)
    """
    data = as_dataset_or_context(labels, groups, balance)
    plan = part_sizes(sizes, data.n_rows)
    parts = assign_rows(data, plan, groups, random_state, counts=counts, balance=balance)
    if groups is None:
        largest = int(np.argmax([len(rows) for rows in parts]))
        warn_of_likely_groups(labels, parts, train=largest, balance=balance)
    return parts


def train_test_split(
    *arrays: Any,
    stratify: LabelData,
    test_size: float | None = None,
    train_size: float | None = None,
    groups: Any = None,
    counts: Any = None,
    balance: Any = None,
    shuffle: bool = True,
    random_state: RandomState = None,
) -> list[Any]:
    """Split arrays into a training and a test part, as `split` does.

    Args:
        *arrays: Arrays, sparse matrices, tables, columns, lists, `Dataset`s or `Context`s with
            one row for each row of `stratify`.
        stratify: The label data to balance.
        test_size: A share, which is rounded up, or a number of rows. By default the rows that
            `train_size` leaves, or a quarter.
        train_size: A share, which is rounded down, or a number of rows. By default the rest.
        groups: One number or string per row, or a column's name if `stratify` is a table or a
            `Dataset`. Rows of one group stay together.
        counts: The instances of each label in each row, as in `split`.
        balance: Other columns to balance, as in `split`.
        shuffle: Whether the rows of each part come in random order, as in scikit-learn, or in
            their own. Learners that train in order suffer from sorted rows. It does not change
            which rows a part gets.
        random_state: An int gives the same split on every machine.

    Returns:
        The training and the test part of each array in turn, in the array's own type.

    Examples:
        >>> texts = ["fog", "calm", "surf", "glare"]
        >>> tags = [{"sea"}, {"sea"}, {"sea", "sun"}, {"sea", "sun"}]
        >>> *_, train_tags, test_tags = train_test_split(texts, tags, stratify=tags, test_size=0.5)
        >>> [sum("sun" in row for row in part) for part in (train_tags, test_tags)]
        [1, 1]
    """
    if not arrays:
        raise InputError("There is nothing to split. Call train_test_split(X, Y, stratify=Y).")
    if stratify is None:
        raise InputError("stratify is None. Give the labels to balance, as in stratify=Y.")
    data = as_dataset_or_context(stratify, groups, balance)
    for position, array in enumerate(arrays):
        check_length(array, f"Array {position}", data.n_rows)
    sizes = train_test_sizes(train_size, test_size, data.n_rows)
    shuffle, seed = flag(shuffle, "shuffle"), resolve_seed(random_state)
    parts = assign_rows(data, sizes, groups, seed, counts=counts, balance=balance)
    if groups is None:
        warn_of_likely_groups(stratify, parts, train=0, balance=balance)
    if shuffle:
        # Unlike a Generator's, the stream of a RandomState is the same in every NumPy version.
        random = np.random.RandomState(divmod(seed, 2**32))
        parts = [random.permutation(rows) for rows in parts]
    return [take_rows(array, rows) for array in arrays for rows in parts]


def as_dataset_or_context(labels: LabelData, groups: Any, balance: Any) -> Context | Dataset:
    """A `Dataset` stays one, and a table becomes one if `groups` or `balance` names its columns."""
    if isinstance(labels, Dataset):
        return labels
    names = [name for name in (groups, *names_in(balance)) if isinstance(name, str)]
    if not (names and header_of(labels)):
        return as_context(labels)
    from ._keys import as_dataset

    return as_dataset(labels, names)


def assign_rows(
    data: Context | Dataset,
    sizes: Sizes,
    groups: Any,
    random_state: RandomState,
    *,
    counts: Any = None,
    balance: Any = None,
) -> list[Rows]:
    """The rows of each part."""
    context = as_context(data)
    if isinstance(groups, str):
        from ._keys import group_values

        groups = group_values(data, groups)
    numbers = None if groups is None else number_groups(groups, context.n_rows).of_row
    instances = instance_counts(data, context, counts)
    strata = strata_of(data, balance, context.n_rows)
    shares = [share.as_integer_ratio() for share in sizes.shares]
    seed = resolve_seed(random_state)
    part_of_row = _core.splitting.split(
        context._cells, sizes.counts, shares, numbers, instances, strata, seed
    )
    return rows_by_part(part_of_row)[: len(shares)]


def rows_by_part(part_of_row: Rows) -> list[Rows]:
    """The rows that have 0, those that have 1, and so on."""
    ends = np.cumsum(np.bincount(part_of_row))
    return np.split(np.argsort(part_of_row, kind="stable"), ends[:-1])


def other_rows(rows: Rows, n_rows: int) -> Rows:
    """The rows that are not among `rows`."""
    return np.delete(np.arange(n_rows), rows)
