"""Choosing the form of a table, and reading it in that form."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ..._support.errors import InputError
from ..._support.wording import quote_names
from ..options import ID_COLUMN, LABEL_COLUMNS, Options, chosen_columns
from . import ids
from .forms import baskets, categories, counts, indicators, long, objects, slots, survey, tags
from .plan import Fit, Form, Found, NoLabelsError, Plan, Proposal, UnclearError
from .table import Table, is_text

FORMS: dict[str, Form] = {
    "objects": objects,
    "tags": tags,
    "survey": survey,
    "baskets": baskets,
    "slots": slots,
    "indicators": indicators,
    "counts": counts,
    "categories": categories,
}
_MEANT_BY = {
    None: ("objects", "tags", "survey", "baskets", "slots", "indicators"),
    "indicators": ("survey", "indicators"),
    "tags": ("objects", "tags"),
    "long": ("tags",),
}
"""The forms that a value of the option `form` allows, where that is not just its namesake."""


def read_table(table: Table, options: Options) -> tuple[Plan, Found]:
    """The labels and the row names, and how they were read."""
    plan = plan_for(table, options)
    found = FORMS[plan.form].read(table, plan, options)
    if plan.is_long:
        found = long.merge_lines(table, plan, found)
    row_names = ids.row_names(table, plan.id_columns, found.owners)
    return plan, replace(found, labels=found.labels._replace(row_names=row_names))


def plan_for(table: Table, options: Options) -> Plan:
    """Follow the options, and infer what they leave open."""
    forms = _allowed_forms(options)
    named = _named_columns(table, options)
    id_columns = ids.id_columns_of(table, options, named)
    if both := set(named) & set(id_columns):
        raise InputError(f'column "{both.pop()}" is in {LABEL_COLUMNS} and {ID_COLUMN}. Choose.')
    if named:
        form = next((form for form in forms if FORMS[form].takes(table, named, options)), forms[-1])
        plan = Plan(form, named, id_columns)
    else:
        taken = {"", *id_columns, *options.reserved}
        best, *rivals = _choose(table, forms, [n for n in table.cells if n not in taken], options)
        plan = Plan(best.form, best.columns, id_columns, rivals=tuple(rivals))
    _check_distinct(table, plan)
    if plan.form == "tags":
        return long.with_long_form(table, tags.with_separator(table, plan, options), options)
    return replace(plan, id_columns=id_columns or ids.object_names(table, plan))


def _allowed_forms(options: Options) -> Sequence[str]:
    return _MEANT_BY.get(options.form) or (str(options.form),)


def _choose(table: Table, forms: Sequence[str], free: Sequence[str], options: Options) -> list[Fit]:
    """All that fits, with the one best fit first."""
    fits = [fit for form in forms for fit in FORMS[form].find(table, free, options)]
    fits.sort(key=lambda fit: -fit.strength)
    if not fits:
        raise _no_labels_error(table, free, options)
    tied = [fit for fit in fits if fit.strength == fits[0].strength]
    if len(tied) > 1:
        choices = " or ".join(describe(fit.form, fit.columns) for fit in tied)
        proposals = [proposal_for(fit) for fit in tied]
        raise UnclearError(f"the labels could be {choices}", proposals, "Each has a faulty cell.")
    return fits


def describe(form: str, columns: Sequence[str]) -> str:
    return f"the {FORMS[form].NOUN} {quote_names(columns)}"


def proposal_for(fit: Fit) -> Proposal:
    return Proposal({"label_columns": fit.columns})


def _named_columns(table: Table, options: Options) -> tuple[str, ...]:
    given = options.label_columns
    assert not isinstance(given, Path), "The reader of files looks into a label file."
    if given is None:
        return ()
    are_names = isinstance(given, tuple) and all(isinstance(column, str) for column in given)
    return tuple(chosen_columns(given, list(table.cells) if are_names else table.counted_names))


def _check_distinct(table: Table, plan: Plan) -> None:
    """Refuse a label whose name is in the header twice. Other columns may repeat a name."""
    header = table.style.header
    repeated = {cell for name, cell in header.items() if name.startswith(f"{cell} (")}
    for name in () if plan.form == "slots" else plan.columns:
        if (header_cell := header.get(name, name)) in repeated:
            raise InputError(
                f'two columns are named "{header_cell}". Give each label its own name.'
            )


def _reserved_label_columns(table: Table, options: Options) -> list[str]:
    """The columns that look like labels, but that an option such as `groups` has taken."""
    reserved = [name for name in options.reserved if name in table.cells]
    if not reserved:
        return []
    forms = _allowed_forms(options)
    fits = [fit for form in forms for fit in FORMS[form].find(table, reserved, options)]
    return [name for name in reserved if any(name in fit.columns for fit in fits)]


def _no_labels_error(table: Table, free: Sequence[str], options: Options) -> NoLabelsError:
    texts = [name for name in free if is_text(table.cells[name])]
    if survey.has_second_header(table, texts):
        return NoLabelsError(survey.SECOND_HEADER, otherwise="Remove it.", row=0)
    as_slots = list(slots.proposals(table, texts))
    # Columns that share their values hold labels together, if at all.
    alone = () if as_slots else tags.likely_columns(table, texts)
    proposals = [
        *baskets.proposals(table),
        *as_slots,
        *(Proposal({"label_columns": (name,)}) for name in alone),
        *counts.proposals(table, free),
        *categories.proposals(table, free),
    ]
    if reserved := _reserved_label_columns(table, options):
        return NoLabelsError(
            f"the labels seem to be in {quote_names(reserved)}, which an option such as groups "
            "sets apart from them",
            proposals,
            f"Give that option another column, or name the labels with {LABEL_COLUMNS}.",
        )
    sought = f'the form "{options.form}"' if options.form else "0 and 1 or lists of tags"
    return NoLabelsError(
        f"no column holds {sought}; the columns are {quote_names(table.cells) or 'none'}",
        proposals,
        f"If some are labels, name them with {LABEL_COLUMNS}.",
    )
