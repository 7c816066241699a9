"""Labels from one column each, in which a cell may be unknown or uncertain."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..._support.errors import InputError
from ..convert.cells import Converted, cells_of
from ..options import MISSING, UNCERTAIN, Options
from .plan import Proposal

Positions: TypeAlias = NDArray[np.integer[Any]]

NO_ROWS = np.empty(0, dtype=np.uint32)
_OTHER_MEANINGS = '(or "present", or "label" for a label of its own)'
SAY_MISSING = Proposal({"missing": "absent"}, _OTHER_MEANINGS)
SAY_UNCERTAIN = Proposal({"uncertain": "absent"}, _OTHER_MEANINGS)


class LabelRows(NamedTuple):
    """The rows in which a label is present, unknown and uncertain."""

    name: str
    present: Positions
    missing: Positions = NO_ROWS
    uncertain: Positions = NO_ROWS


def labels_of(columns: Iterable[LabelRows], n_rows: int, options: Options) -> Converted:
    """With the unknown and uncertain cells read as the options say."""
    extents: dict[str, Positions] = {}
    for name, present, missing, uncertain in columns:
        if not (len(missing) or len(uncertain) or name in extents):
            extents[name] = present
            continue
        meanings = ((missing, options.missing), (uncertain, options.meaning_of_uncertain))
        for label, meaning in ((name, "present"), (f"{name}?", "label")):
            rows = [rows for rows, meant in meanings if meant == meaning and len(rows)]
            if label == name:
                rows.append(present)
            if rows and label in extents:
                raise InputError(f'two labels would be named "{label}". Rename that column.')
            if rows:
                extents[label] = np.concatenate(rows)
    rows_of_all = np.concatenate([NO_ROWS, *extents.values()])
    cells = cells_of(list(map(len, extents.values())), rows_of_all, n_rows).transpose()
    return Converted(cells, tuple(extents))


def labels_of_numbers(
    columns: Iterable[NDArray[Any]], names: Sequence[str], options: Options
) -> Converted:
    """From columns of 0, 1, -1 and NaN, of which there is at least one."""
    found, n_rows = [], 0
    for name, values in zip(names, columns, strict=True):
        n_rows = len(values)
        missing, uncertain = np.flatnonzero(values != values), np.flatnonzero(values == -1)
        others = np.flatnonzero((values == values) & ~np.isin(values, (-1, 0, 1)))
        for rows, meaning, remedy in (
            (others, None, "Correct it"),
            (missing, options.missing, f"Say what that means with {MISSING}"),
            (uncertain, options.meaning_of_uncertain, f"Say what that means with {UNCERTAIN}"),
        ):
            if len(rows) and meaning is None:
                raise InputError(
                    f'row {rows[0] + 1}: label "{name}" holds {values[rows[0]]:g}, but a label is '
                    f"0 or 1. {remedy}."
                )
        found.append(LabelRows(name, np.flatnonzero(values == 1), missing, uncertain))
    return labels_of(found, n_rows, options)
