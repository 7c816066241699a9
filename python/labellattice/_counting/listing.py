"""Concepts as Polars frames."""

from __future__ import annotations

import os
from collections.abc import Generator, Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._data.context import Context, LabelData, as_context
from .._data.convert.cells import cells_of
from .._support.errors import InputError
from .._support.forks import check_polars_can_run
from .._support.lists import lists_of
from .._support.options import flag, resolve_threads
from .._support.progress import ProgressBar
from .limits import Limits, resolve_limits

if TYPE_CHECKING:
    import polars as pl

Integers = NDArray[np.integer[Any]]

# A frame ends once its extents hold this many rows: 32 MB of them.
_EXTENT_ROWS = 2**22


def iter_concepts(
    labels: LabelData,
    *,
    min_support: float = 0,
    min_size: int = 0,
    max_size: int | None = None,
    maximal: bool = False,
    extents: bool = False,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> Generator[pl.DataFrame]:
    """List the concepts in batches, in bounded memory and in no fixed order.

    The search waits for the consumer, and stops when the iterator is closed or dropped.

    Args:
        labels: Any label data.
        min_support: Only concepts with at least this many rows (an int), or this share of the
            rows (a float).
        min_size: Only concepts with at least this many labels.
        max_size: Only concepts with at most this many labels.
        maximal: Only concepts with none below them, of any size, that reaches `min_support`.
            At 1 those are the labelsets that no other contains, and at 0 only the bottom is.
        extents: Add the column `extent`, a list of row positions in ascending order.
        n_jobs: The number of threads. All cores by default.
        progress: Force the progress bar on or off.

    Returns:
        An iterator of frames with the columns `intent`, a list of label names in column order,
            and `support`. The names are a Polars `Enum`, so cast `intent` to `pl.List(pl.String)`
            before text operations such as `list.join`.

    Examples:
        >>> import polars as pl
        >>> batches = iter_concepts([{"sea", "sun"}, {"sea", "fog"}], min_support=1)
        >>> sorted(pl.concat(batches).rows())
        [(['fog', 'sea'], 1), (['sea'], 2), (['sea', 'sun'], 1)]
        >>> rows = [{"sea", "sun"}, {"sea", "fog"}, {"sea", "sun", "wind"}]
        >>> pl.concat(iter_concepts(rows, min_support=2, maximal=True, extents=True)).rows()
        [(['sea', 'sun'], 2, [0, 2])]
    """
    context = as_context(labels)
    limits = resolve_limits(context, min_support, min_size, max_size)
    maximal, extents = flag(maximal, "maximal"), flag(extents, "extents")
    return _batches(context, limits, maximal, extents, resolve_threads(n_jobs), progress)


def _batches(
    context: Context,
    limits: Limits,
    maximal: bool,
    extents: bool,
    threads: int,
    progress: bool | None,
) -> Generator[pl.DataFrame]:
    process, listed = os.getpid(), 0
    listing = _core.counting.Listing(context._cells, limits, maximal, threads)
    try:
        with ProgressBar(progress, "Listing concepts") as bar:
            for frame in _frames(context, listing, extents):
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


def _frames(
    context: Context, listing: _core.counting.Listing, extents: bool
) -> Iterator[pl.DataFrame]:
    import polars as pl

    names = pl.Enum(context.label_names)
    finder = _core.counting.ExtentFinder(context._cells) if extents else None
    for offsets, labels, supports in iter(listing.next_batch, None):
        frame = concept_frame(offsets, labels, supports, names)
        if finder is None:
            yield frame
            continue
        intents = cells_of(np.diff(offsets), labels, context.n_labels)
        piece_of = np.cumsum(supports, dtype=np.int64) // _EXTENT_ROWS
        for piece in np.split(np.arange(frame.height), np.flatnonzero(np.diff(piece_of)) + 1):
            extent = extent_column(finder.rows(intents.take(piece)), supports[piece])
            yield frame.slice(int(piece[0]), len(piece)).hstack([extent])


def extent_column(rows: NDArray[np.int64], supports: Integers) -> pl.Series:
    """The lists of rows of some concepts, from the rows of all in turn."""
    import polars as pl

    offsets = np.append(0, np.cumsum(supports, dtype=np.int64))
    return lists_of(pl.Series(rows), offsets).alias("extent")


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
