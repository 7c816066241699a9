"""Warns of the files that an earlier split left beside those of a new one."""

from __future__ import annotations

import re
from pathlib import Path

from .._support.errors import warn
from .._support.wording import quote_names

_ANY_PART = "train|val|validation|dev|test|(fold|part)[0-9]+(-train|-val)?"


def warn_of_earlier_parts(paths: list[Path], first_name: str) -> None:
    """A split into fewer parts, or under other names, replaces only some of an earlier one."""
    start, _, end = paths[0].name.rpartition(f"-{first_name}.")
    pattern = rf"{re.escape(start)}-({_ANY_PART})\.{re.escape(end)}"
    _warn_of_others(paths[0].parent, pattern, paths)


def warn_of_earlier_lists(paths: list[Path], *, are_folds: bool) -> None:
    """The same for YOLO, whose parts are lists of images and whose folds are folders."""
    written = [path.parent for path in paths] if are_folds else paths
    _warn_of_others(written[0].parent, rf"({_ANY_PART})\.txt|fold[0-9]+", written)


def _warn_of_others(folder: Path, pattern: str, written: list[Path]) -> None:
    found = (path for path in folder.glob("*") if re.fullmatch(pattern, path.name))
    if earlier := sorted(set(found) - set(written)):
        warn(
            f"Not of this split, and so likely to share rows with its parts: "
            f"{quote_names(earlier)}. Remove what an earlier split left."
        )
