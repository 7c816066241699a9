"""The option `label_names` of `read`."""

from __future__ import annotations

import re
from dataclasses import replace
from pathlib import Path

from .._data.context import Context, Names
from .._data.convert.cells import moved_labels, places_in
from .._data.dataset import Dataset
from .._data.indexing import check_distinct
from .._data.options import Options
from .._support.errors import InputError
from .source import load, prefix_errors_with


def with_label_names(data: Dataset, options: Options) -> Dataset:
    """The data with these labels. It remembers its file's own, to write them back."""
    given = options.label_names
    names = _names_in(given, options) if isinstance(given, Path) else given or ()
    check_distinct(names)
    own = data.label_names
    # The labels that `missing` adds follow all others, unless they are listed.
    added = [name for name in own if name.endswith("?") and name[:-1] in own and name not in names]
    listed = [name for name in own if name not in added]
    are_unnamed = all(re.fullmatch("column_[0-9]+", name) for name in listed)
    with prefix_errors_with(data._origin.files[0] if data._origin.files else "The data"):
        by_position = are_unnamed and len(listed) == len(names)
        places = dict(
            zip(listed, range(len(names)) if by_position else places_in(names, listed), strict=True)
        )
    for name in added:
        places[name] = len(names)
        names = (*names, f"{names[places[name[:-1]]]}?")
    places = {name: places[name] for name in own}
    cells = moved_labels(data.context._cells, list(places.values()), len(names))
    context = Context._from_cells(cells, names, data.context._row_names)
    named = data._with_labels_moved(context, list(places.values()))
    return named._replace(origin=replace(data._origin, own_labels=places))


def _names_in(path: Path, options: Options) -> Names:
    with prefix_errors_with(path):
        names = [line.strip() for line in load(path).text(options.encoding).rstrip().splitlines()]
        if "" in names:
            raise InputError(
                f"line {names.index('') + 1}: it is empty, which would shift the names below it. "
                "Give one name a line."
            )
    return tuple(names)
