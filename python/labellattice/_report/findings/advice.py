"""How to split the data and what to train on it."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ..._data.features.instances import Instances
from ..._support.wording import count_with_noun, in_bits
from ...model_selection._keys import named_columns
from ..survey import Survey
from ..words import count_with_verb, mark_name, name_list, percent
from .finding import USUAL_FOLDS, Finding, Section
from .groups import folds_code, groups_code, n_folds

_SIGNIFICANCE = 0.05
# With fewer rows, cross-validation has too little to fit a decoder on.
_LEAST_TUNED_ROWS = 20
_DECODER_FOLDS = 3
# Rows × labels. A forest takes about 6 kB for each.
_MOST_CELLS_FOR_TREES = 300_000


class _Method(NamedTuple):
    code: str
    name: str
    reason: str


class _Base(NamedTuple):
    """`code` sets `base`, and `features` is an expression for what it takes."""

    code: str
    name: str
    features: str


def folds(survey: Survey) -> Finding:
    if survey.context.n_rows == 1:
        evidence, action = "Cross-validation needs at least two rows.", "Get more rows."
        headline, call = "One row cannot be split", "ll.describe(labels)"
        return Finding("folds", "warning", headline, evidence, call, action, Section.FIX, 1)
    n_splits, call = n_folds(survey), folds_code(survey)
    unit, spread = "row", survey.counts
    if survey.group:
        unit = "distinct text" if survey.group.is_text else "group"
        spread = _groups_of_labels(survey)
    used = np.flatnonzero(spread)
    scarce = used[np.argsort(spread[used], kind="stable")[: (spread[used] < n_splits).sum()]]
    method = "LabelsetKFold spreads labels and labelsets as evenly as it can, and changes none."
    if not len(scarce):
        rarest = count_with_noun(int(spread[used].min(initial=survey.context.n_rows)), unit)
        evidence = f"The rarest label in use has {rarest}. {method}" if len(used) else method
        headline = f"Every label has enough {unit}s for {n_splits} folds"
        return Finding("folds", "note", headline, evidence, call)
    return Finding(
        "folds",
        "note",
        f"{count_with_verb(len(scarce), 'label has', 'labels have')} too few {unit}s for "
        f"{n_splits} folds",
        f"With fewer than {n_splits} {unit}s, a label is missing from some folds, where it cannot "
        f"be scored: {name_list(survey.context._names_at(scarce))}. {method}",
        f"{call}\n"
        'common = audit.by_label.filter(unavoidable=0)["label"]\n'
        "fewer = labels.select(common)\n"
        "rare = labels.select(set(labels.label_names) - set(common))\n"
        "rows = rare.to_sparse().sum(axis=1).nonzero()[0]",
        "Get more rows for such a label, merge it into a broader one, or drop it as the code does.",
        Section.CHECK,
    ).with_rows(np.flatnonzero(survey.context._select_at(scarce)._row_lengths()))


def _groups_of_labels(survey: Survey) -> NDArray[np.int64]:
    """The number of groups that have each label."""
    assert survey.group is not None
    cells, n_labels = survey.context.to_sparse().tocoo(), survey.context.n_labels
    pairs = pl.Series(survey.group.of_row[cells.row] * n_labels + cells.col).unique()
    return np.bincount(pairs.to_numpy() % n_labels, minlength=n_labels)


def relabelling(survey: Survey) -> Finding:
    summary, histogram = survey.summary, "ll.labelset_histogram(labels)"
    purpose = "Relabelling gives each row of a rare labelset the nearest frequent one"
    possible = [cost for cost in survey.relabellings if cost.folds <= USUAL_FOLDS]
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
    code, name, reason = _choose_method(survey)
    action = "Test any choice by cross-validation."
    return Finding("classifier", "hint", f"Try {name} first", reason, code, action)


def _choose_method(survey: Survey) -> _Method:
    summary = survey.summary
    fit = "\n# With your features, scaled or as TF-IDF:\n# model.fit(X, labels)"
    if summary.smet._multiclass and summary.n_labelsets > 1:
        code = "base = ll.classifiers.Logistic()\nmodel = ll.classifiers.LabelPowerset(base)"
        return _Method(code + fit, "one multiclass model", "No row has two labels.")
    if summary.n_rows < _LEAST_TUNED_ROWS or n_folds(survey) < _DECODER_FOLDS:
        code = "base = ll.classifiers.Logistic()\nmodel = ll.classifiers.BinaryRelevance(base)"
        reason = f"There is too little data to tune more. {_dependence(survey)}"
        return _Method(code + fit, "binary relevance (one model per label)", reason)
    base, name, features = _choose_base(survey)
    start, groups = (groups_code(survey.group), ", groups=groups") if survey.group else ("", "")
    code = (
        f'{base}\nmodel = ll.classifiers.TunedDecoderCV(base, metric="f1")\n'
        f"{start}# model.fit({features}, labels{groups})"
    )
    reason = (
        "It measured best for F1 and Jaccard in labellattice's benchmarks. A cut at 0.5 leaves "
        "rare labels off, so the decoder learns which labels to predict for your metric; "
        f'"macro_f1" favours the rare ones. {_dependence(survey)}'
    )
    return _Method(code, f"{name} with a tuned decoder", reason)


def _choose_base(survey: Survey) -> _Base:
    logistic = "ll.classifiers.Logistic(C=10)"
    if text := next((keys for keys in survey.keys if keys.is_text and keys.is_prose), None):
        code = (
            "from sklearn.feature_extraction.text import TfidfVectorizer\n"
            "from sklearn.pipeline import make_pipeline\n\n"
            f"texts = list({text.code(tidy=text.is_tidy)})\n"
            f"base = make_pipeline(\n    TfidfVectorizer(), {logistic}\n)"
        )
        return _Base(code, "logistic regression on TF-IDF", "texts")
    columns = named_columns(survey.data)
    is_dense = isinstance(columns, Instances) and not columns.is_sparse and columns.n_features > 0
    if is_dense and survey.context.n_rows * survey.context.n_labels <= _MOST_CELLS_FOR_TREES:
        code = "from sklearn.ensemble import ExtraTreesClassifier\n\n"
        return _Base(f"{code}base = ExtraTreesClassifier(200)", "extra trees", "labels.X")
    code = (
        "# C=10 suits TF-IDF, and C=0.1 standardised features.\n"
        "# On dense ones, ExtraTreesClassifier(200) does better.\n"
        f"base = {logistic}"
    )
    return _Base(code, "logistic regression", "X")


def _dependence(survey: Survey) -> str:
    """A sentence on whether a model can gain from the dependence between labels."""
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
