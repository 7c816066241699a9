"""Rows that contradict a catch-all label or one another, or that have no label."""

from __future__ import annotations

import numpy as np

from ..._support.wording import count_with_noun
from ..survey import Survey
from ..words import count_with_verb, mark_name, name_list, percent
from .finding import Finding, Section

_VOTE = """\
sets = list(map(tuple, labels.to_sparse().tolil().rows))
votes = defaultdict(Counter)
for text, own in zip(texts, sets):
    votes[text][own] += 1
rows = [row for row, text in enumerate(texts)
        if text and len(votes[text]) > 1]
best = {text: max(n, key=n.get) for text, n in votes.items()}
agreed = labels.take([
    row for row, text in enumerate(texts)
    if not text or sets[row] == best[text]
])"""


def catch_all(survey: Survey) -> Finding:
    found, n_rows = survey.catch_all, survey.context.n_rows
    if found is None:
        evidence = "No label stands out by being on just the rows that have no other."
        call = "ll.labelset_histogram(labels)"
        return Finding("catch-all", "fine", "No label is a catch-all", evidence, call)
    name, n_wrong = mark_name(found.label), len(found.contradictions)
    besides = f", apart from {mark_name(found.beside)}" if found.beside else ""
    company = "never with another label"
    if n_wrong:
        company = f"with another label on only {n_wrong:,} ({percent(n_wrong / found.n_rows)})"
    evidence = (
        f"It is on {found.n_rows:,} rows ({percent(found.n_rows / n_rows)}), and {company}"
        f"{besides}. An ordinary label would have company on about {percent(found.expected)} of "
        "its rows. Kept as a label, it counts in every score, and a model can predict it together "
        "with the labels that it denies. The strongest pairs below leave it out."
    )
    counted = "labels"
    if found.beside:
        counted = f"labels.select(\n    n for n in labels.label_names if n != {found.beside!r}\n)"
    call = (
        f"name = {found.label!r}\n"
        f"sizes = {counted}.to_sparse().sum(axis=1)\n"
        "rows = [int(row) for row in labels.extent([name])\n        if sizes[row] > 1]\n"
        "fewer = labels.select(\n    n for n in labels.label_names if n != name\n)"
    )
    action = "drop the label: a row without labels says the same."
    if n_wrong:
        action = f"review the {count_with_noun(n_wrong, 'row')} with both. Then {action}"
    verb = "means" if not n_wrong else "nearly always means"
    return Finding(
        "catch-all",
        "warning" if found.is_sure else "note",
        f"{name} {verb if found.is_sure else 'may mean'} “none of the others”",
        evidence,
        call,
        action[0].upper() + action[1:] if found.is_sure else f"If it does, {action}",
        Section.FIX if found.is_sure else Section.CHECK,
        found.n_rows,
    ).with_rows(found.contradictions)


def empty_rows(survey: Survey) -> Finding:
    rows = np.flatnonzero(survey.context._row_lengths() == 0)
    call = "sizes = labels.to_sparse().sum(axis=1)\nrows = (sizes == 0).nonzero()[0]"
    if not len(rows):
        return Finding("empty rows", "fine", "Every row has a label", "No row is empty.", call)
    share = percent(len(rows) / survey.context.n_rows)
    found = Finding(
        "empty rows",
        "note",
        f"{count_with_verb(len(rows), 'row has', 'rows have')} no label ({share})",
        "A model learns from such a row that no label applies. That is right for a background "
        "image or a negative test, and wrong for a row that nobody labelled.",
        f"{call}\nlabelled = labels.take(sizes > 0)",
        "Keep them if no label applies. Otherwise label or drop them.",
        Section.CHECK,
    ).with_rows(rows)
    if not survey.catch_all:
        return found
    name = mark_name(survey.catch_all.label)
    if not survey.catch_all.is_sure:
        caution = f"Decide before you drop {name}, or they will pass for its rows."
        return found._replace(action=f"{found.action} {caution}")
    return found._replace(
        level="warning",
        evidence=f"They lack even {name}, which marks the rows to which no label applies. So "
        "they may be unlabelled, or have had only uncertain labels.",
        action=f"Label or drop them before you drop {name}, or they will pass for such rows.",
        section=Section.FIX,
    )


def conflicts(survey: Survey) -> Finding:
    keys = next((keys for keys in survey.keys if keys.is_text), None)
    headline = "No equal texts with different labels were found"
    if keys is None:
        call = 'getattr(labels, "column_names", ())'
        return Finding("conflicts", "fine", headline, "No column holds texts.", call)
    call = (
        "from collections import Counter, defaultdict\n\n"
        f"texts = list({keys.code(tidy=keys.is_tidy)})\n{_VOTE}"
    )
    # A key is the number of the first row with that text.
    sets, first = survey.labelset_of_row, keys.of_row
    disputed = np.unique(first[sets != sets[first]])
    if not len(disputed):
        evidence = f"Rows that are equal in {name_list(keys.columns)} have the same labels."
        return Finding("conflicts", "fine", headline, evidence, call)
    rows = np.flatnonzero(np.isin(first, disputed))
    other = np.flatnonzero((first == disputed[0]) & (sets != sets[disputed[0]]))[0]
    ours, theirs = (set(survey.context.intent([int(row)])) for row in (disputed[0], other))
    return Finding(
        "conflicts",
        "warning",
        f"{count_with_verb(len(disputed), 'text has', 'texts have')} different labels on "
        "different rows",
        f"{len(rows):,} rows ({percent(len(rows) / len(sets))}) equal another in "
        f"{name_list(keys.columns)} but not in their labels, so no model of the text can get all "
        f"of them right. Rows {disputed[0]} and {other}, for example, differ in "
        f"{name_list(sorted(ours ^ theirs))}.",
        call,
        "Settle on one answer for each text: the code keeps the commonest, or in a tie the first. "
        "Several people's ratings may stay, if you split by text.",
        Section.FIX,
    ).with_rows(rows)
