"""The control for the score decoder: one threshold for all labels, tuned for the metric."""

import numpy as np

GRID = np.r_[0.002, 0.005, np.arange(0.01, 1, 0.01)]
METRICS = ("f1", "jaccard", "subset", "micro_f1", "macro_f1")


def measure(metric, truth, predicted):
    """As scikit-learn's, but faster. Two empty sets score 1, and a label in neither scores 0."""
    truth, predicted = truth.astype(bool), predicted.astype(bool)
    if metric == "subset":
        return float(np.mean((truth == predicted).all(axis=1)))
    axis = {"micro_f1": None, "macro_f1": 0}.get(metric, 1)
    both = np.count_nonzero(truth & predicted, axis)
    either = np.count_nonzero(truth | predicted, axis)
    part, whole = (both, either) if metric == "jaccard" else (2 * both, both + either)
    return float(np.mean(np.where(whole > 0, part / np.maximum(whole, 1), axis == 1)))


def cut(scores, threshold, never_empty=False):
    predicted = scores > threshold
    if never_empty:
        predicted[np.arange(len(scores)), scores.argmax(axis=1)] = True
    return predicted


def tune(metric, scores, truth):
    """The best arguments for `cut`. It may leave rows empty if the truth has such rows."""
    choices = [True] if truth.any(axis=1).all() else [True, False]
    cuts = [(threshold, never_empty) for never_empty in choices for threshold in GRID]
    return max(cuts, key=lambda each: measure(metric, truth, cut(scores, *each)))
