"""Find what is bought together, mine association rules, and check them on held-out baskets."""

import argparse
import sys
from pathlib import Path
from tempfile import mkdtemp

import numpy as np
import polars as pl

import labellattice as ll
import samples


def confidence(baskets: ll.Dataset, premise: list[str], conclusion: str) -> float:
    """Of the baskets with the premise, the share that also have the conclusion."""
    with_premise = len(baskets.extent(premise))
    return len(baskets.extent([*premise, conclusion])) / with_premise if with_premise else np.nan


def main(path: Path, min_confidence: float, folder: Path) -> None:
    data = ll.read(path, form="baskets")
    print(f"{data.n_rows:,} baskets, {data.n_labels:,} items")
    print(f"{ll.count_concepts(data, min_support=0.01):,} closed itemsets in 1% of them or more")

    print("\nMost often bought together")
    top = ll.top_concepts(data, 5, by="support", min_support=1, min_size=2)
    for items, support in top.select("intent", "support").iter_rows():
        print(f"  {support:6,}  {' + '.join(items)}")

    # Among many rules, some look strong by chance, so check them on other baskets. This split
    # is random on purpose: a balanced split would copy the chance patterns into both parts.
    held_out = np.random.default_rng(0).random(data.n_rows) < 0.3
    train, test = data.take(~held_out), data.take(held_out)
    rules = ll.association_rules(train, min_support=20, min_confidence=min_confidence).table
    pairs = rules.select("premise", "conclusion").iter_rows()
    checked = pl.Series([confidence(test, *pair) for pair in pairs], dtype=pl.Float64)
    rules = rules.with_columns(held_out=checked).sort("lift", descending=True, maintain_order=True)

    print(f"\n{len(rules):,} rules, the highest lift first\n  lift  confidence  held out")
    for rule in rules.head(10).iter_rows(named=True):
        figures = f"{rule['lift']:6.1f}  {rule['confidence']:10.2f}  {rule['held_out']:8.2f}"
        print(f"{figures}  {' + '.join(rule['premise'])} -> {rule['conclusion']}")

    output = folder / "rules.jsonl"
    rules.write_ndjson(output)
    print(f"\nWrote all the rules to {output}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, help="a CSV file with one basket a line")
    parser.add_argument("--min-confidence", type=float, default=0.5, help="(default: 0.5)")
    options = parser.parse_args()
    folder = Path(mkdtemp(prefix="labellattice-"))
    try:
        main(options.file or samples.baskets(folder), options.min_confidence, folder)
    except ll.LabelLatticeError as error:
        sys.exit(str(error))
