"""Names beside points, kept clear of each other."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon
from matplotlib.text import Annotation
from matplotlib.transforms import Bbox
from numpy.typing import ArrayLike

from .free_space import DOT_RADIUS, FreeSpace, Points
from .style import GREY, INK, plain_text_props, shorten_name


def name_points(
    ax: Axes,
    xy: ArrayLike,
    names: Sequence[str],
    *,
    avoid: ArrayLike = (),
    radii: ArrayLike = DOT_RADIUS,
) -> None:
    """Write each name near its point. Earlier names choose first; one with no room is left out.

    Names cover no text of the axes, no border of a polygon, no named point and no point of `avoid`.
    `radii` are those of the named points' markers, in typographic points. Call it once per axes.
    """
    points = np.reshape(xy, (-1, 2))
    sizes = np.broadcast_to(radii, len(points))
    texts = [
        ax.annotate(
            shorten_name(name),
            (x, y),
            (0, 0),
            textcoords="offset points",
            va="bottom",
            fontsize=8,
            color=INK,
            zorder=5,
            in_layout=False,
            **plain_text_props(),
        )
        for name, (x, y) in zip(names, points, strict=True)
    ]
    ax.add_artist(_NameArranger(ax, texts, sizes, np.reshape(avoid, (-1, 2))))


class _NameArranger(Artist):
    """Moves the names just before they are drawn, when the size of the axes is known at last."""

    def __init__(self, ax: Axes, names: list[Annotation], radii: Points, avoid: Points) -> None:
        super().__init__()
        self.set_in_layout(False)
        self._ax, self._names, self._radii, self._avoid = ax, names, radii, avoid

    def draw(self, renderer: RendererBase) -> None:
        ax, point = self._ax, float(np.asarray(renderer.points_to_pixels(1.0)))

        def in_points(xy: ArrayLike) -> Points:
            return np.asarray(ax.transData.transform(np.reshape(xy, (-1, 2))) / point)

        def box_of(artist: Artist) -> Bbox:
            return Bbox(artist.get_window_extent(renderer).get_points() / point)

        centres = in_points([name.xy for name in self._names])
        polygons = [patch.get_path() for patch in ax.patches if isinstance(patch, Polygon)]
        others = [ax.get_legend(), *(text for text in ax.texts if text not in self._names)]
        texts = [box_of(other) for other in others if other]
        space = FreeSpace(box_of(ax.patch), texts, centres, self._radii, in_points(self._avoid))
        for polygon in polygons:
            space.add_line(in_points(polygon.interpolated(200).vertices))

        for name, centre, radius in zip(self._names, centres, self._radii, strict=True):
            name.set_visible(bool(name.get_text()))
            if not name.get_visible():
                continue
            found = space.claim_box(centre, radius, box_of(name).size)
            if found is None:
                name.set_visible(False)
            else:
                box, line = found
                name.xyann = tuple(box.p0 - centre)
                Line2D(*(line[[0, -1]].T * point), color=GREY, linewidth=0.5).draw(renderer)
