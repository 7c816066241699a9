"""The exceptions and the warning of the package."""

from __future__ import annotations

import sys
import warnings
from types import FrameType
from typing import TypeVar

_Error = TypeVar("_Error", bound="LabelLatticeError")


class LabelLatticeError(Exception):
    """The base of every error that labellattice raises."""

    _names_file: bool = False
    """Whether the message starts with its file's name, so that no caller adds one again."""


class InputError(LabelLatticeError, ValueError):
    """The data or an option is wrong. The message names the place and the remedy."""


class TooLargeError(LabelLatticeError):
    """The input or the result is past a limit. The message names it and the way around it."""


class LabelLatticeWarning(UserWarning):
    """A result is right but needs care, or something could not be kept."""


def named_error(kind: type[_Error], message: str) -> _Error:
    """An error that names its file already."""
    error = kind(message)
    error._names_file = True
    return error


def warn(message: str, category: type[LabelLatticeWarning] = LabelLatticeWarning) -> None:
    """Issue a `LabelLatticeWarning` that points at the first caller outside the package."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] == "labellattice":
        frame = frame.f_back
        level += 1
    warnings.warn(message, category, stacklevel=level)
