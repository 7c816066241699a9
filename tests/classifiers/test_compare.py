import json
import pickle

import numpy as np
import polars as pl
import pytest
from scipy import stats
from sklearn import metrics
from sklearn.base import BaseEstimator
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold, cross_validate
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import LabelBinarizer

import labellattice as ll
from labellattice import classifiers as c
from labellattice._cli import presets
from labellattice.plot._comparison import _inseparable_groups
from tests.classifiers.cases import problem
from tests.data import data_file, reference

BR, CC = c.BinaryRelevance(LogisticRegression()), c.ClassifierChain(LogisticRegression())
TALK = ("BR", "CC", "CC2", "CCv", "FW")


@pytest.mark.parametrize("empty_score", [0, 1])
def test_scores_equal_scikit_learns(empty_score):
    X, Y = problem()
    options = {"average": "samples", "zero_division": empty_score}
    scoring = {
        "subset_accuracy": "accuracy",
        "jaccard": metrics.make_scorer(metrics.jaccard_score, **options),
        "f1": metrics.make_scorer(metrics.f1_score, **options),
        "label_accuracy": metrics.make_scorer(lambda a, b: 1 - metrics.hamming_loss(a, b)),
        "f1_micro": "f1_micro",
    }
    methods = [CC, KNeighborsClassifier()]
    found = c.compare(methods, (X, Y), cv=KFold(3), scoring="f1_micro", empty_score=empty_score)
    for method, row in zip(methods, found.scores.to_dicts(), strict=True):
        expected = cross_validate(method, X, Y, cv=KFold(3), scoring=scoring)
        assert row["method"] == type(method).__name__
        assert row["fit_seconds"] > 0
        for name in scoring:
            assert row[name] == pytest.approx(expected[f"test_{name}"].mean())
    assert "over 3 folds" in str(found)
    assert f"Two empty sets score {empty_score}" in str(found)


@pytest.fixture
def published():
    table = reference("classifiers")["published"]["scores"]
    rows = [(n, m, 0, s) for n, scores in table.items() for m, s in zip(TALK, scores, strict=True)]
    folds = pl.DataFrame(rows, schema=["dataset", "method", "fold", "jaccard"], orient="row")
    return np.array([*table.values()]), c.Comparison(folds, "jaccard", 0, 0.05)


def test_the_tests_equal_scipys_and_the_published_table(published):
    table, comparison = published
    ranks = dict(zip(TALK, stats.rankdata(-table, axis=1).mean(axis=0), strict=True))
    assert dict(comparison.ranks.rows()) == pytest.approx(ranks)
    assert comparison.friedman == pytest.approx(tuple(stats.friedmanchisquare(*table.T)))
    # Nemenyi's critical value for five methods at 0.05 is 2.728.
    assert comparison.critical_difference == pytest.approx(2.728 * (30 / 54) ** 0.5, abs=1e-3)
    for _, _, difference, p_value in comparison.nemenyi.rows():
        assert (p_value < 0.05) == (difference > comparison.critical_difference)


def test_the_diagram_names_each_method_and_joins_the_close_ones(published):
    ax = pickle.loads(pickle.dumps(published[1])).plot()
    assert {text.get_text().split()[0] for text in ax.texts} == set(TALK)
    assert _inseparable_groups([1, 1.5, 2.4, 2.5, 4], 1) == [(1, 1.5), (1.5, 2.5)]


def test_equal_methods_tie_and_get_names_of_their_own():
    found = c.compare([BR, BR], [problem(seed=0), problem(seed=1)], cv=2, random_state=0)
    assert found.ranks.rows() == [("BinaryRelevance", 1.5), ("BinaryRelevance 2", 1.5)]
    assert found.friedman == (0, 1)
    assert "over 2 data sets" in str(found)


def test_one_method_prints_and_draws():
    found = c.compare(c.LabelsetDecoder(BR), problem(), cv=2)
    assert "LabelsetDecoder(BinaryRelevance)" in str(found)
    assert len(found.plot().texts) == 1


