"""Labels and data sets in the entropy triangle."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from numbers import Real
from typing import TypeAlias

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patheffects import withStroke
from numpy.typing import NDArray

from .._data.context import Context
from .._data.dataset import Dataset
from .._figures.axes import add_plain_legend, new_figure
from .._figures.names import name_points
from .._figures.style import COLOURS, GREY, INK, shorten_name
from .._figures.ternary import CROSSHAIR, HEIGHT, WIDTH, outline, triangle_axes
from .._figures.triangle_points import (
    fitting_zoom,
    is_in_view,
    label_points,
    outlying_points,
    triangle_xy,
)
from .._measures.entropy import Coordinates, EntropyBalance, smet
from .._support.errors import InputError
from .._support.options import whole_number

Balance: TypeAlias = EntropyBalance | Dataset | Context
Balances: TypeAlias = Balance | Iterable[Balance] | Mapping[str, Balance | Coordinates]

MAX_ZOOM = 100_000
# Shapes repeat what the colours say, for print in grey.
_MARKERS = "os^Dvph"
# Past this many, dots are stored as an image even in an SVG or PDF file.
_MAX_VECTOR_DOTS = 5000


def triangle(
    balances: Balances,
    *,
    ax: Axes | None = None,
    zoom: bool | float = False,
    max_names: int = 12,
) -> Axes:
    """Draw the entropy triangle: a dot for each label and a crosshair for each aggregate.

    ΔH is at the bottom, M at the upper right and VI at the upper left. With more than seven data
    sets only the aggregates are drawn, each with its name. A star marks a data set whose VI is
    unreliable. The colours are Okabe and Ito's, which colour-blind readers can tell apart. Long
    names are cut in the middle. Names in Chinese, Arabic and other scripts need an installed font
    that has them, such as Noto Sans.

    Args:
        balances: A result of `smet`, a `Dataset` or a `Context`; several of them; or a mapping
            from names to them. In a mapping, a bare `aggregate` is a small named landmark.
        ax: Ordinary axes to draw on; new ones by default.
        zoom: Magnify the bottom apex. At 5 the figure shows ΔH ≥ 1 − 1/5. `True` picks a zoom
            that keeps the aggregates and nine tenths of the labels in view. The most is 100,000.
        max_names: With one data set, name this many labels, as far as there is room. Those far
            from the apex and from each other are chosen.

    Examples:
        >>> import labellattice as ll
        >>> scales = {"nominal": ll.datasets.nominal_scale, "ordinal": ll.datasets.ordinal_scale}
        >>> ax = triangle({name: ll.smet(scale(8)) for name, scale in scales.items()})
    """
    data_sets, landmarks = _split_balances_and_landmarks(balances)
    any_unreliable = not all(balance.vi_is_reliable for _, balance in data_sets)
    if len(data_sets) > len(COLOURS):
        landmarks = [(name, balance.aggregate) for name, balance in data_sets] + landmarks
        data_sets = []
    max_names = whole_number(max_names, "max_names")
    dots = [label_points(balance) for _, balance in data_sets]
    aggregates = [balance.aggregate for _, balance in data_sets] + [at for _, at in landmarks]
    zoom = fitting_zoom(dots, aggregates) if zoom is True else _checked_zoom(zoom)
    ax = triangle_axes(ax, zoom)

    keys = [
        _draw_data_set(ax, points, balance.aggregate, index, zoom)
        for index, (points, (_, balance)) in enumerate(zip(dots, data_sets, strict=True))
    ]
    marks = [(name, at) for name, at in landmarks if is_in_view(at, zoom)[0]]
    if marks:
        style = {**CROSSHAIR, "markersize": 9, "markeredgewidth": 0.9, "color": GREY, "zorder": 3}
        ax.plot(*triangle_xy([at for _, at in marks]).T, **style)
    _add_legend(ax, keys, [name for name, _ in data_sets], any_unreliable)
    every_dot = np.vstack([np.empty((0, 3)), *dots])
    shown = is_in_view(every_dot, zoom)
    if zoom > 1:
        hidden = {"labels": (~shown).sum(), "aggregates": (~is_in_view(aggregates, zoom)).sum()}
        lines = [f"{what} out of view: {n:,}" for what, n in hidden.items() if n]
        note = "\n".join([f"apex × {zoom:g}", *lines])
        ax.text(0, 0.03, note, transform=ax.transAxes, fontsize=8, color=GREY, usetex=False)

    # An empty name keeps the other names off a crosshair.
    named = [("", b.aggregate, 9.0) for _, b in data_sets if is_in_view(b.aggregate, zoom)[0]]
    named += [(name, at, 5.0) for name, at in marks]
    if len(data_sets) == 1:
        labels, visible = data_sets[0][1].by_label["label"].filter(shown), every_dot[shown]
        named += [(labels[at], visible[at], 3.0) for at in outlying_points(visible, max_names)]
    if named:
        names, points, radii = zip(*named, strict=True)
        name_points(
            ax, triangle_xy(points), names, avoid=triangle_xy(every_dot[shown]), radii=radii
        )
    return ax


def triangle_with_apex(balances: Mapping[str, EntropyBalance]) -> Axes:
    """The whole triangle, and beside it the apex of the data sets that crowd there, if any."""
    zooms = [fitting_zoom([label_points(b)], [b.aggregate]) for b in balances.values()]
    zoom = min((zoom for zoom in zooms if zoom >= 2), default=None)
    if zoom is None:
        return triangle(balances)
    whole, apex = new_figure(2 * WIDTH, HEIGHT).subplots(1, 2)
    triangle(balances, ax=whole).add_patch(outline(zoom, edgecolor=GREY, linestyle="--", lw=0.8))
    return triangle(balances, ax=apex, zoom=zoom)


def _checked_zoom(zoom: object) -> float:
    if zoom is False:
        return 1.0
    if not isinstance(zoom, Real) or not 1 <= float(zoom) <= MAX_ZOOM:
        raise InputError(f"zoom is {zoom!r}. Give True, or a number from 1 to {MAX_ZOOM:,}.")
    return float(zoom)


def _split_balances_and_landmarks(
    balances: Balances,
) -> tuple[list[tuple[str, EntropyBalance]], list[tuple[str, Coordinates]]]:
    """The whole balances, with a star on the name if VI is unreliable, and the bare points."""
    if isinstance(balances, Mapping):
        items = [(str(name), item) for name, item in balances.items()]
    else:
        several = list(balances) if isinstance(balances, Iterable) else [balances]
        unnamed = "data {}" if len(several) > 1 else "labels"
        items = [
            (getattr(item, "name", None) or unnamed.format(number), item)
            for number, item in enumerate(several, 1)
        ]
    items = [
        (name, smet(item) if isinstance(item, Dataset | Context) else item) for name, item in items
    ]
    if not items or not all(isinstance(item, EntropyBalance | Coordinates) for _, item in items):
        raise InputError(
            "The triangle draws results of smet. Give smet(labels), a list of such results, "
            "or a dict of them by name."
        )
    data_sets = [
        (shorten_name(name, 20) + ("" if item.vi_is_reliable else " *"), item)
        for name, item in items
        if isinstance(item, EntropyBalance)
    ]
    landmarks = [(name, item) for name, item in items if isinstance(item, Coordinates)]
    for name, point in landmarks:
        _check_in_triangle(name, point)
    return data_sets, landmarks


def _check_in_triangle(name: str, point: Coordinates) -> None:
    # The slack admits shares that were published with two decimals.
    are_shares = all(isinstance(share, Real) and float(share) > -0.02 for share in point)
    if not are_shares or abs(sum(point) - 1) > 0.02:
        raise InputError(
            f"{name!r:.60} is at {point}, outside the triangle. "
            "Give three shares from 0 to 1 that sum to 1."
        )


def _draw_data_set(
    ax: Axes, points: NDArray[np.float64], aggregate: Coordinates, index: int, zoom: float
) -> Line2D:
    """Draw the dots and the crosshair, and return their key for the legend."""
    colour, marker = COLOURS[index], _MARKERS[index]
    xy = triangle_xy(points[is_in_view(points, zoom)])
    log_count = np.log10(len(points))
    ax.scatter(
        xy[:, 0],
        xy[:, 1],
        s=np.interp(log_count, (1, 3), (30, 11)),
        alpha=np.interp(log_count, (1, 3), (0.85, 0.45)),
        color=colour,
        marker=marker,
        linewidths=0,
        zorder=2,
        rasterized=len(xy) > _MAX_VECTOR_DOTS,
    )
    if is_in_view(aggregate, zoom)[0]:
        halo = [withStroke(linewidth=3, foreground=("white", 0.6))]
        ax.plot(*triangle_xy(aggregate).T, color=colour, path_effects=halo, **CROSSHAIR)
    return Line2D([], [], color=colour, marker=marker, markersize=5, linestyle="none")


def _add_legend(ax: Axes, keys: list[Line2D], names: list[str], any_unreliable: bool) -> None:
    keys = [*keys, Line2D([], [], **{**CROSSHAIR, "markersize": 12, "color": INK})]
    names = [*names, "aggregate"]
    if any_unreliable:
        keys.append(Line2D([], [], linestyle="none"))
        names.append("* mostly hapaxes:\n   VI is unreliable")
    add_plain_legend(ax, keys, names, loc="lower right", borderaxespad=0)
