"""Finds the texts and ids that occur in more than one part."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from .._data.context import Context
from .._data.dataset import Dataset
from .._data.options import find_column, option_name
from ._keys import named_columns, stack_keys
from ._likely_groups import likely_group_columns
from ._separate import stacked_context
from ._tally import Tally

_N_EXAMPLES = 3
# Row numbers are still recognised when up to half of the rows were dropped.
_MOST_NUMBERS_PER_ROW = 2
ID_NAME = re.compile(r"(?i:(.*[\W_])?(id|uid|uuid|guid))|.*[a-z](Id|ID)")
DATE_OR_NUMBER = r"^[-+0-9:/., ]+(T[-+0-9:.]+)?(Z|UTC|[AP]M)?$"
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
    other_ids = [name for own in names for name in own if ID_NAME.fullmatch(name)]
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
        table = {"key": keys.gather(tally.rows), "part": tally.part_of, "row": tally.rows}
        cells = pl.DataFrame(table).drop_nulls()
        is_id = name in always or name in other_ids
        if cells.is_empty() or not (name in always or _tells_rows_apart(cells)):
            continue
        if not is_id and cells["key"].str.contains(DATE_OR_NUMBER).all():
            continue
        if sum(name in own for own in names) < min(len(sources), 2):
            unmatched.append(name)
        elif is_id and name not in groups and _restarts_in_each_part(cells, sources):
            row_numbers.append(name)
        else:
            compared.append(name)
            shared = cells.filter(pl.col("part").n_unique().over("key") > 1)
            if not shared.is_empty():
                found.append(_table_row(name, shared, tally.train, part_names))
    repeats = pl.DataFrame(found, _SCHEMA)
    repeats = repeats.sort("rows", descending=True, maintain_order=True)
    return Repeats(repeats, tuple(compared), tuple(row_numbers), tuple(unmatched))


def _tells_rows_apart(cells: pl.DataFrame) -> bool:
    """Whether the values are texts or ids, and not categories that every part should have.

    It is judged within one part, so that no leak, however large, makes them look like categories.
    """
    keys = cells.filter(part=np.bincount(cells["part"].to_numpy()).argmax())["key"]
    distinct = keys.n_unique()
    # A text that several people labelled is on several rows.
    return distinct > len(keys) / 2 or distinct >= max(100, len(keys) / 10)


def _restarts_in_each_part(cells: pl.DataFrame, sources: Sequence[Dataset]) -> bool:
    """Whether each part numbers its own rows from 0, or from 1, in any order.

    Rows that were dropped leave gaps. True ids can look like that too, so with gaps the rows that
    share a number must also prove to be different rows.
    """
    cells = cells.with_columns(pl.col("key").cast(pl.Int64, strict=False))
    key = pl.col("key")
    offsets = cells.select((key.sort() - pl.int_range(pl.len())).over("part"))
    if offsets["key"].unique().head(2).to_list() in ([0], [1]):
        return True
    is_numbered = key.is_unique() & key.is_between(0, _MOST_NUMBERS_PER_ROW * pl.len())
    if not cells.select(is_numbered.over("part"))["key"].fill_null(False).all():
        return False
    return _pairs_unrelated_rows(cells, stacked_context(sources))


def _pairs_unrelated_rows(cells: pl.DataFrame, labels: Context) -> bool:
    """Whether rows with one key have one labelset more nearly by chance than always."""
    _, counts, of_row = labels._labelsets()
    shared = cells.with_columns(labelset=of_row[cells["row"].to_numpy()])
    pairs = shared.select(agrees=pl.col("labelset").diff().over("key") == 0).drop_nulls()
    by_chance = np.sum((counts / labels.n_rows) ** 2)
    return bool(pairs["agrees"].sum() < len(pairs) * (1 + by_chance) / 2)


def _table_row(
    column: str, shared: pl.DataFrame, train: int | None, part_names: list[str]
) -> dict[str, object]:
    """What `Repeats.table` says of a column, from its cells whose value is in several parts."""
    by_value = shared.group_by("key", maintain_order=True).len()
    examples = by_value.sort("len", descending=True, maintain_order=True)["key"].head(_N_EXAMPLES)
    return {
        "column": column,
        "values": len(by_value),
        "rows": len(shared) if train is None else int((shared["part"] != train).sum()),
        "parts": [part_names[at] for at in shared["part"].unique().sort()],
        "examples": examples.to_list(),
    }
