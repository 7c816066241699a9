"""The columns of several files, one below another."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ..._core import formats
from ..._support.errors import InputError
from ..._support.wording import quote_names
from .attributes import Attribute, NumberedAttributes
from .instances import Instances, arrays_of, csr_of, stack_columns

if TYPE_CHECKING:
    from .instances import Csr


def stack_instances(parts: Sequence[Instances]) -> Instances:
    """One part below another, with attributes and nominal values matched by name."""
    ranges = [part.declared.ids for part in parts if isinstance(part.declared, NumberedAttributes)]
    declared: tuple[Attribute, ...] | NumberedAttributes
    if len(ranges) == len(parts):
        ids = range(min(r.start for r in ranges), max(r.stop for r in ranges))
        declared = NumberedAttributes(ids)
        blocks = [
            csr_of(arrays_of(part.values, own.start), len(ids), ids.start)
            for part, own in zip(parts, ranges, strict=True)
        ]
    else:
        parts = [_align_attributes(parts[0], part) for part in parts]
        declared = tuple(
            map(_merge_attribute, zip(*(part.attributes for part in parts), strict=True))
        )
        blocks = [_recode_values(part, declared) for part in parts]
    weights = None
    if any(part.weights is not None for part in parts):
        weights = np.concatenate(
            [np.ones(p.values.shape[0]) if p.weights is None else p.weights for p in parts]
        )
    values, is_sparse = sparse.vstack(blocks, format="csr"), any(part.is_sparse for part in parts)
    return Instances(declared, values, is_sparse, parts[0].id_column, weights)


def _align_attributes(first: Instances, part: Instances) -> Instances:
    kinds = [{(a.name, a.values is None) for a in each.attributes} for each in (first, part)]
    if unshared := sorted({name for name, _ in kinds[0] ^ kinds[1]}):
        raise InputError(
            f"The features cannot be stacked: not all files have {quote_names(unshared)}, or "
            "not with one type. Give the files the same columns, or use only the labels: "
            "data.context."
        )
    return part.select([attribute.name for attribute in first.attributes])


def _merge_attribute(versions: Sequence[Attribute]) -> Attribute:
    first = versions[0]
    if all(version.values == first.values for version in versions):
        return first
    values = tuple(dict.fromkeys(value for each in versions for value in each.values or ()))
    nominal = "{" + ",".join(map(formats.arff_quote, values)) + "}" if first.is_nominal else None
    return Attribute(first.name, nominal or first.declaration, values)


def _recode_values(part: Instances, merged: Sequence[Attribute]) -> Csr:
    """The values of `part` as positions in the values of `merged`."""
    recoded: list[NDArray[np.float64]] = []
    order = np.arange(len(merged))
    for at, (own, wanted) in enumerate(zip(part.attributes, merged, strict=True)):
        if own.values != wanted.values:
            position = {value: code for code, value in enumerate(wanted.values or ())}
            new_codes = np.array([*(position[value] for value in own.values or ()), np.nan])
            codes = np.nan_to_num(part.values[:, [at]].toarray(), nan=-1).astype(np.int64)
            order[at] = len(merged) + len(recoded)
            recoded.append(new_codes[codes])
    return stack_columns([part.values, *recoded])[:, order] if recoded else part.values
