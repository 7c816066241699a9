"""Names beside points, kept clear of each other."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon
from matplotlib.text import Annotation
from matplotlib.transforms import Bbox
from numpy.typing import ArrayLike, NDArray

from .style import GREY, INK, plain_text_props, shorten_name

Points: TypeAlias = NDArray[np.float64]

# In points, nearest first. Past the first distance a line joins the name to its point.
_DISTANCES = (0, 9, 18, 30, 44, 60, 80, 105)
_DEGREES = (0, 180, 90, 270, 30, 150, 330, 210, 60, 120, 300, 240, 15, 165, 345, 195)
_DIRECTIONS = np.column_stack([np.cos(np.radians(_DEGREES)), np.sin(np.radians(_DEGREES))])
_DOT_RADIUS = 3


def name_points(
    ax: Axes,
    xy: ArrayLike,
    names: Sequence[str],
    *,
    avoid: ArrayLike = (),
    radii: ArrayLike = _DOT_RADIUS,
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
            found = name.get_visible() and space.claim_box(centre, radius, box_of(name).size)
            name.set_visible(bool(found))
            if found:
                box, line = found
                name.xyann = tuple(box.p0 - centre)
                Line2D(*(line[[0, -1]].T * point), color=GREY, linewidth=0.5).draw(renderer)


class FreeSpace:
    """The free space of the axes, in typographic points."""

    def __init__(
        self, frame: Bbox, texts: list[Bbox], named: Points, radii: Points, unnamed: Points
    ) -> None:
        self._frame, self._texts, self._named = frame, texts, named
        self._markers = np.vstack([named, unnamed])
        rims = [named + (radii[:, None] - _DOT_RADIUS) * direction for direction in _DIRECTIONS]
        self._ink = np.vstack([self._markers, *rims])

    def add_line(self, line: Points) -> None:
        self._ink = np.vstack([self._ink, line])

    def claim_box(
        self, centre: Points, radius: float, size: tuple[float, float]
    ) -> tuple[Bbox, Points] | None:
        """The nearest free box of this size, and points of the line that leads to it."""
        apart = np.linalg.norm(self._markers - centre, axis=1)
        # Right beside a crowd, a name could be taken for that of another marker.
        crowded = ((apart > 1) & (apart < radius + 9)).any()
        in_the_way = self._named[np.linalg.norm(self._named - centre, axis=1) > _DOT_RADIUS]
        for distance, direction in itertools.product(_DISTANCES[int(crowded) :], _DIRECTIONS):
            line = (
                centre
                + np.linspace(radius, radius + distance, distance // 2 + 1)[:, None] * direction
            )
            # The point of the box that faces the marker, from (0, 0) to (1, 1).
            facing = (1 - np.sign(direction) * (abs(direction) > (0.01, 0.6))) / 2
            corner = line[-1] + 1.5 * direction - facing * size
            box = Bbox([corner, corner + size])
            if (
                self._frame.count_contains(box.get_points()) == 2
                and not box.padded(_DOT_RADIUS).count_contains(self._ink)
                and not box.count_overlaps(self._texts)
                and not any(text.count_contains(line) for text in self._texts)
                and (np.linalg.norm(in_the_way[:, None] - line, axis=2) > _DOT_RADIUS).all()
            ):
                self._texts.append(box.padded(1.5))
                self.add_line(line)
                return box, line
        return None
