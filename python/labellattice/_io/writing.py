"""`write`."""

from __future__ import annotations

import importlib
import os
from collections.abc import Mapping
from pathlib import Path

from .._data.context import Context, LabelData
from .._data.dataset import Dataset
from .._support.atomic import PathLike, all_or_none, atomic_write
from .._support.errors import InputError, warn
from .._support.options import one_of
from .._support.wording import quote_names
from .formats.arff import read_arff
from .formats.line_writing import cxt_of, fimi_of, libsvm_of
from .formats.mulan import label_file_beside, label_file_content, sidecar_of
from .formats.names import FORMATS, TABLES, format_to_write, named_format
from .losses import arff_losses, line_losses
from .options import FORMAT, Options
from .source import COMPRESSIONS, Source, prefix_errors_with, split_name


def write(
    data: LabelData, path: PathLike, *, format: str | None = None, form: str | None = None
) -> None:
    """Write data to a file. If that fails, any existing file stays as it was.

    A `LabelLatticeWarning` tells what the format cannot hold, and which options it takes to read
    the file back.

    Args:
        data: A `Dataset`, or any label data.
        path: The file. Its suffix gives the format, and a further .gz, .bz2 or .xz compresses it.
        format: Any format of `read`, or "mulan" for ARFF with an XML label file beside it.
        form: For a table: "indicators" (a 0/1 column for each label), "tags" (one column), or
            "long" (a line for each label of each row). By default, data from a table keeps its
            form; other data gets tags in JSON Lines and Parquet, and indicators elsewhere.

    Examples:
        >>> import pathlib, tempfile
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     path = pathlib.Path(folder, "coast.csv")
        ...     write([{"sea"}, {"sea", "sun"}], path)
        ...     print(path.read_text())
        sea,sun
        1,0
        1,1
    """
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"The path is a {type(path).__name__}. Call write(data, path).")
    target = Path(os.path.expanduser(path))
    kind = format_to_write(target) if format is None else named_format(format)
    if not isinstance(data, Dataset):
        data = Dataset(data, name=split_name(target).stem)
    with prefix_errors_with(target):
        if kind is None:
            raise InputError(
                f"its suffix names no format. Use one such as .csv or .arff, or give {FORMAT}: "
                f"{quote_names(FORMATS, len(FORMATS))}."
            )
        content, lost = _content(data, target, kind, form)
        files = {target: content}
        if kind == "mulan":
            files[sidecar_of(target)] = label_file_content(data.label_names)
        elif kind == "arff":
            _check_label_file(target, content, data.context)
    save(files)
    if not content:
        lost.append("An empty file cannot be read back.")
    if lost:
        warn(f"{target}: {' '.join(lost)}")


def _content(data: Dataset, path: Path, kind: str, form: str | None) -> tuple[bytes, list[str]]:
    """The content, and sentences on what it does not hold."""
    if kind in TABLES:
        return _table_content(data, path, kind, form)
    if form is not None:
        raise InputError(f"form (--form) is for tables, and {kind} is none. Leave it out.")
    if kind in ("arff", "mulan"):
        from .formats.arff_writing import arff_of

        text, attributes = arff_of(data)
        return text.encode(), arff_losses(data, attributes)
    return line_text(data, data.context, kind).encode(), line_losses(data, kind)


def line_text(data: Dataset, labels: Context, kind: str) -> str:
    """The text of a format that has no named columns."""
    if kind in ("libsvm", "xc"):
        return libsvm_of(data, labels, kind)
    return fimi_of(labels) if kind == "fimi" else cxt_of(labels)


def _table_content(
    data: Dataset, path: Path, kind: str, form: str | None
) -> tuple[bytes, list[str]]:
    from .tables.losses import table_losses
    from .tables.table import Style
    from .tables.writing import FORMS, draft_of, table_content, usual_form

    form = usual_form(data, kind) if form is None else one_of(form, "form (--form)", FORMS)
    draft = draft_of(data, kind, form)
    style = Style(
        delimiter="\t" if kind == "tsv" else ",",
        is_array=split_name(path).suffix.lower() == ".json",
    )
    return table_content(draft.cells, kind, style), table_losses(data, draft, kind)


def _check_label_file(path: Path, content: bytes, labels: Context) -> None:
    """Refuse to write an ARFF file where an XML file would make readers take other labels."""
    found = label_file_beside(path)
    if found is None:
        return
    header = content[: content.index(b"\n@data\n")] + b"\n@data\n"
    try:
        empty = read_arff(Source(path, header), Options())
        agrees = empty.label_names == labels.label_names
        if agrees and (label_file := empty._origin.layout.label_file):
            label_file.check_hierarchy(labels)
    except InputError:
        agrees = False
    if not agrees:
        raise InputError(
            f"{found.name} lies beside it and names other labels, which readers would go by. "
            f'Choose another name, or write the format "mulan" to get {sidecar_of(path).name} too.'
        )


def save(files: Mapping[Path, bytes]) -> None:
    """Write all the files or none, each compressed as its suffix says."""
    with all_or_none():
        for path, content in files.items():
            module = COMPRESSIONS.get(path.suffix.lower())
            packed = importlib.import_module(module).compress(content) if module else content
            with atomic_write(path) as temporary:
                temporary.write_bytes(packed)
