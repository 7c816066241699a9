"""Features and estimators, as the classifiers and the tests of dependence both handle them."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Mapping
from typing import Any, TypeAlias

import narwhals as nw
import numpy as np
from numpy.typing import NDArray
from sklearn.base import clone
from sklearn.utils import _safe_indexing, check_array

from .errors import InputError, LabelLatticeError
from .forks import check_polars_can_run
from .matrices import is_sparse
from .options import RandomState, resolve_seed

Features: TypeAlias = Any
"""A 2-D array, a CSR matrix, a data frame, or a 1-D array of documents for a pipeline."""


@contextlib.contextmanager
def as_input_error() -> Iterator[None]:
    """Turn the `ValueError` of one of scikit-learn's checks into ours."""
    try:
        yield
    except ValueError as error:
        if isinstance(error, LabelLatticeError):
            raise
        raise InputError(str(error)) from None


def as_frame(X: Features) -> nw.DataFrame[Any] | None:
    frame = nw.from_native(X, eager_only=True, pass_through=True)
    return frame if isinstance(frame, nw.DataFrame) else None


def checked_features(X: Any) -> Features:
    """`X` in a form whose rows can be taken. The base estimator checks the values."""
    if X is None:
        raise InputError("X is None: the data has labels but no features to learn from.")
    if (frame := as_frame(X)) is not None:
        if frame.implementation.is_polars():
            check_polars_can_run()
        if len(frame) == 0:
            raise InputError("X has no rows. Give at least one.")
        return X
    with as_input_error():
        if not is_sparse(X):
            documents = isinstance(X, list | tuple) and X and isinstance(X[0], str | Mapping)
            kind, X = type(X).__name__, np.asarray(X, dtype=object if documents else None)
            if X.ndim == 0:
                raise InputError(
                    f"X is a {kind}. Give an array, a sparse matrix or a data frame, such as the "
                    "X of a Dataset."
                )
            if X.ndim == 1 and len(X) and isinstance(X[0], str | Mapping):
                return X
        return check_array(X, accept_sparse="csr", dtype=None, ensure_all_finite=False)


def take(X: Features, rows: NDArray[np.intp]) -> Features:
    return _safe_indexing(X, rows)


def estimator_seed(random_state: RandomState) -> int | None:
    """A seed of the 32 bits that scikit-learn takes, or `None` to leave estimators as they are."""
    return None if random_state is None else resolve_seed(random_state) % 2**32


def clone_with_seed(estimator: Any, seed: int | None) -> Any:
    """A clone in which every `random_state`, however deep, is `seed`, if there is one."""
    copy = clone(estimator)
    if seed is not None:
        names = [name for name in copy.get_params() if name.split("__")[-1] == "random_state"]
        copy.set_params(**dict.fromkeys(names, seed))
    return copy
