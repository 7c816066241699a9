import itertools
import pickle
import re
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import labellattice as ll
from labellattice._figures.hasse_layout import legible_diagram
from labellattice._report import figures, survey, words
from labellattice._report.findings import advice
from labellattice._report.findings import labels as findings
from tests.data import load, reference
from tests.report.cases import ODD_NAMES, PUBLIC, SMALL, finding, named, report_of, run
from tests.report.quick import surveyed

pytestmark = pytest.mark.filterwarnings("ignore::labellattice.LabelLatticeWarning")


def run_duplicates(measured):
    found = findings.duplicates(measured)
    call = "drop = ()" if found.level == "fine" else found.call
    return run({"setup": "", "call": call}, labels=measured.context)


def text_of(report):
    return " ".join(re.sub("<[^>]*>", "", report.to_html().partition("<body>")[2]).split())


@pytest.mark.parametrize("case", [*SMALL, "emotions"])
def test_every_call_runs(case):
    data = {**SMALL, **PUBLIC}[case]()
    for found in report_of(case).findings.iter_rows(named=True):
        names = run(found, labels=data, data_sets=data)
        if found["topic"] == "classifier":
            labels = names["labels"]
            X = names["X"] = np.random.default_rng(0).random((labels.n_rows, 2))
            if "ExtraTreesClassifier" in names:
                names["base"].set_params(n_estimators=2)
            exec(found["call"].rpartition("# ")[2], names)
            predicted = names["model"].predict(
                names.get("texts", labels.X if case == "emotions" else X)
            )
            assert predicted.shape == labels.to_numpy().shape


def test_the_calls_drop_what_the_findings_name():
    Y = np.column_stack([named(ODD_NAMES).Y, np.zeros(80), np.ones(80)])
    labels = ll.Context(Y, label_names=[*ODD_NAMES, "never", "always"])
    report = ll.report(labels)
    constant, copies = finding(report, "constant"), finding(report, "duplicates")
    assert constant["headline"] == "2 labels are constant"
    assert 'On no row: "never". On every row: "always".' in constant["evidence"]
    assert run(constant, labels=labels)["fewer"] == named(ODD_NAMES).context
    assert copies["headline"] == "1 label duplicates another"
    kept = run(copies, labels=labels)["fewer"].label_names
    assert set(labels.label_names) - set(kept) == {ODD_NAMES[3]}
    assert "always" not in finding(report, "implied")["evidence"]


@settings(max_examples=100)
@given(arrays(bool, st.tuples(st.integers(1, 14), st.integers(1, 5)), fill=st.nothing()))
def test_the_numbers_are_those_of_a_naive_count(Y):
    measured = surveyed(Y)

    def number(topic):
        found = topic(measured)
        return 0 if found.level == "fine" else int(re.search(r"\d+", found.headline)[0])

    columns = [frozenset(np.flatnonzero(column)) for column in Y.T]
    varying = [rows for rows in columns if 0 < len(rows) < len(Y)]
    assert number(findings.constant_labels) == len(columns) - len(varying)
    copies = [rows for rows, n in Counter(varying).items() for _ in range(n - 1)]
    assert sum(len(group) - 1 for group in measured.duplicates) == len(copies)
    assert number(findings.duplicates) == len(run_duplicates(measured)["drop"])
    assert number(findings.implications) == sum(
        a < b for a, b in itertools.permutations(varying, 2)
    )
    assert number(findings.hapaxes) == list(Counter(map(tuple, Y)).values()).count(1)
    for topic in (findings.imbalance, advice.folds, advice.relabelling, advice.first_classifier):
        assert words.sentence_as_text(topic(measured).evidence).endswith(".")
    for cost in measured.relabellings:
        done = ll.model_selection.HapaxRelabeler(cost.folds - 1).fit(None, Y).report_
        assert cost[1:] == (done.n_rows_changed, done.n_labelsets_after, len(done.labels_lost))


@pytest.mark.parametrize(
    ("case", "topic", "expected"),
    [
        ("emotions", "kind", "Truly multilabel"),
        ("emotions", "kind", "are flags and"),
        ("emotions", "hapaxes", "4 rows are hapaxes"),
        ("emotions", "folds", "Every label has enough rows for 5 folds"),
        ("emotions", "relabelling", "2.7% of the rows"),
        ("emotions", "relabelling", "19 of the 27"),
        ("emotions", "imbalance", "about equally common"),
        ("emotions", "classifier", "extra trees with a tuned decoder"),
        ("comments", "classifier", "logistic regression on TF-IDF"),
        ("emotions", "classifier", "to get whole rows right"),
        ("enron", "kind", "Mixed"),
        ("enron", "imbalance", "far rarer"),
        ("enron", "folds", "labels have too few rows for 5 folds"),
        ("enron", "relabelling", "51% of the rows"),
        ("enron", "relabelling", "erase 29 labels"),
        ("delicious", "kind", "Label detection"),
        ("delicious", "hapaxes", "(97%)"),
        ("delicious", "classifier", "few will be wholly right"),
        ("multiclass", "classifier", "one multiclass model"),
        ("multiclass", "folds", "The rarest label in use has 6 rows"),
        ("multiclass", "relabelling", "need no relabelling"),
        ("ordinal", "relabelling", "not possible"),
        ("one row", "folds", "cannot be split"),
        ("three public", "kinds", 'Truly multilabel: "emotions" and "flags"'),
    ],
)
def test_what_is_found(case, topic, expected):
    found = finding(report_of(case), topic)
    assert expected in f"{found['headline']} {found['evidence']}"
    assert (found["level"] == "hint") == (topic == "classifier")


