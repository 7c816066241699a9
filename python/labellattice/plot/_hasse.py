"""The Hasse diagram."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.collections import LineCollection, PatchCollection
from matplotlib.patches import Circle, Patch, Wedge
from matplotlib.text import Text

from .._data.context import LabelData
from .._figures.axes import new_axes
from .._figures.hasse_layout import (
    LABEL_SIZE,
    LINE_HEIGHT,
    ROW_SIZE,
    TEXT_GAP,
    Diagram,
    legible_diagram,
    text_width,
)
from .._figures.style import BLUE, GREY, INK, plain_text_props

_POINTS_PER_INCH = 72
_MARGIN = 10.0
_NOTE_SIZE = 10.0
_KEY_RADIUS = 4.5
_KEY = (("meet-irreducible", True, False), ("join-irreducible", False, True))
_ROWS_KEY = "Below a node: the rows with exactly its labels"


def lattice(labels: LabelData, *, ax: Axes | None = None, max_concepts: int | None = None) -> Axes:
    """Draw the Hasse diagram of a lattice, or of any label data.

    Each label stands once, above its highest concept, and each row once, below its lowest. The
    upper half of a meet-irreducible node is blue and the lower half of a join-irreducible one is
    black. Nodes grow with their support. Of a lattice too large to read, the largest legible
    iceberg is drawn, and the figure says so. The colours still hold for the whole lattice, and rows
    below the iceberg are not shown. Rows stand as a count if they have no names, or number more
    than three.

    A diagram is legible with at most 100 concepts, 240 edges and 16 layers, if its widest layer
    fits 14 inches with its text, or a narrower figure would show the top alone. A node shows up to
    4 names of 28 characters, which are broken between words before any concept is dropped. Concepts
    of equal support enter together, so hundreds of equally frequent labels may draw as the top
    alone.

    Args:
        labels: A `Lattice`, or label data of any size.
        ax: The axes to fill. By default, a new figure of the size that the diagram needs. On
            axes of your own, the text scales with the diagram.
        max_concepts: Draw the largest iceberg with at most this many concepts, legible or not.
            The limit is 400. For more, use `Lattice.to_dot`.

    Examples:
        >>> ax = lattice([{"sea", "sun"}, {"sea", "sun", "wind"}, {"fog", "sea"}])
    """
    return draw(legible_diagram(labels, max_concepts), ax)


def draw(diagram: Diagram, ax: Axes | None = None) -> Axes:
    """Draw a diagram that is already laid out."""
    left, right, bottom, top = diagram.bounds
    middle = (left + right) / 2
    note = diagram.note.splitlines()
    key_widths = [text_width(text, ROW_SIZE) + 5 * _KEY_RADIUS for text, _, _ in _KEY]
    widths = [right - left, sum(key_widths), text_width(_ROWS_KEY, ROW_SIZE)]
    widths += [text_width(line, _NOTE_SIZE) for line in note]
    width = max(widths) + 2 * _MARGIN
    low = bottom - 4.5 * _MARGIN
    high = top + _MARGIN + len(note) * _NOTE_SIZE * LINE_HEIGHT
    if note:
        high += _MARGIN
    if ax is None:
        ax = new_axes(width / _POINTS_PER_INCH, (high - low) / _POINTS_PER_INCH)
    ax.set(xlim=(middle - width / 2, middle + width / 2), ylim=(low, high), aspect="equal")
    ax.set_axis_off()

    segments = list(diagram.xy[diagram.lattice.edges])
    ax.add_collection(LineCollection(segments, colors=GREY, linewidths=0.6, zorder=1))
    discs = []
    for node, (x, y) in zip(diagram.nodes, diagram.xy.tolist(), strict=True):
        mark = node.mark
        discs += _node_patches(x, y, mark.radius, mark.meet_irreducible, mark.join_irreducible)
        offset = mark.radius + TEXT_GAP
        _draw_text(ax, x, y + offset, node.labels, LABEL_SIZE, va="bottom", color=BLUE)
        _draw_text(ax, x, y - offset, node.rows, ROW_SIZE, va="top")
    _draw_text(ax, middle, top + _MARGIN, note, _NOTE_SIZE, va="bottom")

    x, y = middle - sum(key_widths) / 2 + 2 * _KEY_RADIUS, bottom - 2 * _MARGIN
    for (text, upper, lower), key_width in zip(_KEY, key_widths, strict=True):
        discs += _node_patches(x, y, _KEY_RADIUS, upper, lower)
        _draw_text(ax, x + 2 * _KEY_RADIUS, y, [text], ROW_SIZE, ha="left", va="center")
        x += key_width
    _draw_text(ax, middle, y - _MARGIN, [_ROWS_KEY], ROW_SIZE, va="top")
    ax.add_collection(PatchCollection(discs, match_original=True, zorder=3))
    return ax


def _node_patches(x: float, y: float, radius: float, upper: bool, lower: bool) -> list[Patch]:
    parts: list[Patch] = [Circle((x, y), radius, facecolor="white")]
    if upper:
        parts.append(Wedge((x, y), radius, 0, 180, facecolor=BLUE))
    if lower:
        parts.append(Wedge((x, y), radius, 180, 360, facecolor="black"))
    return [*parts, Circle((x, y), radius, fill=False, edgecolor=INK, linewidth=0.7)]


class _ScaledText(Text):
    """Text whose size is in data units, so that what does not collide never does at any size."""

    size_in_data: float

    def draw(self, renderer: RendererBase) -> None:
        (_, low), (_, high) = self.get_transform().transform([(0, 0), (0, self.size_in_data)])
        self.set_fontsize(abs(high - low) / renderer.points_to_pixels(1))
        super().draw(renderer)


def _draw_text(
    ax: Axes, x: float, y: float, lines: Sequence[str], size: float, **style: Any
) -> None:
    if not lines:
        return
    backing = {"boxstyle": "square,pad=0.08", "facecolor": "white", "alpha": 0.85, "linewidth": 0}
    style = {"ha": "center", "color": INK, "bbox": backing, **plain_text_props(), **style}
    text = _ScaledText(x, y, "\n".join(lines), fontsize=size, zorder=2, in_layout=False, **style)
    text.size_in_data = size
    ax.add_artist(text)
