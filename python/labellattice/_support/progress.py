"""The progress bar, on standard error."""

from __future__ import annotations

import sys
import time
from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:
    from rich.progress import Progress

_QUIET_SECONDS = 1.0
_REDRAW_SECONDS = 0.1


def _in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


def duration(seconds: float) -> str:
    """A time such as "3 minutes", in the largest unit that gives at least 2."""
    for unit, length in (("years", 31_557_600), ("days", 86_400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * length:
            amount = seconds / length
            return f"{amount:,.0f} {unit}" if amount < 1e6 else f"{amount:.0e} {unit}"
    return f"{max(seconds, 1):.0f} s"


class ProgressBar:
    """A context manager to be called with `(done, total)`; a total of 0 is an unknown one.

    With `progress=None` it shows on a terminal or in a notebook once the work has lasted a second.
    """

    def __init__(self, progress: bool | None, description: str) -> None:
        watched = _in_notebook() or (sys.stderr is not None and sys.stderr.isatty())
        self.enabled = watched if progress is None else bool(progress)
        self._description = description
        self._started = time.monotonic()
        self._next_draw = self._started + (0 if progress else _QUIET_SECONDS)
        self._bar: Progress | None = None

    def __enter__(self) -> Self:
        self(0, 0)
        return self

    def __exit__(self, *exception: object) -> None:
        if self._bar is not None:
            self._bar.stop()

    def __call__(self, done: float, total: float, status: str | None = None) -> None:
        """Redraw. Without a `status`, show the count and the time left at the pace so far."""
        now = time.monotonic()
        if not self.enabled or now < self._next_draw:
            return
        self._next_draw = now + _REDRAW_SECONDS
        if status is None:
            status = f"{done:,.0f}" if done else ""
            if 0 < done < total:
                left = (now - self._started) * (total - done) / done
                status += f" of {total:,.0f}, about {duration(left)} left"
        bar = self._start_bar()
        bar.update(bar.task_ids[0], completed=done, total=total or None, status=status)
        bar.refresh()

    def say(self, message: str) -> None:
        """Print a line that stays, above the bar."""
        if self.enabled:
            self._start_bar().console.print(message, markup=False, highlight=False, soft_wrap=True)

    def _start_bar(self) -> Progress:
        if self._bar is None:
            from rich.console import Console
            from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

            console = Console(stderr=True)
            self._bar = Progress(
                TextColumn("{task.description}", markup=False),
                BarColumn(bar_width=20),
                TimeElapsedColumn(),
                TextColumn("{task.fields[status]}", markup=False),
                console=console,
                auto_refresh=False,
                transient=console.is_terminal or console.is_jupyter,
                redirect_stdout=False,
                redirect_stderr=False,
            )
            self._bar.add_task(self._description, total=None, status="")
            self._bar.tasks[0].start_time = self._started
            self._bar.start()
        return self._bar
