"""The exceptions of all rules as one table."""

from __future__ import annotations

import numpy as np
import polars as pl

from .._support.errors import TooLargeError
from .._support.progress import ProgressBar
from .association import Rules

MAX_EXCEPTIONS = 10_000_000


def exceptions_table(rules: Rules, progress: bool | None) -> pl.DataFrame:
    """For each rule in turn, each `row` that breaks it, and its `name` if the rows have names."""
    counts = rules._exception_counts().to_numpy()
    if counts.sum() > MAX_EXCEPTIONS:
        raise TooLargeError(
            f"The rules have {counts.sum():,} exceptions, and the limit is {MAX_EXCEPTIONS:,}. "
            "Raise --min-confidence, or choose a --conclusion."
        )
    broken, pieces = np.flatnonzero(counts).tolist(), [np.empty(0, dtype=np.int64)]
    with ProgressBar(progress, "Finding exceptions") as bar:
        for done, position in enumerate(broken):
            bar(done, len(broken))
            pieces.append(rules.exceptions(position))
    rows, names = pl.Series("row", np.concatenate(pieces)), rules._context._row_names
    columns = [rows] if names is None else [rows, pl.Series("name", names, pl.String).gather(rows)]
    return pl.DataFrame(columns).hstack(rules.table[np.repeat(np.arange(len(counts)), counts)])
