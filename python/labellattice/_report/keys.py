"""The columns by which rows belong together: a group, such as a patient, or an equal text."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from .._data.dataset import Dataset
from .._data.tables.table import is_text, stripped_text
from ..model_selection._keys import as_keys, named_columns
from ..model_selection._likely_groups import group_patterns, likely_group_columns
from ..model_selection._repeats import DATE_OR_NUMBER, ID_NAME

MAX_TEXT_COLUMNS = 20

# Shorter cells are codes, names and categories, which rows may share without being copies.
_LEAST_MEAN_BYTES, _LEAST_MEAN_WORDS = 20, 3
_TEXT_NAME = re.compile(r"(?i)(.*[\W_])?(text|sentence|tweet)")
_SAMPLED_CELLS = 10_000


@dataclass(frozen=True, eq=False)
class Keys:
    """A value for each row. The values must never reach the page.

    Attributes:
        columns: One column of groups, or all the columns of text.
        values: Text, or null for a row that has none.
        is_tidy: Whether the column can be used as it is: it has no gaps and no outer spaces.
        pattern: What extracts the values, if they are only a part of each cell.
    """

    columns: tuple[str, ...]
    values: pl.Series
    is_text: bool
    is_number: bool
    is_tidy: bool
    pattern: str | None = None

    @cached_property
    def of_row(self) -> NDArray[np.int64]:
        """Equal for equal values. A row without a value has a number of its own."""
        table = pl.DataFrame({"key": self.values}).with_row_index("row")
        first = pl.when(pl.col("key").is_null()).then("row").otherwise(pl.min("row").over("key"))
        return table.select(first).to_series().to_numpy().astype(np.int64)

    @cached_property
    def sizes(self) -> NDArray[np.int64]:
        """For each row, the number of rows with its value."""
        return np.bincount(self.of_row)[self.of_row]

    @cached_property
    def n_groups(self) -> int:
        return int(np.count_nonzero(np.bincount(self.of_row)))

    @property
    def is_prose(self) -> bool:
        """Whether the values are made of words, unlike an address or a molecule's formula."""
        return _is_prose(self.values)

    def code(self, *, tidy: bool) -> str:
        """An expression for the values of `labels`. Unless it is `tidy`, gaps become ""."""
        if self.pattern:
            column = f"labels.column({self.columns[0]!r}).cast(str)"
            gaps = "" if tidy else '.fill_null("")'
            return f"{column}.str.extract(\n    {self.pattern!r}\n){gaps}"
        if tidy:
            return f"labels.column({self.columns[0]!r})"
        cast = ".cast(int, strict=False)" if self.is_number else ""
        cells = [
            f'labels.column({name!r}){cast}\n    .cast(str).fill_null("").str.strip_chars()'
            for name in self.columns
        ]
        joined = '\n    + "\\t" +\n    '.join(cells)
        return f"(\n    {joined}\n)" + (".str.strip_chars()" if len(cells) > 1 else "")


def find_keys(data: Dataset) -> list[Keys]:
    """Each column that looks like a group, and then the text, if there is any."""
    groups = likely_group_columns(data)
    found = [_keys_of([data.column(name)], text=False) for name in groups]
    found += _groups_in_paths(data)
    candidates = [name for name in string_columns(data) if not ID_NAME.fullmatch(name)]
    others = [name for name in candidates[:MAX_TEXT_COLUMNS] if name not in groups]
    if texts := [column for column in map(data.column, others) if _holds_texts(column)]:
        # Two copies of a comment are equal even if their addresses differ.
        prose = [column for column in texts if _is_prose(column)]
        found.append(_keys_of(prose or texts, text=True))
    return [keys for keys in found if keys.values.drop_nulls().n_unique() > 1]


def string_columns(data: Dataset) -> list[str]:
    """With the id column, since the reader may have taken distinct texts or paths for row names."""
    columns = named_columns(data)
    if columns is None:
        return []
    ids = [str(columns.id_column)] if columns.id_column in columns.names() else []
    return list(dict.fromkeys([*columns.text_columns(), *ids]))


def _groups_in_paths(data: Dataset) -> list[Keys]:
    found = []
    for column in filter(is_text, map(data.column, string_columns(data)[:MAX_TEXT_COLUMNS])):
        paths = _sample(stripped_text(column).replace("", None).drop_nulls())
        for pattern in group_patterns(paths.to_list()):
            values = column.cast(pl.String).str.extract(pattern)
            found.append(
                Keys(
                    (column.name,),
                    values,
                    is_text=False,
                    is_number=False,
                    is_tidy=not values.has_nulls(),
                    pattern=pattern,
                )
            )
    return found


def _keys_of(columns: list[pl.Series], *, text: bool) -> Keys:
    first = columns[0]
    values = as_keys(first) if len(columns) == 1 else None
    if values is None:
        joined = pl.concat_str(map(stripped_text, columns), separator="\t")
        values = pl.select(joined.str.strip_chars().replace("", None)).to_series()
    is_number = first.dtype.is_numeric()
    is_tidy = not values.has_nulls() and (is_number or bool((values == first.cast(str)).all()))
    return Keys(tuple(column.name for column in columns), values, text, is_number, is_tidy)


def _holds_texts(column: pl.Series) -> bool:
    """Whether the cells are long and varied, even if several people labelled each."""
    if not is_text(column):
        return False
    cells = stripped_text(column).replace("", None).drop_nulls()
    sample = _sample(cells)
    if sample.is_empty() or sample.str.contains(DATE_OR_NUMBER).all():
        return False
    if _TEXT_NAME.fullmatch(column.name):
        return True
    if sample.str.len_bytes().to_numpy().mean() < _LEAST_MEAN_BYTES and not _is_prose(sample):
        return False
    distinct = cells.n_unique()
    return distinct > len(cells) / 2 or distinct >= max(20, len(cells) / 10)


def _sample(cells: pl.Series) -> pl.Series:
    return cells.gather_every(len(cells) // _SAMPLED_CELLS + 1)


def _is_prose(cells: pl.Series) -> bool:
    words = _sample(cells.drop_nulls()).cast(pl.String).str.count_matches(r"[^ ]+")
    return bool(words.to_numpy().mean() >= _LEAST_MEAN_WORDS)
