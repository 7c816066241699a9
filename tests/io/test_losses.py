"""`write` says what a file loses without reading it. Here it is read, to see if that is so."""

import re
import warnings

import numpy as np
import polars as pl
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import labellattice as ll
from tests.io.helpers import GOOD_CASES, INPUTS, dense, rows_of, written
from tests.strategies import matrices

TABLES = ("csv", "tsv", "jsonl", "parquet", "xlsx")
TARGETS = [
    *((suffix, None) for suffix in ("arff", "svm", "txt", "dat", "cxt")),
    *((suffix, form) for suffix in TABLES for form in ("indicators", "tags", "long")),
]
NAMED_FORMATS = {"txt": "xc", "dat": "fimi"}
NAMES = (
    *("sea", "sun", "fog", "a b", " sea", "a,b", "a|b", "a\nb", "", "0", "1", "2", "10", "true"),
    *("id", "labels", "total", "<a><b>", "[x]", "=x", "NA", "é", "e\u0301", "userId"),
)
every_target = pytest.mark.parametrize(("suffix", "form"), TARGETS)


def options_in(warned):
    options = {}
    for name, number, text in re.findall(r'(?s)(\w+) \(--[-\w]+\) (?:(-\d+)|"(.*?)")', warned):
        options[name] = int(number) if number else text
    return options


def differences(data, back):
    """What did not come back. Rows and features that had no names may gain some."""
    found = set()
    if (data.label_names, rows_of(data)) != (back.label_names, rows_of(back)):
        found.add("label")
    if data.context._row_names is not None and data.row_names != back.row_names:
        found.add("row names")
    X, Z = dense(data.X), dense(back.X)
    if X is None or Z is None or X.shape != Z.shape:
        are_equal = X is Z
    else:
        # A workbook has 16 digits, one short of what a float may need.
        are_equal = np.allclose(X, Z, rtol=1e-15, atol=0, equal_nan=True)
    is_numbered = data._origin.format in ("libsvm", "xc")
    if not are_equal or not (is_numbered or data.feature_names == back.feature_names):
        found.add("feature")
    return found


def check_warning(data, path, form):
    warned = written(data, path, form=form).removeprefix(f"{path}: ")
    try:
        with warnings.catch_warnings(action="ignore", category=ll.LabelLatticeWarning):
            back = ll.read(path, format=NAMED_FORMATS.get(path.suffix[1:]), **options_in(warned))
            found = differences(data, back) if len(back) == len(data) else None
    except ll.InputError:
        found = None
    if "annot be read back" in warned or "rows read back as" in warned:
        assert found is None or found, warned
        return
    topics = {"label": "hold the (label|\\w+ of the labels)", "row names": "row names"}
    topics["feature"] = "the feature|Its features|a feature"
    assert found == {topic for topic, words in topics.items() if re.search(words, warned)}, warned


@st.composite
def data_sets(draw):
    Y = draw(matrices(min_rows=1, min_labels=1))[:5, :4]

    def names(n, **options):
        return draw(st.lists(st.sampled_from(NAMES), min_size=n, max_size=n, **options))

    row_names = names(len(Y), unique=draw(st.booleans())) if draw(st.booleans()) else None
    labels = ll.Context(Y, label_names=names(Y.shape[1], unique=True), row_names=row_names)
    n_features = draw(st.integers(0, 5))
    if not n_features:
        return ll.Dataset(labels)
    values = st.sampled_from([0, 1, 2, 3, 0.5, np.nan, np.inf])
    X = [[draw(values) for _ in range(n_features)] for _ in Y]
    return ll.Dataset(labels, X=X, feature_names=names(n_features, unique=True))


@every_target
@settings(max_examples=25)
@given(data=data_sets())
@example(data=ll.Dataset(ll.Context([[1, 1]] * 3, label_names=["1", "0"])))
def test_the_warning_names_just_what_differs(suffix, form, tmp_path_factory, data):
    check_warning(data, tmp_path_factory.mktemp("losses") / f"a.{suffix}", form)


@pytest.mark.slow
@every_target
def test_the_warning_for_each_sample(suffix, form, tmp_path):
    for case in GOOD_CASES:
        with warnings.catch_warnings(action="ignore", category=ll.LabelLatticeWarning):
            data = ll.read(INPUTS / case["file"], **case["options"])
            _ = data.X
        check_warning(data, tmp_path / f"{case['file']}.{suffix}", form)


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "jsonl", "parquet"])
def test_no_option_is_asked_for_in_vain(suffix, tmp_path):
    texts = ["Calm, then wind", "Rain; much of it", "Nothing to see"]
    tags = [["sea", "sun"], ["fog"], []]
    frame = pl.DataFrame({"id": [*"abc"], "text": texts, "depth": [2.5, 7, 1], "tags": tags})
    frame.write_parquet(tmp_path / "in.parquet")
    for form in ("indicators", "tags", "long"):
        assert written(ll.read(tmp_path / "in.parquet"), tmp_path / f"a.{suffix}", form=form) == ""
