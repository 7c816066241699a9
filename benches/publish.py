"""Fills the marked tables of docs/benchmarks/, and figures.csv there, from the last `make bench`.

A page marks a place with `<!-- run -->`, `<!-- ratios: AREAS -->` or `<!-- figures: AREAS -->`, and
ends it with `<!-- end -->`. An area is the NAME of a file benches/bench_NAME.py.
"""

import argparse
import csv
import re
import sys
import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from statistics import median

from benches.results import RESULTS, ROOT, Figure, Results, read, rounded

MARKED = re.compile(r"(<!-- (run|ratios|figures):?([\w ]*) -->\n).*?(<!-- end -->)", re.S)
COLUMNS = ("area", "work", "data", "peer", "value", "unit", "is_lower_bound", "detail")


def kind_of(figure: Figure) -> str:
    return "ratios" if figure.peer else "figures"


def ranges(figures: Iterable[Figure]) -> Iterator[list[Figure]]:
    """The figures of each work and peer, from the least to the greatest."""
    groups = defaultdict(list)
    for figure in figures:
        groups[figure.area, figure.work, figure.peer, figure.unit].append(figure)
    return (sorted(group, key=lambda figure: figure.value) for group in groups.values())


def ratio_row(group: list[Figure]) -> Sequence[str]:
    worst, best = group[0], group[-1]
    # A peer that was stopped makes a lower bound of every rank from its own upwards.
    is_bound = any(each.is_lower_bound for each in group[: len(group) // 2 + 1])
    middle = "over " * is_bound + rounded(median(each.value for each in group))
    ends = (f"{each.shown} ({each.data})" for each in (worst, best))
    return worst.work, worst.peer, str(len(group)), next(ends), middle, next(ends)


def figure_row(group: list[Figure]) -> Sequence[str]:
    least, most = group[0], group[-1]
    unit = most.unit if most.unit in ("", "×", "%") else f" {most.unit}"
    if len(group) == 1:
        return most.work, most.shown + unit, most.detail
    middle = rounded(median(each.value for each in group))
    note = f"median {middle} of {len(group)} cases; lowest: {least.data}; highest: {most.data}"
    return most.work, f"{least.shown} to {most.shown}{unit}", note


def table(kind: str, figures: Iterable[Figure]) -> str:
    if kind == "ratios":
        header, row = ("Work", "Against", "Cases", "Worst", "Median", "Best"), ratio_row
    else:
        header, row = ("Work", "Measured", "Notes"), figure_row
    lines = [f"| {' | '.join(cells)} |" for cells in (header, *map(row, ranges(figures)))]
    return "\n".join([lines[0], "|---" * len(header) + "|", *lines[1:]])


def provenance(results: Results) -> str:
    counts, first = Counter(run for run, _ in results.passed.values()), results.runs[0]
    versions = ", ".join(f"{name} {version}" for name, version in first["versions"].items())
    text = (
        f"The generated tables come from `make bench` on {first['date']}, at commit "
        f"{first['commit']}. It passed {counts[0]} cases on {first['cores']} cores of an "
        f"{first['cpu']} processor, with the `{first['cpu_path']}` path, under {first['system']}. "
        f"The versions were {versions}."
    )
    for at, run in enumerate(results.runs):
        if at and counts[at]:
            text += f" A later run added {counts[at]}, on {run['date']} at commit {run['commit']}."
    if missing := results.missing():
        names = ", ".join(f"`{case.removeprefix('benches/')}`" for case in missing)
        text += f" **The run is incomplete.** The tables lack {names}."
    return textwrap.fill(text, 100, break_long_words=False, break_on_hyphens=False)


def publish(results: Results, folder: Path) -> None:
    figures = results.figures()
    shown = [figure for figure in figures if figure.on_page]
    unplaced = {(kind_of(figure), figure.area) for figure in shown}

    def fill(match: re.Match[str]) -> str:
        start, kind, areas, end = match.groups()
        places = [(kind, area) for area in areas.split()]
        unplaced.difference_update(places)
        chosen = (each for place in places for each in shown if (kind_of(each), each.area) == place)
        return f"{start}\n{provenance(results) if kind == 'run' else table(kind, chosen)}\n\n{end}"

    pages = {page: MARKED.sub(fill, page.read_text("utf-8")) for page in folder.glob("*.md")}
    if unplaced:
        marks = ", ".join(f"<!-- {kind}: {area} -->" for kind, area in sorted(unplaced))
        sys.exit(f"No page in {folder} has a place for some figures. Add {marks}.")
    for page, text in pages.items():
        page.write_text(text, "utf-8")
    with (folder / "figures.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, COLUMNS, extrasaction="ignore", lineterminator="\n")
        writer.writeheader()
        writer.writerows(each._asdict() | {"value": f"{each.value:.4g}"} for each in figures)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m benches.publish", description=__doc__)
    parser.add_argument("--results", type=Path, default=RESULTS)
    parser.add_argument("--folder", type=Path, default=ROOT / "docs" / "benchmarks")
    parser.add_argument(
        "--incomplete", action="store_true", help="publish a partial run, and name what it lacks"
    )
    options = parser.parse_args(arguments)
    if not options.results.exists():
        sys.exit(f"{options.results} is missing. `make bench` writes it.")
    results = read(options.results)
    if (missing := results.missing()) and not options.incomplete:
        sys.exit(
            f"The run lacks {len(missing)} of its cases or files, such as {missing[0]}. Finish it "
            "with `python -m benches.run --resume`, or pass --incomplete."
        )
    publish(results, options.folder)


if __name__ == "__main__":
    main()
