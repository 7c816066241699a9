"""Reading ARFF, with the labels found as Mulan or MEKA does."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ..._core import formats
from ..._core.formats import Role
from ..._data.context import Context
from ..._data.dataset import Dataset, Origin
from ..._data.features.attributes import Attribute
from ..._data.options import (
    ENCODING,
    ID_COLUMN,
    LABEL_COLUMNS,
    Options,
    chosen_columns,
    columns_by_count,
    find_column,
    is_id_name,
)
from ..._support.errors import InputError, warn
from ..source import Source
from .mulan import LabelFile, label_file_beside, read_label_file, sidecar_of

if TYPE_CHECKING:
    from ..._data.features.instances import Instances


@dataclass(frozen=True)
class ArffLayout:
    """What it takes to write a header like the one that was read."""

    relation: str
    attributes: tuple[Attribute, ...]
    label_file: LabelFile | None


def read_arff(source: Source, options: Options) -> Dataset:
    """Check every value, but store only the labels and the row names.

    A label is numeric, or has the values 0 and 1, TRUE and FALSE, or YES and NO. A string attribute
    named "id" gives the row names.
    """
    try:
        text = source.text(options.encoding)
    except InputError:
        if options.encoding or source.data.startswith((b"\xff\xfe", b"\xfe\xff")):
            raise
        text = source.text("latin-1")
        warn(
            f"{source.path}: it is not UTF-8, so it is read as Latin-1. If names look garbled, "
            f"give {ENCODING} or save it as UTF-8."
        )
    relation, declared = formats.arff_header(text)
    attributes = tuple(Attribute(*each) for each in declared)
    labels, label_file = _locate_labels(source.path, relation, attributes, options)
    is_label = set(labels)
    others = [attribute for attribute in attributes if attribute.name not in is_label]
    id_column = _id_column(others, options)
    roles = [
        _label_role(a) if a.name in is_label else Role.KEEP if a.name == id_column else Role.CHECK
        for a in attributes
    ]
    has_unknowns = options.meaning_of_uncertain is not None
    if has_unknowns:
        roles = [Role.KEEP if a.name == id_column else Role.CHECK for a in attributes]
    rows = formats.arff_rows(text, roles)
    row_names = None
    if id_column is not None:
        id_attribute = next(a for a in others if a.name == id_column)
        row_names = _row_names(id_attribute, rows.values, rows.texts[0])
    label_cells = None
    if has_unknowns:
        declared_labels = [attribute for attribute in attributes if attribute.name in is_label]
        label_cells = _instances(text, [a.name in is_label for a in attributes], declared_labels)
        context = _labels_with_unknowns(label_cells.select(labels), options)
    else:
        names = tuple(attribute.name for attribute in attributes if attribute.name in is_label)
        context = Context._from_cells(rows.cells, names)
        if label_file is not None:
            label_file.check_hierarchy(context)
        if names != tuple(labels):
            context = context.select(labels)
    origin = Origin(
        files=(label_file.path,) if label_file else (),
        layout=ArffLayout(relation, attributes, label_file),
    )
    is_kept = [attribute.name not in is_label for attribute in attributes]
    columns = partial(_instances, text, is_kept, others, id_column, label_cells)
    n_features = len(others) - (id_column is not None)
    return Dataset._from_parts("", context._with_row_names(row_names), origin, columns, n_features)


def meka_labels(relation: str, names: Sequence[str]) -> list[str] | None:
    """The labels that `-C` in the relation's name points at, if it is there."""
    words = [*relation.partition(":")[2].split(), ""]
    flag = next((flag for flag in ("-C", "-c") if flag in words), None)
    if flag is None:
        return None
    count = words[words.index(flag) + 1]
    if not re.fullmatch(r"[-+]?[0-9]{1,18}", count):
        raise InputError(
            f'the relation says "{flag} {count:.40}", but -C takes an integer. A filter may have '
            f"moved the labels: name them with {LABEL_COLUMNS}."
        )
    return columns_by_count(int(count), names, f'"{flag} {count}" in the relation')


def _locate_labels(
    path: Path, relation: str, attributes: Sequence[Attribute], options: Options
) -> tuple[list[str], LabelFile | None]:
    names = [attribute.name for attribute in attributes]
    given = options.label_columns
    if given is not None and not isinstance(given, Path):
        return chosen_columns(given, names), None
    if (xml := given or label_file_beside(path)) is not None:
        try:
            label_file = read_label_file(xml)
            return label_file.label_columns_in(names), label_file
        except InputError:
            # A file with a shorter stem may belong to something else.
            if given or xml == sidecar_of(path) or meka_labels(relation, names) is None:
                raise
    if (labels := meka_labels(relation, names)) is not None:
        return labels, None
    raise InputError(
        "nothing tells which attributes are labels: there is no Mulan XML file of the same name, "
        f"and no -C in the relation. Give {LABEL_COLUMNS}: their names, an XML file, or a number "
        "such as 6 for the first six or -6 for the last six."
    )


def _label_role(attribute: Attribute) -> Role:
    yes = 1 if attribute.values is None else attribute.yes_position
    if yes is None:
        raise InputError(
            f'label "{attribute.name}" is declared {attribute.declaration:.60}, but a label is 0 '
            f"or 1. Name only the binary labels with {LABEL_COLUMNS}."
        )
    return Role.LABEL_IF_ZERO if yes == 0 else Role.LABEL_IF_ONE


def _labels_with_unknowns(cells: Instances, options: Options) -> Context:
    from ..._data.tables.unknown import labels_of_numbers

    by_column = cells.values.tocsc()
    stored = (by_column[:, [at]].toarray()[:, 0] for at in range(by_column.shape[1]))
    columns = (
        1 - values if attribute.yes_position == 0 else values
        for attribute, values in zip(cells.attributes, stored, strict=True)
    )
    return Context._from_cells(*labels_of_numbers(columns, cells.names(), options))


def _id_column(others: Sequence[Attribute], options: Options) -> str | None:
    if options.id_column is not None:
        if len(options.id_column) > 1:
            raise InputError(f"{ID_COLUMN} has several names, but ARFF takes one. Choose.")
        return find_column(options.id_column[0], [other.name for other in others], ID_COLUMN)
    return next((a.name for a in others if a.is_text and is_id_name(a.name)), None)


def _row_names(attribute: Attribute, arrays: formats._Csr, texts: list[str]) -> tuple[str, ...]:
    offsets, _, stored = arrays
    data = np.zeros(len(offsets) - 1)
    data[np.diff(offsets) > 0] = stored
    if attribute.values is None:
        return tuple("" if np.isnan(number) else f"{number:.17g}" for number in data.tolist())
    values = [*(attribute.values or texts), ""]
    return tuple(values[code] for code in np.nan_to_num(data, nan=-1).astype(int).tolist())


def _instances(
    text: str,
    is_kept: list[bool],
    others: Sequence[Attribute],
    id_column: str | None = None,
    label_cells: Instances | None = None,
) -> Instances:
    from ..._data.features.instances import Instances, csr_of

    rows = formats.arff_rows(text, [Role.KEEP if kept else Role.CHECK for kept in is_kept])
    attributes = tuple(
        attribute._replace(values=own) if attribute.is_text else attribute
        for attribute, own in zip(others, rows.texts, strict=True)
    )
    weights = None
    if rows.weights:
        weights = np.ones(rows.cells.n_rows)
        weights[[row for row, _ in rows.weights]] = [weight for _, weight in rows.weights]
    values = csr_of(rows.values, len(others))
    return Instances(attributes, values, rows.any_sparse, id_column, weights, label_cells)
