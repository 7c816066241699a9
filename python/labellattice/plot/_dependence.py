"""The clustered heat map of dependence between labels."""

from __future__ import annotations

from typing import Literal, NamedTuple

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from numpy.typing import ArrayLike, NDArray

from .._data.context import Context, LabelData, Names, as_nonempty_context
from .._figures.axes import new_axes
from .._figures.clustering import cluster_labels
from .._figures.style import (
    GREY,
    INK,
    PALE,
    checked_count,
    longest_name_inches,
    plain_text_props,
    shorten_name,
)
from .._support.errors import InputError
from .._support.options import rectangular_array
from ..dependence._labels import correlation, mutual_information, strongest_pairs

_MEASURES = {
    "correlation": (correlation, "correlation"),
    "mutual_information": (mutual_information, "mutual information (bits)"),
}
_MAX_LABELS = 300
_MAX_NAMED = 80
_MAX_WITH_NUMBERS = 12


class _HeatMap(NamedTuple):
    names: Names
    matrix: NDArray[np.float64]
    caption: str
    is_signed: bool


def dependence(
    labels: LabelData,
    *,
    ax: Axes | None = None,
    measure: Literal["correlation", "mutual_information"] | ArrayLike = "correlation",
    max_labels: int = 40,
) -> Axes:
    """Draw a heat map of all pairs, with labels that depend on each other side by side.

    The order, and the tree on top, come from average linkage on the absolute values. Blue is a
    positive correlation and red a negative correlation.

    Args:
        labels: Any label data with at least one row and one label.
        ax: Axes to draw on; by default new ones of a fitting size.
        measure: "correlation", "mutual_information", or a symmetric array of labels × labels such
            as the result of `mutual_information_given_features`.
        max_labels: With more labels than this, show those of the strongest pairs. It is at most
            300, and past 80 the names are left out.

    Examples:
        >>> ax = dependence([{"sea", "sun"}, {"sea", "sun", "wind"}, {"fog"}, {"fog", "wind"}])
    """
    context = as_nonempty_context(labels)
    max_labels = checked_count(max_labels, "max_labels", _MAX_LABELS)
    if isinstance(measure, str):
        names, matrix, caption, is_signed = _compute_matrix(context, measure, max_labels)
    else:
        names, matrix, caption, is_signed = _check_and_trim_matrix(context, measure, max_labels)
    n = len(names)
    order, branches = cluster_labels(matrix)
    cells = np.ma.masked_array(matrix[np.ix_(order, order)], np.eye(n, dtype=bool))
    ticks = [shorten_name(names[label]) for label in order] if n <= _MAX_NAMED else []
    if ax is None:
        side = float(np.interp(n, (1, _MAX_WITH_NUMBERS, 40, _MAX_NAMED), (1.8, 4.8, 5.6, 10)))
        side = side if ticks else 7
        ax = new_axes(
            side + longest_name_inches(ticks) + 1.3, 1.15 * side + longest_name_inches(ticks) + 0.6
        )

    largest = float(np.abs(cells.filled(0)).max()) or 1.0
    colours = mpl.colormaps["RdBu" if is_signed else "Blues"].with_extremes(bad=PALE)
    least = -largest if is_signed else 0.0
    image = ax.imshow(cells, colours, vmin=least, vmax=largest, interpolation="none")
    tree_height = 0.12 * n
    branches[..., 1] = -0.5 - tree_height * branches[..., 1]
    ax.add_collection(LineCollection(list(branches), colors=GREY, linewidths=0.7))
    ax.set(xlim=(-0.5, n - 0.5), ylim=(n - 0.5, -0.5 - 1.05 * tree_height))
    ax.set_xticks(range(len(ticks)), ticks, fontsize=8, rotation=90, **plain_text_props())
    ax.set_yticks(range(len(ticks)), ticks, fontsize=8, **plain_text_props())
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    if n < context.n_labels:
        ax.set_xlabel(f"The {n:,} most dependent of {context.n_labels:,} labels", fontsize=8)
    if n <= _MAX_WITH_NUMBERS:
        for y, x in np.argwhere(~cells.mask):
            colour = "white" if abs(cells[y, x]) > 0.6 * largest else INK
            text = f"{cells[y, x]:z.{2 if largest >= 0.1 else 3}f}".replace("-", "−")
            ax.text(x, y, text, color=colour, fontsize=7, ha="center", va="center")

    bar = ax.figure.colorbar(
        image, cax=ax.inset_axes((1.04, 0, 0.035, n / (n + 1.05 * tree_height)))
    )
    bar.set_label(caption, fontsize=8)
    bar.ax.tick_params(labelsize=8)
    return ax


def _compute_matrix(context: Context, measure: str, n: int) -> _HeatMap:
    if measure not in _MEASURES:
        raise InputError(
            f'measure is "{measure}". Give "correlation", "mutual_information" or an array.'
        )
    if context.n_labels > n:
        # Fewer than n labels cannot form this many pairs, so these hold at least n.
        pairs = strongest_pairs(context, n=n * n // 2 + 1).select("a", "b")
        names = tuple(dict.fromkeys(pairs.to_numpy().ravel().tolist()))[:n]
        context = context.select(names)
    function, caption = _MEASURES[measure]
    matrix = function(context)
    is_signed = function is correlation or matrix.min() < 0
    return _HeatMap(context.label_names, matrix, caption, is_signed)


def _check_and_trim_matrix(context: Context, values: ArrayLike, n: int) -> _HeatMap:
    matrix, side = rectangular_array(values, "measure"), context.n_labels
    numeric = matrix.dtype.kind in "biuf" and np.isfinite(matrix).all()
    if not numeric or matrix.shape != (side, side) or not np.allclose(matrix, matrix.T):
        raise InputError(
            f"measure is a {matrix.dtype} array of shape {matrix.shape}. Give a symmetric "
            f"{side:,} × {side:,} array of finite numbers, or the name of a measure."
        )
    strengths = np.abs(matrix, dtype=np.float64)
    np.fill_diagonal(strengths, 0)
    kept = np.sort(np.argsort(-strengths.max(axis=1), kind="stable")[:n])
    matrix = matrix[np.ix_(kept, kept)].astype(np.float64)
    return _HeatMap(context._names_at(kept), matrix, "dependence", is_signed=matrix.min() < 0)
