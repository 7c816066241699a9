"""The label matrices that the benchmarks run over."""

import functools

import labellattice as ll
from scripts import table1
from tests.data import CROSS_TABLES, MULTILABEL, TRANSACTIONS, data_file, load, reference

# The other data sets of the paper's Table 1, of which there are only the labels.
LABELS_ONLY = tuple(name for name in table1.NAMES if name not in MULTILABEL)
SPARSE = tuple(reference("more_datasets")["sparse"])
ALL_MULTILABEL = MULTILABEL + LABELS_ONLY
ALL = ALL_MULTILABEL + CROSS_TABLES + TRANSACTIONS + SPARSE


@functools.cache
def load_context(name):
    if name in SPARSE:
        return ll.read(data_file(f"sparse/{name}.dat.gz")).context
    if name in LABELS_ONLY:
        return table1.read_labels(data_file(table1.labels_file(name)))
    return load(name).context
