"""The `-o` of the commands whose result is one table with lists of labels in it."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from .._support.errors import InputError
from .output import tell

if TYPE_CHECKING:
    import polars as pl

    from .._data.dataset import Dataset

EMPTY_NAME = (
    "A label has an empty name, which a cell cannot tell from no label. "
    "Write Parquet or JSON Lines."
)

TablePath = Annotated[
    Path | None,
    typer.Option(
        "--output",
        "-o",
        metavar="FILE",
        help="Write a table, as CSV, TSV, xlsx, Parquet or JSON Lines.",
    ),
]


class TableOutput:
    """A file for a table about `data`. Make it before the work, so that it refuses early."""

    def __init__(self, path: Path, data: Dataset) -> None:
        from .._io.formats.names import TABLES, format_to_write
        from .._io.tables.writing import FLAT
        from .._io.write_back import check_outputs

        check_outputs(data, [path])
        self._path, self._kind = path, str(format_to_write(path))
        if self._kind not in TABLES:
            raise InputError(
                f"Cannot write a table to {path}. End its name in .csv, .tsv, .xlsx, .parquet or "
                ".jsonl."
            )
        if self._kind in FLAT and "" in data.label_names:
            raise InputError(EMPTY_NAME)
        self._separator = announced_separator(data.label_names) if self._kind in FLAT else None

    def write(self, table: pl.DataFrame) -> None:
        """Where a cell cannot hold a list, its labels are joined as those of a concept are."""
        import polars as pl

        from .._data.tables.table import Document, Style
        from .._io.source import prefix_errors_with, split_name
        from .._io.tables.writing import table_content
        from .._io.writing import save

        if self._separator is not None:
            lists = pl.selectors.list().cast(pl.List(pl.String))
            table = table.with_columns(lists.list.join(self._separator))
        style = Style(
            delimiter="\t" if self._kind == "tsv" else ",",
            document=Document() if split_name(self._path).suffix.lower() == ".json" else None,
        )
        with prefix_errors_with(self._path):
            content = table_content(table.to_dict(), self._kind, style)
        save({self._path: content})


def announced_separator(names: tuple[str, ...]) -> str:
    """What joins the labels in a cell. The user is told if it is not the usual one."""
    from .._io.concept_export import SEPARATORS, separator_for

    separator = separator_for(names)
    if separator != SEPARATORS[0]:
        tell(f'A label has "{SEPARATORS[0]}" in its name, so "{separator}" joins the labels.')
    return separator
