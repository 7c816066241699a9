"""Records the installed labellattice as a release: its interface, and a file in each format.

In an environment that holds the release, from the root of the project:

    python -m tests.compatibility.record COMMIT

What it writes under releases/COMMIT is never written again.
"""

import contextlib
import sys
import warnings
from concurrent.futures import Executor, Future
from pathlib import Path

import numpy as np

import labellattice as ll
from tests.compatibility.interface import interface, run_command

RELEASES = Path(__file__).parent / "releases"

LABEL_NAMES = ("sea", "sun, hot", "névé", "fog")
LABELS = [[1, 1, 0, 0], [0, 0, 0, 0], [1, 0, 1, 1], [0, 1, 0, 1], [1, 1, 0, 0], [0, 0, 1, 0]]
FEATURES = [[0.5, 0.0], [0.0, 0.0], [1.25, -3.5], [2.5, 7.5], [0.0, 1e-3], [4.5, 0.0]]

# The name of each file, and the options of `write`.
DATA_FILES = {
    **{f"coast.{suffix}": {} for suffix in ("arff", "arff.gz", "svm", "txt", "dat", "cxt")},
    **{f"coast.{suffix}": {} for suffix in ("csv", "csv.bz2", "tsv", "jsonl", "parquet", "xlsx")},
    "mulan.arff": {"format": "mulan"},
    "tags.csv": {"form": "tags"},
    "long.csv": {"form": "long"},
}
JSON_COMMANDS = ("count", "describe", "smet", "lattice", "concepts")

# The name of each checkpoint, the shape and density of its data, and its min_support.
CHECKPOINTS = {
    "tall": ((400, 44), 0.5, 0),
    "wide": ((44, 400), 0.5, 0),
    "wide-frequent": ((40, 300), 0.5, 3),
}


class StoppingExecutor(Executor):
    """Runs a few tasks, and then stops the count as Ctrl-C does."""

    def __init__(self, n_tasks):
        self.n_tasks = n_tasks

    def submit(self, function, /, *arguments):
        if self.n_tasks == 0:
            raise KeyboardInterrupt
        self.n_tasks -= 1
        future = Future()
        future.set_result(function(*arguments))
        return future


def record_checkpoint(name, shape, density, min_support):
    cells = np.random.default_rng(0).random(shape) < density
    Path(name).mkdir()
    np.savetxt(f"{name}/cells.txt", cells, fmt="%d", delimiter="")
    Path(name, "concepts.txt").write_text(f"{ll.count_concepts(cells, min_support=min_support)}\n")
    with contextlib.suppress(KeyboardInterrupt):
        executor = StoppingExecutor(n_tasks=12)
        ll.count_concepts(cells, min_support=min_support, checkpoint=name, executor=executor)


def record(folder):
    folder.mkdir()
    with contextlib.chdir(folder), warnings.catch_warnings(action="ignore"):
        Path("interface.txt").write_text("\n".join(sorted(interface())) + "\n", "utf-8")
        data = ll.Dataset(ll.Context(LABELS, label_names=LABEL_NAMES), X=FEATURES, name="coast")
        for name, options in DATA_FILES.items():
            ll.write(data, name, **options)
        for command in JSON_COMMANDS:
            Path(f"{command}.json").write_text(
                run_command([command, "coast.arff", "--json"]), "utf-8"
            )
        for name, recipe in CHECKPOINTS.items():
            record_checkpoint(name, *recipe)


if __name__ == "__main__":
    record(RELEASES / sys.argv[1])
