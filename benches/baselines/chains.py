"""A linear chain's predictions in plain NumPy."""

import numpy as np


class StackedChain:
    """The coefficients of a fitted scikit-learn chain of linear models, in column order."""

    def __init__(self, chain):
        n_features = chain.n_features_in_
        weights = [model.coef_[0] for model in chain.estimators_]
        self.weights = np.column_stack([each[:n_features] for each in weights])
        self.links = [each[n_features:] for each in weights]
        self.intercepts = np.concatenate([model.intercept_ for model in chain.estimators_])

    def predict(self, X):
        """One product scores the features. Then each label's scores give way to its 0s and 1s."""
        lines = np.ascontiguousarray((X @ self.weights + self.intercepts).T)
        for step, links in enumerate(self.links):
            lines[step] = lines[step] + links @ lines[:step] > 0
        return lines.T
