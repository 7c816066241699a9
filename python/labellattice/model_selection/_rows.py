"""The rows of whatever container the user holds them in, and their groups."""

from __future__ import annotations

import contextlib
import copy
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set, Sized
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .._data.context import context_in
from .._data.convert.frames import as_frame, is_frame, needs_inference
from .._data.dataset import Dataset
from .._support.errors import InputError
from .._support.forks import check_polars_can_run
from .._support.wording import count_with_noun

Rows: TypeAlias = NDArray[np.int64]

_LIBRARIES = ("datasets", "labellattice", "pandas", "pyarrow", "scipy")


@contextlib.contextmanager
def prefix_errors_with_part(name: object) -> Iterator[None]:
    """Say in which part of a split the input is wrong."""
    try:
        yield
    except InputError as error:
        raise InputError(f'Part "{name}": {error}') from None


def check_length(array: Any, name: str, n_rows: int) -> None:
    """Refuse a container that does not have one entry for each row of the labels."""
    if (context := context_in(array)) is not None:
        length = context.n_rows
    elif getattr(array, "shape", ()):
        length = array.shape[0]
    elif isinstance(array, Sized) and not isinstance(array, str | bytes | Mapping | Set):
        length = len(array)
    else:
        remedy = "Collect it" if hasattr(array, "collect") else "Give an array, a table or a list"
        raise InputError(f"{name} is a {type(array).__name__}. {remedy}.")
    if length != n_rows:
        raise InputError(
            f"{name} has {count_with_noun(length, 'row')}, but the labels have {n_rows:,}. "
            "Give both the same rows, in the same order."
        )


def header_of(labels: object) -> list[object]:
    """The column names of a table. Other label data has none."""
    if hasattr(labels, "collect_schema"):  # A lazy frame warns when asked for `columns`.
        return list(labels.collect_schema())
    return list(getattr(labels, "column_names", None) or getattr(labels, "columns", ()))


def take_rows(array: Any, rows: Rows) -> Any:
    """The given rows, in a container of the same type. Other collections become lists."""
    if isinstance(array, Sequence):
        taken = map(array.__getitem__, rows.tolist())
        return tuple(taken) if isinstance(array, tuple) else list(taken)
    if _library(array) == "scipy":
        return array.tocsr()[rows].asformat(array.format)
    # Indexing a Hugging Face data set would give a dict.
    if _library(array) == "datasets" and hasattr(array, "select"):
        return array.select(rows)
    # Elsewhere `take` may flatten, as NumPy's does.
    if _library(array) in ("labellattice", "pandas", "pyarrow"):
        return array.take(rows)
    if type(array).__module__.startswith("polars."):
        check_polars_can_run()
    return array[rows] if hasattr(array, "__getitem__") else take_rows(list(array), rows)


def with_labels_of(labels: Any, donors: Rows) -> Any:
    """Label data of the same type, in which each row has the labels of its donor."""
    if (context := context_in(labels)) is not None:
        new = context._with_cells(context._cells.take(donors))
        return labels._replace(context=new) if isinstance(labels, Dataset) else new
    taken = take_rows(labels, donors)
    if isinstance(taken, list | tuple):
        return type(taken)(map(copy.copy, taken))
    taken = taken.set_axis(labels.index) if _library(labels) == "pandas" else taken
    return _with_other_columns_of(labels, taken) if hasattr(labels, "columns") else taken


def _with_other_columns_of(table: Any, taken: Any) -> Any:
    """`taken`, with the cells of `table` in all the columns that are not labels."""
    frame = as_frame(table)
    if not (is_frame(frame) and needs_inference(frame)):
        return taken
    from .._data.options import Options
    from .._data.tables.choice import plan_for
    from .._data.tables.frames import table_of

    label_columns = plan_for(table_of(frame), Options()).columns
    new = (column for column in as_frame(taken).iter_columns() if str(column.name) in label_columns)
    return frame.with_columns(*new).to_native()


def _library(array: object) -> str:
    """The package that defines the container's type, or the type that it extends."""
    packages = [kind.__module__.partition(".")[0] for kind in type(array).__mro__]
    return next((name for name in packages if name in _LIBRARIES), "")


class Groups(NamedTuple):
    """The number of each row's group, and what each group is called."""

    of_row: Rows
    names: list[Any]


def number_groups(groups: Any, n_rows: int, noun: str = "group") -> Groups:
    """Number the groups in order of first appearance."""
    check_length(groups, "groups", n_rows)
    if isinstance(groups, list | tuple | range):
        values = groups
    else:
        array = np.asarray(groups)
        values = (array[:, 0] if array.shape[1:] == (1,) else array).tolist()
    of_row, numbers = number_values(values, "groups")
    for value, number in numbers.items():
        if is_missing(value):
            raise InputError(
                f"Row {np.argmax(of_row == number)} has no {noun}. "
                f"Fill in the missing {noun}s, or drop their rows."
            )
    return Groups(of_row, list(numbers))


def number_values(values: Iterable[Any], name: str) -> tuple[Rows, dict[Any, int]]:
    """The number of each row's value, and of each distinct value, in order of first appearance."""
    numbers: dict[Any, int] = {}
    try:
        of_row = np.array([numbers.setdefault(value, len(numbers)) for value in values], np.int64)
    except TypeError:
        raise InputError(
            f"{name} has several values in a row. Give one number or string for each row."
        ) from None
    return of_row, numbers


def is_missing(value: Any) -> bool:
    """Whether `value` is `None`, the NA of pandas, or a NaN, which differs from itself."""
    pandas_na = getattr(sys.modules.get("pandas"), "NA", None)
    return value is None or value is pandas_na or value != value
