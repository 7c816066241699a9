"""Lines whose last cells run on: baskets, and tags with a cell each below one name."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence

import polars as pl

from ..._data.options import Options
from ..._data.tables.names import may_run_on
from .dialects import Record


def columns_that_run_on(records: Iterable[Record], width: int) -> list[pl.Series]:
    """The first columns as text, and as the last a list of all the cells that are left."""
    rows = [record.cells for record in records]
    first = (
        pl.Series([(row[at] or None) if at < len(row) else None for row in rows], dtype=pl.String)
        for at in range(width - 1)
    )
    return [*first, pl.Series([row[width - 1 :] for row in rows], dtype=pl.List(pl.String))]


def do_tags_run_on(header: Sequence[str], records: Iterable[Record], options: Options) -> bool:
    """Whether the spare cells of long rows are more tags, and not from a text that lacks quotes."""
    if options.form is not None or not may_run_on(header[-1].strip()):
        return options.form == "slots"
    last = len(header) - 1
    rows = [[cell.strip() for cell in record.cells] for record in records]
    long = [row for row in rows if any(row[last + 1 :])]
    if not long or any(len(row) < last for row in rows):
        return False
    if any("|" in cell or ";" in cell for row in rows for cell in row[last:]):
        return False
    # A piece of text would stand where the first tag should, and be no tag anywhere else.
    uses = Counter(cell for row in rows for cell in set(row[last:]))
    has_text = any(" " in cell for row in rows for cell in row[:last])
    if last == 0 or (last == 1 and header[0].strip().lower() == "id" and not has_text):
        return True
    n_known = sum(uses[row[last]] > 1 for row in long)
    return n_known >= (0.8 if has_text and len(long) > 10 else 0.5) * len(long) or not (
        has_text or 2 * len(long) < len(rows)
    )
