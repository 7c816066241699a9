"""Label issues by their definition: one row, and one edit, at a time."""

import math
from collections import Counter

import numpy as np
from scipy.special import logit
from sklearn.linear_model import LogisticRegression


def smoothed_log_odds(Y):
    return logit((Y.sum(axis=0) + 0.5) / (len(Y) + 1))


def label_models(Y):
    """The intercepts, and in each label's row the weights of the other labels."""
    n_labels = Y.shape[1]
    intercepts, weights = smoothed_log_odds(Y), np.zeros((n_labels, n_labels))
    for label in np.flatnonzero(Y.any(axis=0) & ~Y.all(axis=0)):
        others = Y * (np.arange(n_labels) != label)
        model = LogisticRegression(solver="newton-cholesky", tol=1e-8).fit(others, Y[:, label])
        intercepts[label], weights[label] = model.intercept_[0], model.coef_[0]
    return intercepts, weights


def odds_of_edits(Y, folds, scores=None):
    """For each row, the odds of each `(add, remove)`. Either of the two may be `None`."""
    sets = [frozenset(np.flatnonzero(row).tolist()) for row in Y]
    counts, shares, cardinality = Counter(sets), Y.sum(axis=0) / Y.sum(), Y.sum() / len(Y)
    models = {fold: label_models(Y[folds != fold]) for fold in set(folds)}
    evidence = np.zeros(Y.shape)
    if scores is not None:
        evidence = 0.7 * (logit(scores.clip(1e-4, 1 - 1e-4)) - smoothed_log_odds(Y))

    def odds(row, add, remove):
        intercepts, weights = models[folds[row]]
        kept = sets[row] - {remove}
        signs = [(label, sign) for label, sign in [(add, 1), (remove, -1)] if label is not None]
        logits = intercepts + weights[:, list(kept)].sum(axis=1)
        r = math.exp(sum(sign * logits[j] for j, sign in signs))
        blend = (counts[(kept | {add}) - {None}] + 1 + r) / (counts[sets[row]] + 1 / r)
        if remove is None:
            chance = 0.05
        else:
            chance = 0.02 * shares[remove] * (cardinality if add is None else 1)
        return chance * blend * math.exp(sum(sign * evidence[row, j] for j, sign in signs))

    return [
        {
            (add, remove): odds(row, add, remove)
            for add in [None, *sorted(set(range(Y.shape[1])) - own)]
            for remove in [None, *own]
            if (add, remove) != (None, None)
        }
        for row, own in enumerate(sets)
    ]
