"""The time and the memory that it takes to find label issues.

Each figure is one run on one thread. The peak with scores includes their own 800 MB.
"""

import pytest

from benches.data import load_context
from benches.measure import best_seconds, run_python
from labellattice import find_label_issues

LARGE = """
import sys, time, numpy as np, labellattice as ll
labels, scores = ll.datasets.make_tags(100_000, 1000, random_state=0), None
if sys.argv[1] == "with scores":
    scores = np.random.default_rng(0).random((100_000, 1000))
    scores *= 0.01
    scores[labels.to_sparse().nonzero()] += 0.5
find, start = ll.find_label_issues, time.perf_counter()
assert find(labels, scores=scores, random_state=0, n_jobs=1).height == 100_000
print(time.perf_counter() - start)
"""


@pytest.mark.parametrize("case", ["labels alone", "with scores"])
def test_large(record, case):
    run = run_python("-c", LARGE, case)
    detail = f"{run.megabytes:,.0f} MB"
    record(f"`find_label_issues`, 100,000 × 1,000, {case}", float(run.out), "s", detail=detail)


@pytest.mark.parametrize("name", ["bibtex", "imdb", "stackex_cooking", "delicious"])
def test_public_data(record, name):
    labels = load_context(name)
    seconds = best_seconds(lambda: find_label_issues(labels, random_state=0, n_jobs=1), rounds=1)
    size = f"{labels.n_rows:,} × {labels.n_labels}"
    record("`find_label_issues`, public data", seconds, "s", data=name, detail=size)
