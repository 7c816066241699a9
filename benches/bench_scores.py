"""The time to fit a rule, to decode and to evaluate.

One core decodes the test scores of a logistic model. On delicious an exact match is out of reach,
so "subset" takes the rule for F1.
"""

import pytest
from sklearn import metrics
from threadpoolctl import threadpool_limits

import labellattice as ll
from benches.baselines.thresholds import METRICS
from benches.measure import best_seconds
from benches.studies.score_models import held_out_scores

pytestmark = pytest.mark.parametrize("name", ["yeast", "bibtex", "delicious"])


@pytest.fixture(scope="module", autouse=True)
def _one_core():
    with threadpool_limits(1):
        yield


@pytest.mark.parametrize("metric", METRICS)
def test_decode(record, name, metric):
    training, validation, (scores, _) = held_out_scores(name, "logistic", 0)
    decoder = ll.classifiers.ScoreDecoder(metric)
    fit = best_seconds(lambda: decoder.fit(*validation, training_labels=training), rounds=1)
    each = best_seconds(lambda: decoder.predict(scores)) / len(scores)
    case, detail = f"{name}, {metric}", f"fit {fit:.2f} s"
    record("`ScoreDecoder.predict`", 1e6 * each, "µs a row", data=case, detail=detail)


@pytest.mark.filterwarnings("ignore:No positive class found")
def test_evaluate(race, name):
    _, _, (scores, truth) = held_out_scores(name, "logistic", 0)
    predicted = scores > 0.2

    def peer():
        metrics.classification_report(truth, predicted, zero_division=0)
        metrics.label_ranking_average_precision_score(truth, scores)
        return metrics.average_precision_score(truth, scores)

    ours, [theirs] = race(
        "`evaluate`",
        name,
        lambda: ll.evaluate(truth, predicted, scores=scores),
        {"scikit-learn": peer},
        rounds=3,
    )
    assert ours.summary["macro_average_precision"] == pytest.approx(theirs)
