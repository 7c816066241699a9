"""An estimate of the number of concepts."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

import numpy as np

from .. import _core
from .._data.context import LabelData, as_context
from .._support.display import Displayed, Page
from .._support.errors import TooLargeError, warn
from .._support.options import (
    RandomState,
    resolve_min_support,
    resolve_seed,
    resolve_threads,
    whole_number,
)
from .factors import factorise

WORK_PER_SECOND = 25_000_000
"""About how many of the search's units of work one thread does in a second."""

_DEFAULT_SAMPLES = 2000
_DEFAULT_BUDGET = 4 * WORK_PER_SECOND
_MAX_SAMPLES = 100_000_000
_MAX_RELATIVE_VARIANCE = 0.1
"""Above this, a few samples make up most of an estimate, and its interval cannot be trusted."""
_MARKOV_FACTOR = 20
"""An unbiased estimate is this many times too high in at most one run of this many."""
_MAX_ASSIGNMENTS_TO_TRY_COUNTING = 10_000
"""Up to this many label assignments, trying to count a factor is quicker than sampling it."""


def format_count(count: float) -> str:
    """A count to three digits, however large."""
    number = Decimal(f"{Decimal(count):.2e}")
    return f"{int(number):,}" if number < 10**15 else f"{number:.2e}".replace("+", "")


@dataclass(frozen=True, repr=False)
class Estimate(Displayed):
    """The estimated number of concepts.

    Attributes:
        value: The estimate.
        low: The lower end of a 95% interval.
        high: The upper end.
        is_exact: Whether the sample reached every concept, so that all three are the count.
        is_lower_bound: Whether the sample was too small for an interval. Then the count is at least
            `low`, with 95% confidence, and may be far above `value`. `high` is merely the most that
            data of this shape can have.
    """

    value: int
    low: int
    high: int
    is_exact: bool
    is_lower_bound: bool = False

    def _page(self) -> Page:
        if self.is_exact:
            exact = f"{self.value:,}" if self.value < 10**80 else format_count(self.value)
            noun = "concept" if self.value == 1 else "concepts"
            return Page(f"{exact} {noun}, counted exactly")
        if self.is_lower_bound:
            return Page(
                f"At least {format_count(self.low)} concepts (95% confidence), and maybe far more"
            )
        return Page(
            f"About {format_count(self.value)} concepts "
            f"(95% interval: {format_count(self.low)} to {format_count(self.high)})"
        )


def estimate_concepts(
    labels: LabelData,
    *,
    min_support: float = 0,
    samples: int | None = None,
    n_jobs: int | None = None,
    random_state: RandomState = None,
) -> Estimate:
    """Estimate the number of concepts by sampling the search tree.

    By default it takes a few seconds at most, besides reading the data. If that is too little for
    an interval, the result is a lower bound and there is a warning. A lattice that takes no longer
    to count than to sample gets its exact count.

    Args:
        labels: Any label data.
        min_support: Only concepts with at least this many rows (an int), or this share of the
            rows (a float).
        samples: The paths to follow down the tree. Four times as many about halve the interval.
            By default 2,000, or fewer where each is slow, or more where the interval is wide.
            A number given here is taken however long that takes.
        n_jobs: The number of threads. All cores by default. It does not change the result.
        random_state: A seed or a NumPy generator.

    Raises:
        TooLargeError: If the estimate passes 1e150.

    Examples:
        >>> from labellattice.datasets import contranominal_scale
        >>> guess = estimate_concepts(contranominal_scale(40), min_support=20, random_state=0)
        >>> guess.low < 618_679_078_298 < guess.high
        True
    """
    context = as_context(labels)
    support = resolve_min_support(min_support, context.n_rows)
    seed, threads = resolve_seed(random_state), resolve_threads(n_jobs)
    if samples is not None and whole_number(samples, "samples", least=1) > _MAX_SAMPLES:
        raise TooLargeError(f"samples is {samples:,}, and the limit is {_MAX_SAMPLES:,}. Lower it.")
    estimate = estimate_quietly(context._cells, support, samples, seed, threads)
    if estimate.is_lower_bound:
        warn(
            "The sample is too small for this lattice, so the count may lie far above the "
            "estimate. Read it as a lower bound. For an interval, raise min_support or, in "
            "Python, call estimate_concepts with a larger number of samples."
        )
    return estimate


