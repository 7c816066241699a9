"""0/1 columns that were made by splitting text in the wrong places, as `get_dummies` may."""

from __future__ import annotations

from collections.abc import Sequence

from ..._support.wording import quote_names


def signs_of_a_bad_split(names: Sequence[str]) -> str | None:
    """What is wrong with the names of some label columns, and the remedy."""
    first_spelling: dict[str, str] = {}
    for name in names:
        if (twin := first_spelling.setdefault(name.strip(), name)) != name:
            return (
                f"the labels {quote_names([twin, name])} differ only in outer spaces. If they are "
                "one, strip the tags before making columns of them, or merge them with rename"
            )
    for left, right in ("[]", "{}", "()"):
        # Both halves must be there, since a name such as "a) tea" is sound.
        opened = next((n for n in names if left in n and right not in n), None)
        if opened and (closed := next((n for n in names if right in n and left not in n), None)):
            return (
                f"the labels {quote_names([opened, closed])} have unbalanced brackets. If their "
                "columns were made by splitting a column of tags, give that column instead"
            )
    return None
