"""Rules between sets of labels."""

from .association import Rules, association_rules
from .basis import canonical_basis

__all__ = ["Rules", "association_rules", "canonical_basis"]
