"""The limits on support and size that choose among concepts."""

from __future__ import annotations

from typing import NamedTuple

from .._data.context import Context
from .._support.errors import InputError
from .._support.options import resolve_min_support, whole_number


class Limits(NamedTuple):
    """The core reads these by name."""

    min_support: int
    min_size: int
    max_size: int


def resolve_limits(
    context: Context, min_support: object, min_size: object, max_size: object
) -> Limits:
    """The checked options, each at most one more than the data can reach."""
    support = resolve_min_support(min_support, context.n_rows)
    least, past_all = whole_number(min_size, "min_size (--min-size)"), context.n_labels + 1
    if max_size is None:
        return Limits(support, min(least, past_all), past_all)
    most = whole_number(max_size, "max_size (--max-size)")
    if most < least:
        raise InputError(
            f"min_size (--min-size) is {least} and max_size (--max-size) is {most}, so no concept "
            "fits. Lower the first or raise the second."
        )
    return Limits(support, min(least, past_all), min(most, past_all))
