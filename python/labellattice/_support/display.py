"""How results print in a terminal and in a notebook."""

from __future__ import annotations

import html
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from .forks import check_polars_can_run

if TYPE_CHECKING:
    import polars as pl

_SHOWN_ROWS = 20
# Unicode's line and paragraph separators, and the embeddings, overrides and isolates that reorder
# the rest of a line. Joiners and direction marks are not among them, since real words have those.
_LAYOUT_CONTROLS = (*range(0x2028, 0x202F), *range(0x2066, 0x206A))
CONTROL_CHARACTERS = (*range(32), *range(127, 160), *_LAYOUT_CONTROLS)
# Surrogates stand for the bytes of a file's name that are not UTF-8.
_NOT_IN_XML = (*range(0xD800, 0xE000), 0xFFFE, 0xFFFF)
_SPELT_OUT = {
    code: f"\\x{code:02x}" if code < 256 else f"\\u{code:04x}"
    for code in (*CONTROL_CHARACTERS, *_NOT_IN_XML)
}


def printable(text: str) -> str:
    """Users' text with the characters spelt out that would steer a terminal or break an SVG."""
    return text.translate(_SPELT_OUT)


def cell(value: object) -> str:
    """One value as it is shown in a table."""
    if value is None:
        return "-"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int):
        return f"{value:,}"
    if isinstance(value, float):
        return f"{value:,.0f}" if 1e4 <= abs(value) < 1e15 else f"{value:.4g}"
    if isinstance(value, list | tuple):
        return "{" + ", ".join(map(cell, value)) + "}"
    return printable(str(value))


def _column_cells(column: pl.Series) -> list[str]:
    """A column as it is shown. Floats share their decimals, so that the points line up."""
    values = column.to_list()
    texts = [cell(value) for value in values]
    if not column.dtype.is_float() or any("e" in text for text in texts):
        return texts
    decimals = [len(text.partition(".")[2]) for text in texts]
    # Small values get no more decimals than the largest one needs, or 4.
    largest = column.fill_nan(None).abs().arg_max()
    shared = min(max(decimals, default=0), max(4, 0 if largest is None else decimals[largest]))
    return [
        text if value is None or 0 < abs(value) < 10**-shared else f"{value:z,.{shared}f}"
        for value, text in zip(values, texts, strict=True)
    ]


def table_text(table: pl.DataFrame, *, max_rows: int = _SHOWN_ROWS) -> str:
    """The first rows of a table in aligned columns, numbers to the right."""
    from rich.cells import cell_len

    columns = []
    for column in table.head(max_rows):
        texts = [printable(column.name), *_column_cells(column)]
        width = max(map(cell_len, texts))
        align = str.rjust if column.dtype.is_numeric() else str.ljust
        columns.append([align(text, width + len(text) - cell_len(text)) for text in texts])
    lines = ["  ".join(row).rstrip() for row in zip(*columns, strict=True)]
    if table.height > max_rows:
        lines.append(f"... and {table.height - max_rows:,} more rows")
    return "\n".join(lines)


def _text_html(value: object) -> str:
    return html.escape(cell(value))


def _row_html(values: Sequence[object], tag: str = "td") -> str:
    cells = "".join(f"<{tag}>{_text_html(value)}</{tag}>" for value in values)
    return f"<tr>{cells}</tr>"


@dataclass(frozen=True)
class Page:
    """What a result shows: a title, named values, sentences, and tables under their captions."""

    title: str
    facts: Mapping[str, object] = field(default_factory=dict)
    notes: Sequence[str] = ()
    tables: Mapping[str, pl.DataFrame] = field(default_factory=dict)

    def text(self) -> str:
        shown = [(printable(name), cell(value)) for name, value in self.facts.items()]
        width = max((len(name) for name, _ in shown), default=0)
        facts = [f"  {name:<{width}}  {value}" for name, value in shown]
        blocks = ["\n".join([printable(self.title), *facts])]
        blocks += [
            textwrap.fill(printable(note), 88, break_on_hyphens=False) for note in self.notes
        ]
        blocks += [
            f"{printable(caption)}\n{table_text(table)}" for caption, table in self.tables.items()
        ]
        return "\n\n".join(blocks)

    def html(self) -> str:
        parts = [f"<p><strong>{_text_html(self.title)}</strong></p>"]
        if self.facts:
            parts += ["<table>", *map(_row_html, self.facts.items()), "</table>"]
        parts += [f"<p>{_text_html(note)}</p>" for note in self.notes]
        for caption, table in self.tables.items():
            is_cut = table.height > _SHOWN_ROWS
            cut = f" (first {_SHOWN_ROWS} of {table.height:,})" if is_cut else ""
            parts += [f"<table><caption>{_text_html(caption + cut)}</caption>"]
            parts += [_row_html(table.columns, "th")]
            rows = zip(*map(_column_cells, table.head(_SHOWN_ROWS)), strict=True)
            parts += [*map(_row_html, rows), "</table>"]
        # The classes stop a notebook from typesetting "$" in a label name as mathematics.
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


class Displayed:
    """A result that prints its `_page`. A dataclass that derives from it sets `repr=False`."""

    def _page(self) -> Page:
        raise NotImplementedError

    def __repr__(self) -> str:
        return self._page().text()

    def _repr_html_(self) -> str:
        return self._page().html()


class FrozenTable:
    """A table inside an immutable result. It compares by value, and hands out copies."""

    def __init__(self, table: pl.DataFrame) -> None:
        self._table = table

    def copy(self) -> pl.DataFrame:
        check_polars_can_run()
        return self._table.clone()

    def __reduce__(self) -> tuple[object, ...]:
        return FrozenTable, (self.copy(),)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, FrozenTable) and self.copy().equals(other._table)

    def __hash__(self) -> int:
        return hash(self._table.shape)
