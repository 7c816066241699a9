"""Runs every benchmark, and keeps the figures in target/bench.jsonl.

Each file gets a process of its own. Memory, thread pools and CPU affinity then do not pass from one
file to the next, and a crash in native code ends only its file.
"""

import argparse
import datetime
import os
import platform
import re
import subprocess
import sys
from importlib import metadata
from pathlib import Path

from benches.results import FILES, RESULTS, ROOT, append, read
from labellattice import _core

PACKAGES = (
    *("numpy", "scipy", "polars", "pyarrow", "scikit-learn", "iterative-stratification"),
    *("liac-arff", "libmultilabel", "mlxtend", "napkinxc", "odis-python", "optisplit", "pyfim"),
    "scikit-multilearn",
)


def output_of(*command: str) -> str:
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout.strip()


def cpu_name() -> str:
    info = Path("/proc/cpuinfo")
    found = info.exists() and re.search(r"model name\s*: (.*)", info.read_text())
    return found[1] if found else platform.processor()


def describe_run() -> dict:
    installed = {each.name.lower(): each.version for each in metadata.distributions()}
    versions = {"Python": platform.python_version(), "Rust": output_of("rustc", "-V").split()[1]}
    return {
        "date": datetime.datetime.now(datetime.UTC).date().isoformat(),
        "commit": output_of("git", "describe", "--always", "--dirty", "--exclude=*"),
        "system": f"{platform.system()} {platform.machine()}",
        "cpu": cpu_name(),
        "cores": os.cpu_count(),
        "cpu_path": _core.counting.cpu_paths()[-1],
        "versions": versions | {name: installed[name] for name in PACKAGES if name in installed},
    }


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benches.run", description=__doc__)
    parser.add_argument("--resume", action="store_true", help="run only the cases that are missing")
    RESULTS.parent.mkdir(exist_ok=True)
    if not parser.parse_args().resume and RESULTS.exists():
        RESULTS.replace(RESULTS.with_suffix(".previous.jsonl"))
    append(RESULTS, run=describe_run())
    for file in FILES:
        if any(file.name in case for case in read(RESULTS).missing()):
            print(f"\n{file.name}", flush=True)
            # A warning is shown, but does not cost the case its figures as it would in a test.
            options = ["-q", "-Wdefault", "--benchmark-quiet", f"--results={RESULTS}"]
            subprocess.run([sys.executable, "-m", "pytest", file, *options], cwd=ROOT)
    if missing := read(RESULTS).missing():
        print("\nThese failed, were skipped or did not run:", *missing, sep="\n")
        sys.exit(f"`{sys.executable} -m benches.run --resume` runs only those.")
    print(f"\nAll passed. `{sys.executable} -m benches.publish` puts the figures in the manual.")


if __name__ == "__main__":
    main()
