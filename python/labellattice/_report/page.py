"""Fills the templates."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import jinja2
import numpy as np
from numpy.typing import ArrayLike

from .._figures import hasse_layout
from .._measures.summary import CAPTIONS
from .._support.display import cell
from .._support.wording import count_with_noun
from . import explorer, figures, triangle, words
from .document import new_environment, read_asset
from .findings import Finding
from .survey import PLAN_CUTOFF, Survey


class Part(NamedTuple):
    """The findings on one data set, or without a `survey` on all, and the code that loads it."""

    survey: Survey | None
    findings: list[Finding]
    setup: str


def render(title: str, parts: Sequence[Part]) -> str:
    """The page for one part, or for a comparison followed by a part for each data set."""
    script = read_asset("templates/report.js") + explorer.script()
    template = _environment().get_template("several.html" if len(parts) > 1 else "one.html")
    with warnings.catch_warnings():
        # Matplotlib only measures the names. The browser draws them, with its own fonts.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        return template.render(
            title=title,
            parts=parts,
            surveys=[part.survey for part in parts if part.survey],
            style=read_asset("templates/report.css") + explorer.style(),
            explorers=explorer.embedded([part.survey.context for part in parts if part.survey]),
            script=script,
        )


def _svg_points(xy: ArrayLike) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in np.asarray(xy).tolist())


@cache
def _environment() -> jinja2.Environment:
    environment = new_environment()
    environment.filters.update(
        cell=cell,
        concept_count=words.concept_count,
        count_with_noun=count_with_noun,
        name_list=words.name_list,
        percent=words.percent,
        points=_svg_points,
        sentence_as_html=words.sentence_as_html,
        rounded_estimate=words.rounded_estimate,
    )
    environment.globals.update(
        CAPTIONS=CAPTIONS,
        PLAN_CUTOFF=PLAN_CUTOFF,
        figures=figures,
        hasse=hasse_layout,
        ternary=triangle,
        zip=zip,
    )
    return environment
