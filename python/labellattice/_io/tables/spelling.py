"""How the columns of a table that is written spell the labels."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from ..._data.context import Context
from ..._data.convert.cells import cells_of
from ..._data.tables.splitting import ANGLES, LIST_TEXT
from ..._data.tables.table import Cells, is_list
from ..._support.lists import lists_of


@dataclass(frozen=True)
class Indicators:
    """One column of 0 and 1 for each label."""

    columns: list[str]

    def cells(self, labels: Context, like: Cells) -> Cells:
        offsets, rows = labels._cells.transpose().csr()
        cells = {}
        for at, name in enumerate(self.columns):
            present = np.zeros(labels.n_rows, dtype=np.int8)
            present[rows[offsets[at] : offsets[at + 1]]] = 1
            cells[name] = pl.Series(present)
        return cells


@dataclass(frozen=True)
class Tags:
    """How a column spells its labels."""

    column: str
    separator: str | None
    items: pl.Series
    """The item of each label; in vectors, the items for 0 and 1."""
    is_vector: bool = False

    @property
    def columns(self) -> list[str]:
        return [self.column]

    def cells(self, labels: Context, like: Cells) -> Cells:
        """The column for `labels`, of the type that the one in `like` has."""
        offsets, codes = labels._cells.csr()
        if self.is_vector:
            offsets = np.arange(labels.n_rows + 1) * labels.n_labels
            codes = labels.to_numpy().ravel().astype(np.uint32)
        lists = lists_of(self.items.gather(codes), offsets)
        model = like.get(self.column)
        if self.separator is None and (model is None or is_list(model)):
            return {self.column: lists if model is None else lists.cast(model.dtype)}
        lists = lists.cast(pl.List(pl.String))
        if self.separator == LIST_TEXT:
            return {self.column: ("[" + lists.list.join(", ") + "]").alias("")}
        if self.separator == ANGLES:
            return {self.column: ("<" + lists.list.join(ANGLES) + ">").replace("<>", "").alias("")}
        return {self.column: lists.list.join(self.separator or "|")}


def long_form_lines(labels: Context) -> Context:
    """The lines of the long form: one for each label of a row, or an empty one if it has none."""
    _, entries = labels._cells.csr()
    lengths = labels._row_lengths()
    return Context._from_cells(
        cells_of(np.repeat(lengths > 0, lengths.clip(1)), entries, labels.n_labels)
    )


def json_list_tags(column: str, names: Sequence[str]) -> Tags:
    """Tags as JSON text, which holds any name."""
    items = pl.Series([json.dumps(name, ensure_ascii=False) for name in names], dtype=pl.String)
    return Tags(column, LIST_TEXT, items)
