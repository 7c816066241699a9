"""The finding on labels that are spelt in several ways."""

from __future__ import annotations

import numpy as np

from ..._support.wording import count_with_noun
from ..survey import Survey
from ..words import count_with_verb, mark_name
from .finding import EXAMPLES, Finding, Section

MAX_RENAMES = 2000


def spellings(survey: Survey) -> Finding:
    groups = survey.spellings
    if not groups:
        evidence = "No two names differ only by case, spaces or the punctuation between words."
        call = "sorted(labels.label_names, key=str.casefold)"
        return Finding("spelling", "fine", "Each label has one spelling", evidence, call)
    names, counts = survey.context.label_names, survey.counts
    renames = [(at, best) for best, *others in groups for at in others][:MAX_RENAMES]
    examples = [
        ", ".join(f"{mark_name(names[at])} ({counts[at]:,})" for at in group[:4])
        for group in groups[:EXAMPLES]
    ]
    more = f"; and {len(groups) - EXAMPLES:,} more" if len(groups) > EXAMPLES else ""
    entries = "".join(f"    {names[at]!r}: {names[best]!r},\n" for at, best in renames)
    rows = np.flatnonzero(survey.context._select_at([at for at, _ in renames])._row_lengths())
    return Finding(
        "spelling",
        "warning",
        f"{count_with_verb(len(groups), 'label is', 'labels are')} spelt in more than one way",
        f"The spellings, with their rows: {'; '.join(examples)}{more}. A model takes them for "
        "unrelated labels, and is marked wrong for choosing the other one.",
        f"spellings = {{\n{entries}}}\n"
        "merged = labels.rename(spellings)\n"
        "odd = labels.select(list(spellings))\n"
        "rows = odd.to_sparse().sum(axis=1).nonzero()[0]",
        f"Merge them, which changes {count_with_noun(len(rows), 'row')}. First take out of the "
        "list any that differ in meaning.",
        Section.FIX,
    ).with_rows(rows)
