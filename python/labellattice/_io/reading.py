"""`read`."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any

from .._data.dataset import Dataset
from .._support.atomic import PathLike
from .._support.errors import InputError, warn
from .formats.arff import read_arff
from .formats.cxt import read_cxt
from .formats.libsvm import read_fimi, read_libsvm
from .formats.names import TABLES, format_of, named_format
from .options import Options, checked_options
from .source import Source, load, prefix_errors_with, split_name
from .stacking import common_name, stack

_READERS = {
    "arff": read_arff,
    "mulan": read_arff,
    "libsvm": read_libsvm,
    "xc": read_libsvm,
    "fimi": read_fimi,
    "cxt": read_cxt,
}
_USED_BY = {
    "label_columns": ("arff", "mulan", *TABLES),
    "id_column": ("arff", "mulan", *TABLES),
    "tag_separator": TABLES,
    "delimiter": ("csv", "tsv"),
    "header": ("csv", "tsv", "xlsx"),
    "sheet": ("xlsx",),
}


def read(
    path_or_paths: PathLike | Iterable[PathLike],
    *,
    label_columns: PathLike | int | Iterable[str | int] | None = None,
    tag_separator: str | None = None,
    id_column: str | None = None,
    delimiter: str | None = None,
    format: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    header: bool | None = None,
) -> Dataset:
    """Read a data file, or stack several in order with their labels matched by name.

    It reads ARFF (Mulan and MEKA), libsvm, Extreme Classification, FIMI, Burmeister .cxt, CSV, TSV,
    JSON Lines, Parquet and xlsx. Text may be compressed with gzip, bzip2 or xz. Options are needed
    only where a file is ambiguous, and the error then says which.

    Args:
        path_or_paths: The file or files.
        label_columns: The 0/1 columns, by name or position; one column of tags; a Mulan XML file;
            or a number as in MEKA's `-C`: 3 for the first three columns, -3 for the last three.
        tag_separator: What stands between the tags in a cell.
        id_column: The column of row names. With a column of tags, rows that share an id are one
            row (the long form).
        delimiter: The character between the cells of a CSV file.
        format: "arff", "libsvm", "xc", "fimi", "cxt", "csv", "tsv", "jsonl", "parquet" or "xlsx".
        encoding: The encoding of a text file that is not UTF-8, such as "cp1252".
        sheet: The name of the sheet in a workbook.
        header: Whether a CSV file or sheet has a header, where that is not plain.

    Raises:
        InputError: The file is missing, broken or ambiguous.
        TooLargeError: The file is past a limit.

    Examples:
        >>> import pathlib, tempfile
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     path = pathlib.Path(folder, "baskets.dat")
        ...     _ = path.write_text("1 2\\n2 10\\n")
        ...     read(path).label_names
        ('1', '2', '10')
    """
    options = checked_options(
        label_columns,
        header,
        tag_separator=tag_separator,
        id_column=id_column,
        delimiter=delimiter,
        encoding=encoding,
        sheet=sheet,
    )
    return read_files(path_or_paths, options, format)


def read_files(paths: object, options: Options, format: str | None) -> Dataset:
    """`read` with checked options."""
    named = None if format is None else named_format(format)
    sources = []
    for path in _paths(paths):
        with prefix_errors_with(path):
            source = load(path)
            sources.append((source, named or format_of(source, options.encoding)))
    _warn_of_unused(options, {kind for _, kind in sources})
    return read_sources(sources, options)


def read_sources(sources: Sequence[tuple[Source, str]], options: Options) -> Dataset:
    """The data of loaded files, each with its format."""
    parts: list[Dataset] = []
    for kind, run in groupby(sources, key=lambda pair: pair[1]):
        files = [source for source, _ in run]
        if kind in TABLES:
            parts += _read_tables(files, kind, options)
            continue
        for source in files:
            with prefix_errors_with(source.path):
                parts.append(_with_origin(_READERS[kind](source, options), [source.path], kind))
    return stack(parts)


def _read_tables(sources: Sequence[Source], kind: str, options: Options) -> Iterator[Dataset]:
    """Read tables of one format. They are stacked before their labels are inferred.

    Parquet files in which the same ids stand for different class names are kept apart.
    """
    from .tables.reading import dataset_of, read_table

    tables = []
    for source in sources:
        with prefix_errors_with(source.path):
            tables.append(read_table(source, options, kind))
    for _, run in groupby(tables, key=lambda table: table.style.classes):
        alike = list(run)
        paths = [table.parts[0].path for table in alike]
        with prefix_errors_with(paths[0]):
            data = dataset_of(alike, options)
        yield _with_origin(data, paths, kind)


def _paths(given: object) -> list[Path]:
    lone = isinstance(given, str | bytes | os.PathLike) or hasattr(given, "read")
    paths: list[Any] = list(given) if isinstance(given, Iterable) and not lone else [given]
    if not paths or not all(isinstance(path, str | bytes | os.PathLike) for path in paths):
        raise InputError(
            f"Cannot read {given!r:.80}. Give a path or a list of paths; for data in memory, use "
            "Context or Dataset."
        )
    return [Path(os.path.expanduser(os.fsdecode(path))) for path in paths]


def _warn_of_unused(options: Options, kinds: set[str]) -> None:
    for name, formats in _USED_BY.items():
        if getattr(options, name) is not None and kinds.isdisjoint(formats):
            flag = name.replace("_", "-")
            warn(f"{name} (--{flag}) is ignored: {' and '.join(sorted(kinds))} has no use for it.")


def _with_origin(data: Dataset, paths: Sequence[Path], kind: str) -> Dataset:
    """Add what all readers have in common: the name, the files and the format."""
    origin, file_name = data._origin, split_name(paths[0])
    origin = replace(
        origin,
        files=tuple(path.absolute() for path in (*paths, *origin.files)),
        format=origin.format or ("arff" if kind == "mulan" else kind),
        suffix=file_name.suffix + file_name.compression,
        notes=tuple(f"{paths[0]}: {note}." for note in dict.fromkeys(origin.notes)),
    )
    return data._replace(name=common_name([split_name(path).stem for path in paths]), origin=origin)
