"""What a table does not hold of the data, and which options it takes to read it.

Nothing is parsed. Where the reader has a choice, its own rules are asked about the cells in memory.
"""

from __future__ import annotations

import warnings
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from ..._data.context import Context
from ..._data.dataset import Dataset
from ..._data.options import Options, is_id_name
from ..._data.tables.choice import plan_for
from ..._data.tables.doubts import check_last_row
from ..._data.tables.items import bit_of, unify_accents
from ..._data.tables.names import suggests_labels
from ..._data.tables.plan import Plan
from ..._data.tables.table import Part, Style, Table, stripped_text
from ..._support.errors import InputError, LabelLatticeWarning
from ..losses import (
    FEATURE_NAMES,
    ROW_NAMES,
    column_losses,
    has_feature_names,
    label_losses,
    options_hint,
    used_names,
)
from .numbers import feature_values
from .spelling import Tags
from .writing import FLAT, Draft, cells_as_stored, has_blank_line

_ENOUGH = 2
"""To the reader's rules, any number of 0/1 columns is like two, and so it is with other numbers."""


def table_losses(data: Dataset, draft: Draft, kind: str) -> list[str]:
    table = _table_of(draft, kind)
    with warnings.catch_warnings(action="ignore", category=LabelLatticeWarning):
        chosen = _options_and_plan(_with_few_features(table, draft), draft)
        if chosen is None:
            return ["It cannot be read back with the same rows and labels. Choose another form."]
        options, plan = chosen
        lost = _label_losses(data.context, draft, kind) + _row_losses(
            data.context, draft, plan, kind
        )
        lost += _feature_losses(data, draft, table, plan, kind)
    if isinstance(options.label_columns, int):
        options = replace(options, label_columns=-len(draft.labels.columns))
    return lost + column_losses(data, holds_weights=False) + options_hint(options)


def _table_of(draft: Draft, kind: str) -> Table:
    """The table that the reader would get, with only the label columns that can sway it."""
    spare = {name for name in draft.labels.columns[_ENOUGH:] if not is_id_name(name)}
    cells = cells_as_stored({n: c for n, c in draft.cells.items() if n not in spare}, kind)
    cells = {
        # Only the first column may go unnamed.
        name or (f"column_{at + 1}" if at and kind in FLAT else ""): _as_read(
            column, kind, at == 0 or suggests_labels(name)
        )
        for at, (name, column) in enumerate(cells.items())
    }
    part = Part(Path(), len(next(iter(cells.values()))), str)
    return Table(cells, (part,), Style(typed=kind not in FLAT))


def _with_few_features(table: Table, draft: Draft) -> Table:
    """Without the features that are like earlier ones, and have no name that means anything."""
    cells, seen = dict(table.cells), Counter[bool]()
    for name in draft.features:
        column = cells.get(name)
        if column is None or not column.dtype.is_numeric() or column.has_nulls():
            continue
        values = column.to_numpy()
        if is_id_name(name) or suggests_labels(name) or (values != values).any():
            continue
        are_bits = bool(((values == 0) | (values == 1)).all())
        seen[are_bits] += 1
        if seen[are_bits] > _ENOUGH:
            del cells[name]
    return replace(table, cells=cells)


def _as_read(column: pl.Series, kind: str, is_examined: bool) -> pl.Series:
    """Floats as the reader sees them.

    All of CSV is text, but that matters only for a column that is examined for keys or tags.
    """
    if not column.dtype.is_float() or kind == "parquet":
        return column
    values = column.to_numpy()
    if kind == "jsonl":
        finite = pl.Series(np.where(np.isinf(values), np.nan, values), nan_to_null=True)
        return finite if finite.count() else pl.Series([None] * len(column))
    is_text = (is_examined and kind != "xlsx") or np.isinf(values).any()
    return column.cast(pl.String) if is_text else column


def _options_and_plan(table: Table, draft: Draft) -> tuple[Options, Plan] | None:
    """The fewest options that find the labels and the rows, and if possible the row names."""
    labels = [name for name in draft.labels.columns if name in table.cells]
    without_names = None
    for options in _attempts(draft, labels):
        try:
            check_last_row(table, options)
            plan = plan_for(table, options)
        except InputError:
            continue
        if not _finds_labels(plan, draft, labels) or plan.is_long != _has_long_rows(draft, table):
            continue
        if draft.id_column is None or plan.id_column == draft.id_column:
            return options, plan
        if not plan.is_long:
            without_names = without_names or (options, plan)
    return without_names


