"""The long form: a column of tags, in which the lines that share a key are one row."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
import polars as pl

from ...._support.wording import quote_names
from ...convert.cells import cells_of
from ...options import ID_COLUMN, Options
from ..ids import has_repeats, looks_like_a_key
from ..marks import marks_in
from ..names import suggests_key
from ..plan import Found, Plan, Proposal, UnclearError
from ..splitting import ANGLES, LIST_TEXT, joins_tags
from ..table import Table, first_true, is_list, stripped_text
from . import tags

EACH_LINE_A_ROW = Proposal({"tag_separator": "|"}, "if each line is a row")


def with_long_form(table: Table, plan: Plan, options: Options) -> Plan:
    """Decide whether a column of tags is in the long form."""
    (name,) = plan.columns
    column = table.cells[name]
    may_be_one_each = not (
        is_list(column) or options.tag_separator or plan.separator in (LIST_TEXT, ANGLES, "|")
    )
    is_one_each = may_be_one_each and plan.separator is None
    if _is_long(table, plan, options, is_one_each):
        # In the long form a comma is more likely part of a name, unless it joins known tags.
        is_whole = may_be_one_each and not joins_tags(column, plan.separator)
        return replace(plan, is_long=True, separator=None if is_whole else plan.separator)
    if is_one_each:
        tags.check_whole_cells(table, name)
    return plan


def _is_long(table: Table, plan: Plan, options: Options, is_one_each: bool) -> bool:
    if options.form == "tags":
        return False
    repeats = bool(plan.id_columns) and has_repeats(table, plan.id_columns)
    if options.id_column:
        return repeats or options.form == "long"
    if repeats and (
        options.form == "long" or (is_one_each and str(plan.id_column).lower() == "id")
    ):
        return True
    if options.form == "long":
        raise UnclearError(
            "the long form needs a key",
            key_proposals(table, plan),
            f"Name its columns with {ID_COLUMN}.",
        )
    first = next((name for name in table.cells if name not in plan.columns), None)
    if is_one_each and first is not None and not plan.id_columns and looks_like_a_key(table, first):
        raise UnclearError(
            f"values repeat in {quote_names(keys_in(table, plan) or [first])}, so this may be the "
            "long form, with a line for each label of a row",
            [*key_proposals(table, plan), EACH_LINE_A_ROW],
            "Give each line the id of its row.",
        )
    return False


def keys_in(table: Table, plan: Plan) -> list[str]:
    """The columns that could be the key. One of 0 and 1, or of one value, is too poor for that."""
    others = [name for name in table.cells if name not in plan.columns]
    keys = [name for name in others if looks_like_a_key(table, name)]
    return [
        name
        for name in keys
        if name == others[0]
        or suggests_key(name)
        or (table.cells[name].n_unique() > 1 and not ((m := marks_in(table, name)) and m.is_clean))
    ]


def key_proposals(table: Table, plan: Plan) -> list[Proposal]:
    keys = keys_in(table, plan)
    proposals = [Proposal({"id_column": (name,)}) for name in keys]
    together = tuple(keys if len(keys) == 2 else filter(suggests_key, keys))
    if len(together) > 1:
        proposals.append(Proposal({"id_column": together}, "together"))
    return proposals


def merge_lines(table: Table, plan: Plan, lines: Found) -> Found:
    """Rows in order of first appearance, each with the labels of all its lines."""
    keys = {f"key{at}": stripped_text(table.cells[name]) for at, name in enumerate(plan.id_columns)}
    for name, key in zip(plan.id_columns, keys.values(), strict=True):
        if (row := first_true(key == "")) is not None:
            raise UnclearError(
                f'column "{name}" is empty', otherwise="Give each line the id of its row.", row=row
            )
    frame = pl.DataFrame({"file": table.file_of_each_line(), **keys}).with_row_index("line")
    ranks = frame.select(pl.col("line").min().over("file", *keys).rank("dense") - 1)
    owners = ranks.to_series().cast(pl.Int64).to_numpy()
    offsets, labels = lines.labels.cells.csr()
    rows = np.repeat(owners, np.diff(offsets))
    lengths = np.bincount(rows, minlength=owners.max(initial=-1) + 1)
    cells = cells_of(lengths, labels[np.argsort(rows, kind="stable")], lines.labels.cells.n_labels)
    return replace(lines, labels=lines.labels._replace(cells=cells), owners=owners)
