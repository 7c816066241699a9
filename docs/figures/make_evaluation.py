"""Draws evaluation.svg, the figure of the example in scores.md."""

from pathlib import Path

import matplotlib as mpl
from sklearn.datasets import make_multilabel_classification
from sklearn.ensemble import ExtraTreesRegressor

import labellattice as ll

X, Y = make_multilabel_classification(1500, n_classes=6, allow_unlabeled=False, random_state=0)
data = ll.Dataset(ll.Context(Y, label_names=["fog", "rain", "sea", "snow", "sun", "wind"]), X=X)
train, valid, test = (data.take(range(start, start + 500)) for start in (0, 500, 1000))
forest = ExtraTreesRegressor(30, max_features=1, random_state=0).fit(train.X, train.Y)
decoder = ll.classifiers.ScoreDecoder("macro_f1")
decoder.fit(forest.predict(valid.X), valid, training_labels=train)
result = ll.evaluate(test, decoder.predict(forest.predict(test.X)))

with mpl.rc_context({"svg.fonttype": "none", "svg.hashsalt": "evaluation"}):
    figure = result.plot().figure
    figure.savefig(Path(__file__).with_name("evaluation.svg"), metadata={"Date": None})
