"""Turns shares, counts and numbers of folds into whole numbers of rows."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from fractions import Fraction
from numbers import Integral, Real
from typing import NamedTuple

from .._support.errors import InputError
from .._support.options import exact_share
from .._support.wording import count_with_noun

# Shares such as 1/3 or 1 - 0.8 arrive with a float's error.
_MAX_DENOMINATOR = 10**9
_SUM_TOLERANCE = 1e-7


class Sizes(NamedTuple):
    """The rows of each part, and the share of all rows that they stand for."""

    counts: list[int]
    shares: list[Fraction]


def fold_sizes(n_splits: int, n_rows: int) -> Sizes:
    """Equal folds, the larger ones first, as in scikit-learn."""
    if n_splits > n_rows:
        remedy = f"Ask for at most {n_rows:,} folds." if n_rows > 1 else "Give at least 2 rows."
        raise InputError(
            f"The data has {count_with_noun(n_rows, 'row')}, too few for {n_splits:,} folds. "
            f"{remedy}"
        )
    size, n_larger = divmod(n_rows, n_splits)
    counts = [size + 1] * n_larger + [size] * (n_splits - n_larger)
    return Sizes(counts, [Fraction(1, n_splits)] * n_splits)


def part_sizes(sizes: Iterable[float], n_rows: int) -> Sizes:
    """Each size rounded down, and the rows then left given to the largest remainders."""
    is_list = isinstance(sizes, Iterable) and not isinstance(sizes, str | Mapping | set)
    given = list(sizes) if is_list else []
    if not given:
        raise InputError(
            f"sizes is {sizes!r}. Give a list with a share or a number of rows for each part, "
            "such as [0.8, 0.2]."
        )
    shares = [
        _size_as_share(size, f"The size of part {at}", n_rows) for at, size in enumerate(given)
    ]
    total = sum(shares, Fraction())
    if abs(total - 1) < _SUM_TOLERANCE and not any(isinstance(size, Integral) for size in given):
        shares, total = [share / total for share in shares], Fraction(1)
    _check_total(total, n_rows)
    counts = [math.floor(share * n_rows) for share in shares]
    left = math.floor(total * n_rows + Fraction(1, 2)) - sum(counts)
    # A part that would be empty is served first.
    queue = sorted(range(len(given)), key=lambda at: (counts[at] > 0, -(shares[at] * n_rows % 1)))
    for at in queue[:left]:
        counts[at] += 1
    return _checked_sizes(counts, shares, [f"Part {at}" for at in range(len(counts))], n_rows)


def train_test_sizes(train_size: float | None, test_size: float | None, n_rows: int) -> Sizes:
    """As in scikit-learn: the test part is rounded up, and is a quarter if no size is given."""
    if train_size is None:
        test = _size_as_share(0.25 if test_size is None else test_size, "test_size", n_rows)
        train = max(1 - test, Fraction())
    else:
        train = _size_as_share(train_size, "train_size", n_rows)
        rest = max(1 - train, Fraction())
        test = rest if test_size is None else _size_as_share(test_size, "test_size", n_rows)
    _check_total(train + test, n_rows)
    counts = [math.floor(train * n_rows), math.ceil(test * n_rows)]
    return _checked_sizes(counts, [train, test], ["The training part", "The test part"], n_rows)


def _size_as_share(size: object, name: str, n_rows: int) -> Fraction:
    if n_rows == 0:
        raise InputError("The data has no rows. Give at least one row for each part.")
    if isinstance(size, Real) and not isinstance(size, bool):
        if isinstance(size, Integral):
            if int(size) > 0:
                return Fraction(int(size), n_rows)
        elif 0 < float(size) <= 1:
            return exact_share(size).limit_denominator(_MAX_DENOMINATOR)
    raise InputError(
        f"{name} is {size!r}. Give a number of rows as an int of at least 1, "
        "or a share of the rows as a float in (0, 1]."
    )


def _check_total(total: Fraction, n_rows: int) -> None:
    if total > 1:
        raise InputError(
            f"The sizes add up to {math.ceil(total * n_rows):,} rows, but the data has "
            f"{n_rows:,}. Give counts that add up to at most {n_rows:,}, or shares that add up "
            "to at most 1."
        )


def _checked_sizes(
    counts: list[int], shares: list[Fraction], names: list[str], n_rows: int
) -> Sizes:
    if len(counts) > n_rows:
        raise InputError(
            f"The data has {count_with_noun(n_rows, 'row')}, too few for {len(counts):,} parts. "
            "Give at least one row for each part."
        )
    if 0 in counts:
        raise InputError(
            f"{names[counts.index(0)]} would get none of the {n_rows:,} rows. "
            f"Choose sizes that leave each part at least 1 row, a share of 1/{n_rows}."
        )
    return Sizes(counts, [share.limit_denominator(2**62) for share in shares])
