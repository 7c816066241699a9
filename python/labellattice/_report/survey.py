"""Everything that the report measures, each with a bound on its work."""

from __future__ import annotations

import contextlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from .. import _core
from .._counting.estimate import Estimate, estimate_quietly
from .._data.context import Context, LabelData, Names, as_nonempty_context
from .._data.dataset import Dataset
from .._data.implications import Implications
from .._measures.summary import Summary, describe
from .._support.errors import TooLargeError
from .._support.options import resolve_threads
from ..classifiers._plan import ChainPlan, plan_chain
from ..dependence._labels import strongest_pairs
from .catch_all import CatchAll, find_catch_all
from .deadline import stop_after
from .keys import Keys, find_keys, string_columns
from .review import Rule, Suspects, find_broken_rules, find_suspects
from .spellings import find_spellings

PLAN_CUTOFF = 0.05
MAX_EXACT_CONCEPTS = 30_000_000
# Processor time rather than clock time, so that a busy machine gives the same report.
MAX_COUNT_SECONDS = 8.0
MAX_PAIR_STEPS = 500_000_000
MAX_PLANNED_LABELS = 1000

_FOLDS = (2, 3, 5, 10)
_PAIRS = 300
_RULES = 3


class Relabelling(NamedTuple):
    """What it takes for each of `folds` folds to have every labelset."""

    folds: int
    rows_changed: int
    labelsets_left: int
    labels_lost: int


@dataclass(frozen=True)
class Survey:
    """The measurements of one data set.

    Attributes:
        counts: The rows of each label.
        duplicates: Each group of labels that are on the same rows, constant ones aside.
        paired: The labels that `rules` and `pairs` cover: those that vary, or the most balanced
            of them if all would take too long.
        pairs: The strongest. They leave out a catch-all, as do `suspects`.
        keys: The columns of groups, and the text.
        spellings: The columns of each label that is spelt in several ways.
        broken_rules: `None` past its bound.
        relabellings: Only those that leave a labelset.
        plan: `None` if no label varies.
        concepts: `None` if there are too many even to estimate.
    """

    name: str
    data: Dataset
    context: Context
    summary: Summary
    counts: NDArray[np.int64]
    rarest_labelset: int
    labelset_of_row: NDArray[np.int64]
    duplicates: list[Names]
    paired: Context
    rules: Implications
    pairs: pl.DataFrame
    plan: ChainPlan | None
    relabellings: list[Relabelling]
    concepts: Estimate | None
    keys: list[Keys]
    n_string_columns: int
    catch_all: CatchAll | None
    spellings: list[list[int]]
    broken_rules: list[Rule] | None
    suspects: Suspects

    @cached_property
    def group(self) -> Keys | None:
        """What a split should keep together: the keys that most rows share with another."""
        shared = {keys: int((keys.sizes > 1).sum()) for keys in self.keys}
        return max(filter(shared.__getitem__, shared), key=shared.__getitem__, default=None)

    @property
    def varying(self) -> NDArray[np.int64]:
        """The columns of the labels that are on some rows but not on all."""
        return _varying_columns(self.counts, self.context.n_rows)

    @property
    def pairs_caveat(self) -> str:
        """A sentence that says which labels were paired, if some that vary were not."""
        if self.paired.n_labels == len(self.varying):
            return ""
        return f"To save time, only the {self.paired.n_labels:,} most balanced labels were paired."


