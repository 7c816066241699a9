"""Make folds that keep each patient together, and score a model only on the certain labels.

The table has a column for each label, with 1, 0, or -1 for uncertain. An empty cell is unknown.
"""

import argparse
import sys
from pathlib import Path
from tempfile import mkdtemp

import numpy as np
import polars as pl
from numpy.typing import NDArray
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict

import labellattice as ll
import samples
from labellattice.model_selection import LabelsetKFold, audit_split


def roc_auc(
    data: ll.Dataset, label: str, X: NDArray[np.float64], folds: NDArray[np.int64]
) -> float:
    """Cross-validate a forest for a label, without the rows where that label is in doubt."""
    certain = np.ones(data.n_rows, bool)
    if f"{label}?" in data.label_names:
        certain[data.extent([f"{label}?"])] = False
    y, cv = data.select([label]).Y[certain, 0], PredefinedSplit(folds[certain])
    if not certain.any() or any(len(set(y[train])) < 2 for train, _ in cv.split()):
        return np.nan  # The label is too rare to be learnt in every fold.
    forest = RandomForestClassifier(30, random_state=0)
    scores = cross_val_predict(forest, X[certain], y, cv=cv, method="predict_proba")
    return float(roc_auc_score(y, scores[:, 1]))


def main(path: Path, groups: str, labels: list[str] | None, folder: Path) -> None:
    # A -1 or an empty cell under "edema" becomes the label "edema?", which is balanced too.
    # If an empty cell means "no" in your data, use missing="absent".
    data = ll.read(path, label_columns=labels, uncertain="label", missing="label")
    print("Labels:", ", ".join(data.label_names))

    by_row = np.random.default_rng(0).permutation(data.n_rows) % 5
    by_group = np.empty(data.n_rows, np.int64)
    for fold, (_, test) in enumerate(LabelsetKFold(5).split(None, data, groups=groups)):
        by_group[test] = fold

    # A patient's number is no feature. Leave out any other numeric id in the same way.
    features = [name for name in data.feature_names if name.casefold() != groups.casefold()]
    X = pl.DataFrame([data.column(name) for name in features]).cast(pl.Float64).to_numpy()
    print("Features:", ", ".join(features) or "none, so no model is scored")
    doubts = {f"{label}?" for label in data.label_names}
    scored = [label for label in data.label_names if features and label not in doubts]
    for name, folds in {"Random folds": by_row, "Grouped folds": by_group}.items():
        audit = audit_split(data, folds, groups=groups)
        print(f"\n{name}\n  groups in more than one fold: {len(audit.leaked_groups)}")
        for label in scored:
            print(f"  {label}, ROC AUC: {roc_auc(data, label, X, folds):.3f}")
    print("\nOnly the grouped folds tell how a model does on groups that it has never seen.")

    output = folder / "folds.csv"
    pl.DataFrame({"fold": by_group}).with_row_index("row").write_csv(output)
    print(f"Wrote each row's grouped fold to {output}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, help="a table, such as a CSV file")
    parser.add_argument("--groups", default="patient", help="the group column (default: patient)")
    parser.add_argument("--labels", nargs="+", help="the label columns, if others hold 0 and 1 too")
    options = parser.parse_args()
    folder = Path(mkdtemp(prefix="labellattice-"))
    try:
        main(options.file or samples.scans(folder), options.groups, options.labels, folder)
    except ll.LabelLatticeError as error:
        sys.exit(str(error))
