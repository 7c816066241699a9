"""The exact count."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from .. import _core
from .._data.context import LabelData, as_context
from .._support.options import resolve_min_support, resolve_threads
from .estimate import count_if_few
from .factors import factorise
from .forecast import Forecast

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from .._support.atomic import PathLike

_NO_LIMIT = 2**64 - 1


def count_concepts(
    labels: LabelData,
    *,
    min_support: float = 0,
    n_jobs: int | None = None,
    progress: bool | None = None,
    executor: Executor | None = None,
    checkpoint: PathLike | None = None,
) -> int:
    """Count the concepts exactly.

    A lattice can be exponential in its data; `estimate_concepts` tells quickly how large it is.
    A count releases the interpreter, stops on Ctrl-C and works in a forked child.

    Args:
        labels: Any label data.
        min_support: Only concepts with at least this many rows (an int), or this share of the
            rows (a float). At 0 the bottom concept counts even if no row has every label.
        n_jobs: The number of threads. All cores by default; -2 leaves one free.
        progress: Force the progress bar on or off. `False` also silences the warning that a count
            will take over six hours.
        executor: Run the search as tasks on any `concurrent.futures.Executor`, such as Dask's
            `client.get_executor()`. The data goes only to a worker that says it lacks it, and a
            worker keeps the data of its last four counts.
        checkpoint: A folder in which to record progress. The same call goes on from there.

    Examples:
        >>> count_concepts([{"sea", "sun"}, {"sea", "fog"}, {"sun"}])
        6
        >>> count_concepts([{"sea", "sun"}, {"sea", "fog"}, {"sun"}], min_support=2)
        3
    """
    context = as_context(labels)
    support = resolve_min_support(min_support, context.n_rows)
    threads = resolve_threads(n_jobs)
    if executor is not None or checkpoint is not None:
        from .tasks.count import count_in_tasks

        return count_in_tasks(context._cells, support, threads, progress, executor, checkpoint)

    # Looking for factors and for a terminal would be most of the time for a toy context.
    is_toy = context._n_ones < 256 and not progress
    if is_toy and (count := count_if_few(context._cells, support)) is not None:
        return count

    factors = factorise(context._cells, support)
    counts: list[int] = []
    with Forecast(factors, threads, progress) as forecast:

        def show(found: int, _total: int) -> None:
            forecast(sum(counts) + found)

        for cells in factors.contexts:
            count = _core.counting.count_up_to(cells, factors.min_support, _NO_LIMIT, threads, show)
            assert count is not None
            counts.append(count)
    return math.prod(counts) - factors.surplus
