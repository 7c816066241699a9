"""Several columns that hold one tag each, such as "genre1" and "genre2"."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

import polars as pl

from ...._support.wording import quote_names
from ...options import Options
from ..items import read_lists
from ..marks import UNKNOWN_WORDS, marks_in
from ..names import is_unnamed, suggests_labels
from ..plan import Fit, Found, Plan, Proposal, Strength, UnclearError
from ..splitting import LIST_TEXT, decode_item, separator_in, split
from ..table import Table, is_list, is_text, stripped_text

NOUN = "tags in the columns"

_NUMBERED = re.compile(r"(.*?)[ _.#-]*\(?[0-9]+\)?")
_SAMPLE_ROWS = 5000


def find(table: Table, names: Sequence[str], options: Options) -> Iterator[Fit]:
    """A column of tags with unnamed ones after it, or columns whose names differ by a number."""
    words = [name for name in names if _holds_words(table, name)]
    fits = [*_running_on(names, words), *_numbered(table, words)]
    if options.form == "slots" and not fits:
        lists = [name for name in words if is_list(table.cells[name])]
        numbered = list(filter(_NUMBERED.fullmatch, names))
        if columns := lists or sharing_values(table, words) or numbered or words:
            fits.append(Fit("slots", tuple(columns), Strength.LAST_RESORT))
    yield from fits


def _running_on(names: Sequence[str], words: Sequence[str]) -> Iterator[Fit]:
    for name in filter(suggests_labels, words):
        after = tuple(takewhile(is_unnamed, names[names.index(name) + 1 :]))
        if after and names[-1] == after[-1] and set(after) <= set(words):
            yield Fit("slots", (name, *after), Strength.RUNS_ON)


def _numbered(table: Table, words: Sequence[str]) -> Iterator[Fit]:
    groups = defaultdict(list)
    for name in words:
        if not is_unnamed(name):
            numbered = _NUMBERED.fullmatch(name)
            groups[numbered[1] if numbered else name].append(name)
    for stem, group in groups.items():
        if len(group) > 1 and suggests_labels(stem) and _filled(table, group[0]):
            yield Fit("slots", tuple(group), Strength.STRONG)
        elif len(group) > 1 and sharing_values(table, group):
            yield Fit("slots", tuple(group), Strength.LAST_RESORT)


def proposals(table: Table, names: Sequence[str]) -> Iterator[Proposal]:
    if columns := sharing_values(table, [name for name in names if _holds_words(table, name)]):
        yield Proposal({"label_columns": tuple(columns)}, "if each holds a tag")
    elif len(ids := tuple(filter(_is_slot_name, table.cells))) > 1:
        yield Proposal({"form": "slots", "label_columns": ids}, "if each holds a tag's id")


def _is_slot_name(name: str) -> bool:
    numbered = _NUMBERED.fullmatch(name)
    return numbered is not None and suggests_labels(numbered[1])


def takes(table: Table, names: Sequence[str], options: Options) -> bool:
    return all(_holds_words(table, n) for n in names) and any(_filled(table, n) for n in names)


def _filled(table: Table, name: str) -> bool:
    marks = marks_in(table, name)
    return marks is None or bool(marks.stray)


def _holds_words(table: Table, name: str) -> bool:
    """Whether it is empty or has text, which is neither marks nor numbers."""
    column, marks = table.cells[name], marks_in(table, name)
    if marks is not None and (marks.is_plain or marks.minus or (marks.yes and marks.no)):
        return False
    if marks is not None and not marks.stray:
        return not marks.yes
    if not is_text(column):
        return column.dtype == pl.List(pl.String)
    sample = column.drop_nulls().head(20).to_list()
    return not all(re.fullmatch(r"[-+0-9.,eE ]*|NA", cell) for cell in sample)


def sharing_values(table: Table, names: Sequence[str]) -> list[str]:
    """Those of the columns that have a value which another of them has too."""
    holders = defaultdict(set)
    for name in names:
        if is_text(column := table.cells[name]):
            for value in set(stripped_text(column.head(_SAMPLE_ROWS)).to_list()):
                if value and value.lower() not in UNKNOWN_WORDS:
                    holders[value].add(name)
    sharing = {name for each in holders.values() if len(each) > 1 for name in each}
    return [name for name in names if name in sharing]


def read(table: Table, plan: Plan, options: Options) -> Found:
    slots = {f"slot{at}": _lists(table, name, options) for at, name in enumerate(plan.columns)}
    filled = pl.all().fill_null([])
    lists = pl.DataFrame(slots).select(pl.concat_list(filled).list.drop_nulls()).to_series()
    found = read_lists(table, plan.columns[0], lists, may_be_vectors=False)
    fillers = [
        word
        for word in found.labels.label_names or ()
        if (word.lower() in UNKNOWN_WORDS or word == "-")
        and (options.missing == "absent" or _pads(lists, word, plan))
    ]
    if not fillers:
        return found
    lists = lists.list.eval(pl.element().filter(~pl.element().str.strip_chars().is_in(fillers)))
    found = read_lists(table, plan.columns[0], lists, may_be_vectors=False)
    return replace(found, notes=(f"{quote_names(fillers)} stands for no tag",))


def _lists(table: Table, name: str, options: Options) -> pl.Series:
    """The tags in one slot. A comma is part of a name, but what plainly joins tags is not."""
    column = table.cells[name]
    if column.dtype.is_float():
        column = column.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    elif column.dtype.is_nested() and not (is_list(column) and not column.dtype.inner.is_nested()):  # type: ignore[attr-defined]
        raise UnclearError(f'column "{name}" holds {column.dtype}', otherwise="Leave it out.")
    if is_list(column):
        items = split(column, None).cast(pl.List(pl.String))
        if not options.tag_separator:
            return items
        return split(items.list.join(options.tag_separator), options.tag_separator)
    own = table.remembered(separator_in, name)
    separator = options.tag_separator or (own if own in ("|", ";", LIST_TEXT) else None)
    lists = split(column.cast(pl.String), separator)
    if separator != LIST_TEXT:
        return lists
    decoded = [list(map(decode_item, items)) for items in lists.to_list()]
    return pl.Series(decoded, dtype=pl.List(pl.String))


def _pads(lists: pl.Series, word: str, plan: Plan) -> bool:
    """Whether a word such as "NA" only ever fills the slots that are left at the end of a row."""
    is_word = pl.element().str.strip_chars() == word
    is_followed = lists.list.eval(is_word.shift(1) & ~is_word).list.any()
    return len(plan.columns) > 1 and not is_followed.any()
