"""Writes a figure to a file."""

from __future__ import annotations

import io
from pathlib import Path

import matplotlib as mpl
from matplotlib.axes import Axes

from .._support.atomic import PathLike, atomic_write
from .._support.errors import InputError
from .axes import root_figure

FIGURE_SUFFIXES = (".svg", ".png", ".pdf")


def check_figure_path(path: PathLike) -> None:
    """Refuse a file type that cannot be drawn, before the work for the figure is done."""
    if Path(path).suffix.lower() not in FIGURE_SUFFIXES:
        raise InputError(f"Cannot draw to {path}. End its name in .svg, .png or .pdf.")


def save(axes: Axes, path: PathLike) -> None:
    """Write the figure of `axes` to a file, and close it."""
    from matplotlib import pyplot

    check_figure_path(path)
    figure = root_figure(axes)
    # Drawn in memory, since a full disk makes Matplotlib's PDF writer fail with another error.
    content = io.BytesIO()
    try:
        with mpl.rc_context({"svg.fonttype": "none"}):
            figure.savefig(content, format=Path(path).suffix[1:], dpi=160, bbox_inches="tight")
    finally:
        pyplot.close(figure)
    with atomic_write(path) as temporary:
        temporary.write_bytes(content.getvalue())
