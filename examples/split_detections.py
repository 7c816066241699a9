"""Split a COCO file so that the test part gets a fifth of each class's boxes, and audit it."""

import argparse
import subprocess
import sys
from pathlib import Path
from tempfile import mkdtemp

import numpy as np

import labellattice as ll
import samples
from labellattice.model_selection import audit_split, split


def main(path: Path, groups: str | None, folder: Path) -> None:
    data = ll.read(path)
    boxes = data.counts  # images × classes
    if boxes is None:
        sys.exit(f"{path} has no boxes. Give a COCO file.")
    print(f"{data.n_rows:,} images, {data.n_labels} classes, {boxes.sum():,} boxes")

    # The data brings its counts, so the split balances boxes and not only images.
    train, test = split(data, [0.8, 0.2], groups=groups, random_state=0)
    random_test = np.random.default_rng(0).permutation(data.n_rows)[: len(test)]

    totals = boxes.sum(axis=0)
    used = totals > 0
    print("\nHow far a class's share of boxes in the test part is from 20%, on average")
    for name, rows in {"random split": random_test, "balanced split": test}.items():
        shares = boxes[rows].sum(axis=0)[used] / totals[used]
        print(f"  {name}: {100 * np.abs(shares - 0.2).mean():.1f} points")

    # The audit looks for leaks, drift and missing classes. It counts images, not boxes.
    print(f"\n{audit_split(data, {'train': train, 'test': test}, groups=groups)}\n", flush=True)

    # The command writes COCO files. With the same seed it makes the same split.
    command = ["split", str(path), "--sizes", "80%,20%", "--seed", "0", "-o", str(folder)]
    if groups:
        command += ["--groups", groups]
    if subprocess.call([sys.executable, "-m", "labellattice", *command], stdout=subprocess.DEVNULL):
        sys.exit("The parts were not written.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, help="a COCO annotation file")
    parser.add_argument("--groups", help="a field of the images to keep together, such as video_id")
    options = parser.parse_args()
    folder = Path(mkdtemp(prefix="labellattice-"))
    try:
        main(options.file or samples.harbour(folder), options.groups, folder)
    except ll.LabelLatticeError as error:
        sys.exit(str(error))
