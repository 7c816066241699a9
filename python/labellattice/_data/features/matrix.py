"""`Dataset.X`: nominal attributes encoded, and strings, dates and ids left out."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import sparse

from ..._support.options import check_dense_size
from .attributes import Attribute, NumberedAttributes
from .instances import Instances

if TYPE_CHECKING:
    from .columns import Matrix
    from .instances import Csr

_REMEDY = "Remove the columns that you do not need, or read fewer rows."


def _one_hot_codes(attribute: Attribute, instances: Instances) -> range | None:
    """The positions of the nominal values that get a column of `X` each.

    An attribute that is left out has none. `None` stands for one that is used as it is.
    """
    if attribute.is_text or attribute.name == instances.id_column:
        return range(0)
    if attribute.values is None:
        return None
    if len(attribute.values) == 2:
        return range(1) if attribute.yes_position == 0 else None
    return range(len(attribute.values))


def feature_names(instances: Instances) -> tuple[str, ...]:
    """The name of each column of `feature_matrix`."""
    names = []
    for attribute in instances.attributes:
        codes = _one_hot_codes(attribute, instances)
        if attribute.values is None or attribute.yes_position is not None:
            if codes is None or len(codes) > 0:
                names.append(attribute.name)
        else:
            codes = range(1, 2) if codes is None else codes
            names += [f"{attribute.name}={attribute.values[code]}" for code in codes]
    return tuple(names)


def feature_matrix(instances: Instances) -> Matrix | None:
    """The features, in an array of the caller's own."""
    matrix = (
        instances.values
        if isinstance(instances.declared, NumberedAttributes)
        else _encode_nominals(instances)
    )
    if matrix.shape[1] == 0:
        return None
    if instances.is_sparse:
        return matrix.copy() if matrix is instances.values else matrix
    check_dense_size("The features", matrix.shape, 8, _REMEDY)
    return matrix.toarray()


def _encode_nominals(instances: Instances) -> Csr:
    codes = [_one_hot_codes(attribute, instances) for attribute in instances.attributes]
    if all(each is None for each in codes):
        return instances.values
    n_rows = instances.values.shape[0]
    starts = np.cumsum([0, *(1 if each is None else len(each) for each in codes)])
    by_column = instances.values.tocsc()
    unchanged = np.flatnonzero([each is None for each in codes])
    plain = by_column[:, unchanged].tocoo()
    entries: list[tuple[Any, Any, Any]] = [(plain.data, plain.row, starts[unchanged][plain.col])]
    n_entries = 0
    for at, each in enumerate(codes):
        if not each:
            continue
        span = slice(by_column.indptr[at], by_column.indptr[at + 1])
        column = np.zeros(n_rows)
        column[by_column.indices[span]] = by_column.data[span]
        hot, missing = np.flatnonzero(column < len(each)), np.flatnonzero(np.isnan(column))
        n_entries += len(hot) + len(missing) * len(each)
        check_dense_size("The one-hot features", (n_entries,), 24, _REMEDY)
        entries.append((np.ones(len(hot)), hot, starts[at] + column[hot].astype(np.int64)))
        rows, offsets = np.repeat(missing, len(each)), np.tile(np.arange(len(each)), len(missing))
        entries.append((np.full(len(rows), np.nan), rows, starts[at] + offsets))
    data, rows, columns = map(np.concatenate, zip(*entries, strict=True))
    # scikit-learn's trees and SVMs take only 32-bit indices.
    places = (rows.astype(np.int32), columns.astype(np.int32))
    return sparse.csr_array((data, places), shape=(n_rows, int(starts[-1])))
