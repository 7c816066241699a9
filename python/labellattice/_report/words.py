"""Numbers and users' names in sentences."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal

from markupsafe import Markup, escape

from .._counting import Estimate
from .._figures.style import shorten_name

# Unicode's isolates mark a name inside a sentence, so that the page can set it apart and keep
# right-to-left text from reordering its neighbours.
_OPEN, _CLOSE = "\u2068", "\u2069"


def display_name(name: str, length: int = 60) -> str:
    """A user's name on one line, with nothing that could steer the text around it."""
    return shorten_name(name, length) if name.strip() else repr(name[:length])


def mark_name(name: str) -> str:
    """A name in isolates, for a sentence that goes to `sentence_as_text` or `sentence_as_html`."""
    return f"{_OPEN}{display_name(name)}{_CLOSE}"


def sentence_as_text(sentence: str) -> str:
    """A sentence with marked names as ordinary text."""
    return sentence.replace(_OPEN, '"').replace(_CLOSE, '"')


def sentence_as_html(sentence: str) -> Markup:
    """A sentence with marked names as HTML."""
    text = escape(sentence)
    return text.replace(_OPEN, Markup('<bdi class="name">')).replace(_CLOSE, Markup("</bdi>"))


def name_list(names: Sequence[str], limit: int = 4) -> str:
    """The first few names, marked, and the number of the others."""
    parts = [mark_name(name) for name in names[:limit]]
    if len(names) > limit:
        parts.append(f"{len(names) - limit:,} more")
    if len(parts) < 2:
        return "".join(parts)
    return f"{', '.join(parts[:-1])} and {parts[-1]}"


def count_with_verb(number: int, one: str, several: str) -> str:
    """A number with the words that agree with it, such as "1 label is" or "2 labels are"."""
    return f"{number:,} {one if number == 1 else several}"


def percent(share: float) -> str:
    """A share that is never rounded to none or to all."""
    if 0 < share < 0.001:
        return "under 0.1%"
    if 0.999 < share < 1:
        return "over 99.9%"
    return f"{share:.0%}" if 0.1 <= share <= 0.99 or share in (0, 1) else f"{share:.1%}"


def concept_count(concepts: Estimate | None) -> str:
    """The number in full if it is exact and short, and otherwise what is known of it."""
    if concepts is None:
        return "too many to estimate"
    if concepts.is_exact and concepts.value < 10**15:
        return f"{concepts.value:,}"
    if concepts.is_lower_bound:
        return f"at least {rounded_estimate(concepts.low)}"
    return f"about {rounded_estimate(concepts.value)}"


def rounded_estimate(count: int) -> str:
    """An estimate to two digits. It may be too large for a float."""
    if count < 10**15:
        return f"{round(count, 2 - len(str(count))):,}"
    digits, exponent = f"{Decimal(count):.1e}".split("e+")
    return f"{digits} × 10{exponent.translate(str.maketrans('0123456789', '⁰¹²³⁴⁵⁶⁷⁸⁹'))}"
