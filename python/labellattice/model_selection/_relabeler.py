"""Relabelling as a resampler in the style of imbalanced-learn."""

from __future__ import annotations

from typing import Any, Self

from sklearn.base import BaseEstimator

from .._data.context import LabelData, as_nonempty_context
from .._support.options import RandomState
from ._relabel import RelabelReport, Weights, relabel, warn_of_lost_labels
from ._rows import check_length, with_labels_of


class HapaxRelabeler(BaseEstimator):  # type: ignore[misc]
    """Give each row of a rare labelset the nearest frequent labelset, in Hamming distance.

    Every labelset then has more than `threshold` rows, so each of `threshold + 1` folds can have
    the lattice of the whole. This changes the data, and warns if it erases a label. Score models
    on the original labels: relabelled test rows flatter them.

    The method is that of Valverde-Albacete and Peláez-Moreno, Mathematics 12, 346 (2024),
    doi:10.3390/math12020346.

    Args:
        threshold: A labelset with at most this many rows is rare.
        weights: How each row draws one of several equally near labelsets: "uniform", or by their
            "frequency".
        random_state: An int gives the same result on every machine.

    Attributes:
        report_: The `RelabelReport` of the last call.

    Examples:
        >>> tags = [["sea"], ["sea"], ["sun"], ["sun"], ["fog", "sea"], ["fog", "sea"]]
        >>> relabeler = HapaxRelabeler()
        >>> _, relabelled = relabeler.fit_resample(None, [*tags, ["fog", "sea", "sun"]])
        >>> relabelled[-1], relabeler.report_.n_rows_changed
        (['fog', 'sea'], 1)
    """

    report_: RelabelReport

    def __init__(
        self, threshold: int = 1, *, weights: Weights = "uniform", random_state: RandomState = None
    ) -> None:
        self.threshold = threshold
        self.weights = weights
        self.random_state = random_state

    def fit(self, X: Any, y: LabelData) -> Self:
        """Set `report_` to what relabelling would change. `fit_resample` gives the new labels."""
        self.fit_resample(X, y)
        return self

    def fit_resample(self, X: Any, y: LabelData) -> tuple[Any, Any]:
        """Return `X` unchanged (it may be `None`) and the new labels, in the same form as `y`."""
        context = as_nonempty_context(y)
        check_length(y, "y", context.n_rows)
        if X is not None:
            check_length(X, "X", context.n_rows)
        donors, self.report_ = relabel(context, self.threshold, self.weights, self.random_state)
        warn_of_lost_labels(self.report_)
        return X, with_labels_of(y, donors)
