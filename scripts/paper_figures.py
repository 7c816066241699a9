"""The triangles of the paper's page. `reproduce_paper` saves them."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

import labellattice as ll
from labellattice._figures.names import name_points
from labellattice._figures.style import COLOURS, GREY, INK
from labellattice._figures.ternary import CROSSHAIR, outline, triangle_axes
from labellattice._figures.triangle_points import is_in_view, label_points, triangle_xy
from scripts import table1

SCALES = {
    "nominal": ll.datasets.nominal_scale,
    "contranominal": ll.datasets.contranominal_scale,
    "ordinal": ll.datasets.ordinal_scale,
}
ORDERS = (2, 3, 4, 8, 16)
LARGE_COLLECTIONS = ("corel", "reuters", "stackex", "yahoo")
APEX_ZOOM = 2.5
PANELS_IN_A_LINE = 8


def two_panels() -> tuple[Figure, Sequence[Axes]]:
    figure = Figure(figsize=(10.4, 5), layout="constrained")
    return figure, figure.subplots(1, 2)


def standard_scales() -> Figure:
    figure, axes = two_panels()
    titles = {"contranominal": "Nominal and contranominal scales", "ordinal": "Ordinal scales"}
    for ax, (name, title) in zip(axes, titles.items(), strict=True):
        ll.plot.triangle({f"order {n}": scale_balance(name, n) for n in ORDERS}, ax=ax)
        ax.set_title(title)
    return figure


def scale_balance(name: str, order: int) -> ll.EntropyBalance:
    # A scale is no sample. Each row twice gives the same coordinates and no warning about hapaxes.
    return ll.smet(SCALES[name](order).to_numpy().repeat(2, axis=0))


def aggregates_figure(balances: dict[str, ll.EntropyBalance]) -> Figure:
    """Every aggregate. Each is named in the panel that has room for it."""
    figure = Figure(figsize=(11, 6.4), layout="constrained")
    whole, apex = figure.subplots(1, 2, width_ratios=(2, 3))
    for ax, zoom in ((whole, 1), (apex, APEX_ZOOM)):
        draw_collections(ax, balances, zoom)
    return figure


def draw_collections(ax: Axes, balances: dict[str, ll.EntropyBalance], zoom: float) -> None:
    """A colour for each large collection, and a name for each other data set."""
    members: dict[str, dict[str, ll.Coordinates]] = {}
    for name, balance in balances.items():
        if is_in_view(balance.aggregate, zoom)[0]:
            members.setdefault(table1.COLLECTIONS[name], {})[name] = balance.aggregate
    triangle_axes(ax, zoom)
    for colour, marker, collection in zip(COLOURS, "os^D", LARGE_COLLECTIONS, strict=False):
        xy = triangle_xy(np.reshape(list(members.get(collection, {}).values()), (-1, 3)))
        ax.scatter(*xy.T, s=18, color=colour, marker=marker, alpha=0.8, lw=0, label=collection)
    others = {
        name: point
        for collection, points in members.items()
        if collection not in LARGE_COLLECTIONS
        for name, point in points.items()
    }
    ax.scatter(*triangle_xy(np.reshape(list(others.values()), (-1, 3))).T, s=10, color=INK)
    ax.legend(loc="lower right", frameon=False, fontsize=8, borderaxespad=0)
    if zoom == 1:
        ax.add_patch(outline(APEX_ZOOM, edgecolor=GREY, linestyle="--", lw=0.8))
        others = {name: at for name, at in others.items() if not is_in_view(at, APEX_ZOOM)[0]}
    ax.set_title("All data sets" if zoom == 1 else f"The apex, magnified {zoom:g} times")
    every = [point for points in members.values() for point in points.values()]
    named, avoid = (triangle_xy(np.reshape(each, (-1, 3))) for each in ([*others.values()], every))
    name_points(ax, named, list(others), avoid=avoid)


def labels_figure(balances: dict[str, ll.EntropyBalance]) -> Figure:
    """A small triangle of the labels of each data set, by rising ΔH."""
    n_lines = -(-len(balances) // PANELS_IN_A_LINE)
    figure = Figure(figsize=(10.4, 1.3 * n_lines), layout="constrained")
    ranked = sorted(balances.items(), key=lambda item: item[1].aggregate.delta_h)
    for place, (name, balance) in enumerate(ranked, 1):
        ax = figure.add_subplot(n_lines, PANELS_IN_A_LINE, place, aspect="equal")
        ax.set_axis_off()
        ax.add_patch(outline(1, edgecolor=GREY, lw=0.6))
        ax.scatter(*triangle_xy(label_points(balance)).T, s=7, color=COLOURS[0], alpha=0.6, lw=0)
        ax.plot(*triangle_xy(balance.aggregate).T, **CROSSHAIR | {"markersize": 9, "color": INK})
        ax.set_title(name + ("" if balance.vi_is_reliable else " *"), fontsize=9, pad=2)
    return figure
