"""NumPy's .npy and .npz, and SciPy's sparse .npz. Nothing is unpickled."""

from __future__ import annotations

import io
import math
import zipfile
from typing import Any

import numpy as np
from scipy import sparse

from ..._data.context import Context
from ..._data.convert.cells import check_shape
from ..._data.dataset import Dataset, Origin
from ..._data.options import FORM, LABEL_COLUMNS, Options, find_column
from ..._data.tables.unknown import labels_of_numbers
from ..._support.errors import InputError, LabelLatticeError
from ..._support.wording import quote_names
from ..donors import donor_rows
from ..source import ZIP_SIGNATURE, Source, check_expansion, reporting_damage

_USUAL_NAMES = ("y", "labels", "targets")


def read_matrix(source: Source, options: Options) -> Dataset:
    """One row for each row, and one column for each label."""
    try:
        matrix = _load(source.data, options)
    except LabelLatticeError:
        raise
    except (ValueError, KeyError, TypeError, NotImplementedError) as error:
        raise InputError(f"it is not a whole matrix ({error!s:.100}). Save it again.") from None
    if matrix.ndim != 2 or matrix.dtype.kind not in "biuf":
        raise InputError(
            f"it holds an array of {matrix.dtype} with shape {matrix.shape}, but labels are a 2-D "
            "matrix of numbers. Save one with a row for each row and a column for each label."
        )
    check_shape(*matrix.shape)
    values = matrix if isinstance(matrix, np.ndarray) else matrix.tocsr().data
    are_counts = bool(((values >= 0) & np.isfinite(values)).all())
    counts = None
    if options.form == "counts" and are_counts:
        counts = sparse.csr_array(matrix.astype(np.result_type(matrix.dtype, np.int64)))
        counts.eliminate_zeros()
        context = Context(counts > 0)
    elif are_counts and np.isin(values, (0, 1)).all():
        context = Context(matrix)
    elif are_counts:
        raise InputError(
            f"it holds {values[~np.isin(values, (0, 1))][0]:g}, but a label is 0 or 1. If any "
            f'number above 0 means that a label is present, give {FORM} "counts".'
        )
    elif np.isin(values, (-1, 1)).all() and not (sparse.issparse(matrix) or options.uncertain):
        context = Context(matrix > 0)
    else:
        context = _with_unknown_cells(matrix, options)
    return Dataset._from_parts("", context, Origin(), counts=counts)


def _with_unknown_cells(matrix: Any, options: Options) -> Context:
    positions = range(matrix.shape[1])
    if not isinstance(matrix, np.ndarray):
        by_column = matrix.tocsc()
        columns = (by_column[:, [at]].toarray()[:, 0] for at in positions)
    else:
        columns = (matrix[:, at] for at in positions)
    cells, names, _ = labels_of_numbers(columns, list(map(str, positions)), options)
    return Context._from_cells(cells, names)


def _load(data: bytes, options: Options) -> Any:
    if not data.startswith(ZIP_SIGNATURE):
        return _array(data)
    with reporting_damage(), zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_expansion(len(data), sum(m.file_size for m in archive.infolist()), "save it as .npy")
        members = {name.removesuffix(".npy"): name for name in archive.namelist()}
        if not {"format", "shape", "data"} <= members.keys():
            return _array(archive.read(members[_name_of_labels(list(members), options)]))
        for name in members.values():
            _array(archive.read(name))
    matrix = sparse.load_npz(io.BytesIO(data))
    check_shape(*(*matrix.shape, 0)[:2])
    if hasattr(matrix, "check_format"):
        matrix.check_format(full_check=True)
    return matrix


def _name_of_labels(names: list[str], options: Options) -> str:
    if isinstance(options.label_columns, tuple):
        return find_column(options.label_columns[0], names, LABEL_COLUMNS)
    likely = [name for name in names if name.lower() in _USUAL_NAMES] or names
    if len(likely) != 1:
        raise InputError(
            f"the labels could be any of the arrays {quote_names(likely)}. Choose with "
            f"{LABEL_COLUMNS}."
        )
    return likely[0]


def _array(data: bytes) -> Any:
    """An array, once its header is known to promise no objects, and no more than the file has."""
    stream, layout = io.BytesIO(data), np.lib.format
    is_first_version = layout.read_magic(stream) == (1, 0)
    read_header = layout.read_array_header_1_0 if is_first_version else layout.read_array_header_2_0
    shape, _, dtype = read_header(stream)
    if dtype.hasobject:
        raise InputError(
            "it holds Python objects, whose pickle could run code when opened. If you trust it, "
            "load it yourself and give the result to Context."
        )
    if math.prod(shape) * dtype.itemsize > len(data):
        raise InputError(f"its array of shape {shape} is cut short. Get the file again.")
    return np.load(io.BytesIO(data), allow_pickle=False)


def matrix_content(data: Dataset, labels: Context, kind: str) -> bytes:
    """The labels, or their counts if the data has any: dense in .npy and sparse in .npz."""
    content = io.BytesIO()
    counts = data._counts
    if counts is not None and labels is not data.context:
        counts = counts[donor_rows(data.context, labels)]
    if kind == "npz":
        sparse.save_npz(content, labels.to_sparse().astype(np.int8) if counts is None else counts)
    else:
        dense = labels.to_numpy()  # It refuses what is too large.
        np.save(content, dense if counts is None else counts.toarray())
    return content.getvalue()
