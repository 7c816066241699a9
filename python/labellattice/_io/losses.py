"""What a file does not hold of the data that is written to it, known without reading it back.

`tests/io/test_losses.py` does read back, so that these rules cannot drift from the readers.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from .._data.context import Context
from .._data.dataset import Dataset
from .._data.features.attributes import NumberedAttributes
from .._data.options import ID_COLUMN, LABEL_COLUMNS, TAG_SEPARATOR, Options, is_id_name
from .._support.wording import quote_names
from .formats.line_writing import one_line_names, written_label_names
from .formats.names import MATRICES

if TYPE_CHECKING:
    from .._data.features.instances import Instances

ROW_NAMES = "It does not hold the row names as they are."
FEATURE_NAMES = "It does not hold the feature names as they are."


def arff_losses(data: Dataset, written: Instances) -> list[str]:
    """`written` has the file's attributes, of which the labels are the first."""
    from .._data.features.matrix import feature_names

    lost = []
    if has_feature_names(data) and feature_names(written)[data.n_labels :] != data.feature_names:
        lost.append(FEATURE_NAMES)
    texts = (each.name for each in written.attributes if each.is_text)
    is_found = written.id_column in (None, next(filter(is_id_name, texts), None))
    hint = options_hint(Options(id_column=None if is_found else (str(written.id_column),)))
    return lost + column_losses(data, holds_weights=True) + hint


def line_losses(data: Dataset, kind: str) -> list[str]:
    """For the formats without columns."""
    labels = data.context
    written = written_label_names(labels, kind)
    kept = written
    if kind in ("libsvm", "fimi", "fasttext"):
        kept = sorted(set(used_names(labels, written)), key=str if kind == "fasttext" else int)
    lost = label_losses(labels, written, kept)
    if labels._row_names is not None:
        rows = labels.row_names
        held = one_line_names(rows) if kind == "cxt" else map(str, range(len(rows)))
        if tuple(held) != rows:
            lost.append(ROW_NAMES)
    lost += _line_feature_losses(data, kind)
    texts = [] if data._columns is None else data._columns.text_columns()
    if texts := texts[1:] if kind == "fasttext" else texts:
        lost.append(f"It does not hold the columns {quote_names(texts)}.")
    return lost + column_losses(data, holds_weights=False, holds_counts=kind in MATRICES)


def _line_feature_losses(data: Dataset, kind: str) -> list[str]:
    names = data.feature_names if has_feature_names(data) else ()
    if not names and data.X is None:
        if kind == "libsvm" and not data.context._row_lengths().all():
            return ['A row with no labels is written as "1:0", so it gains a feature of zeros.']
        return []
    if kind not in ("libsvm", "xc"):
        return ["It does not hold the features."]
    first = int(kind == "libsvm")
    are_ids = all(name == str(at) for at, name in enumerate(names, first))
    return [] if are_ids else [FEATURE_NAMES]


def has_feature_names(data: Dataset) -> bool:
    """Whether the features have more than the ids of a libsvm file."""
    return not isinstance(getattr(data._columns, "declared", None), NumberedAttributes)


def used_names(labels: Context, names: Sequence[str]) -> list[str]:
    """Of one name for each label, those of the labels that some row has."""
    return [name for name, count in zip(names, labels.label_counts.tolist(), strict=True) if count]


def label_losses(labels: Context, read_as: Sequence[str], kept: Sequence[str]) -> list[str]:
    """`read_as` is the name that each label gets, and `kept` the labels of the file in order."""
    lost, names = [], labels.label_names
    pairs = zip(used_names(labels, names), used_names(labels, read_as), strict=True)
    if changed := [old for old, new in pairs if old != new]:
        how = "are numbered from 0" if all(map(str.isdecimal, read_as)) else "are changed"
        lost.append(f"It does not hold the label names {quote_names(changed)}: they {how}.")
    if len(kept) < len(names) and not labels.label_counts.all():
        unused = (name for name, count in zip(names, labels.label_counts, strict=True) if not count)
        lost.append(f"It does not hold the labels that no row has: {quote_names(unused)}.")
    if not lost and tuple(kept) != names:
        what = "order" if set(kept) == set(names) else "names"
        lost.append(f"It does not hold the {what} of the labels.")
    return lost


def column_losses(data: Dataset, *, holds_weights: bool, holds_counts: bool = False) -> list[str]:
    lost = [] if holds_counts or data._counts is None else ["It does not hold the counts."]
    if not holds_weights and getattr(data._columns, "weights", None) is not None:
        lost.append("It does not hold the row weights.")
    if with_classes := _columns_with_classes(data):
        lost.append(f"It holds the ids in {quote_names(with_classes)}, but not their class names.")
    if data._columns is not None and (per_line := data._columns.line_columns()):
        lost.append(
            f"It does not hold the columns that differ within a row: {quote_names(per_line)}."
        )
    return lost


def _columns_with_classes(data: Dataset) -> list[str]:
    """The columns beside the labels whose integers Hugging Face has names for."""
    style = getattr(data._origin.layout, "style", None)
    return [name for name in style.classes if name in data.column_names] if style else []


def options_hint(options: Options) -> list[str]:
    given = []
    if isinstance(columns := options.label_columns, int):
        given.append(f"{LABEL_COLUMNS} {columns}")
    elif isinstance(columns, tuple):
        given.append(f"{LABEL_COLUMNS} {quote_names(columns)}")
    if options.tag_separator is not None:
        given.append(f'{TAG_SEPARATOR} "{options.tag_separator}"')
    if options.id_column is not None:
        given.append(f"{ID_COLUMN} {quote_names(options.id_column)}")
    return [f"To read it back, give {' and '.join(given)}."] if given else []
