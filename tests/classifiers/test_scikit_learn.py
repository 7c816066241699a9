"""The classifiers as scikit-learn estimators."""

import pickle

import numpy as np
import pandas as pd
import pytest
import sklearn
from numpy.testing import assert_array_equal
from sklearn import config_context
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_classifier_multioutput, parametrize_with_checks

from labellattice import classifiers as c
from tests.classifiers.cases import METHODS, every_method, penalty, problem

X, Y = problem()

NUMBERED = "It numbers its two classes 1 and 2, and a label must be 0 or 1."
COLUMN = "It wants flat predictions, and ours have a column for each label, even for one."
WORDING = "The input is refused, but it wants the words of a classifier for a single target."
EXPECTED_FAILURES = {
    "check_classifier_data_not_an_array": NUMBERED,
    "check_estimators_dtypes": NUMBERED,
    "check_fit2d_1feature": NUMBERED,
    "check_sample_weights_not_an_array": NUMBERED,
    "check_sample_weights_not_overwritten": NUMBERED,
    "check_sample_weights_pandas_series": NUMBERED,
    "check_sample_weights_shape": NUMBERED,
    "check_classifiers_classes": "It names its classes with strings, and a label must be 0 or 1.",
    "check_classifiers_one_label": COLUMN,
    "check_classifiers_train": COLUMN,
    "check_estimator_sparse_array": "It wants a probability for each class, not for each label.",
    "check_estimator_sparse_matrix": "It wants a probability for each class, not for each label.",
    "check_decision_proba_consistency": "It wants a probability for each class, not each label.",
    "check_classifier_multioutput": "It looks decision values up in one classes_ for all labels.",
    "check_classifier_not_supporting_multiclass": WORDING,
    "check_classifiers_regression_target": WORDING,
}
if sklearn.__version__.startswith("1.6."):
    # Its classes count from the first row's, and later versions' from the lowest.
    EXPECTED_FAILURES |= {
        "check_dict_unchanged": NUMBERED,
        "check_dont_overwrite_parameters": NUMBERED,
        "check_dtype_object": NUMBERED,
        "check_estimators_fit_returns_self": NUMBERED,
        "check_estimators_overwrite_params": NUMBERED,
        "check_estimators_pickle": NUMBERED,
        "check_f_contiguous_array_estimator": NUMBERED,
        "check_fit2d_predict1d": NUMBERED,
        "check_fit_check_is_fitted": NUMBERED,
        "check_methods_sample_order_invariance": NUMBERED,
        "check_methods_subset_invariance": NUMBERED,
        "check_pipeline_consistency": NUMBERED,
        "check_readonly_memmap_input": NUMBERED,
        "check_sample_weight_equivalence_on_dense_data": NUMBERED,
        "check_sample_weight_equivalence_on_sparse_data": NUMBERED,
    }
# The checks of sample weights compare two fits, which must therefore converge.
PRECISE = LogisticRegression(solver="newton-cholesky", tol=1e-8)


@pytest.mark.filterwarnings("ignore")
@parametrize_with_checks(
    [method(PRECISE) for method in METHODS.values()],
    expected_failed_checks=lambda _: EXPECTED_FAILURES,
)
def test_common_checks(estimator, check):
    check(estimator)


class OnlyProbabilities(ClassifierMixin, BaseEstimator):
    def fit(self, X, y):
        model = clone(PRECISE).fit(X, y)
        self.model_, self.classes_ = model, model.classes_
        return self

    def predict(self, X):
        return self.model_.predict(X)

    def predict_proba(self, X):
        return self.model_.predict_proba(X)


@every_method
def test_the_check_of_several_outputs_passes_without_decision_values(method):
    check_classifier_multioutput("classifier", method(OnlyProbabilities()))


# The next three tests ask what the checks marked NUMBERED would, with labels of 0 and 1.


@every_method
def test_features_of_any_number_type_or_in_lists(method):
    whole = np.round(3 * X)
    expected = method(PRECISE).fit(whole, Y).predict(whole)
    for features in (whole.astype(np.int32), whole.astype(np.int64), whole.tolist()):
        assert_array_equal(method(PRECISE).fit(features, Y.tolist()).predict(features), expected)
    single = whole.astype(np.float32)
    assert np.mean(method(LogisticRegression()).fit(single, Y).predict(single) == expected) > 0.95


@every_method
def test_a_single_feature_is_enough(method):
    feature, labels = 10.0 * Y[:, :1], Y[:, :2]
    assert_array_equal(method(PRECISE).fit(feature, labels).predict(feature)[:, 0], Y[:, 0])


@every_method
def test_weights_in_any_container_are_checked_and_left_unchanged(method):
    weights = np.arange(60.0) % 3
    expected = method(PRECISE).fit(X, Y, sample_weight=weights).predict(X)
    assert_array_equal(weights, np.arange(60) % 3)
    for same in (weights.tolist(), pd.Series(weights)):
        assert_array_equal(method(PRECISE).fit(X, Y, sample_weight=same).predict(X), expected)
    for misshapen in (np.ones(120), np.ones((60, 2))):
        with pytest.raises(ValueError, match="Give 60 weights"):
            method(PRECISE).fit(X, Y, sample_weight=misshapen)


@every_method
def test_clone_pickle_pipeline_and_search(method):
    pipeline = make_pipeline(StandardScaler(), method(LogisticRegression(max_iter=1000)))
    base = next(
        name for name, part in pipeline.get_params().items() if isinstance(part, LogisticRegression)
    )
    (name, strong), (_, weak) = *penalty(1e6).items(), *penalty(0.1).items()
    grid = {f"{base}__{name}": [strong, weak]}
    search = GridSearchCV(pipeline, grid, cv=2, error_score="raise").fit(X, Y)
    assert search.best_index_ == 1
    assert_array_equal(pickle.loads(pickle.dumps(search)).predict(X), search.predict(X))
    with pytest.raises(NotFittedError):
        clone(search.best_estimator_[-1]).predict(X)


@pytest.mark.parametrize("n_labels", [2, 4])
def test_tools_that_ask_for_probabilities(n_labels):
    labels, chain = Y[:, :n_labels], c.ClassifierChain(LogisticRegression())
    plan = c.plan_chain(labels)
    search = GridSearchCV(chain, {"order": [plan, None]}, scoring="roc_auc", error_score="raise")
    assert search.fit(X, labels).best_score_ > 0.7
    assert cross_val_predict(chain, X, labels, method="predict_proba").shape == labels.shape


def test_weights_reach_a_pipeline_under_metadata_routing():
    weights = 1 + np.arange(60) % 3
    expected = c.ClassifierChain(LogisticRegression()).fit(X, Y, weights).predict_proba(X)
    with config_context(enable_metadata_routing=True):
        base = make_pipeline(LogisticRegression().set_fit_request(sample_weight=True))
        found = c.ClassifierChain(base).fit(X, Y, weights).predict_proba(X)
    assert found == pytest.approx(expected)


def test_no_classifier_has_a_public_setting_that_is_not_a_parameter():
    kinds = [kind for name in c.__all__ if hasattr(kind := getattr(c, name), "fit")]
    assert c.BinaryRelevance in kinds
    for kind in kinds:
        model = kind() if kind is c.Logistic else kind(LogisticRegression())
        public = {name for name in dir(model) if name[0] != "_" != name[-1]}
        settings = {name for name in public if not callable(getattr(model, name, print))}
        assert settings == set(model.get_params(deep=False)), kind