def test_the_hint_tells_independent_labels():
    Y = np.random.default_rng(0).random((500, 30)) < 0.3
    assert "No two labels depend" in advice.first_classifier(surveyed(Y)).evidence


def test_a_label_that_one_part_lacks_is_named():
    parts = {"train": [{"sea"}, {"sun"}, {"fog"}], "test": [{"sea"}, {"sun"}]}
    found = finding(ll.report(parts), "shared labels")
    assert (found["level"], found["evidence"]) == ("warning", 'No row of "test" has "fog".')


def test_delicious_is_counted_exactly_on_a_small_page():
    report = report_of("delicious")
    assert f"{reference()['delicious']['concepts']:,} concepts, counted exactly" in text_of(report)
    assert len(report.to_html().encode()) < 5_000_000


def test_a_count_too_long_to_read_is_rounded():
    assert "about 1.2 × 10²¹ concepts" in text_of(ll.report(ll.datasets.contranominal_scale(70)))


def test_a_lattice_past_any_estimate_still_gets_a_page(monkeypatch):
    def refuse(*_, **__):
        raise ll.TooLargeError

    monkeypatch.setattr(survey, "MAX_EXACT_CONCEPTS", 0)
    monkeypatch.setattr(survey, "estimate_quietly", refuse)
    assert "too many concepts to count, or even to estimate" in text_of(ll.report([[1, 0], [0, 1]]))


def test_a_lower_bound_is_shown_as_one(monkeypatch):
    bound = ll.Estimate(40_000, 2000, 2**90, is_exact=False, is_lower_bound=True)
    monkeypatch.setattr(survey, "MAX_EXACT_CONCEPTS", 0)
    monkeypatch.setattr(survey, "estimate_quietly", lambda *_, **__: bound)
    text = text_of(ll.report([[1, 0], [0, 1]]))
    assert "at least 2,000 concepts" in text
    assert "40,000" not in text


@pytest.mark.parametrize("name", ["emotions", "medical", "corel5k"])
def test_the_iceberg_is_that_of_the_plot(name):
    assert figures.diagram(surveyed(load(name))).lattice == legible_diagram(load(name)).lattice


@pytest.mark.parametrize("limit", ["MAX_EXACT_CONCEPTS", "MAX_COUNT_SECONDS"])
def test_either_limit_gives_an_estimate_that_says_so(limit, monkeypatch):
    monkeypatch.setattr(survey, limit, 0)
    text = text_of(ll.report(load("chess")))
    assert "Concepts, estimated" in text
    estimate = int(re.search(r"estimate: about ([\d,]+) concepts", text)[1].replace(",", ""))
    assert estimate == pytest.approx(reference()["chess"]["concepts"], rel=0.5)


def test_what_is_left_out_of_large_data_is_said(monkeypatch):
    monkeypatch.setattr(survey, "MAX_PAIR_STEPS", 40_000)
    monkeypatch.setattr(survey, "MAX_PLANNED_LABELS", 20)
    report = ll.report(ll.datasets.make_tags(3000, 2500, cardinality=5, random_state=0))
    text = text_of(report)
    assert "most balanced labels were paired" in finding(report, "implied")["evidence"]
    assert "only the 20 most balanced labels" in text
    assert "the 2,000 commonest of the 2,500 labels" in text
    bounds = finding(report, "bounds")
    assert bounds["headline"] == "4 steps were cut short to save time"
    assert bounds["evidence"] in text
    assert f"{bounds['headline']}. {bounds['evidence']}" in " ".join(repr(report).split())
    assert "the 100 commonest labels" in finding(report, "suspects")["evidence"]


@pytest.mark.parametrize(
    ("share", "text"),
    [(0, "0%"), (1e-6, "under 0.1%"), (0.027, "2.7%"), (0.996, "99.6%"), (0.9999, "over 99.9%")],
)
def test_a_share_is_never_rounded_to_none_or_all(share, text):
    assert words.percent(share) == text


def test_an_estimate_may_be_too_large_for_a_float():
    assert words.rounded_estimate(930_851_337) == "930,000,000"
    assert words.rounded_estimate(2**20_000) == "4.0 × 10⁶⁰²⁰"


def test_a_report_is_a_value():
    report = report_of("odd names")
    assert report == pickle.loads(pickle.dumps(report)) == ll.report(SMALL["odd names"]())
    assert "warning  1 label duplicates another" in repr(report)
    assert not set(repr(report) + "".join(report.findings["evidence"])) & set("\x1b\u202e\u2068")


def test_row_names_stay_off_the_page():
    labels = ll.Context([{"a"}, {"b"}], row_names=["patient 17", "patient 18"])
    assert "patient" not in ll.report(labels).to_html()


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (np.zeros((0, 2)), "has no rows"),
        ([set(), set()], "has no labels"),
        ({}, "is empty"),
        ({1: [[1]], "1": [[1]]}, "repeats a name"),
        ({"a": [[1]], "b": np.zeros((0, 1))}, '"b" has no rows'),
        ({number: [[1]] for number in range(51)}, "has room for 50"),
    ],
)
def test_bad_input(labels, message):
    with pytest.raises(ll.LabelLatticeError, match=message):
        ll.report(labels)


def test_one_bit_is_singular():
    assert "(1 bit)" in advice.first_classifier(surveyed([[1, 1], [0, 0]] * 20)).evidence


@pytest.mark.parametrize("labels", [np.tri(4), np.eye(4)])
def test_the_hint_quotes_no_hypothesis(labels):
    assert "hypothesis" not in ll.report(labels).to_html()


def test_labels_are_defined_before_the_calls():
    page = text_of(report_of("ordinal"))
    assert page.index("labels = ll.Context") == page.index("labels = ") < page.index("smet(labels")
