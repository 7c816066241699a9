"""Each kind of problem is found, its rows are right, and its code mends it."""

from collections import Counter

import numpy as np
import polars as pl
import pytest

import labellattice as ll
from labellattice._report import keys, review
from labellattice._report.findings import spelling
from labellattice._report.spellings import plain_spelling
from tests.report.cases import CANARY, FIRST_PATIENT, SMALL, comments, report_of, run, xrays
from tests.report.cases import finding as in_report
from tests.report.quick import finding, findings

pytestmark = pytest.mark.filterwarnings("ignore::labellattice.LabelLatticeWarning")


def tags_of(data):
    return [set(data.intent([row])) for row in range(data.n_rows)]


@pytest.mark.parametrize("case", ["x-rays", "comments", "spellings", "two parts", "ordinal"])
def test_the_code_lists_the_rows_that_the_page_starts_on(case):
    data = SMALL[case]()
    listing = report_of(case).findings.filter(pl.col("first_rows").list.len() > 0)
    assert len(listing)
    for found in listing.iter_rows(named=True):
        rows = list(run(found, labels=data, data_sets=data)["rows"])
        assert rows[:10] == found["first_rows"]
        assert found["action"]


@pytest.mark.parametrize("case", ["x-rays", "comments", "two parts"])
def test_no_text_id_or_group_is_given_away(case):
    report = report_of(case)
    for text in (report.to_html(), report.findings.write_json(), repr(report)):
        assert CANARY not in text
        assert str(FIRST_PATIENT)[:5] not in text


@pytest.mark.parametrize("case", ["x-rays", "two parts"])
def test_the_calls_run_one_after_another(case):
    names = {"labels": SMALL[case](), "data_sets": SMALL[case]()}
    for setup, call in report_of(case).findings.select("setup", "call").rows():
        exec(f"{setup}\n{call}", names)
    assert "Patient ID" in names["labels"].column_names


def test_the_worst_comes_first():
    found = report_of("comments").findings
    assert found["topic"][:3].to_list() == ["groups", "conflicts", "catch-all"]
    assert found["n_rows"][1] > found["n_rows"][2]
    assert repr(report_of("comments")).splitlines()[1].startswith('  warning  Values in "author"')


def test_the_leak_is_that_of_random_folds():
    patients = xrays()["Patient ID"].to_numpy()
    shares = []
    for seed in range(20):
        is_tested = np.random.default_rng(seed).permutation(len(patients)) % 5 == 0
        shares.append(np.isin(patients[is_tested], patients[~is_tested]).mean())
    said = in_report(report_of("x-rays"), "groups")["headline"].split("about ")[1][:2]
    assert int(said) == pytest.approx(100 * np.mean(shares), abs=2)


PATIENT = pl.col("Patient ID")
IS_GAP = pl.int_range(pl.len()) % 7 == 0


@pytest.mark.parametrize(
    "column",
    [
        PATIENT,
        pl.when(~IS_GAP).then(PATIENT),
        pl.when(IS_GAP).then(float("nan")).otherwise(PATIENT),
        pl.when(IS_GAP).then(pl.format(" p{}", PATIENT)).otherwise(pl.format("p{}", PATIENT)),
        PATIENT % 3,
    ],
    ids=["whole", "gaps", "nan", "spaces", "three"],
)
def test_all_fold_code_keeps_groups_whole(column):
    table = xrays(60).with_columns(column.alias("Patient ID"))
    data = ll.read(table, label_columns="Finding Labels")
    values = [str(value).strip() for value in table["Patient ID"]]
    sizes = Counter(value for value in values if value not in ("None", "nan"))
    found = findings(data)
    for topic in ("groups", "folds"):
        for train, test in run(found[topic], labels=data)["folds"]:
            assert not {values[row] for row in train} & {values[row] for row in test} & set(sizes)
    rows = run(found["groups"], labels=data)["rows"]
    assert list(rows) == [row for row, value in enumerate(values) if sizes[value] > 1]
    assert found["classifier"]["call"].endswith("groups=groups)")


def test_a_label_of_one_patient_is_too_rare_for_folds():
    tags = ["a|b", "a", "b"] * 10 + ["a|rare"] * 6
    data = ll.read(pl.DataFrame({"patient_id": [*range(30), *[99] * 6], "tags": tags}))
    found = finding(data, "folds")
    assert found["headline"] == "1 label has too few groups for 5 folds"
    names = run(found, labels=data)
    assert (names["fewer"].label_names, list(names["rows"])) == (("a", "b"), [*range(30, 36)])


