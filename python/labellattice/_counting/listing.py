"""Concepts as Polars frames."""

from __future__ import annotations

import os
from collections.abc import Generator
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._data.context import Context, LabelData, as_context
from .._data.convert.cells import cells_of
from .._support.errors import InputError
from .._support.forks import check_polars_can_run
from .._support.options import resolve_min_support, resolve_threads
from .._support.progress import ProgressBar

if TYPE_CHECKING:
    import polars as pl

Integers = NDArray[np.integer[Any]]


def iter_concepts(
    labels: LabelData,
    *,
    min_support: float = 0,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> Generator[pl.DataFrame]:
    """List the concepts in batches, in bounded memory and in no fixed order.

    The search waits for the consumer, and stops when the iterator is closed or dropped.

    Args:
        labels: Any label data.
        min_support: Only concepts with at least this many rows (an int), or this share of the
            rows (a float).
        n_jobs: The number of threads. All cores by default.
        progress: Force the progress bar on or off.

    Returns:
        An iterator of frames with the columns `intent`, a list of label names in column order,
            and `support`.

    Examples:
        >>> import polars as pl
        >>> batches = iter_concepts([{"sea", "sun"}, {"sea", "fog"}], min_support=1)
        >>> sorted(pl.concat(batches).rows())
        [(['fog', 'sea'], 1), (['sea'], 2), (['sea', 'sun'], 1)]
    """
    context = as_context(labels)
    support = resolve_min_support(min_support, context.n_rows)
    return _batches(context, support, resolve_threads(n_jobs), progress)


def _batches(
    context: Context, min_support: int, threads: int, progress: bool | None
) -> Generator[pl.DataFrame]:
    import polars as pl

    names, process, listed = pl.Enum(context.label_names), os.getpid(), 0
    listing = _core.counting.Listing(context._cells, min_support, threads)
    try:
        with ProgressBar(progress, "Listing concepts") as bar:
            while (batch := listing.next_batch()) is not None:
                frame = concept_frame(*batch, names)
                listed += frame.height
                bar(listed, 0)
                yield frame
                if os.getpid() != process:
                    raise InputError(
                        "This iterator was started before a fork, which its threads do not "
                        "survive. Call iter_concepts in the child process."
                    )
    finally:
        if os.getpid() == process:
            listing.close()


def concept_frame(
    offsets: Integers, labels: Integers, supports: Integers, names: pl.Enum
) -> pl.DataFrame:
    """The frame of concepts whose intents are given as compressed sparse rows."""
    import polars as pl

    lengths = np.diff(offsets)
    if (lengths[1:] < lengths[:-1]).any():
        check_polars_can_run()
        order = np.argsort(lengths, kind="stable")
        intents = cells_of(lengths, labels, len(names.categories)).take(order)
        return concept_frame(*intents.csr(), supports[order], names)[np.argsort(order)]

    # Polars cannot build lists from offsets, but it turns a matrix into lists cheaply. So the
    # intents, sorted by length above, become one matrix for each length.
    code = pl.Series(dtype=names).to_physical().to_numpy().dtype
    flat = pl.Series(labels.astype(code)).cat.to(names)
    starts = np.unique(np.searchsorted(lengths, np.arange(int(lengths.max(initial=0)) + 2)))
    runs = [pl.Series(dtype=pl.List(names))]
    for start, end in zip(starts[:-1].tolist(), starts[1:].tolist(), strict=True):
        if lengths[start] == 0:
            runs.append(pl.Series([[]] * (end - start), dtype=pl.List(names)))
        else:
            run = flat[int(offsets[start]) : int(offsets[end])]
            runs.append(run.reshape((end - start, -1)).arr.to_list())
    return pl.DataFrame({"intent": pl.concat(runs), "support": supports.astype(np.int64)})
