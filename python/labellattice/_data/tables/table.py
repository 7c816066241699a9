"""A parsed table that still knows where each of its rows came from."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ..._support.errors import InputError, TooLargeError, warn
from ..._support.forks import check_polars_can_run
from ..._support.wording import quote_names

IN_MEMORY = "The table"
"""What messages call a table that came from no file."""

MAX_COLUMNS = 100_000
MAX_CELLS = 250_000_000
SHORT_COLUMN = 1000
"""Python goes through this many cells in less time than it takes to start a query in Polars."""

Cells: TypeAlias = dict[str, pl.Series]
"""Columns by name. Polars takes names such as "*" for patterns, so the series go unnamed."""
Rows: TypeAlias = NDArray[np.int64]

_Fact = TypeVar("_Fact")


@dataclass(frozen=True)
class Guards:
    """The columns of a CSV or TSV file that have a formula guard in the name, or in any cell."""

    names: frozenset[str]
    columns: frozenset[str]


@dataclass(frozen=True)
class Document:
    """Where the rows are in a JSON document. By default it is one array of objects."""

    around: Mapping[str, Any] | None = None
    """The object that holds the array, with `None` in its place."""
    key: str | None = None
    name_column: str | None = None
    """If it is an object from each row's name to the row: the column that has those names."""
    is_bare: bool = False
    """Whether a row is just its labels, and not an object with fields."""


@dataclass(frozen=True)
class Style:
    """What it takes, besides the cells, to write a file like the one that was read."""

    typed: bool = False
    """Whether text is text, and not a number that is still to be parsed."""
    delimiter: str = ","
    has_header: bool = True
    header: Mapping[str, str] = field(default_factory=dict)
    """The header cell of each column that was unnamed, or whose name was taken."""
    index: tuple[str, ...] = ()
    """The columns that name the rows, unless one is called "id"."""
    has_baskets: bool = False
    runs_on: bool = False
    """Whether the last column is a list, of all the cells that are left in each line."""
    comments: str = ""
    """The lines above the table that start with "#", and that "#" if the header has one."""
    has_row_count: bool = False
    """Whether the first line is the number of rows."""
    has_corner: bool = True
    """Whether the header has a cell for the row names."""
    bom: bool = False
    newline: str = "\n"
    encoding: str | None = None
    sheet: str | None = None
    document: Document | None = None
    """Set if the JSON was one document, and not a record a line."""
    json_columns: frozenset[str] = frozenset()
    """The columns whose lists and objects were too irregular for any type but JSON text."""
    footer: bytes | None = None
    """The end of a Parquet file, which holds its schema."""
    classes: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The names that the integers of a column stand for."""
    guards: Guards | None = None
    """Set if the cells come unchanged from a CSV or TSV file. Writing then adds no guards."""


@dataclass(frozen=True)
class Part:
    """The rows of one file. `locate` turns a row's position into "line 7"."""

    source: Path | str
    n_rows: int
    locate: Callable[[int], str]


@dataclass(frozen=True)
class Table:
    cells: Cells
    parts: tuple[Part, ...]
    style: Style
    notes: tuple[str, ...] = ()
    raw_cells: Cells = field(default_factory=dict)
    """Columns as the file had them, where that differs: with formula guards, or fastText lines."""
    _facts: dict[tuple[object, str], Any] = field(default_factory=dict, init=False, repr=False)

    def remembered(self, examine: Callable[[pl.Series], _Fact], name: str) -> _Fact:
        """What `examine` says of a column. Every form may ask, and it is worked out once."""
        if (examine, name) not in self._facts:
            self._facts[examine, name] = examine(self.cells[name])
        fact: _Fact = self._facts[examine, name]
        return fact

    @property
    def is_in_memory(self) -> bool:
        return self.parts[0].source == IN_MEMORY

    @property
    def n_rows(self) -> int:
        return sum(part.n_rows for part in self.parts)

    def place(self, row: int | None) -> str:
        """The file and line of a row, or else the first file."""
        if row is None:
            return str(self.parts[0].source)
        for part in self.parts:
            if row < part.n_rows:
                break
            row -= part.n_rows
        return f"{part.source}: {part.locate(row)}"

    @property
    def counted_names(self) -> list[str]:
        """The columns that positions count. A pandas index is none."""
        return [n for n in self.cells if not (self.is_in_memory and n in self.style.index)]

    def file_of_each_line(self) -> Rows:
        return np.repeat(np.arange(len(self.parts)), [part.n_rows for part in self.parts])


