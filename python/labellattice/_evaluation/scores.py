"""Checks a model's scores, and matches their columns to the labels."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import narwhals as nw
import numpy as np
from numpy.typing import NDArray

from .._data.context import Context, LabelData, Names, as_context
from .._support.errors import InputError, warn
from .._support.forks import check_polars_can_run
from .._support.options import check_dense_size
from .._support.wording import count_with_noun, nearest_names, quote_names
from .matching import join_names, name_by_position, names_not_in, names_of_columns, with_labels

_ACCEPTED = "Give an array of rows × labels, or a table with a column for each label."
# Sums and means in single precision can pass 1 by this much.
_ROUNDING = 1e-6


@dataclass(frozen=True)
class Scores:
    """Numbers, rows × labels, with the names of their columns if they came in a table."""

    values: NDArray[np.float64]
    names: Names | None = None

    def as_probabilities(self, name_row: Callable[[int], str] = "row {}".format) -> Scores:
        """These scores, if they are a matrix of numbers from 0 to 1."""
        values = self.values
        if values.ndim != 2 or 0 in values.shape:
            raise InputError(f"The scores have the shape {values.shape}. {_ACCEPTED}")
        if values.min() >= 0 and values.max() <= 1:
            return self
        is_bad = ~((values >= -_ROUNDING) & (values <= 1 + _ROUNDING))
        if not is_bad.any():
            return replace(self, values=values.clip(0, 1))
        row, column = divmod(int(is_bad.argmax()), values.shape[1])
        name = column if self.names is None else f'"{self.names[column]}"'
        place = f"The score in {name_row(row)}, column {name},"
        if np.isnan(values[row, column]):
            raise InputError(
                f"{place} is missing or NaN. Give a probability in every cell, and 0 where the "
                "model has none."
            )
        raise InputError(
            f"{place} is {values[row, column]:g}, and scores must be probabilities from 0 to 1. "
            "Turn logits or margins into them with the sigmoid, scipy.special.expit(scores), and "
            "drop any column that is not a label's."
        )

    def in_order(self, label_names: Names) -> NDArray[np.float64]:
        """The columns of exactly these labels."""
        names = self._names_for(label_names)
        if names is None and self.values.shape[1] != len(label_names):
            raise InputError(
                f"The scores have {count_with_noun(self.values.shape[1], 'column')} for "
                f"{count_with_noun(len(label_names), 'label')}: {quote_names(label_names, 4)}. "
                "Give a column for each label."
            )
        if names is None or names == label_names:
            return self.values
        _check_none_missing(names, label_names)
        _check_no_extra(names_not_in(names, label_names))
        column = {name: at for at, name in enumerate(names)}
        return self.values[:, [column[name] for name in label_names]]

    def align_with(self, given: LabelData, training: Context | None) -> tuple[Scores, Context]:
        """The scores and the labels of their rows, with the same named columns."""
        labels = as_context(given)
        self._check_rows(labels)
        names = self._names_for(labels.label_names)
        if names is None and labels._label_names is None and self.names is not None:
            names = None if _are_numbered(self.names) else self.names
        is_array = names is None
        names = names or names_of_columns("The scores", self.values.shape[1], labels, training)
        labels = name_by_position(labels, names, training)
        _check_none_missing(names, labels.label_names)
        # Tags cannot name a label that none of their rows has, but a table of 0 and 1 would.
        trained = training.label_names if training else ()
        if unknown := names_not_in(names, labels.label_names + trained):
            is_table = getattr(given, "shape", None) == (labels.n_rows, labels.n_labels)
            _check_no_extra(unknown if is_table else ())
            warn(
                f"No row has the labels {quote_names(unknown)}, for which there are scores. "
                "If those columns are not labels, drop them."
            )
        # An array keeps its order, which the model's later arrays will have too.
        order = names if is_array else join_names(labels.label_names, names)
        return Scores(Scores(self.values, names).in_order(order), order), with_labels(labels, order)

    def names_in_other_order(self, label_names: Names) -> bool:
        """Whether the columns are matched to these labels by name, and have to be moved."""
        return self._names_for(label_names) not in (None, label_names)

    def are_by_position(self, label_names: Names) -> bool:
        """Whether only their positions tell which of these labels the columns stand for."""
        return self._names_for(label_names) is None

    def _names_for(self, label_names: Names) -> Names | None:
        """The names to match by. Numbers in their place match by position, unless all are found."""
        if self.names is None:
            return None
        is_numbered = _are_numbered(self.names) or _are_numbered(label_names)
        return None if is_numbered and names_not_in(label_names, self.names) else self.names

    def _check_rows(self, labels: Context) -> None:
        if len(self.values) != labels.n_rows:
            is_transposed = self.values.shape == (labels.n_labels, labels.n_rows)
            raise InputError(
                f"The scores have {count_with_noun(len(self.values), 'row')}, and the labels have "
                f"{labels.n_rows:,}. "
                + ("Transpose the scores." if is_transposed else "Give both the same rows.")
            )


def checked_scores(given: Any) -> Scores:
    """Probabilities from an array, a sparse matrix or a table."""
    return given if isinstance(given, Scores) else _numbers(given).as_probabilities()


def positive_columns(given: Any) -> Any:
    """Rows × labels from the list of scikit-learn's forests, with rows × classes for each label."""
    if not isinstance(given, list) or not given or getattr(given[0], "ndim", 0) != 2:
        return given
    shapes = (len(given[0]), 1), (len(given[0]), 2)
    if any(np.shape(each) not in shapes for each in given):
        return given
    # A label that never varied has one column, and it is nearly always that of class 0.
    return np.column_stack([each[:, 1:].sum(axis=1) for each in given])


