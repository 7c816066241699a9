"""Where the lines, dots and names of the entropy triangle go. Lengths are in pixels, y is down."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from matplotlib.transforms import Bbox
from numpy.typing import ArrayLike, NDArray

from .._figures.free_space import FreeSpace
from .._figures.hasse_layout import text_width
from .._figures.triangle_points import (
    fitting_zoom,
    is_in_view,
    label_points,
    outlying_points,
    triangle_xy,
)
from .landmarks import landmarks_apart_from, other_landmarks
from .survey import Survey
from .words import display_name

WIDTH, HEIGHT = 440, 404
MAX_COLOURS = 6

_SIDE = 350
_APEX = np.array([WIDTH / 2, 360])
_FONT = 12
_LINE = 15
_ZOOMS = (2, 5, 20, 100)
_NAMED_LABELS = 8
_NEAREST_LANDMARKS = 4
_NAMES_IN_A_TIP = 6
# Dots this close look like one, so they become one. That bounds their number.
_CELL = 2.5


class Dot(NamedTuple):
    """`style` is a class of the style sheet, and `tip` has one name or figure per line."""

    x: float
    y: float
    style: str
    tip: str


class _NamedDot(NamedTuple):
    """A dot whose name is to be written beside it."""

    name: str
    dot: Dot
    radius: float


class Text(NamedTuple):
    """`x` and `y` are the middle of the text."""

    x: float
    y: float
    text: str
    style: str


@dataclass
class View:
    """The triangle at one zoom."""

    zoom: float
    outline: NDArray[np.float64]
    grid: list[NDArray[np.float64]] = field(default_factory=list)
    leaders: list[NDArray[np.float64]] = field(default_factory=list)
    texts: list[Text] = field(default_factory=list)
    dots: list[Dot] = field(default_factory=list)
    landmarks: list[Dot] = field(default_factory=list)
    aggregates: list[Dot] = field(default_factory=list)
    n_labels: int = 0

    @property
    def in_whole(self) -> NDArray[np.float64]:
        """The corners of this view in the whole triangle."""
        return np.asarray(_APEX + (self.outline - _APEX) / self.zoom)


class Triangle(NamedTuple):
    whole: View
    zooms: list[View]
    first_zoom: float


def triangle(surveys: Sequence[Survey]) -> Triangle:
    """The whole, and the apex at several zooms. With many data sets, only aggregates are drawn."""
    balances = [survey.summary.smet for survey in surveys]
    fitting = max(fitting_zoom([label_points(b)], [b.aggregate]) for b in balances)
    first: float = max(zoom for zoom in _ZOOMS if zoom <= max(fitting, _ZOOMS[1]))
    if fitting > 2 * _ZOOMS[-1]:
        first = fitting
    zooms = [_view(surveys, zoom) for zoom in sorted({*_ZOOMS, first})]
    return Triangle(_view(surveys, 1, crowded_from=first), zooms, first)


@lru_cache(1024)
def _text_width(text: str) -> float:
    return text_width(text, _FONT)


def _pixels(points: ArrayLike, zoom: float) -> NDArray[np.float64]:
    return np.asarray(_APEX + triangle_xy(points) * zoom * (_SIDE, -_SIDE))


def _pixels_at(m: float, vi: float) -> NDArray[np.float64]:
    return np.asarray(_pixels([1 - m - vi, m, vi], 1)[0])


def _empty_view(zoom: float) -> View:
    """The scales run as in `plot.triangle`: ΔH down the left, M up the right, VI along the top."""
    view = View(zoom, np.array([_pixels_at(0, 0), _pixels_at(1, 0), _pixels_at(0, 1)]))
    for step in (0.2, 0.4, 0.6, 0.8):
        left, right, top = _pixels_at(0, step), _pixels_at(step, 0), _pixels_at(1 - step, step)
        view.grid += map(
            np.array, [(left, right), (right, _pixels_at(step, 1 - step)), (top, left)]
        )
        share, rest = (f"{value:.7f}".rstrip("0") for value in (step / zoom, 1 - step / zoom))
        view.texts += [
            Text(left[0] - 7 - _text_width(rest) / 2, left[1] + 2, rest, "tick"),
            Text(right[0] + 7 + _text_width(share) / 2, right[1] + 2, share, "tick"),
            Text(top[0], top[1] - 11, share, "tick"),
        ]
    towards = "towards " if zoom > 1 else ""
    view.texts += [
        Text(WIDTH / 2, _APEX[1] + 28, "ΔH: lost to imbalance", "corner"),
        Text(WIDTH - 80, 20, f"{towards}M: shared", "corner"),
        Text(80, 20, f"{towards}VI: its own", "corner"),
    ]
    return view


def _view(surveys: Sequence[Survey], zoom: float, crowded_from: float = math.inf) -> View:
    """The triangle at one zoom. Landmarks that the zoom `crowded_from` shows get no name here."""
    view = _empty_view(zoom)
    # Earlier names get the first choice of place.
    named: list[_NamedDot] = []
    labels: list[_NamedDot] = []
    for index, survey in enumerate(surveys):
        colour = f"c{index}" if len(surveys) <= MAX_COLOURS else "c0"
        point = survey.summary.smet.aggregate
        if is_in_view(point, zoom)[0]:
            view.aggregates.append(
                _dot([f"{display_name(survey.name)} (mean)"], point, zoom, colour)
            )
            name = survey.name if len(surveys) > 1 else "mean"
            named.append(_NamedDot(name, view.aggregates[-1], radius=10))
        if len(surveys) <= MAX_COLOURS:
            n_named = _NAMED_LABELS if len(surveys) == 1 else 0
            labels += _add_labels(view, survey, colour, n_named)
    named += _add_landmarks(view, surveys, crowded_from)
    _add_names(view, named + labels)
    return view


def _add_landmarks(view: View, surveys: Sequence[Survey], crowded_from: float) -> list[_NamedDot]:
    """Add a mark for each well-known data set, and return those that deserve a name.

    Only the nearest data set of each collection can be named, and the others get a smaller mark.
    The lower half of the whole triangle has room for just the nearest few names.
    """
    aggregates = [survey.summary.smet.aggregate for survey in surveys]
    leading = other_landmarks(*aggregates)
    named = []
    for rank, (name, point) in enumerate((leading | landmarks_apart_from(*aggregates)).items()):
        if is_in_view(point, view.zoom)[0]:
            style = "known" if name in leading else "slice"
            view.landmarks.append(_dot([f"{name} (well-known data set)"], point, view.zoom, style))
            has_room = view.zoom > 1 or rank < _NEAREST_LANDMARKS or not is_in_view(point, 2)[0]
            if name in leading and has_room and not is_in_view(point, crowded_from)[0]:
                named.append(_NamedDot(name, view.landmarks[-1], radius=4))
    return named


def _dot(lines: Sequence[str], point: Sequence[float], zoom: float, style: str) -> Dot:
    x, y = _pixels(point, zoom)[0]
    delta_h, m, vi = point
    digits = 3 if zoom < 100 else 6
    figures = f"ΔH {delta_h:.{digits}f} · M {m:.{digits}f} · VI {vi:.{digits}f}"
    return Dot(x, y, style, "\n".join([*lines, figures]))


def _add_labels(view: View, survey: Survey, style: str, n: int) -> list[_NamedDot]:
    """Add a dot for each spot that has labels, and return `n` lone ones that deserve a name."""
    points, names = label_points(survey.summary.smet), survey.context.label_names
    visible = np.flatnonzero(is_in_view(points, view.zoom))
    view.n_labels += len(visible)
    spots: dict[tuple[float, ...], list[int]] = {}
    for label, spot in zip(visible, _pixels(points[visible], view.zoom) // _CELL, strict=True):
        spots.setdefault(tuple(spot), []).append(int(label))
    lone = {}
    for labels in spots.values():
        lines = [display_name(names[label]) for label in labels[:_NAMES_IN_A_TIP]]
        if len(labels) > _NAMES_IN_A_TIP:
            lines.append(f"and {len(labels) - _NAMES_IN_A_TIP:,} more")
        view.dots.append(_dot(lines, points[labels].mean(axis=0).tolist(), view.zoom, style))
        if len(labels) == 1:
            lone[labels[0]] = view.dots[-1]
    columns = list(lone)
    chosen = [columns[at] for at in outlying_points(points[columns], n)]
    return [_NamedDot(names[label], lone[label], radius=4) for label in chosen]


def _add_names(view: View, named: Sequence[_NamedDot]) -> None:
    """Write each name beside its marker, or leave it to the tip if there is no room."""
    if not named:
        return
    taken = []
    for x, y, text, _ in view.texts:
        width = 1.15 * _text_width(text) + 4
        taken.append(Bbox.from_bounds(x - width / 2, y - _LINE / 2 - 1, width, _LINE + 2))
    centres = np.array([(dot.x, dot.y) for _, dot, _ in named])
    radii = np.array([each.radius for each in named], dtype=np.float64)
    others = np.reshape([(dot.x, dot.y) for dot in view.dots + view.landmarks], (-1, 2))
    space = FreeSpace(Bbox.from_bounds(0, 0, WIDTH, HEIGHT), taken, centres, radii, others)
    for start, end in zip(view.outline, np.roll(view.outline, 1, axis=0), strict=True):
        space.add_line(np.linspace(start, end, 60))
    for (name, dot, radius), centre in zip(named, centres, strict=True):
        text = display_name(name, 22)
        if found := space.claim_box(centre, radius, (_text_width(text) + 2, _LINE)):
            box, line = found
            x, y = box.get_points().mean(axis=0)
            view.texts.append(Text(x, y, text, f"tag {dot.style}"))
            if len(line) > 1:
                view.leaders.append(line[[0, -1]])
