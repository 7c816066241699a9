"""`labellattice audit`."""

from __future__ import annotations

import contextlib
import os
import re
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..._support.errors import InputError
from ..inputs import Inputs, with_input_options
from ..options import Json, Plot
from ..output import print_json, tell

if TYPE_CHECKING:
    from ..._data.dataset import Dataset


@with_input_options
def audit(
    inputs: Inputs,
    groups: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="No value of this column may be in two parts."),
    ] = None,
    ignore: Annotated[
        list[str] | None,
        typer.Option(
            metavar="COLUMN", help="A column whose values may be in two parts. Repeatable."
        ),
    ] = None,
    strict: Annotated[
        bool,
        typer.Option("--strict", help="Exit with status 1 on a leak, drift or a lacking label."),
    ] = False,
    plot: Plot = None,
    json: Json = False,
) -> None:
    """Check the files of a split, such as TRAIN DEV TEST, for leaks, drift and lacking labels.

    Each part is a file of its own: a data.yaml, a list of images or a file with a column of folds
    is not taken apart. Labels are matched by name.
    """
    from ..._io.write_back import check_outputs
    from ...model_selection import audit_split
    from ...model_selection._separate import training_name

    if len(inputs.paths) < 2:
        raise InputError(
            "An audit compares parts. Give a file for each, as in: audit train.csv test.csv."
        )
    paths = dict(zip(_part_names(inputs.paths), inputs.paths, strict=True))
    train = training_name(list(paths))
    reserved = [] if groups is None else [groups]
    first = replace(inputs, files=[paths[train]]).read_stacked(reserved=reserved)
    parts = {
        name: first if name == train else _read_like(first, replace(inputs, files=[path]), reserved)
        for name, path in paths.items()
    }
    are_folds = all(re.fullmatch(r"fold[-_]?[0-9]+", name) for name in parts)
    result = audit_split(
        parts, groups=groups, train=None if are_folds else train, ignore=ignore or ()
    )
    if plot:
        from ..._figures.saving import save

        for data in parts.values():
            check_outputs(data, [plot], label_files=False)
        save(result.plot(), plot)
    if json:
        print_json({"files": inputs.paths, **result._plain()})
    else:
        print(result)
    if len(result.repeats):
        tell("If the values of a column may be in several parts, name it with --ignore.")
    if strict and result.problems:
        raise typer.Exit(1)


def _part_names(paths: list[str]) -> list[str]:
    """What tells the paths apart: "train" and "test" for a/b-train.csv and a/b-test.tsv."""
    from ...model_selection._separate import says_training

    words = [re.split(r"(?<=[-_./\\])", os.path.normpath(path)) for path in paths]
    n_words = min(map(len, words))
    start = next((at for at in range(n_words) if len({own[at] for own in words}) > 1), n_words - 1)
    rests = ["".join(own[start:]) for own in words]
    folders = [Path(rest).parts[0] if Path(rest).parts else "" for rest in rests]
    stems = [folder.partition(".")[0] for folder in folders]
    if sum(map(says_training, rests)) == 1 and not any(map(says_training, stems)):
        stems = rests  # The folders of raw/test.csv and new/train.csv hide which is for training.
    for names in (stems, rests, paths):
        if len(set(names)) == len(paths) and all(name.strip("/\\") for name in names):
            return names
    raise InputError(f"{max(paths, key=paths.count)} is given twice. Give each part once.")


def _read_like(training: Dataset, inputs: Inputs, reserved: list[str]) -> Dataset:
    """A small part may be too small to show which column has the tags, and what separates them."""
    from ..._data.options import MissingColumnError
    from ..._data.tables.splitting import LIST_TEXT
    from ..._io.formats.names import TABLES
    from ..._io.tables.columns import TableLayout

    layout, origin = training._origin.layout, training._origin
    is_alike = origin.format in TABLES and inputs.files[0].endswith(origin.suffix)
    if is_alike and isinstance(layout, TableLayout) and layout.tags and not layout.is_long:
        column, separator = layout.columns[0], layout.tags.separator
        like = replace(
            inputs,
            label_columns=inputs.label_columns or (column if column.isidentifier() else None),
            tag_separator=inputs.tag_separator or (None if separator == LIST_TEXT else separator),
        )
        with contextlib.suppress(MissingColumnError):
            return like.read_stacked(reserved=reserved)
    return inputs.read_stacked(reserved=reserved)
