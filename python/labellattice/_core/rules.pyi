from collections.abc import Callable
from typing import TypedDict, type_check_only

import numpy as np
from numpy.typing import NDArray

from . import Context

@type_check_only
class RuleColumns(TypedDict):
    premises: Context
    conclusions: NDArray[np.int64]
    supports: NDArray[np.int64]
    premise_supports: NDArray[np.int64]

def association_rules(
    cells: Context,
    min_support: int,
    min_confidence: float,
    max_premise: int,
    conclusions: list[int],
    max_rules: int,
    threads: int,
    progress: Callable[[int, int], None],
) -> RuleColumns:
    """`conclusions` is in ascending order."""

def canonical_basis(
    cells: Context,
    min_support: int,
    max_rules: int,
    threads: int,
    progress: Callable[[int, int], None],
) -> tuple[Context, Context, NDArray[np.int64]]:
    """The premises, the conclusions and the supports."""
