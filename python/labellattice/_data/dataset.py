"""Labels together with the features and other columns that came with them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from .._support.errors import InputError
from .._support.wording import count_with_noun, nearest_names
from .context import Context, LabelData, Names
from .features.columns import Columns, Matrix
from .indexing import checked_renaming

if TYPE_CHECKING:
    import polars as pl
    from scipy.sparse import csr_array

    from .concept import Concept
    from .implications import Implications
    from .reduction import Reduction


@dataclass(frozen=True)
class Origin:
    """Where data came from, so that it can be written back in the same shape."""

    files: tuple[Path, ...] = ()
    """Every file that was read, label files too."""
    format: str | None = None
    suffix: str = ""
    """As in ".arff.gz"."""
    layout: Any = None
    """What the format's writer needs."""
    keeps_layout: bool = False
    """Whether `write` keeps the layout too, for a file with the same suffix."""
    own_labels: Mapping[str, int] | None = None
    """If `label_names` named the labels: the file's own names, each with its new position."""
    labels_changed: bool = False
    """Whether the labels are no longer those that the file's cells spell."""
    notes: tuple[str, ...] = ()
    """What the reader inferred. The command line says it."""
    citation: str | None = None


class _TakenColumns:
    """Some rows of the columns that `load` gives, taken on first use."""

    def __init__(self, load: Callable[[], Columns | None], rows: NDArray[np.int64]) -> None:
        # Going back to the first data set keeps any number of takes one call deep.
        self._load: Callable[[], Columns | None] = (
            load._load if isinstance(load, _TakenColumns) else load
        )
        self._rows: NDArray[np.int64] = (
            load._rows[rows] if isinstance(load, _TakenColumns) else rows
        )

    @cached_property
    def _columns(self) -> Columns | None:
        columns = self._load()
        return columns and columns.take(self._rows)

    def __call__(self) -> Columns | None:
        return self._columns


def _read_only(array: NDArray[Any]) -> NDArray[Any]:
    array.flags.writeable = False
    return array


