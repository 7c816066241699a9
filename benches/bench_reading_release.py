"""Reading each format of the first release, beside that release."""

import contextlib
import subprocess
import sys
import warnings

import pytest

import labellattice as ll
from benches.bench_counting import RELEASE_PYTHON, in_turn
from tests import data as public

FILES = {
    "ARFF": ("a.arff", {}),
    "libsvm": ("a.svm", {}),
    "Extreme Classification": ("a.txt", {"format": "xc"}),
    "FIMI": ("a.dat", {}),
    "cxt": ("a.cxt", {}),
    "CSV of indicators": ("a.csv", {"form": "indicators"}),
    "CSV of tags": ("a.csv", {"form": "tags"}),
    "TSV in the long form": ("a.tsv", {"form": "long"}),
    "JSON Lines": ("a.jsonl", {}),
    "Parquet": ("a.parquet", {}),
    "xlsx": ("a.xlsx", {"form": "tags"}),
}
SPARSE_FORMATS = ("ARFF", "libsvm", "Extreme Classification")

# For each line of input, it reads the file and prints the time and a digest of the result.
READER = """
import hashlib, sys, time, labellattice as ll
for _ in sys.stdin:
    start = time.perf_counter()
    data = ll.read(sys.argv[1])
    features, cells = data.X, data.context.to_sparse()
    seconds = time.perf_counter() - start
    found = repr((data.label_names, data.n_features)).encode()
    found += cells.indptr.astype("i8").tobytes() + cells.indices.astype("i8").tobytes()
    print(seconds, hashlib.sha256(found).hexdigest(), flush=True)
"""


@contextlib.contextmanager
def reader(python, path):
    """A function that times one reading of the file in a process of the interpreter `python`."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([python, "-P", "-c", READER, path], **pipes) as process:

        def read():
            print(file=process.stdin, flush=True)
            seconds, digest = process.stdout.readline().split()
            return float(seconds), digest

        read()  # It imports modules.
        yield read


@pytest.mark.parametrize("name", ["emotions", "cal500", "bibtex", "tmc2007"])
@pytest.mark.parametrize("kind", FILES)
def test_beside_the_first_release(kind, name, compare, tmp_path):
    if not RELEASE_PYTHON.exists():
        public.skip_for_lack(f"{RELEASE_PYTHON} is missing; `make bench` installs it")
    data, (file, options) = public.load(name), FILES[kind]
    # In a table, 0/1 features would pass for labels.
    has_features = kind in SPARSE_FORMATS or name in ("emotions", "cal500")
    with warnings.catch_warnings(action="ignore", category=ll.LabelLatticeWarning):
        ll.write(data if has_features else data.context, path := tmp_path / file, **options)
    with reader(sys.executable, path) as ours, reader(RELEASE_PYTHON, path) as theirs:
        ratio, seconds, _ = in_turn(ours, theirs)
    ratios = {"First release": ratio}
    compare(f"Reading {len(FILES)} formats", f"{name}, {kind}", ratios, detail=f"{seconds:.3g} s")
