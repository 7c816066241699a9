"""Writing ARFF."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ..._core import formats
from ..._data.context import Context
from ..._data.dataset import Dataset
from ..._data.features.attributes import Attribute, free_name
from ..._data.features.instances import (
    Instances,
    arrays_of,
    as_csr,
    integer_instances,
    stack_columns,
)
from ..._support.display import printable
from ..._support.errors import InputError
from ..donors import donor_rows
from .arff import ArffLayout, meka_labels

_MAX_DENSE_LABELS = 200
_MAX_DENSE_LABEL_CELLS = 10_000_000
_MAX_SPARSE_SHARE = 0.2
"""A sparse row takes about six characters for a 1, and a dense one two for every cell."""


def arff_of(data: Dataset) -> tuple[str, Instances]:
    """The text, and all its attributes. The labels are first, with MEKA's `-C` to say so."""
    labels = data.context
    if labels.n_labels == 0:
        raise InputError("ARFF needs at least one label. Write CSV.")
    whole = _label_instances(labels, {})
    others = None if data._columns is None else data._columns.instances()
    if labels._row_names is not None and (others is None or others.id_column is None):
        ids = Attribute("id", "string", ["", *labels.row_names])
        positions = integer_instances({"id": np.arange(1, labels.n_rows + 1)})
        whole = _append_attributes(whole, replace(positions, declared=(ids,), id_column="id"))
    if others is not None:
        whole = replace(_append_attributes(whole, others), weights=others.weights)
    has_sparse_features = others is not None and others.n_features > 0 and others.is_sparse
    whole = replace(whole, is_sparse=has_sparse_features or _is_mostly_absent_labels(labels, whole))
    name = printable(data.name).replace(":", " ")
    return _text(f"{name}: -C {labels.n_labels}", whole), whole


def _is_mostly_absent_labels(labels: Context, whole: Instances) -> bool:
    """Whether dense rows would be out of proportion. If not, more tools can read them."""
    is_large = (
        labels.n_labels > _MAX_DENSE_LABELS
        or labels.n_rows * labels.n_labels > _MAX_DENSE_LABEL_CELLS
    )
    return is_large and whole.values.nnz < _MAX_SPARSE_SHARE * labels.n_rows * len(whole.attributes)


def arff_like(
    data: Dataset, labels: Context, extra: Mapping[str, NDArray[np.int64]], layout: ArffLayout
) -> tuple[str, list[str], bool]:
    """The text in the layout that was read, its label attributes, and whether `-C` finds them."""
    assert data._columns is not None
    declared = {attribute.name: attribute for attribute in layout.attributes}
    others = data._columns.instances()
    if others.label_cells is None:
        label_cells = _label_instances(labels, declared)
    else:
        label_cells = others.label_cells.take(donor_rows(data.context, labels))
    whole, names = others.with_attributes_of(label_cells), label_cells.names()
    order = list(dict.fromkeys([*declared, *names]))
    if extra:
        whole = whole.with_attributes_of(integer_instances(extra))
        # The labels stay last if they were, or a negative -C would point elsewhere.
        last = set(order[-len(names) :]) == set(names)
        at = len(order) - len(names) if last else len(order)
        order[at:at] = extra
    try:
        located = set(meka_labels(layout.relation, order) or ()) == set(names)
    except InputError:
        located = False
    return _text(layout.relation, whole.select(order)), names, located


def _label_instances(labels: Context, declared: Mapping[str, Attribute]) -> Instances:
    attributes = [declared.get(n) or Attribute(n, "{0,1}", ("0", "1")) for n in labels.label_names]
    values = as_csr(labels.to_sparse())
    # Under {1,0} a present label is at position 0.
    if flipped := [at for at, attribute in enumerate(attributes) if attribute.yes_position == 0]:
        order = np.arange(labels.n_labels)
        order[flipped] = labels.n_labels + np.arange(len(flipped))
        values = stack_columns([values, 1 - values[:, flipped].toarray()])[:, order]
    return Instances(tuple(attributes), values, False)


def _append_attributes(first: Instances, second: Instances) -> Instances:
    """Side by side, with a new name for each attribute of `second` whose name is taken."""
    taken = {attribute.name for attribute in first.attributes}
    clashes = [name for name in second.names() if name in taken]
    taken.update(second.names())
    renamed = {}
    for name in clashes:
        renamed[name] = free_name(name, taken)
        taken.add(renamed[name])
    attributes = tuple(a._replace(name=renamed.get(a.name, a.name)) for a in second.attributes)
    both = first.with_attributes_of(replace(second, declared=attributes))
    if second.id_column is None:
        return both
    return replace(both, id_column=renamed.get(second.id_column, second.id_column))


def _text(relation: str, whole: Instances) -> str:
    quote = formats.arff_quote
    declarations = [f"@attribute {quote(a.name)} {a.declaration}" for a in whole.attributes]
    header = "\n".join([f"@relation {quote(relation)}", "", *declarations, "", "@data\n"])
    weights = [] if whole.weights is None else whole.weights.tolist()
    if whole.is_sparse:
        whole = _with_explicit_strings(whole)
    texts = [attribute.values for attribute in whole.attributes]
    return header + formats.arff_text(arrays_of(whole.values), texts, weights, whole.is_sparse)


def _with_explicit_strings(whole: Instances) -> Instances:
    """With no string at position 0, which a sparse row omits. Weka would read another string."""
    attributes = list(whole.attributes)
    strings = [at for at, each in enumerate(attributes) if each.declaration.lower() == "string"]
    if not strings:
        return whole
    for at in strings:
        attributes[at] = attributes[at]._replace(values=["", *(attributes[at].values or ())])
    n_rows = whole.values.shape[0]
    offsets = np.arange(n_rows + 1) * len(strings)
    ones = as_csr((np.ones(offsets[-1]), np.tile(strings, n_rows), offsets), whole.values.shape)
    return replace(whole, declared=tuple(attributes), values=as_csr(whole.values + ones))
