"""Turn your own model's scores into labels, evaluate them, and find labels that look wrong.

The scores must be for rows that the model was not trained on.
"""

import argparse
import sys
from pathlib import Path
from tempfile import mkdtemp

import polars as pl

import labellattice as ll
import samples
from labellattice.classifiers import ScoreDecoder
from labellattice.model_selection import split


def main(labels_path: Path, scores_path: Path, groups: str | None, folder: Path) -> None:
    data = ll.read(labels_path)
    # Columns are matched to the labels by name, and rows by position. The commands
    # `labellattice evaluate` and `labellattice issues` can also match rows by a column of ids.
    try:
        scores = pl.read_csv(scores_path, infer_schema_length=None)
    except (OSError, pl.exceptions.PolarsError) as error:
        sys.exit(f"Cannot read {scores_path} as a CSV file: {error}")
    if len(scores) != data.n_rows:
        sys.exit(f"There are {len(scores):,} rows of scores for {data.n_rows:,} of labels.")

    # Half of the rows tune the rule, and the other half measure it.
    tune, test = split(data, [0.5, 0.5], groups=groups, random_state=0)
    decoder = ScoreDecoder("f1").fit(scores[tune], data.take(tune))

    truth = data.take(test)
    plain = ll.evaluate(truth, scores[test] > 0.5)
    tuned = ll.evaluate(truth, decoder.predict_tags(scores[test]), scores=scores[test])
    print(f"F1 with scores cut at 0.5: {plain.summary['f1']:.3f}")
    print(f"F1 with the tuned rule: {tuned.summary['f1']:.3f}\n\n{tuned}")

    # Review these rows before you change them. Test labels that are edited to agree with a
    # model flatter that model.
    issues = ll.find_label_issues(data, scores=scores, random_state=0)
    print("\nThe rows to review first, counted from 0")
    for row, add, remove in issues.head(10).select("row", "add", "remove").iter_rows():
        edits = [f"{verb} {label}" for verb, label in [("add", add), ("remove", remove)] if label]
        print(f"  row {row} has {list(data.intent([row]))}: {' and '.join(edits)}")

    output = folder / "review.jsonl"
    issues.write_ndjson(output)
    print(f"\nWrote all the rows, the most suspect first, to {output}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", nargs="?", type=Path, help="the true labels, in any format")
    parser.add_argument(
        "scores", nargs="?", type=Path, help="a CSV file of scores: a column per label, no ids"
    )
    parser.add_argument("--groups", help="a column whose rows stay together, such as author")
    options = parser.parse_args()
    if options.labels and not options.scores:
        parser.error("give the file of scores too")
    folder = Path(mkdtemp(prefix="labellattice-"))
    if not options.labels:
        options.labels, options.scores = samples.scored_photos(folder)
    try:
        main(options.labels, options.scores, options.groups, folder)
    except ll.LabelLatticeError as error:
        sys.exit(str(error))
