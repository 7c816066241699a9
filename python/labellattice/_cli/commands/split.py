"""`labellattice split`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..._support.errors import InputError, warn
from ..._support.options import whole_number
from ..._support.wording import count_with_noun
from ..destinations import Force, Output, OutputFile, destinations
from ..earlier_splits import warn_of_earlier_lists, warn_of_earlier_parts
from ..image_parts import image_files, keeps_image_format
from ..inputs import Inputs, with_input_options
from ..options import Json, Plot, Seed
from ..output import print_json, tell

if TYPE_CHECKING:
    from ..._data.dataset import Dataset
    from ...model_selection import SplitAudit
    from ...model_selection._rows import Rows

_USUAL_NAMES = {1: ["sample"], 2: ["train", "test"], 3: ["train", "validation", "test"]}
_YOLO_NAMES = {2: "train,val", 3: "train,val,test"}


@with_input_options
def split(
    inputs: Inputs,
    sizes: Annotated[
        str | None,
        typer.Option(
            metavar="LIST",
            help="A share or a number of rows for each part, as in 70%,15%,15% or 1000,200. "
            "The default is 80%,20%.",
        ),
    ] = None,
    folds: Annotated[
        int | None,
        typer.Option(
            metavar="K",
            help="Make K equal folds: a new column, or for COCO and YOLO a pair of parts for each.",
        ),
    ] = None,
    groups: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="Rows with one value in this column stay together."),
    ] = None,
    balance: Annotated[
        list[str] | None,
        typer.Option(
            metavar="COLUMN", help="Balance this column too, numbers by their deciles. Repeatable."
        ),
    ] = None,
    names: Annotated[
        str | None,
        typer.Option(metavar="LIST", help="The parts' names in file names, as in train,dev,test."),
    ] = None,
    column: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="Write one file with each row's part, from 0, in this new column. With --folds "
            'it is "fold", unless --names asks for files or the format has no columns. Rows that '
            "are left out get -1.",
        ),
    ] = None,
    output: Output = None,
    force: Force = False,
    seed: Seed = 0,
    plot: Plot = None,
    json: Json = False,
) -> None:
    """Split the rows into balanced parts or folds, write them, and print their audit."""
    from ..._data.context import as_nonempty_context
    from ..._io import write_back
    from ...model_selection import audit_split
    from ...model_selection._likely_groups import warn_of_likely_groups
    from ...model_selection._sizes import fold_sizes, part_sizes
    from ...model_selection._split import assign_rows

    are_folds = folds is not None
    if sizes is not None and are_folds:
        raise InputError("Both --sizes and --folds are given. Choose one.")
    wanted = [
        _parse_size(text.strip()) for text in ("80%,20%" if sizes is None else sizes).split(",")
    ]
    data = inputs.read_stacked(reserved=[*([] if groups is None else [groups]), *(balance or [])])
    as_images = column is None and keeps_image_format(data, output)
    as_nonempty_context(data)
    if folds is None:
        plan = part_sizes(wanted, len(data))
        if len(wanted) > 1 and sum(wanted) == 100 and len(data) > 100:
            warn("--sizes counts rows, so only 100 are used. For shares, write 80%,20%.")
    else:
        plan = fold_sizes(whole_number(folds, "--folds", least=2), len(data))
        if column is None and names is None and not as_images and write_back.has_columns(data):
            column = "fold"
    if as_images and data._origin.format == "yolo" and names is None and not are_folds:
        names = _YOLO_NAMES.get(len(wanted))
    part_names = _part_names(names, len(plan.counts), are_folds=are_folds)
    parts = assign_rows(data, plan, groups, seed, balance={name: name for name in balance or []})
    named = dict(zip(part_names, parts, strict=True))
    audit = audit_split(
        data, named, groups=groups, train=None if are_folds else "auto", ignore=balance or ()
    )
    if groups is None:
        train = None if audit.train is None else part_names.index(audit.train)
        warn_of_likely_groups(data, parts, train=train, balance=balance)

    if as_images:
        files = image_files(data, named, output, plot, are_folds=are_folds, force=force)
    elif column is None:
        files = _part_files(data, parts, destinations(data, output, part_names, plot, force))
    else:
        (path,) = destinations(data, output, ["folds" if are_folds else "parts"], plot, force)
        files = [_file_with_column(data, parts, column, path)]
    _write(files, audit, plot)
    paths = [file.path for file in files]
    if as_images and data._origin.format == "yolo":
        warn_of_earlier_lists(paths, are_folds=are_folds)
    elif len(paths) > 1:
        warn_of_earlier_parts(paths, part_names[0] + ("-train" if as_images and are_folds else ""))
    if data._counts is not None:
        tell("The split balances the instances of each label, whereas the audit counts rows.")
    if json:
        print_json({"files": list(map(str, paths)), "seed": seed, **audit._plain()})
    else:
        print(audit)


def _part_files(data: Dataset, parts: Sequence[Rows], paths: Sequence[Path]) -> list[OutputFile]:
    from ..._io.write_back import write_like

    def part_file(rows: Rows, path: Path) -> OutputFile:
        message = f"Wrote {count_with_noun(len(rows), 'row')} to {path}."
        return OutputFile(path, lambda: write_like(data.take(rows), path), message)

    return [part_file(rows, path) for rows, path in zip(parts, paths, strict=True)]


def _file_with_column(data: Dataset, parts: Sequence[Rows], column: str, path: Path) -> OutputFile:
    """All rows, with the number of each one's part in a new column."""
    import numpy as np

    from ..._io.write_back import write_like

    numbers = np.full(len(data), -1)
    for number, rows in enumerate(parts):
        numbers[rows] = number
    written = count_with_noun(len(data), "row")
    message = f'Wrote {written} to {path}, with the new column "{column}".'
    return OutputFile(path, lambda: write_like(data, path, extra={column: numbers}), message)


def _write(files: Sequence[OutputFile], audit: SplitAudit, plot: Path | None) -> None:
    """Write all the files and the plot, or none, and say what was written."""
    from ..._support.atomic import all_or_none

    with all_or_none():
        if plot:
            from ..._figures.saving import save

            save(audit.plot(), plot)
        for file in files:
            file.write()
    for file in files:
        tell(file.message)


def _parse_size(text: str) -> int | float:
    if re.fullmatch(r"[0-9]{1,30}", text):
        return int(text)
    if re.fullmatch(r"([0-9]+\.?[0-9]*|\.[0-9]+)%?", text):
        return float(text.replace("%", "e-2"))
    raise InputError(
        f'--sizes has "{text}". Give shares or numbers of rows, such as 80%,20% or 1000,200.'
    )


def _part_names(text: str | None, n_parts: int, *, are_folds: bool) -> list[str]:
    if text is None:
        numbered = [f"{'fold' if are_folds else 'part'}{number}" for number in range(n_parts)]
        return numbered if are_folds else _USUAL_NAMES.get(n_parts, numbered)
    names = [name.strip() for name in text.split(",")]
    distinct = {name.casefold() for name in names if re.fullmatch(r"[\w.-]+", name)}
    if len(names) != n_parts or len(distinct) != n_parts:
        raise InputError(
            f'--names is "{text}". Give {n_parts} different names of letters, digits, "-" and "_", '
            "joined by commas."
        )
    return names
