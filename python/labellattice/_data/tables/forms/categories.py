"""Nominal scaling: one label "column=value" for each value. It is done only on request."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl

from ...._support.errors import InputError
from ...convert.cells import Converted, cells_of
from ...options import MISSING, Options
from ..items import unify_accents
from ..marks import UNKNOWN_WORDS
from ..plan import Fit, Found, Plan, Proposal, Strength, UnclearError
from ..table import Table, stripped_text

NOUN = "categories in"

_MAX_DISTINCT_SHARE = 0.9
_FEW_ROWS = 10
"""In fewer rows, a column that the caller names may well have no value twice."""
_FEW_VALUES = 50


def find(table: Table, names: Sequence[str], options: Options) -> Iterator[Fit]:
    if names:
        yield Fit("categories", tuple(names), Strength.CERTAIN)


def takes(table: Table, names: Sequence[str], options: Options) -> bool:
    return True


def proposals(table: Table, names: Sequence[str]) -> Iterator[Proposal]:
    flat = [name for name in names if _is_flat(table.cells[name])]
    few = [name for name in flat if table.cells[name].n_unique() <= _FEW_VALUES]
    if columns := tuple(name for name in few if not _nearly_all_differ(table.cells[name])):
        named = {} if len(columns) == len(names) else {"label_columns": columns}
        yield Proposal({"form": "categories", **named}, "for a label for each value")


def _is_flat(column: pl.Series) -> bool:
    return not column.dtype.is_nested() and column.dtype not in (pl.Binary, pl.Object, pl.Duration)


def _nearly_all_differ(column: pl.Series) -> bool:
    filled = column.drop_nulls()
    return len(filled) > 2 and filled.n_unique() > _MAX_DISTINCT_SHARE * len(filled)


def read(table: Table, plan: Plan, options: Options) -> Found:
    """An empty cell gives no label. "?" and "NA" are values, unless `missing` says otherwise."""
    if options.missing == "present":
        raise InputError(f'{MISSING} is "present", but no one value is. Give "absent" or "label".')
    _check_columns(table, plan, options)
    names: list[str] = []
    codes = np.empty((table.n_rows, len(plan.columns)), dtype=np.int64)
    for at, name in enumerate(plan.columns):
        text = _as_text(table, name)
        labels = _labels_of_values(name, table.cells[name], text.unique().to_list(), options)
        own = list(dict.fromkeys(labels.values()))
        position = {label: len(names) + offset for offset, label in enumerate(own)}
        new = {value: position[label] for value, label in labels.items()}
        codes[:, at] = text.replace_strict(new, default=-1, return_dtype=pl.Int64) if new else -1
        names += own
    cells = cells_of((codes >= 0).sum(axis=1), codes[codes >= 0], len(names))
    return Found(Converted(cells, tuple(names)))


def _check_columns(table: Table, plan: Plan, options: Options) -> None:
    may_differ = options.label_columns is not None and table.n_rows < _FEW_ROWS
    unfit = [
        name
        for name in plan.columns
        if not _is_flat(column := table.cells[name])
        or (not may_differ and _nearly_all_differ(column))
    ]
    if unfit:
        others = tuple(name for name in plan.columns if name not in unfit)
        column = table.cells[unfit[0]]
        why = "nearly every value differs" if _is_flat(column) else f"cells are {column.dtype}"
        raise UnclearError(
            f'in column "{unfit[0]}" {why}, so it holds no categories',
            [Proposal({"label_columns": others}, "to leave such columns out")] if others else [],
            "Group its values first.",
        )


def _as_text(table: Table, name: str) -> pl.Series:
    column = table.cells[name]
    if column.dtype.is_float():
        return stripped_text(column.fill_nan(None)).str.strip_suffix(".0")
    if column.dtype == pl.Boolean:
        return stripped_text(column).str.to_titlecase()
    if column.dtype.is_integer() and (classes := table.style.classes.get(name)):
        return stripped_text(column).replace({str(at): value for at, value in enumerate(classes)})
    return stripped_text(column)


def _labels_of_values(
    name: str, column: pl.Series, values: list[str], options: Options
) -> dict[str, str]:
    """In order: numbers by size, an enum as declared, and other text by code point."""
    unknown = {
        v for v in values if not v or (options.missing and v.lower() in UNKNOWN_WORDS - {"none"})
    }
    known = sorted(set(values) - unknown)
    numbers = pl.Series(known, dtype=pl.String).cast(pl.Float64, strict=False)
    if isinstance(column.dtype, pl.Enum):
        declared = {value.strip(): at for at, value in enumerate(column.dtype.categories)}
        known.sort(key=declared.__getitem__)
    elif not numbers.has_nulls():
        known = [known[at] for at in numbers.arg_sort()]
    labels = {v: f"{name}={spelt}" for v, spelt in zip(known, unify_accents(known), strict=True)}
    return labels | dict.fromkeys(unknown if options.missing == "label" else (), f"{name}?")
