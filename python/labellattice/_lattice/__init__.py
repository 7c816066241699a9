"""The order of the concepts: stored whole, or found around single ones."""

from .lattice import Lattice, concept_lattice

__all__ = ["Lattice", "concept_lattice"]
