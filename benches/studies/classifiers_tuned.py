"""The recommended configuration and its rivals, against Read and Pérez-Cruz's best scores.

The recommended models were picked for their means here, so this is no blind test. Scene's first
label is absent from its test rows. In LangLog and birds many rows have no label: if two empty sets
scored 1, predicting nothing on LangLog would beat every published method.

Run with `python -m benches.studies.classifiers_tuned`.
"""

from scipy import sparse
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.metrics import jaccard_score, make_scorer
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MaxAbsScaler, StandardScaler
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

from labellattice.classifiers import (
    ClassifierChain,
    LabelPowerset,
    LabelsetDecoder,
    Logistic,
    TunedDecoderCV,
)
from tests.data import reference

from .classifier_runs import PUBLISHED_DATA, held_out, load, print_table, saved


def logistic(C=1):
    return Logistic(C, n_jobs=1)


def tuned(estimator):
    return TunedDecoderCV(estimator, metric="jaccard", never_empty=True, random_state=0)


def search(estimator, grid):
    return GridSearchCV(
        estimator,
        grid,
        scoring=make_scorer(jaccard_score, average="samples", zero_division=0),
        cv=KFold(3, shuffle=True, random_state=0),
        error_score="raise",
    )


def labelset_decoder(with_trees):
    """`LabelsetDecoder` over the best of several logistic chains and a forest."""
    inner = [ClassifierChain(logistic(C)) for C in (0.1, 1, 10, 100)]
    inner += [LabelPowerset(ExtraTreesClassifier(200))] * with_trees
    decoder = LabelsetDecoder(inner[0], never_empty=True, random_state=0)
    return make_pipeline(MaxAbsScaler(), search(decoder, {"estimator": inner}))


NAMES = (*PUBLISHED_DATA, "bibtex", "birds", "flags", "foodtruck")
FOR_SPARSE = {
    "Logistic": make_pipeline(TfidfTransformer(), tuned(logistic(10))),
    "With a search of C": make_pipeline(
        TfidfTransformer(), search(tuned(logistic()), {"estimator__C": [1, 3, 10, 30, 100]})
    ),
    "LabelsetDecoder over chains": labelset_decoder(with_trees=False),
}
FOR_DENSE = {
    "Extra trees": tuned(ExtraTreesClassifier(200)),
    "SVC": make_pipeline(StandardScaler(), tuned(SVC())),
    "Logistic": make_pipeline(StandardScaler(), tuned(logistic(0.1))),
    "LabelsetDecoder over chains or trees": labelset_decoder(with_trees=True),
}


def main():
    published = reference("classifiers")["published"]["scores"]

    def cell(name, title, model):
        if name == "bibtex" and title.startswith("LabelsetDecoder"):
            return "not run"
        result = saved(f"tuned {name}, {title}", lambda: held_out(model, name))
        return f"{result['jaccard']:.3f} ({result['seconds']:.1f} s)"

    def row(name, models):
        cells = (cell(name, title, model) for title, model in models.items())
        return name, *cells, max(published[name]) if name in published else ""

    for is_sparse, models in (True, FOR_SPARSE), (False, FOR_DENSE):
        names = [name for name in NAMES if sparse.issparse(load(name)[0]) == is_sparse]
        header = ["Data", *models, "Best published"]
        print_table("Jaccard, and CPU time", header, (row(name, models) for name in names))


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
