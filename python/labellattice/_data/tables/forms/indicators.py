"""One column for each label: 0 and 1, true and false, 1 and -1, or a cross and nothing."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from ...._support.wording import quote_names
from ...options import Options
from ..marks import CHECKBOXES, Marks, marks_in, marks_of
from ..names import suggests_labels
from ..plan import Doubt, Fit, Found, Plan, Proposal, Strength, UnclearError
from ..table import Table, first_true
from ..unknown import NO_ROWS, SAY_MISSING, SAY_UNCERTAIN, LabelRows, labels_of

NOUN = "0/1 columns"

_NUMBER = re.compile(r"[-+0-9.,eEinf ]*[0-9f]")
_ENOUGH_ROWS = 10
"""In fewer rows, a column of numbers often misses being 0/1 by one cell."""


def find(table: Table, names: Sequence[str], options: Options) -> Iterator[Fit]:
    """The 0/1 columns. Those with a few faulty cells count too, so that `read` reports them."""
    marks = _without_remarks({name: found for name in names if (found := marks_in(table, name))})
    clean = {name: each for name, each in marks.items() if each.is_clean}
    in_use = {each.spelling for each in clean.values() if each.yes}
    bits = [n for n, m in clean.items() if m.is_plain or m.yes or (m.no and m.spelling in in_use)]
    signed = [name for name, each in marks.items() if each.minus and not each.stray]
    labels = {*bits, *(signed if _count_signed(marks, bits, signed, options) else ())}
    by_omission = _is_by_omission([marks[name] for name in labels])
    if by_omission and (labels or not table.n_rows):
        labels |= {name for name, each in clean.items() if not (each.yes or each.no)}
    labels |= {n for n in marks if n not in clean and _is_faulty(table, n, by_omission, options)}
    # Weka's baskets have "t" or "?", and no way to say that an item is absent.
    labels = labels or {n for n, m in marks.items() if m.yes and m.unknown and not m.stray}
    if len(bits) > 1:
        strength = Strength.STRONG
    else:
        strength = (
            Strength.FAIR if bits or (len(labels) > 1 and table.n_rows) else Strength.LAST_RESORT
        )
    if labels:
        yield Fit("indicators", tuple(name for name in names if name in labels), strength)


def takes(table: Table, names: Sequence[str], options: Options) -> bool:
    return True


def _without_remarks(marks: dict[str, Marks]) -> dict[str, Marks]:
    """A column or two that say "checked" beside 0/1 columns are remarks, and not checkboxes."""
    boxes = [each for each in marks.values() if each.spelling == CHECKBOXES]
    n_others = sum(each.is_plain and each.is_clean for each in marks.values()) if boxes else 0
    if len(boxes) >= max(2, n_others) and any(each.no or each.empty for each in boxes):
        return marks
    return {name: each for name, each in marks.items() if each.spelling != CHECKBOXES}


def _count_signed(
    marks: Mapping[str, Marks], bits: Sequence[str], signed: Sequence[str], options: Options
) -> bool:
    """Whether the columns that hold -1 are labels. Beside plain labels they may be features."""
    if options.meaning_of_uncertain or len(bits) < min(len(signed), 2):
        return True
    return _are_signs([marks[name] for name in (*bits, *signed)])


def _are_signs(marks: Sequence[Marks]) -> bool:
    """Whether -1 is the only way in which these columns say that a label is absent."""
    return not any(each.no or each.empty or each.unknown for each in marks)


def _is_by_omission(marks: Sequence[Marks]) -> bool:
    """Whether an empty cell is the only way in which they say so."""
    return not any(each.minus or (each.no and not each.is_cross) for each in marks)


def _is_faulty(table: Table, name: str, by_omission: bool, options: Options) -> bool:
    """Whether the column is mostly marks, with a word or two among them."""
    column, marks = table.cells[name], marks_in(table, name)
    if marks is None or marks.minus or not marks.is_marked:
        return False
    if not marks.stray and (options.missing or suggests_labels(name)):
        return True
    if suggests_labels(name):
        return False
    odd = marks.stray + marks.unknown
    if len(odd) > 2 or (not marks.unknown and all(_NUMBER.fullmatch(str(cell)) for cell in odd)):
        return False
    if marks.unknown and any(_NUMBER.fullmatch(str(cell)) for cell in marks.stray):
        return False
    n_odd = marks.count(column, odd)
    if by_omission and marks.is_cross:
        return table.n_rows - n_odd >= n_odd
    return marks.count(column, marks.yes + marks.no) >= n_odd


def read(table: Table, plan: Plan, options: Options) -> Found:
    found = read_marks(
        table, {name: checked_marks(table, plan, name) for name in plan.columns}, options
    )
    if options.label_columns is not None:
        return found
    taken = {*plan.columns, *plan.id_columns, *options.reserved, ""}
    left_out = {n: m for n in table.cells if n not in taken and (m := marks_in(table, n))}
    notes, doubts = _remarks(table, plan, left_out)
    return replace(found, notes=notes, doubts=doubts)


def checked_marks(table: Table, plan: Plan, name: str) -> Marks:
    column = table.cells[name]
    marks = marks_in(table, name) or marks_of(column, given=True)
    if marks is not None and not marks.stray:
        return marks
    row = 0 if marks is None else first_true(marks.rows(column, marks.stray)) or 0
    held = column.dtype if marks is None else f'"{column[row]!s:.60}"'
    sound = tuple(n for n in plan.columns if (each := marks_in(table, n)) and not each.stray)
    same = {"label_columns": plan.columns}
    proposals = [
        Proposal({"label_columns": sound}, "to leave it out")
        if sound
        else Proposal({"form": "slots", **same}, "if each holds a tag"),
        Proposal({"form": "counts", **same}, "for quantities"),
        Proposal({"form": "categories", **same}, "for a label for each value"),
    ]
    problem = f'column "{name}" holds {held}, but a label is 0 or 1'
    raise UnclearError(problem, proposals, row=row)


def read_marks(table: Table, marks: Mapping[str, Marks], options: Options) -> Found:
    """An empty cell, or -1, is absent only in a table that has no other way to say so."""
    by_omission = _is_by_omission(list(marks.values())) and options.missing is None
    are_signs = _are_signs(list(marks.values())) and options.uncertain is None
    columns = []
    for name, each in marks.items():
        column = table.cells[name]
        missing = each.unknown + ([] if by_omission or each.is_cross else each.empty)
        uncertain = [] if are_signs else each.minus
        if missing and options.missing is None:
            raise _unknown_error(table, name, marks, missing, SAY_MISSING)
        if uncertain and options.meaning_of_uncertain is None:
            raise _unknown_error(table, name, marks, uncertain, SAY_UNCERTAIN)
        cells = (each.yes, missing, uncertain)
        columns.append(
            LabelRows(name, *(each.positions(column, v) if v else NO_ROWS for v in cells))
        )
    return Found(labels_of(columns, table.n_rows, options))


def _unknown_error(
    table: Table, name: str, marks: Mapping[str, Marks], values: list[object], proposal: Proposal
) -> UnclearError:
    column = table.cells[name]
    row = first_true(marks[name].rows(column, values)) or 0
    is_empty = marks[name].rows(column, marks[name].empty)[row]
    what = "is empty" if is_empty else f'holds "{column[row]}"'
    kind = "unknown" if proposal is SAY_MISSING else "uncertain"
    signs = tuple(name for name, each in marks.items() if each.minus and _are_signs([each]))
    others = [Proposal({"label_columns": signs}, "if -1 is absent")] if len(signs) > 1 else []
    problem = f'column "{name}" {what}, and {kind} is not absent'
    alike = [n for n, m in marks.items() if n != name and (m.empty or m.unknown or m.minus)]
    if alike:
        problem += f". There are unknown or uncertain cells in {quote_names(alike)} too"
    # A few such columns among many may be features. Where most are, leaving them out is no cure.
    if 3 * (len(alike) + 1) <= len(marks):
        sound = tuple(other for other in marks if other != name and other not in alike)
        others.append(Proposal({"label_columns": sound}, "if only these are labels"))
    return UnclearError(problem, [proposal, *others], "Fill in 0 or 1.", row)


def _has_one_slip(table: Table, name: str, marks: Marks) -> bool:
    has_both = bool(marks.yes and (marks.no or marks.minus))
    return has_both and len(marks.stray) == 1 == marks.count(table.cells[name], marks.stray)


def _remarks(
    table: Table, plan: Plan, left_out: Mapping[str, Marks]
) -> tuple[tuple[str, ...], tuple[Doubt, ...]]:
    """Notes and doubts on the columns that only just failed to be labels."""
    notes, doubts, alike = [], [], []
    confirm = Proposal({"label_columns": plan.columns}, "if that is right")
    for name, marks in left_out.items():
        column = table.cells[name]
        if marks.is_clean and not (marks.yes or marks.no):
            notes.append(f'column "{name}" is empty, and so not a label')
        elif not marks.stray and marks.is_marked and not marks.is_clean:
            alike.append(name)
        elif _has_one_slip(table, name, marks):
            row = first_true(marks.rows(column, marks.stray)) or 0
            remark = f'column "{name}" is not a label only because it holds {column[row]}'
            if table.n_rows >= _ENOUGH_ROWS or table.is_in_memory:
                doubts.append(Doubt(remark, [confirm], row))
            else:
                notes.append(remark)
    if alike:
        say = SAY_MISSING if any(left_out[name].unknown for name in alike) else SAY_UNCERTAIN
        reason = f"{quote_names(alike)} look like labels, but are left out for unknown cells or -1"
        doubts.append(Doubt(reason, [say, confirm]))
    return tuple(notes), tuple(doubts)
