"""The progress of a count, against an estimate of its end."""

from __future__ import annotations

import time
from typing import Self

from .. import _core
from .._support.errors import TooLargeError, warn
from .._support.progress import ProgressBar, duration
from .estimate import WORK_PER_SECOND, format_count, sample_trees
from .factors import Factors

# When to estimate, in seconds from the start, and for about how many seconds at most.
_ESTIMATES = ((1.0, 0.25), (20.0, 2.0), (600.0, 15.0))
_SAMPLES_PER_SECOND = 1000
_ESTIMATE_WITHOUT_BAR_SECONDS = 5.0
_LONG_SECONDS = 6 * 3600


class Forecast:
    """A progress bar to be called with the concepts found so far, summed over the factors.

    Without a terminal it draws nothing, but still warns of a very long count, unless `progress`
    is False.
    """

    def __init__(
        self, factors: Factors, threads: int, progress: bool | None, *, already_found: int = 0
    ) -> None:
        self._bar = ProgressBar(progress, "Counting")
        self._factors, self._threads, self._already_found = factors, threads, already_found
        self._started = time.monotonic()
        self._schedule = list(_ESTIMATES) if self._bar.enabled else []
        if progress is None and not self._bar.enabled:
            self._schedule = [(_ESTIMATE_WITHOUT_BAR_SECONDS, _ESTIMATES[0][1])]
        self._total = 0.0
        self._is_lower_bound = False
        self._has_warned = False

    def __enter__(self) -> Self:
        self._bar.__enter__()
        return self

    def __exit__(self, *exception: object) -> None:
        self._bar.__exit__(*exception)

    def __call__(self, found: int) -> None:
        elapsed = time.monotonic() - self._started
        status = f"{found:,} concepts"
        if self._already_found < found < self._total:
            left = elapsed * (self._total - found) / (found - self._already_found)
            about = "more than" if self._is_lower_bound else "about"
            total = format_count(self._total)
            status = f"{found:,} of {about} {total}, {about} {duration(left)} left"
            if left > _LONG_SECONDS and not self._has_warned:
                self._has_warned = True
                tell = self._bar.say if self._bar.enabled else warn
                tell(
                    f"There are {about} {total} concepts, and counting them would "
                    f"take {about} {duration(left)}. For a quick answer use --estimate "
                    "(estimate_concepts), or count the frequent ones with --min-support "
                    "(min_support)."
                )
        self._bar(found, self._total if found < self._total else 0, status)
        # Last, because the bar stands still while this runs.
        if self._schedule and elapsed >= self._schedule[0][0]:
            self._total = self._estimate(self._schedule.pop(0)[1])

    def _estimate(self, seconds: float) -> float:
        samples, budget = int(seconds * _SAMPLES_PER_SECOND), int(seconds * WORK_PER_SECOND)
        factors = range(len(self._factors.contexts))
        try:
            estimates = list(
                sample_trees(self._factors.problem, factors, samples, budget, 0, self._threads)
            )
        except TooLargeError:
            self._is_lower_bound = True
            return _core.counting.MAX_ESTIMATE
        self._is_lower_bound = any(found.is_lower_bound for found in estimates)
        return sum(found.concepts for found in estimates)
