"""The checks before and after a fit of `Logistic`: its features, and its convergence."""

from __future__ import annotations

from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_array

from .._logistic.solver import Solution
from .._support.errors import InputError, LabelLatticeWarning, warn
from .._support.estimators import Features, as_frame, as_input_error
from .._support.matrices import is_sparse
from .._support.wording import quote_names
from ._data import is_number_type

# The squares of larger features, and their sums, could overflow.
MAX_FEATURE = 1e100


class NotConvergedWarning(LabelLatticeWarning, ConvergenceWarning):  # type: ignore[misc]
    """A filter for either of its bases catches it."""


def numeric_features(X: Features) -> Any:
    """`X` as an array or a CSR matrix of finite floats."""
    if X.shape[1:] == ():
        raise InputError(
            "X holds documents, and Logistic takes numbers. "
            "Put a vectorizer before it, as in make_pipeline(TfidfVectorizer(), Logistic())."
        )
    frame = as_frame(X)
    try:
        X = check_array(
            X, accept_sparse="csr", dtype=[np.float64, np.float32], ensure_all_finite=False
        )
    except (ValueError, TypeError) as error:
        types = {} if frame is None else frame.schema
        if others := [str(name) for name, kind in types.items() if not is_number_type(kind)]:
            raise InputError(
                f"X has columns that are not numbers: {quote_names(others)}. Drop them, or encode "
                "them with a ColumnTransformer."
            ) from None
        with as_input_error():
            raise error
    values = X.data if is_sparse(X) else X
    extremes = np.array([values.min(initial=0), values.max(initial=0)], dtype=np.float64)
    if (np.abs(extremes) <= MAX_FEATURE).all():
        return X
    at = int(np.argmin(np.abs(values) <= np.float64(MAX_FEATURE)))
    row, column = divmod(at, X.shape[1])
    if is_sparse(X):
        row, column = int(np.searchsorted(X.indptr, at, side="right")) - 1, int(X.indices[at])
    place = f"in row {row}, column {column if frame is None else frame.columns[column]!r}"
    if np.isnan(values.flat[at]):
        raise InputError(f"X has NaN {place}. Fill the missing values, as SimpleImputer does.")
    raise InputError(f"X has {values.flat[at]:g} {place}. Give numbers within ±{MAX_FEATURE:g}.")


def warn_if_unconverged(solution: Solution, names: tuple[str, ...], max_iter: int) -> None:
    if solution.converged.all():
        return
    unconverged = [names[at] for at in np.flatnonzero(~solution.converged)]
    which = f" for {len(unconverged):,} of {len(names):,} labels: {quote_names(unconverged)}"
    warn(
        f"Logistic did not converge in {max_iter:,} iterations"
        f"{which if len(names) > 1 else ''}. Raise max_iter, or lower C.",
        NotConvergedWarning,
    )
