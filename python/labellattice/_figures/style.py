"""How all figures look: their colours, users' text and axes."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import matplotlib as mpl
from matplotlib import font_manager
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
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


def add_plain_legend(ax: Axes, keys: Sequence[Artist], names: Sequence[str], **place: Any) -> None:
    """A legend that shows users' names as they are."""
    # Matplotlib leaves out a name that starts with "_", so the names are set afterwards.
    legend = ax.legend(keys, ["-"] * len(keys), frameon=False, fontsize=8, **place)
    for text, name in zip(legend.get_texts(), names, strict=True):
        text.set(text=name, **plain_text_props())


def new_figure(width: float, height: float) -> Figure:
    """A new pyplot figure whose size is in inches."""
    from matplotlib import pyplot

    return pyplot.figure(figsize=(width, height), layout="constrained")


def new_axes(width: float, height: float, **subplot: Any) -> Axes:
    """The only axes of a `new_figure`."""
    axes: Axes = new_figure(width, height).add_subplot(**subplot)
    return axes


def longest_name_inches(names: Iterable[str]) -> float:
    """About the width of the longest of the names in 8-point type."""
    return 0.068 * max(map(cell_len, names), default=0)


def checked_count(value: object, name: str, limit: int) -> int:
    """An option that says how many things a figure shows."""
    count = whole_number(value, name, least=1)
    if count > limit:
        raise TooLargeError(f"{name} is {count:,}, and a figure has room for {limit:,}. Lower it.")
    return count


def root_figure(axes: Axes) -> Figure:
    """The whole figure of `axes`, which may lie in a subfigure."""
    # `get_figure(root=True)` needs Matplotlib 3.10.
    figure = axes.figure.canvas.figure
    assert isinstance(figure, Figure)
    return figure
