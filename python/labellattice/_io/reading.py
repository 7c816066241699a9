"""`read`."""

from __future__ import annotations

import os
import pkgutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any

from .._data.convert import Frame
from .._data.convert.frames import as_frame, is_frame
from .._data.dataset import Dataset
from .._data.options import FORMAT, Options, checked_options, option_name
from .._support.atomic import PathLike
from .._support.errors import InputError, warn
from .folders import files_under, shards_among
from .formats.detection import format_of, is_coco
from .formats.names import MATRICES, ONLY_READ, TABLES, named_format
from .label_names import with_label_names
from .source import STANDARD_INPUT, FileName, Source, load, prefix_errors_with
from .stacking import common_name, stack

_READERS = {
    "arff": "formats.arff:read_arff",
    "mulan": "formats.arff:read_arff",
    "libsvm": "formats.libsvm:read_libsvm",
    "xc": "formats.libsvm:read_libsvm",
    "fimi": "formats.fimi:read_fimi",
    "spmf": "formats.fimi:read_fimi",
    "cxt": "formats.cxt:read_cxt",
    "npy": "formats.matrices:read_matrix",
    "npz": "formats.matrices:read_matrix",
    "coco": "images.coco:read_coco",
    "yolo": "images.yolo:read_yolo",
}
"""By name, so that each is imported, with the libraries that it needs, only for such a file."""

_IN_MEMORY = "a table in memory"
_ALL_TABLES = (*TABLES, _IN_MEMORY)
_USED_BY = {
    "label_columns": ("arff", "mulan", "npz", *_ALL_TABLES),
    "id_column": ("arff", "mulan", *_ALL_TABLES),
    "tag_separator": _ALL_TABLES,
    "delimiter": ("csv", "tsv"),
    "header": ("csv", "tsv", "xlsx"),
    "sheet": ("xlsx",),
    "missing": ("arff", "mulan", *MATRICES, *_ALL_TABLES),
    "uncertain": ("arff", "mulan", *MATRICES, *_ALL_TABLES),
}
_OWN_FORMS = {
    "indicators": ("arff", "mulan", "cxt", *MATRICES),
    "baskets": ("fimi", "spmf"),
    "counts": (*MATRICES, *ONLY_READ),
}
"""The formats other than tables that have a form."""
_USUAL_SUFFIXES = {
    "libsvm": ".svm",
    "fimi": ".dat",
    "xc": ".txt",
    "spmf": ".txt",
    "fasttext": ".txt",
}


