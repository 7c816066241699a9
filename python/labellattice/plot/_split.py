"""How often each label occurs in each part of a split."""

from __future__ import annotations

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from .._figures.axes import add_plain_legend, new_axes
from .._figures.style import COLOURS, INK, PALE, checked_count, plain_text_props, shorten_name
from .._support.errors import InputError
from ..model_selection._audit_result import SplitAudit


def split(audit: SplitAudit, *, ax: Axes | None = None, max_labels: int = 25) -> Axes:
    """Draw each label's frequency in each part, relative to its frequency in the whole.

    A pale bar spans the floor and the ceiling of the part's share, so a dot on it is as close as
    whole rows allow. A cross is a part that lacks the label.

    Args:
        audit: A result of `model_selection.audit_split`.
        ax: Axes to draw on; new ones by default.
        max_labels: With more labels than this, those farthest from their bars are drawn.

    Examples:
        >>> import labellattice as ll
        >>> tags = [{"sea"}, {"sea"}, {"sea", "sun"}, {"sea", "sun"}]
        >>> ax = split(ll.model_selection.audit_split(tags, [[0, 1], [2, 3]]))
    """
    if not isinstance(audit, SplitAudit):
        raise InputError(
            "This figure draws a result of model_selection.audit_split(labels, parts)."
        )
    max_labels = checked_count(max_labels, "max_labels", 500)
    parts = audit.by_part
    used = audit.by_label.filter(audit.by_label["count"] > 0)
    used = used.sort("count", descending=True, maintain_order=True)
    counts = used["counts"].list.to_array(len(parts)).to_numpy()
    expected = np.outer(used["count"], parts["rows"]) / audit.n_rows
    rows_off_bar = np.maximum(np.floor(expected) - counts, counts - np.ceil(expected)).clip(0)
    # In units of what chance would give, so that common labels do not always come first.
    imbalance = (rows_off_bar / np.sqrt(expected)).max(axis=1)
    shown = np.sort(np.argsort(-imbalance, kind="stable")[:max_labels])
    counts, expected = counts[shown], expected[shown]

    colour_per_part = len(parts) <= len(COLOURS)
    line_height = max(0.24, 0.06 * len(parts)) if colour_per_part else 0.24
    ax = new_axes(7.5, 1.5 + line_height * max(len(shown), 4)) if ax is None else ax
    offsets = (np.arange(len(parts)) + 0.5) / len(parts) - 0.5
    y = np.arange(len(shown))[:, None] + 0.7 * offsets
    colours = np.broadcast_to(
        COLOURS[: len(parts)] if colour_per_part else COLOURS[0], counts.shape
    )
    bars = (np.floor(expected) / expected).ravel(), (np.ceil(expected) / expected).ravel()
    ax.hlines(y.ravel(), *bars, color=PALE, linewidth=3.5, zorder=1)
    ax.set_yticks(np.arange(len(shown)) + 0.5, minor=True)
    ax.tick_params(which="minor", left=False)
    ax.grid(axis="y", which="minor", color=PALE, linewidth=0.5)
    ax.axvline(1, color=INK, linewidth=0.8, zorder=2)
    for marker, size, which in ("o", 18, counts > 0), ("X", 34, counts == 0):
        x = (counts / expected)[which]
        ax.scatter(x, y[which], size, list(colours[which]), marker=marker, linewidths=0, zorder=3)

    names = [
        f"{shorten_name(name)} ({n:,})" for name, n in used[shown].select("label", "count").rows()
    ]
    ax.set_yticks(range(len(shown)), names, fontsize=8, **plain_text_props())
    ax.set_ylim(max(len(shown), 1) - 0.5, -0.5)
    ax.xaxis.set_major_formatter("{x:g}×")
    ax.set_xlabel("frequency in the part, against the whole")
    ax.spines[["top", "right"]].set_visible(False)
    some = f"The {len(shown)} least balanced of {len(used):,} labels"
    ax.set_title(some if len(shown) < len(used) else "Labels (and their rows)", fontsize=10.5)
    _add_legend(
        ax, parts["part"].to_list() if colour_per_part else [f"{len(parts):,} parts"], 0 in counts
    )
    return ax


def _add_legend(ax: Axes, parts: list[str], any_missing: bool) -> None:
    keys = [Line2D([], [], marker="o", ms=4, color=colour, ls="none") for colour in COLOURS]
    keys = [*keys[: len(parts)], Line2D([], [], color=PALE, linewidth=3.5)]
    names = [*(shorten_name(part, 16) for part in parts), "rounding"]
    if any_missing:
        keys.append(Line2D([], [], marker="X", mew=0, color=INK, ls="none"))
        names.append("missing")
    add_plain_legend(ax, keys, names, loc="upper left", bbox_to_anchor=(1, 1))
