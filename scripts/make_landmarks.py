"""Measures the well-known data sets, and stores the aggregates that the report's triangle shows.

Run `python -m scripts.make_landmarks` in the root of the checkout. It needs all the data sets of
`scripts/table1.py`. Three numbers of each are stored, and none of its rows.
"""

import json
import sys
from pathlib import Path

import labellattice as ll
from labellattice._report.landmarks import DIGITS
from scripts import table1
from scripts.download_data import ROOT, datasets_folder

PATH = ROOT / "python" / "labellattice" / "_report" / "landmarks.json"


def landmarks_text(datasets: dict[str, ll.Context]) -> str:
    collections: dict[str, dict[str, dict[str, float]]] = {}
    for name, labels in datasets.items():
        point = ll.smet(labels).aggregate._asdict()
        members = collections.setdefault(table1.COLLECTIONS[name], {})
        members[name] = {axis: round(share, DIGITS) for axis, share in point.items()}
    return json.dumps({"format_version": 2, "collections": collections}, indent=2) + "\n"


def main(folder: Path, path: Path = PATH) -> None:
    datasets = table1.read_available(folder)
    if lacking := table1.what_is_lacking(datasets, folder):
        sys.exit(f"{lacking}\n{path} is unchanged.")
    path.write_text(landmarks_text(datasets), encoding="utf-8")


if __name__ == "__main__":
    main(datasets_folder())