def read(
    path_or_paths: PathLike | Frame | Iterable[PathLike | Frame],
    *,
    label_columns: PathLike | int | Iterable[str | int] | None = None,
    tag_separator: str | None = None,
    id_column: str | Sequence[str] | None = None,
    delimiter: str | None = None,
    format: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    header: bool | None = None,
    form: str | None = None,
    label_names: PathLike | Iterable[object] | None = None,
    missing: str | None = None,
    uncertain: str | None = None,
) -> Dataset:
    """Read a file, a folder or a table, or stack several in order with labels matched by name.

    It reads ARFF (Mulan and MEKA), libsvm, Extreme Classification, FIMI, SPMF, Burmeister .cxt,
    fastText, CSV, TSV, JSON, JSON Lines, Parquet, xlsx, .npy, .npz, COCO and YOLO. A file may be
    compressed with gzip, bzip2, xz or zip. Options are needed only where the data is ambiguous, and
    the error then says which. A result that is doubtful comes with a `LabelLatticeWarning`.

    Where a stacked file lacks a label, so do its rows. A folder's files are taken in natural order,
    without READMEs, licences, .md and .xml files, and names that start with "." or "_".

    Args:
        path_or_paths: A file; a folder of shards or of YOLO's label files; "-" for standard input;
            a pandas, Polars or Arrow table or a Hugging Face `Dataset`; or a list of these.
        label_columns: The label columns, by name or position; one column of tags; a Mulan XML file;
            or a number as in MEKA's `-C`: 3 for the first three columns, -3 for the last three.
            Positions count from 0, and a pandas index is not counted.
        tag_separator: What stands between the tags in a cell.
        id_column: The column of row names, or several that name a row together. With a column of
            tags, lines that share an id are one row (the long form).
        delimiter: What stands between the cells of a CSV file, such as ";", "::", "tab" or
            "space".
        format: "arff", "libsvm", "xc", "fimi", "spmf", "cxt", "fasttext", "csv", "tsv", "jsonl",
            "parquet", "xlsx", "npy", "npz", "coco" or "yolo".
        encoding: The encoding of a text file that is not UTF-8, such as "cp1252".
        sheet: The name of the sheet in a workbook.
        header: Whether a CSV file or sheet has a header, if its content leaves that unclear.
        form: How a table holds its labels: "indicators", "tags", "long", "baskets" (a line of items
            for each row), "slots" (columns of one tag each), "counts" (columns of quantities) or
            "categories" (a label for each value of a column). The last two are never inferred.
        label_names: A list, or a file with one name a line. Integer tags are positions in it.
            Other labels are matched by name, and it gives their order. A name that no row has
            becomes an unused label. A matrix needs a name for each column.
        missing: What an empty, "NA" or "?" label cell means: "absent", "present", or "label",
            which adds a label "NAME?". Without it, such a cell is refused.
        uncertain: What -1 means in label columns that also hold 0: "absent", "present" or
            "label". By default it is read as `missing` says.

    Raises:
        InputError: The data is missing, broken or ambiguous.
        TooLargeError: The data is past a limit.

    Examples:
        >>> import polars as pl
        >>> films = read(pl.DataFrame({"title": ["Amber", "Birch"], "tags": ["sea|sun", "sea"]}))
        >>> films.label_names, films.column("title").to_list()
        (('sea', 'sun'), ['Amber', 'Birch'])
    """
    options = checked_options(
        label_columns=label_columns,
        tag_separator=tag_separator,
        id_column=id_column,
        delimiter=delimiter,
        encoding=encoding,
        sheet=sheet,
        header=header,
        form=form,
        label_names=label_names,
        missing=missing,
        uncertain=uncertain,
    )
    return read_with(path_or_paths, options, format)


def read_with(given: object, options: Options, format: str | None) -> Dataset:
    """`read` with checked options."""
    named = None if format is None else named_format(format)
    parts: list[Dataset] = []
    kinds: set[str] = set()
    for kind, run in groupby(_sources(given, options, format, named), key=lambda pair: pair[1]):
        kinds.add(kind)
        parts += _read_alike([source for source, _ in run], kind, options)
    _warn_of_unused(options, kinds)
    if named and kinds == {_IN_MEMORY}:
        warn(f"{FORMAT} is ignored: {_IN_MEMORY} has no use for it.")
    data = stack(parts)
    if isinstance(given, list | tuple) and len(given) == 1:
        (given,) = given
    if isinstance(given, str | os.PathLike) and os.path.isdir(folder := os.path.expanduser(given)):
        data = data._replace(name=os.path.basename(os.path.abspath(folder)))
        is_long = getattr(data._origin.layout, "is_long", False)
        if is_long and len(set(data.row_names)) < len(data):
            warn(
                f"{folder}: some ids are in several files, and are a row in each. If they are one "
                "row, join the files into one table."
            )
    return data if options.label_names is None else with_label_names(data, options)


def _sources(
    given: object, options: Options, format: str | None, named: str | None
) -> Iterator[tuple[Any, str]]:
    """Each loaded file, YOLO folder or table in memory, with its format."""
    for item in _items(given):
        if not isinstance(item, Path):
            yield item, _IN_MEMORY
            continue
        paths = [item]
        if item is not STANDARD_INPUT and os.path.isdir(item):
            from .images.yolo import is_yolo_folder

            with prefix_errors_with(item):
                paths = files_under(item)
                is_yolo = named == "yolo" or (named is None and is_yolo_folder(paths))
                paths = [] if is_yolo else shards_among(paths)
            if is_yolo:
                yield item, "yolo"
        for path in paths:
            with prefix_errors_with(path):
                source = load(path)
                kind = named or format_of(source, options)
            yield source, "coco" if format == "json" and is_coco(source.data) else kind


