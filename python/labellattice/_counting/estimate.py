"""An estimate of the number of concepts."""

from __future__ import annotations

import math
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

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

_PILOT_SAMPLES = 64
_DEFAULT_SAMPLES = 5000
_MAX_SAMPLES = 100_000_000
_MAX_DEFAULT_WORK = 100_000_000
"""Fewer samples than the default are taken if those would cost more work than this. One unit is
about the work of finding a cheap concept."""
_LEAST_PARTS = 30
"""The independent parts that a sample needs for its variance to be trusted."""
_MAX_RELATIVE_VARIANCE = 0.1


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
    """

    value: int
    low: int
    high: int
    is_exact: bool

    def _page(self) -> Page:
        if self.is_exact:
            exact = f"{self.value:,}" if self.value < 10**80 else format_count(self.value)
            return Page(f"{exact} concepts, counted exactly")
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

    The top of the tree is counted exactly, so a small lattice gets its exact count.

    Args:
        labels: Any label data.
        min_support: Only concepts with at least this many rows (an int), or this share of the
            rows (a float).
        samples: The paths to follow down the tree. Four times as many about halve the interval.
            By default 5,000, or fewer where each is slow.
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
    factors = factorise(context._cells, resolve_min_support(min_support, context.n_rows))
    seed, threads = resolve_seed(random_state), resolve_threads(n_jobs)
    if samples is not None and whole_number(samples, "samples", least=1) > _MAX_SAMPLES:
        raise TooLargeError(f"samples is {samples:,}, and the limit is {_MAX_SAMPLES:,}. Lower it.")

    value, seen, relative_variance, is_exact = Fraction(1), 1, 0.0, True
    for position, cells in enumerate(factors.contexts):
        if (count := count_if_few(cells, factors.min_support)) is not None:
            value, seen = value * count, seen * count
            continue
        found = sample_tree(factors.problem(position), samples, (seed + position) % 2**64, threads)
        value, seen = value * Fraction(found.concepts), seen * found.seen
        relative_variance += found.variance / max(found.concepts * found.concepts, 1)
        is_exact &= found.is_exact
    if relative_variance > _MAX_RELATIVE_VARIANCE:
        warn(
            "A few samples make up most of this estimate, so the count may lie far above its "
            "interval. Take more samples, or raise min_support."
        )
    # Rare large subtrees skew the estimate, so the interval runs from value / ratio to
    # value * ratio. The ratio is exp(spread) by its series, because the last digit of math.exp
    # can differ between machines.
    spread = 1.96 * math.sqrt(relative_variance)
    ratio = Fraction(1 + spread + spread * spread / 2)
    bounds = round(value), max(math.floor(value / ratio), seen), math.ceil(value * ratio)
    middle, low, high = (bound - factors.surplus for bound in bounds)
    return Estimate(middle, low, high, is_exact)


def count_if_few(cells: _core.Context, min_support: int) -> int | None:
    """The count, if the data is so small that counting is quicker than planning anything."""
    if cells.n_ones > 50 * _core.counting.SMALL_COUNT:
        return None
    return _core.counting.count_up_to(cells, min_support, _core.counting.SMALL_COUNT, 1, None)


def sample_tree(
    problem: _core.counting.Problem, samples: int | None, seed: int, threads: int
) -> _core.counting.Estimate:
    """Sample the tree, with enough independent parts for a variance."""
    if samples is None:
        # Another seed, so that the pilot's luck has no part in the estimate.
        pilot = problem.estimate(_PILOT_SAMPLES, seed ^ (2**64 - 1), threads)
        affordable = _PILOT_SAMPLES * _MAX_DEFAULT_WORK // max(pilot.spent, 1)
        samples = min(max(affordable, _PILOT_SAMPLES), _DEFAULT_SAMPLES)
    while True:
        found = problem.estimate(samples, seed, threads)
        if found.parts >= _LEAST_PARTS or found.is_whole_tree:
            return found
        samples *= 4
