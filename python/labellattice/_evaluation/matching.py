"""Brings labels, predictions and scores from different sources to the same columns."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import narwhals as nw
import numpy as np

from .. import _core
from .._data.context import Context, Names, context_in
from .._support.errors import InputError
from .._support.wording import count_with_noun, quote_names


def names_not_in(names: Iterable[str], others: Iterable[str]) -> Names:
    dropped = set(others)
    return tuple(name for name in names if name not in dropped)


def join_names(names: Names, others: Names) -> Names:
    """The names of both. If the first are sorted, as tags are, the rest are sorted in."""
    extra = names_not_in(others, names)
    are_numbers = all(name.isdecimal() and len(name) < 20 for name in names + extra)
    in_order = tuple(sorted(names + extra, key=int if are_numbers else str))
    return in_order if names_not_in(in_order, extra) == names else names + extra


def with_labels(labels: Context, names: Names) -> Context:
    """The same rows with exactly these labels. No row has one that `labels` lacks."""
    if labels.label_names == names:
        return labels
    position = {name: at for at, name in enumerate(names)}
    kept = labels.select([name for name in labels.label_names if name in position])
    moved = np.array([position[name] for name in kept.label_names], dtype=np.uint32)
    offsets, columns = kept._cells.csr()
    return Context._from_cells(_core.Context(offsets, moved[columns], len(names)), names)


def names_of_columns(what: str, width: int, labels: Context, training: Context | None) -> Names:
    """The labels that the columns of an array stand for: those of training, or else `labels`."""
    fitting = [each for each in (training, labels) if each and each.n_labels == width]
    named = [each.label_names for each in fitting if each._label_names is not None]
    if len(named) == 2:
        _check_one_order(what, *named)
    if fitting:
        return named[0] if named else fitting[0].label_names
    # Tags that are column numbers need not use every column.
    numbers = tuple(map(str, range(width)))
    if labels._label_names is not None and not names_not_in(labels.label_names, numbers):
        return numbers
    raise InputError(
        f"{what} have {count_with_noun(width, 'column')} for "
        f"{count_with_noun(labels.n_labels, 'label')}: {quote_names(labels.label_names, 4)}. "
        "Give a column for each label in that order, or a table that names its columns."
    )


def _check_one_order(what: str, first: Names, second: Names) -> None:
    """The columns of an array could follow either order of the same labels."""
    if first != second and set(first) == set(second):
        raise InputError(
            f"{what} do not name their columns, and the labels of the data sets are in different "
            "orders. Give a table that names its columns, or put the labels in one order."
        )


def name_by_position(labels: Context, names: Names, training: Context | None = None) -> Context:
    """`labels` with these names, by position, if they have none of their own and as many."""
    is_free = labels._label_names is None and labels.n_labels == len(names)
    if is_free and names_not_in(names, labels.label_names):
        if training is not None:
            _check_one_order("The labels", names, training.label_names)
        return Context._from_cells(labels._cells, names)
    return labels


def match_columns(
    what: str, other: Context, labels: Context, training: Context | None = None
) -> Context:
    """`other`, with names for its columns that compare with those of `labels`."""
    if other._label_names is None:
        names = names_of_columns(what, other.n_labels, labels, training)
        return Context._from_cells(other._cells, names)
    own = name_by_position(labels, other.label_names).label_names
    if own and other.n_labels and set(own).isdisjoint(other.label_names):
        raise InputError(
            f"{what} have {quote_names(other.label_names, 3)}, and the true labels are "
            f"{quote_names(own, 3)}. Give the same labels the same names; for an array, use "
            "Context(array, label_names=names)."
        )
    return other


def are_ids(keys: Sequence[object]) -> bool:
    """Whether these name their rows. 0, 1, 2, … only count them, as pandas does by default."""
    return any(str(key) != str(at) for at, key in enumerate(keys))


def check_row_order(what: str, given: object, labels: object) -> None:
    """Rows go by position, so refuse those whose ids show that they were put in another order."""
    own, wanted = _row_ids(given), _row_ids(labels)
    if own != wanted and are_ids(own) and are_ids(wanted) and sorted(own) == sorted(wanted):
        row = next(at for at, key in enumerate(own) if key != wanted[at])
        raise InputError(
            f'{what} have the rows of the labels in another order: row {row} is "{own[row]}", and '
            f'in the labels "{wanted[row]}". Put them in one order, or give an array.'
        )


def _row_ids(given: object) -> list[str]:
    """The row names of a context, or the index of a pandas table."""
    if (context := context_in(given)) is not None:
        return list(context._row_names or ())
    frame = nw.from_native(given, eager_only=True, allow_series=True, pass_through=True)
    index = nw.maybe_get_index(frame) if isinstance(frame, nw.DataFrame | nw.Series) else None
    return [] if index is None else list(map(str, index))