class Dataset:
    """Labels, and the features that go with them. `read` makes one from files. It is immutable.

    It has every attribute and method of its `context`. `take`, `select` and `rename` keep the
    features.

    Args:
        labels: Anything that `Context` accepts.
        X: A 2-D array or SciPy sparse matrix with one row per row of `labels`.
        feature_names: Names for the columns of `X`; "x0", "x1", ... by default.
        name: A name for reports and plots.

    Examples:
        >>> coast = Dataset([{"sea"}, {"sea", "sun"}], X=[[0.5], [2.0]], name="coast")
        >>> coast
        <Dataset "coast": 2 rows, 2 labels, 1 feature>
        >>> coast.take([1]).Y
        array([[1, 1]], dtype=int8)
    """

    _name: str
    _context: Context
    _load_columns: Callable[[], Columns | None]
    _n_features: int | None
    _origin: Origin
    _counts: csr_array[Any] | None = None

    def __init__(
        self,
        labels: LabelData,
        *,
        X: Any = None,
        feature_names: Iterable[object] | None = None,
        name: str = "data",
    ) -> None:
        self._name, self._context, self._origin = str(name), Context(labels), Origin()
        self._n_features = columns = None
        if X is not None:
            from .features.instances import Instances

            columns = Instances.of_matrix(X, feature_names, self._context.n_rows)
        self._load_columns = lambda: columns

    @classmethod
    def from_tags(
        cls,
        rows: Iterable[Iterable[object]],
        *,
        label_names: Iterable[object] | None = None,
        row_names: Iterable[object] | None = None,
    ) -> Self:
        """A data set without features. See `Context.from_tags`."""
        return cls(Context.from_tags(rows, label_names=label_names, row_names=row_names))

    @classmethod
    def _from_parts(
        cls,
        name: str,
        context: Context,
        origin: Origin,
        columns: Columns | Callable[[], Columns | None] | None = None,
        n_features: int | None = None,
        counts: csr_array[Any] | None = None,
    ) -> Self:
        """A function in place of the columns puts off their cost until they are used."""
        data = cls.__new__(cls)
        data._name, data._context, data._origin = name, context, origin
        data._n_features, data._counts = n_features, counts
        data._load_columns = cache(columns) if callable(columns) else lambda: columns
        return data

    def _replace(
        self,
        *,
        name: str | None = None,
        context: Context | None = None,
        origin: Origin | None = None,
        counts: csr_array[Any] | None = None,
    ) -> Dataset:
        """A data set with the same rows and columns, and the given parts in place of its own.

        Counts belong to their labels, so with a new `context` it has only those that are given.
        """
        data = Dataset._from_parts(
            self._name if name is None else name,
            context or self._context,
            origin or (replace(self._origin, labels_changed=True) if context else self._origin),
            n_features=self._n_features,
            counts=self._counts if context is None else counts,
        )
        # Asking `self` for the columns would keep every earlier data set, and its arrays, alive.
        data._load_columns = self._load_columns
        return data

    def _with_labels_moved(self, context: Context, positions: Sequence[int]) -> Dataset:
        """With new labels. `positions` has the new place of each old label, or -1 for none."""
        if self._counts is None:
            return self._replace(context=context)
        from scipy.sparse import csr_array

        new = np.array(positions, dtype=np.int64)
        old = np.flatnonzero(new >= 0)
        ones = np.ones(len(old), dtype=self._counts.dtype)
        moves = csr_array((ones, (old, new[old])), shape=(self.n_labels, context.n_labels))
        return self._replace(context=context, counts=self._counts @ moves)

    @property
    def _columns(self) -> Columns | None:
        return self._load_columns()

    @property
    def _source_name(self) -> str:
        """What messages call the data: its first file, if it came from any."""
        return str(self._origin.files[0]) if self._origin.files else self._name

    @property
    def name(self) -> str:
        """The name of the file without its suffixes, or the name that was given."""
        return self._name

    @property
    def citation(self) -> str | None:
        """Whom to cite for a data set from `datasets.fetch`; `None` for any other."""
        return self._origin.citation

    @property
    def context(self) -> Context:
        """The labels."""
        return self._context

    @property
    def label_names(self) -> Names:
        """The name of each column of `Y`."""
        return self._context.label_names

    @property
    def row_names(self) -> Names:
        """The name of each row; "0", "1", ... if it has none."""
        return self._context.row_names

    @property
    def n_rows(self) -> int:
        """The number of rows."""
        return self._context.n_rows

    @property
    def n_labels(self) -> int:
        """The number of labels, used or not."""
        return self._context.n_labels

    @property
    def label_counts(self) -> NDArray[np.int64]:
        """The number of rows that have each label, in the order of `label_names`."""
        return self._context.label_counts

    @property
    def n_features(self) -> int:
        """The number of feature columns in the file, before nominal ones are encoded."""
        if self._n_features is not None:
            return self._n_features
        return self._columns.n_features if self._columns else 0

    @property
    def feature_names(self) -> Names:
        """The name of each column of `X`. A column of a nominal feature is "name=value"."""
        return self._feature_names

    @property
    def column_names(self) -> Names:
        """The columns of the source that are not labels: features, text and ids."""
        return tuple(self._columns.names()) if self._columns else ()

    def column(self, name: str) -> pl.Series:
        """One of `column_names`, such as the text, with a value for each row.

        Mappings in pandas, and objects in a JSON column that is named like labels, are JSON text.

        Examples:
            >>> Dataset([{"sea"}, {"sun"}], X=[[0.5], [2.0]]).column("x0").to_list()
            [0.5, 2.0]
        """
        columns = self._columns
        if columns and name in columns.names():
            return columns.series(name).alias(name)
        if name in self.label_names:
            raise InputError(f'"{name}" is a label. For its column, use select(["{name}"]).Y.')
        if columns and name in columns.line_columns():
            raise InputError(f'Column "{name}" differs between the lines of a row. Name another.')
        raise InputError(
            f'There is no column "{name}" beside the labels. '
            + nearest_names(str(name), self.column_names)
        )

    @property
    def counts(self) -> csr_array[Any] | None:
        """How many instances of each label a row has, as a new CSR array of rows × labels.

        They are the boxes of COCO and YOLO, or the quantities that `form="counts"` read. Other
        data has `None`.
        """
        return None if self._counts is None else self._counts.copy()

    @property
    def X(self) -> Matrix | None:
        """The features as floats, made on first use; `None` if there are none.

        A sparse file gives a CSR array. A nominal feature with two values is one column, which is
        1 for "1", "true" or "yes", or else for the second value. Any other is one-hot. Missing
        values are NaN; in CSV and xlsx those are empty cells, "NA", "null", "?", "-" and the errors
        of spreadsheets. Strings, dates and ids, such as distinct integers in a column "movieId",
        are left out.
        """
        return self._matrix

    @property
    def Y(self) -> NDArray[np.int8]:
        """The labels as a dense, read-only 0/1 array, made on first use.

        Raises:
            TooLargeError: It would take over 4 GiB. Use `to_sparse()`.
        """
        return self._dense_labels

    @cached_property
    def _feature_names(self) -> Names:
        from .features.matrix import feature_names

        return feature_names(self._columns.instances(with_text=False)) if self._columns else ()

    @cached_property
    def _matrix(self) -> Matrix | None:
        from .features.matrix import feature_matrix

        if self._columns is None:
            return None
        X = feature_matrix(self._columns.instances(with_text=False))
        return _read_only(X) if isinstance(X, np.ndarray) else X

    @cached_property
    def _dense_labels(self) -> NDArray[np.int8]:
        return _read_only(self._context.to_numpy())

    def take(self, rows: Iterable[int | str]) -> Dataset:
        """The given rows, with all their columns. Rows are positions, names or a boolean mask."""
        positions = self._context._row_positions(rows)
        counts = None if self._counts is None else self._counts[positions]
        context = self._context.take(positions)
        data = self._replace(context=context, origin=self._origin, counts=counts)
        data._load_columns = _TakenColumns(self._load_columns, positions)
        return data

    def select(self, label_names: Iterable[str]) -> Dataset:
        """The same rows and features, with only the given labels, in the given order."""
        context = self._context.select(label_names)
        kept = context._position_of_label
        return self._with_labels_moved(context, [kept.get(name, -1) for name in self.label_names])

    def rename(self, mapping: Mapping[str, str]) -> Dataset:
        """The same rows and features, with labels renamed or merged. See `Context.rename`."""
        context, new = self._context.rename(mapping), checked_renaming(mapping)
        names = (new.get(name, name) for name in self.label_names)
        return self._with_labels_moved(context, context._label_positions(names))

    def to_numpy(self) -> NDArray[np.int8]:
        """The labels as a new dense 0/1 array."""
        return self._context.to_numpy()

    def to_sparse(self) -> csr_array[np.int32]:
        """The labels as a new SciPy CSR array."""
        return self._context.to_sparse()

    def transpose(self) -> Context:
        """The context with rows and labels swapped. It has no features."""
        return self._context.transpose()

    def intent(self, rows: Iterable[int | str]) -> Names:
        """The labels that all of `rows` have. Rows are positions, names or a boolean mask."""
        return self._context.intent(rows)

    def extent(self, label_names: Iterable[str]) -> NDArray[np.int64]:
        """The positions of the rows that have all of the labels."""
        return self._context.extent(label_names)

    def closure(self, label_names: Iterable[str]) -> Names:
        """The given labels, and all others that every row with them has."""
        return self._context.closure(label_names)

    def clarify(self) -> Reduction:
        """Merge equal rows, and equal labels. See `Context.clarify`."""
        return self._context.clarify()

    def reduce(self) -> Reduction:
        """The smallest context whose lattice has the same shape. See `Context.reduce`."""
        return self._context.reduce()

    def join_irreducibles(self) -> list[Concept]:
        """The concepts of the rows that `reduce` keeps."""
        return self._context.join_irreducibles()

    def meet_irreducibles(self) -> list[Concept]:
        """The concepts of the labels that `reduce` keeps."""
        return self._context.meet_irreducibles()

    def implications(
        self, *, max_implications: int = 1_000_000, max_exclusions: int = 100
    ) -> Implications:
        """Which labels imply, duplicate or exclude one another. See `Context.implications`."""
        return self._context.implications(
            max_implications=max_implications, max_exclusions=max_exclusions
        )

    def __len__(self) -> int:
        return self._context.n_rows

    def __reduce__(self) -> tuple[object, ...]:
        parts = (self._name, self._context, self._origin, self._columns, None, self._counts)
        return Dataset._from_parts, parts

    def __repr__(self) -> str:
        sizes = {"row": len(self), "label": self._context.n_labels, "feature": self.n_features}
        counts = ", ".join(count_with_noun(n, noun) for noun, n in sizes.items())
        return f'<Dataset "{self._name}": {counts}>'
