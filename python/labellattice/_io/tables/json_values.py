"""From JSON text to Python objects."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from ..._support.errors import InputError, TooLargeError

MAX_DEPTH = 100

_START = re.compile(r"\S")


def too_deep_error() -> TooLargeError:
    return TooLargeError(
        f"it nests lists and objects over {MAX_DEPTH} deep, which is the limit. Flatten them."
    )


def parse_values(text: str, **hooks: Callable[[Any], Any]) -> list[tuple[int, Any]]:
    """Each value at the top of the text, with its line: one for a document, or one a record."""
    decoder = json.JSONDecoder(parse_constant=lambda _: None, **hooks)  # type: ignore[arg-type]
    try:
        values = list(_values(text, decoder))
    except RecursionError:
        raise too_deep_error() from None
    except json.JSONDecodeError as error:
        # A record that is cut short is noticed only on the next line, or past the last.
        line = min(error.lineno, text.rstrip().count("\n") + 1)
        raise InputError(
            f"line {line}: this is not JSON ({error.msg}). Correct it; if this is the last line, "
            "the file may be cut short."
        ) from None
    except ValueError as error:
        raise InputError(
            f"a number in it cannot be read ({error!s:.60}). Put it in quotes."
        ) from None
    if not values:
        raise InputError("it has nothing but white space. Save or download it again.")
    return values


def _values(text: str, decoder: json.JSONDecoder) -> Iterator[tuple[int, Any]]:
    line, counted, end = 1, 0, 0
    while start := _START.search(text, end):
        line, counted = line + text.count("\n", counted, start.start()), start.start()
        value, end = decoder.raw_decode(text, start.start())
        yield line, value