def _attempts(draft: Draft, labels: list[str]) -> Iterator[Options]:
    columns = -len(labels) if len(labels) > 1 else tuple(labels)
    ids = dict.fromkeys([None, None if draft.id_column is None else (draft.id_column,)])
    for id_column in ids:
        yield Options(id_column=id_column)
        yield Options(columns, id_column=id_column)
    if isinstance(draft.labels, Tags):
        yield from (Options(columns, "|", id_column) for id_column in ids)


def _finds_labels(plan: Plan, draft: Draft, labels: list[str]) -> bool:
    if not isinstance(draft.labels, Tags):
        return plan.form == "indicators" and list(plan.columns) == labels
    if (plan.form, plan.columns) != ("tags", (draft.labels.column,)):
        return False
    # Cells of one tag each have no separator in them to find.
    unsplit = plan.separator is None and draft.labels.separator == "|"
    return unsplit or plan.separator == draft.labels.separator


def _has_long_rows(draft: Draft, table: Table) -> bool:
    """Whether some row takes several lines."""
    return draft.is_long and table.n_rows > draft.n_rows


def _label_losses(labels: Context, draft: Draft, kind: str) -> list[str]:
    names = labels.label_names
    if not isinstance(draft.labels, Tags):
        return label_losses(labels, draft.labels.columns, draft.labels.columns)
    used = used_names(labels, names)
    is_enum = kind == "parquet" and not draft.is_long
    if not draft.is_long and _look_like_vectors(labels, used, is_enum):
        return ["It does not hold the labels: tags such as 0 and 1 read back as vectors."]
    if is_enum:
        return []
    tags = dict(zip(used, unify_accents([name.strip() for name in used]), strict=True))
    read_as = [tags.get(name, name) for name in names]
    return label_losses(labels, read_as, sorted(set(tags.values()) - {""}))


def _look_like_vectors(labels: Context, used: list[str], is_enum: bool) -> bool:
    """Whether the rows are equally long lists of 0 and 1, other than the ids 0 and 1 in order."""
    if any(bit_of(name) is None for name in used):
        return False
    widths = set(labels._row_lengths().tolist())
    if len(widths) != 1 or min(widths) < 2 or (is_enum and widths != {labels.n_labels}):
        return False
    bits = [bit_of(name) for name in labels.label_names]
    return any([bits[at] for at in row.nonzero()[0]] != [False, True] for row in labels.to_numpy())


def _row_losses(labels: Context, draft: Draft, plan: Plan, kind: str) -> list[str]:
    if labels._row_names is None:
        return []
    names = pl.Series(labels.row_names, dtype=pl.String)
    stripped = stripped_text(names)
    ids = stripped_text(draft.cells[str(draft.id_column)])
    unnamed = (ids == "").arg_true().cast(pl.Int64).to_numpy()
    if len(unnamed) and (plan.is_long or (kind in FLAT and has_blank_line(draft.cells, unnamed))):
        return ["It cannot be read back, since a row has an empty name. Choose another form."]
    if plan.is_long and (n_rows := stripped.n_unique()) < labels.n_rows:
        return [f"Its {labels.n_rows:,} rows read back as {n_rows:,}, since their names repeat."]
    return [] if plan.id_column == draft.id_column and stripped.equals(names) else [ROW_NAMES]


def _feature_losses(data: Dataset, draft: Draft, table: Table, plan: Plan, kind: str) -> list[str]:
    not_features = {*draft.labels.columns, plan.id_column}
    found = [
        name
        for name in table.cells
        if name not in not_features
        and (name.lower() == "id" or not is_id_name(name))
        and feature_values(table, name) is not None
    ]
    columns = (draft.cells[name] for name in draft.features)
    # JSON has no infinity.
    has_infinity = kind == "jsonl" and any(
        c.dtype.is_float() and np.isinf(c.to_numpy()).any() for c in columns
    )
    if found != draft.features or has_infinity:
        return ["Its features do not read back as they are."]
    return [FEATURE_NAMES] if has_feature_names(data) and tuple(found) != data.feature_names else []
