"""Finds the labels that are one label, written in several ways."""

from __future__ import annotations

import re
import unicodedata

from .._data.context import Context

_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u2060\ufeff]")
_QUOTED = re.compile(r"""(["'])(.+)\1""")
# Only marks that join words. Those at an end tell ".net" from "net", and "A-" from "A".
_JOINT = re.compile(r"(?<=[^\W_])[\s_.,:/'\u2019\u2010-\u2015-]+(?=[^\W_])")


def plain_spelling(name: str) -> str:
    """Equal for "E-mail" and "email ", but not for "c" and "c++", or for "1.5" and "15"."""
    text = _INVISIBLE.sub("", unicodedata.normalize("NFC", name.casefold())).strip()
    text = quoted[2].strip() if (quoted := _QUOTED.fullmatch(text)) else text
    text = " ".join(text.rstrip(".,;").split())

    def joint(match: re.Match[str]) -> str:
        between_digits = text[match.start() - 1].isdigit() and text[match.end()].isdigit()
        return (match[0].replace(" ", "") or "_") if between_digits else ""

    return _JOINT.sub(joint, text).replace(" ", "") or name


def find_spellings(context: Context) -> list[list[int]]:
    """The columns of each such label, its best spelling first. Those with most to change lead."""
    names, counts = context.label_names, context.label_counts.tolist()
    alike: dict[str, list[int]] = {}
    for at, name in enumerate(names):
        alike.setdefault(plain_spelling(name), []).append(at)
    groups = [
        sorted(group, key=lambda at: (names[at] != names[at].strip(), -counts[at]))
        for group in alike.values()
        if len(group) > 1
    ]
    return sorted(groups, key=lambda group: -sum(counts[at] for at in group[1:]))