def first_lines(owners: Rows) -> Rows:
    """The first line of each row of the long form."""
    return np.unique(owners, return_index=True)[1]


def varies_within_rows(column: pl.Series, first: Rows) -> bool:
    """Whether any line differs from the first line of its row, which `first` gives."""
    return not column.equals(column.gather(first))


def cells_of_frame(frame: pl.DataFrame) -> Cells:
    return {column.name: column.alias("") for column in frame.get_columns()}


def frame_of_cells(cells: Mapping[str, pl.Series]) -> pl.DataFrame:
    check_polars_can_run()
    return pl.DataFrame({name: column.alias(name) for name, column in cells.items()})


def first_true(mask: pl.Series) -> int | None:
    found = mask.arg_true()
    return found[0] if len(found) else None


def is_text(column: pl.Series) -> bool:
    return column.dtype in (pl.String, pl.Categorical, pl.Enum)


def is_list(column: pl.Series) -> bool:
    return isinstance(column.dtype, pl.List | pl.Array)


def stripped_text(column: pl.Series) -> pl.Series:
    """The cells as text without outer white space; an empty cell is ""."""
    check_polars_can_run()
    return column.cast(pl.String).str.strip_chars().fill_null("")


def is_one_of(column: pl.Series, texts: tuple[str, ...]) -> NDArray[np.bool_]:
    """Which cells are one of the texts, as `stripped_text` gives them."""
    if len(column) > SHORT_COLUMN:
        return stripped_text(column).is_in(texts).to_numpy()
    cells = ("" if cell is None else str(cell).strip() for cell in column.to_list())
    return np.array([cell in texts for cell in cells], dtype=bool)


def check_size(n_rows: int, n_columns: int) -> None:
    """Refuse a table past the limits before it is built."""
    if n_columns > MAX_COLUMNS or n_rows * n_columns > MAX_CELLS:
        raise TooLargeError(
            f"the table has {n_rows:,} rows and {n_columns:,} columns, and the limits are "
            f"{MAX_COLUMNS:,} columns and {MAX_CELLS:,} cells. Remove stray cells, or use a "
            "column of tags, sparse ARFF or libsvm."
        )


def stack_tables(tables: Sequence[Table], filler: Callable[[pl.Series], object]) -> Table:
    """Tables below one another, so that one reading of the columns holds for all of them.

    Where a table lacks a column, its cells are `filler` of that column in another table.
    """
    if len(tables) == 1:
        return tables[0]
    examples = {name: column for table in tables for name, column in table.cells.items()}
    for table in tables:
        if lacking := [name for name in examples if name not in table.cells]:
            warn(
                f"{table.parts[0].source} lacks the columns {quote_names(lacking)}: in its rows, "
                "such a label is absent and such a feature is missing."
            )
    guards = _all_guards(tables)
    cells, raw_cells = {}, {}
    for name, example in examples.items():
        pieces = [
            table.cells[name]
            if name in table.cells
            else example.clear().extend_constant(filler(example), table.n_rows)  # type: ignore[arg-type]
            for table in tables
        ]
        try:
            cells[name] = _concatenated(pieces)
        except pl.exceptions.PolarsError:
            raise InputError(
                f'column "{name}" has different types in the files: '
                f"{quote_names(piece.dtype for piece in pieces)}. Give it one type."
            ) from None
        if guards and name in guards.columns:
            pairs = zip(tables, pieces, strict=True)
            raw_cells[name] = pl.concat(
                [table.raw_cells.get(name, piece) for table, piece in pairs]
            )
    return replace(
        tables[0],
        cells=cells,
        raw_cells=raw_cells,
        style=replace(
            tables[0].style,
            guards=guards,
            json_columns=frozenset().union(*(table.style.json_columns for table in tables)),
        ),
        parts=tuple(part for table in tables for part in table.parts),
        notes=tuple(note for table in tables for note in table.notes),
    )


def _concatenated(pieces: Sequence[pl.Series]) -> pl.Series:
    if all(piece.dtype == pieces[0].dtype for piece in pieces):
        return pl.concat(pieces)
    return pl.concat([piece.to_frame() for piece in pieces], how="vertical_relaxed").to_series()


def _all_guards(tables: Sequence[Table]) -> Guards | None:
    each = [table.style.guards for table in tables if table.style.guards]
    if len(each) < len(tables):
        return None
    return Guards(
        frozenset(name for guards in each for name in guards.names),
        frozenset(name for guards in each for name in guards.columns),
    )
