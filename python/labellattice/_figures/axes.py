"""Matplotlib's figures and axes. They are slow to import, and the report needs neither."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .style import plain_text_props


def new_figure(width: float, height: float) -> Figure:
    """A new pyplot figure whose size is in inches."""
    from matplotlib import pyplot

    return pyplot.figure(figsize=(width, height), layout="constrained")


def new_axes(width: float, height: float, **subplot: Any) -> Axes:
    """The only axes of a `new_figure`."""
    axes: Axes = new_figure(width, height).add_subplot(**subplot)
    return axes


def add_plain_legend(ax: Axes, keys: Sequence[Artist], names: Sequence[str], **place: Any) -> None:
    """A legend that shows users' names as they are."""
    # Matplotlib leaves out a name that starts with "_", so the names are set afterwards.
    legend = ax.legend(keys, ["-"] * len(keys), frameon=False, fontsize=8, **place)
    for text, name in zip(legend.get_texts(), names, strict=True):
        text.set(text=name, **plain_text_props())


def root_figure(axes: Axes) -> Figure:
    """The whole figure of `axes`, which may lie in a subfigure."""
    # `get_figure(root=True)` needs Matplotlib 3.10.
    figure = axes.figure.canvas.figure
    assert isinstance(figure, Figure)
    return figure
