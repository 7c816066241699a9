"""The `FILE...` argument and the options of `read`, shared by every command that reads."""

from __future__ import annotations

import csv
import functools
import glob
import inspect
import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from .._support.errors import InputError
from .._support.wording import nearest_names
from .output import tell

if TYPE_CHECKING:
    from .._data.dataset import Dataset


def _option(flag: str, metavar: str, help: str) -> Any:
    return typer.Option(flag, metavar=metavar, help=help)


@dataclass(frozen=True)
class Inputs:
    """The files of a command, and how to read them."""

    files: Annotated[
        list[str],
        typer.Argument(
            metavar="FILE...",
            help="Data files or folders, - for standard input, or the name of a public data set.",
        ),
    ]
    label_columns: Annotated[
        str | None,
        _option(
            "--label-columns",
            "COLUMNS",
            "Where the labels are: column names joined by commas, one column of tags, a Mulan "
            "XML file, or a number (3 for the first three columns, -3 for the last three).",
        ),
    ] = None
    tag_separator: Annotated[
        str | None, _option("--tag-separator", "TEXT", "What stands between the tags in a cell.")
    ] = None
    id_column: Annotated[
        str | None, _option("--id-column", "COLUMN", "The column, or columns, that identify a row.")
    ] = None
    delimiter: Annotated[
        str | None, _option("--delimiter", "TEXT", "What stands between the cells of a row.")
    ] = None
    format: Annotated[
        str | None, _option("--format", "NAME", "The format, if the file does not tell.")
    ] = None
    encoding: Annotated[
        str | None, _option("--encoding", "NAME", "The encoding of text that is not UTF-8.")
    ] = None
    sheet: Annotated[str | None, _option("--sheet", "NAME", "The sheet of a workbook.")] = None
    header: Annotated[
        bool | None,
        typer.Option("--header/--no-header", help="Whether a table has a header, if unclear."),
    ] = None
    form: Annotated[
        str | None,
        _option(
            "--form",
            "NAME",
            "How a table holds its labels: indicators, tags, long, baskets, slots, counts or "
            "categories.",
        ),
    ] = None
    label_names: Annotated[
        str | None,
        _option(
            "--label-names",
            "FILE",
            "Names for labels that are integer ids, starting with id 0: a file with one name a "
            "line, or names joined by commas.",
        ),
    ] = None
    missing: Annotated[
        str | None,
        _option(
            "--missing",
            "MEANING",
            "How to read a label cell that is empty, NA or ?: absent, present, or label, which "
            'records it in a new label "NAME?". By default such a cell is an error.',
        ),
    ] = None
    uncertain: Annotated[
        str | None,
        _option(
            "--uncertain",
            "MEANING",
            "How to read -1 in label columns that also hold 0: absent, present or label. By "
            "default it is read as --missing says.",
        ),
    ] = None

    @functools.cached_property
    def paths(self) -> list[str]:
        """The files, with wildcards expanded."""
        return [path for file in self.files for path in _matches(file) or [file]]

    def read_stacked(self, *, reserved: Sequence[str] = ()) -> Dataset:
        """All files as one data set. The `reserved` columns are never inferred to be labels."""
        return self._read(self.paths, reserved)

    def read_each(self) -> list[Dataset]:
        """One data set per file."""
        return [self._read([file], ()) for file in self.paths]

    def _read(self, files: list[str], reserved: Sequence[str]) -> Dataset:
        from .._data.options import checked_options
        from .._io.reading import read_with

        options = checked_options(
            label_columns=parse_label_columns(self.label_columns),
            header=self.header,
            form=self.form,
            label_names=parse_label_names(self.label_names),
            missing=self.missing,
            uncertain=self.uncertain,
            tag_separator=self.tag_separator,
            id_column=self.id_column,
            delimiter=self.delimiter,
            encoding=self.encoding,
            sheet=self.sheet,
        )
        fetched = [public_data_files(file) for file in files]
        paths = [path for file, own in zip(files, fetched, strict=True) for path in own or [file]]
        data = read_with(paths, replace(options, reserved=tuple(reserved)), self.format)
        if len(files) == 1 and fetched[0]:
            data = data._replace(name=files[0].lower())
        for note in data._origin.notes:
            tell(note)
        return data


def _matches(pattern: str) -> list[str]:
    """The files that `*` and `?` stand for. The shells of Windows leave that to the program.

    Typer could do it, but would expand the values of options too.
    """
    path = os.path.expanduser(pattern)
    if not re.search("[*?]", path) or os.path.lexists(path):
        return []
    return sorted(glob.glob(path.replace("[", "[[]")))


def parse_label_columns(text: str | None) -> int | str | list[str] | None:
    if text is not None and re.fullmatch(r"-?[0-9]{1,18}", text):
        return int(text)
    if text is None or "," not in text or text.lower().endswith(".xml"):
        return text
    return _split_names(text)


def parse_label_names(text: str | None) -> str | list[str] | None:
    return text if text is None or "," not in text or os.path.exists(text) else _split_names(text)


def _split_names(text: str) -> list[str]:
    """Quotes, as in CSV, keep a name with a comma whole."""
    return [name for row in csv.reader(text.splitlines()) for name in row if name]


def public_data_files(file: str) -> Sequence[str | Path]:
    """The files of the public data set of this name, unless a file has the name."""
    if not re.fullmatch(r"\w+", file) or (os.path.exists(file) and not os.path.isdir(file)):
        return []
    from ..datasets._catalogue import CATALOGUE
    from ..datasets._fetch import cached_files

    if file.lower() in CATALOGUE:
        return cached_files(file, None, None)
    if os.path.isdir(file):
        return []
    raise InputError(
        f"{file}: there is no such file, and no public data set has that name. "
        + nearest_names(file, CATALOGUE)
    )


def with_input_options(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer the fields of `Inputs` in place of the command's first parameter.

    A command that has a parameter of the same name as a field sees to that field itself.
    """
    _, *own = inspect.signature(command, eval_str=True).parameters.values()
    fields = dict(inspect.signature(Inputs, eval_str=True).parameters)
    for parameter in own:
        fields.pop(parameter.name, None)
    parameters = [p.replace(kind=p.KEYWORD_ONLY) for p in (*own, *fields.values())]

    @functools.wraps(command)
    def wrapper(**arguments: Any) -> None:
        command(Inputs(**{name: arguments.pop(name) for name in fields}), **arguments)

    wrapper.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    wrapper.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return wrapper
