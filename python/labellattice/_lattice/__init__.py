"""The stored order of the concepts."""

from .lattice import Lattice, concept_lattice

__all__ = ["Lattice", "concept_lattice"]