@pytest.mark.parametrize(
    ("methods", "data", "options", "message"),
    [
        ([], problem(), {}, "no estimators"),
        (["br"], problem(), {}, "Give a classifier"),
        ([BR], "emotions", {}, "Give a Dataset"),
        ([BR], {"tags": ll.Dataset(np.eye(9))}, {}, 'In "tags".*no features'),
        ([BR], problem(), {"scoring": "jacard"}, '"jaccard"'),
        ([BR], problem(), {"cv": 1}, "cv is 1"),
        ([LogisticRegression()], problem(), {}, '"LogisticRegression" failed on "data"'),
    ],
)
def test_bad_input(methods, data, options, message):
    with pytest.raises(ll.InputError, match=message):
        c.compare(methods, data, **options)


def test_the_command(cli, tmp_path):
    files = [data_file("flags.arff"), data_file("foodtruck.arff")]
    options = ["--methods", "br, decoder", "--folds", 2, "--plot", tmp_path / "ranks.svg"]
    status, out, _ = cli("compare", *files, *options, "--json")
    result = json.loads(out)
    assert (status, len(result["scores"]), len(result["folds"])) == (0, 4, 8)
    assert result["ranks"][0]["method"] == "decoder"
    assert "decoder" in (tmp_path / "ranks.svg").read_text("utf-8")
    assert "Mean ranks" in cli("compare", files[0], "--base", "svm", "--folds", 2).out


@pytest.mark.filterwarnings("always")
def test_the_command_gives_a_warning_of_the_base_once(cli, monkeypatch):
    monkeypatch.setitem(presets._BASES, "logistic", LogisticRegression(max_iter=1))
    status, _, err = cli("compare", data_file("flags.arff"), "--methods", "br", "--folds", 2)
    assert (status, err.count("failed to converge")) == (0, 1)


@pytest.mark.parametrize(
    ("file", "options", "message"),
    [
        ("flags.arff", ["--methods", "best"], '"decoder"'),
        ("flags.arff", ["--methods", "viterbi", "--base", "svm"], "needs predict_proba"),
        ("flags.arff", ["--folds", 999], "999"),
        ("tealady.cxt", [], "no features"),
        ("cal500.arff", ["--methods", "pairwise"], "--no-model-limit"),
    ],
)
def test_the_command_refuses(cli, file, options, message):
    status, out, err = cli("compare", data_file(file), *options)
    assert (status, out) == (2, "")
    assert message in err


def test_the_command_learns_from_text(cli, tmp_path, monkeypatch):
    path, fitted = tmp_path / "posts.csv", []
    posts = ["wet and cold,rain", "hot,sun", "wet wind,rain|wind", ",sun"]
    path.write_text("\n".join(["body,tags", *(f"{n} {post}" for n in range(8) for post in posts)]))
    status, _, err = cli("compare", path)
    assert status == 2
    assert "no features" in err
    assert '--text COLUMN. Its columns are "body"' in err
    assert '"body"' in cli("compare", path, "--text", "bdy").err

    fit = TfidfVectorizer.fit_transform
    monkeypatch.setattr(
        TfidfVectorizer, "fit_transform", lambda own, X, y: fitted.append(len(X)) or fit(own, X)
    )
    status, out, _ = cli("compare", path, "--text", "body", "--folds", 2, "--json")
    scores = {row["method"]: row["jaccard"] for row in json.loads(out)["scores"]}
    assert (list(scores), scores["tuned"]) == (["br", "cc", "tuned"], 1)
    assert fitted == [16] * 6


def test_a_column_without_words_is_refused(cli, tmp_path):
    path = tmp_path / "posts.csv"
    path.write_text("body,tags\n" + ",rain\nx,sun|wind\n" * 8)
    status, _, err = cli("compare", path, "--text", "body")
    assert status == 2
    assert '"body" has no word' in err


@pytest.mark.parametrize(("scoring", "never_empty"), [("f1", True), ("subset_accuracy", False)])
def test_the_tuned_method_follows_the_empty_score(scoring, never_empty):
    methods = presets.presets("tuned", "logistic", scoring, 0, text=True, limited=True)
    assert methods["tuned"][-1].never_empty == never_empty


def test_other_estimators_get_over_128_labels_intact():
    class Memory(BaseEstimator):
        def fit(self, X, y):
            self.labels_ = LabelBinarizer().fit_transform(y)

        def predict(self, X):
            return self.labels_

    identity, rows = np.eye(130), np.arange(130)
    assert c.compare(Memory(), (identity, identity), cv=[(rows, rows)]).scores["f1"][0] == 1