def _numbers(given: Any) -> Scores:
    frame = nw.from_native(given, eager_only=True, pass_through=True)
    if isinstance(frame, nw.DataFrame):
        return _table_numbers(frame)
    if hasattr(given, "toarray"):
        check_dense_size("The scores", given.shape, 8, "Give fewer rows at a time.")
        return Scores(given.toarray().astype(np.float64))
    if isinstance(given, np.ma.MaskedArray):
        given = np.where(given.mask, np.nan, given.data)
    try:
        return Scores(np.asarray(positive_columns(given), dtype=np.float64))
    except (TypeError, ValueError, RuntimeError) as error:
        raise InputError(f"The scores are no matrix of numbers: {error}. {_ACCEPTED}") from None


def _table_numbers(frame: nw.DataFrame[Any]) -> Scores:
    if frame.implementation.is_polars():
        check_polars_can_run()
    values = np.empty(frame.shape, order="F")
    for at, column in enumerate(frame.iter_columns()):
        if not column.dtype.is_numeric() and column.dtype != nw.Boolean:
            raise InputError(
                f'Column "{column.name}" of the scores holds {column.dtype}, not numbers. Give '
                "only a column of probabilities for each label."
            )
        values[:, at] = column.cast(nw.Float64).to_numpy()
    return Scores(values, tuple(map(str, frame.columns)))


def _are_numbered(names: Names) -> bool:
    """Whether the names are those that pandas or Polars gives to the columns of an array."""
    return all(name.removeprefix("column_") == str(at) for at, name in enumerate(names))


def _check_none_missing(names: Names, label_names: Names) -> None:
    if missing := names_not_in(label_names, names):
        spare = names_not_in(names, label_names)
        raise InputError(
            f"The scores have no column for {quote_names(missing)}. "
            + (f"{nearest_names(missing[0], spare)} " if spare else "")
            + "Name each column as its label, and give 0 to a label that the model lacks."
        )


def _check_no_extra(extra: Names) -> None:
    if extra:
        raise InputError(
            f"The scores have columns that are not labels: {quote_names(extra)}. Drop them."
        )
