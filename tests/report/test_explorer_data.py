import itertools
import json

import numpy as np
import pytest

import labellattice as ll
from labellattice._report.explorer import choice, page
from labellattice._report.explorer.choice import choose_concepts
from tests.data import data_file, load
from tests.lattice.naive import NaiveLattice, random_labels
from tests.report.excerpts import excerpt_text, excerpts_in, held


def excerpt_of(labels, max_size=10**6, min_support=0, threads=1):
    return json.loads(choose_concepts(ll.Context(labels), min_support, max_size, threads))


def check_against_the_whole_lattice(excerpt, Y, min_support=0):
    naive = NaiveLattice(Y)
    named = {column: rows for column, _, rows, _ in excerpt["labels"]}
    assert named == {column: naive.support([column]) for column in named}
    for concept in held(excerpt):
        intent = frozenset(concept.intent)
        assert naive.closure(intent) == intent <= named.keys()
        assert concept.support == naive.support(intent) >= max(min_support, 1)
        above = sorted((naive.support(upper), sorted(upper)) for upper in naive.above(intent))
        assert sorted(map(tuple, concept.above)) == above
        below, following = naive.below(intent), dict(naive.next_labels(intent))
        assert concept.n_below == sum(naive.support(lower) > 0 for lower in below)
        assert concept.n_next == len(following)
        for rows, labels, implied in concept.steps:
            closure = intent.union(labels, implied)
            assert {naive.closure(intent | {label}) for label in labels} == {closure}
            assert closure <= named.keys()
            assert (closure in below) == (not implied)
            assert rows == max(following.values()) >= min_support
            assert {following.pop(label) for label in labels} == {rows}


@pytest.mark.parametrize("seed", range(30))
def test_a_small_lattice_is_held_whole(seed):
    Y = random_labels(seed)
    excerpt, naive = excerpt_of(Y), NaiveLattice(Y)
    check_against_the_whole_lattice(excerpt, Y)
    intents = sorted(sorted(intent) for intent in naive.intents() if naive.support(intent))
    assert sorted(concept.intent for concept in held(excerpt)) == intents


@pytest.mark.parametrize("seed", range(20))
def test_a_part_of_a_lattice_is_true_of_the_whole(seed):
    Y = np.random.default_rng(seed).random((40, 30)) < 0.2
    min_support = (0, 3)[seed % 2]
    excerpt = excerpt_of(Y, 8000, min_support)
    assert 10 < len(excerpt["concepts"]) < ll.count_concepts(Y)
    assert len(json.dumps([excerpt["labels"], excerpt["concepts"]], separators=",:")) < 8000
    check_against_the_whole_lattice(excerpt, Y, min_support)


@pytest.mark.parametrize("min_support", [0, 2])
def test_a_lattice_that_has_room_is_held_whole_however_many_labels_come_next(min_support):
    # Each pair of labels is a concept, and no label lists a step to all of the others.
    pairs = [*itertools.combinations(range(30), 2)]
    Y = np.eye(30, dtype=bool)[2 * pairs].any(axis=1)
    excerpt = excerpt_of(Y, min_support=min_support)
    assert {tuple(c.intent) for c in held(excerpt)} == {(), *zip(range(30)), *pairs}


def test_a_page_of_its_own_holds_more_than_a_report(monkeypatch):
    monkeypatch.setattr(page, "MAX_BYTES_OF_ONE", 10_000)
    monkeypatch.setattr(page, "MAX_BYTES_ALONE", 40_000)
    context = ll.Context(np.random.default_rng(0).random((100, 25)) < 0.3)
    alone, in_report = page.own_page("data", context, 0, 1), page.embedded([context])
    assert len(excerpt_text(in_report)) < 11_000 < 30_000 < len(excerpt_text(alone)) < 41_000


def test_the_starts_their_neighbours_and_every_label_are_held():
    context = load("enron").context
    excerpt = excerpt_of(context, 200_000)
    concepts = {context._names_at(np.array(c.intent, int)): c for c in held(excerpt)}
    assert len(concepts) < ll.count_concepts(context, min_support=1)
    starts = [list(context._names_at(np.array(intent))) for intent in excerpt["facts"]["starts"]]
    assert excerpt["facts"]["startsAreBest"]
    assert starts[:5] == ll.top_concepts(context, 5)["intent"].to_list()
    assert all(
        intent in starts for intent in ll.top_concepts(context, 5, min_size=2)["intent"].to_list()
    )
    assert all(context.closure([name]) in concepts for name in context.label_names)
    lattice = ll.concept_lattice(context)
    for start in map(lattice.concept, starts):
        for neighbour in [*lattice.upper_covers(start), *lattice.lower_covers(start)[:5]]:
            assert neighbour.intent in concepts


