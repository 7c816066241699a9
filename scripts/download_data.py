"""Download the public data sets that `fetch` knows into data/, and name those that are lacking."""

import json
import os
import sys
from pathlib import Path

import labellattice as ll
from labellattice.datasets._catalogue import CATALOGUE

ROOT = Path(__file__).resolve().parent.parent
REFERENCE = ROOT / "tests" / "reference"


def datasets_folder(root: Path = ROOT) -> Path:
    """Where the tests, the benchmarks and the scripts read the data sets."""
    if named := os.environ.get("LABELLATTICE_DATASETS"):
        return Path(named).resolve()
    full_collection = root.parent / "shared" / "datasets"
    return full_collection if full_collection.is_dir() else root / "data"


def names_without_address() -> list[str]:
    reference = json.loads((REFERENCE / "datasets.json").read_text("utf-8"))
    return sorted(reference.keys() - CATALOGUE.keys())


def main(root: Path = ROOT) -> None:
    folder, failed = root / "data", []
    for name in CATALOGUE:
        try:
            ll.datasets.fetch(name, cache=folder)
        except ll.InputError as error:
            print(error, file=sys.stderr)
            failed.append(name)

    print(f"{folder} has {len(CATALOGUE) - len(failed)} of the catalogue's {len(CATALOGUE)} sets.")
    print(
        f"The catalogue has no address for {', '.join(names_without_address())}, nor for the files "
        "of sparse/, table1/ and users/. Tests and benchmarks that need them skip."
    )
    if (in_use := datasets_folder(root)) != folder:
        print(f"The tests read {in_use} instead. LABELLATTICE_DATASETS chooses the folder.")
    if failed:
        sys.exit(f"Could not download {', '.join(failed)}. Run make data again to retry.")


if __name__ == "__main__":
    main()
