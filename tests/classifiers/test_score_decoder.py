"""`ScoreDecoder`, and its rules against plain versions of them."""

import pickle
from collections import Counter

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import optimize, sparse
from scipy.special import expit, logit, logsumexp
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.utils import estimator_checks

import labellattice as ll
from benches.baselines.thresholds import METRICS, cut, measure, tune
from labellattice.classifiers import ScoreDecoder, _data
from labellattice.classifiers._decoding import best_labels, best_labelset, fitting, thresholds
from labellattice.classifiers._score_decoder import _known_rows
from tests.classifiers.cases import all_labelsets

every_metric = pytest.mark.parametrize("metric", METRICS)
NAMES = ["fog", "rain", "sea", "snow", "sun", "wind"]


def scored(n_rows, seed=0, *, empty=False):
    """Rows of a few recurring labelsets, and scores that are noisy and too low."""
    sets = np.random.default_rng(1).random((10, 6)) < np.linspace(0.5, 0.15, 6)
    sets[np.arange(10), np.arange(10) % 6] = True
    if empty:
        sets[:5] = False
    random = np.random.default_rng(seed)
    Y = sets[random.integers(10, size=n_rows)].astype(int)
    return expit(2 * Y - 2.5 + random.normal(size=Y.shape)), Y


S, Y = scored(300)
NEW_S, NEW_Y = scored(2000, seed=2)
LABELS = ll.Context(Y, label_names=NAMES)


def validation(scores, truth):
    return fitting.Validation(scores, truth.astype(bool), ll.Context(truth), True)


@every_metric
@pytest.mark.parametrize("empty", [False, True])
def test_it_beats_a_half_and_keeps_up_with_a_tuned_threshold(metric, empty):
    (scores, truth), (new, new_truth) = scored(500, empty=empty), scored(2000, 2, empty=empty)
    predicted = ScoreDecoder(metric).fit(scores, truth).predict(new)
    ours = measure(metric, new_truth, predicted)
    assert ours > measure(metric, new_truth, new > 0.5)
    assert ours > measure(metric, new_truth, cut(new, *tune(metric, scores, truth))) - 0.01
    assert predicted.any(axis=1).all() != empty


@every_metric
def test_never_empty(metric):
    scores, truth = scored(300, empty=True)
    assert ScoreDecoder(metric, never_empty=True).fit(scores, truth).predict(scores).any(1).all()


@every_metric
@pytest.mark.parametrize("seed", range(3))
def test_twenty_rows_are_enough(metric, seed):
    predicted = ScoreDecoder(metric).fit(*scored(20, seed)).predict(NEW_S)
    assert measure(metric, NEW_Y, predicted) > measure(metric, NEW_Y, NEW_S > 0.5)


@every_metric
def test_a_label_that_no_validation_row_has_follows_its_scores(metric):
    rows = Y[:, 5] == 0
    decoder = ScoreDecoder(metric).fit(S[rows], Y[rows])
    assert decoder.predict(NEW_S)[NEW_Y[:, 5] == 0, 5].mean() < 0.2
    if metric != "subset":
        assert decoder.predict([[0.01] * 5 + [0.99]])[0, 5] == 1


@every_metric
@pytest.mark.parametrize(
    "truth",
    [Y, Y[:1], Y[:, :1], np.ones((5, 3), int), np.zeros((5, 3), int), np.eye(40, dtype=int)],
)
def test_perfect_scores_give_the_truth(metric, truth):
    assert_array_equal(ScoreDecoder(metric).fit(truth, truth).predict(truth), truth)


