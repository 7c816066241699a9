"""The scores of predicted labels, each a mean over rows."""

from __future__ import annotations

from typing import Any

import numpy as np

from .._data.context import LabelData, as_context
from .._support.errors import InputError

METRICS = ("subset_accuracy", "jaccard", "label_accuracy", "f1")


def mean_scores(truth: LabelData, predicted: LabelData, empty_score: float) -> dict[str, float]:
    """Each of `METRICS`. Two empty sets have a Jaccard and an F1 of `empty_score`."""
    first: Any = as_context(truth).to_sparse()
    second = as_context(predicted).to_sparse()
    if first.shape != second.shape:
        raise InputError(
            f"The predictions have shape {second.shape} and the labels {first.shape}. "
            "Compare classifiers that predict every label."
        )
    shared = first.multiply(second).sum(axis=1)
    sizes = first.sum(axis=1) + second.sum(axis=1)
    wrong = sizes - 2 * shared

    def ratio(part: Any, whole: Any) -> Any:
        return np.where(whole > 0, part / np.maximum(whole, 1), empty_score)

    by_row = (
        wrong == 0,
        ratio(shared, sizes - shared),
        1 - wrong / first.shape[1],
        ratio(2 * shared, sizes),
    )
    return {name: float(np.mean(values)) for name, values in zip(METRICS, by_row, strict=True)}
