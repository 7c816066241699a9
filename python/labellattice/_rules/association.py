"""Association rules, and the rows that break them."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral, Real
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._counting.listing import concept_frame
from .._data.context import Context, LabelData, as_context
from .._data.options import option_name
from .._support.display import Displayed, FrozenTable, Page
from .._support.errors import InputError
from .._support.forks import check_polars_can_run
from .._support.options import resolve_min_support, resolve_threads, whole_number
from .._support.progress import ProgressBar
from .._support.wording import count_with_noun

if TYPE_CHECKING:
    import polars as pl


@dataclass(frozen=True, repr=False)
class Rules(Displayed):
    """What `association_rules` found. Its length is the number of rules.

    Examples:
        >>> rows = [{"dog", "pet"}] * 9 + [{"dog"}] + [{"cat", "pet"}] * 5 + [{"wolf"}] * 5
        >>> rules = association_rules(rows, min_support=5)
        >>> rules.table.select("premise", "conclusion", "confidence").rows()
        [(['dog'], 'pet', 0.9), (['cat'], 'pet', 1.0)]
        >>> rules.exceptions(0)
        array([9])
    """

    _table: FrozenTable
    _context: Context
    _settings: tuple[tuple[str, float], ...]

    @property
    def table(self) -> pl.DataFrame:
        """One rule a line, by descending `support` and then `confidence`.

        `support` rows have the labels `premise` and the label `conclusion`. `confidence` is their
        share of the rows with the premise, and `lift` is that over the conclusion's share of all
        rows. Ties are in the column order of their labels, whatever `n_jobs` is.
        """
        return self._table.copy()

    def exceptions(self, position: int) -> NDArray[np.int64]:
        """The positions of the rows that have the premise of a rule and lack its conclusion.

        Args:
            position: The rule's line in `table`, from 0, or from the end if negative. Number the
                lines with `table.with_row_index()` before you sort or filter them.
        """
        table = self.table
        is_whole = isinstance(position, Integral) and not isinstance(position, bool)
        if not is_whole or not -table.height <= position < table.height:
            raise InputError(
                f"There is no rule {position!r:.60}: the table has "
                f"{count_with_noun(table.height, 'rule')}. Give the position of one, from 0."
            )
        premise, conclusion, *_ = table.row(int(position))
        labels = np.array(self._context._label_positions([*premise, conclusion]), dtype=np.int64)
        rows_with = self._rows_of_labels.intent
        return np.setdiff1d(rows_with(labels[:-1]), rows_with(labels), assume_unique=True)

    @cached_property
    def _rows_of_labels(self) -> _core.Context:
        return self._context._cells.transpose()

    def _exception_counts(self) -> pl.Series:
        table = self.table
        premise_supports = (table["support"] / table["confidence"]).round().cast(int)
        return (premise_supports - table["support"]).alias("exceptions")

    def __len__(self) -> int:
        return self.table.height

    def _page(self) -> Page:
        counts = self._exception_counts()
        facts = {"rules": len(self), "without exception": (counts == 0).sum()}
        facts |= dict(self._settings)
        if not len(self):
            options = " or ".join(map(option_name, ("min_support", "min_confidence")))
            note = f"No rule passes. Lower {options}."
            return Page("Association rules", facts, [note])
        tables = {"Best supported first": self.table.with_columns(counts)}
        return Page("Association rules", facts, tables=tables)


def association_rules(
    labels: LabelData,
    *,
    min_support: float = 10,
    min_confidence: float = 0.9,
    max_premise: int = 3,
    conclusions: Iterable[str] | None = None,
    max_rules: int = 1_000_000,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> Rules:
    """Find rules such as "rows with beach and sun mostly have sea", and skip redundant rules.

    In that rule, beach and sun are the premise and sea is the conclusion. Its confidence is the
    share of the rows with the premise that have the conclusion, and its lift is the confidence
    divided by the conclusion's share of all rows.

    A rule is kept only if it is more confident than every rule with the same conclusion and a part
    of its premise. That includes the empty premise, so the lift of a rule is above 1.
    Confidences are compared as exact fractions. Memory grows with the data and the rules found,
    and time with the frequent sets of up to `max_premise` labels.

    Args:
        labels: Any label data.
        min_support: Only rules with premise and conclusion on at least this many rows (an int), or
            this share of the rows (a float). Some tools, such as pyfim, count the premise alone.
        min_confidence: The least share of the premise's rows that have the conclusion.
        max_premise: The most labels in a premise.
        conclusions: The name of the label to conclude, or several names. All labels by default.
        max_rules: Past this many rules, raise `TooLargeError`.
        n_jobs: The number of threads. All cores by default.
        progress: Force the progress bar on or off.

    Examples:
        >>> rows = [{"sea", "sun", "sand"}] * 3 + [{"sea"}, {"sun"}]
        >>> association_rules(rows, min_support=3, conclusions="sand").table.rows()
        [(['sea', 'sun'], 'sand', 3, 1.0, 1.66...)]
    """
    import polars as pl

    check_polars_can_run()
    context = as_context(labels)
    support = resolve_min_support(min_support, context.n_rows)
    confidence = _checked_confidence(min_confidence)
    max_premise = whole_number(max_premise, "max_premise", least=1)
    limit = min(whole_number(max_rules, "max_rules"), sys.maxsize)
    chosen = (
        range(context.n_labels) if conclusions is None else context._label_positions(conclusions)
    )
    threads = resolve_threads(n_jobs)
    with ProgressBar(progress, "Testing premises") as bar:
        found = _core.rules.association_rules(
            context._cells,
            support,
            confidence,
            min(max_premise, context.n_labels),
            sorted(chosen),
            limit,
            threads,
            bar,
        )
    supports, concluded = found["supports"], found["conclusions"]
    premises = concept_frame(*found["premises"].csr(), supports, pl.Enum(context.label_names))
    confidences = supports / found["premise_supports"]
    columns = {
        "premise": premises["intent"].cast(pl.List(pl.String)),
        "conclusion": pl.Series(context.label_names, dtype=pl.String).gather(concluded),
        "support": supports,
        "confidence": confidences,
        "lift": confidences * context.n_rows / context.label_counts[concluded],
    }
    least = int(min_support) if isinstance(min_support, Integral) else support
    settings = {"min_support": least, "min_confidence": confidence, "max_premise": max_premise}
    return Rules(FrozenTable(pl.DataFrame(columns)), context, tuple(settings.items()))


def _checked_confidence(value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or value < 0 or not value <= 1:
        raise InputError(
            f"min_confidence is {value!r:.60}. Give a number from 0 to 1, such as 0.9 for 90%."
        )
    # As typed: widened from 32 bits, 0.8 would be a little more than 4 of 5.
    return float(str(value)) if isinstance(value, np.floating) else float(value)
