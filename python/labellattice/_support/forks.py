"""Polars in a forked child, which inherits its thread pools but none of their threads."""

from __future__ import annotations

import os
import re
import sys

from .errors import LabelLatticeError

# Polars names the threads of its pools so. Only Linux, where fork is the default, lists them.
_POOL_THREAD = re.compile(rb"polars-[0-9]|async-executor")
_THREADS = "/proc/self/task"

_had_threads_at_fork = False
_has_lost_threads = False


def polars_can_run() -> bool:
    return not _has_lost_threads


def check_polars_can_run() -> None:
    """Call this before work with Polars, which would wait for ever for the threads it has lost."""
    if _has_lost_threads:
        raise LabelLatticeError(
            "This needs Polars, which hangs in a process that was forked after Polars had run. "
            'Start the processes with multiprocessing.get_context("spawn") or "forkserver", or '
            "use threads or joblib."
        )


def _is_pool_thread(thread: str) -> bool:
    try:
        with open(f"{_THREADS}/{thread}/comm", "rb") as name:
            return _POOL_THREAD.match(name.read()) is not None
    except OSError:  # It has just ended.
        return False


def _before_fork() -> None:
    global _had_threads_at_fork
    _had_threads_at_fork = "polars" in sys.modules and any(
        map(_is_pool_thread, os.listdir(_THREADS))
    )


def _in_child() -> None:
    global _has_lost_threads
    _has_lost_threads |= _had_threads_at_fork


if sys.platform == "linux" and os.path.isdir(_THREADS):
    os.register_at_fork(before=_before_fork, after_in_child=_in_child)
