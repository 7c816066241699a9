"""Writing files so that a failure leaves what was there."""

from __future__ import annotations

import contextlib
import os
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import TypeAlias

from .errors import InputError

PathLike: TypeAlias = "str | os.PathLike[str]"


@contextlib.contextmanager
def atomic_write(path: PathLike) -> Iterator[Path]:
    """Yield a temporary path with the same suffixes. It replaces `path` if the block succeeds."""
    target = Path(os.path.realpath(Path(path).expanduser()))
    # The name is cut from the left so that the temporary one fits wherever the real one does.
    temporary = target.parent / f".{os.urandom(6).hex()}-{target.name[-50:]}"
    try:
        if target.exists() and not target.is_file():
            raise InputError(f"Cannot write {path}: it is not a regular file. Give a file name.")
        temporary.touch(exist_ok=False)
        if target.exists():
            shutil.copymode(target, temporary)
        yield temporary
        with temporary.open("rb+") as written:
            os.fsync(written.fileno())
        temporary.replace(target)
    except OSError as error:
        raise InputError(
            f"Cannot write {path}: {error.strerror or error}. "
            "Check that its folder exists, is writable and has room."
        ) from error
    finally:
        with contextlib.suppress(OSError):
            temporary.unlink()
