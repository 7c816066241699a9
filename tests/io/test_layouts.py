"""The sample of each layout, and public files that users brought."""

import json
import pickle
import warnings

import pytest

import labellattice as ll
from tests import data as public
from tests.io.helpers import INPUTS, rows_of

LAYOUTS = INPUTS / "layouts"
CASES = json.loads((LAYOUTS / "expected.json").read_text("utf-8"))
READABLE = [
    {"file": case["file"], **case.get("then", case)}
    for case in CASES
    if "rows" in case.get("then", case)
]


def by_file(cases):
    return pytest.mark.parametrize("case", cases, ids=lambda case: case["file"])


@by_file(READABLE)
def test_sample(case):
    data = ll.read(LAYOUTS / case["file"], **case["options"])
    for each in (data, pickle.loads(pickle.dumps(data))):
        assert (list(each.label_names), rows_of(each)) == (case["label_names"], case["rows"])


@by_file([case for case in CASES if "rows" not in case])
def test_a_doubtful_sample_is_refused_or_warned_of(case):
    path = LAYOUTS / case["file"]
    expected = ll.InputError if "error" in case else (ll.InputError, ll.LabelLatticeWarning)
    with warnings.catch_warnings(action="error"), pytest.raises(expected) as raised:
        ll.read(path, **case["options"])
    assert str(raised.value).startswith(str(path))
    assert case.get("error", case.get("flags")) in str(raised.value).removeprefix(str(path))


@pytest.mark.parametrize(
    "name", ["groceries.csv", "tox21.csv.gz", "cooking.txt.gz", "taco.json.gz"]
)
def test_public_files_have_their_sizes(name):
    sizes = json.loads((INPUTS.parents[1] / "reference/more_datasets.json").read_text())["users"]
    data = ll.read(public.data_file(f"users/{name}"), missing="absent" if "tox" in name else None)
    found = {"rows": len(data), "labels": data.n_labels}
    found |= {"ones": data.Y.sum()} if data.counts is None else {"boxes": data.counts.sum()}
    assert found == sizes[name]
