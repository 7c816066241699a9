"""What the counts of the labels and labelsets say."""

from __future__ import annotations

import math

import numpy as np

from ..._support.wording import count_with_noun
from ..landmarks import distance, other_landmarks
from ..survey import Survey
from ..words import count_with_verb, mark_name, name_list, percent
from .finding import EXAMPLES, USUAL_FOLDS, Finding, Level, Section

# Thresholds of MeanIR. 1.5 is the usual one, and from 10 the imbalance dominates any mean score.
_IMBALANCED, _VERY_IMBALANCED = 1.5, 10
_RARE = 0.05
_HIGH_SCUMBLE = 0.1
_MANY_HAPAXES = 0.2
_FALSE_ALARMS = 0.01

KINDS = {
    "truly multilabel": "Truly multilabel data: most labels are common enough to be uncertain",
    "mixed": "Mixed data: some labels are informative, and many seldom change",
    "label detection": "Label detection data: the typical label hardly ever changes",
}

_CODE_TO_DROP_LABELS = """\
fewer = labels.select(
    n for n in labels.label_names if n not in drop
)"""


def kind_of_data(survey: Survey) -> Finding:
    balance = survey.summary.smet
    point, others = balance.aggregate, other_landmarks(balance.aggregate)
    first, second = sorted(others, key=lambda name: distance(others[name], point))[:2]
    evidence = (
        f"A label could carry one bit. On average {percent(point.delta_h)} of it is lost to "
        f"imbalance (ΔH), {percent(point.m)} is shared with the other labels (M) and "
        f"{percent(point.vi)} is its own (VI). The nearest well-known data sets are {first} and "
        f"{second}."
    )
    return Finding("kind", "note", KINDS[balance.kind], evidence, "ll.smet(labels).plot()")


def constant_labels(survey: Survey) -> Finding:
    context = survey.context
    found = {
        "no": context._names_at(np.flatnonzero(survey.counts == 0)),
        "every": context._names_at(np.flatnonzero(survey.counts == context.n_rows)),
    }
    number = sum(map(len, found.values()))
    if not number:
        evidence = "Each label is on some rows and off on others."
        call = "ll.describe(labels).by_label"
        return Finding("constant", "fine", "No label is constant", evidence, call)
    where = [f"On {rows} row: {name_list(names)}." for rows, names in found.items() if names]
    evidence = " ".join([*where, "A model can learn nothing from a constant label."])
    call = (
        "rules = labels.implications()\ndrop = {*rules.unused, *rules.universal}\n"
        + _CODE_TO_DROP_LABELS
    )
    headline = f"{count_with_verb(number, 'label is', 'labels are')} constant"
    action = f"Drop {'it' if number == 1 else 'them'}, unless other parts of the data differ."
    n_rows = context.n_rows if found["every"] else 0
    return Finding("constant", "warning", headline, evidence, call, action, Section.FIX, n_rows)


def duplicates(survey: Survey) -> Finding:
    context = survey.context
    if not survey.duplicates:
        evidence = "No two labels that vary are on exactly the same rows."
        call = "labels.implications().duplicates"
        return Finding("duplicates", "fine", "No label duplicates another", evidence, call)
    counts = dict(zip(context.label_names, survey.counts.tolist(), strict=True))
    least = _least_rows_beyond_chance(context.n_rows, len(survey.varying))
    sure = [own for own in survey.duplicates if least <= counts[own[0]] <= context.n_rows - least]
    groups, least = (sure, least) if sure else (survey.duplicates, 1)
    sentences = [
        f"{name_list(group)} are on {_row_count_text(survey, group[0])}, always together."
        for group in groups[:EXAMPLES]
    ]
    if len(groups) > EXAMPLES:
        sentences.append(f"There {_is_or_are(len(groups) - EXAMPLES, 'more such group')}.")
    if not sure:
        sentences.append("With so few rows to tell them apart, that may be chance.")
    elif n_left := len(survey.duplicates) - len(sure):
        sentences.append(
            f"{count_with_verb(n_left, 'other group', 'other groups')} may coincide by chance, "
            "and the code keeps those labels."
        )
    copies = context.select([name for group in groups for name in group[1:]])
    found = Finding(
        "duplicates",
        "note",
        f"{count_with_verb(copies.n_labels, 'label duplicates', 'labels duplicate')} another",
        " ".join(sentences),
        "rules = labels.implications()\n"
        "counts = dict(zip(labels.label_names, labels.label_counts))\n"
        'drop = {n for n in rules.duplicates["label"]\n'
        f"        if {least} <= counts[n] <= labels.n_rows - {least}}}\n"
        f"{_CODE_TO_DROP_LABELS}\n"
        "rows = labels.select(drop).to_sparse()\n"
        "rows = rows.sum(axis=1).nonzero()[0]",
        "If they mean the same, keep one of each.",
    ).with_rows(np.flatnonzero(copies._row_lengths()))
    return found._replace(level="warning", section=Section.FIX) if sure else found


