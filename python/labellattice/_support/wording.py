"""Phrases that many messages share."""

from __future__ import annotations

import difflib
from collections.abc import Iterable


def count_with_noun(number: int, noun: str) -> str:
    """A number with its noun, such as "1 row" or "1,200 rows"."""
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def quote_names(names: Iterable[object], limit: int = 8) -> str:
    """The first few names in quotes, for a message."""
    texts = [f'"{name}"' for name in names]
    more = f" and {len(texts) - limit:,} more" if len(texts) > limit else ""
    return ", ".join(texts[:limit]) + more


def nearest_names(name: str, names: Iterable[str]) -> str:
    """A sentence that offers the names most like a misspelt one."""
    by_folded = {known.casefold(): known for known in names}
    if not by_folded:
        return "There are none."
    close = difflib.get_close_matches(name.casefold(), by_folded, n=3, cutoff=0.5)
    if close:
        return f"The nearest names are {quote_names(by_folded[match] for match in close)}."
    return f"The names are {quote_names(by_folded.values())}."


def in_bits(information: float) -> str:
    """An amount of information to two digits, with its unit."""
    number = f"{information:.2g}"
    return "1 bit" if number == "1" else f"{number} bits"
