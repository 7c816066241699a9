"""Chooses the largest legible iceberg and places its nodes. Lengths are in points, y points up."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path
from numpy.typing import NDArray

from .. import _core
from .._data.context import LabelData, Names, as_context
from .._lattice.lattice import Lattice, fitting_support
from .._lattice.marks import Mark, marks
from .._support.errors import InputError
from .._support.wording import count_with_noun
from .style import checked_count, plain_text_props, shorten_name

LABEL_SIZE, ROW_SIZE = 9.0, 7.5
LINE_HEIGHT = 1.25
TEXT_GAP = 2.5
"""From the rim of a node to its text."""

# A legible diagram fills about a screen, or a page on its side.
LEGIBLE_CONCEPTS = 100
_LEGIBLE_EDGES = 240
_LEGIBLE_LAYERS = 16
_LEGIBLE_WIDTH = 1000.0
MOST_DRAWN = 400
_MAX_LINES = 4
_WRAPPED_LETTERS = 10
_PADDING = 9.0
_LEAST_LAYER_GAP = 58.0


class Node(NamedTuple):
    """A mark with its lines of text as drawn, and the room that it takes around its centre."""

    mark: Mark
    labels: Names
    rows: Names
    width: float
    above: float
    below: float


@dataclass(frozen=True)
class Diagram:
    """A lattice ready to draw. `nodes` and `xy` are in its order, and its `edges` are straight.

    Attributes:
        note: The sentence that says that this is an iceberg, or "" for a whole lattice.
    """

    lattice: Lattice
    nodes: list[Node]
    xy: NDArray[np.float64]
    note: str

    @property
    def bounds(self) -> tuple[float, float, float, float]:
        """The left, right, bottom and top of the nodes with their text."""
        x, y = self.xy.T
        width, above, below = np.array([(n.width, n.above, n.below) for n in self.nodes]).T
        return (x - width / 2).min(), (x + width / 2).max(), (y - below).min(), (y + above).max()


def legible_diagram(
    labels: LabelData, max_concepts: int | None = None, *, min_support: int = 0
) -> Diagram:
    """The diagram of a `Lattice` or of any label data, cut to an iceberg if it is too large.

    It never searches past the concepts that it could draw. With `max_concepts`, that number
    alone decides what is too large.
    """
    given = labels if isinstance(labels, Lattice) else None
    context = as_context(labels)
    min_support_asked = min_support if given is None else given.min_support
    if min_support_asked > context.n_rows:
        raise InputError("The iceberg has no concepts to draw. Lower min_support.")
    limit = LEGIBLE_CONCEPTS
    if max_concepts is not None:
        limit = checked_count(max_concepts, "max_concepts", MOST_DRAWN)
    lattice = Lattice(context, fitting_support(context, min_support_asked, limit))
    node_marks = marks(lattice)
    unwrapped = [_measure_node(mark, _text_lines(mark.labels)) for mark in node_marks]
    wrapped = [_measure_node(mark, _wrap_names(_text_lines(mark.labels))) for mark in node_marks]
    levels = np.zeros(len(node_marks), dtype=np.int64)
    for lower, upper in lattice.edges.tolist():
        levels[lower] = max(levels[lower], levels[upper] + 1)

    # Each iceberg is a prefix of the concepts, whose marks and levels stay as they are. Try them
    # from the largest down. One ends wherever the support drops.
    supports = lattice._supports()
    sizes = (np.flatnonzero(np.diff(supports, append=-1)) + 1).tolist()
    for size in reversed(sizes):
        edges = lattice.edges[lattice.edges[:, 0] < size]
        for nodes in unwrapped, wrapped:
            layer_widths = np.bincount(levels[:size], [node.width for node in nodes[:size]])
            if layer_widths.max() <= _LEGIBLE_WIDTH:
                break
        small = len(edges) <= _LEGIBLE_EDGES and len(layer_widths) <= _LEGIBLE_LAYERS
        # The two smallest are tried even if too wide, which still says more than the top alone.
        if max_concepts or size in sizes[:2] or (small and layer_widths.max() <= _LEGIBLE_WIDTH):
            xy, clear = _place_nodes(nodes[:size], levels[:size], edges, layer_widths.max())
            if clear or max_concepts:
                break
    if size < len(lattice):
        lattice = Lattice(context, int(supports[size - 1]))
    return Diagram(lattice, nodes[:size], xy, _iceberg_note(lattice, given, min_support_asked))


def _iceberg_note(drawn: Lattice, given: Lattice | None, min_support_asked: int) -> str:
    if drawn.bottom is not None:
        return ""
    rows = count_with_noun(drawn[-1].support, "row")
    shown = f"the {count_with_noun(len(drawn), 'concept')} with at least {rows}"
    if drawn.min_support == min_support_asked:
        return f"Iceberg: {shown}."
    whole = "The lattice"
    if given is not None and given.bottom is not None:
        whole = f"The lattice of {len(given):,} concepts"
    return f"{whole} is too large to read.\nThis is its iceberg: {shown}."


def _text_lines(names: Names) -> Names:
    if len(names) > _MAX_LINES:
        names = (*names[: _MAX_LINES - 1], f"and {len(names) - _MAX_LINES + 1:,} more")
    return tuple(map(shorten_name, names))


def _wrap_names(names: Names) -> Names:
    """A lone name broken between its words. Commas keep several names from reading as one."""
    if len(names) != 1:
        return (*(f"{name}," for name in names[:-1]), *names[-1:])
    lines = [""]
    for word in re.findall(r"[^-_/ ]+[-_/ ]*|[-_/ ]+", names[0]):
        if lines[-1] and len(lines[-1] + word.rstrip()) > _WRAPPED_LETTERS:
            lines.append("")
        lines[-1] += word
    return tuple(line.rstrip() for line in lines)


def text_width(text: str, size: float) -> float:
    """The width of one line of text, in the unit of the font size."""
    font = FontProperties(family=plain_text_props()["fontfamily"], size=size)
    return text_to_path.get_text_width_height_descent(text, font, ismath=False)[0]


def _measure_node(mark: Mark, labels: Names) -> Node:
    rows = _text_lines(mark.rows)
    widths = [text_width(line, LABEL_SIZE) for line in labels]
    widths += [text_width(line, ROW_SIZE) for line in rows]
    return Node(
        mark,
        labels,
        rows,
        width=max([2 * mark.radius + _PADDING, *widths]) + _PADDING,
        above=mark.radius + TEXT_GAP + len(labels) * LABEL_SIZE * LINE_HEIGHT,
        below=mark.radius + TEXT_GAP + len(rows) * ROW_SIZE * LINE_HEIGHT,
    )


def _place_nodes(
    nodes: list[Node], levels: NDArray[np.int64], edges: NDArray[np.int64], widest: float
) -> tuple[NDArray[np.float64], bool]:
    """The centre of each node, and whether no edge touches an unrelated node."""
    above, below = np.zeros((2, levels.max() + 1))
    np.maximum.at(above, levels, [node.above for node in nodes])
    np.maximum.at(below, levels, [node.below for node in nodes])
    width = max(widest, min(1.6 * widest, _LEGIBLE_WIDTH))
    # In a wide diagram the layers move apart, or edges would run flat through their neighbours.
    least = max(_LEAST_LAYER_GAP, width / max(len(above) + 1, 6))
    gaps = np.maximum(below[:-1] + above[1:] + 2 * _PADDING, least)
    y = -np.concatenate([[0], np.cumsum(gaps)])[levels]
    discs = [(height, n.mark.radius, n.width) for height, n in zip(y.tolist(), nodes, strict=True)]
    x, clear = _core.lattice.layout(discs, edges.tolist(), width)
    return np.column_stack([x, y]), clear
