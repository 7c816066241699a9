"""The data sets of the paper's Table 1: their published values, and how to read our copies.

A data set is read from its ARFF files if `tests/reference/datasets.json` names some and they are in
the folder, and otherwise from `table1/NAME.txt.gz`, which holds its labels alone.
"""

import gzip
import json
from pathlib import Path

import numpy as np
import polars as pl

import labellattice as ll
from scripts.download_data import REFERENCE

PUBLISHED = pl.read_csv(Path(__file__).with_name("paper_table1.csv"), comment_prefix="#")
NAMES: tuple[str, ...] = tuple(PUBLISHED["name"])
COLLECTIONS: dict[str, str] = dict(PUBLISHED.select("name", "collection").rows())


def labels_file(name: str) -> str:
    return f"table1/{name}.txt.gz"


def read_labels(path: Path) -> ll.Context:
    """Read a line with the numbers of rows and labels, then each row's label positions from 0."""
    try:
        shape, *rows = gzip.decompress(path.read_bytes()).decode("utf-8-sig").splitlines() or [""]
        if [word.isdecimal() for word in shape.split()] != [True, True]:
            raise ValueError("line 1 must hold the numbers of rows and labels")
        n_rows, n_labels = map(int, shape.split())
        if len(rows) != n_rows:
            raise ValueError(
                f"its first line gives {n_rows:,} as the rows, but it has {len(rows):,}"
            )
        cells = np.zeros((n_rows, n_labels), dtype=np.int8)
        for number, (row, line) in enumerate(zip(cells, rows, strict=True), 2):
            if not all(word.isdecimal() and int(word) < n_labels for word in line.split()):
                raise ValueError(f"line {number:,} must hold positions from 0 to {n_labels - 1:,}")
            row[[int(word) for word in line.split()]] = 1
    except (OSError, EOFError, ValueError) as error:
        raise ll.InputError(f"Cannot read {path}: {error}. docs/paper.md has the format.") from None
    return ll.Context(cells)


def read_available(folder: Path) -> dict[str, ll.Context]:
    """The labels of each data set that the folder holds."""
    reference = json.loads((REFERENCE / "datasets.json").read_text("utf-8"))
    found = {}
    for name in NAMES:
        paths = [folder / file for file in reference.get(name, {}).get("files", [])]
        if paths and all(path.exists() for path in paths):
            found[name] = ll.read(paths).context
        elif (folder / labels_file(name)).exists():
            found[name] = read_labels(folder / labels_file(name))
    return found


def what_is_lacking(found: dict[str, ll.Context], folder: Path) -> str:
    """A message that names the data sets not among `found`, and the remedy. Empty if none."""
    lacking = [name for name in NAMES if name not in found]
    if not lacking:
        return ""
    return (
        f"{folder} lacks {len(lacking)} of the {len(NAMES)} data sets: {', '.join(lacking)}.\n"
        "`make data` downloads those that have an address. docs/paper.md says how to add the "
        "others, and LABELLATTICE_DATASETS chooses another folder."
    )
