"""The methods and bases that the command line knows by name."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import MaxAbsScaler, StandardScaler
from sklearn.svm import LinearSVC

from .._support.estimators import Features
from .._support.options import one_of
from ..classifiers._base import Classifier
from ..classifiers._chains import BinaryRelevance, ClassifierChain, MarkovChain
from ..classifiers._decoder import LabelsetDecoder
from ..classifiers._ensemble import Ensemble
from ..classifiers._irreducible import IrreduciblePowerset
from ..classifiers._logistic import Logistic
from ..classifiers._powersets import FourClassPairwise, LabelPowerset, RandomKLabelsets
from ..classifiers._score_decoder import empty_never_scores
from ..classifiers._tuned_decoder import TunedDecoderCV
from ..classifiers._viterbi import ViterbiChain

_BASES = {
    "logistic": LogisticRegression(max_iter=1000),
    "svm": LinearSVC(),
    "trees": ExtraTreesClassifier(),
}
_METHODS: dict[str, Callable[[Any], Classifier]] = {
    "br": BinaryRelevance,
    "cc": ClassifierChain,
    "markov": MarkovChain,
    "viterbi": ViterbiChain,
    "pairwise": FourClassPairwise,
    "powerset": LabelPowerset,
    "irreducible": IrreduciblePowerset,
    "rakel": RandomKLabelsets,
    "ecc": lambda base: Ensemble(ClassifierChain(base)),
    "decoder": lambda base: LabelsetDecoder(ClassifierChain(base)),
    "tuned": lambda base: TunedDecoderCV(BinaryRelevance(base)),
}
# What "tuned" tunes for, if that is not F1.
_METRIC_OF_SCORING = {
    "jaccard": "jaccard",
    "subset_accuracy": "subset",
    "f1_micro": "micro_f1",
    "f1_macro": "macro_f1",
    "jaccard_samples": "jaccard",
    "accuracy": "subset",
}


class _Scaler(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Standardises dense features. Sparse ones are only scaled, which keeps them sparse."""

    def fit(self, X: Features, y: object = None) -> _Scaler:
        self.scaler_ = (MaxAbsScaler() if sparse.issparse(X) else StandardScaler()).fit(X)
        return self

    def transform(self, X: Features) -> Features:
        return self.scaler_.transform(X)


def presets(
    names: str | None, base: str, scoring: str, empty_score: float, *, text: bool, limited: bool
) -> dict[str, Pipeline]:
    """The named methods, each after TF-IDF, or after steps that fill in and scale the features."""
    steps = [TfidfVectorizer()] if text else [SimpleImputer(keep_empty_features=True), _Scaler()]
    estimator = _BASES[one_of(base, "--base", _BASES)]
    if text and base == "logistic":
        # Rows of TF-IDF have length 1, and so need a weaker penalty than standardised ones.
        estimator = Logistic(C=10)
    if names is None and text:
        names = "br,cc,tuned"
    elif names is None:
        names = "br,cc,markov"
        if hasattr(estimator, "predict_proba"):
            names += ",viterbi,decoder"
    pipelines = {}
    for name in map(str.strip, names.split(",")):
        method = _METHODS[one_of(name, "A name in --methods", _METHODS)](estimator)
        if not limited and "max_models" in method.get_params():
            method.set_params(max_models=None)
        if isinstance(method, TunedDecoderCV):
            metric = _METRIC_OF_SCORING.get(scoring, "f1")
            method.set_params(metric=metric, never_empty=empty_never_scores(metric, empty_score))
        pipelines[name] = make_pipeline(*steps, method)
    return pipelines
