"""What the name of a column says about it."""

from __future__ import annotations

import re

_PLAIN_LABEL_NAMES = re.compile(r"(tag|label)s?", re.I)
_LABEL_NAMES = re.compile(
    r"(.*[ _.-])?((tag|label|genre|keyword|topic|subject|theme|emotion)s?|categor(y|ies)|classes)"
    r"([ _.-]?(id|name|list)s?)?",
    re.I,
)
_KEY_NAMES = re.compile(r"(?i:(.*[ _.-])?id|index|idx)|.*[a-z](Id|ID)")
_NO_NAMES = re.compile(r"column_[0-9]+|Unnamed: [0-9]+")


def suggests_labels(name: str) -> bool:
    """Whether it is one that people give to a column of tags."""
    return _LABEL_NAMES.fullmatch(name) is not None


def is_named_labels(name: str) -> bool:
    """Whether it is just "label", "labels", "tag" or "tags"."""
    return _PLAIN_LABEL_NAMES.fullmatch(name) is not None


def may_run_on(name: str) -> bool:
    """Whether, as the last of a header, it stands for all the cells that are left in a line."""
    return suggests_labels(name) or name.lower() in ("items", "products", "basket")


def suggests_key(name: str) -> bool:
    """Whether it is one such as "movieId" or "image_id"."""
    return _KEY_NAMES.fullmatch(name) is not None


def is_unnamed(name: str) -> bool:
    """Whether we or pandas made it up, for a column that had none."""
    return _NO_NAMES.fullmatch(name) is not None
