"""What COCO and YOLO share: images as rows, with the classes of their boxes as labels."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
from scipy import sparse

from ..._data.context import Context
from ..._data.dataset import Dataset, Origin
from ..._data.tables.table import Cells
from ..._support.errors import warn
from ..._support.wording import quote_names
from ..tables.columns import TableColumns


def dataset_of_boxes(
    path: Path,
    images: Cells,
    id_column: str,
    class_names: Sequence[str],
    boxes: tuple[Sequence[int], Sequence[int]],
    origin: Origin,
) -> Dataset:
    """`boxes` has the image and the class of each box, as positions."""
    if twice := [name for name, times in Counter(class_names).items() if times > 1]:
        warn(f"{path}: several classes are named {quote_names(twice)}. Each name is one label.")
    position = {name: at for at, name in enumerate(dict.fromkeys(class_names))}
    label_of = np.array([position[name] for name in class_names], dtype=np.int64)
    rows, classes = (np.array(each, dtype=np.int64) for each in boxes)
    row_names = tuple(map(str, images[id_column].to_list()))
    ones, shape = np.ones(len(rows), dtype=np.int64), (len(row_names), len(position))
    counts = sparse.csr_array((ones, (rows, label_of[classes])), shape=shape)
    context = Context(counts > 0, label_names=position, row_names=row_names)
    columns = partial(TableColumns.without_features, images, id_column)
    return Dataset._from_parts("", context, origin, columns, n_features=0, counts=counts)