def survey_labels(name: str, labels: LabelData, tick: Callable[[], None]) -> Survey:
    """Measure one data set, and call `tick` now and then."""
    context = as_nonempty_context(labels)
    data = labels if isinstance(labels, Dataset) else Dataset(context)
    sets, set_counts, labelset_of_row = context._labelsets()
    counts = context.label_counts
    varying = _varying_columns(counts, context.n_rows)
    paired = _labels_to_pair(context, varying)
    tick()
    planned = _most_balanced_labels(paired, MAX_PLANNED_LABELS)
    catch_all = find_catch_all(context)
    return Survey(
        name=name,
        data=data,
        context=context,
        summary=describe(labels if isinstance(labels, Dataset) else context),
        counts=counts,
        rarest_labelset=int(set_counts.min()),
        labelset_of_row=labelset_of_row,
        duplicates=_duplicate_groups(context, sets, varying),
        paired=paired,
        rules=paired.implications(max_implications=_RULES, max_exclusions=0),
        pairs=_strongest_pairs(_drop_catch_all(catch_all, paired)),
        plan=plan_chain(planned, cutoff=PLAN_CUTOFF) if len(varying) else None,
        relabellings=_relabelling_costs(sets, set_counts),
        concepts=_count_or_estimate_concepts(context, tick),
        keys=find_keys(data),
        n_string_columns=len(string_columns(data)),
        catch_all=catch_all,
        spellings=find_spellings(context),
        broken_rules=find_broken_rules(paired),
        suspects=find_suspects(_drop_catch_all(catch_all, context)),
    )


def _drop_catch_all(catch_all: CatchAll | None, context: Context) -> Context:
    """A catch-all excludes every other label by its meaning, which would crowd out all else."""
    if catch_all is None:
        return context
    return context.select(name for name in context.label_names if name != catch_all.label)


def _strongest_pairs(context: Context) -> pl.DataFrame:
    return (
        strongest_pairs(context, n=_PAIRS, progress=False) if context.n_labels else pl.DataFrame()
    )


def _most_balanced_labels(context: Context, n: int) -> Context:
    """The `n` labels with the most entropy, which bounds what they can tell about any other."""
    if context.n_labels <= n:
        return context
    imbalance = np.abs(2 * context.label_counts - context.n_rows)
    return context._select_at(np.sort(np.argsort(imbalance, kind="stable")[:n]))


def _varying_columns(counts: NDArray[np.int64], n_rows: int) -> NDArray[np.int64]:
    return np.flatnonzero((counts > 0) & (counts < n_rows))


def _labels_to_pair(context: Context, columns: NDArray[np.int64]) -> Context:
    """As many of the labels as can all be paired with each other in a few seconds."""
    kept = context._select_at(columns)
    while True:
        by_rows = np.square(kept._row_lengths(), dtype=np.float64).sum()
        by_bitsets = kept.n_labels**2 * (kept.n_rows / 64 + 8)
        if min(by_rows, by_bitsets) <= MAX_PAIR_STEPS:
            return kept
        kept = _most_balanced_labels(kept, kept.n_labels // 2)


def _duplicate_groups(context: Context, sets: Context, columns: NDArray[np.int64]) -> list[Names]:
    """Each group of equal labels among `columns`, the commonest first."""
    _, sizes, classes = sets.transpose().take(columns)._labelsets()
    groups: dict[int, list[int]] = {}
    for at in np.flatnonzero(sizes[classes] > 1):
        groups.setdefault(classes[at], []).append(columns[at])
    counts = context.label_counts
    commonest_first = sorted(groups.values(), key=lambda group: -counts[group[0]])
    return [context._names_at(np.array(group)) for group in commonest_first]


def _relabelling_costs(sets: Context, counts: NDArray[np.int64]) -> list[Relabelling]:
    """What relabelling would change for each usual number of folds.

    It needs no search for nearest labelsets: a label survives if a frequent labelset has it.
    """
    used = np.count_nonzero(sets.label_counts)
    found = []
    for folds in _FOLDS:
        kept = sets.take(np.flatnonzero(counts >= folds))
        if kept.n_rows:
            lost = int(used - np.count_nonzero(kept.label_counts))
            found.append(Relabelling(folds, int(counts[counts < folds].sum()), kept.n_rows, lost))
    return found


def _count_or_estimate_concepts(context: Context, tick: Callable[[], None]) -> Estimate | None:
    stop_at_deadline = stop_after(MAX_COUNT_SECONDS, tick)
    threads = resolve_threads(None)
    with contextlib.suppress(TimeoutError):
        count = _core.counting.count_up_to(
            context._cells, 0, MAX_EXACT_CONCEPTS, threads, stop_at_deadline
        )
        if count is not None:
            return Estimate(count, count, count, True)
    try:
        return estimate_quietly(context._cells, 0, samples=None, seed=0, threads=threads)
    except TooLargeError:
        return None
