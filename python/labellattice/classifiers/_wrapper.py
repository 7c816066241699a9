"""The base of the methods that build on another multilabel classifier."""

from __future__ import annotations

from .._data.context import Context
from .._support.errors import InputError
from ._base import Classifier
from ._transformation import Transformation


class Wrapper(Classifier):
    """A method that builds on another of this package's classifiers."""

    def _check_estimator(self) -> None:
        if not isinstance(self.estimator, Classifier):
            raise InputError(
                f"estimator is {self.estimator!r:.60}. {type(self).__name__} takes one of "
                "labellattice's methods over a base, such as ClassifierChain(Logistic())."
            )
        self.estimator._check_estimator()

    def _count_models(self, labels: Context) -> tuple[int, int | None]:
        inner: Classifier = self.estimator
        return inner._count_models(labels)

    def _innermost(self) -> Transformation:
        inner: Wrapper | Transformation = self.estimator
        return inner._innermost() if isinstance(inner, Wrapper) else inner
