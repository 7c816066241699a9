"""The formal context: which rows have which labels."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _core
from .._support.errors import InputError
from .._support.options import check_dense_size, resolve_threads
from .._support.wording import count_with_noun, nearest_names
from .concept import Concept, concepts_of
from .convert import Converted, Convertible, convert, from_tags
from .convert.cells import move_labels, sparse_of, take_labels
from .convert.frames import MixedTableError
from .implications import Implications, find_implications
from .indexing import Names as Names
from .indexing import as_names, check_distinct, check_one_each, checked_renaming, row_positions
from .naming import reorder_or_rename
from .reduction import Reduction, reduce_context

if TYPE_CHECKING:
    from scipy.sparse import csr_array


class Labelsets(NamedTuple):
    """The distinct rows of a context, in order of first appearance."""

    sets: Context
    counts: NDArray[np.int64]
    of_row: NDArray[np.int64]
    """For each row of the context, its position in `sets`."""


class Context:
    """Which rows have which labels: the label matrix, with the names of its rows and labels.

    It is immutable and sparse, so its memory grows with the number of label assignments (the cells
    that are 1), and not with rows × labels.

    Args:
        labels: A `Dataset` or `Context`; a 2-D array, nested list or SciPy sparse matrix of 0
            and 1; a list-typed column; a list with one collection of strings, or one set, per row;
            or a Polars, pandas, Arrow or Hugging Face table. Unless a table is all 0 and 1, its
            labels are found as `read` finds those of a file.
        label_names: For tags, all the labels, in the order wanted. For a table or a context, its
            own names in another order reorder the labels. Any other names replace those of the
            columns by position. Unnamed labels are "0", "1", ...
        row_names: Names for the rows.

    Examples:
        >>> coast = Context([{"sea", "sun"}, {"sea", "sun", "wind"}, {"fog", "sea"}])
        >>> coast.label_names
        ('fog', 'sea', 'sun', 'wind')
        >>> coast.extent(["sun"])
        array([0, 1])
        >>> coast.closure(["sun"])
        ('sea', 'sun')
    """

    _cells: _core.Context
    # None stands for "0", "1", ..., which would otherwise take memory for every row and label.
    _label_names: Names | None
    _row_names: Names | None

    def __init__(
        self,
        labels: LabelData,
        *,
        label_names: Iterable[object] | None = None,
        row_names: Iterable[object] | None = None,
    ) -> None:
        given = as_names(label_names, "label_names")
        inner = context_in(labels)
        if inner is None:
            data = _convert_or_find_labels(labels, given)
        else:
            data = Converted(inner._cells, inner._label_names, inner._row_names)
        if given is not None:
            data = reorder_or_rename(data, given, numbered=inner is not None)
        self._set_up(data, None, as_names(row_names, "row_names"))

    @classmethod
    def from_tags(
        cls,
        rows: Iterable[Iterable[object]],
        *,
        label_names: Iterable[object] | None = None,
        row_names: Iterable[object] | None = None,
    ) -> Self:
        """Make a context from one collection of tags per row. Tags are strings or integer ids.

        Without `label_names`, ids are put in numeric order and strings in code point order.

        Examples:
            >>> Context.from_tags([[10, 2], [2]]).label_names
            ('2', '10')
        """
        given = as_names(label_names, "label_names")
        context = cls.__new__(cls)
        context._set_up(from_tags(rows, given), given, as_names(row_names, "row_names"))
        return context

    @classmethod
    def _from_cells(
        cls, cells: _core.Context, label_names: Names | None = None, row_names: Names | None = None
    ) -> Self:
        """Wrap cells from the core."""
        context = cls.__new__(cls)
        context._set_up(Converted(cells), label_names, row_names)
        return context

    def _set_up(self, data: Converted, label_names: Names | None, row_names: Names | None) -> None:
        self._cells = data.cells
        self._label_names = data.label_names if label_names is None else label_names
        self._row_names = data.row_names if row_names is None else row_names
        check_one_each(self._label_names, self.n_labels, "label")
        check_one_each(self._row_names, self.n_rows, "row")
        check_distinct(self._label_names or ())

    @property
    def n_rows(self) -> int:
        """The number of rows."""
        return self._cells.n_rows

    @property
    def n_labels(self) -> int:
        """The number of labels, used or not."""
        return self._cells.n_labels

    @property
    def label_names(self) -> Names:
        """The name of each label, in column order."""
        return self._numbered_labels if self._label_names is None else self._label_names

    @property
    def row_names(self) -> Names:
        """The name of each row; "0", "1", ... if none were given."""
        return self._numbered_rows if self._row_names is None else self._row_names

    @cached_property
    def _numbered_labels(self) -> Names:
        return tuple(map(str, range(self.n_labels)))

    @cached_property
    def _numbered_rows(self) -> Names:
        return tuple(map(str, range(self.n_rows)))

    @property
    def label_counts(self) -> NDArray[np.int64]:
        """The number of rows that have each label, in the order of `label_names`."""
        return self._cells.label_counts()

    def to_numpy(self) -> NDArray[np.int8]:
        """A new dense 0/1 array of rows × labels."""
        shape = (self.n_rows, self.n_labels)
        check_dense_size("The labels", shape, 1, "Use context.to_sparse().")
        offsets, labels = self._cells.csr()
        dense = np.zeros(shape, dtype=np.int8)
        dense[np.repeat(np.arange(self.n_rows), np.diff(offsets)), labels] = 1
        return dense

    def to_sparse(self) -> csr_array[np.int32]:
        """A new SciPy CSR array of rows × labels."""
        return sparse_of(self._cells)

    def transpose(self) -> Context:
        """The context with rows and labels swapped. Row names, if any, must be distinct."""
        return Context._from_cells(self._cells.transpose(), self._row_names, self._label_names)

    def take(self, rows: Iterable[int | str]) -> Context:
        """The given rows, with all the labels. Rows are positions, names or a boolean mask."""
        positions = self._row_positions(rows)
        names = self._row_names and tuple(self._row_names[row] for row in positions.tolist())
        return Context._from_cells(self._cells.take(positions), self._label_names, names)

    def select(self, label_names: Iterable[str]) -> Context:
        """All the rows, with only the given labels, in the given order.

        Examples:
            >>> Context([{"sea", "sun"}, {"fog"}]).select(["sun", "fog"]).to_numpy()
            array([[1, 0],
                   [0, 1]], dtype=int8)
        """
        positions = self._label_positions(label_names)
        if isinstance(label_names, set | frozenset):
            positions.sort()
        for position, times in Counter(positions).items():
            if times > 1:
                name = self.label_names[position]
                raise InputError(f'The label "{name}" is selected {times} times. Name it once.')
        return self._select_at(positions)

    def rename(self, mapping: Mapping[str, str]) -> Context:
        """The same rows, with new names for the labels that are keys of `mapping`.

        Labels that get the same name become one, in the place of the first. A row has it if it had
        any of them.

        Examples:
            >>> tags = Context([{"Sea"}, {"sea", "sun"}]).rename({"Sea": "sea"})
            >>> tags.label_names, tags.label_counts
            (('sea', 'sun'), array([2, 1]))
        """
        names = list(self.label_names)
        for old, new in checked_renaming(mapping).items():
            names[self._label_positions(old)[0]] = new
        position = {name: at for at, name in enumerate(dict.fromkeys(names))}
        cells = move_labels(self._cells, [position[name] for name in names], len(position))
        return Context._from_cells(cells, tuple(position), self._row_names)

    def intent(self, rows: Iterable[int | str]) -> Names:
        """The labels that all of `rows` have. Rows are positions, names or a boolean mask."""
        return self._names_at(self._cells.intent(self._row_positions(rows)))

    def extent(self, label_names: Iterable[str]) -> NDArray[np.int64]:
        """The positions of the rows that have all of the labels."""
        return self._cells.extent(self._label_positions(label_names))

    def closure(self, label_names: Iterable[str]) -> Names:
        """The given labels, and all others that every row with them has."""
        return self._names_at(self._cells.intent(self.extent(label_names)))

    def clarify(self) -> Reduction:
        """Merge equal rows, and equal labels. The lattice keeps its shape."""
        return reduce_context(self, drop_reducible=False)

    def reduce(self) -> Reduction:
        """Drop the rows and labels that add nothing to the shape of the lattice.

        Equal rows, and equal labels, are merged as in `clarify`. Then a row is dropped if its
        labels are exactly those that some other rows share, and a label is dropped if its rows are
        exactly those that some other labels share.

        What is left is the smallest context whose lattice has the same shape. A row with every
        label, and a label on every row, are dropped too. The supports change. At worst, the time
        grows with the square of the number of labelsets.
        """
        return reduce_context(self, drop_reducible=True)

    def join_irreducibles(self) -> list[Concept]:
        """The concepts of the rows that `reduce` keeps. Each is directly above one concept."""
        found = _core.lattice.join_irreducible_concepts(self._cells, resolve_threads(None))
        return concepts_of(self, *found)

    def meet_irreducibles(self) -> list[Concept]:
        """The concepts of the labels that `reduce` keeps. Each is directly below one concept."""
        return concepts_of(self, *_core.lattice.meet_irreducible_concepts(self._cells))

    def implications(
        self, *, max_implications: int = 1_000_000, max_exclusions: int = 100
    ) -> Implications:
        """Which labels imply, duplicate or exclude one another, and the order among them.

        Args:
            max_implications: How many of the best supported implications to list.
            max_exclusions: How many of the best supported exclusions to list. In sparse data,
                nearly every pair of labels is one.
        """
        return find_implications(self, max_implications, max_exclusions)

    # The rest of the package uses what follows, and `_cells` only to hand it to the Rust core.

    @property
    def _n_ones(self) -> int:
        return self._cells.n_ones

    def _row_lengths(self) -> NDArray[np.int64]:
        """The number of labels that each row has."""
        return np.diff(self._cells.csr()[0])

    def _labelsets(self) -> Labelsets:
        sets, counts, of_row = self._cells.labelsets()
        return Labelsets(Context._from_cells(sets, self._label_names), counts, of_row)

    def _select_at(self, positions: ArrayLike) -> Context:
        """`select` by position."""
        labels = np.asarray(positions, dtype=np.int64)
        cells = take_labels(self._cells, labels)
        return Context._from_cells(cells, self._names_at(labels), self._row_names)

    def _with_cells(self, cells: _core.Context) -> Context:
        """Other cells of the same shape, under the same names."""
        return Context._from_cells(cells, self._label_names, self._row_names)

    def _with_row_names(self, row_names: Names | None) -> Context:
        return Context._from_cells(self._cells, self._label_names, row_names)

    def _names_at(self, labels: NDArray[np.integer[Any]]) -> Names:
        name = str if self._label_names is None else self._label_names.__getitem__
        return tuple(map(name, labels.tolist()))

    @cached_property
    def _position_of_label(self) -> dict[str, int]:
        return {name: position for position, name in enumerate(self.label_names)}

    def _label_positions(self, label_names: Iterable[str] | str) -> list[int]:
        """The column of each name. A lone string is one name, not its letters."""
        lone = isinstance(label_names, str) or not isinstance(label_names, Iterable)
        names = [label_names] if lone else list(label_names)
        try:
            return [self._position_of_label[str(name)] for name in names]
        except KeyError as error:
            if all(isinstance(name, bool | np.bool_) for name in names):
                raise InputError(
                    "Labels are chosen by name, and not by a boolean mask. Give "
                    "itertools.compress(data.label_names, mask)."
                ) from None
            name = error.args[0]
            raise InputError(
                f'There is no label "{name}". {nearest_names(name, self.label_names)}'
            ) from None

    def _row_positions(self, rows: Iterable[int | str] | int | str) -> NDArray[np.int64]:
        return row_positions(rows, self.n_rows, self._row_names)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Context):
            return NotImplemented
        return (
            self._cells == other._cells
            and (self._label_names == other._label_names or self.label_names == other.label_names)
            and (self._row_names == other._row_names or self.row_names == other.row_names)
        )

    def __hash__(self) -> int:
        return hash(self._cells)

    def __reduce__(self) -> tuple[object, ...]:
        return Context._from_cells, (self._cells, self._label_names, self._row_names)

    def __repr__(self) -> str:
        rows, labels = count_with_noun(self.n_rows, "row"), count_with_noun(self.n_labels, "label")
        return f"<Context: {rows} × {labels}, {count_with_noun(self._n_ones, 'assignment')}>"


def _convert_or_find_labels(labels: object, label_names: Names | None) -> Converted:
    try:
        return convert(labels, label_names)
    except MixedTableError as error:
        frame = error.frame
    from .tables.frames import labels_in

    return labels_in(frame, label_names)


class HoldsContext(Protocol):
    """A `Dataset`, or a result that keeps its labels."""

    @property
    def context(self) -> Context: ...


LabelData: TypeAlias = Context | HoldsContext | Convertible
"""Anything that `Context` accepts."""


def as_context(labels: LabelData) -> Context:
    """Any label data as a `Context`. Every function that takes `labels` starts here."""
    return context_in(labels) or Context(labels)


def as_nonempty_context(labels: LabelData, source: str = "The data") -> Context:
    """Label data as a context that has something to measure."""
    context = as_context(labels)
    if context.n_rows == 0:
        raise InputError(
            f"{source} has no rows, so there is nothing to measure. Give at least one."
        )
    if context.n_labels == 0:
        raise InputError(
            f"{source} has no labels, so there is nothing to measure. Give at least one label "
            "column, or tags that are not all empty."
        )
    return context


def context_in(labels: object) -> Context | None:
    """The context that `labels` is, or holds as a `Dataset` does."""
    inner = labels if isinstance(labels, Context) else getattr(labels, "context", None)
    return inner if isinstance(inner, Context) else None
