"""Rows to review: those that break a strong rule, and those whose labels are unlikely."""

from __future__ import annotations

import numpy as np

from ..._support.wording import count_with_noun
from ..review import LEAST_CONFIDENCE, LEAST_ODDS, LEAST_SUPPORT
from ..survey import Survey
from ..words import count_with_verb, mark_name
from .finding import EXAMPLES, Finding, Section

MAX_LISTED_RULES = 10

_MOST_SUSPECT_SHARE = 0.1
_RANK = "issues = ll.find_label_issues({}, random_state=0)"
_RANK_ALL = _RANK.format("labels")
_ALL_RULES = (
    f"ll.association_rules(\n    labels, min_support={LEAST_SUPPORT},\n"
    f"    min_confidence={LEAST_CONFIDENCE}, max_premise=1,\n)"
)


def broken_rules(survey: Survey) -> Finding:
    rules, context = survey.broken_rules, survey.context
    if rules is None:
        evidence = "There are too many rules to go through in a report."
        call = "labels.implications(max_implications=100).implies"
        return Finding("rules", "note", "Rules were not checked", evidence, call)
    if not rules:
        evidence = (
            f"No label comes with another on {LEAST_CONFIDENCE:.0%} of its rows, but not on all, "
            f"beyond what chance would give. {survey.pairs_caveat}"
        )
        return Finding("rules", "fine", "No strong rule is broken", evidence.strip(), _ALL_RULES)
    listed = rules[:MAX_LISTED_RULES]
    exceptions = [
        np.setdiff1d(context.extent([rule.label]), context.extent([rule.label, rule.implies]))
        for rule in listed
    ]
    rows = np.unique(np.concatenate(exceptions))
    sentences = [
        f"Of the {rule.n_rows:,} rows with {mark_name(rule.label)}, all but "
        f"{f'row {own[0]}' if len(own) == 1 else f'{len(own):,}'} have {mark_name(rule.implies)}."
        for rule, own in zip(listed[:EXAMPLES], exceptions, strict=False)
    ]
    if len(rules) > len(listed):
        sentences.append(
            f"The code has the {len(listed)} strongest of {len(rules):,} such rules, and "
            "association_rules finds all."
        )
    entries = "".join(f"    ({rule.label!r}, {rule.implies!r}),\n" for rule in listed)
    call = (
        f"rules = [\n{entries}]\n"
        "lacking = {\n"
        "    (a, b): set(labels.extent([a]).tolist())\n"
        "    - set(labels.extent([b]).tolist())\n"
        "    for a, b in rules\n}\n"
        "rows = sorted(set().union(*lacking.values()))"
    )
    return Finding(
        "rules",
        "note",
        f"{count_with_verb(len(rows), 'row breaks', 'rows break')} "
        f"{'a strong rule' if len(listed) == 1 else f'one of {len(listed)} strong rules'}",
        " ".join(sentences),
        call,
        "Where a rule should always hold, add the missing label to its rows.",
        Section.CHECK,
    ).with_rows(rows)


def suspects(survey: Survey) -> Finding:
    found, _, step = survey.suspects
    call, scope = _code_to_rank(survey), survey.suspects.caveat
    odds = f"{LEAST_ODDS} to 1"
    if found.is_empty():
        evidence = f"Judged by the other rows, none has odds of {odds} that a label is wrong."
        if scope:
            headline, call = "No row of a sample stands out as mislabelled", _RANK_ALL
            evidence += f" {scope} The call ranks all, which takes longer."
            return Finding("suspects", "note", headline, evidence, call)
        call = call if len(survey.varying) > 1 else "ll.describe(labels)"
        return Finding("suspects", "fine", "No row stands out as mislabelled", evidence, call)
    if len(found) * step > _MOST_SUSPECT_SHARE * survey.context.n_rows:
        evidence = (
            f"{len(found):,} rows look unlikely beside the others, which is too many to blame on "
            "mistakes. Give the call a model's scores, to judge the rows by their features too. "
            f"{scope}"
        )
        headline = "The labels vary too much to judge rows"
        return Finding("suspects", "note", headline, evidence.strip(), call)
    action = "Review them from the first. Giving a model's scores sharpens the ranking."
    if scope:
        action += " To find more, give find_label_issues all the data."
    examples = [
        f"Row {row} {_edit(add, remove)}."
        for row, add, remove in found.select("row", "add", "remove").head(EXAMPLES).rows()
    ]
    caveat = (
        f"The odds are {odds} or more, going by the labels alone, so a row may be merely unusual."
    )
    return Finding(
        "suspects",
        "note",
        f"{count_with_noun(len(found), 'row')} may have a wrong or missing label",
        " ".join([*examples, caveat, scope]).strip(),
        f'{call}\nrows = issues.filter(issues["score"] >= {LEAST_ODDS})["row"]',
        action,
        Section.CHECK,
    ).with_rows(found["row"].to_numpy())


def _code_to_rank(survey: Survey) -> str:
    """Code that sets `issues`, for the rows and labels that the report judged."""
    _, n_labels, step = survey.suspects
    lines = []
    if survey.catch_all:
        lines.append(
            "judged = judged.select(\n    n for n in judged.label_names\n"
            f"    if n != {survey.catch_all.label!r}\n)"
        )
    if n_labels:
        lines += [
            'order = (-judged.label_counts).argsort(kind="stable")',
            f"judged = judged.select(\n    judged.label_names[at] for at in order[:{n_labels}]\n)",
        ]
    if step > 1:
        lines += [
            f"judged = judged.take(range(0, judged.n_rows, {step}))",
            _RANK.format("judged"),
            f'issues = issues.with_columns(row=issues["row"] * {step})',
        ]
    elif lines:
        lines.append(_RANK.format("judged"))
    return "\n".join(["judged = labels", *lines]) if lines else _RANK_ALL


def _edit(add: str | None, remove: str | None) -> str:
    if add is None:
        return f"may have {mark_name(remove or '')} by mistake"
    if remove is None:
        return f"may lack {mark_name(add)}"
    return f"may need {mark_name(add)} in place of {mark_name(remove)}"
