"""A logistic model of each label, given the other labels of its row."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import logit

from .._data.context import Context
from .._logistic.solver import solve

# The models have at most this many weights in all: every pair of 4,000 labels.
MAX_WEIGHTS = 16_000_000
# A closer fit takes longer, and ranks the rows no better.
_TOLERANCE = 0.1


def prior_log_odds(labels: Context) -> NDArray[np.float64]:
    """The log-odds of each label's share of the rows, smoothed so that they are finite."""
    return np.asarray(logit((labels.label_counts + 0.5) / (labels.n_rows + 1)))


class LabelModels:
    """The models of all labels. Past `MAX_WEIGHTS` they see only the commonest labels."""

    def __init__(self, labels: Context, n_jobs: int | None) -> None:
        n_labels = labels.n_labels
        seen = np.sort(np.argsort(-labels.label_counts, kind="stable")[: MAX_WEIGHTS // n_labels])
        sets, counts, _ = labels._labelsets()
        solution = solve(
            sparse.csr_array((sets.n_rows, 0)),
            sets,
            counts.astype(np.float64),
            _others_among(seen, n_labels),
            feature_names=None,
            C=1.0,
            class_weight=None,
            tol=_TOLERANCE,
            max_iter=1000,
            n_jobs=n_jobs,
            progress=False,
        )
        # The last row stays 0, and serves every label that is not seen.
        self._weights = np.zeros((len(seen) + 1, n_labels), dtype=np.float32)
        self._weights[:-1] = solution.links.astype(np.float32)[:, seen].toarray().T
        self._weights_row = np.full(n_labels, len(seen))
        self._weights_row[seen] = np.arange(len(seen))
        # A label that never varied here may well do so in the rows that were held out.
        has_varied = np.isfinite(solution.intercepts)
        intercepts = np.where(has_varied, solution.intercepts, prior_log_odds(labels))
        self._intercepts = intercepts.astype(np.float32)

    def log_odds(self, rows: Any) -> NDArray[np.float32]:
        """For a CSR array of rows × labels, the log-odds of each cell given the rest of its row."""
        entries = (np.ones(rows.nnz, np.float32), self._weights_row[rows.indices], rows.indptr)
        inputs = sparse.csr_array(entries, shape=(rows.shape[0], len(self._weights)))
        return np.asarray(inputs @ self._weights + self._intercepts)

    def weights_of(self, labels: NDArray[np.int64]) -> NDArray[np.float32]:
        """For each of `labels`, what it adds to the log-odds of every label."""
        return self._weights.take(self._weights_row[labels], axis=0)


def _others_among(seen: NDArray[np.int64], n_labels: int) -> Context:
    """A row for each label, with all of `seen` but itself."""
    is_other = seen != np.arange(n_labels)[:, None]
    columns = np.broadcast_to(seen.astype(np.int32), is_other.shape)[is_other]
    offsets = np.concatenate([[0], np.cumsum(is_other.sum(axis=1))])
    entries = (np.ones(len(columns), dtype=np.int8), columns, offsets)
    return Context(sparse.csr_array(entries, shape=(n_labels, n_labels)))
