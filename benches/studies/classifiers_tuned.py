"""One configuration, tuned on the training rows only, against the talk's best values.

Run with `python -m benches.studies.classifiers_tuned`.
"""

from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import jaccard_score, make_scorer
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MaxAbsScaler

from labellattice.classifiers import ClassifierChain, LabelPowerset, LabelsetDecoder
from tests.classifiers.cases import penalty
from tests.data import reference

from .classifier_runs import TALK, cross_validated, held_out, print_table, saved

CANDIDATES = {
    "extra trees": LabelPowerset(ExtraTreesClassifier(200)),
    **{
        f"chain, C = {C}": ClassifierChain(LogisticRegression(**penalty(1 / C), max_iter=1000))
        for C in (0.1, 1, 10, 100)
    },
}


def recommended():
    decoder = LabelsetDecoder(None, never_empty=True, random_state=0)
    return GridSearchCV(
        make_pipeline(MaxAbsScaler(), decoder.set_params(estimator=CANDIDATES["extra trees"])),
        {"labelsetdecoder__estimator": [*CANDIDATES.values()]},
        scoring=make_scorer(jaccard_score, average="samples", zero_division=0),
        cv=KFold(3, shuffle=True, random_state=0),
        error_score="raise",
    )


def tuned(name):
    search = recommended()
    result = held_out(search, name)
    inner = dict(zip(CANDIDATES, search.cv_results_["mean_test_score"], strict=True))
    return result | {"chosen": [*CANDIDATES][search.best_index_], "inner": inner}


def main():
    published = reference("classifiers")["published"]["scores"]

    def row(name):
        result = saved(f"tuned {name}", lambda: tuned(name))
        ours, best = result["jaccard"], max(published[name])
        verdict = "yes" if round(ours, 3) > best else "no"
        inner = result["inner"][result["chosen"]]
        return name, result["chosen"], inner, ours, best, verdict, round(result["seconds"])

    header = ["Data", "Chosen", "In training", "Test", "The talk's best", "Beaten", "CPU s"]
    print_table("Jaccard", header, map(row, TALK))
    scene = saved("tuned Scene, folds", lambda: cross_validated(recommended(), "Scene", 0))
    print(f"\nScene, five shuffled folds: {scene['jaccard']:.3f}")


if __name__ == "__main__":
    main()
