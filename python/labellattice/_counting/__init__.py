"""Counting, estimating, listing and ranking concepts."""

from .estimate import Estimate, estimate_concepts
from .exact import count_concepts
from .listing import iter_concepts
from .top import top_concepts

__all__ = ["Estimate", "count_concepts", "estimate_concepts", "iter_concepts", "top_concepts"]
