"""Writing text without columns: libsvm, Extreme Classification, FIMI, SPMF and .cxt."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np

from ..._core import formats
from ..._data.context import Context
from ..._data.dataset import Dataset
from ..._data.features.attributes import NumberedAttributes, free_name
from .fimi import SpmfLayout
from .names import MATRICES


def label_ids(labels: Context, kind: str) -> Sequence[str]:
    """The names if the format can take them as ids, or else the positions."""
    names = labels.label_names
    if kind == "xc":
        fits = names == tuple(map(str, range(1, len(names) + 1)))
        # The reader counts from 1 only if the last id occurs.
        fits = fits and bool(labels.label_counts[-1:].all())
    else:
        fits = all(re.fullmatch(r"0|-?[1-9][0-9]{0,17}", name) for name in names)
    return names if fits else tuple(map(str, range(len(names))))


def written_label_names(labels: Context, kind: str) -> Sequence[str]:
    """What each label is called in a format without columns."""
    if kind in ("cxt", "spmf"):
        return cxt_label_names(labels)
    if kind == "fasttext":
        return [re.sub(r"\s", "_", name) or "_" for name in labels.label_names]
    return tuple(map(str, range(labels.n_labels))) if kind in MATRICES else label_ids(labels, kind)


def content_without_columns(data: Dataset, labels: Context, kind: str) -> bytes:
    if kind in MATRICES:
        from .matrices import matrix_content

        return matrix_content(data, labels, kind)
    if kind in ("libsvm", "xc"):
        return libsvm_of(data, labels, kind).encode()
    if kind == "spmf":
        return _spmf_of(labels, data._origin.layout).encode()
    return (fimi_of(labels) if kind == "fimi" else cxt_of(labels)).encode()


def _spmf_of(labels: Context, layout: object) -> str:
    """With the comments and the ids of the file that was read, if it has all these labels."""
    names = cxt_label_names(labels)
    if not (isinstance(layout, SpmfLayout) and list(layout.ids) == names):
        ids = {name: at for at, name in enumerate(names, 1)}
        items = "".join(f"@ITEM={at}={name}\n" for name, at in ids.items())
        layout = SpmfLayout(f"@CONVERTED_FROM_TEXT\n{items}", ids)
    return layout.comments + formats.fimi_text(labels._cells, list(map(str, layout.ids.values())))


def fimi_of(labels: Context) -> str:
    return formats.fimi_text(labels._cells, label_ids(labels, "fimi"))


def libsvm_of(data: Dataset, labels: Context, kind: str) -> str:
    """Features keep their ids if they had any; LIBSVM counts from 1, the other form from 0."""
    from ..._data.features.instances import Instances, arrays_of, as_csr

    X = as_csr((labels.n_rows, 0) if data.X is None else data.X)
    declared = data._columns.declared if isinstance(data._columns, Instances) else None
    first = (
        declared.ids.start if isinstance(declared, NumberedAttributes) else int(kind == "libsvm")
    )
    width = X.shape[1]
    if labels.n_rows and width:
        # The reader infers the range of feature ids from those that occur. So where the first or
        # last feature is unused, the first row gets an explicit 0 for it.
        ends = [0] if kind == "libsvm" and first == 0 else []
        ends += [width - 1] if kind == "libsvm" or first == 1 else []
        unused = sorted({end for end in ends if not (X.indices == end).any()})
        offsets = np.concatenate([[0], X.indptr[1:] + len(unused)])
        values = np.append(np.zeros(len(unused)), X.data)
        columns = np.append(unused, X.indices).astype(np.int64)
        X = as_csr((values, columns, offsets), X.shape)
    header = f"{labels.n_rows} {width} {labels.n_labels}\n" if kind == "xc" else ""
    text = formats.libsvm_text(labels._cells, label_ids(labels, kind), arrays_of(X, first))
    has_empty_rows = not (labels._row_lengths() + np.diff(X.indptr)).all()
    if has_empty_rows and (width or kind == "libsvm"):
        # scikit-learn skips a line with nothing on it, so an empty row gets an explicit 0.
        text = re.sub("(?m)^ $", f" {first}:0", text)
    return header + text


def cxt_of(labels: Context) -> str:
    """A name is one line that is not empty and has no outer spaces."""
    rows = one_line_names(labels.row_names)
    columns = cxt_label_names(labels)
    grid = np.full((labels.n_rows, labels.n_labels + 1), ord("\n"), dtype=np.uint8)
    grid[:, :-1] = np.frombuffer(b".X", dtype=np.uint8)[labels.to_numpy()]
    lines = ["B", "", str(labels.n_rows), str(labels.n_labels), "", *rows, *columns, ""]
    return "\n".join(lines) + grid.tobytes().decode()


def cxt_label_names(labels: Context) -> list[str]:
    names: dict[str, None] = {}
    for name in one_line_names(labels.label_names):
        names[free_name(name, names)] = None
    return list(names)


def one_line_names(names: Sequence[str]) -> list[str]:
    return [re.sub(r"[\r\n]+", " ", name).strip(" \t") or "_" for name in names]
