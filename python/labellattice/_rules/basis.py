"""The canonical basis: the fewest exact rules from which all others follow."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

from .. import _core
from .._counting.listing import concept_frame
from .._data.context import LabelData, as_context
from .._support.forks import check_polars_can_run
from .._support.options import resolve_min_support, resolve_threads, whole_number
from .._support.progress import ProgressBar

if TYPE_CHECKING:
    import polars as pl


def canonical_basis(
    labels: LabelData,
    *,
    min_support: float = 0,
    max_rules: int = 1_000_000,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> pl.DataFrame:
    """The fewest rules from which every rule that no row breaks follows.

    This is the basis of Duquenne and Guigues. A rule on one or two rows is usually chance, so set
    `min_support` for rules that should hold on new rows. Every exact rule with that support still
    follows from the result.

    The sets of labels that satisfy the whole basis are exactly the intents. A premise is a
    pseudo-intent: it holds whatever the rules with smaller premises add to it, so it need not be
    the shortest way to say its rule. Labels that every row has are the conclusion of an empty
    premise, and part of all other premises.

    Args:
        labels: Any label data.
        min_support: Only rules whose premise has at least this many rows (an int), or this share
            of the rows (a float). At 0, a premise that no row has concludes every other label.
        max_rules: Past this many rules, raise `TooLargeError`.
        n_jobs: The number of threads. All cores by default.
        progress: Force the progress bar on or off.

    Returns:
        A table, best supported first: all `support` rows with the labels `premise` also have the
            labels `conclusion`. Both are lists of a Polars `Enum` of the names, in column order.

    Examples:
        >>> rows = [{"sea"}, {"sun"}, {"sea", "sun", "sand"}, {"fog", "sea"}]
        >>> canonical_basis(rows, min_support=1).rows()
        [(['fog'], ['sea'], 1), (['sand'], ['sea', 'sun'], 1), (['sea', 'sun'], ['sand'], 1)]
    """
    import polars as pl

    check_polars_can_run()
    context = as_context(labels)
    support = resolve_min_support(min_support, context.n_rows)
    limit = min(whole_number(max_rules, "max_rules"), sys.maxsize)
    threads = resolve_threads(n_jobs)
    with ProgressBar(progress, "Testing sets of labels") as bar:
        *sides, supports = _core.rules.canonical_basis(context._cells, support, limit, threads, bar)
    names = pl.Enum(context.label_names)
    premises, conclusions = (
        concept_frame(*side.csr(), supports, names)["intent"] for side in sides
    )
    return pl.DataFrame({"premise": premises, "conclusion": conclusions, "support": supports})
