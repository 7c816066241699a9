"""Issues beside their rows' names, labels and text, for a person to judge."""

from __future__ import annotations

import textwrap
from typing import Any

import polars as pl

from .._data.dataset import Dataset
from .._io.tables.text import as_text
from .._support.display import cell, printable
from .._support.lists import lists_of
from ..model_selection._keys import named_columns

_WIDTH = 88
_SHOWN_CHARACTERS = 400


def text_of(data: Dataset, column: str | None) -> pl.Series | None:
    """The named column, or else the column of text that has the most of it, if there is one."""
    if column is not None:
        return as_text(data.column(column))
    columns = named_columns(data)
    names = columns.text_columns() if columns else []
    texts = [each for each in map(data.column, names) if each.dtype == pl.String]
    return max(texts, key=lambda text: text.str.len_bytes().sum(), default=None)


def review_table(issues: pl.DataFrame, data: Dataset, text: pl.Series | None) -> pl.DataFrame:
    """`issues` with each row's `labels`, and with its `name` and `text` if it has them."""
    rows = issues["row"]
    bits, names = data.to_sparse()[rows.to_numpy()], pl.Series(data.label_names)
    table = issues.with_columns(labels=lists_of(names.gather(bits.indices), bits.indptr))
    if data.context._row_names is not None:
        table.insert_column(1, pl.Series("name", data.row_names).gather(rows))
    return table if text is None else table.with_columns(text=text.gather(rows))


def review_text(table: pl.DataFrame) -> str:
    """A paragraph for each line of a `review_table`."""
    return "\n\n".join(map(_paragraph, table.iter_rows(named=True)))


def _paragraph(issue: dict[str, Any]) -> str:
    add, remove = issue["add"], issue["remove"]
    if remove is None:
        edit = f'add "{add}"'
    elif add is None:
        edit = f'remove "{remove}"'
    else:
        edit = f'replace "{remove}" with "{add}"'
    name = f" ({issue['name']})" if "name" in issue else ""
    lines = [printable(f"Row {issue['row']}{name}, score {issue['score']:.3g}: {edit}")]
    lines.append(_titled_lines("labels", cell(issue["labels"])))
    if text := " ".join((issue.get("text") or "").split()):
        ending = "..." if len(text) > _SHOWN_CHARACTERS else ""
        lines.append(_titled_lines("text", printable(text[:_SHOWN_CHARACTERS]) + ending))
    return "\n".join(lines)


def _titled_lines(title: str, text: str) -> str:
    indent = f"  {title:<8}"
    return textwrap.fill(
        text,
        _WIDTH,
        initial_indent=indent,
        subsequent_indent=" " * len(indent),
        break_on_hyphens=False,
    )
