"""The empty entropy triangle.

It is drawn on ordinary axes, so that it fits in any panel of a figure that a user has made.
"""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.patches import Polygon
from matplotlib.path import Path
from matplotlib.ticker import MaxNLocator

from .axes import new_axes
from .style import GREY, INK, PALE
from .triangle_points import triangle_xy

# Of a figure with one triangle, in inches.
WIDTH, HEIGHT = 6.2, 5.6

_ARMS = [Path([(x, y), (0.3 * x, 0.3 * y)]) for x, y in ((1, 0), (0, 1), (-1, 0), (0, -1))]

CROSSHAIR: dict[str, Any] = {
    "marker": Path.make_compound_path(Path.circle(radius=0.6), *_ARMS),
    "markersize": 17,
    "markerfacecolor": "none",
    "markeredgewidth": 1.3,
    "linestyle": "none",
    "zorder": 4,
}
"""The properties of `Axes.plot` that draw an aggregate."""


def outline(zoom: float, **style: Any) -> Polygon:
    """The border of the part that a zoom shows."""
    return Polygon(
        np.array([_xy_at(0, 0), _xy_at(1 / zoom, 0), _xy_at(0, 1 / zoom)]), fill=False, **style
    )


def triangle_axes(ax: Axes | None = None, zoom: float = 1.0) -> Axes:
    """Draw the triangle, or at a zoom of z the part at its bottom where ΔH ≥ 1 − 1/z."""
    ax = new_axes(WIDTH, HEIGHT) if ax is None else ax
    side = 1 / zoom
    ax.set(xlim=(-0.66 * side, 0.66 * side), ylim=(-0.11 * side, 1.0 * side), aspect="equal")
    ax.set_axis_off()
    ax.add_patch(outline(zoom, edgecolor=GREY, linewidth=0.8, zorder=1))
    _draw_scales(ax, side)

    towards = "towards " if zoom > 1 else ""
    corner = {"fontsize": 9.5, "fontweight": "bold", "ha": "center"}
    _annotate(ax, "ΔH\ndeterministic", _xy_at(0, 0), (0, -10), va="top", **corner)
    _annotate(ax, f"{towards}M\nredundant", _xy_at(side, 0), (10, 10), va="bottom", **corner)
    _annotate(ax, f"{towards}VI\nirredundant", _xy_at(0, side), (-10, 10), va="bottom", **corner)
    return ax


def _draw_scales(ax: Axes, side: float) -> None:
    """Each scale runs along one side, up to its own corner. A tick prolongs its grid line."""
    steps = np.asarray(MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(0, side))
    grid: list[Any] = []
    ticks: list[Any] = []
    length = 0.018 * side
    number = {"fontsize": 8, "color": INK}
    for step in steps[(steps > 0.05 * side) & (steps < 0.95 * side)]:
        left, right, top = _xy_at(0, step), _xy_at(step, 0), _xy_at(side - step, step)
        grid += [(left, right), (right, _xy_at(step, side - step)), (top, left)]
        ends = (
            _xy_at(-length, step + length),
            _xy_at(step, -length),
            _xy_at(side - step + length, step),
        )
        ticks += zip((left, right, top), ends, strict=True)
        text, rest = (f"{value:.8f}".rstrip("0") for value in (step, 1 - step))
        _annotate(ax, rest, ends[0], (-2, 0), ha="right", va="center", **number)
        _annotate(ax, text, ends[1], (1, -1), ha="left", va="top", **number)
        _annotate(ax, text, ends[2], (2, 1), ha="center", va="bottom", **number)
    ax.add_collection(LineCollection(grid, colors=PALE, linewidths=0.6, zorder=0))
    ax.add_collection(LineCollection(ticks, colors=GREY, linewidths=0.8, zorder=1))

    gap = 26 + 5 * max(-math.floor(math.log10(steps[1])), 1)
    title = {"fontsize": 9, "color": GREY, "ha": "center", "va": "center"}
    _annotate(ax, "ΔH →", _xy_at(0, side / 2), (-gap, -gap / 2), rotation=-60, **title)
    _annotate(ax, "M →", _xy_at(side / 2, 0), (gap, -gap / 2), rotation=60, **title)
    _annotate(ax, "← VI", _xy_at(side / 2, side / 2), (0, 25), **title)


def _xy_at(m: float, vi: float) -> tuple[float, float]:
    x, y = triangle_xy([1 - m - vi, m, vi])[0]
    return x, y


def _annotate(
    ax: Axes, text: str, xy: tuple[float, float], offset: tuple[float, float], **style: Any
) -> None:
    ax.annotate(text, xy, offset, textcoords="offset points", usetex=False, **style)