@pytest.mark.parametrize("seed", range(5))
def test_no_threshold_has_a_better_micro_f1(seed, monkeypatch):
    monkeypatch.setattr(thresholds, "_smoothed_truth", lambda data: data.truth * 1.0)
    scores, truth = scored(40, seed, empty=seed % 2)
    scores = scores.round(1 + seed // 2)
    choices = [True, False] if seed % 2 else [True]
    cuts = [cut(scores, t, forced) for t in [0, *np.unique(scores)] for forced in choices]
    decoder = ScoreDecoder("micro_f1").fit(scores, truth)
    best = max(measure("micro_f1", truth, each) for each in cuts)
    assert measure("micro_f1", truth, decoder.predict(scores)) >= best - 1e-12


def test_from_twenty_rows_a_smoothed_threshold_beats_a_tuned_one():
    gains = []
    for scores, truth in (scored(20, seed) for seed in range(30)):
        ours = ScoreDecoder("micro_f1").fit(scores, truth).predict(NEW_S)
        control = cut(NEW_S, *tune("micro_f1", scores, truth))
        gains.append(measure("micro_f1", NEW_Y, ours) - measure("micro_f1", NEW_Y, control))
    assert np.mean(gains) > 0


def test_a_sample_of_the_cells_gives_nearly_the_same_threshold(monkeypatch):
    [expected, *_] = ScoreDecoder("micro_f1").fit(NEW_S, NEW_Y).thresholds_
    monkeypatch.setattr(fitting, "_MAX_CELLS", 6000)
    found = ScoreDecoder("micro_f1").fit(NEW_S, NEW_Y).thresholds_
    assert_allclose(found, expected, atol=0.03)


def test_own_thresholds_follow_each_label_down_to_a_floor():
    scales = np.array([1, 1, 0.5, 0.5, 0.3, 0.01])
    found = ScoreDecoder("macro_f1").fit(S * scales, Y).thresholds_
    assert found[1] > found[3] > found[5] == 0.05
    assert not hasattr(ScoreDecoder().fit(S, Y), "thresholds_")


@pytest.mark.parametrize("metric", ["F1", "Jaccard"])
def test_the_size_is_nearly_that_with_the_best_exact_expectation(metric):
    chances = -np.sort(-np.random.default_rng(0).beta(0.6, 1.2, (200, 7)), axis=1)
    sets = all_labelsets(7)
    joint = np.where(sets, chances[:, None], 1 - chances[:, None]).prod(axis=2)
    hits, sizes = sets.cumsum(axis=1), sets.sum(axis=1, keepdims=True) + np.arange(1, 8)
    exact = joint @ (2 * hits / sizes if metric == "F1" else hits / (sizes - hits))
    found, _ = best_labels.BestLabels(metric, None, None)._best_sizes(chances)
    assert np.mean(exact.max(axis=1) - exact[np.arange(200), found - 1]) < 0.002


def test_newtons_method_finds_scipys_minima():
    random = np.random.default_rng(0)
    features, start = 5 * random.normal(size=(50, 4, 3)), np.eye(3)[0]
    offered, chosen = np.arange(4) < random.integers(2, 5, (50, 1)), random.integers(2, size=50)
    flat, target, counts = features[:, 0], chosen == 1, random.random(50)

    def logistic(w):
        return counts @ np.logaddexp(0, np.where(target, -1, 1) * (flat @ w))

    def softmax(w):
        values = features @ w
        return np.sum(logsumexp(values, axis=1, b=offered) - values[np.arange(50), chosen])

    for loss, found in (
        (logistic, fitting.fit_logistic(flat, target, counts)),
        (softmax, fitting.fit_softmax(features, offered, chosen)),
    ):
        best = optimize.minimize(lambda w, f=loss: f(w) + np.sum((w - start) ** 2) / 2, start)
        assert_allclose(found, best.x, atol=1e-3)


def test_sampled_cells_stand_for_all(monkeypatch):
    monkeypatch.setattr(fitting, "_MAX_CELLS", 3000)
    rows, labels, counts = fitting.sample_cells(NEW_S, NEW_Y == 1)
    assert len(rows) < 3300
    assert counts.sum() == pytest.approx(NEW_Y.size, rel=0.05)
    assert counts @ NEW_Y[rows, labels] == pytest.approx(NEW_Y.sum(), rel=0.05)


@pytest.mark.parametrize("leave_out", [False, True])
def test_candidates_are_those_of_a_search_of_all_sets(leave_out):
    random = np.random.default_rng(0)
    truth, scores = random.random((120, 8)) < 0.3, random.uniform(0.01, 0.99, (120, 8))
    data, sets = validation(scores, truth), all_labelsets(8)
    labelsets = best_labelset.Labelsets(data)
    found = labelsets.candidates(scores, truth @ labelsets.codes if leave_out else None)
    for row in range(0, 120, 6):
        counts = Counter(map(tuple, np.delete(truth, [row] if leave_out else [], axis=0)))
        z = logit(scores[row])
        ranked = [tuple(each) for each in sets[np.argsort(-sets @ z)]]
        wanted = {*ranked[:32], *[each for each in ranked if counts[each]][:32]}
        expected = [
            [z @ s, n, data.prior @ s, n == 0, n == 1, n == 2, n * n / 10, np.log(c + 0.5), c == 0]
            for s, n, c in ((s, sum(s), counts[s]) for s in wanted)
        ]
        offered = found.features[row, found.offered[row]]
        assert_allclose(sorted(offered.tolist()), sorted(expected), atol=1e-9)


def test_exact_match_gains_from_recurring_labelsets():
    control = measure("subset", NEW_Y, cut(NEW_S, *tune("subset", S, Y)))
    few = ScoreDecoder("subset").fit(S[:20], Y[:20], training_labels=Y[20:])
    assert measure("subset", NEW_Y, few.predict(NEW_S)) > control + 0.1


def test_exact_match_out_of_reach_takes_the_rule_for_f1():
    random = np.random.default_rng(0)
    scores = random.random((100, 60))
    truth = random.random((100, 60)) < scores
    decoder = ScoreDecoder("subset").fit(scores, truth)
    assert "F1" in decoder.rule_
    assert_array_equal(decoder.predict(scores), ScoreDecoder().fit(scores, truth).predict(scores))


def test_training_labels_that_include_the_validation_rows_count_once():
    rows = ll.Context(np.eye(5, dtype=int))
    assert _known_rows(rows.take([0, 1]), rows) == rows
    assert _known_rows(rows.take([0, 1]), rows.take([2, 3, 4])) == rows


@every_metric
def test_every_form_of_the_scores_gives_one_result(metric, monkeypatch):
    expected = ScoreDecoder(metric).fit(S, Y).predict(S)
    monkeypatch.setattr(_data, "_BATCH_CELLS", 2**12 if metric != "subset" else 2**18)
    backwards = dict(zip(NAMES[::-1], S.T[::-1], strict=True))
    per_label = [np.column_stack([1 - column, column]) for column in S.T]
    tables = pl.DataFrame(backwards), pd.DataFrame(backwards), pd.DataFrame(S), pl.DataFrame(S)
    before = S.copy()
    for scores in (S, S.tolist(), sparse.csr_array(S), per_label, *tables):
        decoder = ScoreDecoder(metric).fit(scores, LABELS)
        assert decoder.label_names_ == tuple(NAMES)
        assert_array_equal(decoder.predict(scores), expected)
    assert_array_equal(S, before)
    assert_array_equal(decoder.predict(S[7:8]), expected[7:8])
    assert_array_equal(pickle.loads(pickle.dumps(decoder)).predict(S), expected)


def test_an_array_is_ambiguous_after_a_table_in_another_order():
    decoder = ScoreDecoder().fit(pd.DataFrame(S[:, ::-1], columns=NAMES[::-1]), LABELS)
    for scores in (S[:, ::-1], pd.DataFrame(S)):
        with pytest.raises(ll.InputError, match="Give a table here too"):
            decoder.predict(scores)


@pytest.mark.parametrize("names", [NAMES[::-1], ["1", "10", "11", "2", "3", "4"]])
def test_arrays_keep_the_order_of_training_when_tags_lack_a_label(names):
    rows, training = Y[:, 2] == 0, ll.Context(Y, label_names=names)
    tags = [{names[at] for at in np.flatnonzero(row)} for row in Y[rows]]
    decoder = ScoreDecoder().fit(S[rows], tags, training_labels=training)
    expected = ScoreDecoder().fit(S[rows], Y[rows], training_labels=Y)
    assert decoder.label_names_ == tuple(names)
    assert_array_equal(decoder.predict(S), expected.predict(S))


def test_tags_may_lack_a_label():
    rows = Y[:, 2] == 0
    tags = [{NAMES[at] for at in np.flatnonzero(row)} for row in Y[rows]]
    table = pl.DataFrame(S[rows], schema=NAMES)
    expected = ScoreDecoder().fit(S[rows], LABELS.take(rows), training_labels=LABELS)
    for scores in (table, S[rows]):
        decoder = ScoreDecoder().fit(scores, tags, training_labels=LABELS)
        assert decoder.predict_tags(NEW_S) == expected.predict_tags(NEW_S)
    with pytest.warns(ll.LabelLatticeWarning, match='No row has the labels "sea"'):
        assert ScoreDecoder().fit(table, tags).label_names_ == tuple(NAMES)
    assert ScoreDecoder().fit(table, Y[rows]).label_names_ == tuple(NAMES)


def changed(value):
    scores = S.copy()
    scores[4, 2] = value
    return scores


TABLE = pl.DataFrame(S, schema=NAMES)


@pytest.mark.parametrize(
    ("scores", "message"),
    [
        (S[:, :5], "5 columns for 6 labels"),
        (S[:, 0], r"shape \(300,\)"),
        (S[:0], r"shape \(0, 6\)"),
        ("scores.csv", "no matrix of numbers"),
        ([[0.1], [0.1, 0.2]], "no matrix of numbers"),
        (changed(np.nan), "row 4, column 2, is missing or NaN"),
        (pl.DataFrame(changed(np.nan), schema=NAMES).fill_nan(None), 'row 4, column "sea"'),
        (changed(-2.5), "row 4, column 2, is -2.5.*logits.*expit"),
        (changed(np.inf), "is inf"),
        (np.ma.masked_equal(changed(0), 0), "row 4, column 2, is missing"),
        (TABLE.rename({"sea": "Sea"}), 'no column for "sea". The nearest names are "Sea"'),
        (TABLE.drop("sun"), 'no column for "sun"'),
        (TABLE.with_columns(weight=0.5), 'not labels: "weight"'),
        (TABLE.with_columns(id=pl.lit("a")), 'Column "id" of the scores holds String'),
    ],
)
def test_bad_scores(scores, message):
    with pytest.raises(ll.InputError, match=message):
        ScoreDecoder().fit(scores, pl.DataFrame(Y, schema=NAMES))
    with pytest.raises(ll.InputError, match=message):
        ScoreDecoder("micro_f1").fit(S, LABELS).predict(scores)


@pytest.mark.parametrize(
    ("options", "scores", "training", "message"),
    [
        ({"metric": "f2"}, S, None, '"macro_f1"'),
        ({"never_empty": "no"}, S, None, "True or False"),
        ({}, S[:9], None, "9 rows, and the labels have 300"),
        ({}, S.T, None, "Transpose"),
        ({}, S, Y[:, :4], "training labels have 4 columns"),
        ({}, TABLE, [{"cat"}], 'training labels have "cat"'),
        ({}, S, LABELS.select(NAMES[::-1]), "different orders"),
    ],
)
def test_bad_fits(options, scores, training, message):
    with pytest.raises(ll.InputError, match=message):
        ScoreDecoder(**options).fit(scores, LABELS, training_labels=training)


# The other common checks make up features, which are not probabilities of their labels.
@pytest.mark.parametrize(
    "check",
    [
        "check_estimator_cloneable",
        "check_estimator_repr",
        "check_no_attributes_set_in_init",
        "check_do_not_raise_errors_in_init_or_set_params",
        "check_parameters_default_constructible",
        "check_get_params_invariance",
        "check_set_params",
        "check_estimators_unfitted",
        "check_mixin_order",
        "check_valid_tag_types",
    ],
)
def test_common_checks(check):
    getattr(estimator_checks, check)("ScoreDecoder", ScoreDecoder())


def test_a_clone_is_not_fitted():
    with pytest.raises(NotFittedError):
        clone(ScoreDecoder().fit(S, Y)).predict_tags(S)
    with pytest.raises(NotFittedError):
        _ = ScoreDecoder().rule_
