"""Ends a search of the core that takes too long."""

from __future__ import annotations

import time
from collections.abc import Callable


def stop_after(
    seconds: float, tick: Callable[[], None] = lambda: None
) -> Callable[[int, int], None]:
    """A progress callback that calls `tick`, and times out after that much processor time."""
    deadline = time.process_time() + seconds

    def stop_at_deadline(_done: int, _total: int) -> None:
        tick()
        if time.process_time() > deadline:
            raise TimeoutError

    return stop_at_deadline
