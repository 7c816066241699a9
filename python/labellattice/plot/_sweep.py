"""What relabelling does to the labels, the folds and the lattice."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import matplotlib as mpl
import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from .._figures.axes import new_axes, new_figure
from .._figures.names import name_points
from .._figures.style import BLUE, GREY, INK, PALE, VERMILION
from .._figures.ternary import CROSSHAIR, triangle_axes
from .._figures.triangle_points import fitting_zoom, label_points, triangle_xy
from .._measures.entropy import Coordinates, EntropyBalance
from .._support.errors import InputError
from .._support.options import one_of
from ..model_selection._sweep import ThresholdSweep, View

# More paths than this would hide one another, so only the labels that move most get one.
_MAX_PATHS = 8
_PART_MARKERS = {"train": "o", "test": "^"}


def threshold_sweep(
    sweep: ThresholdSweep, *, ax: Axes | None = None, view: View | None = None
) -> Axes:
    """Draw a threshold sweep.

    Args:
        sweep: A result of `model_selection.threshold_sweep`.
        ax: Axes to draw one view on; a new figure by default.
        view: "labels" shows the labels that move most through the entropy triangle, "folds" the
            training against the test parts there, and "concepts" the concepts of each part. By
            default a new figure has all three, and the axes of the first are returned.

    Examples:
        >>> import labellattice as ll
        >>> tags = [{"sea"}] * 5 + [{"sun"}] * 5 + [{"sea", "sun"}]
        >>> ax = threshold_sweep(ll.model_selection.threshold_sweep(tags, [0, 1]))
    """
    views = {"labels": _draw_labels, "folds": _draw_folds, "concepts": _draw_concepts}
    if not isinstance(sweep, ThresholdSweep):
        raise InputError("This figure draws a result of model_selection.threshold_sweep(labels).")
    if view is not None:
        one_of(view, "view", views)
    if ax is not None or view is not None:
        return views[view or "labels"](sweep, ax)
    panels = new_figure(16, 5.2).subplots(1, 3, width_ratios=(6, 6, 4))
    for draw, panel in zip(views.values(), panels, strict=True):
        draw(sweep, panel)
    first: Axes = panels[0]
    return first


def draw_label_paths(steps: Mapping[str, EntropyBalance], ax: Axes | None, title: str = "") -> Axes:
    """Draw the path of the labels and the aggregate through some balances of the same labels."""
    balances = list(steps.values())
    points = np.stack([label_points(balance) for balance in balances], axis=1)
    paths = triangle_xy(points).reshape(len(points), -1, 2)
    lengths = np.linalg.norm(np.diff(paths, axis=1), axis=2).sum(axis=1)
    chosen = np.argsort(-lengths, kind="stable")[:_MAX_PATHS]
    aggregates = [balance.aggregate for balance in balances]
    zoom = fitting_zoom([], [*aggregates, *points[chosen].reshape(-1, 3)])
    ax = triangle_axes(ax, zoom)
    ax.add_collection(LineCollection(list(paths[chosen]), colors=GREY, linewidths=0.7, zorder=2))
    colours = _step_colours(len(steps))
    for step, colour in enumerate(colours):
        ax.plot(*paths[chosen, step].T, **_marker_style("o", colour), zorder=3)
        ax.plot(*triangle_xy(aggregates[step]).T, color=colour, **{**CROSSHAIR, "markersize": 13})
    keys = {name: _legend_key("o", colour) for name, colour in zip(steps, colours, strict=True)}
    _add_legend(ax, {**keys, "aggregate": _crosshair_key()}, title)
    some = f"The {len(chosen)} of {len(points):,} labels that move most"
    _set_title(ax, some if len(chosen) < len(points) else "How the labels move", zoom)
    names = balances[0].by_label["label"].gather(chosen).to_list()
    name_points(
        ax, paths[chosen, 0], names, avoid=[*paths[chosen].reshape(-1, 2), *triangle_xy(aggregates)]
    )
    return ax


def _draw_labels(sweep: ThresholdSweep, ax: Axes | None) -> Axes:
    return draw_label_paths(
        {f"{step.threshold:,}": step.after for step in sweep.reports}, ax, "threshold"
    )


def _draw_folds(sweep: ThresholdSweep, ax: Axes | None) -> Axes:
    folds = sweep.by_fold
    zoom = fitting_zoom([], map(Coordinates._make, folds.select(Coordinates._fields).rows()))
    ax = triangle_axes(ax, zoom)
    keys = {}
    for report, colour in zip(sweep.reports, _step_colours(len(sweep.reports)), strict=True):
        keys[f"{report.threshold:,}"] = _legend_key("o", colour)
        for part, marker in _PART_MARKERS.items():
            points = folds.filter(threshold=report.threshold, part=part).select(Coordinates._fields)
            ax.plot(
                *triangle_xy(points.to_numpy()).T,
                **_marker_style(marker, colour, filled=part == "train"),
            )
    keys |= {part: _legend_key(m, INK, filled=part == "train") for part, m in _PART_MARKERS.items()}
    _add_legend(ax, keys, "threshold")
    _set_title(ax, "Training against test parts", zoom)
    return ax


def _draw_concepts(sweep: ThresholdSweep, ax: Axes | None) -> Axes:
    ax = new_axes(6, 4.2) if ax is None else ax
    concepts = pl.col("concepts").fill_null(sweep.max_concepts)
    whole, folds = sweep.by_threshold.with_columns(concepts), sweep.by_fold.with_columns(concepts)
    steps, n_folds = np.arange(len(whole)), folds["fold"].n_unique()
    ax.hlines(whole["concepts"], steps - 0.42, steps + 0.42, color=INK, lw=1, label="whole")
    for (part, marker), colour in zip(_PART_MARKERS.items(), (BLUE, VERMILION), strict=True):
        x = (steps[:, None] + np.linspace(-0.3, 0.3, n_folds)).ravel()
        style = _marker_style(marker, colour, filled=part == "train")
        ax.plot(x, folds.filter(part=part)["concepts"], label=part, **style)
    if sweep.by_threshold["concepts"].has_nulls():
        ax.axhline(sweep.max_concepts, color=GREY, linestyle=":", label="limit: this many or more")
    if whole["concepts"].to_numpy().max() > 30 * folds["concepts"].to_numpy().min():
        ax.set_yscale("log")
    else:
        ax.set_ylim(0, 1.05 * ax.get_ylim()[1])
        ax.yaxis.set_major_locator(MaxNLocator(integer=True))
        ax.yaxis.set_major_formatter("{x:,.0f}")
    ticks = [
        f"{report.threshold:,}\n{report.n_rows_changed / report.n_rows:.0%}"
        for report in sweep.reports
    ]
    ax.set_xticks(steps, ticks)
    ax.set(xlabel="threshold, and rows changed", ylabel="concepts", axisbelow=True)
    ax.grid(axis="y", color=PALE, linewidth=0.6)
    ax.spines[["top", "right"]].set_visible(False)
    ax.legend(frameon=False, fontsize=8)
    _set_title(ax, "Concepts in each fold")
    return ax


def _step_colours(n_steps: int) -> NDArray[np.float64]:
    return np.asarray(mpl.colormaps["viridis"](np.linspace(0, 0.88, n_steps)))


def _marker_style(marker: str, colour: Any, *, filled: bool = True) -> dict[str, Any]:
    face = colour if filled else "none"
    size = 4 if filled else 6.5
    return {"marker": marker, "color": colour, "mfc": face, "markersize": size, "ls": "none"}


def _legend_key(marker: str, colour: Any, *, filled: bool = True) -> Line2D:
    return Line2D([], [], **_marker_style(marker, colour, filled=filled))


def _crosshair_key() -> Line2D:
    return Line2D([], [], **{**CROSSHAIR, "markersize": 11, "color": INK})


def _add_legend(ax: Axes, keys: dict[str, Line2D], title: str) -> None:
    style = {"frameon": False, "fontsize": 8, "title_fontsize": 8, "borderaxespad": 0}
    ax.legend(list(keys.values()), list(keys), title=title, loc="lower right", **style)


def _set_title(ax: Axes, text: str, zoom: float = 1) -> None:
    if zoom > 1:
        text += f" (apex × {zoom:g})"
    ax.set_title(text, fontsize=10.5, pad=10)
