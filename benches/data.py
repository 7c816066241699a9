"""The label matrices that the benchmarks run over."""

import functools
import gzip

import numpy as np

import labellattice as ll
from tests.data import CROSS_TABLES, MULTILABEL, TRANSACTIONS, data_file, load, reference

# The other data sets of the paper's Table 1, of which there are only the labels.
LABELS_ONLY = (
    *(f"corel16k{number:03}" for number in range(1, 11)),
    *(f"rcv1sub{number}" for number in range(1, 6)),
    *(f"stackex_{site}" for site in ("chemistry", "coffee", "cooking", "cs", "philosophy")),
    *(f"yahoo_{topic}" for topic in ("arts", "business", "education", "health")),
    *("yahoo_reference", "yahoo_science", "ohsumed", "reutersk500", "tmc2007_500"),
)
SPARSE = tuple(reference("more_datasets")["sparse"])
ALL_MULTILABEL = MULTILABEL + LABELS_ONLY
ALL = ALL_MULTILABEL + CROSS_TABLES + TRANSACTIONS + SPARSE


@functools.cache
def load_context(name):
    if name in SPARSE:
        return ll.read(data_file(f"sparse/{name}.dat.gz")).context
    if name in LABELS_ONLY:
        return _read_label_positions(data_file(f"table1/{name}.txt.gz"))
    return load(name).context


def _read_label_positions(path):
    """The first line is the shape, and each other line has the positions of one row's labels."""
    shape, *rows = gzip.decompress(path.read_bytes()).splitlines()
    cells = np.zeros([int(size) for size in shape.split()], dtype=np.int8)
    for row, line in zip(cells, rows, strict=True):
        row[[int(label) for label in line.split()]] = 1
    return ll.Context(cells)
