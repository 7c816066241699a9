"""What makes a result doubtful, in whichever form the table was read."""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence

from ..._support.errors import warn
from ..._support.wording import quote_names
from ..convert.dummies import signs_of_a_bad_split
from ..options import HEADER, LABEL_COLUMNS, TAG_SEPARATOR, Options, is_id_name
from .choice import describe, proposal_for
from .forms import categories, counts, long, survey
from .garbled import garbled_names
from .ids import looks_like_a_key
from .marks import marks_in
from .names import is_named_labels, is_unnamed, suggests_key, suggests_labels
from .plan import Doubt, Found, Plan, Proposal, Strength, UnclearError
from .splitting import split
from .table import SHORT_COLUMN, Table, first_lines, is_text, varies_within_rows

_TOTAL = re.compile(r"(grand )?totals?:?|sum:?", re.I)
_WIDE = 4
"""With this many columns, one label alone is a surprise."""
_REJECTIONS = {"reject", "rejected", "incorrect"}
_NEGATION = re.compile(r"(no|false|absent)$|no[nt]?[ _-]", re.I)
_LISTS = ("tags", "slots", "baskets", "objects")


def check_last_row(table: Table, options: Options) -> None:
    """Refuse a row of totals, or warn of it if the caller has named the labels."""
    if table.style.typed or table.n_rows < 2 or table.style.runs_on:
        return
    cells = (str(c[-1]).strip() for c in table.cells.values() if c[-1] not in (None, ""))
    first, *rest = [*cells] or [""]
    if _TOTAL.fullmatch(first) and all(re.fullmatch(r"[-0-9.,% ]*", cell) for cell in rest):
        last = table.n_rows - 1
        problem = f'the last row starts with "{first}", so it looks like a row of totals'
        if options.label_columns is None:
            remedy = f"Remove it; if it is data, name the label columns with {LABEL_COLUMNS}."
            raise UnclearError(problem, otherwise=remedy, row=last)
        warn(f"{table.place(last)}: {problem}. It is read as data.")


def doubts_about(table: Table, plan: Plan, found: Found, options: Options) -> Iterator[Doubt]:
    names = found.labels.label_names or ()
    boxes: list[Doubt] = []
    if options.label_columns is None and options.form is None and not found.doubts:
        yield from _other_labels(table, plan, found, options)
        boxes = list(_coordinates(table, plan, found))
    yield from boxes or _other_vectors(table, plan, found)
    if found.is_vector and table.style.document and table.style.document.name_column:
        yield Doubt("each key is read as a row. If the keys are labels, give read a table of them")
    if plan.form in ("indicators", "counts") and (signs := signs_of_a_bad_split(plan.columns)):
        yield Doubt(signs)
    if plan.form in _LISTS:
        yield from _verdicts(table, plan, found, options)
        yield from _other_keys(table, plan, options)
        yield from _row_as_header(table, plan, names, options)
        if plan.form != "objects" and any(is_text(table.cells[name]) for name in plan.columns):
            yield from garbled_names(table, plan, names, options)
    if options.tag_separator and plan.form not in ("slots", "baskets") and not plan.separator:
        yield Doubt(
            f"{TAG_SEPARATOR} is ignored: the labels are {describe(plan.form, plan.columns)}, "
            "with nothing to split"
        )
    yield from _numbers_as_names(table, plan, options)
    if plan.form == "indicators":
        yield from _reversed_classes(table, plan)
    if plan.form == "slots" and survey.has_second_header(table, plan.columns):
        yield Doubt(f"{survey.SECOND_HEADER}. If so, remove it", row=0)


def _numbers_as_names(table: Table, plan: Plan, options: Options) -> Iterator[Doubt]:
    """Integers are positions, but in pandas they may be the names of other columns."""
    if table.is_in_memory and isinstance(options.label_columns, tuple):
        named = tuple(map(str, options.label_columns))
        if set(named) != set(plan.columns) and all(name in table.cells for name in named):
            yield Doubt(
                f"integers in {LABEL_COLUMNS} are positions, so the labels are "
                + describe(plan.form, plan.columns),
                [Proposal({"label_columns": named}, "as strings to go by name")],
            )


def _row_as_header(
    table: Table, plan: Plan, names: Sequence[str], options: Options
) -> Iterator[Doubt]:
    """A column of tags whose name is itself made of those tags."""
    name = plan.columns[0]
    is_guess = options.header is None and options.label_columns is None and not table.style.typed
    if is_guess and plan.form == "tags" and not suggests_labels(name):
        parts = {part.strip(" '\"[]") for part in re.split("[|;,]", name)}
        if 2 * len(parts.intersection(names)) >= len(parts):
            yield Doubt(
                f'the first line is read as the header, but "{name:.60}" has the same tags as the '
                f"rows. Say whether it is one with {HEADER}"
            )


def _other_vectors(table: Table, plan: Plan, found: Found) -> Iterator[Doubt]:
    """Equally long lists that repeat their numbers: vectors with -1, gaps or quantities."""
    name, labels = plan.columns[0], found.labels.label_names or ()
    if plan.form != "tags" or found.is_vector or name in table.style.classes:
        return
    if not all(label.lstrip("-").isdecimal() for label in labels):
        return
    lists = split(table.cells[name].drop_nulls().head(SHORT_COLUMN), plan.separator).to_list()
    n_repeating = sum(len(set(items)) < len(items) for items in lists)
    if len(set(map(len, lists))) == 1 and 2 * n_repeating >= len(lists) > 1:
        yield Doubt(
            f'the numbers in "{name}" are read as ids, but its lists are equally long and repeat '
            "them. If each place is a label, give each a column; if they are padded, remove that"
        )


