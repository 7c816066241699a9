"""How all figures look: their colours and users' text."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from typing import Any

import matplotlib as mpl
from matplotlib import font_manager
from rich.cells import cell_len, set_cell_size

from .._support.display import printable
from .._support.errors import TooLargeError
from .._support.options import whole_number

# Okabe and Ito's palette, which colour-blind readers can tell apart.
BLUE, ORANGE, GREEN, VERMILION = "#0072B2", "#E69F00", "#009E73", "#D55E00"
PURPLE, SKY, INK = "#CC79A7", "#56B4E9", "#222222"
GREY, PALE = "#777777", "#DDDDDD"
COLOURS = (BLUE, VERMILION, GREEN, ORANGE, PURPLE, SKY, INK)

_FALLBACK_FONTS = (
    "Noto Sans CJK SC",
    "Noto Sans CJK JP",
    "PingFang SC",
    "Microsoft YaHei",
    "Noto Sans Arabic",
    "Noto Sans Devanagari",
    "Noto Sans Thai",
    "Arial Unicode MS",
)


def shorten_name(name: str, length: int = 28) -> str:
    """A user's name on one line of at most `length` letters. A Chinese character counts twice.

    The middle is cut, because long names often share their start and differ at their end.
    """
    name = printable(name)
    if cell_len(name) <= length:
        return name
    tail = (length - 1) // 3
    start, end = set_cell_size(name, length - 1 - tail), set_cell_size(name[::-1], tail)[::-1]
    return f"{start.rstrip()}…{end.lstrip()}"


@cache
def _installed_fallbacks() -> list[str]:
    installed = {font.name for font in font_manager.fontManager.ttflist}
    return [name for name in _FALLBACK_FONTS if name in installed]


def plain_text_props() -> dict[str, Any]:
    """Text properties for users' names: "$" starts no mathematics, and any script finds a font."""
    fonts = [*mpl.rcParams["font.family"], *_installed_fallbacks()]
    return {"parse_math": False, "usetex": False, "fontfamily": fonts}


def longest_name_inches(names: Iterable[str]) -> float:
    """About the width of the longest of the names in 8-point type."""
    return 0.068 * max(map(cell_len, names), default=0)


def checked_count(value: object, name: str, limit: int) -> int:
    """An option that says how many things a figure shows."""
    count = whole_number(value, name, least=1)
    if count > limit:
        raise TooLargeError(f"{name} is {count:,}, and a figure has room for {limit:,}. Lower it.")
    return count
