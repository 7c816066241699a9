from collections.abc import Callable
from typing import Protocol, TypeAlias, final

import numpy as np
from numpy.typing import NDArray

from . import Context

_Progress: TypeAlias = Callable[[int, int], object] | None
_Array: TypeAlias = NDArray[np.uint32]
_Indices: TypeAlias = NDArray[np.int64]
_Task: TypeAlias = tuple[_Array, _Array, _Array]

MAX_ESTIMATE: float
"""An estimate of more concepts than this raises `TooLargeError`."""
SMALL_COUNT: int
"""Counting up to this many concepts takes a few milliseconds at most."""

class _Limits(Protocol):
    @property
    def min_support(self) -> int: ...
    @property
    def min_size(self) -> int: ...
    @property
    def max_size(self) -> int: ...

def top_concepts(
    context: Context, limits: _Limits, n: int, by_stability: bool, threads: int, progress: _Progress
) -> tuple[Context, _Indices, _Indices]:
    """Intents, supports and stabilities, best first."""

@final
class ExtentFinder:
    def __new__(cls, context: Context) -> ExtentFinder: ...
    def rows(self, intents: Context) -> _Indices:
        """The rows of each intent in turn, in ascending order."""

@final
class Listing:
    def __new__(cls, context: Context, limits: _Limits, maximal: bool, threads: int) -> Listing: ...
    def next_batch(self) -> tuple[_Array, _Array, _Array] | None:
        """Offsets, labels and supports, shortest intents first; `None` at the end."""
    def close(self) -> None: ...

@final
class Estimate:
    concepts: float
    variance: float
    seen: int
    is_exact: bool
    is_lower_bound: bool
    work: float
    spent: int

@final
class Problem:
    def __new__(cls, context: Context, min_support: int, transposed: bool | None = None) -> Problem:
        """With `transposed` of `None`, it takes the orientation that costs less."""
    @property
    def is_transposed(self) -> bool: ...
    def root(self) -> _Task: ...
    def count_outside_tasks(self) -> int: ...
    def run(self, task: _Task, budget: int, progress: _Progress) -> tuple[int, list[_Task]]: ...
    def estimate(self, samples: int, budget: int | None, seed: int, threads: int) -> Estimate:
        """With a `budget` of work, it may take fewer or more than `samples`."""

def factors(context: Context) -> list[Context] | None: ...
def count_up_to(
    context: Context, min_support: int, limit: int, threads: int, progress: _Progress
) -> int | None:
    """The number of concepts, or `None` as soon as it passes `limit`."""

def cpu_path() -> str: ...
def cpu_paths() -> list[str]: ...
