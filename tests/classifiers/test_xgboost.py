"""XGBoost as the base. It is particular about the names of columns."""

import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_array_equal
from xgboost import XGBClassifier

from tests.classifiers.cases import every_method, problem

X, Y = problem()


@every_method
@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_xgboost_predicts_from_a_frame_what_it_does_from_an_array(method, frame):
    # One name is that which the chain would choose.
    table = frame(dict(zip(["a", "b", "c", "d", "chain_label_0"], X.T, strict=True)))
    model = method(XGBClassifier(n_estimators=3, n_jobs=1))
    assert_array_equal(model.fit(table, Y).predict(table), model.fit(X, Y).predict(X))
