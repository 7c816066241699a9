"""The quickest ways to the same values with other libraries. Only liac-arff checks them."""

import re

import arff
import numpy as np
import polars as pl
import pyarrow.csv
from scipy import sparse

_PUNCTUATION_TO_SPACES = bytes.maketrans(b"{},", b"   ")


def arff_body(path):
    """The lines after `@data`."""
    text = path.read_bytes()
    return text[re.search(rb"\n@(?i:data)\s*", text).end() :].rstrip()


def arff_by_liac(path, is_sparse):
    with path.open(encoding="utf-8") as file:
        layout = arff.LOD if is_sparse else arff.DENSE
        return arff.load(file, encode_nominal=is_sparse, return_type=layout)["data"]


def dense_arff_by_polars(path):
    return pl.read_csv(arff_body(path), has_header=False, infer_schema_length=1000)


def dense_arff_by_pyarrow(path):
    options = pyarrow.csv.ReadOptions(autogenerate_column_names=True)
    return pyarrow.csv.read_csv(pyarrow.BufferReader(arff_body(path)), options)


def sparse_arff_by_numpy(path, n_attributes):
    """Parse all positions and values in one call. It works only where all values are numbers."""
    body = arff_body(path)
    lengths = [line.count(b",") + (len(line) > len(b"{ }")) for line in body.splitlines()]
    kind = np.float64 if b"." in body else np.int64
    numbers = np.fromstring(body.translate(_PUNCTUATION_TO_SPACES), dtype=kind, sep=" ")
    parts = numbers[1::2], numbers[::2].astype(np.int32), np.cumsum([0, *lengths])
    return sparse.csr_array(parts, shape=(len(lengths), n_attributes))


def tags_by_polars(path):
    """The 0/1 matrix and the label names of a CSV file whose column `tags` is joined by `|`."""
    rows = pl.read_csv(path, schema_overrides={"tags": pl.String})["tags"].str.split("|")
    tags = rows.explode().drop_nulls()
    names = tags.unique().sort()
    labels = tags.cast(pl.Enum(names)).to_physical().to_numpy()
    offsets = np.append(0, rows.list.len().fill_null(0).cum_sum())
    return sparse.csr_array((np.ones(len(labels), np.int8), labels, offsets)), names
