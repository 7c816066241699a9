"""What a page needs to show explorers: their data, script and style."""

from __future__ import annotations

from collections.abc import Sequence

from markupsafe import Markup

from ..._data.context import Context, as_nonempty_context
from ..._support.errors import InputError
from ..._support.options import resolve_threads
from ..document import new_environment, read_asset
from .choice import choose_concepts

# Choosing a megabyte of concepts takes up to a second, and a report has much else to do.
MAX_BYTES_OF_ONE = 1_000_000
MAX_BYTES_OF_ALL = 3_000_000
MAX_BYTES_ALONE = 4_000_000

_SCRIPTS = ("concepts.js", "elements.js", "diagram.js", "details.js", "search.js", "explorer.js")


def script() -> Markup:
    """It fills each element of the class `walk`. Its block keeps its names from other scripts."""
    return Markup("{\n%s}\n") % Markup("\n").join(map(_read_asset, _SCRIPTS))


def style() -> Markup:
    """It takes its colours from the report's style."""
    return _read_asset("explorer.css")


def embedded(contexts: Sequence[Context]) -> Markup:
    """The hidden element with the data of a report's explorers, in their order on the page."""
    size, threads = min(MAX_BYTES_OF_ONE, MAX_BYTES_OF_ALL // len(contexts)), resolve_threads(None)
    return _data_element([choose_concepts(each, 0, size, threads) for each in contexts])


def own_page(name: str, context: Context, min_support: int, n_jobs: int | None) -> str:
    """A page with one explorer, of the concepts that have at least `min_support` rows."""
    as_nonempty_context(context)
    if min_support > context.n_rows:
        raise InputError(f"No concept has as many as {min_support:,} rows. Lower min_support.")
    excerpt = choose_concepts(context, min_support, MAX_BYTES_ALONE, resolve_threads(n_jobs))
    template = new_environment().get_template("explorer.html")
    return template.render(
        title=name,
        style=read_asset("templates/report.css") + style(),
        explorers=_data_element([excerpt]),
        script=script(),
    )


def _data_element(excerpts: Sequence[str]) -> Markup:
    template = Markup('<template id="walk" data-excerpts="[{}]">{}</template>')
    return template.format(",".join(excerpts), _read_asset("frame.html"))


def _read_asset(name: str) -> Markup:
    return read_asset(f"explorer/assets/{name}")
