"""The columns beside the labels that a split balances."""

from __future__ import annotations

import re
from collections.abc import Mapping
from datetime import date, timedelta
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np

from .. import _core
from .._data.context import LabelData
from .._data.convert.cells import cells_of
from .._data.convert.frames import as_frame, is_frame
from .._data.dataset import Dataset
from .._support.errors import warn
from ._rows import Rows, check_length, is_missing, number_values

N_QUANTILES = 10
_ISO_DATE = re.compile(r"[0-9]{4}-[01][0-9]-[0-3][0-9]([T ][0-9]{2}:.*)?")


def names_in(balance: Any) -> list[str]:
    """The strings of `balance` that may be names of columns. If they repeat, they are values."""
    items = list(balance.values()) if isinstance(balance, Mapping) else balance
    items = items if isinstance(items, list | tuple) else [items]
    names = [each for each in items if isinstance(each, str)]
    return names if len(set(names)) == len(names) else []


def strata_of(labels: LabelData, balance: Any, n_rows: int) -> _core.Context | None:
    """The values of the columns of `balance`, as the labels of a context."""
    strata, n_strata = [], 0
    for name, column in _columns(labels, balance, n_rows).items():
        own = _number_strata(column, name, n_rows)
        strata.append(own + n_strata)
        n_strata += int(own.max()) + 1
    if not strata:
        return None
    by_row = np.column_stack(strata).ravel().astype(np.uint32)
    return cells_of(np.full(n_rows, len(strata)), by_row, n_strata)


def _columns(labels: LabelData, balance: Any, n_rows: int) -> dict[str, Any]:
    """Each column, by what a message calls it."""
    if balance is None:
        return {}
    if isinstance(balance, str):
        balance = {balance: balance}
    elif is_frame(frame := as_frame(balance)):
        balance = {column.name: column.to_native() for column in frame.iter_columns()}
    elif isinstance(balance, np.ndarray) and balance.ndim == 2:
        balance = dict(enumerate(balance.T))
    elif isinstance(balance, list | tuple) and _lists_columns(labels, balance, n_rows):
        balance = {each if isinstance(each, str) else at: each for at, each in enumerate(balance)}
    if not isinstance(balance, Mapping):
        return {"balance": balance}
    from ._keys import column_named

    return {
        f'Column "{key}" of balance': (
            column_named(labels, each, "balance") if isinstance(each, str) else each
        )
        for key, each in balance.items()
    }


def _lists_columns(labels: LabelData, items: list[Any] | tuple[Any, ...], n_rows: int) -> bool:
    """Whether `items` are columns or their names, and not the values of one column."""
    if not all(isinstance(item, str) for item in items):
        return all(hasattr(item, "__len__") for item in items)
    if isinstance(labels, Dataset):
        return len(items) != n_rows or set(items) <= set(labels.column_names)
    return len(items) == 0


def _number_strata(column: Any, name: str, n_rows: int) -> Rows:
    """The number of each row's value or quantile. Missing values share a number."""
    check_length(column, name, n_rows)
    values = column if isinstance(column, list | tuple) else np.asarray(column).tolist()
    of_row, numbers = number_values(values, name)
    known = [value for value in numbers if not is_missing(value)]
    stratum_of_value = np.zeros(len(numbers), np.int64)
    are_codes = str(getattr(column, "dtype", None)) == "category"
    if len(known) > N_QUANTILES and not are_codes and _have_quantiles(known):
        ascending = [numbers[value] for value in sorted(known)]
        sizes = np.bincount(of_row)[ascending]
        # Equal values go together, to the quantile of the middle one.
        twice_the_middle = 2 * np.cumsum(sizes) - sizes
        stratum_of_value[ascending] = 1 + N_QUANTILES * twice_the_middle // (2 * sizes.sum())
    else:
        stratum_of_value[[numbers[value] for value in known]] = 1 + np.arange(len(known))
        if len(known) > max(n_rows / 2, N_QUANTILES):
            warn(
                f"{name} has {len(known):,} different values in {n_rows:,} rows, too many to "
                "balance. Give fewer categories, or numbers."
            )
    return stratum_of_value[of_row]


def _have_quantiles(values: list[Any]) -> bool:
    if all(isinstance(value, str) for value in values):
        # The dates of a file come as such text, which sorts as they do.
        return all(map(_ISO_DATE.fullmatch, values))
    return all(isinstance(value, Real | Decimal) for value in values) or (
        len(set(map(type, values))) == 1 and isinstance(values[0], date | timedelta | np.datetime64)
    )
