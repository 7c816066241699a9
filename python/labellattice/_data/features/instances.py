"""Columns as Weka holds them: attributes, and a matrix of numbers and positions."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, cast

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ..._core import formats
from ..._support.errors import InputError
from ..._support.wording import quoted
from .attributes import Attribute, NumberedAttributes

if TYPE_CHECKING:
    Csr = sparse.csr_array[np.float64]


def as_csr(matrix: Any, shape: tuple[int, int] | None = None) -> Csr:
    """Anything that SciPy takes, as a CSR array of floats. It may share memory with `matrix`."""
    return cast("Csr", sparse.csr_array(matrix, shape=shape, dtype=np.float64))


def csr_of(arrays: formats._Csr, n_columns: int, first: int = 0) -> Csr:
    """A SciPy array from the core's, whose columns count from `first`."""
    offsets, columns, values = arrays
    index = np.int32 if len(values) < 2**31 else np.int64
    parts = (values, columns.astype(index) - first, offsets.astype(index))
    return as_csr(parts, (len(offsets) - 1, n_columns))


def arrays_of(matrix: Csr, first: int = 0) -> formats._Csr:
    """The core's arrays from a SciPy array."""
    matrix = matrix if matrix.has_sorted_indices else matrix.sorted_indices()
    return matrix.indptr.astype(np.int64), matrix.indices.astype(np.uint32) + first, matrix.data


def stack_columns(blocks: Sequence[Any]) -> Csr:
    """Sparse or dense blocks of columns as one CSR array."""
    return sparse.hstack([as_csr(block) for block in blocks], format="csr")


@dataclass(frozen=True)
class Instances:
    """`values` is stored sparse in any case; `is_sparse` tells what the user gets."""

    declared: tuple[Attribute, ...] | NumberedAttributes
    values: Csr
    is_sparse: bool
    id_column: str | None = None
    weights: NDArray[np.float64] | None = None

    @classmethod
    def of_matrix(cls, X: Any, names: Iterable[object] | None, n_rows: int) -> Instances:
        """The user's features."""
        try:
            given: Any = X if sparse.issparse(X) else np.asarray(X, dtype=np.float64)
        except (TypeError, ValueError) as error:
            raise InputError(f"X is not a matrix of numbers ({error}). Encode it first.") from None
        if given.ndim != 2 or given.shape[0] != n_rows:
            raise InputError(
                f"X has shape {given.shape}, but the labels have {n_rows:,} rows. "
                "Give a 2-D array with one row for each."
            )
        width = given.shape[1]
        if names is None:
            names = getattr(X, "columns", (f"x{column}" for column in range(width)))
        attributes = tuple(Attribute(str(name)) for name in names)
        if not len(attributes) == len(set(attributes)) == width:
            raise InputError(f"X has {width:,} columns. Give as many distinct feature_names.")
        values = as_csr(given).copy()
        values.sum_duplicates()
        return cls(attributes, values, sparse.issparse(X))

    @cached_property
    def attributes(self) -> tuple[Attribute, ...]:
        declared = self.declared
        return (
            tuple(declared.attributes()) if isinstance(declared, NumberedAttributes) else declared
        )

    @property
    def n_features(self) -> int:
        return self.values.shape[1] - (self.id_column is not None)

    def instances(self, *, with_text: bool = True) -> Instances:
        return self

    def take(self, rows: NDArray[np.int64]) -> Instances:
        weights = None if self.weights is None else self.weights[rows]
        return replace(self, values=self.values[rows], weights=weights)

    def select(self, names: Sequence[str]) -> Instances:
        """The named attributes, in that order."""
        position = {attribute.name: at for at, attribute in enumerate(self.attributes)}
        kept = [position[name] for name in names]
        declared = tuple(self.attributes[at] for at in kept)
        return replace(self, declared=declared, values=self.values[:, kept])

    def with_attributes_of(self, other: Instances) -> Instances:
        """With the attributes of `other` after its own."""
        values = stack_columns([self.values, other.values])
        return replace(self, declared=self.attributes + other.attributes, values=values)

    def names(self) -> list[str]:
        return [attribute.name for attribute in self.attributes]

    def text_columns(self) -> list[str]:
        attributes = () if isinstance(self.declared, NumberedAttributes) else self.declared
        return [a.name for a in attributes if a.is_text and a.name != self.id_column]

    def line_columns(self) -> list[str]:
        return []

    def column(self, name: str) -> NDArray[Any]:
        at = self.names().index(name)
        data, values = self.values[:, [at]].toarray()[:, 0], self.attributes[at].values
        if values is None:
            return data
        return np.take(np.array([*values, None]), np.nan_to_num(data, nan=-1).astype(np.int64))


def integer_instances(columns: Mapping[str, NDArray[np.int64]]) -> Instances:
    values = stack_columns([np.column_stack(list(columns.values()))])
    return Instances(tuple(map(Attribute, columns)), values, False)


def stack(parts: Sequence[Instances]) -> Instances:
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
            f"The features cannot be stacked: not all files have {quoted(unshared)}, or not with "
            "one type. Give the files the same columns, or use only the labels: data.context."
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
