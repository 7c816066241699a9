"""What every page needs to fill `templates/base.html`."""

from __future__ import annotations

import base64
import hashlib
from importlib.resources import files

import jinja2
from markupsafe import Markup

from .._core import __version__
from .words import display_name


def new_environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(digest=_digest, display_name=display_name)
    environment.globals.update(version=__version__)
    return environment


def read_asset(path: str) -> Markup:
    """A script, style or piece of HTML, by its path from this folder."""
    return Markup((files(__package__) / path).read_text("utf-8"))


def _digest(script: str) -> str:
    return base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
