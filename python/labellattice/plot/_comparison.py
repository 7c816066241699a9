"""The critical-difference diagram."""

from __future__ import annotations

from typing import TYPE_CHECKING

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from .._figures.axes import new_axes
from .._figures.style import BLUE, GREY, INK, plain_text_props, shorten_name
from .._support.errors import InputError

if TYPE_CHECKING:
    from ..classifiers import Comparison

_BAR_STEP = 0.45


def critical_difference(comparison: Comparison, *, ax: Axes | None = None) -> Axes:
    """Draw each method at its mean rank. A bar joins methods that Nemenyi's test cannot separate.

    Args:
        comparison: What `classifiers.compare` returns.
        ax: The axes to draw on.

    Examples:
        >>> from sklearn.tree import DecisionTreeClassifier
        >>> from labellattice.classifiers import BinaryRelevance, LabelPowerset, compare
        >>> X, Y = [[0], [1], [2]] * 10, [[1, 0], [1, 1], [0, 1]] * 10
        >>> tree = DecisionTreeClassifier()
        >>> comparison = compare([BinaryRelevance(tree), LabelPowerset(tree)], (X, Y))
        >>> ax = critical_difference(comparison)
    """
    from ..classifiers import Comparison

    if not isinstance(comparison, Comparison):
        raise InputError("This figure draws a result of classifiers.compare.")
    names, ranks = comparison.ranks["method"].to_list(), comparison.ranks["rank"].to_list()
    count, difference = len(names), comparison.critical_difference
    groups = _inseparable_groups(ranks, difference)
    on_left = (count + 1) // 2
    first_row = 0.9 + _BAR_STEP * len(groups)
    ax = ax or new_axes(8, 1.5 + 0.26 * (first_row + on_left))

    left, right = 1 - 0.04 * count, 1.04 * count
    for at, (name, rank) in enumerate(zip(names, ranks, strict=True)):
        is_left = at < on_left
        edge = left if is_left else right
        row = at if is_left else count - 1 - at
        ax.plot([rank, rank, edge], [0, first_row + row, first_row + row], color=INK, lw=0.9)
        ax.annotate(
            f"{shorten_name(name, 36)} ({rank:.2f})",
            (edge, first_row + row),
            xytext=(-4 if is_left else 4, 0),
            textcoords="offset points",
            ha="right" if is_left else "left",
            va="center",
            annotation_clip=False,
            **plain_text_props(),
        )
    for at, ends in enumerate(groups):
        ax.plot(ends, [0.5 + _BAR_STEP * at] * 2, color=BLUE, lw=4, marker="o", markersize=3)

    ax.set(xlim=(left, right), ylim=(first_row + on_left - 0.4, 0), yticks=[])
    ticks = MaxNLocator(integer=True).tick_values(1, count)
    ax.set_xticks([tick for tick in ticks if 1 <= tick <= count])
    ax.xaxis.tick_top()
    ax.spines[["left", "right", "bottom"]].set_visible(False)
    ax.spines["top"].set_bounds(1, count)
    ax.set_title(
        f"Mean rank by {comparison.scoring} over {comparison._ranked_over()}", **plain_text_props()
    )
    ax.set_xlabel(
        f"A bar joins methods within the critical difference, {difference:.2f} at "
        f"p = {comparison.alpha:g}. Friedman's p = {comparison.friedman.p_value:.2g}.",
        color=GREY,
        fontsize=9,
    )
    return ax


def _inseparable_groups(ranks: list[float], difference: float) -> list[tuple[float, float]]:
    """The ends of the longest runs of ascending `ranks` that span no more than `difference`."""
    first_by_last: dict[int, int] = {}
    for first, rank in enumerate(ranks):
        last = sum(other <= rank + difference for other in ranks) - 1
        first_by_last.setdefault(last, first)
    return [(ranks[first], ranks[last]) for last, first in first_by_last.items() if first < last]
