"""Rows that belong together, and the leak if a split parts them."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._support.wording import count_with_noun
from ...model_selection._keys import stack_keys
from ...model_selection._separate import training_name
from ..keys import Keys
from ..survey import Survey
from ..words import count_with_verb, mark_name, name_list, percent
from .finding import USUAL_FOLDS, Finding, Section

# A smaller leak moves a score by less than another seed does.
_HARMFUL_LEAK = 0.02


class _Leak(NamedTuple):
    """Of the rows outside the training data, `n_leaked` share a key with its `rows`."""

    n_leaked: int
    n_tested: int
    rows: NDArray[np.integer]
    keys: list[Keys]


def groups_code(keys: Keys) -> str:
    """Code that sets `keys`, and `groups` for a splitter."""
    if keys.is_tidy:
        return f"groups = keys = {keys.code(tidy=True)}\n"
    return (
        f"keys = {keys.code(tidy=False)}\ngroups = [key or row for row, key in enumerate(keys)]\n"
    )


def n_folds(survey: Survey) -> int:
    """The usual number of folds, if the rows or the groups allow it."""
    return min(USUAL_FOLDS, survey.group.n_groups if survey.group else survey.context.n_rows)


def folds_code(survey: Survey) -> str:
    """Code that sets `folds` and `audit`, and keeps any groups whole."""
    start, groups = (groups_code(survey.group), ", groups=groups") if survey.group else ("", "")
    return (
        f"{start}cv = ll.model_selection.LabelsetKFold({n_folds(survey)})\n"
        f"folds = list(cv.split(None, labels{groups}))\n"
        f"audit = ll.model_selection.audit_split(\n    labels, folds{groups}\n)"
    )


def leaking_groups(survey: Survey) -> Finding:
    keys, n_rows = survey.group, survey.context.n_rows
    if keys is None:
        columns = {name: None for own in survey.keys for name in own.columns}
        evidence = (
            f"No value repeats in {name_list(list(columns))}."
            if columns
            else "No column holds texts or has the name of a group, such as user_id."
        )
        evidence += " If rows belong together in another way, give the splitter their groups."
        call = 'getattr(labels, "column_names", ())'
        return Finding("groups", "fine", "No group of rows was found", evidence, call)
    rows = np.flatnonzero(keys.sizes > 1)
    # A test row is safe only if all the others of its group fall in its fold too.
    leak = float((1 - (1 / USUAL_FOLDS) ** (keys.sizes - 1.0)).mean())
    sentences = [
        f"{len(rows):,} of the {n_rows:,} rows share their {_subject(keys)} with another, up to "
        f"{keys.sizes.max():,} at a time. In {USUAL_FOLDS} random folds, a model would be tested "
        f"on {'texts' if keys.is_text else 'groups'} that it was trained on, and look better than "
        "it is.",
        _likeness(survey, keys),
    ]
    sentences += [_leak_left(keys, other) for other in survey.keys if other is not keys]
    about = "" if leak < 0.001 or leak > 0.999 else "about "
    what = f"{_noun(keys).capitalize()}s in {name_list(keys.columns)} repeat"
    by = f"the {_subject(keys)}" if keys.pattern else name_list(keys.columns)
    is_repeated = (
        "keys.is_duplicated()" if keys.is_tidy else '(keys.is_duplicated() & (keys != ""))'
    )
    is_harmful = leak >= _HARMFUL_LEAK
    # Any large collection repeats a few texts.
    if_harmless = Section.GENERAL if keys.is_text else Section.CHECK
    return Finding(
        "groups",
        "warning" if is_harmful else "note",
        f"{what}, so a random split would leak {about}{percent(leak)} of the test rows",
        " ".join(filter(None, sentences)),
        f"{folds_code(survey)}\nrows = {is_repeated}.arg_true()",
        f"Split by {by}, as all the code in this report does.",
        Section.FIX if is_harmful else if_harmless,
    ).with_rows(rows)


def shared_groups(surveys: Sequence[Survey]) -> Finding:
    """The groups and texts that the training data has in common with the others."""
    train = training_name([survey.name for survey in surveys])
    ordered = sorted(surveys, key=lambda survey: survey.name != train)
    n_trained, leaks = ordered[0].context.n_rows, []
    for keys in common_keys(ordered):
        values = stack_keys([own.values for own in keys])
        assert values is not None
        trained, tested = values[:n_trained], values[n_trained:]
        if n_leaked := int(tested.is_in(trained.drop_nulls().implode()).sum()):
            rows = trained.is_in(tested.drop_nulls().implode()).arg_true().to_numpy()
            leaks.append(_Leak(n_leaked, len(tested), rows, keys))
    if not leaks:
        evidence = f"No group or text of {mark_name(train)} was found in another data set."
        call = '{name: getattr(data, "column_names", ())\n for name, data in data_sets.items()}'
        return Finding("groups", "fine", "No leak between them was found", evidence, call)
    n_leaked, n_tested, rows, keys = max(leaks, key=lambda leak: leak.n_leaked)
    # Where one data set holds the ids as text, all are compared as text.
    code = min(keys, key=lambda own: own.is_number).code(tidy=False)
    call = (
        f"def keys_of(labels):\n{textwrap.indent(f'return {code}', '    ')}\n\n"
        f"others = dict(data_sets)\ntrain = others.pop({train!r})\n"
        'tested = {key for data in others.values()\n          for key in keys_of(data)} - {""}\n'
        "leaks = keys_of(train).is_in(list(tested))\n"
        "rows = leaks.arg_true()\n"
        "apart = train.take((~leaks).arg_true())"
    )
    is_harmful = n_leaked >= _HARMFUL_LEAK * n_tested
    return Finding(
        "groups",
        "warning" if is_harmful else "note",
        f"{mark_name(train)} leaks into {percent(n_leaked / n_tested)} of the other rows",
        f"Of the {count_with_noun(n_tested, 'row')} outside {mark_name(train)}, "
        f"{count_with_verb(n_leaked, 'shares its', 'share their')} {_subject(keys[0])} with a row "
        "in it. A model that is trained on one and tested on the other looks better than it is. "
        f"The rows listed are those of {mark_name(train)}.",
        call,
        f"If these are parts of one data set, drop those rows from {mark_name(train)}, or "
        "stack the parts and split them by group.",
        Section.FIX if is_harmful else Section.CHECK,
        n_leaked,
    ).with_rows(rows)


def common_keys(surveys: Sequence[Survey]) -> list[list[Keys]]:
    """For each kind of keys that all data sets have, those of each."""
    by_kind = [{(keys.columns, keys.pattern): keys for keys in own.keys} for own in surveys]
    shared = [kind for kind in by_kind[0] if all(kind in own for own in by_kind)]
    return [[own[kind] for own in by_kind] for kind in shared]


def _noun(keys: Keys) -> str:
    if keys.pattern:
        return "personal id"
    return "text" if keys.is_text else "value"


def _subject(keys: Keys) -> str:
    return f"{_noun(keys)} in {name_list(keys.columns)}"


def _leak_left(keys: Keys, other: Keys) -> str:
    """What a split by `keys` does to the rows that share `other`."""
    # A row's number in `of_row` is the first row with its value.
    parted = other.of_row[keys.of_row != keys.of_row[other.of_row]]
    if n_rows := int(np.isin(other.of_row, parted).sum()):
        return (
            f"Even after a split by it, {n_rows:,} rows may leak through their {_subject(other)}. "
            "If that matters more, split by that."
        )
    if other.sizes.max() == 1:
        return ""
    return f"A split by it also keeps together the rows that share their {_subject(other)}."


def _likeness(survey: Survey, keys: Keys) -> str:
    """How much a row's labels give away about those of its group, if that is much."""

    def n_pairs(numbers: NDArray[np.int64]) -> float:
        counts = np.unique(numbers, return_counts=True)[1].astype(np.float64)
        return float(counts @ (counts - 1))

    sets, n_rows = survey.labelset_of_row, survey.context.n_rows
    within = n_pairs(keys.of_row * n_rows + sets) / n_pairs(keys.of_row)
    anywhere = n_pairs(sets) / (n_rows * (n_rows - 1))
    if within < anywhere + 0.05:
        return ""
    return (
        f"Two such rows have the same labels {percent(within)} of the time, and any two rows "
        f"{percent(anywhere)}."
    )
