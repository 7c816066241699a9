"""The cross-validator for scikit-learn."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, ClassVar

from sklearn.model_selection import BaseCrossValidator

from .._data.context import LabelData
from .._support.errors import InputError
from .._support.options import RandomState, flag, whole_number
from ._likely_groups import warn_of_likely_groups
from ._rows import Rows, check_length
from ._sizes import fold_sizes
from ._split import as_dataset_or_context, assign_rows, other_rows


class LabelsetKFold(BaseCrossValidator):  # type: ignore[misc]
    """K folds of equal size that each have their share of every labelset and label.

    A labelset that occurs at least `n_splits` times is in every fold. Pass the object as `cv=`
    in scikit-learn; with metadata routing it requests `groups`, `counts` and `balance`, which stay
    optional, and `cross_val_score` then takes them as `params={"groups": groups}`.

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

    __metadata_request__split: ClassVar[dict[str, bool]] = {
        "groups": True,
        "counts": True,
        "balance": True,
    }

    def __init__(
        self, n_splits: int = 5, *, shuffle: bool = False, random_state: RandomState = None
    ) -> None:
        self.n_splits = whole_number(n_splits, "n_splits", least=2)
        self.shuffle = flag(shuffle, "shuffle")
        self.random_state = random_state

    def split(
        self,
        X: Any,
        y: LabelData | None = None,
        groups: Any = None,
        *,
        counts: Any = None,
        balance: Any = None,
    ) -> Iterator[tuple[Rows, Rows]]:
        """The positions of the training rows and of the test rows, fold by fold.

        Args:
            X: The features, of which only the length is used, or `None`.
            y: Any label data.
            groups: One number or string per row, or a column's name if `y` is a table or a
                `Dataset`. Rows of one group stay in one fold.
            counts: The instances of each label in each row, as in `split`.
            balance: Other columns to balance, as in `split`.
        """
        if y is None:
            raise InputError("LabelsetKFold needs the labels. Call split(X, y).")
        data = as_dataset_or_context(y, groups, balance)
        if X is not None:
            check_length(X, "X", data.n_rows)
        seed = 0 if self.random_state is None and not self.shuffle else self.random_state
        sizes = fold_sizes(self.n_splits, data.n_rows)
        folds = assign_rows(data, sizes, groups, seed, counts=counts, balance=balance)
        if groups is None:
            warn_of_likely_groups(y, folds, train=None, balance=balance)
        return ((other_rows(test, data.n_rows), test) for test in folds)

    def get_n_splits(
        self, X: Any = None, y: Any = None, groups: Any = None, **metadata: Any
    ) -> int:
        """The number of folds. The arguments are not used."""
        return self.n_splits
