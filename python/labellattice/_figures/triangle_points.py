"""Where points lie in the entropy triangle, which are in view, and which get a name."""

from __future__ import annotations

import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._measures.entropy import Coordinates, EntropyBalance

_ALTITUDE = math.sqrt(3) / 2


def triangle_xy(points: ArrayLike) -> NDArray[np.float64]:
    """The x and y of each row of ΔH, M and VI. The bottom apex is the origin, and a side is 1."""
    _, m, vi = np.asarray(points, dtype=np.float64).reshape(-1, 3).T
    return np.column_stack([(m - vi) / 2, (m + vi) * _ALTITUDE])


def is_in_view(points: ArrayLike, zoom: float) -> NDArray[np.bool_]:
    """Which rows of ΔH, M and VI lie in the triangle at this zoom."""
    return triangle_xy(points)[:, 1] <= _ALTITUDE / zoom + 1e-12


def fitting_zoom(dots: Iterable[NDArray[np.float64]], aggregates: Iterable[Coordinates]) -> float:
    """The largest round zoom that shows the aggregates and nine tenths of each set of dots."""
    lowest = [np.quantile(points[:, 0], 0.1) for points in dots] + [at[0] for at in aggregates]
    height = 1.05 * (1 - min(lowest))
    zooms = [step * 10**power for power in range(5) for step in (1, 1.25, 2, 2.5, 4, 5)]
    return max((zoom for zoom in zooms if 0 < height * zoom <= 1), default=1)


def label_points(balance: EntropyBalance) -> NDArray[np.float64]:
    """The ΔH, M and VI of each label, one label in each row."""
    return balance.by_label.drop("label").to_numpy()


def outlying_points(points: NDArray[np.float64], n: int) -> list[int]:
    """Up to `n` of the points, each the farthest from the apex and from those before it."""
    xy, chosen = triangle_xy(points), []
    distances = np.linalg.norm(xy, axis=1)
    for _ in range(min(n, len(xy))):
        chosen.append(int(distances.argmax()))
        distances = np.minimum(distances, np.linalg.norm(xy - xy[chosen[-1]], axis=1))
        distances[chosen[-1]] = -1
    return chosen
