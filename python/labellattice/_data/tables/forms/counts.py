"""One column of quantities for each label. Above 0 is present. It is read only on request."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ...._support.wording import quote_names
from ...convert.cells import Converted
from ...options import Options, is_id_name
from ..marks import UNKNOWN_WORDS, marks_in
from ..names import suggests_key
from ..plan import Doubt, Fit, Found, Plan, Proposal, Strength, UnclearError
from ..table import Table, first_true, is_text, stripped_text
from ..unknown import SAY_MISSING, SAY_UNCERTAIN, LabelRows, labels_of

NOUN = "quantities in"

_PART_NAMES = re.compile(r"(.*[ _.-])?(k?fold|part|split)s?", re.I)
_SAMPLE_ROWS = 1000
_ENOUGH_ROWS = 10
"""In fewer rows a quantity may well have no 0 by chance."""


def find(table: Table, names: Sequence[str], options: Options) -> Iterator[Fit]:
    """All columns of numbers but keys."""
    columns = tuple(name for name in _not_keys(names) if _numbers(table.cells[name]) is not None)
    if columns:
        yield Fit("counts", columns, Strength.CERTAIN)


def takes(table: Table, names: Sequence[str], options: Options) -> bool:
    return True


def proposals(table: Table, names: Sequence[str]) -> Iterator[Proposal]:
    columns = tuple(name for name in _not_keys(names) if _share_of_zeros(table, name))
    if len(columns) > 1:
        yield Proposal({"form": "counts", "label_columns": columns}, "for quantities")


def quantities_beside(table: Table, names: Sequence[str], labels: Sequence[str]) -> list[str]:
    """The columns that look like quantities of the same kind as these 0/1 columns.

    They stand among them, or next to them with many zeros.
    """
    names, chosen = _not_keys(names), set(labels)
    places = [at for at, name in enumerate(names) if name in chosen] or [0]
    alike = {
        n
        for n in names[places[0] : places[-1]]
        if n not in chosen and _share_of_zeros(table, n, soft=True)
    }
    for outwards in (reversed(names[: places[0]]), names[places[-1] + 1 :]):
        for name in outwards:
            if _share_of_zeros(table, name) < 0.25:
                break
            alike.add(name)
    return [name for name in names if name in alike]


def _not_keys(names: Sequence[str]) -> list[str]:
    return [n for n in names if not (is_id_name(n) or suggests_key(n) or _PART_NAMES.fullmatch(n))]


def _share_of_zeros(table: Table, name: str, *, soft: bool = False) -> float:
    """Of the top of a column of whole numbers from 0 up or, if `soft`, of any from 0 to 1."""
    marks = marks_in(table, name)
    if marks is not None and not (marks.no or marks.empty):
        return 0
    values = _numbers(table.cells[name].head(_SAMPLE_ROWS))
    if values is None or np.isnan(values).all():
        return 0
    values = values if (values == 0).any() else np.nan_to_num(values)
    known = values[~np.isnan(values)]
    is_whole = (known == known.round()).all() and known[known > 0].min(initial=10) < 10
    fits = known.min() >= 0 and (is_whole or not known.any() or (soft and known.max() <= 1))
    return float(np.mean(known == 0)) if fits else 0


def _numbers(column: pl.Series) -> NDArray[np.float64] | None:
    """With NaN for an empty or unknown cell, or `None` if the column holds anything else."""
    values, wrong = _parse(column)
    return None if wrong is not None else values


def _parse(column: pl.Series) -> tuple[NDArray[np.float64], int | None]:
    """The numbers, and the first row that has none and is not empty either."""
    if column.dtype.is_numeric() or column.dtype in (pl.Boolean, pl.Null):
        return column.cast(pl.Float64).to_numpy(), None
    if not is_text(column):
        return np.empty(0), 0
    values = column.cast(pl.String).cast(pl.Float64, strict=False)
    if values.null_count() == column.null_count():
        return values.to_numpy(), None
    text = stripped_text(column).str.to_lowercase()
    # A comma before three digits could be a decimal one or stand between thousands.
    values = text.str.replace(r",([0-9]{1,2})$", ".$1").cast(pl.Float64, strict=False)
    return values.to_numpy(), first_true(values.is_null() & ~text.is_in(["", *UNKNOWN_WORDS]))


def read(table: Table, plan: Plan, options: Options) -> Found:
    """An empty cell is 0 only in a table that has no 0."""
    columns, quantities, has_zeros = [], {}, False
    for name in plan.columns:
        values = _checked_numbers(table, plan, name)
        present = np.flatnonzero(values > 0)
        has_zeros |= bool((values == 0).any())
        quantities[name] = (present, values[present])
        unknown, uncertain = np.flatnonzero(np.isnan(values)), np.flatnonzero(values == -1)
        columns.append(LabelRows(name, present, unknown, uncertain))
    for each in columns:
        if has_zeros and len(each.missing) and options.missing is None:
            raise _unknown_error(table, each.name, int(each.missing[0]), SAY_MISSING)
        if len(each.uncertain) and options.meaning_of_uncertain is None:
            raise _unknown_error(table, each.name, int(each.uncertain[0]), SAY_UNCERTAIN)
    labels = labels_of(columns, table.n_rows, options)
    doubts = () if options.label_columns is not None else tuple(_never_zero(columns, table.n_rows))
    return Found(labels, _counts_of(labels, quantities), doubts=doubts)


def _never_zero(columns: Sequence[LabelRows], n_rows: int) -> Iterator[Doubt]:
    """Such a column among quantities that are often 0 is more likely a year, an age or a total."""
    others = [each for each in columns if len(each.present) < n_rows]
    full = [each.name for each in columns if len(each.present) == n_rows]
    n_zeros = sum(n_rows - len(each.present) for each in others)
    if full and n_rows >= _ENOUGH_ROWS and 4 * n_zeros >= n_rows * len(columns):
        yield Doubt(
            f"every row has {quote_names(full)} above 0, unlike the other quantities",
            [Proposal({"label_columns": tuple(each.name for each in others)}, "for those alone")],
        )


def _unknown_error(table: Table, name: str, row: int, proposal: Proposal) -> UnclearError:
    problem = f'the quantity in column "{name}" is unknown, which is not 0'
    return UnclearError(problem, [proposal], row=row)


def _counts_of(labels: Converted, quantities: Mapping[str, tuple[Any, Any]]) -> Any:
    """From the rows and quantities of each column. A label that is only assumed counts once."""
    from scipy.sparse import csc_array

    offsets, rows = labels.cells.transpose().csr()
    numbers = np.ones(len(rows))
    for at, name in enumerate(labels.label_names or ()):
        if name in quantities:
            present, values = quantities[name]
            own = rows[offsets[at] : offsets[at + 1]]
            numbers[offsets[at] + np.searchsorted(own, present)] = values
    is_whole = (numbers == numbers.round()).all() and numbers.max(initial=0) < 2**53
    parts = (numbers.astype(np.int64) if is_whole else numbers, rows.astype(np.int64), offsets)
    return csc_array(parts, shape=(labels.cells.n_rows, labels.cells.n_labels)).tocsr()


def _checked_numbers(table: Table, plan: Plan, name: str) -> NDArray[np.float64]:
    values, row = _parse(table.cells[name])
    if row is None:
        wrong = np.flatnonzero(((values < 0) & (values != -1)) | np.isinf(values))
        row = int(wrong[0]) if len(wrong) else None
    if row is None:
        return values
    others = tuple(other for other in plan.columns if other != name)
    raise UnclearError(
        f'column "{name}" holds "{table.cells[name][row]!s:.60}", but a '
        "quantity is a number from 0 up",
        [Proposal({"label_columns": others}, "to leave it out")] if others else [],
        row=row,
    )
