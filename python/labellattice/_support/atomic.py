"""Writing files so that a failure leaves what was there."""

from __future__ import annotations

import contextlib
import os
import shutil
import signal
import threading
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from pathlib import Path
from typing import NamedTuple, TypeAlias

from .errors import InputError, named_error

PathLike: TypeAlias = "str | os.PathLike[str]"


class _File(NamedTuple):
    given: PathLike
    target: Path
    new: Path
    old: Path
    """Where the earlier file waits until all the new ones are in place."""


class _Batch:
    """Files that replace their targets together."""

    def __init__(self) -> None:
        self.files: list[_File] = []
        self._is_swapping = False

    def put_in_place(self) -> None:
        # No system renames several files at once. With all the old ones out of the way first, a
        # killed process may leave some missing, but never an old one beside a new one.
        if len(self.files) > 1:
            self._is_swapping = True
            for file in self.files:
                with _as_input_error(file.given), contextlib.suppress(FileNotFoundError):
                    file.target.replace(file.old)
        for file in self.files:
            with _as_input_error(file.given):
                file.new.replace(file.target)
        self._is_swapping = False

    def clean_up(self) -> None:
        """Undo an unfinished swap, and remove the hidden files. A signal may start this anew."""
        # If the undoing fails, the hidden files stay: they are the only copies.
        with contextlib.suppress(OSError):
            if self._is_swapping:
                for file in self.files:
                    if not file.new.exists():
                        file.target.replace(file.new)
                for file in self.files:
                    if file.old.exists():
                        file.old.replace(file.target)
                self._is_swapping = False
            for file in self.files:
                _remove(file.new)
                _remove(file.old)


_batch: ContextVar[_Batch] = ContextVar("batch")


@contextlib.contextmanager
def all_or_none() -> Iterator[_Batch]:
    """Hold back each `atomic_write` of the block, until the whole block has succeeded."""
    if (outer := _batch.get(None)) is not None:
        yield outer
        return
    batch = _Batch()
    with _before_termination(batch.clean_up):
        token = _batch.set(batch)
        try:
            yield batch
            batch.put_in_place()
        finally:
            _batch.reset(token)
            batch.clean_up()


@contextlib.contextmanager
def atomic_write(path: PathLike) -> Iterator[Path]:
    """Yield a temporary path. It replaces `path` if the block succeeds."""
    target = Path(os.path.realpath(Path(path).expanduser()))
    # Cut so that it fits wherever the real name does. With an ending of its own, what `kill -9`
    # leaves matches no "*.csv".
    hidden = f".{target.name[:50]}.{os.urandom(6).hex()}"
    file = _File(path, target, target.parent / f"{hidden}.new", target.parent / f"{hidden}.old")
    with all_or_none() as batch, _as_input_error(path):
        if target.exists() and not target.is_file():
            raise InputError(f"Cannot write {path}: it is not a regular file. Give a file name.")
        batch.files.append(file)
        try:
            file.new.touch(exist_ok=False)
            if target.exists():
                shutil.copymode(target, file.new)
            yield file.new
            with file.new.open("rb+") as written:
                os.fsync(written.fileno())
        except BaseException:
            _remove(file.new)
            batch.files.remove(file)
            raise


def _remove(path: Path) -> None:
    with contextlib.suppress(OSError):
        path.unlink()


@contextlib.contextmanager
def _as_input_error(path: PathLike) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise named_error(
            InputError,
            f"Cannot write {path}: {error.strerror or error}. "
            "Check that its folder exists, is writable and has room.",
        ) from error


@contextlib.contextmanager
def _before_termination(clean_up: Callable[[], None]) -> Iterator[None]:
    """Clean up before SIGTERM or SIGHUP ends the process. A program's own handler stays."""

    def terminate(number: int, _frame: object) -> None:
        clean_up()
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)
        # As the first process of a container, we are immune to the default action.
        os._exit(128 + number)

    may_handle = threading.current_thread() is threading.main_thread()
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    with contextlib.ExitStack() as stack:
        for number in numbers:
            if may_handle and signal.getsignal(number) == signal.SIG_DFL:
                stack.callback(signal.signal, number, signal.signal(number, terminate))
        yield