def _reversed_classes(table: Table, plan: Plan) -> Iterator[Doubt]:
    """Hugging Face's names may give the id 1 to the class that says no."""
    for name, classes in table.style.classes.items():
        if name in plan.columns and len(classes) == 2 and _NEGATION.match(classes[1]):
            yield Doubt(
                f'the label "{name}" is present where its class is "{classes[1]}", which has the '
                "id 1",
                [Proposal({"form": "categories", "label_columns": plan.columns}, "to go by name")],
            )


def _other_labels(table: Table, plan: Plan, found: Found, options: Options) -> Iterator[Doubt]:
    """Columns that were left out, though they may be labels as well or instead."""
    free = [name for name in table.cells if name not in ("", *plan.id_columns, *options.reserved)]
    chosen = describe(plan.form, plan.columns)
    is_named_tags = plan.form == "tags" and is_named_labels(plan.columns[0])
    is_lone = found.labels.cells.n_labels == 1 and not is_named_tags
    if plan.form == "indicators" and (alike := counts.quantities_beside(table, free, plan.columns)):
        both = tuple(name for name in free if name in {*alike, *plan.columns})
        yield Doubt(
            f"the labels are {chosen}, but {quote_names(alike)} could be labels too, with "
            "quantities",
            [
                Proposal({"form": "counts", "label_columns": both}, "to take them all"),
                Proposal({"label_columns": plan.columns}, "if they are features"),
            ],
        )
    elif is_lone and len(table.cells) >= _WIDE and len(free) > 2:
        yield Doubt(
            f"only one label was found among {len(table.cells):,} columns, in "
            + quote_names(plan.columns),
            [
                *map(proposal_for, plan.rivals),
                *categories.proposals(table, free),
                Proposal({"label_columns": plan.columns}, "if that is right"),
            ],
        )
    elif plan.form in ("indicators", "survey"):
        for rival in plan.rivals:
            if rival.form in ("survey", "slots", "objects") and rival.strength >= Strength.FAIR:
                yield Doubt(
                    f"the labels are {chosen}, but could be {describe(rival.form, rival.columns)}",
                    [proposal_for(rival), Proposal({"label_columns": plan.columns})],
                )


def _coordinates(table: Table, plan: Plan, found: Found) -> Iterator[Doubt]:
    """Equally long lists of numbers, such as boxes, that were taken for want of any labels."""
    name, labels = plan.columns[0], found.labels.label_names or ()
    if plan.form != "tags" or found.is_vector or suggests_labels(name) or is_unnamed(name):
        return
    if len(table.cells) == 1 or name in table.style.classes or not all(map(str.isdecimal, labels)):
        return
    column = table.cells[name].drop_nulls().head(SHORT_COLUMN)
    sizes = {len(re.findall("[0-9]+", str(cell))) for cell in column.to_list()}
    if len(column) > 1 and len(sizes) == 1 and (size := sizes.pop()) > 1:
        yield Doubt(
            f'the labels are the tags in "{name}", but its cells have {size} numbers each, as '
            "coordinates do",
            [
                *(Proposal({"label_columns": (n,)}) for n in table.cells if suggests_labels(n)),
                Proposal({"label_columns": plan.columns}, "if that is right"),
            ],
        )


def _verdicts(table: Table, plan: Plan, found: Found, options: Options) -> Iterator[Doubt]:
    """A column that says of each line whether its label is right, as in a melted table."""
    is_guess = options.label_columns is None and plan.form == "tags" and plan.separator is None
    for name, column in table.cells.items():
        if name in plan.columns or is_id_name(name) or (marks := marks_in(table, name)) is None:
            continue
        is_verdict = len(marks.stray) <= 3 and any(
            str(word).strip().lower() in _REJECTIONS for word in marks.stray
        )
        if marks.yes and marks.no and marks.is_clean:
            if found.owners is not None:
                is_verdict = varies_within_rows(column, first_lines(found.owners)[found.owners])
            else:
                is_verdict = is_guess and not table.cells[plan.columns[0]].dtype.is_nested()
        if is_verdict:
            yield Doubt(
                f'every line counts as a label, whatever column "{name}" says. If it rejects '
                "some, remove those lines"
            )


def _other_keys(table: Table, plan: Plan, options: Options) -> Iterator[Doubt]:
    """One tag a line, beside an id that repeats: the long form with a number for each line."""
    column = table.cells[plan.columns[0]]
    is_one_each = plan.form == "tags" and plan.separator is None and not column.dtype.is_nested()
    is_one_each = is_one_each and len(plan.id_columns) < 2
    if is_one_each and not (plan.is_long or options.id_column or options.form):
        taken = {*plan.columns, *plan.id_columns, *options.reserved}
        named = (name for name in table.cells if suggests_key(name) and name not in taken)
        if keys := [name for name in (*plan.id_columns, *named) if looks_like_a_key(table, name)]:
            yield Doubt(
                f"each line is read as a row, but values repeat in {quote_names(keys)}, as in the "
                "long form",
                [*(Proposal({"id_column": (name,)}) for name in keys), long.EACH_LINE_A_ROW],
            )


def similar_tags_note(plan: Plan, names: Sequence[str]) -> list[str]:
    """A note on tags that differ only in case, Unicode form or a final full stop."""
    alike = defaultdict(list)
    for name in names if plan.form in _LISTS else ():
        alike[unicodedata.normalize("NFKC", name).casefold().rstrip(".")].append(name)
    twins = [names for names in alike.values() if len(names) > 1]
    more = f", as are {len(twins) - 1:,} more such groups" if len(twins) > 1 else ""
    return [f"{quote_names(twins[0])} are different labels{more}"] if twins else []
