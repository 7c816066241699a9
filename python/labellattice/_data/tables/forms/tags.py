"""One column that holds each row's tags, their ids, or a vector of 0 and 1."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

import polars as pl

from ...._support.wording import quote_names
from ...options import MISSING, Options
from ..items import bit_of, read_lists
from ..marks import Marks, marks_in
from ..names import is_named_labels, suggests_labels
from ..plan import Doubt, Fit, Found, Plan, Proposal, Strength, UnclearError
from ..splitting import (
    ANGLES,
    LIST_TEXT,
    first_broken_list,
    is_prose,
    joins_tags,
    punctuation_in,
    separator_in,
    split,
)
from ..table import Table, first_true, is_list, is_text, stripped_text
from . import objects

NOUN = "tags in"

_SAMPLE_ROWS = 20_000
_MAX_WORDS_IN_A_TAG = 3.5
_JOINING_WORDS = (" & ", " and ", " + ", " - ")
_MISSING_MARKERS = ("NA", "N/A", "NULL", "null", "NaN", "nan", "\\N")


def find(table: Table, names: Sequence[str], options: Options) -> Iterator[Fit]:
    """The columns that look most like tags, all equally strong, so that several are refused."""
    others = [n for n in names if not _is_indicator(marks_in(table, n))]
    others = [name for name in others if not objects.takes(table, [name], options)]
    grades = {name: grade for name in others if (grade := _grade(table, name, options))}
    if not grades:
        yield from _last_resorts(table, names, others, options)
        return
    strength = max(grades.values())
    best = [name for name, grade in grades.items() if grade == strength]
    is_sought = options.tag_separator or (options.id_column and strength >= Strength.FAIR)
    if is_sought or (strength == Strength.STRONG and len(best) == 1 and is_named_labels(best[0])):
        strength = Strength.CERTAIN
    elif strength == Strength.FAIR and any(map(is_named_labels, best)):
        strength = Strength.STRONG
    yield from (Fit("tags", (name,), strength) for name in best)


def _is_indicator(marks: Marks | None) -> bool:
    """Whether it has only marks and gaps. With -1 it may hold classes, as of sentiment."""
    if marks is None or marks.stray or marks.minus:
        return False
    return marks.is_marked or not marks.unknown


def _last_resorts(
    table: Table, names: Sequence[str], others: Sequence[str], options: Options
) -> Iterator[Fit]:
    """An empty column named as tags, or the only column left for what the options ask."""
    for name in filter(is_named_labels, names):
        if (marks := marks_in(table, name)) and not (marks.is_plain or marks.yes):
            yield Fit("tags", (name,), Strength.WEAK)
            return
    if options.id_column or options.form:
        texts = [name for name in others if _has_letters(table.cells[name])]
        if options.form == "long" and not options.id_column:
            texts = texts[-1:]
        if len(only := others if len(others) == 1 else texts) == 1:
            yield Fit("tags", (only[0],), Strength.LAST_RESORT)


def likely_columns(table: Table, names: Sequence[str]) -> list[str]:
    """The columns that could hold one tag a row: words that repeat. Such a column is often last."""
    columns = ((name, stripped_text(table.cells[name].drop_nulls())) for name in reversed(names))
    return [
        name for name, text in columns if text.n_unique() < 0.9 * len(text) and _has_letters(text)
    ][:8]


def _has_letters(column: pl.Series) -> bool:
    return is_text(column) and stripped_text(column.head(100)).str.contains(r"\p{L}").any()


def takes(table: Table, names: Sequence[str], options: Options) -> bool:
    """One column of 0 and 1 with a slip in it is a broken indicator, not a column of tags."""
    if len(names) > 1:
        return False
    (name,) = names
    marks = marks_in(table, name)
    if marks is None or options.tag_separator or options.id_column or name in table.style.classes:
        return True
    if suggests_labels(name):
        return bool(marks.stray) or not marks.is_marked
    is_slip = marks.yes and marks.no and marks.count(table.cells[name], marks.stray) == 1
    return bool(marks.stray) and not is_slip


def _grade(table: Table, name: str, options: Options) -> Strength | None:
    column, is_named = table.cells[name], suggests_labels(name)
    by_name = Strength.FAIR if is_named else None
    if is_list(column):
        return _grade_lists(column, is_named)
    if not is_text(column):
        return by_name if column.dtype.is_integer() else None
    is_plain = not table.remembered(punctuation_in, name)
    if not options.tag_separator and (is_plain or (not is_named and is_prose(column))):
        return by_name
    separator = options.tag_separator or table.remembered(separator_in, name)
    if separator == LIST_TEXT:
        return _grade_list_text(column, is_named)
    if separator is None or (options.tag_separator and not _has(column, separator)):
        return by_name
    if is_named_labels(name):
        return Strength.STRONG
    items = split(column.drop_nulls().head(_SAMPLE_ROWS), separator)
    items = items.explode().str.strip_chars().drop_nulls()
    repeats = 1 - items.n_unique() / max(len(items), 1)
    n_words = items.str.count_matches(r"\S+").sum() / max(len(items), 1)
    if n_words > _MAX_WORDS_IN_A_TAG or (len(items) > 200 and repeats < 0.1):
        return by_name
    if is_named or separator in ("|", ANGLES):
        return Strength.STRONG
    if separator in ("\n", "#") and not options.tag_separator:
        return Strength.LAST_RESORT if joins_tags(column, separator) else None
    return Strength.WEAK if repeats > 0 or items.str.contains("^[0-9]*$").all() else None


def _has(column: pl.Series, text: str) -> bool:
    return bool(column.cast(pl.String).str.contains(text, literal=True).any())


def _grade_lists(column: pl.Series, is_named: bool) -> Strength | None:
    inner = column.dtype.inner  # type: ignore[attr-defined]
    if inner.is_nested() or inner.is_temporal() or inner == pl.Binary:
        return None
    if isinstance(column.dtype, pl.List) and not column.list.len().sum():
        return Strength.WEAK if is_named else Strength.LAST_RESORT
    if inner.is_float() and not is_named:
        items = column.drop_nulls().head(100).explode().drop_nulls().unique().head(3)
        return None if None in map(bit_of, items) else Strength.STRONG
    return Strength.STRONG


def _grade_list_text(column: pl.Series, is_named: bool) -> Strength | None:
    sample = column.drop_nulls().head(_SAMPLE_ROWS)
    if is_named and not sample.head(1).cast(pl.String).is_in(["[]"]).all():
        return Strength.STRONG
    if stripped_text(column).is_in(["", "[]"]).all():
        return Strength.WEAK if is_named else Strength.LAST_RESORT
    items = split(sample, LIST_TEXT).explode().str.strip_chars()
    has_fractions = items.str.contains(r"^-?[0-9]*\.[0-9]*[1-9]").any()
    are_tags = is_named or not (has_fractions or first_broken_list(sample.head(1)) is not None)
    return Strength.STRONG if are_tags else None


def with_separator(table: Table, plan: Plan, options: Options) -> Plan:
    name, *more = plan.columns
    if more:
        raise UnclearError(
            f'the form "{options.form}" has one label column, not {quote_names(plan.columns)}',
            [Proposal({"form": "slots"}, "if each holds a tag")],
            "Name one.",
        )
    if is_list(table.cells[name]):
        return plan
    return replace(plan, separator=options.tag_separator or table.remembered(separator_in, name))


def check_whole_cells(table: Table, name: str) -> None:
    """Refuse to take each cell for one tag if a space or a slash may join several."""
    column = table.cells[name]
    for separator, noun in (("/", "slashes"), (" ", "spaces")):
        if joins_tags(column, separator):
            words = (word for word in _JOINING_WORDS if joins_tags(column, word))
            separator = next(words, separator) if separator == " " else separator
            raise UnclearError(
                f'the {noun} in column "{name}" could stand between tags or within them',
                [
                    Proposal({"tag_separator": separator}, "to split there"),
                    Proposal({"tag_separator": "|"}, "to keep each cell whole"),
                ],
                "Join the tags with |.",
            )


def read(table: Table, plan: Plan, options: Options) -> Found:
    (name,) = plan.columns
    column = table.cells[name]
    _check_cells(table, name, plan.separator)
    lists = split(column, plan.separator)
    found = read_lists(table, name, lists, is_list_text=plan.separator == LIST_TEXT)
    if markers := _missing_markers(table, name, found, options):
        lists = split(
            column.cast(pl.String).set(stripped_text(column).is_in(markers), None), plan.separator
        )
        found = read_lists(table, name, lists, is_list_text=plan.separator == LIST_TEXT)
        found = replace(
            found, notes=(f'{quote_names(markers)} in column "{name}" means no labels',)
        )
    if (
        is_list(column)
        and not options.missing
        and (row := first_true(column.is_null())) is not None
    ):
        reason = (
            f'"{name}" is null or missing, as in {column.null_count():,} of '
            "the rows. They are read as having no labels"
        )
        found = replace(found, doubts=(Doubt(reason, row=row),))
    if options.missing not in (None, "absent") or options.uncertain:
        reason = f'a column of tags can only take {MISSING} "absent", so the rest is ignored'
        found = replace(found, doubts=(*found.doubts, Doubt(reason)))
    return found


def _check_cells(table: Table, name: str, separator: str | None) -> None:
    column = table.cells[name]
    inner = column.dtype.inner if isinstance(column.dtype, pl.List | pl.Array) else column.dtype
    texts = (pl.String, pl.Categorical, pl.Enum, pl.Boolean, pl.Null)
    if not (inner.is_numeric() or inner in texts):
        raise UnclearError(
            f'column "{name}" holds {column.dtype}, but tags are strings or integers',
            otherwise="Name another column.",
        )
    if separator == LIST_TEXT and (row := first_broken_list(column)) is not None:
        raise UnclearError(
            f'column "{name}" holds lists, but "{column[row]:.60}" is not a whole one', row=row
        )


def _missing_markers(table: Table, name: str, found: Found, options: Options) -> list[str]:
    """The words such as "NA" that stand for no answer, and not for a tag.

    Such a word never joins another tag. It also marks the gaps of a numeric column, unless
    `missing` is "absent".
    """
    column, names = table.cells[name], found.labels.label_names or ()
    words = (*_MISSING_MARKERS, "?") if options.missing == "absent" else _MISSING_MARKERS
    markers = []
    for word in words if column.dtype in (pl.String, pl.Categorical) else ():
        if word in names:
            n_alone = (stripped_text(column) == word).sum()
            is_always_alone = n_alone == found.labels.cells.label_counts()[names.index(word)]
            if is_always_alone and (options.missing == "absent" or _marks_numbers(table, word)):
                markers.append(word)
    return markers


def _marks_numbers(table: Table, word: str) -> bool:
    """Whether some column holds numbers, and this word where one is missing."""
    for text in map(stripped_text, filter(is_text, table.cells.values())):
        rest = text.filter(~text.is_in([word, ""])).str.replace(",", ".")
        if (
            (text == word).any()
            and len(rest)
            and not rest.cast(pl.Float64, strict=False).has_nulls()
        ):
            return True
    return False
