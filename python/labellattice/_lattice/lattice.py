"""The concept lattice."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, overload

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._counting.listing import concept_frame
from .._data.concept import Concept
from .._data.context import Context, LabelData, Names, as_context
from .._support.display import Displayed, Page
from .._support.errors import InputError, TooLargeError
from .._support.options import resolve_min_support, resolve_threads, whole_number
from .._support.progress import ProgressBar
from .._support.wording import count_with_noun

if TYPE_CHECKING:
    import polars as pl
    from matplotlib.axes import Axes

# The core numbers concepts with 32 bits.
_MOST_CONCEPTS = 2**32 - 1
_SHOWN_CONCEPTS = 10


def concept_lattice(
    labels: LabelData,
    *,
    min_support: float = 0,
    max_concepts: int = 1_000_000,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> Lattice:
    """Find all concepts and the order among them.

    Args:
        labels: Any label data.
        min_support: Keep only the concepts with at least this many rows, or this share of the
            rows if it is a float. They form an iceberg: the top of the lattice.
        max_concepts: The most concepts to hold in memory.
        n_jobs: Threads. All cores by default.
        progress: Whether to show a progress bar. By default, once the work has lasted a second.

    Raises:
        TooLargeError: There are more than `max_concepts`. It names a `min_support` that fits,
            before any concept is stored. It is also raised if all intents together hold more than
            268,435,456 labels; `iter_concepts` has no such limit.

    Examples:
        >>> lattice = concept_lattice([{"sea", "sun"}, {"sea", "sun", "wind"}, {"fog", "sea"}])
        >>> len(lattice), len(lattice.edges)
        (5, 5)
        >>> lattice.join(lattice.concept("wind"), lattice.concept("fog"))
        <Concept {sea}: 3 rows>
    """
    context = as_context(labels)
    support = resolve_min_support(min_support, context.n_rows)
    fitting = fitting_support(context, support, max_concepts, n_jobs)
    if fitting > support:
        raise too_many_concepts(max_concepts, fitting)
    return Lattice(context, support, n_jobs, progress)


def fitting_support(
    context: Context, min_support: int, max_concepts: int, n_jobs: int | None = None
) -> int:
    """The least support from `min_support` up that leaves at most `max_concepts`."""
    limit = min(whole_number(max_concepts, "max_concepts", least=1), _MOST_CONCEPTS)
    return _core.lattice.fitting_support(
        context._cells, min_support, limit, resolve_threads(n_jobs)
    )


def too_many_concepts(max_concepts: int, fitting: int) -> TooLargeError:
    return TooLargeError(
        f"The lattice has more than {count_with_noun(max_concepts, 'concept')}, the limit that "
        f"max_concepts (--max-concepts) sets. Raise it, or take the iceberg at "
        f"min_support={fitting} (--min-support {fitting}), which fits."
    )


class Lattice(Displayed):
    """Concepts by descending support, then by the column positions in their intents.

    Make one with `concept_lattice`. It is a sequence that makes each `Concept` when asked for it.
    Where an answer has less support than `min_support`, it is `None`. The order does not depend on
    `n_jobs`. A pickled lattice holds its data, and is built again on loading.
    """

    def __init__(
        self,
        context: Context,
        min_support: int,
        n_jobs: int | None = None,
        progress: bool | None = False,
    ) -> None:
        self._context = context
        self._min_support = min_support
        with ProgressBar(progress, "Ordering concepts") as bar:
            threads = resolve_threads(n_jobs)
            self._order = _core.lattice.Lattice(context._cells, min_support, threads, bar)

    @property
    def context(self) -> Context:
        """The data."""
        return self._context

    @property
    def min_support(self) -> int:
        """The fewest rows that a concept needs to be included."""
        return self._min_support

    @property
    def top(self) -> Concept | None:
        """The concept of all rows. Only an empty iceberg has none."""
        return self._concept_with_labels([])

    @property
    def bottom(self) -> Concept | None:
        """The concept of all labels."""
        return self._concept_with_labels(list(range(self._context.n_labels)))

    @property
    def edges(self) -> NDArray[np.int64]:
        """The (lower, upper) positions of each pair with no concept in between, sorted."""
        return self._edges

    @cached_property
    def _edges(self) -> NDArray[np.int64]:
        edges = self._order.edges()
        edges.flags.writeable = False
        return edges

    @property
    def stability(self) -> NDArray[np.int64]:
        """For each concept, its support less the largest support of a concept below it.

        That many rows must go before the concept does. The bottom has its support. An iceberg has
        the values of the whole lattice.
        """
        return self._stability

    @cached_property
    def _stability(self) -> NDArray[np.int64]:
        stability = self._order.stabilities(resolve_threads(None))
        stability.flags.writeable = False
        return stability

    def concept(self, label_names: Iterable[str] | str) -> Concept | None:
        """The concept of the rows that have all of the labels."""
        return self._concept_with_labels(self._context._label_positions(label_names))

    def object_concept(self, row: int | str) -> Concept | None:
        """The concept whose intent is the labelset of a row, given by position or name."""
        positions = self._context._row_positions(row)
        if len(positions) != 1:
            raise InputError(f"row stands for {len(positions):,} rows. Give one position or name.")
        return self._concept_with_labels(self._context._cells.intent(positions).tolist())

    def join(self, a: Concept, b: Concept) -> Concept:
        """The lowest concept above both: that of the labels that they share."""
        joined = self._concept_with_labels(
            np.intersect1d(self._labels_of(a), self._labels_of(b)).tolist()
        )
        assert joined is not None
        return joined

    def meet(self, a: Concept, b: Concept) -> Concept | None:
        """The highest concept below both: that of the rows that they share."""
        return self._concept_with_labels(
            np.union1d(self._labels_of(a), self._labels_of(b)).tolist()
        )

    def upper_covers(self, concept: Concept) -> list[Concept]:
        """The concepts directly above."""
        return self._concepts_at(self._order.covers(self.index(concept), upwards=True))

    def lower_covers(self, concept: Concept) -> list[Concept]:
        """The concepts directly below."""
        return self._concepts_at(self._order.covers(self.index(concept), upwards=False))

    def upset(self, concept: Concept) -> list[Concept]:
        """The concept and all above it."""
        return self._concepts_at(self._order.reachable(self.index(concept), upwards=True))

    def downset(self, concept: Concept) -> list[Concept]:
        """The concept and all below it."""
        return self._concepts_at(self._order.reachable(self.index(concept), upwards=False))

    def index(self, concept: Concept) -> int:
        """The position of a concept, as `edges` and `to_frame` use it."""
        position = self._order.find(self._labels_of(concept).tolist())
        assert position is not None
        return position

    def to_frame(self) -> pl.DataFrame:
        """The `intent` and `support` of each concept, in order."""
        import polars as pl

        names = pl.Enum(self._context.label_names)
        return concept_frame(*self._order.intents().csr(), self._supports(), names)

    def to_dot(self) -> str:
        """The whole Hasse diagram in the DOT language of Graphviz, for `dot -Tsvg`.

        Names are in full. Node `c7` is `lattice[7]`, and its rows stand in brackets.
        """
        from .dot import to_dot

        return to_dot(self)

    def plot(self, ax: Axes | None = None, *, max_concepts: int | None = None) -> Axes:
        """Draw the Hasse diagram, or its largest legible iceberg. See `plot.lattice`."""
        from ..plot._hasse import lattice

        return lattice(self, ax=ax, max_concepts=max_concepts)

    def __len__(self) -> int:
        return len(self._order)

    @overload
    def __getitem__(self, position: int) -> Concept: ...
    @overload
    def __getitem__(self, position: slice) -> list[Concept]: ...
    def __getitem__(self, position: int | slice) -> Concept | list[Concept]:
        if isinstance(position, slice):
            return self._concepts_at(range(len(self))[position])
        if not -len(self) <= operator.index(position) < len(self):
            raise IndexError(f"There is no concept {position}: the lattice has {len(self):,}.")
        return Concept(self._context, *self._order.concept(position % len(self)))

    def __iter__(self) -> Iterator[Concept]:
        return map(self.__getitem__, range(len(self)))

    def __contains__(self, concept: object) -> bool:
        return (
            isinstance(concept, Concept)
            and concept._is_of(self._context)
            and concept.support >= self._min_support
        )

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Lattice):
            return NotImplemented
        return len(self) == len(other) and self._context == other._context

    def __hash__(self) -> int:
        return hash((self._context, len(self)))

    def __reduce__(self) -> tuple[object, ...]:
        # Unpickling builds the same lattice again, since the data is far smaller to store.
        return Lattice, (self._context, self._min_support)

    # The diagrams and the command line use the next five.

    @property
    def _n_edges(self) -> int:
        """`len(edges)`, without making the array."""
        return self._order.n_edges

    def _supports(self) -> NDArray[np.int64]:
        """The number of rows of each concept."""
        return self._order.supports()

    def _own_label_names(self) -> list[Names]:
        """For each concept, the labels that no concept above it has."""
        offsets, labels = self._order.own_labels().csr()
        return [self._context._names_at(labels[start:end]) for start, end in pairwise(offsets)]

    def _concept_of_each_row(self) -> NDArray[np.int64]:
        """The position of each row's object concept, or -1 if that is below the iceberg."""
        return self._order.object_concepts()

    def _join_irreducible_flags(self) -> list[bool]:
        """Whether each concept is join-irreducible in the whole lattice, even in an iceberg."""
        return self._order.join_irreducible(resolve_threads(None))

    def _labels_of(self, concept: Concept) -> NDArray[np.uint32]:
        if concept not in self:
            raise InputError(
                f"{concept!r:.200} is not a concept of this lattice. Get one with "
                "lattice.concept(label_names), which gives None below min_support."
            )
        return concept._labels

    def _concepts_at(self, positions: Iterable[int]) -> list[Concept]:
        return [self[position] for position in positions]

    def _concept_with_labels(self, labels: list[int]) -> Concept | None:
        position = self._order.find(labels)
        return None if position is None else self[position]

    def _page(self) -> Page:
        import polars as pl

        title = "Concept lattice"
        if self.bottom is None:
            title = (
                f"Iceberg of the concepts with at least {count_with_noun(self._min_support, 'row')}"
            )
        first = self[:_SHOWN_CONCEPTS]
        table = pl.DataFrame(
            {"support": [c.support for c in first], "intent": [c._shown_intent() for c in first]}
        )
        facts = {"concepts": len(self), "edges": self._n_edges}
        return Page(title, facts, tables={"Best supported concepts": table} if first else {})
