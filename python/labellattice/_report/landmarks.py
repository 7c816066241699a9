"""Where the well-known data sets lie in the triangle. `scripts/make_landmarks.py` measures them."""

from __future__ import annotations

import json
from functools import cache
from importlib.resources import files

from .._measures.entropy import Coordinates

DIGITS = 6


@cache
def landmarks() -> dict[str, Coordinates]:
    """The aggregate of each data set, by name."""
    stored = json.loads((files(__package__) / "landmarks.json").read_text("utf-8"))
    return {name: Coordinates(**point) for name, point in stored["aggregates"].items()}


def other_landmarks(*aggregates: Coordinates) -> dict[str, Coordinates]:
    """Those that are none of the given data sets, which would otherwise be their own neighbours."""
    return {
        name: point
        for name, point in landmarks().items()
        if all(distance(point, aggregate) > 10**-DIGITS for aggregate in aggregates)
    }


def distance(a: Coordinates, b: Coordinates) -> float:
    """The largest difference in any coordinate."""
    return max(abs(x - y) for x, y in zip(a, b, strict=True))
