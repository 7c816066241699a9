"""Rerun the studies of the paper, and put their tables and figures into docs/paper.md.

The data sets are read from the folder that the tests read. If some are not there, the page is made
from the others and goes to target/paper, so that the manual never loses a data set.
"""

import argparse
import re
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

import matplotlib as mpl
import polars as pl
from matplotlib.figure import Figure

import labellattice as ll
from labellattice._support.atomic import all_or_none, atomic_write
from labellattice._support.wording import count_with_noun
from scripts import table1
from scripts.download_data import ROOT, datasets_folder
from scripts.paper_figures import aggregates_figure, labels_figure, standard_scales, two_panels

COLUMNS = ("rows", "labels", "labelsets", "concepts")


def markdown(
    header: Sequence[str], rows: Iterable[Sequence[object]], text_columns: Sequence[int] = (0,)
) -> str:
    def cell(value: object) -> str:
        if isinstance(value, bool):
            return "yes" if value else "no"
        if isinstance(value, float):
            return f"{value:z.3f}"
        return f"{value:,}" if isinstance(value, int) else str(value)

    rule = ["---" if at in text_columns else "---:" for at in range(len(header))]
    return "".join(f"| {' | '.join(map(cell, row))} |\n" for row in [header, rule, *rows])


def measure(datasets: dict[str, ll.Context]) -> pl.DataFrame:
    """One row per data set: each of our counts beside the published one, and the aggregate."""
    rows = []
    for published in table1.PUBLISHED.filter(pl.col("name").is_in(list(datasets))).to_dicts():
        labels = datasets[published["name"]]
        summary = ll.describe(labels)
        counts = summary.n_rows, summary.n_labels, summary.n_labelsets, ll.count_concepts(labels)
        row = {"name": published["name"], "collection": published["collection"]}
        for column, count in zip(COLUMNS, counts, strict=True):
            row |= {column: count, f"published_{column}": published[column]}
        row |= summary.smet.aggregate._asdict()
        rows.append(row | {"hapax_share": summary.n_hapaxes / summary.n_rows, "kind": summary.kind})
    return pl.DataFrame(rows)


def agreement(measured: pl.DataFrame) -> str:
    """How many values agree with Table 1, each that does not, and the data sets left out."""
    differences = [
        [row["name"], column, row[column], row[f"published_{column}"]]
        for row in measured.to_dicts()
        for column in COLUMNS
        if row[column] != row[f"published_{column}"]
    ]
    n_values = len(measured) * len(COLUMNS)
    parts = [
        f"Of the {n_values} values of {count_with_noun(len(measured), 'data set')}, "
        f"**{n_values - len(differences)} agree** with the published table.\n"
    ]
    if differences:
        parts.append(markdown(["Data set", "Differs in", "Ours", "Published"], differences))
    if lacking := [name for name in table1.NAMES if name not in measured["name"]]:
        parts.append(f"Left out for lack of their files: {', '.join(lacking)}.\n")
    return "\n".join(parts)


def kinds(measured: pl.DataFrame) -> str:
    """The data sets of each kind, by rising ΔH. Several of one collection are counted."""
    rows = []
    for (kind,), group in measured.sort("delta_h").group_by("kind", maintain_order=True):
        members = group.group_by("collection", maintain_order=True).agg("name").rows()
        names = [each[0] if len(each) == 1 else f"{name} ({len(each)})" for name, each in members]
        span = f"{group['delta_h'][0]:.2f}–{group['delta_h'][-1]:.2f}"
        rows.append([kind, len(group), span, ", ".join(names)])
    return markdown(["Kind", "Sets", "ΔH", "Which"], rows, text_columns=(0, 3))


def threshold_study(emotions: ll.Context) -> tuple[str, Figure, Figure]:
    sweep = ll.model_selection.threshold_sweep(emotions, random_state=0)
    angry = sweep.by_label.filter(label="angry-aggresive")["vi"]
    table = sweep.by_threshold.select(
        pl.col("threshold").alias("Threshold"),
        pl.col("rows_changed").alias("Rows changed"),
        pl.col("labelsets").alias("Labelsets"),
        pl.col("vi").alias("Mean VI"),
        angry.alias("VI of `angry-aggresive`"),
        pl.col("keeps_lattice").alias("Folds keep the lattice"),
    )
    triangles, axes = two_panels()
    for ax, view in zip(axes, ("labels", "folds"), strict=True):
        sweep.plot(ax, view=view)
    return markdown(table.columns, table.rows()), triangles, sweep.plot(view="concepts").figure


def write(out: Path, tables: dict[str, str], figures: dict[str, Figure], csv: str) -> None:
    page = re.sub(
        r"(<!-- computed: (.*?) -->\n).*?(<!-- end -->)",
        lambda found: f"{found[1]}\n{tables[found[2]]}\n{found[3]}",
        (ROOT / "docs" / "paper.md").read_text("utf-8"),
        flags=re.S,
    )
    (out / "figures").mkdir(parents=True, exist_ok=True)
    # With a fixed salt and no date, an unchanged figure is an unchanged file.
    with all_or_none(), mpl.rc_context({"svg.fonttype": "none", "svg.hashsalt": "paper"}):
        for name, figure in figures.items():
            with atomic_write(out / "figures" / f"paper-{name}") as path:
                figure.savefig(path, format=name[-3:], dpi=130, metadata={"Date": None})
        for name, text in {"paper.md": page, "paper-table1.csv": csv}.items():
            with atomic_write(out / name) as path:
                path.write_text(text, "utf-8", newline="\n")


def reproduce(folder: Path, root: Path = ROOT) -> None:
    """Write the page under `root`: into docs if the folder has every data set, else into target."""
    datasets = table1.read_available(folder)
    lacking = table1.what_is_lacking(datasets, folder)
    if not (folder / "emotions.arff").exists():
        sys.exit(f"The threshold study needs emotions.arff in {folder}. Run `make data` first.")
    measured = measure(datasets)
    balances = {name: ll.smet(labels) for name, labels in datasets.items()}
    thresholds, triangles, concepts = threshold_study(datasets["emotions"])
    tables = {"table 1": agreement(measured), "kinds": kinds(measured), "thresholds": thresholds}
    figures = {
        "datasets.svg": aggregates_figure(balances),
        "labels.png": labels_figure(balances),  # As an SVG, its dots would take a megabyte.
        "scales.svg": standard_scales(),
        "thresholds.svg": triangles,
        "concepts.svg": concepts,
    }
    out = root / "target" / "paper" if lacking else root / "docs"
    write(out, tables, figures, measured.write_csv(float_precision=4))
    print(*tables.values(), f"Wrote {out / 'paper.md'}, its table and its figures.", sep="\n")
    if lacking:
        print(f"\n{lacking}\nThe page in docs needs them all, and is unchanged.", file=sys.stderr)


if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__).parse_args()
    mpl.use("Agg")
    try:
        reproduce(datasets_folder())
    except ll.InputError as error:
        sys.exit(str(error))
