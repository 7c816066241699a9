"""One row a line, with its items in any number of cells, and no header."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ...options import Options
from ..marks import marks_of_values
from ..plan import Doubt, Fit, Found, Plan, Proposal, Strength
from ..table import Table, is_text
from . import slots

NOUN = "baskets in"


def find(table: Table, names: Sequence[str], options: Options) -> Iterator[Fit]:
    """Only the reader of a file can tell, since it must not take the first line for a header."""
    if names and (table.style.has_baskets or options.form == "baskets"):
        yield Fit("baskets", tuple(names), Strength.RUNS_ON)


def takes(table: Table, names: Sequence[str], options: Options) -> bool:
    return table.style.has_baskets


def read(table: Table, plan: Plan, options: Options) -> Found:
    """A spreadsheet with a basket in each cell of one column saves each line in quotes."""
    found = slots.read(table, plan, options)
    cells, names = found.labels.cells, "".join(found.labels.label_names or ())
    joint = next((each for each in "|;," if each in names), None)
    if joint is None or options.tag_separator or np.diff(cells.csr()[0]).max() > 1:
        return found
    doubt = Doubt(
        f'each basket has one item, and some have "{joint}" in them',
        [Proposal({"tag_separator": joint}, "to split there")],
    )
    return replace(found, doubts=(doubt,))


def proposals(table: Table) -> Iterator[Proposal]:
    """The header may be a basket too, if its cells recur or all columns share values."""
    names = list(table.cells)
    are_words = len(names) == 1 and re.search("[ ,;|]", names[0]) is not None
    if table.style.typed or "id" in names:
        return
    texts = filter(is_text, table.cells.values())
    below = {cell for column in texts for cell in column.head(100).to_list()}
    if are_words or not below.isdisjoint(names) or slots.sharing_values(table, names) == names:
        yield Proposal({"form": "baskets"}, "if each line, the first too, is a list of items")


def look_like_baskets(lines: Sequence[Sequence[str]]) -> bool:
    """Whether lines differ in length, and the items of the first recur below in any place."""
    cells = [_without_padding(line) for line in lines]
    start = int(have_ids(cells))
    rows = [row[start:] for row in cells if row]
    # A table that is cut short has one short line, its last.
    if len({len(row) for row in rows[:-1] or rows}) < 2 or not (rows[0] and all(rows[0])):
        return False
    are_sets = sum(all(row) and len(set(row)) == len(row) for row in rows) >= 0.8 * len(rows)
    places = Counter(
        item for item, _ in {(item, at) for row in rows for at, item in enumerate(row)}
    )
    below = {item for row in rows[1:] for item in row}
    recurring = [item for item in rows[0] if item in below]
    return (
        are_sets
        and 2 * len(recurring) >= len(rows[0])
        and 4 * sum(places[item] > 1 for item in recurring) >= len(recurring)
        and len(marks_of_values(*list(below)[:8]).stray) > 1
        and not any(re.search(r"[0-9]\.[0-9]+$|\|", item) for item in rows[0])
    )


def have_ids(lines: Sequence[Sequence[str]]) -> bool:
    """Whether each line starts with a number or a code such as "T100" that no other cell has.

    One without letters, such as a date or the number of items, may repeat.
    """
    firsts = [line[0].strip() for line in lines if line and line[0].strip()]
    items = {cell.strip() for line in lines for cell in line[1:]}
    shapes = {re.sub("[0-9]+", "0", cell) for cell in firsts}
    are_codes = len(shapes) == 1 and "0" in (shape := shapes.pop())
    return (
        are_codes
        and any(items)
        and len(firsts) > 1
        and (len(set(firsts)) == len(firsts) or not any(map(str.isalpha, shape)))
        and not any(re.sub("[0-9]+", "0", item) == shape for item in items)
    )


def _without_padding(line: Sequence[str]) -> list[str]:
    cells = [cell.strip() for cell in line]
    while cells and not cells[-1]:
        cells.pop()
    return cells
