"""One result for each of several files, in one table."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from .._support.display import Displayed, Page, cell, table_text
from .inputs import Inputs

if TYPE_CHECKING:
    from .._data.dataset import Dataset


def read_by_name(inputs: Inputs) -> dict[str, Dataset]:
    """Each file's data under its name, or under its path if two have one name."""
    from .._data.context import as_nonempty_context

    data_sets = inputs.read_each()
    for file, data in zip(inputs.paths, data_sets, strict=True):
        as_nonempty_context(data, file)
    names = [data.name for data in data_sets]
    distinct = len(set(names)) == len(names)
    return dict(zip(names if distinct else inputs.paths, data_sets, strict=True))


def print_side_by_side(results: Mapping[str, Displayed]) -> None:
    """Print a lone result in full, and several as one column each, followed by their notes."""
    import polars as pl

    if len(results) == 1:
        print(*results.values())
        return
    pages = {name: result._page() for name, result in results.items()}
    captions = list(next(iter(pages.values())).facts)
    columns = {name: list(map(cell, page.facts.values())) for name, page in pages.items()}
    table = table_text(pl.DataFrame({"": captions, **columns}), max_rows=len(captions))
    notes = [f"{name}: {' '.join(page.notes)}" for name, page in pages.items()]
    print(table + Page("", notes=notes).text())
