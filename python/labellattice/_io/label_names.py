"""The option `label_names` of `read`."""

from __future__ import annotations

import re
from dataclasses import replace
from pathlib import Path

from .._data.context import Context, Names
from .._data.convert.cells import move_labels, places_in
from .._data.dataset import Dataset
from .._data.indexing import check_distinct
from .._data.options import LABEL_NAMES, Options
from .._support.errors import InputError
from .._support.wording import count_with_noun
from .formats.names import MATRICES
from .source import load, prefix_errors_with, split_name

_HEADER = re.compile(
    r'(.*[\t,;])?"?((label|class|tag|category)[ _]?)?(name|label|class|tag)s?"?', re.I
)
_ID_BESIDE_NAME = (re.compile(r"^([0-9]{1,9})[\s,;:|]"), re.compile(r"[\t,;:|] ?([0-9]{1,9})$"))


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
    with prefix_errors_with(data._source_name):
        if _are_positions(data) and len(names) != len(own) - len(added):
            raise InputError(
                f"each row has {len(listed):,} places for labels, but {LABEL_NAMES} has "
                f"{count_with_noun(len(names), 'name')}. Give one name for each."
            )
        by_position = are_unnamed and len(listed) == len(names)
        places = dict(
            zip(listed, range(len(names)) if by_position else places_in(names, listed), strict=True)
        )
    for name in added:
        places[name] = len(names)
        names = (*names, f"{names[places[name[:-1]]]}?")
    places = {name: places[name] for name in own}
    cells = move_labels(data.context._cells, list(places.values()), len(names))
    context = Context._from_cells(cells, names, data.context._row_names)
    named = data._with_labels_moved(context, list(places.values()))
    return named._replace(origin=replace(data._origin, own_labels=places))


def _are_positions(data: Dataset) -> bool:
    """Whether the labels are the places of a matrix or of 0/1 vectors, so that all are there."""
    tags = getattr(data._origin.layout, "tags", None)
    return data._origin.format in MATRICES or (tags is not None and tags.is_vector)


def _names_in(path: Path, options: Options) -> Names:
    with prefix_errors_with(path):
        names = [line.strip() for line in load(path).text(options.encoding).rstrip().splitlines()]
        if problem := _why_not_just_names(names, split_name(path).suffix.lower()):
            raise InputError(f"{problem}. Give one name a line, from id 0 on, and nothing else.")
    return tuple(names)


def _why_not_just_names(lines: list[str], suffix: str) -> str | None:
    """Any line that is no name would shift those below it."""
    if suffix in (".json", ".yaml", ".yml"):
        return "JSON and YAML are not read as names"
    if "" in lines:
        return f"line {lines.index('') + 1}: it is empty, which would shift the names below it"
    if suffix in (".csv", ".tsv") and lines and _HEADER.fullmatch(lines[0]):
        return f'line 1: "{lines[0]}" looks like a header'
    for pattern in _ID_BESIDE_NAME:
        ids = [int(found[1]) for line in lines[1:] if (found := pattern.search(line))]
        if len(lines) - 1 == len(ids) > 1 and ids in ([*range(n, n + len(ids))] for n in (0, 2)):
            return f'line 2: "{lines[1]:.60}" has the id {ids[0]}, but would be the name of id 1'
    return None
