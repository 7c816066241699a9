"""Rerun the studies of the paper, and put their tables and figures into docs/paper.md.

A data set is read from the folder that the tests read. If it is not there it is fetched, and if
that fails it is left out.
"""

import argparse
import re
import sys
from pathlib import Path

import matplotlib as mpl
import numpy as np
import polars as pl
from matplotlib.figure import Figure

import labellattice as ll
from labellattice._support.atomic import atomic_write
from scripts.download_data import datasets_folder

ROOT = Path(__file__).resolve().parent.parent
PUBLISHED = pl.read_csv(Path(__file__).with_name("paper_table1.csv"), comment_prefix="#")
COLUMNS = ("rows", "labels", "labelsets", "concepts")
SCALES = {
    "nominal": ll.datasets.nominal_scale,
    "contranominal": ll.datasets.contranominal_scale,
    "ordinal": ll.datasets.ordinal_scale,
}
ORDERS = (2, 3, 4, 8, 16)
ONE_OF_EACH_KIND = ("emotions", "enron", "bibtex")


def data_at_hand(folder):
    for name, files in PUBLISHED.select("name", "files").rows():
        paths = [folder / file for file in files.split()]
        try:
            yield name, ll.read(paths) if paths[0].exists() else ll.datasets.fetch(name)
        except ll.InputError as error:
            print(
                f"Leaving out {name}, which cannot be read from {folder}. {error}", file=sys.stderr
            )


def markdown(header, rows):
    def cell(value):
        if isinstance(value, bool):
            return "yes" if value else "no"
        if isinstance(value, float):
            return f"{value:z.3f}"
        return f"{value:,}" if isinstance(value, int) else value

    rule = ["---"] + ["---:"] * (len(header) - 1)
    return "".join(f"| {' | '.join(map(cell, row))} |\n" for row in [header, rule, *rows])


def two_panels():
    figure = Figure(figsize=(10.4, 5), layout="constrained")
    return figure, figure.subplots(1, 2)


def table_1(datasets, summaries):
    rows, agreeing = [], 0
    for name, *published in PUBLISHED.select("name", *COLUMNS).rows():
        ours = [None] * len(COLUMNS)
        if name in datasets:
            summary, concepts = summaries[name], ll.count_concepts(datasets[name])
            ours = [summary.n_rows, summary.n_labels, summary.n_labelsets, concepts]
        pairs = list(zip(ours, published, strict=True))
        agreeing += sum(a == b for a, b in pairs)
        rows.append([name, *(f"{'–' if a is None else f'{a:,}'} ({b:,})" for a, b in pairs)])
    table = markdown(["Data set", *map(str.capitalize, COLUMNS)], rows)
    return f"{table}\nOf {len(datasets) * len(COLUMNS)} values computed, {agreeing} agree.\n"


def standard_scales():
    # A scale is no sample. Each row twice gives the same coordinates and no warning about hapaxes.
    balances = {
        name: {n: ll.smet(scale(n).to_numpy().repeat(2, axis=0)) for n in ORDERS}
        for name, scale in SCALES.items()
    }
    rows = []
    for n in ORDERS:
        nominal, contranominal, ordinal = (by_order[n] for by_order in balances.values())
        coincide = np.allclose(nominal.by_label.drop("label"), contranominal.by_label.drop("label"))
        points = [", ".join(f"{x:z.2f}" for x in each.aggregate) for each in (nominal, ordinal)]
        rows.append([n, points[0], coincide, points[1], ordinal.by_label["delta_h"][-1]])
    header = [
        *("Order", "Nominal: ΔH, M, VI", "Contranominal is equal"),
        *("Ordinal: ΔH, M, VI", "ΔH of its last label"),
    ]
    figure, axes = two_panels()
    titles = {"contranominal": "Nominal and contranominal scales", "ordinal": "Ordinal scales"}
    for ax, (name, title) in zip(axes, titles.items(), strict=True):
        ll.plot.triangle({f"order {n}": each for n, each in balances[name].items()}, ax=ax)
        ax.set_title(title)
    return markdown(header, rows), figure


def comparison(summaries):
    ranked = sorted(summaries.items(), key=lambda item: item[1].smet.aggregate.delta_h)
    rows = [
        [name, *each.smet.aggregate, f"{each.n_hapaxes / each.n_rows:.0%}", each.kind]
        for name, each in ranked
    ]
    aggregates = {name: each.smet.aggregate for name, each in ranked}
    figure, (whole, apex) = two_panels()
    kinds = {name: summaries[name].smet for name in ONE_OF_EACH_KIND if name in summaries}
    # The crowd at the apex is named in the second panel, where there is room.
    high = {name: at for name, at in aggregates.items() if at.delta_h < 0.6 and name not in kinds}
    ll.plot.triangle(kinds | high, ax=whole)
    ll.plot.triangle(aggregates, ax=apex, zoom=2.5)
    return markdown(["Data set", "ΔH", "M", "VI", "Hapax rows", "Kind"], rows), figure


def threshold_study(emotions):
    sweep = ll.model_selection.threshold_sweep(emotions, random_state=0)
    angry = sweep.by_label.filter(label="angry-aggresive")["vi"]
    table = sweep.by_threshold.select(
        pl.col("threshold").alias("Threshold"),
        pl.col("rows_changed").alias("Rows changed"),
        pl.col("labelsets").alias("Labelsets"),
        pl.col("concepts").alias("Concepts"),
        pl.col("m").alias("M"),
        pl.col("vi").alias("VI"),
        angry.alias("VI of `angry-aggresive`"),
        pl.col("keeps_lattice").alias("Folds keep the lattice"),
    )
    triangles, axes = two_panels()
    for ax, view in zip(axes, ("labels", "folds"), strict=True):
        sweep.plot(ax, view=view)
    return markdown(table.columns, table.rows()), triangles, sweep.plot(view="concepts").figure


def reproduce(folder, out):
    datasets = dict(data_at_hand(folder))
    if "emotions" not in datasets:
        sys.exit(f"The threshold study needs emotions.arff and emotions.xml in {folder}.")
    summaries = {name: ll.describe(data) for name, data in datasets.items()}
    tables, figures = {"table 1": table_1(datasets, summaries)}, {}
    tables["scales"], figures["scales"] = standard_scales()
    tables["data sets"], figures["datasets"] = comparison(summaries)
    tables["thresholds"], figures["thresholds"], figures["concepts"] = threshold_study(
        datasets["emotions"]
    )

    (out / "figures").mkdir(parents=True, exist_ok=True)
    # With a fixed salt and no date, an unchanged figure is an unchanged file.
    with mpl.rc_context({"svg.fonttype": "none", "svg.hashsalt": "paper"}):
        for name, figure in figures.items():
            figure.savefig(out / "figures" / f"paper-{name}.svg", metadata={"Date": None})
    page = re.sub(
        r"(<!-- computed: (.*?) -->\n).*?(<!-- end -->)",
        lambda found: f"{found[1]}\n{tables[found[2]]}\n{found[3]}",
        (ROOT / "docs" / "paper.md").read_text("utf-8"),
        flags=re.S,
    )
    with atomic_write(out / "paper.md") as path:
        path.write_text(page, "utf-8")
    print(*tables.values(), f"Wrote {out / 'paper.md'} and its figures.", sep="\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=ROOT / "docs", help="a folder other than docs")
    mpl.use("Agg")
    reproduce(datasets_folder(), parser.parse_args().out)
