"""What sets several data sets apart."""

from __future__ import annotations

from collections.abc import Sequence

from .findings import KINDS, Finding
from .survey import Survey
from .words import count_with_verb, mark_name, name_list, percent

_EXAMPLES = 3


def kinds(surveys: Sequence[Survey]) -> Finding:
    names = {kind: [s.name for s in surveys if s.summary.kind == kind] for kind in KINDS}
    groups = [f"{kind.capitalize()}: {name_list(own, 8)}." for kind, own in names.items() if own]
    headline = f"The data sets are of {count_with_verb(len(groups), 'kind', 'kinds')}"
    if len(groups) > 1:
        groups.append("A method that wins on one kind need not win on another.")
    call = "ll.plot.triangle({name: ll.smet(data) for name, data in data_sets.items()})"
    return Finding("kinds", "note", headline, " ".join(groups), call)


def variety(surveys: Sequence[Survey]) -> Finding:
    shares = {s.name: s.summary.n_hapaxes / s.summary.n_rows for s in surveys}
    low, *_, high = sorted(shares, key=shares.__getitem__)
    least, most = percent(shares[low]), percent(shares[high])
    headline = f"Hapaxes are {most if least == most else f'from {least} to {most}'} of the rows"
    evidence = (
        f"They are {least} in {mark_name(low)} and {most} in {mark_name(high)}. The more rows "
        "have a labelset that occurs once, the harder it is to predict a whole labelset."
    )
    call = "{name: ll.describe(data).n_hapaxes for name, data in data_sets.items()}"
    return Finding("variety", "note", headline, evidence, call)


def shared_labels(surveys: Sequence[Survey]) -> Finding:
    used = {s.name: set(s.context._names_at(s.counts.nonzero()[0])) for s in surveys}
    shared, every = set.intersection(*used.values()), set.union(*used.values())
    call = (
        "tables = [ll.describe(data).by_label for data in data_sets.values()]\n"
        'used = [set(table.filter(table["count"] > 0)["label"]) for table in tables]\n'
        "set.union(*used) - set.intersection(*used)"
    )
    evidence = f"Labels in use anywhere: {len(every):,}. In every data set: {len(shared):,}."
    if shared == every:
        return Finding("shared labels", "fine", "All use the same labels", evidence, call)
    if 2 * len(shared) < len(every):
        return Finding("shared labels", "note", "They use different labels", evidence, call)
    gaps = [
        f"No row of {mark_name(name)} has {name_list(sorted(every - own))}."
        for name, own in used.items()
        if own != every
    ]
    subject = count_with_verb(len(every - shared), "label is", "labels are")
    headline = f"{subject} missing from some of them"
    return Finding("shared labels", "warning", headline, " ".join(gaps[:_EXAMPLES]), call)