def estimate_quietly(
    cells: _core.Context, min_support: int, samples: int | None, seed: int, threads: int
) -> Estimate:
    """`estimate_concepts` for checked arguments, without its warning."""
    factors = factorise(cells, min_support)
    counted, sampled = 1, []
    for position, factor in enumerate(factors.contexts):
        is_tiny = factor.n_ones <= _MAX_ASSIGNMENTS_TO_TRY_COUNTING
        count = count_if_few(factor, factors.min_support) if is_tiny else None
        if count is None:
            sampled.append(position)
        else:
            counted *= count

    value, seen, relative_variance = Fraction(counted), counted, 0.0
    is_exact, is_lower_bound = True, False
    budget = _DEFAULT_BUDGET if samples is None else None
    for found in sample_trees(
        factors.problem, sampled, samples or _DEFAULT_SAMPLES, budget, seed, threads
    ):
        value, seen = value * Fraction(found.concepts), seen * found.seen
        relative_variance += found.variance / max(found.concepts * found.concepts, 1)
        is_exact &= found.is_exact
        is_lower_bound |= found.is_lower_bound

    is_lower_bound |= relative_variance > _MAX_RELATIVE_VARIANCE
    possible = counted * math.prod(_most_concepts(factors.contexts[at]) for at in sampled)
    if is_lower_bound:
        low, high = value / _MARKOV_FACTOR, possible
    else:
        # Rare large subtrees skew the estimate, so the interval runs from value / ratio to
        # value * ratio. The ratio is exp(spread) by its series, because the last digit of math.exp
        # can differ between machines.
        spread = 1.96 * math.sqrt(relative_variance)
        ratio = Fraction(1 + spread + spread * spread / 2)
        low, high = value / ratio, min(math.ceil(value * ratio), possible)
    value = min(value, Fraction(possible))
    bounds = round(value), max(math.floor(min(low, value)), seen), high
    middle, least, most = (bound - factors.surplus for bound in bounds)
    return Estimate(middle, least, most, is_exact, is_lower_bound)


def _most_concepts(cells: _core.Context) -> int:
    """Every intent but the bottom's is a subset of some row. The same goes for extents."""
    row_lengths, column_lengths = np.diff(cells.csr()[0]), cells.label_counts()
    longest, n_lines = min(
        (int(lengths.max(initial=0)), len(lengths)) for lengths in (row_lengths, column_lengths)
    )
    return min((n_lines << longest) + 1, 1 << min(cells.n_rows, cells.n_labels))


def count_if_few(cells: _core.Context, min_support: int) -> int | None:
    """The count, if the data is so small that counting is quicker than planning anything."""
    if cells.n_ones > 50 * _core.counting.SMALL_COUNT:
        return None
    return _core.counting.count_up_to(cells, min_support, _core.counting.SMALL_COUNT, 1, None)


def sample_trees(
    problem: Callable[[int], _core.counting.Problem],
    factors: Sequence[int],
    samples: int,
    budget: int | None,
    seed: int,
    threads: int,
) -> Iterator[_core.counting.Estimate]:
    """Sample the `problem` of each factor. They share the `budget` of work, if there is one."""
    for done, factor in enumerate(factors):
        share = None if budget is None else budget // (len(factors) - done)
        found = problem(factor).estimate(samples, share, (seed + factor) % 2**64, threads)
        if budget is not None:
            budget = max(budget - found.spent, 0)
        yield found