def _items(given: object) -> list[Any]:
    """Paths and narwhals frames."""
    kind = type(given).__name__
    if not _is_path(given) and not isinstance(given, list | tuple):
        given = as_frame(given)
    lone = (
        _is_path(given)
        or hasattr(given, "read")
        or hasattr(given, "columns")
        or isinstance(given, Mapping)
    )
    items = list(given) if isinstance(given, Iterable) and not lone else [given]
    items = [_as_path(item) if _is_path(item) else as_frame(item) for item in items]
    if not items or not all(isinstance(item, Path) or is_frame(item) for item in items):
        raise InputError(
            f"Cannot read this {kind}. Give a path, a table or a list of them; for other data in "
            "memory, use Context or Dataset."
        )
    return items


def _is_path(given: object) -> bool:
    return isinstance(given, str | bytes | os.PathLike)


def _as_path(given: Any) -> Path:
    return STANDARD_INPUT if given == "-" else Path(os.path.expanduser(os.fsdecode(given)))


def _read_alike(sources: Sequence[Any], kind: str, options: Options) -> Iterator[Dataset]:
    """Read sources of one format. Tables are stacked before their labels are inferred."""
    if kind in _READERS:
        yield from (_read_one(source, kind, options) for source in sources)
        return
    from .tables.reading import read_frames, read_tables

    if kind == _IN_MEMORY:
        yield from (data._replace(name="data") for data in read_frames(sources, options))
    else:
        yield from (
            _with_origin(data, own, kind) for data, own in read_tables(sources, kind, options)
        )


def _read_one(source: Source | Path, kind: str, options: Options) -> Dataset:
    if isinstance(source, Path):
        from .images.yolo import read_yolo_folder

        with prefix_errors_with(source):
            return _with_origin(read_yolo_folder(source, options), [Source(source, b"")], kind)
    reader = pkgutil.resolve_name(f"{__package__}.{_READERS[kind]}")
    with prefix_errors_with(source.path):
        return _with_origin(reader(source, options), [source], kind)


def _warn_of_unused(options: Options, kinds: set[str]) -> None:
    used_by = _USED_BY | {"form": (*_ALL_TABLES, *_OWN_FORMS.get(str(options.form), ()))}
    for name, formats in used_by.items():
        if getattr(options, name) is not None and kinds.isdisjoint(formats):
            warn(
                f"{option_name(name)} is ignored: {' and '.join(sorted(kinds))} has no use for it."
            )


def _with_origin(data: Dataset, sources: Sequence[Source], kind: str) -> Dataset:
    """Add what all readers have in common: the name, the files and the format."""
    origin = data._origin
    kind = origin.format or ("arff" if kind == "mulan" else kind)
    paths = [source.path for source in sources if source.path is not STANDARD_INPUT]
    origin = replace(
        origin,
        files=tuple(path.absolute() for path in (*paths, *origin.files)),
        format=kind,
        suffix=_suffix_of_parts(sources[0].name, kind, is_piped=not paths),
        notes=tuple(f"{sources[0].path}: {note}." for note in dict.fromkeys(origin.notes)),
    )
    return data._replace(name=common_name([source.name.stem for source in sources]), origin=origin)


def _suffix_of_parts(name: FileName, kind: str, *, is_piped: bool) -> str:
    """The suffix of the files that `split` and `relabel` write row by row."""
    if kind in ONLY_READ:
        return ".csv"
    return _USUAL_SUFFIXES.get(kind, f".{kind}") if is_piped else name.suffix + name.compression
