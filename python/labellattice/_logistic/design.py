"""Features in the form that the logistic solver reads.

The solver works in single precision. So each column is centred and scaled first, and its penalty
changed to match, which leaves the problem the same whatever the units of the features.
"""

from __future__ import annotations

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from .._support.matrices import as_dense, is_sparse

Floats: TypeAlias = NDArray[np.float64]
Positions: TypeAlias = NDArray[np.intp]

# A column with more than this share of its cells filled is faster to read as a dense one.
_DENSE_SHARE = 1 / 3
# The solver reads this many dense columns at a time.
_PANEL = 4
_BATCH_CELLS = 1 << 20
_SAMPLE_ROWS = 256


class Design:
    """The columns of the solver: the intercept's, dense features, sparse features, and links.

    Args:
        X: A 2-D array or a CSR matrix of finite numbers.
        links: The sparse columns of 0 and 1 that only some labels see.
        weights: The rows' weights, which sum to 1.
        penalty: A coefficient w adds `penalty` × w² / 2 to the objective.

    Attributes:
        arrays: What `_core.classifiers.fit_logistic` needs to know of the columns.
        features_with_outliers: Those that have a value too far out for single precision.
    """

    def __init__(self, X: Any, links: Any, weights: Floats, penalty: float) -> None:
        n_rows, n_features = X.shape
        filled = _filled_cells(X)
        is_dense = filled > n_rows * _DENSE_SHARE
        self._dense = np.flatnonzero(is_dense)
        self._weights, self._penalty = weights, penalty
        self.features_with_outliers: list[int] = []
        dense, dense_columns = self._dense_part(X)

        self._lone = _LoneFeatures(X, np.flatnonzero(~is_dense & (filled == 1)))
        others = np.flatnonzero(~is_dense & (filled > 1))
        self._sparse = np.concatenate([others, self._lone.leaders])
        parts = [_sparse_columns(X, others), self._lone.merged, sparse.csc_array(links)]
        by_column, sparse_columns = self._sparse_part(sparse.hstack(parts, "csc", np.float64))

        # The row after the features takes the intercept, and the next the unused dense columns.
        unused = np.full(dense.shape[1] - 1 - len(self._dense), n_features + 1)
        self.arrays = {
            "dense": dense,
            "sparse_rows": _sparse_arrays(by_column.tocsr()),
            "sparse_columns": _sparse_arrays(by_column),
            "columns": np.concatenate([dense_columns, sparse_columns], dtype=np.float32),
            "places": np.concatenate([[n_features], self._dense, unused, self._sparse]).astype(
                np.uintp
            ),
        }

    def restore(self, result: Floats, links: Any) -> tuple[Floats, Floats]:
        """The coefficients and intercepts for the features as given. It changes its arguments.

        Args:
            result: The solver's, with two more rows than there are features.
            links: The solver's coefficients of the links, as a CSR array with a row per label.
        """
        coefficients, n_sparse = result[:-2], len(self._sparse)
        features = np.concatenate([self._dense, self._sparse])
        scales = np.concatenate([self._dense_scales, self._sparse_scales[:n_sparse]])
        means = np.concatenate([self._dense_means, self._sparse_means[:n_sparse]])
        links.data /= self._sparse_scales[n_sparse:][links.indices]
        intercepts = result[-2] - links @ self._sparse_means[n_sparse:]
        for part in _batches(len(features), result.shape[1]):
            found = coefficients[features[part]] / scales[part, None]
            coefficients[features[part]] = found
            intercepts -= _weighted_sum(means[part], found)
        self._lone.share_out(coefficients)
        return coefficients, intercepts

    def _dense_part(self, X: Any) -> tuple[NDArray[np.float32], Floats]:
        width = len(self._dense)
        parts = _batches(X.shape[0], X.shape[1] if not is_sparse(X) else width)

        def cells(rows: slice) -> Floats:
            if width == 0:
                return np.empty((len(self._weights[rows]), 0))
            return as_dense(X[rows] if width == X.shape[1] else X[rows][:, self._dense])

        # Measured from one of its own values, a constant column is exactly 0.
        sample = cells(slice(None, None, X.shape[0] // _SAMPLE_ROWS + 1)).astype(np.float64)
        median = np.sort(sample, axis=0)[len(sample) // 2]
        sample -= median
        reach = _reach(_exponents(sample).sum(axis=0), np.count_nonzero(sample, axis=0))
        means, squares, largest = np.zeros((3, width))
        for rows in parts:
            moved = cells(rows) - median
            largest = np.maximum(largest, np.abs(moved).max(axis=0))
            np.clip(moved, -reach, reach, out=moved)
            means += _weighted_sum(self._weights[rows], moved)
            squares += _weighted_sum(self._weights[rows], np.square(moved, out=moved))
        self._dense_means = median + means
        self._dense_scales, described = self._scaled(np.zeros(width), squares - means**2, largest)
        self._note_outliers(self._dense, largest / self._dense_scales)

        dense = np.zeros((X.shape[0], (width // _PANEL + 1) * _PANEL), dtype=np.float32)
        dense[:, 0] = 1
        for rows in parts:
            dense[rows, 1 : width + 1] = (cells(rows) - self._dense_means) / self._dense_scales
        columns = np.tile([0.0, 0.0, 1.0], (dense.shape[1], 1))
        columns[0], columns[1 : width + 1] = (0, 1, 0), described
        return dense, columns

    def _sparse_part(self, matrix: Any) -> tuple[Any, Floats]:
        """Centring would fill these columns, so the solver does it as it goes."""
        matrix.eliminate_zeros()
        sizes = np.diff(matrix.indptr)

        def with_values(values: NDArray[Any]) -> Any:
            return sparse.csr_array((values, matrix.indices, matrix.indptr), matrix.shape[::-1])

        reach = _reach(with_values(_exponents(matrix.data)).sum(axis=1), sizes).repeat(sizes)
        clipped = np.clip(matrix.data, -reach, reach)
        means = self._sparse_means = with_values(clipped) @ self._weights
        variances = with_values(np.square(clipped, out=clipped)) @ self._weights - means**2
        largest = np.zeros(len(sizes))
        largest[sizes > 0] = np.maximum.reduceat(np.abs(matrix.data), matrix.indptr[:-1][sizes > 0])
        self._sparse_scales, columns = self._scaled(means, variances, largest)
        self._note_outliers(self._sparse, largest / self._sparse_scales)
        scaled = matrix.data / self._sparse_scales.repeat(sizes)
        matrix.data = scaled.astype(np.float32)
        return matrix, columns

    def _note_outliers(self, features: Positions, sizes: Floats) -> None:
        """`sizes` has the largest scaled value of each feature, and then those of any links."""
        self.features_with_outliers += features[sizes[: len(features)] > 1e7].tolist()

    def _scaled(self, means: Floats, variances: Floats, largest: Floats) -> tuple[Floats, Floats]:
        """Each column's scale, and its mean, variance and penalty after division by that."""
        # The floor keeps the solver's products of far outliers within single precision.
        variances = np.maximum(variances, (1e-8 * largest) ** 2)
        squares = variances + self._penalty
        scales = np.sqrt(squares)
        described = [means / scales, variances / squares, self._penalty / squares]
        return scales, np.column_stack(described)


class _LoneFeatures:
    """The features that one row alone has, such as most pairs of words.

    At the optimum, the coefficients of a row's lone features are in proportion to their values. So
    one column, which holds the length of those values, stands for them all.

    Attributes:
        merged: A column for each row that has lone features.
        leaders: For each such column, the feature in whose place the solver writes its result.
    """

    def __init__(self, X: Any, features: Positions) -> None:
        cells = _sparse_columns(X, features).tocsr()
        cells.eliminate_zeros()
        sizes = np.diff(cells.indptr)
        rows = np.flatnonzero(sizes)
        starts, values = cells.indptr[rows], cells.data.astype(np.float64)
        lengths = np.hypot.reduceat(np.abs(values), starts)
        self._features = features[cells.indices]
        self.leaders = self._features[starts]
        self._leader_of = np.repeat(self.leaders, sizes[rows])
        self._shares = values / np.repeat(lengths, sizes[rows])
        self.merged = sparse.csc_array(
            (lengths, rows, np.arange(len(rows) + 1)), shape=(X.shape[0], len(rows))
        )

    def share_out(self, coefficients: Floats) -> None:
        # A leader is the first of its row, so going backwards overwrites it last.
        for part in reversed(_batches(len(self._features), coefficients.shape[1])):
            found = coefficients[self._leader_of[part]]
            coefficients[self._features[part]] = found * self._shares[part, None]


def _batches(count: int, cells_each: int) -> list[slice]:
    size = max(_BATCH_CELLS // max(cells_each, 1), 1)
    return [slice(start, start + size) for start in range(0, count, size)]


def _exponents(values: Floats) -> NDArray[np.int32]:
    """About the binary logarithm of each value's size, and 0 for a 0."""
    return np.asarray(np.frexp(values)[1])


def _reach(sums_of_exponents: NDArray[Any], counts: NDArray[Any]) -> Floats:
    """Where each column is clipped for its mean and variance: some 20 times its typical size.

    An outlier's row soon lies far from the boundary, where it no longer bends the objective. Had it
    set the column's scale, the solver would all but ignore that column.
    """
    return np.where(counts > 0, np.ldexp(16.0, sums_of_exponents // np.maximum(counts, 1)), np.inf)


def _weighted_sum(weights: Floats, rows: Floats) -> Floats:
    # The rounding of a matrix product would depend on the CPU and on BLAS's threads.
    return np.asarray(np.einsum("i,ij->j", weights, rows))


def _filled_cells(X: Any) -> Positions:
    if is_sparse(X):
        return np.bincount(X.indices, minlength=X.shape[1])
    return np.asarray(sum(np.count_nonzero(X[rows], axis=0) for rows in _batches(*X.shape)))


def _sparse_columns(X: Any, columns: Positions) -> Any:
    if len(columns) == 0:
        return sparse.csc_array((X.shape[0], 0))
    if is_sparse(X):
        return sparse.csc_array(X if len(columns) == X.shape[1] else X[:, columns])
    parts = [sparse.csr_array(X[rows][:, columns]) for rows in _batches(*X.shape)]
    return sparse.vstack(parts, format="csr").tocsc()


def _sparse_arrays(matrix: Any) -> tuple[NDArray[Any], ...]:
    return matrix.indptr.astype(np.uintp), matrix.indices.astype(np.uint32), matrix.data
