"""Where the well-known data sets lie in the triangle. `scripts/make_landmarks.py` measures them."""

from __future__ import annotations

import json
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from .._measures.entropy import Coordinates

DIGITS = 6


class Landmark(NamedTuple):
    """Slices of one body of data, such as the ten of corel16k, share a `collection`."""

    collection: str
    point: Coordinates


@cache
def landmarks() -> dict[str, Landmark]:
    """The aggregate of each data set, by name."""
    stored = json.loads((files(__package__) / "landmarks.json").read_text("utf-8"))
    return {
        name: Landmark(collection, Coordinates(**point))
        for collection, members in stored["collections"].items()
        for name, point in members.items()
    }


def landmarks_apart_from(*aggregates: Coordinates) -> dict[str, Coordinates]:
    """Those that are none of the given data sets, which would otherwise be their own neighbours."""
    return {
        name: point
        for name, (_, point) in landmarks().items()
        if all(distance(point, aggregate) > 10**-DIGITS for aggregate in aggregates)
    }


def other_landmarks(*aggregates: Coordinates) -> dict[str, Coordinates]:
    """Of each collection, the data set that is nearest to the given data sets. Nearest first."""
    points = landmarks_apart_from(*aggregates)
    nearest: dict[str, str] = {}
    for name in sorted(points, key=lambda name: min(distance(points[name], a) for a in aggregates)):
        nearest.setdefault(landmarks()[name].collection, name)
    return {name: points[name] for name in nearest.values()}


def distance(a: Coordinates, b: Coordinates) -> float:
    """The largest difference in any coordinate."""
    return max(abs(x - y) for x, y in zip(a, b, strict=True))