def test_labels_whose_concepts_find_no_room_still_have_their_closure():
    Y = np.random.default_rng(0).random((300, 100)) < 0.3
    top, *others = held(excerpt_of(Y, 40_000))
    assert sum(len(concept.intent) == 1 for concept in others) < 100
    assert sorted(label for _, labels, _ in top.steps for label in labels) == list(range(100))


def test_the_threads_do_not_change_the_page():
    Y = np.random.default_rng(0).random((200, 30)) < 0.3
    assert excerpt_of(Y, 50_000, threads=1) == excerpt_of(Y, 50_000, threads=3)


def test_where_ranking_takes_too_long_the_starts_are_not_called_the_best(monkeypatch):
    monkeypatch.setattr(choice, "_RANKING_SECONDS", 0)
    Y = np.random.default_rng(0).random((300, 5000)) < 0.1
    excerpt = excerpt_of(Y, 100_000)
    assert not excerpt["facts"]["startsAreBest"]
    stability = {tuple(c.intent): c.support - c.steps[0][0] for c in held(excerpt) if c.intent}
    found = [stability[tuple(intent)] for intent in excerpt["facts"]["starts"]]
    assert found == sorted(stability.values(), reverse=True)[:10]


def test_data_sets_share_the_room_and_long_names_count(monkeypatch):
    monkeypatch.setattr(page, "MAX_BYTES_OF_ALL", 90_000)
    Y = np.random.default_rng(0).random((100, 25)) < 0.3
    context = ll.Context(Y, label_names=[f"{'<é>' * 30}{at}" for at in range(25)])
    html = page.embedded([context] * 3)
    assert 80_000 < len(excerpt_text(html).encode()) < 92_000
    assert [len(excerpt["labels"]) for excerpt in excerpts_in(html)] == [25] * 3


def test_the_command_writes_the_explorer_and_prints_as_without_it(cli, tmp_path):
    path, dot = tmp_path / "out.HTML", tmp_path / "out.dot"
    for options in ([], ["--json"], ["--min-support", "10%"]):
        command = ("lattice", data_file("emotions.arff"), *options)
        status, out, err = cli(*command, "--plot", path, "--dot", dot)
        assert (status, out) == (0, cli(*command).out)
        assert "Open it in a browser" in err
    assert dot.read_text().startswith("digraph")
    (excerpt,) = excerpts_in(path.read_text("utf-8"))
    iceberg = ll.concept_lattice(load("emotions"), min_support=0.1)
    assert sorted(c.support for c in held(excerpt)) == sorted(c.support for c in iceberg)


def test_the_page_needs_no_lattice_and_holds_no_ids(cli, tmp_path):
    source, path = tmp_path / "tags.csv", tmp_path / "out.html"
    source.write_text("id,text,tags\npatient7,a secret,sea|sun\npatient8,a secret too,sea|fog\n")
    assert cli("lattice", source, "--plot", path, "--max-concepts", 1).status == 0
    html = path.read_text("utf-8")
    assert len(excerpts_in(html)[0]["concepts"]) == 3
    assert "patient" not in html
    assert "secret" not in html


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--plot out.html --plot-concepts 5", "limit the page with --min-support"),
        ("--plot out.html --min-support 9999", "Lower --min-support"),
        ("--plot out.html --dot ./out.html", "named for two outputs"),
        ("--plot out.html --dot missing/out.dot", "missing"),
        ("--plot out.html --dot out.dot --max-concepts 2", "more than 2 concepts"),
        ("--plot out.xhtml", ".pdf or .html"),
    ],
)
def test_a_refused_command_writes_nothing(cli, tmp_path, monkeypatch, options, message):
    source = data_file("emotions.arff").resolve()
    monkeypatch.chdir(tmp_path)
    status, _, err = cli("lattice", source, *options.split())
    assert status != 0
    assert message in " ".join(err.split())
    assert list(tmp_path.iterdir()) == []
