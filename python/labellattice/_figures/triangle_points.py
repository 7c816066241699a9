"""Which points of the entropy triangle are in view, and which get a name."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from .._measures.entropy import Coordinates, EntropyBalance
from .ternary import triangle_xy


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
