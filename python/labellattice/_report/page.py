"""Fills the templates."""

from __future__ import annotations

import base64
import hashlib
import warnings
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import jinja2
import numpy as np
from markupsafe import Markup
from numpy.typing import ArrayLike

from .._core import __version__
from .._figures import hasse_layout
from .._measures.summary import CAPTIONS
from .._support.display import cell
from .._support.wording import count_with_noun
from . import explorer, figures, triangle, words
from .findings import Finding
from .survey import PLAN_CUTOFF, Survey


class Part(NamedTuple):
    """The findings on one data set, or without a `survey` on all, and the code that loads it."""

    survey: Survey | None
    findings: list[Finding]
    setup: str


def render(title: str, parts: Sequence[Part]) -> str:
    """The page for one part, or for a comparison followed by a part for each data set."""
    script = _read_asset("report.js") + explorer.script()
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    template = _environment().get_template("several.html" if len(parts) > 1 else "one.html")
    with warnings.catch_warnings():
        # Matplotlib only measures the names. The browser draws them, with its own fonts.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        return template.render(
            title=title,
            parts=parts,
            surveys=[part.survey for part in parts if part.survey],
            style=_read_asset("report.css") + explorer.style(),
            explorers=explorer.embedded([part.survey.context for part in parts if part.survey]),
            script=script,
            script_digest=digest,
        )


def _read_asset(name: str) -> Markup:
    return Markup((files(__package__) / "templates" / name).read_text("utf-8"))


def _svg_points(xy: ArrayLike) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in np.asarray(xy).tolist())


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        cell=cell,
        concept_count=words.concept_count,
        count_with_noun=count_with_noun,
        name_list=words.name_list,
        percent=words.percent,
        points=_svg_points,
        sentence_as_html=words.sentence_as_html,
        rounded_estimate=words.rounded_estimate,
        display_name=words.display_name,
    )
    environment.globals.update(
        CAPTIONS=CAPTIONS,
        PLAN_CUTOFF=PLAN_CUTOFF,
        figures=figures,
        hasse=hasse_layout,
        ternary=triangle,
        version=__version__,
        zip=zip,
    )
    return environment