def test_repeated_texts_are_the_groups_when_no_column_is():
    data = ll.read(comments().drop("author"))
    found = finding(data, "groups")
    assert found["headline"].startswith('Texts in "text" repeat')
    texts = data.column("text")
    for train, test in run(found, labels=data)["folds"]:
        assert not set(texts[train]) & set(texts[test])


def test_it_says_whether_texts_still_leak_between_groups():
    assert "also keeps together" in in_report(report_of("comments"), "groups")["evidence"]
    rated = comments(100).with_columns(author=pl.int_range(pl.len()) % 7)
    assert "300 rows may leak through their text" in finding(ll.read(rated), "groups")["evidence"]


def test_a_comparison_opens_with_the_faults_of_its_parts_too():
    opening = report_of("two parts").to_html().partition('id="measures"')[0]
    assert opening.count("To fix within") == opening.count("none of the others") == 2


def test_conflicts_are_settled_by_a_vote():
    texts = ["the sea is calm", " the sea is calm", "the sea is calm", None, None, "a lot of fog"]
    texts += [f"text number {number}" for number in range(4)]
    tags = [["fog"], ["sea"], ["sea"], ["sea"], ["fog"], *[["fog", "sea"]] * 5]
    data = ll.read(pl.DataFrame({"text": texts, "tags": tags, "size": range(10)}))
    found = finding(data, "conflicts")
    assert (found["level"], found["first_rows"]) == ("warning", (0, 1, 2))
    assert 'Rows 0 and 1, for example, differ in "fog" and "sea"' in found["evidence"]
    agreed = run(found, labels=data)["agreed"]
    assert agreed.column("size").to_list() == [*range(1, 10)]
    assert finding(agreed, "conflicts")["level"] == "fine"


def test_rows_conflict_only_if_all_their_texts_are_equal():
    table = pl.DataFrame(
        {
            "question": [f"what is number {row // 2}" for row in range(60)],
            "answer": [f"it may be {max(row, 1)}" for row in range(60)],
            "tags": [["yes"], ["no", "rude"]] * 30,
        }
    )
    found = finding(ll.read(table), "conflicts")
    assert run(found, labels=ll.read(table))["rows"] == list(found["first_rows"]) == [0, 1]


