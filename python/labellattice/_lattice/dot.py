"""The Hasse diagram in the DOT language."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .._support.display import printable
from .marks import Mark, marks

if TYPE_CHECKING:
    from .lattice import Lattice

# Graphviz reads backslash escapes and HTML entities in a quoted label.
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
_POINTS_PER_INCH = 72
_HEAD = """digraph lattice {
  graph [rankdir=BT, nodesep=0.7, ranksep=0.7, outputorder=edgesfirst];
  node [shape=circle, label="", fixedsize=true, style=filled, gradientangle=270];
  node [fontname=Helvetica, fontsize=9];
  edge [dir=none, color="#777777"];"""


def _node_statement(at: int, mark: Mark) -> str:
    upper = "#0072B2" if mark.meet_irreducible else "white"
    lower = "black" if mark.join_irreducible else "white"
    width = 2 * mark.radius / _POINTS_PER_INCH
    lines = [*mark.labels, *(f"({row})" for row in mark.rows)]
    text = "\\n".join(printable(line).translate(_ESCAPES) for line in lines)
    return f'  c{at} [width={width:.3f}, fillcolor="{upper};0.5:{lower}", xlabel="{text}"];'


def to_dot(lattice: Lattice) -> str:
    """Node `c7` is the concept at position 7, and edges lead from lower to upper."""
    nodes = [_node_statement(at, mark) for at, mark in enumerate(marks(lattice))]
    edges = [f"  c{lower} -> c{upper};" for lower, upper in lattice.edges.tolist()]
    return "\n".join([_HEAD, *nodes, *edges, "}\n"])
