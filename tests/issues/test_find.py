"""`find_label_issues`."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy import sparse

import labellattice as ll
from benches.baselines.issues import odds_of_edits
from labellattice._issues import edits, find, models
from labellattice._support.options import resolve_seed
from tests.strategies import matrices, random_matrix

PHOTOS = [{"beach", "sea"}] * 40 + [{"hill", "snow", "ski"}] * 40 + [{"city"}] * 40
Y = random_matrix(60, 5, 0.4, seed=3)
SCORES = np.random.default_rng(0).random(Y.shape)
NAMES = list("abcde")


def issues_of(labels, **options):
    return ll.find_label_issues(labels, random_state=0, **options)


def assert_alike(found, expected):
    found, expected = found.sort("row"), expected.sort("row")
    assert found.drop("score").equals(expected.drop("score"))
    assert found["score"].to_list() == pytest.approx(expected["score"].to_list(), rel=1e-4)


@settings(max_examples=20)
@given(matrices(25, 5, min_rows=2, min_labels=2), st.booleans())
def test_it_follows_the_definition(cells, has_scores):
    cells = cells[:, cells.any(axis=0)]
    assume(cells.shape[1] > 1)
    scores = np.random.default_rng(0).random(cells.shape).round(1) if has_scores else None
    folds = np.random.default_rng(resolve_seed(0)).permutation(len(cells)) % 3
    expected = odds_of_edits(cells, folds, scores)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(models, "_TOLERANCE", 1e-7)
        found = issues_of(cells, scores=scores)
    assert sorted(found["row"]) == list(range(len(cells)))
    assert found["score"].is_sorted(descending=True)
    for row, score, *edit in found.rows():
        odds = expected[row]
        assert score == pytest.approx(sum(odds.values()), rel=0.01)
        chosen = tuple(label and int(label) for label in edit)
        assert odds[chosen] == pytest.approx(max(odds.values()), rel=0.01)


@pytest.mark.parametrize(
    ("spoilt", "edit"),
    [
        ({"hill", "snow"}, ("ski", None)),
        ({"beach", "sea", "ski"}, (None, "ski")),
        ({"hill", "snow", "sea"}, ("ski", "sea")),
    ],
)
def test_each_kind_of_mistake_is_found_and_mended(spoilt, edit):
    found = issues_of([*PHOTOS, spoilt])
    assert found.select("row", "add", "remove").row(0) == (len(PHOTOS), *edit)
    assert found.schema == {
        "row": pl.Int64,
        "score": pl.Float64,
        "add": pl.String,
        "remove": pl.String,
    }


def test_only_scores_show_a_swap_in_a_row_of_one_label():
    truth = np.eye(3, dtype=int)[np.arange(90) % 3]
    labels = np.vstack([[0, 1, 0], truth[1:]])
    assert issues_of(labels)["score"].max() < 0.1
    found = issues_of(labels, scores=0.02 + 0.94 * truth)
    assert found.select("row", "add", "remove").row(0) == (0, "0", "1")
    assert found["score"][0] > 1 > found["score"][1]


def test_a_label_that_occurs_once_does_not_outrank_a_mistake():
    found = issues_of([*PHOTOS, {"beach", "sea", "kite"}, {"hill", "snow"}])
    assert found["score"].is_finite().all()
    assert found["row"].head(2).to_list() == [121, 120]


def test_a_rare_pair_of_common_labels_is_less_suspect_than_a_broken_rule():
    topics = [{f"topic {number}"} for number in range(20)] * 15
    found = issues_of(
        [{"safety", "topic 0"}, {"hill", "snow"}, *[{"safety"}] * 1000, *topics, *PHOTOS]
    )
    assert found["row"][0] == 1


def test_without_a_repeated_labelset_the_models_find_the_mistake():
    cells = (np.arange(128)[:, None] >> np.arange(7)) & 1
    cells = np.column_stack([cells, cells[:, 0]])
    cells[5, 7] = 0
    assert issues_of(cells)["row"][0] == 5


def test_one_label_is_judged_by_its_scores():
    labels, scores = np.arange(20)[:, None] % 2, 0.1 + 0.8 * (np.arange(20)[:, None] % 2)
    scores[4] = 0.99
    assert issues_of(labels, scores=scores).select("row", "add").row(0) == (4, "0")


def test_unused_labels_change_nothing():
    wider = ll.Context(np.insert(Y, 2, 0, axis=1), label_names=["a", "b", "unused", *"cde"])
    expected = issues_of(ll.Context(Y, label_names=NAMES), scores=SCORES)
    assert issues_of(wider, scores=np.insert(SCORES, 2, 0.9, axis=1)).equals(expected)


def test_scores_are_matched_by_name_and_left_as_they_are():
    labels, scores = ll.Context(Y, label_names=NAMES), SCORES.round(1)
    expected = issues_of(labels, scores=scores)
    assert np.array_equal(scores, SCORES.round(1))
    for given_scores in pd.DataFrame(scores, columns=NAMES)[NAMES[::-1]], sparse.csr_array(scores):
        assert issues_of(labels, scores=given_scores).equals(expected)


def test_only_the_seed_changes_the_result(monkeypatch):
    expected = issues_of(Y, scores=SCORES, n_jobs=1)
    assert issues_of(Y, scores=SCORES, n_jobs=3).equals(expected)
    assert not ll.find_label_issues(Y, scores=SCORES, random_state=1).equals(expected)
    monkeypatch.setattr(edits, "_BATCH_CELLS", 1)
    assert_alike(issues_of(Y, scores=SCORES), expected)


def test_among_very_many_labels_the_models_see_the_commonest(monkeypatch):
    monkeypatch.setattr(models, "MAX_WEIGHTS", 2 * 4)
    labels = ll.Context([{"a", "b"}] * 30 + [{"c", "d"}] * 20 + [{"d"}] * 20)
    weights = models.LabelModels(labels.select(list("cdba")), 1).weights_of(np.arange(4))
    assert (weights != 0).sum(axis=1).tolist() == [0, 3, 3, 0]


@pytest.mark.parametrize(
    ("labels", "options", "message"),
    [
        (Y[:0], {}, "has 0 rows"),
        (Y[:1], {}, "has 1 row, and"),
        (0 * Y, {}, "No row has a label"),
        ([{"a"}, set(), {"a"}], {}, 'only the label "a".*scores'),
        (Y, {"scores": SCORES[1:]}, "59 rows, and the labels have 60"),
        (Y, {"scores": SCORES.T}, "Transpose"),
        (Y, {"scores": SCORES[:, 1:]}, "4 columns for 5 labels"),
        (Y, {"scores": SCORES - 1}, "sigmoid"),
        (Y, {"scores": SCORES * np.nan}, "row 0, column 0, is missing"),
        (Y, {"random_state": -1}, "random_state is -1"),
        (Y, {"n_jobs": 0}, "n_jobs is 0"),
    ],
)
def test_bad_input(labels, options, message):
    with pytest.raises(ll.InputError, match=message):
        ll.find_label_issues(labels, **options)


def test_too_many_labels_are_refused():
    labels = sparse.eye_array(find.MAX_LABELS + 1, dtype=np.int8)
    with pytest.raises(ll.TooLargeError, match=r"100,001 labels.*select"):
        ll.find_label_issues(labels)


def test_scores_whose_index_shows_another_order_are_refused():
    index = [f"photo {row}" for row in range(len(Y))]
    labels, scores = (pd.DataFrame(each, index, NAMES) for each in (Y, SCORES))
    with pytest.raises(ll.InputError, match="in another order"):
        issues_of(labels, scores=scores[::-1])
