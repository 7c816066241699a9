"""What a file does not hold of the data that was written to it.

The content is read back and compared, so the warnings cannot drift from what the readers do.
"""

from __future__ import annotations

import warnings
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from .._data.context import Context
from .._data.dataset import Dataset
from .._data.features.attributes import NumberedAttributes
from .._support.errors import LabelLatticeError, LabelLatticeWarning
from .._support.wording import quote_names
from .formats.names import TABLES
from .options import ID_COLUMN, LABEL_COLUMNS, TAG_SEPARATOR, Options

_WRONG_LABELS_PENALTY = 100
"""Getting other rows or labels back is worse than any number of lesser losses."""


class _Outcome(NamedTuple):
    """What reading the file back with some options lost. The lowest penalty is the best."""

    penalty: float
    options: Options
    lost: list[str]


def describe_losses(
    data: Dataset, kind: str, read_back: Callable[[Options], Dataset], attempts: Sequence[Options]
) -> list[str]:
    """Sentences on what is lost. `attempts` are options to try, from none to the most exact."""
    outcomes = []
    with warnings.catch_warnings(action="ignore", category=LabelLatticeWarning):
        for options in attempts:
            try:
                back = read_back(options)
                lost = _label_losses(data.context, back.context) + _column_losses(data, back, kind)
            except LabelLatticeError as error:
                outcomes.append(_Outcome(np.inf, options, [f"It cannot be read back: {error}"]))
                continue
            penalty = len(lost)
            if len(back) != len(data) or back.context._n_ones != data.context._n_ones:
                penalty += _WRONG_LABELS_PENALTY
            outcomes.append(_Outcome(penalty, options, lost))
            if not lost:
                break
    best = min(outcomes, key=lambda outcome: outcome.penalty)
    return best.lost + _options_hint(best.options)


def _options_hint(options: Options) -> list[str]:
    given = []
    if isinstance(columns := options.label_columns, int):
        given.append(f"{LABEL_COLUMNS} {columns}")
    elif isinstance(columns, tuple):
        given.append(f"{LABEL_COLUMNS} {quote_names(columns)}")
    for option, value in ((TAG_SEPARATOR, options.tag_separator), (ID_COLUMN, options.id_column)):
        if value is not None:
            given.append(f'{option} "{value}"')
    return [f"To read it back, give {' and '.join(given)}."] if given else []


def _label_losses(labels: Context, back: Context) -> list[str]:
    lost = []
    names, kept = labels.label_names, set(back.label_names)
    counts = labels.label_counts
    if names != back.label_names:
        if changed := [
            n for n, count in zip(names, counts, strict=True) if count and n not in kept
        ]:
            numbered = all(name.isdecimal() for name in kept)
            how = "are numbered from 0" if numbered else "are changed"
            lost.append(f"It does not hold the label names {quote_names(changed)}: they {how}.")
        if back.n_labels < labels.n_labels and not counts.all():
            unused = (name for name, count in zip(names, counts, strict=True) if not count)
            lost.append(f"It does not hold the labels that no row has: {quote_names(unused)}.")
        if not lost:
            same = kept == set(names)
            lost.append(f"It does not hold the {'order' if same else 'names'} of the labels.")
    elif labels._cells != back._cells and labels.n_rows == back.n_rows:
        lost.append("Some rows read back with other labels.")
    if labels.n_rows != back.n_rows:
        lost.append(f"Its {labels.n_rows:,} rows read back as {back.n_rows:,}.")
    elif labels._row_names != back._row_names and labels.row_names != back.row_names:
        lost.append("It does not hold the row names as they are.")
    return lost


def _column_losses(data: Dataset, back: Dataset, kind: str) -> list[str]:
    columns = data._columns
    if columns is None:
        return []
    from .._data.features.instances import Instances

    lost = []
    if data.X is not None and back.X is None and kind not in TABLES:
        lost.append("It does not hold the features.")
    elif not _are_equal(data.X, back.X):
        lost.append("Its features do not read back as they are.")
    numbered = isinstance(columns, Instances) and isinstance(columns.declared, NumberedAttributes)
    if not lost and not numbered and data.feature_names != back.feature_names:
        lost.append("It does not hold the feature names as they are.")
    if kind in ("fimi", "cxt", "libsvm", "xc") and (texts := columns.text_columns()):
        lost.append(f"It does not hold the columns {quote_names(texts)}.")
    has_weights = isinstance(columns, Instances) and columns.weights is not None
    if has_weights and kind not in ("arff", "mulan"):
        lost.append("It does not hold the row weights.")
    if per_line := columns.line_columns():
        lost.append(
            f"It does not hold the columns that differ within a row: {quote_names(per_line)}."
        )
    return lost


def _are_equal(first: Any, second: Any) -> bool:
    from scipy.sparse import csr_array

    if first is None or second is None or first.shape != second.shape:
        return first is second
    first, second = csr_array(first, copy=True), csr_array(second, copy=True)
    for matrix in (first, second):
        matrix.eliminate_zeros()
        matrix.sort_indices()
    if not np.array_equal(first.indptr, second.indptr):
        return False
    if not np.array_equal(first.indices, second.indices):
        return False
    # A workbook has 16 digits, one short of what a float may need.
    return np.allclose(first.data, second.data, rtol=1e-15, atol=0, equal_nan=True)
