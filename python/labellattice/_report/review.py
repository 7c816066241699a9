"""Finds the rows that deserve a second look, each search within a bound."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy.special import bdtr

from .._data.context import Context
from .._issues.find import find_label_issues
from .._rules.association import association_rules
from .._support.errors import TooLargeError

LEAST_SUPPORT, LEAST_CONFIDENCE = 20, 0.95
LEAST_ODDS = 10
MAX_RULES = 200_000
MAX_SUSPECT_STEPS = 120_000_000
# Data past that bound makes the other steps slow too, so its sample gets less.
MAX_SAMPLE_STEPS, SAMPLED_LABELS = 15_000_000, 100

_FALSE_ALARMS = 0.01
# A label that is on nearly every row follows from any other, and that is no rule.
_MOST_OF_EXPECTED = 0.2
# A step weighs one edit. Fitting a weight between two labels takes more, as does finding the rows
# that are like a row with one label taken out.
_STEPS_PER_WEIGHT, _STEPS_PER_STEM = 20, 50


class Rule(NamedTuple):
    """Nearly all of the `n_rows` with `label` have `implies`."""

    label: str
    implies: str
    n_rows: int


class Suspects(NamedTuple):
    """The rows of `find_label_issues` with high odds.

    Attributes:
        n_labels: How many of the commonest labels were judged, or `None` for all.
        step: One row in so many was judged, from the first on.
    """

    issues: pl.DataFrame
    n_labels: int | None = None
    step: int = 1

    @property
    def caveat(self) -> str:
        """A sentence that says what was judged, if that is not everything."""
        rows = f"one row in {self.step:,}" if self.step > 1 else ""
        labels = f"the {self.n_labels} commonest labels" if self.n_labels else ""
        scope = " and ".join(filter(None, (rows, labels)))
        return f"The search for suspect rows covers {scope}." if scope else ""


def find_broken_rules(context: Context) -> list[Rule] | None:
    """The strong rules that have exceptions, surest first. `None` if there are too many rules."""
    common = np.flatnonzero(context.label_counts > LEAST_SUPPORT)
    if len(common) < 2:
        return []
    try:
        table = association_rules(
            context._select_at(common),
            min_support=LEAST_SUPPORT,
            min_confidence=LEAST_CONFIDENCE,
            max_premise=1,
            max_rules=MAX_RULES,
            progress=False,
        ).table
    except TooLargeError:
        return None
    table = table.filter(pl.col("confidence") < 1)
    table = table.sort("confidence", descending=True, maintain_order=True)
    support, confidence, lift = (table[n].to_numpy() for n in ("support", "confidence", "lift"))
    n_rows = np.rint(support / confidence).astype(np.int64)
    expected = 1 - confidence / lift
    chance = bdtr(n_rows - support, n_rows, expected) * len(common) ** 2
    is_strong = (1 - confidence <= _MOST_OF_EXPECTED * expected) & (chance <= _FALSE_ALARMS)
    rules = table.select(pl.col("premise").list.first(), "conclusion", n=pl.Series(n_rows))
    return list(map(Rule._make, rules.filter(is_strong).rows()))


def find_suspects(context: Context) -> Suspects:
    """Among all rows and labels, or in a sample if that would take long."""
    if _steps_to_judge(context) <= MAX_SUSPECT_STEPS:
        return Suspects(_likely_issues(context))
    n_labels = SAMPLED_LABELS if context.n_labels > SAMPLED_LABELS else None
    if n_labels:
        context = context._select_at(np.argsort(-context.label_counts, kind="stable")[:n_labels])
    step = math.ceil(_steps_to_judge(context) / MAX_SAMPLE_STEPS)
    issues = _likely_issues(context.take(np.arange(0, context.n_rows, step)))
    return Suspects(issues.with_columns(pl.col("row") * step), n_labels, step)


def _steps_to_judge(context: Context) -> int:
    used = int(np.count_nonzero(context.label_counts))
    n_stems = context._n_ones + context.n_rows
    return n_stems * (used + _STEPS_PER_STEM) + _STEPS_PER_WEIGHT * used**2


def _likely_issues(context: Context) -> pl.DataFrame:
    counts = context.label_counts
    if np.count_nonzero((counts > 0) & (counts < context.n_rows)) < 2:
        return pl.DataFrame(schema={"row": pl.Int64})
    issues = find_label_issues(context, random_state=0, progress=False)
    return issues.filter(pl.col("score") >= LEAST_ODDS)
