"""All the cells of a table, kept so that its rows can be written back whole."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ..._data.context import Context
from ..._data.features.attributes import Attribute
from ..._data.options import is_id_name
from ..._data.tables.plan import Plan
from ..._data.tables.table import (
    Cells,
    Document,
    Rows,
    Style,
    Table,
    first_lines,
    is_text,
    varies_within_rows,
)
from ..._support.forks import check_polars_can_run
from ..donors import donor_rows
from .numbers import as_integers_if_whole, feature_values
from .spelling import Tags, long_form_lines
from .text import as_text, guard_like_source

if TYPE_CHECKING:
    from ..._data.features.instances import Instances


@dataclass(frozen=True)
class TableLayout:
    style: Style
    form: str
    columns: tuple[str, ...]
    """Those that hold the labels."""
    tags: Tags | None
    is_long: bool

    @property
    def is_special(self) -> bool:
        """Whether it is more than a plain table of indicators or tags."""
        style = self.style
        return (
            self.form not in ("indicators", "tags")
            or bool(style.runs_on or style.comments or style.has_row_count or style.json_columns)
            or bool(style.classes)
            or len(style.delimiter) > 1
            or style.document not in (None, Document(), Document(is_bare=True))
        )

    def __getstate__(self) -> object:
        # Every data set from a table has a layout, and Polars needs its threads to pickle cells.
        check_polars_can_run()
        return vars(self)


@dataclass(frozen=True)
class TableColumns:
    """The columns of a table. In the long form, a row of the data has several lines."""

    lines: Cells
    """Every column, with its cells as they stood in the file."""
    owners: Rows | None
    """In the long form, the row to which each line belongs."""
    others: Cells
    """The columns that are not labels and have one value for each row; features as numbers."""
    features: tuple[str, ...]
    varying: tuple[str, ...]
    """In the long form, the columns that differ between the lines of a row."""
    id_column: str | None
    n_rows: int

    @classmethod
    def without_features(cls, cells: Cells, id_column: str) -> TableColumns:
        return cls(cells, None, cells, (), (), id_column, len(cells[id_column]))

    @classmethod
    def from_table(cls, table: Table, plan: Plan, owners: Rows | None) -> TableColumns:
        others, features, varying = {}, [], []
        labels, id_column = set(plan.columns), plan.id_column
        first = None if owners is None else first_lines(owners)
        for name, column in table.cells.items():
            if name in labels:
                continue
            if (
                first is not None
                and name not in plan.id_columns
                and varies_within_rows(column, first[owners])
            ):
                varying.append(name)
                continue
            is_index = is_id_name(name) and name.lower() != "id"
            values = None if name in plan.id_columns or is_index else feature_values(table, name)
            if values is not None:
                features.append(name)
                column = as_integers_if_whole(values) if is_text(column) else column
            others[name] = column if first is None else column.gather(first)
        n_rows = table.n_rows if first is None else len(first)
        lines = table.cells | table.raw_cells
        return cls(lines, owners, others, tuple(features), tuple(varying), id_column, n_rows)

    @property
    def n_features(self) -> int:
        return len(self.features)

    def take(self, rows: Rows) -> TableColumns:
        lines, owners = (rows, None) if self.owners is None else _lines_of(rows, self.owners)
        return replace(
            self,
            lines={name: column.gather(lines) for name, column in self.lines.items()},
            owners=owners,
            others={name: column.gather(rows) for name, column in self.others.items()},
            n_rows=len(rows),
        )

    def names(self) -> list[str]:
        return list(self.others)

    def text_columns(self) -> list[str]:
        features = {*self.features, self.id_column}
        return [name for name in self.others if name not in features]

    def line_columns(self) -> list[str]:
        return list(self.varying)

    def column(self, name: str) -> NDArray[Any]:
        column = self.series(name)
        if column.dtype.is_numeric():
            return column.to_numpy()
        return as_text(column).str.strip_chars().replace("", None).to_numpy()

    def series(self, name: str) -> pl.Series:
        column = self.others[name]
        # Floats would round integers of 17 digits, which the cells as text hold whole.
        is_rounded = column.dtype.is_float() and (column.abs() >= 2**53).any()
        return self.lines[name] if is_rounded and self.owners is None else column

    def instances(self, *, with_text: bool = True) -> Instances:
        from scipy.sparse import csr_array

        from ..._data.features.instances import Instances

        attributes, numbers, features = [], [], set(self.features)
        for name, column in self.others.items():
            if name in features:
                attributes.append(Attribute(name))
                numbers.append(column.cast(pl.Float64).to_numpy())
            elif with_text:
                text = as_text(column)
                attributes.append(Attribute(name, "string", ["", *text.fill_null("")]))
                numbers.append(np.where(text.is_null(), np.nan, np.arange(1, len(text) + 1)))
        values = csr_array(np.reshape(numbers, (len(numbers), self.n_rows)).T)
        return Instances(tuple(attributes), values, False, self.id_column if with_text else None)

    def with_labels(self, layout: TableLayout, old: Context, new: Context) -> TableColumns:
        """With the labels of `new`. Rows whose labels stay are left as they were."""
        differ = old.to_sparse() - new.to_sparse()
        changed = np.flatnonzero(np.diff(differ.indptr))
        if len(changed) == 0:
            return self
        if layout.tags is None:
            return self._with_cells_of_donors(layout, old, new)
        if self.owners is not None:
            return self._with_labels_long(layout.tags, layout.style, new, changed, self.owners)
        source = np.arange(self.n_rows)
        source[changed] = self.n_rows + np.arange(len(changed))
        fresh = layout.tags.cells(new.take(changed), self.lines)
        merged = {
            name: _append_cells(
                self.lines[name], guard_like_source(name, column, layout.style)
            ).gather(source)
            for name, column in fresh.items()
        }
        return replace(self, lines=self.lines | merged)

    def _with_cells_of_donors(
        self, layout: TableLayout, old: Context, new: Context
    ) -> TableColumns:
        """A changed row copies the cells of one that has its new labels.

        Where a column is one label, a cell that is right already stays, and keeps its quantity.
        """
        donors, rows = donor_rows(old, new), np.arange(self.n_rows)
        differ = abs(old.to_sparse() - new.to_sparse()).tocsc()
        position = old._position_of_label
        cells = {}
        for name in layout.columns:
            sources = donors
            if layout.form in ("indicators", "survey", "counts") and name in position:
                own = [position[label] for label in (name, f"{name}?") if label in position]
                sources = np.where(differ[:, own].sum(axis=1) > 0, donors, rows)
            cells[name] = self.lines[name].gather(sources)
        return replace(self, lines=self.lines | cells)

    def _with_labels_long(
        self, tags: Tags, style: Style, new: Context, changed: Rows, owners: Rows
    ) -> TableColumns:
        """A changed row gets a line for each label, without the cells that belonged to a line."""
        one_each = long_form_lines(new.take(changed))
        n_lines = new._row_lengths()[changed].clip(1)
        like = first_lines(owners)[np.repeat(changed, n_lines)]
        kept = np.flatnonzero(~np.isin(owners, changed))
        lines = np.concatenate([kept, like])
        order = np.argsort(lines, kind="stable")
        cells = {}
        for name, column in self.lines.items():
            fresh = column.gather(like) if name in self.others else column.clear(len(like))
            if name == tags.column:
                fresh = guard_like_source(name, tags.cells(one_each, self.lines)[name], style)
            cells[name] = _append_cells(column.gather(kept), fresh).gather(order)
        return replace(self, lines=cells, owners=owners[lines[order]])


def _lines_of(rows: Rows, owners: Rows) -> tuple[Rows, Rows]:
    """The lines of the given rows, and for each line the position of its row in `rows`.

    If `rows` is ascending, the lines keep the order that they have in the file.
    """
    counts = np.bincount(owners)
    lengths, starts = counts[rows], (np.cumsum(counts) - counts)[rows]
    within = np.arange(lengths.sum()) - np.repeat(np.cumsum(lengths) - lengths, lengths)
    lines = np.argsort(owners, kind="stable")[np.repeat(starts, lengths) + within]
    places = np.repeat(np.arange(len(rows)), lengths)
    order = np.argsort(lines) if (np.diff(rows) > 0).all() else slice(None)
    return lines[order], places[order]


def _append_cells(column: pl.Series, fresh: pl.Series) -> pl.Series:
    """One below the other, in the type of the first if the second fits it."""
    if is_text(fresh):
        fresh = fresh.cast(pl.String).replace("", None) if not is_text(column) else fresh
    fitted = fresh.cast(column.dtype, strict=False)
    if fitted.null_count() == fresh.null_count():
        return pl.concat([column, fitted])
    return pl.concat([column.cast(pl.String), fresh.cast(pl.String)])
