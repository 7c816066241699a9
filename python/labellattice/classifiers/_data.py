"""Features, labels and weights as the classifiers hold them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, TypeAlias

import narwhals as nw
import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from .._data.context import Context, LabelData, as_context
from .._data.features.attributes import free_name
from .._support.errors import InputError
from .._support.estimators import Features, as_frame, as_input_error, take
from .._support.matrices import as_dense, is_sparse
from .._support.wording import count_with_noun
from ._metadata import Metadata, take_metadata

Bits: TypeAlias = NDArray[np.int8]
Floats: TypeAlias = NDArray[np.float64]
Positions: TypeAlias = NDArray[np.intp]

_BATCH_CELLS = 1 << 23


class Training(NamedTuple):
    """Checked training data, without the rows of weight 0."""

    X: Features
    labels: Context
    weights: Floats | None
    metadata: Metadata

    def take(self, rows: Positions) -> Training:
        weights = None if self.weights is None else self.weights[rows]
        metadata = take_metadata(self.metadata, rows, self.labels.n_rows)
        return Training(take(self.X, rows), self.labels.take(rows), weights, metadata)

    def fit(self, classifier: Any) -> Any:
        """Fit one of this package's classifiers on this data."""
        return classifier.fit(self.X, self.labels, self.weights, **self.metadata)


def is_flat(y: Any) -> bool:
    """Whether `y` is one number per row."""
    flat = isinstance(y, list | tuple) or len(getattr(y, "shape", ())) == 1
    first = next(iter(y), None) if flat and isinstance(y, Iterable) else None
    return isinstance(first, int | float | np.number | np.bool_)


def checked_labels(y: LabelData) -> Context:
    """Any label data, or a flat array of 0 and 1 for a single label."""
    if y is None:
        raise InputError("Fitting requires y to be passed, but the target y is None.")
    if is_flat(y):
        name = getattr(y, "name", None)
        return Context(np.reshape(np.asarray(y), (-1, 1)), label_names=[name] if name else None)
    return as_context(y)


def checked_training(
    X: Features, y: LabelData, sample_weight: Any = None, metadata: Metadata | None = None
) -> Training:
    """Checked features with their labels and weights."""
    labels = checked_labels(y)
    if labels.n_rows != n_rows(X):
        raise InputError(
            f"X has {count_with_noun(n_rows(X), 'row')} and y has {labels.n_rows:,}. "
            "Give one row of labels for each row of features."
        )
    if labels.n_labels == 0:
        raise InputError("y has no labels. Give at least one.")
    if sample_weight is None:
        return Training(X, labels, None, metadata or {})
    with as_input_error():
        weights = np.array(np.asarray(sample_weight), dtype=np.float64)
    if weights.shape != (labels.n_rows,):
        raise InputError(
            f"sample_weight has shape {weights.shape}. Give {labels.n_rows:,} weights, one per row."
        )
    if not np.isfinite(weights).all() or weights.min() < 0 or weights.max() == 0:
        raise InputError("Give sample weights that are finite, not negative and not all zero.")
    training = Training(X, labels, weights, metadata or {})
    return training if weights.all() else training.take(np.flatnonzero(weights))


def n_rows(X: Features) -> int:
    return int(X.shape[0])


def row_batches(count: int, cells_each: int) -> Iterator[Positions]:
    """The positions up to `count`, in runs that keep the working memory bounded."""
    size = max(_BATCH_CELLS // max(cells_each, 1), 1)
    return (np.arange(start, min(start + size, count)) for start in range(0, count, size))


def cells_per_row(X: Features) -> int:
    return int(X.nnz // n_rows(X) if is_sparse(X) else np.prod(X.shape[1:]))


def is_number_type(dtype: nw.dtypes.DType) -> bool:
    return dtype.is_numeric() or dtype == nw.Boolean


def is_all_numeric(X: Features) -> bool:
    """Whether `X` is a table with no text or categories in it."""
    if (frame := as_frame(X)) is not None:
        return all(map(is_number_type, frame.schema.values()))
    return bool(X.ndim == 2 and X.dtype.kind in "biuf")


def append_labels(X: Features, labels: Any) -> Features:
    """`X` with the 0/1 columns `labels`, dense or sparse, on its right. It keeps its kind."""
    if is_sparse(X):
        return sparse.hstack([X, sparse.csr_array(labels)], format="csr", dtype=np.float64)
    values = as_dense(labels).astype(np.float64)
    if (frame := as_frame(X)) is None:
        if X.ndim != 2:
            raise InputError(
                "X holds documents, to which a chain cannot add labels. "
                "Give a Pipeline that starts with a vectorizer as the base."
            )
        return np.hstack([X.astype(object) if X.dtype.kind in "SU" else X, values])
    if values.shape[1] == 0:
        return X
    # scikit-learn refuses a frame in which only some of the column names are strings.
    named = isinstance(frame.columns[0], str)
    taken = set(frame.columns)
    # XGBoost and LightGBM refuse most punctuation in a name.
    names: list[Any] = [
        free_name(f"chain_label_{at}", taken) if named else -1 - at for at in range(values.shape[1])
    ]
    added = nw.from_dict(dict(zip(names, values.T, strict=True)), backend=frame.implementation)
    return nw.concat([nw.maybe_reset_index(frame), added], how="horizontal").to_native()


def distinct_rows(bits: NDArray[Any]) -> tuple[Positions, Positions]:
    """The first position of each distinct row of bits, in lexical order, and each row's rank."""
    # The column of zeros gives a matrix with no columns one distinct row.
    packed = np.ascontiguousarray(np.pad(np.packbits(bits, axis=1), ((0, 0), (0, 1))))
    keys = packed.view(np.dtype((np.void, packed.shape[1]))).ravel()
    _, first, rank = np.unique(keys, return_index=True, return_inverse=True)
    return first, rank


def sorted_labelsets(labels: Context) -> tuple[Context, Positions]:
    """The distinct labelsets and each row's own, in an order that ignores that of the rows."""
    sets, _, of_row = labels._labelsets()
    first, rank = distinct_rows(sets.to_numpy())
    return sets.take(first), rank[of_row]
