"""Polars columns of lists, which Polars cannot build from offsets."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from .forks import check_polars_can_run

if TYPE_CHECKING:
    import polars as pl


def lists_of(items: pl.Series, offsets: NDArray[np.integer[Any]]) -> pl.Series:
    """A list column whose rows are the runs of `items` between the offsets."""
    import polars as pl

    check_polars_can_run()
    lengths = np.diff(offsets)
    owners = np.repeat(np.arange(len(lengths), dtype=np.uint32), lengths)
    pairs = pl.DataFrame({"row": owners, "item": items}).set_sorted("row")
    filled = pairs.group_by("row", maintain_order=True)
    lists = filled.agg("item").get_column("item").alias("")
    lists = lists.extend(items.clear().implode().alias(""))
    return lists.gather(np.where(lengths > 0, np.cumsum(lengths > 0) - 1, len(lists) - 1))
