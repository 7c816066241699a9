"""`evaluate`, against scikit-learn and plain counting."""

import pickle
import warnings
from collections import Counter

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose
from sklearn import metrics

import labellattice as ll

NAMES = ["fog", "rain", "sea", "snow", "sun", "wind"]


def case(seed):
    """With tied scores, empty and full rows, and labels that are never true or never predicted."""
    random = np.random.default_rng(seed)
    truth = random.random((60, 6)) < [0.6, 0.3, 0.3, 0.2, 0.1, 0.3 * (seed % 2)]
    truth[0] |= bool(seed % 2)
    scores = (0.3 * truth + 0.7 * random.random(truth.shape)).round(1 + seed // 2)
    return truth.astype(int), (scores > [0.5, 0.6, 0.6, 0.6, 1, 0.65]).astype(int), scores


def tags(matrix):
    return [{NAMES[at] for at in np.flatnonzero(row)} for row in matrix]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("empty_score", [0, 1])
def test_it_agrees_with_scikit_learn(seed, empty_score):
    Y, P, S = case(seed)
    result = ll.evaluate(Y, P, scores=S, empty_score=empty_score)
    by_row, varies = {"average": "samples", "zero_division": empty_score}, Y.any(axis=0)
    with warnings.catch_warnings(action="ignore"):
        expected = {
            "subset_accuracy": metrics.accuracy_score(Y, P),
            "jaccard": metrics.jaccard_score(Y, P, **by_row),
            "f1": metrics.f1_score(Y, P, **by_row),
            "label_accuracy": np.mean(Y == P),
            "hamming_loss": metrics.hamming_loss(Y, P),
            "weighted_f1": metrics.f1_score(Y, P, average="weighted"),
            "macro_roc_auc": metrics.roc_auc_score(Y[:, varies], S[:, varies]),
            "precision_at_1": np.mean([y[s.argmax()] for y, s in zip(Y, S, strict=True)]),
            "ranking_average_precision": metrics.label_ranking_average_precision_score(Y, S),
            "ranking_loss": metrics.label_ranking_loss(Y, S),
        }
        for mean in ("micro", "macro"):
            for name in ("precision", "recall", "f1", "average_precision"):
                given = S if name == "average_precision" else P
                score = getattr(metrics, f"{name}_score")
                expected[f"{mean}_{name}"] = score(Y, given, average=mean)
        by_label = [
            *metrics.precision_recall_fscore_support(Y, P),
            P.sum(axis=0),
            metrics.average_precision_score(Y, S, average=None),
            metrics.roc_auc_score(Y, S, average=None),
        ]
    assert result.summary == pytest.approx(expected)
    assert_allclose(result.by_label.drop("label").to_numpy().T, by_label)


def test_confusions_and_unseen_labelsets():
    truth, predicted = map(tags, case(1)[:2])
    training = [*tags(case(2)[0])[:15], {"fog", "hail"}]
    result = ll.evaluate(truth, predicted, training_labels=training)
    rows = list(zip(truth, predicted, strict=True))
    pairs = Counter((a, b) for true, got in rows for a in true - got for b in got - true)
    support = Counter(label for true in truth for label in true)
    ordered = sorted(pairs.items(), key=lambda item: (-item[1], item[0]))
    assert result.confusions.rows() == [(a, b, n, n / support[a]) for (a, b), n in ordered]
    unseen = {
        (tuple(sorted(got)), predicted.count(got), rows.count((got, got)))
        for got in predicted
        if got not in training
    }
    assert {(tuple(s), n, right) for s, n, right in result.unseen_labelsets.rows()} == unseen
    assert any(right for *_, right in unseen)
    assert ll.evaluate(truth, truth, training_labels=truth).unseen_labelsets.is_empty()
    assert ll.evaluate(truth, truth).unseen_labelsets is None


def test_labels_are_matched_by_name():
    Y, P, S = case(0)
    labels = ll.Context(Y, label_names=NAMES)
    expected = ll.evaluate(labels, P, scores=S, training_labels=labels)
    backwards = [pl.DataFrame(each[:, ::-1], schema=NAMES[::-1]) for each in (P, S)]
    for truth in (labels, tags(Y)):
        for predicted in (P, tags(P), backwards[0]):
            for scores in (S, backwards[1]):
                found = ll.evaluate(truth, predicted, scores=scores, training_labels=labels)
                assert found == expected
    assert ll.evaluate(Y, pl.DataFrame(P, schema=NAMES)) == ll.evaluate(labels, P)
    assert ll.evaluate([{0}, {2}], [[1, 0, 0], [0, 0, 1]]).summary["subset_accuracy"] == 1
    assert ll.evaluate([{"sea"}, set()], [set(), set()]).summary["f1"] == 0.5


def test_an_array_of_labels_is_ambiguous_between_two_orders():
    Y, P, S = case(0)
    training = ll.Context(Y, label_names=NAMES)
    predicted, scores = (pl.DataFrame(each, schema=NAMES)[NAMES[::-1]] for each in (P, S))
    for given in ({"predicted": predicted}, {"predicted": P, "scores": scores}):
        with pytest.raises(ll.InputError, match="The labels do not name their columns"):
            ll.evaluate(Y, **given, training_labels=training)


def test_rows_in_another_order_are_refused():
    Y, P, S = (pd.DataFrame(each, index=range(100, 160), columns=NAMES) for each in case(0))
    with pytest.raises(ll.InputError, match=r'predictions .* row 0 is "159"'):
        ll.evaluate(Y, P[::-1])
    with pytest.raises(ll.InputError, match=r"scores .* another order"):
        ll.evaluate(Y, P, scores=S[::-1])
    with pytest.raises(ll.InputError, match=r"scores .* another order"):
        ll.classifiers.ScoreDecoder().fit(S[::-1], Y)
    named = ll.Context([[1, 0], [0, 1]], row_names=["a", "b"])
    with pytest.raises(ll.InputError, match="another order"):
        ll.evaluate(named, named.take([1, 0]))
    shuffled = Y.set_axis(range(60)[::-1])
    assert ll.evaluate(shuffled, P.reset_index(drop=True)) == ll.evaluate(Y, P)


def test_it_prints_and_pickles():
    Y, P, S = case(0)
    labels = ll.Context(Y, label_names=["<b>", "\x1b[31m", *NAMES[2:]])
    result = ll.evaluate(labels, P, scores=S, training_labels=Y[:9])
    assert pickle.loads(pickle.dumps(result)) == result
    text = " ".join(str(result).split())
    for part in (
        'never predicted: "sun"',
        'macro means: "wind"',
        "Two empty sets score 1",
        "\\x1b",
    ):
        assert part in text
    assert "<b>" not in result._repr_html_()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"predicted": case(0)[2]}, "ScoreDecoder"),
        ({"predicted": case(0)[1][:5]}, "5 rows, and the labels have 60"),
        ({"predicted": case(0)[1][:, :2]}, "2 columns for 6 labels"),
        ({"predicted": [{"cat"}] * 60}, "same names"),
        ({"scores": case(0)[2] * 3}, "expit"),
        ({"scores": case(0)[2][:, :3]}, "3 columns for 6 labels"),
        ({"empty_score": 0.5}, "0 or 1"),
        ({"labels": [], "predicted": []}, "no rows"),
    ],
)
def test_bad_input(change, message):
    Y, P, _ = case(0)
    arguments = {"labels": ll.Context(Y, label_names=NAMES), "predicted": P} | change
    with pytest.raises(ll.InputError, match=message):
        ll.evaluate(**arguments)


def test_the_figure():
    truth = [{"$a^$"}, {"$a^$"}, {"$a^$", "sea"}, {"sea"}, {"sun"}]
    result = ll.evaluate(truth, [{"$a^$"}, {"sea"}, {"sea"}, {"sea"}, {"sun"}])
    ax = result.plot(max_labels=2)
    ax.figure.canvas.draw()
    assert [bar.get_width() for bar in ax.patches] == pytest.approx([0.5, 0.8])
    assert [text.get_text() for text in ax.get_yticklabels()] == ["$a^$ (3)", "sea (2)"]
    assert [text.get_text() for text in ax.child_axes[0].get_yticklabels()] == ["sea (1)", ""]
    assert "2 most frequent of 3" in ax.get_xlabel()
