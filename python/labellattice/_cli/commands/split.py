"""`labellattice split`."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Annotated

import typer

from ..._support.errors import InputError, warn
from ..._support.options import whole_number
from ..._support.wording import count_with_noun, quote_names
from ..destinations import Force, Output, destinations
from ..image_parts import image_files, keeps_image_format
from ..inputs import Inputs, with_input_options
from ..options import Json, Plot, Seed
from ..output import print_json, tell

_USUAL_NAMES = {1: ["sample"], 2: ["train", "test"], 3: ["train", "validation", "test"]}
_YOLO_NAMES = {2: "train,val", 3: "train,val,test"}
_ANY_PART = "train|val|validation|dev|test|(fold|part)[0-9]+(-train|-val)?"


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
    import numpy as np

    from ..._data.context import as_nonempty_context
    from ..._io import write_back
    from ..._io.writing import save as save_files
    from ..._support.atomic import all_or_none
    from ...model_selection import audit_split
    from ...model_selection._likely_groups import warn_of_likely_groups
    from ...model_selection._sizes import fold_sizes, part_sizes
    from ...model_selection._split import assign_rows

    if sizes is not None and folds is not None:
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
    if as_images and data._origin.format == "yolo" and names is None and folds is None:
        names = _YOLO_NAMES.get(len(wanted))
    part_names = _part_names(names, len(plan.counts), are_folds=folds is not None)
    parts = assign_rows(data, plan, groups, seed, balance={name: name for name in balance or []})
    named = dict(zip(part_names, parts, strict=True))
    audit = audit_split(
        data, named, groups=groups, train=None if folds else "auto", ignore=balance or ()
    )
    if groups is None:
        train = None if audit.train is None else part_names.index(audit.train)
        warn_of_likely_groups(data, parts, train=train, balance=balance)

    if as_images:
        files = image_files(data, named, output, plot, are_folds=folds is not None, force=force)
        paths = [file.path for file in files]
    else:
        endings = part_names if column is None else ["folds" if folds else "parts"]
        paths = destinations(data, output, endings, plot, force)
    with all_or_none():
        if plot:
            from ..._figures.saving import save

            save(audit.plot(), plot)
        if as_images:
            for file in files:
                save_files({file.path: file.content()})
        elif column is None:
            for path, rows in zip(paths, parts, strict=True):
                write_back.write_like(data.take(rows), path)
        else:
            numbers = np.full(len(data), -1)
            for number, rows in enumerate(parts):
                numbers[rows] = number
            write_back.write_like(data, paths[0], extra={column: numbers})
    if as_images:
        for file in files:
            tell(f"Wrote {file.summary} to {file.path}.")
        if data._origin.format == "yolo":
            _warn_of_earlier_lists(paths, are_folds=folds is not None)
        elif len(paths) > 1:
            _warn_of_earlier_parts(paths, f"{part_names[0]}-train" if folds else part_names[0])
    elif column is None:
        for path, rows in zip(paths, parts, strict=True):
            tell(f"Wrote {count_with_noun(len(rows), 'row')} to {path}.")
        if len(paths) > 1:
            _warn_of_earlier_parts(paths, part_names[0])
    else:
        written = count_with_noun(len(data), "row")
        tell(f'Wrote {written} to {paths[0]}, with the new column "{column}".')
    if data._counts is not None:
        tell("The split balances the instances of each label, whereas the audit counts rows.")
    if json:
        print_json({"files": list(map(str, paths)), "seed": seed, **audit._plain()})
    else:
        print(audit)


def _warn_of_earlier_parts(paths: list[Path], first_name: str) -> None:
    """A split into fewer parts, or under other names, replaces only some of an earlier one."""
    start, _, end = paths[0].name.rpartition(f"-{first_name}.")
    pattern = rf"{re.escape(start)}-({_ANY_PART})\.{re.escape(end)}"
    _warn_of_others(paths[0].parent, pattern, paths)


def _warn_of_earlier_lists(paths: list[Path], *, are_folds: bool) -> None:
    """The same for YOLO, whose parts are lists of images and whose folds are folders."""
    written = [path.parent for path in paths] if are_folds else paths
    _warn_of_others(written[0].parent, rf"({_ANY_PART})\.txt|fold[0-9]+", written)


def _warn_of_others(folder: Path, pattern: str, written: list[Path]) -> None:
    found = (path for path in folder.glob("*") if re.fullmatch(pattern, path.name))
    if earlier := sorted(set(found) - set(written)):
        warn(
            f"Not of this split, and so likely to share rows with its parts: "
            f"{quote_names(earlier)}. Remove what an earlier split left."
        )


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
