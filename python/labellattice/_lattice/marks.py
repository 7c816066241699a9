"""What a Hasse diagram shows at each concept, whatever draws it."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from .._data.context import Names
from .._support.wording import count_with_noun

if TYPE_CHECKING:
    from .lattice import Lattice

_MAX_ROW_NAMES = 3
_SMALLEST_RADIUS, _LARGEST_RADIUS = 4.0, 11.0


class Mark(NamedTuple):
    """One node. Each label and each row is written at one node only (reduced labelling).

    Attributes:
        labels: The labels whose highest concept this is.
        rows: The names of the rows whose lowest concept this is, or their count as one text.
        radius: In points. It grows with the support.
        meet_irreducible: In the whole lattice, also when only an iceberg is drawn.
        join_irreducible: Likewise.
    """

    labels: Names
    rows: Names
    radius: float
    meet_irreducible: bool
    join_irreducible: bool


def marks(lattice: Lattice) -> list[Mark]:
    """The mark of each concept, in order."""
    context = lattice.context
    own_labels = lattice._own_label_names()
    concept_of_row = lattice._concept_of_each_row()
    rows = np.argsort(concept_of_row, kind="stable")
    starts = np.searchsorted(concept_of_row[rows], np.arange(len(lattice) + 1))
    n_upper_covers = np.bincount(lattice.edges[:, 0], minlength=len(lattice))
    join_irreducible = lattice._join_irreducible_flags()

    def row_texts(at: int) -> Names:
        own = rows[starts[at] : starts[at + 1]]
        if context._row_names is not None and len(own) <= _MAX_ROW_NAMES:
            return tuple(context._row_names[row] for row in own)
        return (count_with_noun(len(own), "row"),) if len(own) else ()

    def radius(support: int) -> float:
        share = support / max(context.n_rows, 1)
        return _SMALLEST_RADIUS + (_LARGEST_RADIUS - _SMALLEST_RADIUS) * math.sqrt(share)

    return [
        Mark(
            own_labels[at],
            row_texts(at),
            radius(support),
            bool(n_upper_covers[at] == 1),
            join_irreducible[at],
        )
        for at, support in enumerate(lattice._supports().tolist())
    ]
