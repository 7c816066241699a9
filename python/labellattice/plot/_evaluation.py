"""How well each label is predicted."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from .._evaluation.result import Evaluation
from .._figures.axes import new_axes
from .._figures.style import (
    BLUE,
    GREY,
    INK,
    ORANGE,
    PALE,
    checked_count,
    longest_name_inches,
    plain_text_props,
    shorten_name,
)
from .._support.errors import InputError


def evaluation(result: Evaluation, *, ax: Axes | None = None, max_labels: int = 25) -> Axes:
    """Draw each label's precision, recall and F1, and what is most often predicted in its place.

    Args:
        result: What `evaluate` returns.
        ax: Axes to draw on; new ones by default.
        max_labels: With more labels than this, the most frequent are drawn.

    Examples:
        >>> import labellattice as ll
        >>> ax = evaluation(ll.evaluate([{"sea"}, {"sun"}], [{"sea"}, {"sea"}]))
    """
    if not isinstance(result, Evaluation):
        raise InputError("This figure draws a result of evaluate(labels, predicted).")
    labels = result.by_label.sort("support", descending=True, maintain_order=True)
    shown = labels.head(checked_count(max_labels, "max_labels", 500))
    commonest = result.confusions.unique("label", keep="first")
    instead = {label: f"{shorten_name(name)} ({n:,})" for label, name, n, _ in commonest.rows()}
    left = [f"{shorten_name(name)} ({n:,})" for name, n in shown.select("label", "support").rows()]
    right = [instead.get(label, "") for label in shown["label"]]
    if ax is None:
        width = 5.5 + longest_name_inches(left) + longest_name_inches(right)
        ax = new_axes(width, 1.6 + 0.24 * max(len(shown), 4))

    y = np.arange(len(shown))
    # A mark at 0 or 1 lies on the edge, and must not be cut in half.
    marks: dict[str, Any] = {"clip_on": False, "linestyle": "none", "zorder": 3}
    ax.barh(y, shown["f1"], 0.62, color=PALE, label="F1")
    ax.plot(shown["precision"], y, "o", ms=6.5, color=BLUE, label="precision", **marks)
    ax.plot(shown["recall"], y, "D", ms=4, color=ORANGE, label="recall", **marks)
    ax.set(xlim=(0, 1), ylim=(len(shown) - 0.5, -0.5))
    ax.set_yticks(y, left, fontsize=8, **plain_text_props())
    ax.set_ylabel("label (and its rows)", color=GREY, fontsize=9)
    ax.tick_params(axis="y", length=0, pad=7)
    ax.spines[["top", "right"]].set_visible(False)
    if any(right):
        _name_confusions(ax, right)
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3, frameon=False, fontsize=8)
    summary = result.summary
    title = f"Micro F1 {summary['micro_f1']:.3f}, macro F1 {summary['macro_f1']:.3f}"
    ax.set_title(title, color=INK, fontsize=10.5, pad=24)
    if len(shown) < len(labels):
        ax.set_xlabel(f"The {len(shown)} most frequent of {len(labels):,} labels", color=GREY)
    return ax


def _name_confusions(ax: Axes, names: list[str]) -> None:
    side = ax.secondary_yaxis("right")
    side.set_yticks(range(len(names)), names, fontsize=8, **plain_text_props())
    side.set_ylabel("most often in its place", color=GREY, fontsize=9)
    side.tick_params(length=0, pad=7)
    side.spines["right"].set_visible(False)
