"""The drawing of a chain plan."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from matplotlib.axes import Axes
from matplotlib.patches import FancyArrowPatch

from .._figures.axes import new_axes
from .._figures.style import (
    BLUE,
    GREY,
    INK,
    VERMILION,
    checked_count,
    plain_text_props,
    shorten_name,
)
from .._support.errors import InputError
from .._support.wording import in_bits

if TYPE_CHECKING:
    from ..classifiers import ChainPlan

_MAX_LABELS = 1000
_LABELS_PER_COLUMN = 20
_ROW_INCHES = 0.36
_COLUMN_INCHES = 2.7
# Where a column's dots stand, as a share of its width. Extra links curve into the space before.
_DOT = 0.2


def chain_plan(plan: ChainPlan, *, ax: Axes | None = None, max_labels: int = 60) -> Axes:
    """Draw the labels of a plan in order, top to bottom and then left to right, with their links.

    Args:
        plan: What `classifiers.plan_chain` returns.
        ax: The axes to draw on.
        max_labels: Draw only this many labels, from the start of the order; at most 1,000.

    Examples:
        >>> import labellattice as ll
        >>> tags = [{"sea", "sun"}, {"sea", "sun", "wind"}, {"fog"}, {"fog", "wind"}]
        >>> chain_plan(ll.classifiers.plan_chain(tags)).get_title(loc="left")
        'Chain plan'
    """
    from ..classifiers import ChainPlan

    if not isinstance(plan, ChainPlan):
        raise InputError("This figure draws a result of classifiers.plan_chain(labels).")
    shown = plan.order[: checked_count(max_labels, "max_labels", _MAX_LABELS)]
    n_columns = math.ceil(len(shown) / _LABELS_PER_COLUMN)
    n_rows = math.ceil(len(shown) / n_columns)
    position = {label: (at // n_rows + _DOT, at % n_rows) for at, label in enumerate(shown)}
    ax = ax or new_axes(max(_COLUMN_INCHES * n_columns, 3.4), _ROW_INCHES * n_rows + 1.1)

    linked = {label for path in plan.paths if len(path) > 1 for label in path}
    for label, (x, y) in position.items():
        ax.plot(x, y, "o", color=BLUE, markerfacecolor=BLUE if label in linked else "white")
        name = shorten_name(plan.label_names[label], 24)
        ax.text(x + 0.05, y, name, va="center", fontsize=9, color=INK, **plain_text_props())

    links = [link for link in plan._links if link.parent in position]
    for parent, label, kind, bits in links:
        x, y = position[parent]
        if kind == "extra":
            if label in position:
                _draw_extra_link(ax, position[parent], position[label], plan.label_names[parent])
            continue
        # A link to the next column leaves at the foot of this one and enters at the head of that.
        _draw_arrow(ax, (x, y), (x, y + 1), BLUE)
        if label in position and position[label][0] != x:
            _draw_arrow(ax, (x + 1, -1), position[label], BLUE)
        if bits is not None:
            ax.text(x + 0.05, y + 0.5, in_bits(bits), va="center", fontsize=7, color=GREY)

    keys = []
    if any(label not in linked for label in shown):
        keys.append("Hollow: binary relevance.")
    if any(link.kind == "extra" for link in links):
        keys.append("Dashed: an extra link.")
    title = "Chain plan"
    if len(shown) < len(plan.order):
        title += f": the first {len(shown):,} of {len(plan.order):,} labels"
    ax.set_title(title, loc="left", fontsize=11)
    ax.text(0, 0, " ".join(keys), transform=ax.transAxes, va="top", fontsize=8, color=GREY)
    ax.set(xlim=(0, n_columns), ylim=(n_rows, -1))
    ax.set_axis_off()
    return ax


def _draw_arrow(
    ax: Axes, start: tuple[float, float], end: tuple[float, float], colour: str, bend: float = 0
) -> None:
    arrow = FancyArrowPatch(
        start,
        end,
        arrowstyle="-|>",
        connectionstyle=f"arc3,rad={bend}",
        linestyle="--" if bend else "-",
        mutation_scale=9,
        color=colour,
        shrinkA=4,
        shrinkB=4,
    )
    ax.add_patch(arrow)


def _draw_extra_link(
    ax: Axes, start: tuple[float, int], end: tuple[float, int], parent: str
) -> None:
    """An arc within a column. From another column it would cross names, so it is written out."""
    if start[0] == end[0]:
        span = end[1] - start[1]
        _draw_arrow(ax, start, end, VERMILION, bend=(0.9 + 1.7 * span / _LABELS_PER_COLUMN) / span)
    else:
        text = f"also sees {shorten_name(parent, 14)}"
        x, y = end[0] + 0.3, end[1] + 0.45
        ax.text(x, y, text, va="center", fontsize=7, color=VERMILION, **plain_text_props())
