"""What sets several data sets apart."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import polars as pl

from ..._data.dataset import Dataset
from ..._support.errors import InputError
from ...model_selection._drift import find_drift
from ...model_selection._keys import stack_keys
from ...model_selection._parts import named_parts
from ...model_selection._rows import Groups, number_groups
from ...model_selection._separate import stack_labels, training_name
from ...model_selection._tally import Tally
from ..survey import Survey
from ..words import count_with_verb, mark_name, name_list, percent
from .finding import EXAMPLES, Finding, Section
from .groups import common_keys
from .labels import KINDS

# The audit raises an alarm on one random split in twenty. A warning on the page must be surer.
_FALSE_ALARMS = 0.001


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
    used = _labels_in_use(surveys)
    shared, every = set.intersection(*used.values()), set.union(*used.values())
    call = (
        "from itertools import compress\n\n"
        "used = [set(compress(data.label_names, data.label_counts))\n"
        "        for data in data_sets.values()]\n"
        "shared = set.intersection(*used)\n"
        "missing = set.union(*used) - shared\n"
        "alike = {name: data.select(sorted(shared))\n         for name, data in data_sets.items()}"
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
    action = (
        "Score only the shared labels, which the code keeps. Or stack the parts and split them "
        "by their labels, which helps all but the rarest."
    )
    n_rows = sum(
        int(np.count_nonzero(s.context.select(used[s.name] - shared)._row_lengths()))
        for s in surveys
    )
    evidence = " ".join(gaps[:EXAMPLES])
    return Finding(
        "shared labels", "warning", headline, evidence, call, action, Section.FIX, n_rows
    )


def drift(surveys: Sequence[Survey]) -> Finding:
    used = _labels_in_use(surveys).values()
    unrelated = Finding(
        "drift",
        "note",
        "Drift was not tested",
        "The data sets do not have the same labels, and so are not parts of one.",
        "{name: data.label_names for name, data in data_sets.items()}",
    )
    if 2 * len(set.intersection(*used)) < len(set.union(*used)):
        return unrelated
    try:
        context, rows = stack_labels({s.name: Dataset(s.context) for s in surveys})
    except InputError:
        return unrelated
    train = training_name(list(rows))
    column, groups = _common_groups(surveys, context.n_rows)
    tally = Tally(named_parts(rows, train), context.n_rows, None)
    counts = tally.count(context.to_sparse()).toarray()
    found = find_drift(context, tally, counts, list(rows), groups)
    found = found.filter(pl.col("p_value") <= _FALSE_ALARMS)
    call = (
        f"audit = ll.model_selection.audit_split(\n    data_sets{column}\n)\n"
        f'drifting = audit.drift.filter(\n    audit.drift["p_value"] <= {_FALSE_ALARMS}\n)'
    )
    if found.is_empty():
        evidence = f"No label's share differs from that in {mark_name(train)} by more than chance."
        return Finding("drift", "fine", "No label drifts", evidence, call)
    sentences = [
        f"{mark_name(label)} is on {percent(share)} of {mark_name(part)} and {percent(trained)} of "
        f"{mark_name(train)}."
        for label, part, share, trained, _ in found.head(EXAMPLES).rows()
    ]
    sizes = pl.col("part").replace_strict({name: len(own) for name, own in rows.items()})
    gaps = found.select((pl.col("share") - pl.col("training_share")).abs() * sizes)
    return Finding(
        "drift",
        "warning",
        f"{count_with_verb(found['label'].n_unique(), 'label drifts', 'labels drift')} between "
        f"{mark_name(train)} and the other{'s' if len(rows) > 2 else ''}",
        " ".join([*sentences, "A random split would not give such a difference."]),
        call,
        "If they should be alike, stack them and split again. If the shift is real, tune "
        "thresholds on rows like those that you will predict.",
        Section.FIX,
        round(gaps.to_numpy().max()),
    )


def _labels_in_use(surveys: Sequence[Survey]) -> dict[str, set[str]]:
    return {s.name: set(s.context._names_at(s.counts.nonzero()[0])) for s in surveys}


def _common_groups(surveys: Sequence[Survey], n_rows: int) -> tuple[str, Groups | None]:
    """The argument for `audit_split`, and the groups. Rows of a group vary together."""
    for keys in common_keys(surveys):
        values = stack_keys([own.values for own in keys])
        if values is None or values.has_nulls() or len(keys[0].columns) > 1:
            continue
        if any(own.sizes.max() > 1 for own in keys):
            code = repr(keys[0].columns[0])
            if keys[0].pattern:
                code = f"{{name: {keys[0].code(tidy=True)} for name, labels in data_sets.items()}}"
            return f", groups={code}", number_groups(values.to_list(), n_rows)
    return "", None
