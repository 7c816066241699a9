"""Reading libsvm and its Extreme Classification variant."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from ..._core import formats
from ..._data.context import Context
from ..._data.dataset import Dataset, Origin
from ..._data.features.attributes import NumberedAttributes
from ..._data.options import Options
from ..source import Source

if TYPE_CHECKING:
    from ..._data.features.instances import Instances


@dataclass(frozen=True)
class LibsvmLayout:
    """The ids of the features, used or not."""

    features: range


def read_libsvm(source: Source, options: Options) -> Dataset:
    """Check every feature, but store only the labels.

    Below a header, labels and features count from 0, or from 1 if the id equal to their number
    occurs, and those that no row has are kept. An empty line is skipped unless the header's count
    needs it, and a line of one space is an empty row.
    """
    text = source.text(options.encoding)
    rows = formats.libsvm_rows(text, with_features=False)
    ids_are_positions = rows.has_header and rows.label_ids == range(rows.cells.n_labels)
    names = None if ids_are_positions else tuple(map(str, rows.label_ids))
    features = rows.feature_ids
    origin = Origin(format="xc" if rows.has_header else "libsvm", layout=LibsvmLayout(features))
    columns = partial(_instances, text, features)
    return Dataset._from_parts(
        "", Context._from_cells(rows.cells, names), origin, columns, len(features)
    )


def _instances(text: str, features: range) -> Instances:
    from ..._data.features.instances import Instances, csr_of

    arrays = formats.libsvm_rows(text, with_features=True).values
    return Instances(
        NumberedAttributes(features), csr_of(arrays, len(features), features.start), True
    )
