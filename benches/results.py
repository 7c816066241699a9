"""The file in which `make bench` keeps its figures.

It has one JSON object a line, and is only added to, so a crash keeps the figures so far.
A line describes the machine and versions of a run, lists the cases of a file, or has the figures of
a case that passed.
"""

import json
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
RESULTS = ROOT / "target" / "bench.jsonl"
FILES = sorted(ROOT.glob("benches/bench_*.py"))


def rounded(value: float) -> str:
    """Whole from 100 on, and otherwise two digits, or three where two would blur a near tie."""
    if abs(value) >= 99.5:
        return f"{value:,.0f}"
    return f"{value:.2f}" if 0.95 <= value < 1.1 else f"{value:#.2g}".rstrip(".")


class Figure(NamedTuple):
    area: str
    work: str
    value: float
    unit: str
    data: str = ""
    peer: str = ""
    is_lower_bound: bool = False
    on_page: bool = True
    detail: str = ""

    @property
    def shown(self) -> str:
        return "over " * self.is_lower_bound + rounded(self.value)


class Results(NamedTuple):
    # The first run, and then each that resumed it.
    runs: list[dict]
    # By file.
    cases: dict[str, list[str]]
    # By case, with the position of the run in which it passed.
    passed: dict[str, tuple[int, list[Figure]]]

    def figures(self) -> list[Figure]:
        """In the order of the cases, whichever run measured them."""
        cases = (case for file in sorted(self.cases) for case in self.cases[file])
        return [figure for case in cases if case in self.passed for figure in self.passed[case][1]]

    def missing(self) -> list[str]:
        """The files that never started, and the cases that failed, were skipped or did not run."""
        wanted = (case for file in FILES for case in self.cases.get(file.name, [file.name]))
        return [case for case in wanted if case not in self.passed]


def append(path: Path, **line: object) -> None:
    with path.open("a", encoding="utf-8") as file:
        file.write(json.dumps(line) + "\n")


def read(path: Path) -> Results:
    results = Results([], {}, {})
    for line in map(json.loads, path.read_text("utf-8").splitlines()):
        if "run" in line:
            results.runs.append(line["run"])
        elif "file" in line:
            results.cases[line["file"]] = line["cases"]
        else:
            figures = [Figure(**each) for each in line["figures"]]
            results.passed[line["case"]] = (len(results.runs) - 1, figures)
    return results
