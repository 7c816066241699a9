"""Burmeister's .cxt: sizes, object names, attribute names, and a grid of crosses."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np

from ..._data.context import Context
from ..._data.convert.cells import cells_of
from ..._data.dataset import Dataset, Origin
from ..._data.options import FORMAT, Options
from ..._support.errors import InputError
from ..source import Source


def read_cxt(source: Source, options: Options) -> Dataset:
    """Read a .cxt file. Its sizes are checked against its lines before anything is allocated."""
    text = source.text(options.encoding).replace("\r\n", "\n").replace("\r", "\n")
    lines = [line.strip(" \t") for line in text.split("\n")]
    filled = [at for at, line in enumerate(lines) if line]
    if not filled or lines[filled[0]] != "B":
        raise InputError(
            f'line 1: a .cxt file starts with "B". If this is another format, give {FORMAT}.'
        )
    n_rows, n_labels, body = _sizes_and_body(lines, filled[1:])
    names = [lines[at] for at in body[: n_rows + n_labels]]
    first: dict[str, int] = {}
    for name, at in zip(names[n_rows:], body[n_rows:], strict=False):
        if first.setdefault(name, at) != at:
            raise InputError(
                f'line {at + 1}: attribute "{name}" is on line {first[name] + 1} too. Rename one.'
            )
    grid = body[n_rows + n_labels :]
    grid_lines = [lines[at] for at in grid]
    joined = "".join(grid_lines).encode(errors="replace")
    if set(map(len, grid_lines)) - {n_labels} or joined.translate(None, b"Xx."):
        at = next(at for at in grid if len(lines[at]) != n_labels or lines[at].strip("Xx."))
        raise InputError(
            f'line {at + 1}: the row "{lines[at]:.60}" is not {n_labels:,} marks. Write "X" '
            'or "." for each attribute.'
        )
    marks = np.frombuffer(joined, dtype=np.uint8)
    rows, labels = np.divmod(np.flatnonzero(marks != ord(".")), max(n_labels, 1))
    cells = cells_of(np.bincount(rows, minlength=n_rows), labels, n_labels)
    context = Context._from_cells(cells, tuple(names[n_rows:]), tuple(names[:n_rows]))
    return Dataset._from_parts("", context, Origin())


def _sizes_and_body(lines: Sequence[str], filled: list[int]) -> tuple[int, int, list[int]]:
    """The sizes, and the lines of the names and the grid.

    The context's name and the comment are optional, and a name may be a number. So the sizes are
    sought with and without a name above them, and are taken where they account for all the lines.
    """
    fault = None
    for skipped in (0, 1):
        at, body = filled[skipped : skipped + 2], filled[skipped + 2 :]
        if len(at) < 2 or not all(re.fullmatch("[0-9]{1,18}", lines[each]) for each in at):
            continue
        n_rows, n_labels = (int(lines[each]) for each in at)
        needed = n_rows + n_labels + (n_rows if n_labels else 0)
        # A comment stands where the empty line would.
        if (
            len(body) == needed + 1
            and body[0] == at[1] + 1
            and _has_comment_line(lines, body, n_rows)
        ):
            body = body[1:]
        if len(body) == needed:
            return n_rows, n_labels, body
        fault = fault or InputError(
            f"line {at[0] + 1}: {n_rows:,} objects and {n_labels:,} attributes need {needed:,} "
            f"lines of names and marks, but {len(body):,} follow. Correct the sizes, or get the "
            "whole file."
        )
    raise fault or InputError(
        "line 3: the numbers of objects and attributes are missing. Give each a line of its own."
    )


def _has_comment_line(lines: Sequence[str], body: Sequence[int], n_rows: int) -> bool:
    """Whether the one line too many is a comment, and not a surplus row of the grid."""
    spare = lines[body[-n_rows - 1]]
    return bool(n_rows == 0 or spare.strip("Xx.") or len(spare) != len(lines[body[-1]]))
