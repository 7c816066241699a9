"""fastText: a line of text for each row, in which the labels are the words "__label__sea"."""

from __future__ import annotations

from collections.abc import Sequence

import polars as pl

from ..._data.dataset import Dataset
from ..._data.options import Options
from ..._data.tables.table import Cells, Part, Style, Table, first_true
from ..._support.errors import warn
from ..._support.lists import lists_of
from ..source import Source
from .text import as_text

PREFIX = "__label__"
LABELS, TEXT = "labels", "text"

_LABEL = rf"(?:^|[ \t]){PREFIX}[^ \t]+"


def read_fasttext(source: Source, options: Options) -> Table:
    """The whole lines are kept as the raw cells of the text, to be written back."""
    content = source.text(options.encoding).replace("\r\n", "\n").replace("\r", "\n")
    lines = pl.Series(content.split("\n"), dtype=pl.String)
    is_filled = lines.str.strip_chars() != ""
    lines, numbers = lines.filter(is_filled), is_filled.arg_true() + 1
    part = Part(source.path, len(lines), lambda row: f"line {numbers[row]}")
    cells = {TEXT: _text_of(lines), LABELS: _labels_of(lines)}
    if (row := first_true(lines.str.contains(rf"[^ \t]{PREFIX}"))) is not None:
        warn(
            f'{source.path}: {part.locate(row)}: "{PREFIX}" stands inside a word, so it starts no '
            "label. If it should, put a plain space before it."
        )
    elif (row := first_true(lines.str.contains(rf"{PREFIX}[^ \t]*,"))) is not None:
        warn(
            f"{source.path}: {part.locate(row)}: a label runs up to the next space, so the comma "
            "and what follows are part of its name. If they should not be, put a space before it."
        )
    return Table(cells, (part,), Style(typed=True), raw_cells={TEXT: lines})


def _labels_of(lines: pl.Series) -> pl.Series:
    words = lines.str.extract_all(_LABEL)
    return words.list.eval(pl.element().str.strip_chars(" \t").str.strip_prefix(PREFIX))


def _text_of(lines: pl.Series) -> pl.Series:
    return lines.str.replace_all(_LABEL, "").str.strip_chars()


def fasttext_of(data: Dataset, names: Sequence[str]) -> bytes:
    """Any data, with these names for its labels, and with its first column of text."""
    offsets, codes = data.context._cells.csr()
    labels = lists_of(pl.Series(names, dtype=pl.String).gather(codes), offsets)
    texts = data._columns.text_columns() if data._columns else []
    text = as_text(data.column(texts[0])) if texts else pl.repeat("", len(data), eager=True)
    text = text.fill_null("").str.replace_all(r"[\r\n]+", " ").str.strip_chars()
    # An empty line would be no row.
    text = text.set((text == "") & (labels.list.len() == 0), ".")
    return fasttext_content({TEXT: text, LABELS: labels})


def fasttext_content(cells: Cells) -> bytes:
    """A line that has its labels already stays as it is. Any other gets them at its start."""
    lines, labels = cells[TEXT], cells[LABELS]
    words = labels.list.eval(PREFIX + pl.element()).list.join(" ")
    fresh = (words + " " + _text_of(lines)).str.strip_chars()
    written = lines.zip_with(_labels_of(lines) == labels, fresh)
    return "".join(f"{line}\n" for line in written.to_list()).encode()
