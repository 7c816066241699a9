"""Finds a free place for a name beside its point."""

from __future__ import annotations

import itertools
from typing import TypeAlias

import numpy as np
from matplotlib.transforms import Bbox
from numpy.typing import NDArray

Points: TypeAlias = NDArray[np.float64]

# In points, nearest first. Past the first distance a line joins the name to its point.
_DISTANCES = (0, 9, 18, 30, 44, 60, 80, 105)
_DEGREES = (0, 180, 90, 270, 30, 150, 330, 210, 60, 120, 300, 240, 15, 165, 345, 195)
_DIRECTIONS = np.column_stack([np.cos(np.radians(_DEGREES)), np.sin(np.radians(_DEGREES))])
DOT_RADIUS = 3


class FreeSpace:
    """The part of a frame that no text, marker or line covers yet, in typographic points."""

    def __init__(
        self, frame: Bbox, texts: list[Bbox], named: Points, radii: Points, unnamed: Points
    ) -> None:
        self._frame, self._texts, self._named = frame, texts, named
        self._markers = np.vstack([named, unnamed])
        rims = [named + (radii[:, None] - DOT_RADIUS) * direction for direction in _DIRECTIONS]
        self._obstacles = np.vstack([self._markers, *rims])

    def add_line(self, line: Points) -> None:
        self._obstacles = np.vstack([self._obstacles, line])

    def claim_box(
        self, centre: Points, radius: float, size: tuple[float, float]
    ) -> tuple[Bbox, Points] | None:
        """Take the nearest free box of this size. Return it and the points of the line to it."""
        apart = np.linalg.norm(self._markers - centre, axis=1)
        # Right beside a crowd, a name could be taken for that of another marker.
        crowded = ((apart > 1) & (apart < radius + 9)).any()
        distances = _DISTANCES[1:] if crowded else _DISTANCES
        in_the_way = self._named[np.linalg.norm(self._named - centre, axis=1) > DOT_RADIUS]
        for distance, direction in itertools.product(distances, _DIRECTIONS):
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
                and not box.padded(DOT_RADIUS).count_contains(self._obstacles)
                and not box.count_overlaps(self._texts)
                and not any(text.count_contains(line) for text in self._texts)
                and (np.linalg.norm(in_the_way[:, None] - line, axis=2) > DOT_RADIUS).all()
            ):
                self._texts.append(box.padded(1.5))
                self.add_line(line)
                return box, line
        return None
