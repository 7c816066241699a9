"""`write`."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path

from .._data.context import Context, LabelData, context_in
from .._data.convert.frames import as_frame, is_frame, needs_inference
from .._data.dataset import Dataset
from .._data.options import FORM, FORMAT_TO_WRITE, LABEL_COLUMNS, Options
from .._support.atomic import PathLike, all_or_none, atomic_write
from .._support.errors import InputError, warn
from .._support.options import one_of
from .._support.wording import quote_names
from .as_read import files_as_read
from .formats.arff import read_arff
from .formats.line_writing import content_without_columns, written_label_names
from .formats.mulan import label_file_beside, label_file_content, sidecar_of
from .formats.names import TABLES, WRITTEN, format_to_write, named_format
from .losses import arff_losses, line_losses
from .reading import read
from .source import Source, compressed, has_suffix, prefix_errors_with, split_name


def write(
    data: LabelData, path: PathLike, *, format: str | None = None, form: str | None = None
) -> None:
    """Write data to a file. If that fails, any existing file stays as it was.

    A `LabelLatticeWarning` tells what the format cannot hold, and which options it takes to read
    the file back. Some formats have rules of their own:

    - ARFF rows are sparse if `X` is. They are also sparse if under a fifth of the cells are filled
      and there are over 200 labels or 10,000,000 label cells. `X` then reads back as sparse.
    - In libsvm an empty row is `1:0`, since scikit-learn skips a line with nothing on it.
    - .npy is dense and .npz is SciPy's CSR array. Both hold the `counts`, if the data has any.
    - CSV and xlsx gain a column `id` where a row would be empty, or where a CSV header of numbers
      would be taken for a row.
    - xlsx keeps 16 digits of a number. Times that a sheet cannot hold become ISO 8601 text.

    Unknown cells in 0/1 columns, and the ids behind `label_names`, are written as the labels that
    they were read as.

    Args:
        data: A `Dataset`, or any label data.
        path: The file. Its suffix gives the format, and a further .gz, .bz2, .xz or .zip
            compresses it.
        format: Any format of `read` but COCO and YOLO, or "mulan" for ARFF with an XML label file
            beside it.
        form: For a table: "indicators" (a 0/1 column for each label), "tags" (one column), or
            "long" (a line for each label of each row). By default, data from a table keeps its
            form; other data gets tags in JSON Lines and Parquet, and indicators elsewhere. Past
            5,000 labels it is always tags. Data from baskets, slots and the like is written as it
            came if the suffix is its file's and its labels are unchanged, and otherwise as tags.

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
    kind = format_to_write(target) if format is None else named_format(format, FORMAT_TO_WRITE)
    if not isinstance(data, Dataset):
        data = _dataset_of(data, split_name(target).stem)
    with prefix_errors_with(target):
        if format is None and form is None and _keeps_its_layout(data, target):
            save(files_as_read(data, data.context, {}, str(data._origin.format), target))
            return
        if kind is None or kind not in WRITTEN:
            raise InputError(
                f"it names no format that is written. Use a suffix such as .csv or .arff, or give "
                f"{FORMAT_TO_WRITE}: {quote_names(WRITTEN, len(WRITTEN))}."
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


def _dataset_of(labels: LabelData, name: str) -> Dataset:
    """A table that has more than its labels keeps its other columns."""
    frame = None if context_in(labels) or isinstance(labels, list | tuple) else as_frame(labels)
    if frame is not None and is_frame(frame) and needs_inference(frame):
        return read(frame)._replace(name=name)
    return Dataset(labels, name=name)


def _keeps_its_layout(data: Dataset, path: Path) -> bool:
    """Whether the data is as it was read, in a layout that no plain form could stand for."""
    origin = data._origin
    is_as_read = origin.format and not origin.labels_changed and origin.own_labels is None
    return bool(origin.keeps_layout and is_as_read) and has_suffix(path, origin.suffix)


def _content(data: Dataset, path: Path, kind: str, form: str | None) -> tuple[bytes, list[str]]:
    """The content, and sentences on what it does not hold."""
    if kind in TABLES:
        return _table_content(data, path, kind, form)
    if form is not None:
        raise InputError(f"{FORM} is for tables, and {kind} is none. Leave it out.")
    if kind in ("arff", "mulan"):
        from .formats.arff_writing import arff_of

        text, attributes = arff_of(data)
        return text.encode(), arff_losses(data, attributes)
    if kind == "fasttext":
        from .tables.fasttext import fasttext_of

        return fasttext_of(data, written_label_names(data.context, kind)), line_losses(data, kind)
    return content_without_columns(data, data.context, kind), line_losses(data, kind)


def _table_content(
    data: Dataset, path: Path, kind: str, form: str | None
) -> tuple[bytes, list[str]]:
    from .._data.tables.table import Document, Style
    from .tables.losses import table_losses
    from .tables.writing import FORMS, count_cells, draft_of, table_content, usual_form

    with_counts = (
        form is None and data._counts is not None and usual_form(data, kind) == "indicators"
    )
    form = usual_form(data, kind) if form is None else one_of(form, FORM, FORMS)
    draft = draft_of(data, kind, form)
    style = Style(
        delimiter="\t" if kind == "tsv" else ",",
        document=Document() if split_name(path).suffix.lower() == ".json" else None,
    )
    if with_counts:
        hint = f'To read it back, give {FORM} "counts" and {LABEL_COLUMNS} {-data.n_labels}.'
        return table_content(draft.cells | count_cells(data, draft), kind, style), [hint]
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
            packed = compressed(content, path)
            with atomic_write(path) as temporary:
                temporary.write_bytes(packed)
