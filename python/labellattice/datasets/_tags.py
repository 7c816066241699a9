"""Generated tag data."""

from __future__ import annotations

from numbers import Real

from .. import _core
from .._data.context import Context
from .._data.convert.cells import check_shape
from .._support.errors import InputError, TooLargeError
from .._support.options import RandomState, resolve_seed, whole_number

_MAX_ONES = 1_000_000_000


def make_tags(
    n_rows: int,
    n_labels: int,
    *,
    cardinality: float | None = None,
    random_state: RandomState = None,
) -> Context:
    """Generate data that looks like people's tags.

    Label frequencies fall off as word frequencies do. The labels form about √n_labels topics, and
    a row takes most of its tags from one or two of them. One seed gives the same data everywhere.

    Args:
        n_rows: The number of rows.
        n_labels: The number of labels.
        cardinality: The mean number of labels in a row. By default 5, or half the labels if that
            is less.
        random_state: A seed or a NumPy generator.

    Examples:
        >>> make_tags(1000, 50, cardinality=3, random_state=0)
        <Context: 1,000 rows × 50 labels, ... assignments>
    """
    n_rows = whole_number(n_rows, "n_rows")
    n_labels = whole_number(n_labels, "n_labels", least=1)
    check_shape(n_rows, n_labels)
    mean = min(5, n_labels / 2) if cardinality is None else cardinality
    if not isinstance(mean, Real) or not 0 <= float(mean) <= n_labels:
        raise InputError(
            f"cardinality is {mean!r}. Give a number between 0 and n_labels, {n_labels:,}."
        )
    if n_rows * mean > _MAX_ONES:
        raise TooLargeError(
            f"That is about {n_rows * mean:,.0f} tags, and the limit is {_MAX_ONES:,}. "
            "Lower n_rows or cardinality."
        )
    seed = resolve_seed(random_state)
    return Context._from_cells(_core.datasets.make_tags(n_rows, n_labels, float(mean), seed))