def _least_rows_beyond_chance(n_rows: int, n_labels: int) -> int:
    """From how many rows with a label, and without it, no two labels coincide by chance."""
    # Rare labels gather on long rows, so they coincide far more often than this count says.
    least = USUAL_FOLDS
    n_pairs = math.comb(n_labels, 2)
    while 2 * least <= n_rows and math.comb(n_rows, least) * _FALSE_ALARMS < n_pairs:
        least += 1
    return least


def implications(survey: Survey) -> Finding:
    rules, call = survey.rules, "labels.implications().implies"
    if not rules.n_implications:
        evidence = (
            f"No label is always found with a commoner one that varies. {survey.pairs_caveat}"
        )
        return Finding("implied", "fine", "No label implies another", evidence.strip(), call)
    examples = [
        f"{'The one row' if support == 1 else f'All {support:,} rows'} with {mark_name(label)} "
        f"also {'has' if support == 1 else 'have'} {mark_name(other)}."
        for label, other, support in rules.implies.rows()
    ]
    meaning = "A rule with many rows points to a hierarchy; one with few may be chance."
    return Finding(
        "implied",
        "note",
        f"One label implies another in {count_with_noun(rules.n_implications, 'pair')}",
        " ".join([*examples, meaning, survey.pairs_caveat]).strip(),
        call,
    )


def imbalance(survey: Survey) -> Finding:
    summary, names = survey.summary, survey.context.label_names
    call = 'll.describe(labels).by_label.sort("count")'
    if not len(survey.varying):
        evidence = "Every row has the same labels."
        return Finding("imbalance", "note", "There is no balance to measure", evidence, call)
    used = np.flatnonzero(survey.counts)
    counts = survey.counts[used]
    most, least = names[used[counts.argmax()]], names[used[counts.argmin()]]
    rare = int((counts < _RARE * summary.n_rows).sum())
    if most == least:
        sentences = [
            f"Each label in use is on {_row_count_text(survey, most)} of {summary.n_rows:,}."
        ]
    else:
        sentences = [
            f"The commonest label, {mark_name(most)}, is on {_row_count_text(survey, most)} and "
            f"the rarest in use, {mark_name(least)}, on {counts.min():,}. MeanIR, the mean ratio "
            f"of the commonest to each, is {summary.mean_ir:,.1f}."
        ]
    if rare:
        sentences.append(
            f"{count_with_verb(rare, 'label is', 'labels are')} on under {_RARE:.0%} of the "
            "rows, where accuracy per label rewards predicting nothing."
        )
    if summary.scumble > _HIGH_SCUMBLE:
        sentences.append(
            f"Rare labels share their rows with common ones (SCUMBLE {summary.scumble:.2f}), "
            "so resampling rows will do little to balance them."
        )
    # MeanIR counts an unused label as 0, which would pass for balance.
    ratio = summary.mean_ir * summary.n_labels / len(used)
    verdict: tuple[Level, str] = "fine", "The labels are about equally common"
    if ratio >= _VERY_IMBALANCED:
        verdict = "note", "Some labels are far rarer than others"
    elif ratio > _IMBALANCED:
        verdict = "note", "Some labels are rarer than others"
    elif rare:
        verdict = "note", "The labels are about equally rare"
    action = "Judge models by F1 or Jaccard, and by macro F1 if the rare labels matter."
    is_needed = rare or ratio >= _VERY_IMBALANCED
    return Finding("imbalance", *verdict, " ".join(sentences), call, action if is_needed else "")


def hapaxes(survey: Survey) -> Finding:
    summary, call = survey.summary, "ll.labelset_histogram(labels)"
    number, share = summary.n_hapaxes, summary.n_hapaxes / summary.n_rows
    evidence = (
        "A hapax is a row whose combination of labels, its labelset, occurs only once. "
        f"There {_is_or_are(summary.n_labelsets, 'labelset')} in "
        f"{count_with_noun(summary.n_rows, 'row')}."
    )
    if not number:
        return Finding("hapaxes", "fine", "No row is a hapax", evidence, call)
    evidence += " A model that predicts only labelsets from training cannot get a hapax right."
    if not summary.smet.vi_is_reliable:
        evidence += " With so many, a low VI does not show that the labels are redundant."
    headline = (
        f"{count_with_verb(number, 'row is a hapax', 'rows are hapaxes')} ({percent(share)}): no "
        "other row has the same labels"
    )
    action = ""
    if share >= _MANY_HAPAXES:
        action = "Predict label by label rather than with a label powerset, and judge by F1."
    return Finding("hapaxes", "note", headline, evidence, call, action, n_rows=number)


def _row_count_text(survey: Survey, label: str) -> str:
    return count_with_noun(int(survey.counts[survey.context._label_positions(label)[0]]), "row")


def _is_or_are(number: int, noun: str) -> str:
    return f"{'is' if number == 1 else 'are'} {count_with_noun(number, noun)}"
