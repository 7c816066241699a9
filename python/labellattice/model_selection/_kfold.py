"""The cross-validator for scikit-learn."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, ClassVar

from sklearn.model_selection import BaseCrossValidator

from .._data.context import LabelData, as_context
from .._support.errors import InputError
from .._support.options import RandomState, flag, whole_number
from ._rows import Rows, check_length
from ._sizes import fold_sizes
from ._split import assign_rows, other_rows


class LabelsetKFold(BaseCrossValidator):  # type: ignore[misc]
    """K folds of equal size that each have their share of every labelset and label.

    A labelset that occurs at least `n_splits` times is in every fold. Pass the object as `cv=`
    in scikit-learn; with metadata routing it requests `groups`, which stay optional.

    Args:
        n_splits: The number of folds, at least 2.
        shuffle: Whether to draw new folds on each call. Without it and without a seed, the folds
            are those of the seed 0.
        random_state: An int gives the same folds on every call and machine, with or without
            `shuffle`.

    Examples:
        >>> tags = [{"sea"}] * 4 + [{"sea", "sun"}] * 2
        >>> for train, test in LabelsetKFold(2).split(tags, tags):
        ...     print(len(test), sum("sun" in tags[row] for row in test))
        3 1
        3 1
    """

    __metadata_request__split: ClassVar[dict[str, bool]] = {"groups": True}

    def __init__(
        self, n_splits: int = 5, *, shuffle: bool = False, random_state: RandomState = None
    ) -> None:
        self.n_splits = whole_number(n_splits, "n_splits", least=2)
        self.shuffle = flag(shuffle, "shuffle")
        self.random_state = random_state

    def split(
        self, X: Any, y: LabelData | None = None, groups: Any = None
    ) -> Iterator[tuple[Rows, Rows]]:
        """The positions of the training rows and of the test rows, fold by fold.

        Args:
            X: The features, of which only the length is used, or `None`.
            y: Any label data.
            groups: One number or string per row. Rows of one group stay in one fold.
        """
        if y is None:
            raise InputError("LabelsetKFold needs the labels. Call split(X, y).")
        context = as_context(y)
        if X is not None:
            check_length(X, "X", context.n_rows)
        seed = 0 if self.random_state is None and not self.shuffle else self.random_state
        folds = assign_rows(context, fold_sizes(self.n_splits, context.n_rows), groups, seed)
        return ((other_rows(test, context.n_rows), test) for test in folds)

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        """The number of folds. The arguments are not used."""
        return self.n_splits
