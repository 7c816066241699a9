"""One concept, which needs no lattice around it."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._support.display import cell
from .._support.errors import InputError
from .._support.wording import count_with_noun
from .indexing import Names

if TYPE_CHECKING:
    from .context import Context

_SHOWN_LABELS = 12


class Concept:
    """A set of labels and a set of rows, each of which is all that the other has in common.

    Concepts of the same data compare by their rows: `a <= b` when `a` is the more specific.

    Examples:
        >>> from labellattice import Context
        >>> coast = Context([{"sea", "sun"}, {"sea", "sun", "wind"}, {"fog", "sea"}])
        >>> fog, sun, wind = coast.meet_irreducibles()
        >>> sun
        <Concept {sea, sun}: 2 rows>
        >>> sun.extent
        array([0, 1])
        >>> wind < sun
        True
    """

    __slots__ = ("_context", "_labels", "_support")

    def __init__(self, context: Context, labels: NDArray[np.uint32], support: int) -> None:
        self._context = context
        self._labels = labels
        self._support = support

    @property
    def intent(self) -> Names:
        """The names of the labels, in column order."""
        return self._context._names_at(self._labels)

    @property
    def extent(self) -> NDArray[np.int64]:
        """The positions of the rows that have all of the labels."""
        return self._context._cells.extent(self._labels.tolist())

    @property
    def support(self) -> int:
        """The number of those rows."""
        return self._support

    def _is_of(self, context: Context) -> bool:
        return self._context is context or self._context == context

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Concept):
            return NotImplemented
        return np.array_equal(self._labels, other._labels) and self._is_of(other._context)

    def __hash__(self) -> int:
        return hash(self._labels.tobytes())

    def __le__(self, other: Concept) -> bool:
        if not isinstance(other, Concept):
            return NotImplemented
        if not self._is_of(other._context):
            raise InputError(f"{self} and {other} are of different data. Compare their intents.")
        return set(other._labels.tolist()) <= set(self._labels.tolist())

    def __lt__(self, other: Concept) -> bool:
        return self <= other and self._support < other._support

    def _shown_intent(self) -> str:
        names = self._context._names_at(self._labels[:_SHOWN_LABELS])
        if len(self._labels) > len(names):
            names += (f"... {len(self._labels) - len(names):,} more",)
        return cell(names)

    def __repr__(self) -> str:
        return f"<Concept {self._shown_intent()}: {count_with_noun(self._support, 'row')}>"


def concepts_of(
    context: Context, intents: _core.Context, supports: NDArray[np.int64]
) -> list[Concept]:
    """One concept for each row of `intents`."""
    offsets, labels = intents.csr()
    ends = offsets.tolist()
    return [
        Concept(context, labels[ends[at] : ends[at + 1]], support)
        for at, support in enumerate(supports.tolist())
    ]
