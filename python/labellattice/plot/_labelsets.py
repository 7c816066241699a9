"""The labelset histogram, in the style of UpSet."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, cast

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from .. import _core
from .._data.context import LabelData, as_nonempty_context
from .._figures.axes import new_axes, new_figure, root_figure
from .._figures.style import (
    BLUE,
    GREY,
    INK,
    PALE,
    checked_count,
    longest_name_inches,
    plain_text_props,
    shorten_name,
)

# One unit of the axes is a cell of the dot matrix, and the bars are drawn to scale beside it.
_CELL_INCHES = 0.23
_BAR_HEIGHT = 7.0
_BAR_WIDTH = 4.0
_MAX_CELLS = 200
_LEAST_ROTATED_COUNT = 1000
_COUNT_STYLE: dict[str, Any] = {"fontsize": 7, "color": INK, "textcoords": "offset points"}


def labelsets(
    labels: LabelData, *, ax: Axes | None = None, max_labelsets: int = 20, max_labels: int = 25
) -> Axes:
    """Draw the most frequent labelsets as bars, each above the dots of its labels (an UpSet plot).

    The bars on the right count each label's rows in the whole data.

    Args:
        labels: Any label data with at least one row and one label.
        ax: Axes to draw on; by default new ones of a fitting size.
        max_labelsets: How many labelsets to show, at most 200.
        max_labels: How many of their labels to show, at most 200. A last line counts the others.

    Examples:
        >>> ax = labelsets([{"sea", "sun"}, {"sea", "sun"}, {"fog"}])
        >>> [name.get_text() for name in ax.get_yticklabels()]
        ['sea', 'sun', 'fog']
    """
    context = as_nonempty_context(labels)
    max_labels = checked_count(max_labels, "max_labels", _MAX_CELLS)
    limit = checked_count(max_labelsets, "max_labelsets", _MAX_CELLS)
    sets, counts, n_labelsets = _core.measures.labelset_histogram(context._cells, limit)
    offsets, members = sets.csr()
    lengths, totals = np.diff(offsets), context.label_counts

    rows_shown = np.bincount(members, np.repeat(counts, lengths), context.n_labels)
    chosen = np.lexsort((-totals, -rows_shown))[: min(max_labels, np.count_nonzero(rows_shown))]
    chosen = chosen[np.argsort(-totals[chosen], kind="stable")]
    dots = np.array([np.isin(chosen, set_) for set_ in np.split(members, offsets[1:-1])]).T
    others = lengths - dots.sum(axis=0)
    names = [shorten_name(name) for name in context._names_at(chosen)]
    if not lengths.all():
        dots, names = np.vstack([dots, lengths == 0]), [*names, "no labels"]
    if others.any():
        names.append("other labels")

    # The captions need the width of eight labelsets, even if fewer are shown.
    right = max(len(counts), 8) + _BAR_WIDTH + 3
    top = -_BAR_HEIGHT - (3.5 if counts[0] >= _LEAST_ROTATED_COUNT else 1.8)
    is_new = ax is None
    ax = ax or new_axes(1, 1)
    ax.set(xlim=(-0.7, right), ylim=(len(names) - 0.4, top), xticks=[])
    ax.set_yticks(range(len(names)), names, fontsize=8, **plain_text_props())
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)

    _draw_dots(ax, dots, others)
    _draw_labelset_bars(ax, counts)
    if len(chosen):
        _draw_label_bars(ax, totals[chosen], left=len(counts) + 0.2)
    shown = f"Labelsets shown: {len(counts):,} of {n_labelsets:,}."
    ax.set_xlabel(f"{shown} Rows: {counts.sum():,} of {context.n_rows:,}.", size=8, loc="left")
    if is_new:
        _fit_figure([ax])
    return ax


def labelset_panels(data_sets: Mapping[str, LabelData]) -> Axes:
    """One titled histogram under another, on a new figure."""
    panels = list(new_figure(1, 1).subplots(len(data_sets), squeeze=False).flat)
    for ax, (name, labels) in zip(panels, data_sets.items(), strict=True):
        labelsets(labels, ax=ax).set_title(
            shorten_name(name, 60), loc="left", size=10, **plain_text_props()
        )
    _fit_figure(panels)
    return cast(Axes, panels[0])


def _fit_figure(panels: list[Axes]) -> None:
    """Size the figure of a column of panels so that their cells are about square."""
    figure, grid = root_figure(panels[0]), panels[0].get_gridspec()
    assert grid is not None
    heights = [abs(ax.viewLim.height) * _CELL_INCHES for ax in panels]
    names = longest_name_inches(name.get_text() for ax in panels for name in ax.get_yticklabels())
    width = max(ax.viewLim.width for ax in panels) * _CELL_INCHES + max(names, 0.5)
    grid.set_height_ratios(heights)
    figure.set_size_inches(width + 0.2, sum(heights) + 0.6 * len(panels))


def _draw_dots(ax: Axes, dots: NDArray[np.bool_], others: NDArray[np.int64]) -> None:
    n_labels, n_sets = dots.shape
    ax.barh(range(0, n_labels, 2), n_sets, 1, -0.5, color="#F4F4F4", zorder=0)
    for cells, colour, zorder in ((~dots, PALE, 2), (dots, INK, 4)):
        xs, ys = np.nonzero(cells.T)
        ax.scatter(xs, ys, s=42, color=colour, linewidths=0, zorder=zorder)
    for x in range(n_sets):
        if len(ys := np.flatnonzero(dots[:, x])) > 1:
            ax.vlines(x, ys[0], ys[-1], color=INK, linewidth=1.3, zorder=3)
        if others[x]:
            text = f"+{others[x]}"
            size = min(7, 19 / len(text))
            ax.text(x, n_labels, text, fontsize=size, ha="center", va="center")


def _draw_labelset_bars(ax: Axes, counts: NDArray[np.int64]) -> None:
    base, heights = -0.8, _BAR_HEIGHT * counts / counts.max()
    ax.bar(range(len(counts)), -heights, 0.7, base, color=BLUE)
    rotation = 90 if counts[0] >= _LEAST_ROTATED_COUNT else 0
    for x, (count, height) in enumerate(zip(counts, heights, strict=True)):
        top = (x, base - height)
        ax.annotate(
            f"{count:,}", top, (0, 2), ha="center", va="bottom", rotation=rotation, **_COUNT_STYLE
        )
    caption = "rows with exactly\nthese labels"
    ax.text(
        -0.8,
        base - _BAR_HEIGHT / 2,
        caption,
        size=8,
        rotation=90,
        ha="right",
        va="center",
        ma="center",
    )


def _draw_label_bars(ax: Axes, totals: NDArray[np.int64], left: float) -> None:
    widths = _BAR_WIDTH * totals / totals.max()
    ax.barh(range(len(totals)), widths, 0.6, left, color=GREY)
    for y, (total, width) in enumerate(zip(totals, widths, strict=True)):
        ax.annotate(f"{total:,}", (left + width, y), (2, 0), va="center", **_COUNT_STYLE)
    ax.text(left, -0.8, "rows with the label", fontsize=8, va="bottom")
