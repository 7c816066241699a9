"""The best few concepts, found without the lattice."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from .. import _core
from .._data.context import LabelData, as_context
from .._support.errors import TooLargeError
from .._support.options import flag, one_of, resolve_threads, whole_number
from .._support.progress import ProgressBar
from .limits import resolve_limits
from .listing import concept_frame, extent_column

if TYPE_CHECKING:
    import polars as pl

_MOST_CONCEPTS = 1_000_000
# 1 GiB of row positions.
_MOST_EXTENT_ROWS = 2**27


def top_concepts(
    labels: LabelData,
    n: int = 20,
    *,
    by: Literal["stability", "support"] = "stability",
    min_support: float = 0,
    min_size: int = 1,
    max_size: int | None = None,
    extents: bool = False,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> pl.DataFrame:
    """Find the most stable or the best supported concepts, without building the lattice.

    The stability of a concept is the number of rows that must be removed before it disappears. That
    is its support (its number of rows) minus the largest support of a concept with further labels.
    The measure is known as delta stability, and no limit on support or size changes it. Ties are in
    the order of a `Lattice`: by descending support, then by the column positions of their labels.

    The search must look at every concept that ties with its last in both stability and support,
    and with a large `min_size` at the smaller concepts first. On dense data, above all with few
    rows and thousands of labels, either can take far longer than `iter_concepts`.

    Args:
        labels: Any label data.
        n: How many concepts to find. There may be fewer.
        by: Rank the concepts by "stability", or by "support", which is their number of rows.
        min_support: Only concepts with at least this many rows (an int), or this share of the
            rows (a float).
        min_size: Only concepts with at least this many labels.
        max_size: Only concepts with at most this many labels.
        extents: Add the column `extent`, a list of row positions in ascending order.
        n_jobs: The number of threads. All cores by default.
        progress: Force the progress bar on or off.

    Returns:
        A frame with the columns `intent` (the labels), `support` and `stability`, best first.

    Raises:
        TooLargeError: The result would have over 1,000,000 concepts, or its extents over
            134,217,728 rows in all.

    Examples:
        >>> photos = 3 * [{"sea", "sun"}] + [{"sea"}, {"fog", "sea"}]
        >>> top_concepts(photos, 2).rows()
        [(['sea', 'sun'], 3, 3), (['sea'], 5, 2)]
    """
    import polars as pl

    context = as_context(labels)
    n = min(whole_number(n, "n (--top)", least=1), _MOST_CONCEPTS + 1)
    by_stability = one_of(by, "by (--by)", ("stability", "support")) == "stability"
    limits = resolve_limits(context, min_support, min_size, max_size)
    extents, threads = flag(extents, "extents"), resolve_threads(n_jobs)
    with ProgressBar(progress, "Ranking concepts") as bar:
        intents, supports, stabilities = _core.counting.top_concepts(
            context._cells, limits, n, by_stability, threads, bar
        )
    if len(supports) > _MOST_CONCEPTS:
        raise TooLargeError(
            f"The result would have more than {_MOST_CONCEPTS:,} concepts, which is the limit. "
            "Lower n (--top), or list them in batches with iter_concepts (leave out --top)."
        )
    if extents and supports.sum() > _MOST_EXTENT_ROWS:
        raise TooLargeError(
            f"The extents would hold {supports.sum():,} rows in all, and the limit is "
            f"{_MOST_EXTENT_ROWS:,}. Lower n (--top), or leave out extents (--extents)."
        )
    frame = concept_frame(*intents.csr(), supports, pl.Enum(context.label_names))
    columns = [pl.Series("stability", stabilities)]
    if extents:
        finder = _core.counting.ExtentFinder(context._cells)
        columns.append(extent_column(finder.rows(intents), supports))
    return frame.hstack(columns)
