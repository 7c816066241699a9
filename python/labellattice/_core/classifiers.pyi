from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from . import Context

def strongest_paths(weights: NDArray[np.float64], floor: float) -> list[list[int]]:
    """Paths of the strongest pairs above `floor`, from the upper triangle of `weights`."""

def follow_links(scores: NDArray[np.float64], links: csr_array[np.float64]) -> NDArray[np.float64]:
    """A greedy linear chain's scores. `links[i, j]` is the weight of step i in the later step j."""

def fit_logistic(
    problem: dict[str, Any],
    result: NDArray[np.float64],
    threads: int,
    progress: Callable[[int, int], object],
) -> tuple[list[float], list[int], list[bool]]:
    """Fill `result`. Return the links' weights, each label's iterations, and which converged."""

def best_labelsets(
    sets: Context,
    distributions: csr_array[np.float64],
    metric: str,
    never_empty: bool,
    threads: int,
) -> NDArray[np.int64]:
    """For each row of probabilities over `sets`, the set with the best expected metric."""
