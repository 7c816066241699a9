"""The splitter beside iterative-stratification, scikit-multilearn, optisplit and scikit-learn.

Balance is the peer's label distribution measure (LD) over ours. A detail gives our figure and then
the peer's. A time is for all five pairs of row positions from a dense array, conversion included.
"""

import numpy as np
import pytest
from iterstrat.ml_stratifiers import MultilabelStratifiedKFold
from optisplit.cv_balance import optisplit
from scipy import sparse
from sklearn.model_selection import GroupKFold, KFold
from skmultilearn.model_selection import IterativeStratification

from benches.data import ALL_MULTILABEL, load_context
from benches.measure import run_python
from labellattice.model_selection import LabelsetKFold
from tests.data import MULTILABEL, load, reference

SEEDS = range(5)
PEER = "iterative-stratification"
BALANCE = "Label balance"
# optisplit scores the whole split again for each label, so its time grows with their square.
FEW_LABELS = [name for name in MULTILABEL if reference()[name]["labels"] <= 100]
# scikit-multilearn keeps the rows of every pair of labels in Python lists.
SMALL = [name for name in FEW_LABELS if reference()[name]["rows"] <= 5000]


def folds(splitter, labels, seed, **groups):
    cv = splitter(5, shuffle=True, random_state=seed)
    return [test for _, test in cv.split(labels, labels, **groups)]


def flaws(labels, tests):
    """LD × 1000, the label–fold pairs with no positive, and the spread of the fold sizes."""
    counts = np.array([labels[test].sum(axis=0) for test in tests])
    sizes, totals = np.array([len(test) for test in tests]), labels.sum(axis=0)
    odds = counts / np.maximum(sizes[:, None] - counts, 1)
    distribution = np.abs(odds - totals / (len(labels) - totals)).mean()
    return 1000 * distribution, (counts == 0).sum(), np.ptp(sizes)


def mean_flaws(splitter, labels):
    return np.mean([flaws(labels, folds(splitter, labels, seed)) for seed in SEEDS], axis=0)


@pytest.mark.parametrize("name", ALL_MULTILABEL)
def test_balance(compare, name):
    labels = load_context(name).to_numpy()
    splitters = LabelsetKFold, MultilabelStratifiedKFold, KFold
    ours, peer, plain = (mean_flaws(splitter, labels) for splitter in splitters)
    detail = "; ".join(
        f"{what} {ours[at]:.3g}, {peer[at]:.3g}, KFold {plain[at]:.3g}"
        for at, what in enumerate(("LD × 1000", "no positive", "size spread"))
    )
    compare(BALANCE, name, {PEER: peer[0] / ours[0]}, detail=detail)


@pytest.mark.parametrize("name", SMALL)
def test_balance_against_second_order(compare, name):
    """It aims at pairs of labels, which LD does not measure."""
    labels = load(name).Y
    # It refuses a seed, and breaks ties with NumPy's global generator.
    np.random.seed(0)
    tests = [test for _, test in IterativeStratification(5, order=2).split(labels, labels)]
    ours, peer = mean_flaws(LabelsetKFold, labels), flaws(labels, tests)
    detail = f"LD × 1000 {ours[0]:.3g}, {peer[0]:.3g}; no positive {ours[1]:.3g}, {peer[1]}"
    compare(BALANCE, name, {"scikit-multilearn": peer[0] / ours[0]}, detail=detail)


@pytest.mark.filterwarnings("ignore::scipy.sparse.SparseEfficiencyWarning")
@pytest.mark.parametrize("name", FEW_LABELS)
def test_balance_against_optisplit(compare, monkeypatch, name):
    """It improves a random split label by label, and gets the better of its two aims."""
    labels = load(name).Y
    # optisplit uses this alias, which NumPy 1.24 removed. Its seed has no effect.
    monkeypatch.setattr(np, "int", int, raising=False)
    # It divides by each label's count, and writes to the matrix that it gets.
    present = sparse.csr_matrix(labels[:, labels.any(axis=0)], dtype=int)
    splits = (optisplit(5, present.copy(), aim) for aim in ("ld", "rld"))
    peer = min(flaws(labels, [test for _, test in split])[0] for split in splits)
    ours = mean_flaws(LabelsetKFold, labels)[0]
    detail = f"LD × 1000 {ours:.3g}, {peer:.3g}"
    compare(BALANCE, name, {"optisplit": peer / ours}, detail=detail)


@pytest.mark.parametrize("name", ALL_MULTILABEL)
def test_speed(race, name):
    labels = load_context(name).to_numpy()
    peers = {PEER: lambda: folds(MultilabelStratifiedKFold, labels, 0)}
    ours, [theirs] = race("Speed", name, lambda: folds(LabelsetKFold, labels, 0), peers)
    for tests in (ours, theirs):
        assert np.array_equal(np.sort(np.concatenate(tests)), np.arange(len(labels)))


@pytest.mark.parametrize("name", ["emotions", "enron", "bibtex"])
@pytest.mark.parametrize("n_groups", [15, 50, 200])
def test_groups(compare, name, n_groups):
    """Groups of log-normal sizes whose rows have similar labels, as those of one author do."""
    labels, random = load(name).Y, np.random.default_rng(0)
    likeness = labels @ random.normal(size=labels.shape[1]) + random.normal(0, 1.5, len(labels))
    weights = random.lognormal(0, 0.8, n_groups)
    drawn = np.sort(random.choice(n_groups, len(labels), p=weights / weights.sum()))
    groups = drawn[likeness.argsort().argsort()]
    runs = [flaws(labels, folds(LabelsetKFold, labels, seed, groups=groups)) for seed in SEEDS]
    ours = np.mean(runs, axis=0)
    peer = flaws(labels, [test for _, test in GroupKFold(5).split(labels, groups=groups)])
    detail = f"no positive {ours[1]:.3g}, {peer[1]}; size spread {ours[2]:.3g}, {peer[2]}"
    case = f"{name}, {n_groups} groups"
    compare(f"{BALANCE} with groups", case, {"`GroupKFold`": peer[0] / ours[0]}, detail=detail)


LARGE = """
import sys
import labellattice as ll
from benches.measure import best_seconds

labels = ll.datasets.make_tags(int(sys.argv[1]), 30_000, cardinality=5, random_state=0).to_sparse()
cv = ll.model_selection.LabelsetKFold()
print(best_seconds(lambda: list(cv.split(labels, labels)), rounds=2))
"""


def test_a_million_rows(record):
    small, large = (run_python("-c", LARGE, n_rows) for n_rows in (100_000, 1_000_000))
    detail = f"{large.megabytes:,.0f} MB; a tenth of the rows takes {float(small.out):.2g} s"
    record("5 folds of 1,000,000 × 30,000", float(large.out), "s", detail=detail)
