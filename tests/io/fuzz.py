"""A mutation fuzzer for the parsers: `python -m tests.io.fuzz --seconds 180 arff csv ...`.

A mutated sample must be refused with one of our errors, or read. What is read must give its
features, and read back with the same rows once it is written in its own layout.
"""

import argparse
import random
import tempfile
import time
import traceback
import warnings
from pathlib import Path

import labellattice as ll
from labellattice._io.formats.mulan import read_label_file
from labellattice._io.write_back import write_like
from tests.io.helpers import GOOD_CASES, INPUTS

SAMPLES = {
    "arff": ["arff_*.arff", "m*.arff"],
    "xml": ["*.xml"],
    "svm": ["*.svm", "*.txt"],
    "dat": ["*.dat"],
    "cxt": ["*.cxt"],
    "csv": ["*.csv", "*.tsv"],
    "jsonl": ["*.jsonl"],
    "layouts": [f"layouts/*.{suffix}" for suffix in ("csv", "dat", "txt", "jsonl", "npz", "zip")],
    "coco": ["layouts/*_coco.json"],
}
PIECES = [
    *(bytes([byte]) for byte in b"\0\t\n\r \"#%',-.0129:;?X[\\]{|}\xff"),
    *(text.encode() for text in ("é", "\ufeff", "\u2028", "\r\n", "nan", "1e999", "null", "id")),
    *(b"4294967296", b"9" * 25, b"-C 1", b"@data\n", b"string", b"{1,0}", b"\\ud800", b"\\777"),
]
OPTIONS = {case["file"]: case["options"] for case in GOOD_CASES}


def mutated(content, donors, draw):
    content = bytearray(content)
    for _ in range(draw.choice([1, 1, 2, 3, 8])):
        at, donor = draw.randrange(len(content) + 1), draw.choice(donors)
        start = draw.randrange(len(donor))
        piece = draw.choice([b"", draw.choice(PIECES), draw.choice(PIECES), donor[start:][:20]])
        content[at : at + draw.choice([0, 0, 1, 1, 2, 10, 10_000])] = piece
    return bytes(content)


def labelled(data):
    offsets, labels = data.context._cells.csr()
    return offsets.tolist(), data.context._names_at(labels)


def check(path, options):
    """Raise whatever a user should never see."""
    try:
        if path.suffix == ".xml":
            read_label_file(path)
            return
        data = ll.read(path, **options)
        if data.n_features < 10_000:
            assert len(data.feature_names) == (0 if data.X is None else data.X.shape[1])
    except ll.LabelLatticeError as error:
        message = str(error)
        assert message.startswith(str(path.parent)), message
        return
    if len(data) and data.context.n_labels < 10_000 and data._origin.format != "coco":
        copy = path.with_name(f"copy{data._origin.suffix}")
        write_like(data, copy)
        style = getattr(data._origin.layout, "style", None)
        if data._origin.format in ("csv", "tsv"):
            options = {**options, "delimiter": style.delimiter, "header": style.has_header}
        assert labelled(ll.read(copy, format=data._origin.format, **options)) == labelled(data)


def fuzz(target, seed, more):
    """Yield each input that fails, with its traceback, for as long as `more(n_runs)`."""
    paths = sorted(path for pattern in SAMPLES[target] for path in INPUTS.glob(pattern))
    donors = [path.read_bytes() for path in paths]
    draw, n_runs = random.Random(seed), 0
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
        warnings.simplefilter("ignore", ll.LabelLatticeWarning)
        while more(n_runs):
            n_runs += 1
            sample, donor = draw.choice(list(zip(paths, donors, strict=True)))
            path, content = Path(folder, f"file{sample.suffix}"), mutated(donor, donors, draw)
            path.write_bytes(content)
            options = OPTIONS.get(sample.name, {})
            try:
                check(path, {"label_columns": -2} if "mulan" in sample.name else options)
            except KeyboardInterrupt:
                raise
            except BaseException:  # A panic in Rust is no `Exception`.
                yield (path.name, content, options), traceback.format_exc(limit=-2)
    print(f"{target}: {n_runs:,} runs", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="+", choices=SAMPLES)
    parser.add_argument("--seconds", type=float, default=180)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    for target in arguments.targets:
        end = time.monotonic() + arguments.seconds
        for case, trace in fuzz(target, arguments.seed, lambda _, end=end: time.monotonic() < end):
            print(f"FAILED {case!r}\n{trace}", flush=True)
