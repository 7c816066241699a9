"""The dependence that is left once the features are known."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import StandardScaler
from sklearn.utils import check_array, gen_batches

from .. import _core
from .._data.context import Context, LabelData, as_nonempty_context
from .._support.errors import InputError, TooLargeError, warn
from .._support.estimators import checked_features
from .._support.options import RandomState, resolve_seed, resolve_threads, whole_number
from .._support.progress import ProgressBar
from .._support.wording import count_with_noun
from ._labels import checked_square_shape

_FEW_ROWS = 200
_MANY_FEATURES = 10
# In standard deviations: enough to order equal rows, and too little to reorder others.
_TIE_BREAK = 1e-3


def checked_features_for(X: Any, context: Context) -> Any:
    """`X` in a form whose rows can be taken, if it has one row per row of labels."""
    X = checked_features(X)
    if X.shape[0] != context.n_rows:
        raise InputError(
            f"X has {count_with_noun(X.shape[0], 'row')} and the labels have {context.n_rows:,}. "
            "Give the same rows."
        )
    return X


@contextlib.contextmanager
def explain_bad_features(failure: str) -> Iterator[None]:
    """Turn scikit-learn's refusal of the features into our error."""
    try:
        yield
    except (ValueError, TypeError) as error:
        reason = str(error).partition("\n")[0].rstrip(".:")
        raise InputError(
            f"{failure}: {reason}. Check that X is a 2-D array of finite numbers: encode "
            "categories and impute missing values first."
        ) from error


def mutual_information_given_features(
    X: Any,
    labels: LabelData,
    *,
    n_neighbors: int = 20,
    max_rows: int = 20_000,
    random_state: RandomState = 0,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> NDArray[np.float64]:
    """Estimate I(a; b | X) for every pair of labels, in bits, from nearest neighbours.

    It is near 0 for labels that depend on each other only through the features. With few rows or
    many features the neighbours are not near, and the estimate drifts towards the plain mutual
    information: below 200 rows or above 10 features there is a `LabelLatticeWarning`.

    I(a; b | X) = I(a; b) − h(X) − h(X | a, b) + h(X | a) + h(X | b), where h is differential
    entropy (Read and Pérez-Cruz 2011). We estimate all four entropies in the same Euclidean ball,
    that of a row's nearest rows, so its volume cancels. What remains is the mean over rows of
    ψ(n) − ψ(n_a) − ψ(n_b) + ψ(n_ab). Here ψ is the digamma function, n counts the rows in the ball,
    and the others count those that agree with its centre on a, on b and on both. The estimate is a
    little too high, the more so with few neighbours.

    Args:
        X: Finite numbers, dense or sparse. Each feature is scaled to unit variance.
        labels: Any label data with the same rows.
        n_neighbors: From 1 to 63. More give less noise and bias, but condition less tightly on X.
        max_rows: With more rows than this, average over a sample of so many. Their neighbours
            still come from all rows. Raise it for very rare labels.
        random_state: Seeds that sample, and the choice among equally near rows.
        n_jobs: Threads for the search of neighbours; all cores by default.
        progress: Whether to show a bar. By default one shows on a terminal after a second.

    Returns:
        A symmetric array of labels × labels. Its diagonal estimates each H(a | X). Estimates
        below 0 are raised to 0.

    Examples:
        >>> from labellattice.datasets import make_dependent
        >>> for hidden in (False, True):
        ...     data = make_dependent(5000, 2, conditional_dependence=hidden, random_state=0)
        ...     print(f"{mutual_information_given_features(data.X, data)[0, 1]:.1f}")
        0.0
        0.3
    """
    context = as_nonempty_context(labels)
    shape = checked_square_shape(context, "The mutual information")
    X = checked_features_for(X, context)
    if whole_number(n_neighbors, "n_neighbors", least=1) > _core.measures.MAX_NEIGHBOURS:
        raise TooLargeError(
            f"n_neighbors is {n_neighbors}, and the limit is {_core.measures.MAX_NEIGHBOURS}. "
            "Lower it."
        )
    n_centres = min(whole_number(max_rows, "max_rows", least=1), context.n_rows)
    size = min(n_neighbors + 1, context.n_rows)
    random = np.random.default_rng(resolve_seed(random_state))
    points = _scale_features(X, random)
    _warn_if_unreliable(context, n_features=points.shape[1] - 1)

    centres = random.choice(context.n_rows, n_centres, replace=False)
    search = NearestNeighbors(n_neighbors=size, n_jobs=resolve_threads(n_jobs)).fit(points)
    found = np.empty((n_centres, size), dtype=np.int64)
    with ProgressBar(progress, "Finding neighbours") as bar:
        for batch in gen_batches(n_centres, 1024):
            found[batch] = search.kneighbors(points[centres[batch]], return_distance=False)
            bar(batch.stop, n_centres)
    # A row has to be its own first neighbour, but rounding can put an equal row ahead of it.
    found = np.where(found == centres[:, None], found[:, :1], found)
    found[:, 0] = centres
    return _core.measures.information_near(context._cells, found.ravel(), size).reshape(shape)


def _scale_features(X: Any, random: np.random.Generator) -> Any:
    """X at unit variance, and a faint random feature so that row order breaks no ties."""
    with explain_bad_features("X cannot be used"):
        X = check_array(X, accept_sparse="csr", dtype=np.float64, input_name="X")
    scaled = StandardScaler(with_mean=not sparse.issparse(X)).fit_transform(X)
    parts: list[Any] = [scaled, _TIE_BREAK * random.random((X.shape[0], 1))]
    return sparse.hstack(parts, format="csr") if sparse.issparse(X) else np.hstack(parts)


def _warn_if_unreliable(context: Context, n_features: int) -> None:
    # Constant labels give exactly 0, whatever the neighbours.
    constant = np.isin(context.label_counts, (0, context.n_rows)).all()
    if not constant and (context.n_rows < _FEW_ROWS or n_features > _MANY_FEATURES):
        warn(
            f"X is {context.n_rows:,} × {n_features:,}, and dependence given the features is "
            f"unreliable below {_FEW_ROWS} rows or above {_MANY_FEATURES} features. Use more rows "
            "or fewer features, or check it against performance_difference."
        )
