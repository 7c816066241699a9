"""Finds the texts and ids that occur in more than one part."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from .._data.dataset import Dataset
from .._data.options import find_column, option_name
from ._keys import named_columns, stack_keys
from ._likely_groups import likely_group_columns
from ._tally import Tally

_N_EXAMPLES = 3
_ID_NAME = re.compile(r"(?i:(.*[\W_])?(id|uid|uuid|guid))|.*[a-z](Id|ID)")
_DATE_OR_NUMBER = r"^[-+0-9:/., ]+(T[-+0-9:.]+)?(Z|UTC|[AP]M)?$"
_SCHEMA = pl.Schema(
    {
        "column": pl.String(),
        "values": pl.Int64(),
        "rows": pl.Int64(),
        "parts": pl.List(pl.String),
        "examples": pl.List(pl.String),
    }
)


class Repeats(NamedTuple):
    """The columns that have values in several parts, and which columns were looked at."""

    table: pl.DataFrame
    compared: tuple[str, ...]
    row_numbers: tuple[str, ...]
    """Id columns that were left out because they start again in each part."""
    unmatched: tuple[str, ...]
    """Text and id columns that were left out because only one part has them."""


def find_repeats(
    sources: Sequence[Dataset], tally: Tally, part_names: list[str], ignore: Collection[str]
) -> Repeats:
    """The rows of `sources`, one below another, are those that `tally` numbers."""
    columns = [named_columns(data) for data in sources]
    names = [dict.fromkeys(own.names() if own else ()) for own in columns]
    known = {name: None for own in names for name in own}
    ignored = {find_column(name, known, option_name("ignore")) for name in ignore}
    ids = [own.id_column for own in columns if own and own.id_column is not None]
    groups = [name for data in sources for name in likely_group_columns(data)]
    always = [*ids, *groups]
    other_ids = [name for own in names for name in own if _ID_NAME.fullmatch(name)]
    texts = [name for own in columns if own for name in own.text_columns()]

    found, compared, row_numbers, unmatched = [], [], [], []
    for name in dict.fromkeys([*always, *other_ids, *texts]):
        if name in ignored:
            continue
        keys = stack_keys(
            [
                data.column(name) if name in own else pl.Series([None] * len(data), dtype=pl.String)
                for data, own in zip(sources, names, strict=True)
            ]
        )
        if keys is None:
            continue
        cells = pl.DataFrame({"key": keys.gather(tally.rows), "part": tally.part_of}).drop_nulls()
        is_id = name in always or name in other_ids
        if cells.is_empty() or not (name in always or _tells_rows_apart(cells)):
            continue
        if not is_id and cells["key"].str.contains(_DATE_OR_NUMBER).all():
            continue
        if sum(name in own for own in names) < min(len(sources), 2):
            unmatched.append(name)
        elif is_id and name not in groups and _restarts_in_each_part(cells):
            row_numbers.append(name)
        else:
            compared.append(name)
            shared = cells.filter(pl.col("part").n_unique().over("key") > 1)
            if not shared.is_empty():
                found.append((name, *_summary(shared, tally.train, part_names)))
    table = pl.DataFrame(found, _SCHEMA, orient="row")
    table = table.sort("rows", descending=True, maintain_order=True)
    return Repeats(table, tuple(compared), tuple(row_numbers), tuple(unmatched))


def _tells_rows_apart(cells: pl.DataFrame) -> bool:
    """Whether the values are texts or ids, and not categories that every part should have.

    It is judged within one part, so that no leak, however large, makes them look like categories.
    """
    keys = cells.filter(part=np.bincount(cells["part"].to_numpy()).argmax())["key"]
    distinct = keys.n_unique()
    # A text that several people labelled is on several rows.
    return distinct > len(keys) / 2 or distinct >= max(100, len(keys) / 10)


def _restarts_in_each_part(cells: pl.DataFrame) -> bool:
    """Whether each part numbers its rows from 0, or from 1, in any order."""
    numbers = pl.col("key").cast(pl.Int64, strict=False)
    offsets = cells.select((numbers.sort() - pl.int_range(pl.len())).over("part"))
    return offsets["key"].unique().head(2).to_list() in ([0], [1])


def _summary(
    shared: pl.DataFrame, train: int | None, part_names: list[str]
) -> tuple[int, int, list[str], list[str]]:
    """The values, the test rows that have them, their parts, and the most frequent of them."""
    by_value = shared.group_by("key", maintain_order=True).len()
    examples = by_value.sort("len", descending=True, maintain_order=True)["key"].head(_N_EXAMPLES)
    n_tested = len(shared) if train is None else int((shared["part"] != train).sum())
    parts = [part_names[at] for at in shared["part"].unique().sort()]
    return len(by_value), n_tested, parts, examples.to_list()
