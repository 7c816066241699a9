"""Deciding which columns of a table are the labels."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from pathlib import Path

import polars as pl

from ..._support.errors import InputError, warn
from ..._support.wording import quote_names
from ..formats.mulan import read_label_file
from ..options import (
    ID_COLUMN,
    LABEL_COLUMNS,
    TAG_SEPARATOR,
    MissingColumnError,
    Options,
    chosen_columns,
)
from .header import is_named_labels, suggests_labels
from .ids import has_repeats, id_column_of, looks_like_a_key, object_names
from .indicators import Marks, marks_of
from .splitting import ANGLES, LIST_TEXT, first_broken_list, is_list, separator_in, split
from .table import Table, first_true, is_text, stripped_text
from .tags import bit_of

_SAMPLE_ROWS = 20_000
_MAX_WORDS_IN_A_TAG = 3.5
_TOTAL = re.compile(r"(grand )?totals?:?|sum:?", re.I)


class _Grade(IntEnum):
    """How much a column looks like one of tags."""

    NO = 0
    MAYBE = 1
    PLAINLY = 2


@dataclass
class Plan:
    """How to read the labels: from `indicators`, or else from the column `tags`."""

    id_column: str | None
    indicators: list[str] = field(default_factory=list)
    marks: dict[str, Marks] = field(default_factory=dict)
    tags: str | None = None
    separator: str | None = None
    is_long: bool = False
    notes: list[str] = field(default_factory=list)


def plan_for(table: Table, options: Options) -> Plan:
    """Follow the options, and infer what they leave open."""
    names = list(table.cells)
    given = options.label_columns
    if isinstance(given, Path):
        chosen = read_label_file(given).label_columns_in(names)
    else:
        chosen = [] if given is None else chosen_columns(given, names)
    _check_last_row(table, refuse=given is None)
    plan = Plan(id_column_of(table, options, chosen))
    if plan.id_column in chosen:
        raise InputError(
            f'column "{plan.id_column}" is in {LABEL_COLUMNS} and {ID_COLUMN}. Choose.'
        )
    if given is None:
        free = [n for n in names if n not in (plan.id_column, "", *options.reserved)]
        _infer(table, free, options, plan)
    elif len(chosen) == 1 and not _is_indicator(table, chosen[0], options):
        plan.tags = chosen[0]
    else:
        plan.indicators = chosen
    _check_distinct(table, plan.indicators or [str(plan.tags)])
    if plan.tags is not None:
        _plan_tag_column(table, plan.tags, options, plan)
    elif plan.id_column is None:
        plan.id_column = object_names(table, plan.indicators)
    return plan


def _check_distinct(table: Table, labels: Sequence[str]) -> None:
    """Refuse a label whose name is in the header twice. Other columns may repeat a name."""
    header = table.style.header
    repeated = {cell for name, cell in header.items() if name.startswith(f"{cell} (")}
    for name in labels:
        if (header_cell := header.get(name, name)) in repeated:
            raise InputError(
                f'two columns are named "{header_cell}". Give each label its own name.'
            )


def _is_indicator(table: Table, name: str, options: Options) -> bool:
    """One column of 0 and 1 with a slip in it is a broken indicator, not a column of tags."""
    column = table.cells[name]
    marks = marks_of(column)
    if marks is None or options.tag_separator or name in table.style.classes:
        return False
    if suggests_labels(name) or options.id_column:
        return not marks.stray and bool(marks.yes or marks.no) and not options.id_column
    return not marks.stray or bool(marks.yes and marks.no and _n_stray(column, marks) == 1)


def _n_stray(column: pl.Series, marks: Marks) -> int:
    return int(marks.rows(column, marks.stray).sum())


def _check_last_row(table: Table, refuse: bool) -> None:
    if table.style.typed or table.n_rows < 2:
        return
    cells = (str(c[-1]).strip() for c in table.cells.values() if c[-1] not in (None, ""))
    first, *rest = [*cells] or [""]
    if _TOTAL.fullmatch(first) and all(re.fullmatch(r"[-0-9.,% ]*", cell) for cell in rest):
        problem = f'the last row starts with "{first}", so it looks like a row of totals'
        if refuse:
            remedy = f"Remove it; if it is data, name the label columns with {LABEL_COLUMNS}."
            raise table.error(table.n_rows - 1, f"{problem}. {remedy}")
        warn(f"{table.place(table.n_rows - 1)}: {problem}. It is read as data.")


def _infer(table: Table, names: Sequence[str], options: Options, plan: Plan) -> None:
    marks = {name: found for name in names if (found := marks_of(table.cells[name])) is not None}
    clean = {name: each for name, each in marks.items() if not each.stray}
    in_use = {each.spelling for each in clean.values() if each.yes}
    bits = [n for n, m in clean.items() if m.is_plain or m.yes or (m.no and m.spelling in in_use)]
    others = [name for name in names if name not in marks or marks[name].stray]
    grades = {name: _grade(table, name, options) for name in others}
    if not others or table.n_rows == 0:
        grades |= {
            name: _Grade.MAYBE for name in names if is_named_labels(name) and name not in bits
        }
    best = max(grades.values(), default=_Grade.NO)
    candidates = [name for name, grade in grades.items() if grade == best and grade != _Grade.NO]
    if best == _Grade.MAYBE and len(bits) > 1 and not options.tag_separator:
        candidates = list(filter(is_named_labels, candidates))
    elif best == _Grade.MAYBE and any(map(suggests_labels, candidates)):
        candidates = list(filter(suggests_labels, candidates))
    elif best == _Grade.MAYBE and bits and not options.tag_separator:
        candidates = []
    sure = (
        len(candidates) == 1
        and best == _Grade.PLAINLY
        and (is_named_labels(candidates[0]) or len(bits) < 2)
    )
    if len(candidates) == 1 and (sure or not bits or options.tag_separator or options.id_column):
        plan.tags = candidates[0]
    elif candidates:
        choices = [f"the tags in {quote_names([name])}" for name in candidates[:8]]
        if bits:
            choices.append(f"the 0/1 columns {quote_names(bits)}")
        raise InputError(
            f"the labels could be {' or '.join(choices)}. Choose with {LABEL_COLUMNS}."
        )
    elif options.id_column and not bits and len(others) == 1:
        plan.tags = others[0]
    else:
        plan.indicators, plan.marks = _indicators(table, marks, bits, plan), marks


def _indicators(table: Table, marks: dict[str, Marks], bits: list[str], plan: Plan) -> list[str]:
    """The 0/1 columns. Those with a few faulty cells count too, so that the reader reports them."""
    labels = set(bits)
    by_omission = not any(marks[name].no and not marks[name].is_cross for name in bits)
    for name, each in marks.items():
        column = table.cells[name]
        marked = each.is_plain or (each.yes and (each.no or each.is_cross))
        if each.stray and marked and not suggests_labels(name):
            n_stray = _n_stray(column, each)
            n_marked = int(each.rows(column, each.yes + each.no).sum())
            n_marked = table.n_rows - n_stray if by_omission and each.is_cross else n_marked
            numbers = all(re.fullmatch(r"[-+0-9.,eEinf ]*[0-9f]", str(v)) for v in each.stray)
            if not numbers and n_marked >= n_stray and len(each.stray) <= 2:
                labels.add(name)
            elif n_stray == 1 and each.yes and each.no:
                row = first_true(each.rows(column, each.stray)) or 0
                remark = f'column "{name}" is not a label only because it holds {column[row]}'
                if table.n_rows >= 10:
                    warn(f"{table.place(row)}: {remark}. If that is right, give {LABEL_COLUMNS}.")
                else:
                    plan.notes.append(remark)
        elif not (each.stray or each.yes or each.no) and by_omission and (bits or not table.n_rows):
            labels.add(name)
        elif not (each.stray or each.yes or each.no):
            plan.notes.append(f'column "{name}" is empty, and so not a label')
    if not labels:
        raise MissingColumnError(
            f"no column holds 0 and 1 or lists of tags; the columns are "
            f"{quote_names(table.cells)}. Name the labels with {LABEL_COLUMNS}, and for one label "
            f"a line give {ID_COLUMN} too."
        )
    return [name for name in table.cells if name in labels]


def _grade(table: Table, name: str, options: Options) -> _Grade:
    column, named = table.cells[name], suggests_labels(name)
    by_name = _Grade.MAYBE if named else _Grade.NO
    sample = column.drop_nulls().head(_SAMPLE_ROWS)
    if isinstance(column.dtype, pl.List | pl.Array):
        inner = column.dtype.inner
        if inner.is_float():
            items = sample.head(100).explode().drop_nulls()
            are_tags = named or all(bit_of(item) is not None for item in items.unique().head(3))
        else:
            are_tags = not inner.is_nested() and not inner.is_temporal() and inner != pl.Binary
        return _Grade.PLAINLY if are_tags else _Grade.NO
    if not is_text(column):
        return by_name if column.dtype.is_integer() else _Grade.NO
    separator = options.tag_separator or separator_in(column)
    if (
        separator is None
        or not column.cast(pl.String)
        .str.contains("" if separator == LIST_TEXT else separator, literal=True)
        .any()
    ):
        return by_name
    if is_named_labels(name) or (named and separator == LIST_TEXT):
        return _Grade.PLAINLY
    items = split(sample, separator).explode().str.strip_chars().drop_nulls()
    if separator == LIST_TEXT:
        fractions = items.str.contains(r"^-?[0-9]*\.[0-9]*[1-9]").any()
        are_tags = not fractions and first_broken_list(sample.head(1)) is None
        return _Grade.PLAINLY if are_tags else _Grade.NO
    repeats = 1 - items.n_unique() / max(len(items), 1)
    n_words = items.str.count_matches(r"\S+").sum() / max(len(items), 1)
    if n_words > _MAX_WORDS_IN_A_TAG or (len(items) > 200 and repeats < 0.1):
        return by_name
    if named or separator in ("|", ANGLES):
        return _Grade.PLAINLY
    return _Grade.MAYBE if repeats > 0 or items.str.contains("^[0-9]*$").all() else _Grade.NO


def _plan_tag_column(table: Table, name: str, options: Options, plan: Plan) -> None:
    """Find the separator, and whether the rows that share an id are one row."""
    column = table.cells[name]
    separator = None if is_list(column) else options.tag_separator or separator_in(column)
    repeats = plan.id_column is not None and has_repeats(table, plan.id_column)
    one_each = (
        not is_list(column)
        and not options.tag_separator
        and separator not in (LIST_TEXT, ANGLES, "|")
    )
    if repeats and options.id_column:
        plan.is_long = True
        # In the long form a comma is more likely part of a name, unless it joins known tags.
        separator = None if one_each and not _joins_tags(column, separator) else separator
    elif one_each and separator is None:
        first = next((other for other in table.cells if other != name), name)
        if repeats and str(plan.id_column).lower() == "id":
            plan.is_long = True
        elif first != name and plan.id_column is None and looks_like_a_key(table, first):
            raise InputError(
                f'values repeat in column "{first}", so this may be the long form, with a line for '
                f'each label of a row. If so, give {ID_COLUMN} "{first}"; if each line is a row, '
                f'give {TAG_SEPARATOR} "|".'
            )
        elif _joins_tags(column, " "):
            raise InputError(
                f'the spaces in column "{name}" could stand between tags or within them. Give '
                f'{TAG_SEPARATOR}: " " to split there, or "|" to keep each cell whole.'
            )
    plan.separator = separator


def _joins_tags(column: pl.Series, separator: str | None) -> bool:
    """Whether the parts of cells mostly turn up in other cells too."""
    if separator is None or not is_text(column):
        return False
    cells = stripped_text(column).unique().sort().head(_SAMPLE_ROWS).to_list()
    parts = [{part.strip() for part in cell.split(separator)} - {""} for cell in cells]
    counts = Counter(part for each in parts for part in each)
    shared = [counts[part] > 1 for each in parts if len(each) > 1 for part in each]
    return len(shared) > 0 and 2 * sum(shared) >= len(shared)
