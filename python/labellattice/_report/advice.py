"""How to split the data and what to train on it."""

from __future__ import annotations

import math

import numpy as np

from .._support.wording import count_with_noun, in_bits
from .findings import Finding
from .survey import Survey
from .words import count_with_verb, mark_name, name_list, percent

_USUAL_FOLDS = 5
_SIGNIFICANCE = 0.05
# With fewer rows, cross-validation has too little to fit a decoder on.
_LEAST_TUNED_ROWS = 20


def folds(survey: Survey) -> Finding:
    n_rows = survey.context.n_rows
    if n_rows == 1:
        evidence = "Cross-validation needs at least two rows."
        call = "ll.describe(labels)"
        return Finding("folds", "warning", "One row cannot be split", evidence, call)
    used = np.flatnonzero(survey.counts)
    counts = survey.counts[used]
    most = int(counts.min(initial=n_rows))
    n_splits = min(_USUAL_FOLDS, n_rows)
    scarce = used[np.argsort(counts, kind="stable")[: (counts < n_splits).sum()]]
    headline = f"The data can bear {most:,} folds with every label in each"
    if most == 1:
        headline = "No split can put every label in every fold"
    sentences = (
        [f"The rarest label in use is on {count_with_noun(most, 'row')}."] if len(used) else []
    )
    if len(scarce):
        sentences = [
            f"{count_with_verb(len(scarce), 'label is', 'labels are')} on fewer than "
            f"{n_splits} rows, and so will be missing from some of {n_splits} folds: "
            f"{name_list(survey.context._names_at(scarce))}."
        ]
    if survey.rarest_labelset > 1:
        sentences.append(f"Up to {survey.rarest_labelset:,} folds can each have every labelset.")
    else:
        sentences.append("No split has every labelset in every fold, since a hapax is in only one.")
    sentences.append("LabelsetKFold spreads both as evenly as it can, and changes no label.")
    call = (
        f"cv = ll.model_selection.LabelsetKFold({n_splits})\n"
        "folds = list(cv.split(None, labels))\n"
        "ll.model_selection.audit_split(labels, folds)"
    )
    return Finding(
        "folds", "warning" if len(scarce) else "note", headline, " ".join(sentences), call
    )


def relabelling(survey: Survey) -> Finding:
    summary, histogram = survey.summary, "ll.labelset_histogram(labels)"
    purpose = "Relabelling gives each row of a rare labelset the nearest frequent one"
    possible = [cost for cost in survey.relabellings if cost.folds <= _USUAL_FOLDS]
    if not possible:
        evidence = f"{purpose}, but no labelset occurs twice. Splitting does not need it."
        return Finding("relabelling", "note", "Relabelling is not possible", evidence, histogram)
    cost = possible[-1]
    if not cost.rows_changed:
        headline = f"{cost.folds} folds need no relabelling"
        evidence = f"The rarest labelset has {survey.rarest_labelset:,} rows."
        return Finding("relabelling", "fine", headline, evidence, histogram)
    share = cost.rows_changed / summary.n_rows
    lost = count_with_noun(cost.labels_lost, "label") if cost.labels_lost else "no label"
    costly = cost.labels_lost > 0 or share > 0.1
    verdict = "That is a high price: split without it." if costly else "Splitting does not need it."
    evidence = (
        f"{purpose}, so that every fold can have every labelset. It would change "
        f"{count_with_noun(cost.rows_changed, 'row')}, leave {cost.labelsets_left:,} of the "
        f"{summary.n_labelsets:,} labelsets and erase {lost}. {verdict}"
    )
    call = (
        "from labellattice.model_selection import HapaxRelabeler\n\n"
        f"relabeler = HapaxRelabeler({cost.folds - 1}, random_state=0)\n"
        "_, relabelled = relabeler.fit_resample(None, labels)\n"
        "relabeler.report_"
    )
    headline = f"Relabelling for {cost.folds} folds would change {percent(share)} of the rows"
    return Finding("relabelling", "note", headline, evidence, call)


def first_classifier(survey: Survey) -> Finding:
    method, name, reason = _choose_method(survey)
    evidence = f"{reason}{_implications_hint(survey)} Test any choice by cross-validation."
    call = f"{method}\n# With your features, scaled or as TF-IDF: model.fit(X, labels)"
    return Finding("classifier", "hint", f"Try {name} first", evidence, call)


def _implications_hint(survey: Survey) -> str:
    """`Implications.hint` for a reader who knows no lattice theory."""
    rules = survey.rules
    if survey.paired.n_labels < 2:
        return ""
    clue = "Implications do not line the labels up, which suggests binary relevance"
    if rules.height > 1 and rules.height >= rules.width:
        clue = (
            f"In {name_list(rules.longest_chain, 6)} each label implies the one before, which "
            "suggests a chain in that order"
        )
    return f" {clue}, but that is a hypothesis that labellattice's benchmarks do not support."


def _choose_method(survey: Survey) -> tuple[str, str, str]:
    """The code of a model, its name, and the reason for it."""
    summary = survey.summary
    if summary.smet._multiclass and summary.n_labelsets > 1:
        code = "model = ll.classifiers.LabelPowerset(ll.classifiers.Logistic())"
        return code, "one multiclass model", "No row has two labels."
    name = "binary relevance (one model per label)"
    if summary.n_rows < _LEAST_TUNED_ROWS:
        code = "model = ll.classifiers.BinaryRelevance(ll.classifiers.Logistic())"
        return code, name, f"There are too few rows to tune more. {_dependence(survey)}"
    code = (
        "# For dense features, scikit-learn's ExtraTreesClassifier(200) is often a better base.\n"
        "base = ll.classifiers.Logistic(C=10)  # for TF-IDF; for standardised features, C=0.1\n"
        'model = ll.classifiers.TunedDecoderCV(base, metric="f1")'
    )
    reason = (
        "A cut at 0.5 leaves rare labels off, so the decoder learns which labels to predict for "
        f'your metric; "macro_f1" favours the rare ones. {_dependence(survey)}'
    )
    return code, f"{name} with a tuned decoder", reason


def _dependence(survey: Survey) -> str:
    """Whether there is more to gain from the labels' company."""
    if not _has_dependence(survey):
        return "No two labels depend on each other by more than chance would give."
    summary = survey.summary
    a, b, bits = survey.pairs.select("a", "b", "mutual_information").row(0)
    dependent = (
        f"Labels depend on each other, most of all {mark_name(a)} and {mark_name(b)} "
        f"({in_bits(bits)})"
    )
    if not summary.smet.vi_is_reliable:
        return f"{dependent}, but most labelsets to come will be new, so few will be wholly right."
    return (
        f"{dependent}, and {percent(1 - summary.n_hapaxes / summary.n_rows)} of the rows have a "
        'labelset that recurs, which the metric "subset" uses to get whole rows right.'
    )


def _has_dependence(survey: Survey) -> bool:
    """Whether the strongest pair passes a G-test, with Bonferroni's correction for all pairs."""
    if survey.pairs.is_empty():
        return False
    half_g = survey.context.n_rows * math.log(2) * max(survey.pairs["mutual_information"][0], 0)
    return math.erfc(math.sqrt(half_g)) * math.comb(survey.paired.n_labels, 2) < _SIGNIFICANCE