@pytest.mark.parametrize(("name", "text"), [("text", "好看{}"), ("body", "it says {} here")])
def test_a_conflict_is_found_in_short_texts_and_beside_an_address(name, text):
    table = {name: [text.format(row // 2) for row in range(60)], "tags": [["a"], ["b", "c"]] * 30}
    if name == "body":
        table["link"] = [f"example.org/comments/{row}" for row in range(60)]
    assert finding(ll.read(pl.DataFrame(table)), "conflicts")["n_rows"] == 60


def test_dropping_the_catch_all_keeps_the_other_columns():
    report = report_of("x-rays")
    fewer = run(in_report(report, "catch-all"), labels=xrays())["fewer"]
    assert set(ll.read(xrays()).label_names) - set(fewer.label_names) == {"No Finding"}
    assert fewer.column("Patient ID").equals(xrays()["Patient ID"])
    assert finding(fewer, "catch-all")["level"] == "fine"
    pairs = report.to_html().partition('id="dependence"')[2].partition("</section>")[0]
    assert "Mass" in pairs
    assert "No Finding" not in pairs


def test_a_catch_all_needs_no_english_name():
    found = finding(ll.read(xrays()).rename({"No Finding": "正常"}), "catch-all")
    assert (found["level"], found["first_rows"]) == ("warning", (5, 40))


def test_a_catch_all_may_have_one_companion():
    rows = tags_of(ll.read(xrays()))
    labels = ll.Context([own | {"Device"} if at % 5 < 2 else own for at, own in enumerate(rows)])
    found = finding(labels, "catch-all")
    assert 'apart from "Device"' in found["evidence"]
    assert run(found, labels=labels)["rows"] == [5, 40]


def test_empty_rows_are_a_fault_only_beside_a_catch_all():
    labels = ll.Context([*tags_of(ll.read(xrays())), set()])
    found = finding(labels, "empty rows")
    assert (found["level"], found["first_rows"]) == ("warning", (labels.n_rows - 1,))
    assert tags_of(run(found, labels=labels)["labelled"]) == tags_of(labels)[:-1]
    assert finding([{"a"}, set()], "empty rows")["level"] == "note"


SAME = [
    ("Python", "python ", "PYTHON", '"python"', "python,", "py\u200bthon"),
    ("e-mail", "email", "E mail", "e_mail"),
    ("café", "cafe\u0301"),
    ("c++", "C ++"),
    ("web2.0", "Web 2.0"),
]
DIFFERENT = [
    *("c", "c#", "c--", "1.5", "15", "1-5", "1 5", "-15", ".15", "15%", "net", ".net"),
    *("A", "A-", "A+", "A'", "Edema", "Edema?", "cafe", "web20", ".", ",", " ", "x2", "x²"),
]


def test_what_counts_as_one_spelling():
    assert all(len(set(map(plain_spelling, names))) == 1 for names in SAME)
    distinct = DIFFERENT + [names[0] for names in SAME]
    assert len(set(map(plain_spelling, distinct))) == len(distinct)


def test_spellings_merge_into_the_commonest_tidy_one(monkeypatch):
    rows = [{"python "}] * 3 + [{"Python", "c"}] * 2 + [{"python", "c++"}]
    data = ll.Dataset(rows, X=np.arange(6)[:, None])
    merged = run(finding(data, "spelling"), labels=data)["merged"]
    counts = dict(zip(merged.label_names, merged.label_counts, strict=True))
    assert counts == {"Python": 6, "c": 2, "c++": 1}
    assert (merged.X == data.X).all()
    monkeypatch.setattr("labellattice._report.findings.bounds.MAX_RENAMES", 1)
    monkeypatch.setattr(spelling, "MAX_RENAMES", 1)
    assert "report again" in finding(data, "bounds")["evidence"]


def test_a_forgotten_parent_breaks_a_rule_and_is_suspect(monkeypatch):
    rows = [{"dog", "pet"}] * 300 + [{"dog"}] + [{"cat", "pet"}] * 200 + [{"wolf", "wild"}] * 400
    found = findings(rows)
    assert 'Of the 301 rows with "dog", all but row 300 have "pet".' in found["rules"]["evidence"]
    assert 'Row 300 may lack "pet".' in found["suspects"]["evidence"]
    for topic in ("rules", "suspects"):
        assert found[topic]["level"] == "note"
        assert list(run(found[topic], labels=ll.Context(rows))["rows"]) == [300]
    monkeypatch.setattr(review, "MAX_RULES", 1)
    assert finding(rows, "bounds")["evidence"] == "Rules were not checked."


@pytest.mark.parametrize("catch_all", [[], [{"none"}] * 300], ids=["plain", "catch-all"])
def test_suspects_are_sought_in_a_sample_of_large_data(catch_all, monkeypatch):
    rows = [{"dog", "pet"}] * 900 + [{"dog"}] + [{"wolf", "wild"}] * 800 + [{"a", "b"}] * 9
    labels = ll.Context(rows + catch_all)
    monkeypatch.setattr(review, "MAX_SUSPECT_STEPS", 1)
    monkeypatch.setattr(review, "MAX_SAMPLE_STEPS", 200_000)
    monkeypatch.setattr(review, "SAMPLED_LABELS", 4)
    found = findings(labels)
    assert 'Row 900 may lack "pet".' in found["suspects"]["evidence"]
    names = run(found["suspects"], labels=labels)
    assert list(names["rows"]) == list(found["suspects"]["first_rows"]) == [900]
    assert names["issues"]["row"][0] == 900
    assert set(names["judged"].label_names) == {"dog", "pet", "wolf", "wild"}
    for topic in ("suspects", "bounds"):
        assert "one row in 2 and the 4 commonest labels" in found[topic]["evidence"]
    missed = finding([rows[0], *rows], "suspects")
    assert missed["headline"] == "No row of a sample stands out as mislabelled"
    assert run(missed, labels=[rows[0], *rows])["issues"]["row"][0] == 901


def in_paths(table, form):
    paths = [form.format(patient, row) for row, patient in enumerate(table["Patient ID"])]
    return table.select("Finding Labels", Path=pl.Series(paths))


@pytest.mark.parametrize(
    "form",
    [
        "canary-v1.0/train/patient{}/study{}/view1.jpg",
        "/home/user1/patient_{}/{}.dcm",
        "sub-{0}/anat/sub-{0}_run-{1}.nii.gz",
        "C:\\canary scans\\Subject_{}_{}.png",
    ],
)
@pytest.mark.parametrize("has_gaps", [False, True])
def test_a_group_is_found_inside_a_path(form, has_gaps):
    table = in_paths(xrays(60), form).with_columns(pl.when(~(IS_GAP & has_gaps)).then("Path"))
    known = table["Path"].is_not_null()
    patients = [p if known[row] else row for row, p in enumerate(xrays(60)["Patient ID"])]
    data = ll.read(table, label_columns="Finding Labels")
    found = findings(data)
    assert (found["groups"]["level"], found["conflicts"]["level"]) == ("warning", "fine")
    names = run(found["groups"], labels=data)
    assert list(names["rows"]) == [row for row, p in enumerate(patients) if patients.count(p) > 1]
    for train, test in names["folds"]:
        assert not {patients[row] for row in train} & {patients[row] for row in test}
    assert CANARY not in str(found)
    assert str(FIRST_PATIENT)[:5] not in str(found)


@pytest.mark.parametrize(
    "form", ["outpatient{}/{}.png", "user{} wrote {}", "patients/{1}.png", "sub{}/{}.png"]
)
def test_other_paths_and_texts_hold_no_group(form):
    data = ll.read(in_paths(xrays(60), form), label_columns="Finding Labels")
    assert finding(data, "groups")["level"] == "fine"


def test_parts_are_compared_by_the_groups_in_their_paths():
    table, patients = in_paths(xrays(), "patient{}/{}.png"), xrays()["Patient ID"]
    parts = {"test": table[:90], "train": table[80:]}
    report = ll.report(parts)
    assert in_report(report, "groups")["n_rows"] == sum(p in patients[80:] for p in patients[:90])
    apart = run(in_report(report, "groups"), data_sets=parts)["apart"]
    assert apart.n_rows == sum(p not in patients[:90] for p in patients[80:])
    assert run(in_report(report, "drift"), data_sets=parts)["drifting"].is_empty()


def test_only_copies_beyond_chance_are_a_fault():
    rare = [{"a"}] * 30 + [{"a", "x", "y"}]
    found = finding(rare, "duplicates")
    assert (found["level"], found["section"].name) == ("note", "GENERAL")
    labels = ll.Context(rare + [{"b", "c"}] * 10)
    found = finding(labels, "duplicates")
    assert (found["level"], found["headline"]) == ("warning", "1 label duplicates another")
    names = run(found, labels=labels)
    assert (names["fewer"].label_names, list(names["rows"])) == (tuple("abxy"), [*range(31, 41)])


def test_a_named_catch_all_is_a_doubt_beside_many_empty_rows():
    rows = tags_of(ll.read(xrays()))
    found = findings(rows + [set()] * len(rows))
    assert (found["catch-all"]["level"], found["catch-all"]["first_rows"]) == ("note", (5, 40))
    assert "before you drop" in found["empty rows"]["action"]


def test_the_search_for_texts_is_bounded(monkeypatch):
    monkeypatch.setattr(keys, "MAX_TEXT_COLUMNS", 0)
    monkeypatch.setattr("labellattice._report.findings.bounds.MAX_TEXT_COLUMNS", 0)
    found = findings(ll.read(comments()))
    assert found["conflicts"]["level"] == "fine"
    assert "Texts and paths were sought" in found["bounds"]["evidence"]


@pytest.mark.parametrize("n_names", [5, 6])
def test_the_page_says_when_it_leaves_names_like_none_untried(n_names):
    names = ["none", "other", "misc", "neutral", "unknown", "normal"][:n_names]
    found = findings([{name, "sea"} for name in names] + [{"sun"}])
    assert ("tried as a catch-all" in found["bounds"]["evidence"]) == (n_names > 5)


def test_the_page_says_when_id_columns_use_up_the_search_for_paths():
    ids = {f"scan{at}_id": list("abcd") for at in range(keys.MAX_TEXT_COLUMNS)}
    paths = [f"patient{row // 2}/view{row}.jpg" for row in range(4)]
    table = pl.DataFrame({**ids, "path": paths, "labels": [["sea"], ["sun"]] * 2})
    assert "paths were sought" in findings(ll.read(table))["bounds"]["evidence"]


def test_a_leak_between_parts_is_cut_from_training():
    parts = {"test": xrays()[:90], "train": xrays()[80:]}
    found = ll.report(parts).findings.filter(pl.col("dataset").is_null()).row(0, named=True)
    trained, tested = parts["train"]["Patient ID"], set(parts["test"]["Patient ID"])
    assert (found["topic"], found["level"]) == ("groups", "warning")
    assert found["n_rows"] == sum(p in set(trained) for p in parts["test"]["Patient ID"])
    apart = run(found, data_sets=parts)["apart"]
    assert apart.column("Patient ID").to_list() == [p for p in trained if p not in tested]


def test_drift_is_that_of_the_audit():
    rng = np.random.default_rng(0)
    parts = {"test": rng.random((400, 3)) < [0.5, 0.2, 0.2], "train": rng.random((900, 3)) < 0.2}
    found = in_report(ll.report(parts), "drift")
    assert found["headline"] == '1 label drifts between "train" and the other'
    assert f'"0" is on {parts["test"][:, 0].mean():.0%} of "test"' in found["evidence"]
    assert run(found, data_sets=parts)["drifting"]["label"].to_list() == ["0"]
    assert in_report(report_of("comparison"), "drift")["headline"] == "Drift was not tested"
