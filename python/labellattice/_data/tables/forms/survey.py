"""One column for each option of a question, which holds the option's text or nothing."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, takewhile
from typing import Any

from ...._support.wording import quote_names
from ...options import Options
from ..marks import CROSSES, Marks, marks_in
from ..names import is_unnamed
from ..plan import Doubt, Fit, Found, Plan, Strength
from ..table import Table
from . import indicators

NOUN = "survey columns"
SECOND_HEADER = "this row looks like a second header, with the text of each question"

_ENOUGH_ROWS = 10


def find(table: Table, names: Sequence[str], options: Options) -> Iterator[Fit]:
    """Runs of such columns. Their names show best that they belong together."""
    runs = []
    for is_option, group in groupby(names, key=lambda name: _may_be_option(table, name)):
        run = list(group) if is_option else []
        texts = {name: text for name in run if (text := _text_of(table, name))}
        if len(texts) > 1:
            stem = _stem(texts)
            first, *_, last = map(run.index, texts)
            run = [
                n
                for at, n in enumerate(run)
                if first <= at <= last or (stem and n.startswith(stem))
            ]
            if all(_is_echo(name, text) for name, text in texts.items()):
                runs.append((Strength.STRONG, run))
            else:
                runs.append((Strength.FAIR if len(stem) > 1 else Strength.LAST_RESORT, run))
    if runs:
        strength = max(strength for strength, _ in runs)
        least = min(strength, Strength.FAIR)
        yield Fit("survey", tuple(n for own, run in runs if own >= least for n in run), strength)


def takes(table: Table, names: Sequence[str], options: Options) -> bool:
    if len(names) == 1 and options.form is None:
        return False
    marks = [marks_in(table, name) for name in names]
    if not all(each and (not each.stray or _ticks(each)) for each in marks):
        return False
    # Some tools store the option's number in place of its text, and then never a 0.
    has_numbers = any(
        m and m.stray and not _text_of(table, n) for n, m in zip(names, marks, strict=True)
    )
    has_gaps = any(each and each.stray and (each.empty or each.unknown) for each in marks)
    return has_gaps and not (has_numbers and any(each and each.no for each in marks))


def read(table: Table, plan: Plan, options: Options) -> Found:
    marks = {}
    for name in plan.columns:
        own = marks_in(table, name)
        if own and (ticks := _ticks(own)):
            marks[name] = replace(own, yes=ticks, unknown=[], stray=[], spelling=CROSSES)
        else:
            marks[name] = indicators.checked_marks(table, plan, name)
    found = indicators.read_marks(table, marks, options)
    if options.label_columns is None and (alike := _alike(table, plan.columns)):
        reason = f"{quote_names(alike)} look like the survey columns, but hold several texts"
        return replace(found, doubts=(Doubt(f"{reason}. If they are options too, correct them"),))
    return found


def has_second_header(table: Table, names: Sequence[str]) -> bool:
    """Whether several columns are those of options but for a longer text in their first row."""
    n_options = 0
    for name in names if table.n_rows >= _ENOUGH_ROWS else ():
        column, marks = table.cells[name], marks_in(table, name)
        if marks and marks.empty and len(marks.stray) == 2:
            first, other = marks.stray
            is_once = column[0] == first and marks.count(column, [first]) == 1
            n_options += is_once and str(other).strip() in str(first)
    return n_options > 1


def _alike(table: Table, chosen: Sequence[str]) -> list[str]:
    """Other columns of the same question, with gaps and two texts."""
    stem = _stem(chosen)
    others = (name for name in table.cells if len(stem) > 1 and name.startswith(stem))
    marks = {name: marks_in(table, name) for name in others if name not in chosen}
    return [name for name, each in marks.items() if each and each.empty and len(each.stray) == 2]


def _stem(names: Iterable[str]) -> str:
    places = takewhile(lambda letters: len(set(letters)) == 1, zip(*names, strict=False))
    return "".join(letters[0] for letters in places)


def _ticks(marks: Marks) -> list[Any]:
    """The spellings of the column's one value. "NA" is nothing, but "None" is an option."""
    values = marks.stray or [cell for cell in marks.unknown if str(cell).strip() == "None"]
    texts = {unicodedata.normalize("NFC", str(value).strip().casefold()) for value in values}
    return values if len(texts) == 1 and not (marks.yes or marks.no or marks.minus) else []


def _text_of(table: Table, name: str) -> str | None:
    marks = marks_in(table, name)
    value = next(iter(_ticks(marks)), None) if marks else None
    return value.strip() if isinstance(value, str) and any(map(str.isalpha, value)) else None


def _is_echo(name: str, text: str) -> bool:
    return text.casefold() in name.casefold()


def _may_be_option(table: Table, name: str) -> bool:
    """A text that all rows have is an option only if the column is named after it."""
    marks = marks_in(table, name)
    if marks is None or marks.yes or marks.no or marks.minus or is_unnamed(name):
        return False
    if (text := _text_of(table, name)) is None:
        return not marks.stray
    return bool(marks.empty or marks.unknown) or _is_echo(name, text)
