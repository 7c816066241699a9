"""What commands print: results on standard output, everything else on standard error."""

from __future__ import annotations

import contextlib
import errno
import io
import json
import math
import sys
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from .._support.display import printable
from .._support.errors import InputError

if TYPE_CHECKING:
    import polars as pl

JSON_VERSION = 1

_LINES_AT_ONCE = 1000
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def use_utf8() -> None:
    """Print UTF-8 whatever the locale, which on Windows gives a redirect a narrow code page."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


@contextlib.contextmanager
def checked_output() -> Iterator[None]:
    """Make a full disk an `InputError`, and stop quietly if the reader of a pipe has left."""
    try:
        try:
            yield
        finally:
            # Left to Python's exit, a failure would be a traceback.
            if sys.stdout is not None:
                sys.stdout.flush()
    except OSError as error:
        if error.errno not in (*_NO_ROOM, errno.EPIPE):
            raise
        # This drops what is still in the buffer, so that it does not fail again at exit.
        with contextlib.suppress(OSError):
            sys.stdout.close()
        if error.errno == errno.EPIPE:
            sys.exit(1)
        raise InputError(
            f"Cannot write {error.filename or 'the output'}: {error.strerror}. "
            "Make room on its disk, or send it elsewhere."
        ) from error


def tell(message: str) -> None:
    """Print a message on standard error."""
    print("\n".join(map(printable, message.split("\n"))), file=sys.stderr)


def _json_value(value: Any) -> Any:
    if hasattr(value, "to_dicts"):
        value = value.to_dicts()
    elif hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {key: _json_value(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_json_value(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def print_json(result: Mapping[str, Any]) -> None:
    """Print one versioned JSON object. Tables become lists of objects, and NaN becomes null."""
    print(f'{{\n  "format_version": {JSON_VERSION}', end="")
    for name, value in result.items():
        print(f",\n  {json.dumps(name)}: ", end="")
        if hasattr(value, "iter_slices") and not value.is_empty():
            _print_table(value)
        else:
            print(_field_text(value), end="")
    print("\n}")


def _field_text(value: object) -> str:
    return json.dumps(_json_value(value), indent=2).replace("\n", "\n  ")


def _print_table(table: pl.DataFrame) -> None:
    """Some lines at a time: as Python objects they take many times the memory of the table."""
    for at, lines in enumerate(table.iter_slices(_LINES_AT_ONCE)):
        objects = _field_text(lines).removeprefix("[").removesuffix("\n  ]")
        print("," if at else "[", objects, sep="", end="")
    print("\n  ]", end="")
