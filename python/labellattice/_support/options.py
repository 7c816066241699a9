"""Checks of the options that many functions share."""

from __future__ import annotations

import math
import os
from collections.abc import Collection
from fractions import Fraction
from numbers import Integral, Real
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .errors import InputError, TooLargeError
from .wording import quote_names

RandomState: TypeAlias = "int | np.random.RandomState | np.random.Generator | None"

MAX_THREADS = 1024
MAX_DENSE_BYTES = 4 * 2**30


def whole_number(value: object, name: str, *, least: int = 0) -> int:
    """`value` as an int, if it is an integer of at least `least`."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} is {value!r}. Give a whole number of at least {least}.")
    return int(value)


def flag(value: object, name: str) -> bool:
    """`value` as a bool, if it is one."""
    if not isinstance(value, bool | np.bool_):
        raise InputError(f"{name} is {value!r}. Give True or False.")
    return bool(value)


def one_of(value: object, name: str, choices: Collection[str]) -> str:
    """`value`, if it is among `choices`."""
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"{name} is {value!r:.60}. Give one of {quote_names(choices, limit=12)}.")
    return value


def rectangular_array(value: ArrayLike, name: str) -> NDArray[Any]:
    """`value` as an array, if its rows are equally long."""
    try:
        return np.asarray(value)
    except ValueError:
        raise InputError(f"The rows of {name} differ in length. Make them equally long.") from None


def exact_share(value: object) -> Fraction:
    """A float as the decimal that was typed, so that 0.07 of 100 is 7 and not a little more."""
    return Fraction(str(value))


def resolve_min_support(min_support: object, n_rows: int) -> int:
    """`min_support` as a number of rows, at most one more than there are."""
    if isinstance(min_support, Real) and not isinstance(min_support, bool):
        if isinstance(min_support, Integral):
            if int(min_support) >= 0:
                return min(int(min_support), n_rows + 1)
        elif 0 <= float(min_support) <= 1:
            return math.ceil(exact_share(min_support) * n_rows)
    raise InputError(
        f"min_support is {min_support!r}. Give a number of rows as an int of at least 0, "
        "or a share of the rows as a float in (0, 1]."
    )


def resolve_threads(n_jobs: object) -> int:
    """The threads for the Rust core. `None` and -1 mean all cores, and -2 all but one."""
    if n_jobs is None:
        n_jobs = -1
    if isinstance(n_jobs, bool) or not isinstance(n_jobs, Integral) or int(n_jobs) == 0:
        raise InputError(f"n_jobs is {n_jobs!r}. Give a number of threads, or -1 for all cores.")
    threads = int(n_jobs)
    if threads > MAX_THREADS:
        raise TooLargeError(f"n_jobs is {threads}, and the limit is {MAX_THREADS}. Lower it.")
    if threads > 0:
        return threads
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max((cores or 1) + 1 + threads, 1)


def resolve_seed(random_state: object) -> int:
    """A 64-bit seed. As in scikit-learn, `None` draws from NumPy's global generator."""
    if random_state is None:
        return int.from_bytes(np.random.bytes(8), "little")
    if isinstance(random_state, Integral) and not isinstance(random_state, bool):
        if 0 <= int(random_state) < 2**64:
            return int(random_state)
    elif isinstance(random_state, np.random.RandomState | np.random.Generator):
        return int.from_bytes(random_state.bytes(8), "little")
    raise InputError(
        f"random_state is {random_state!r}. Give an int between 0 and 2**64 - 1, "
        "a NumPy RandomState or Generator, or None."
    )


def check_dense_size(what: str, shape: tuple[int, ...], item_bytes: int, remedy: str) -> None:
    """Refuse a dense array past `MAX_DENSE_BYTES` before it is allocated."""
    size = math.prod(shape) * item_bytes
    if size > MAX_DENSE_BYTES:
        sides = " × ".join(f"{side:,}" for side in shape)
        raise TooLargeError(
            f"{what} would be a dense {sides} array of {size / 2**30:,.1f} GiB, "
            f"and the limit is {MAX_DENSE_BYTES // 2**30} GiB. {remedy}"
        )
