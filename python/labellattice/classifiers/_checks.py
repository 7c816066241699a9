"""Checks of the classifiers' options. Planning uses them too, so they load no scikit-learn."""

from __future__ import annotations

from numbers import Real

from .._support.errors import InputError, TooLargeError
from .._support.options import whole_number

MAX_MODELS = 5000


def checked_share(value: object, name: str) -> float:
    """`value` as a float, if it is in (0, 1]."""
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 < float(value) <= 1:
        raise InputError(f"{name} is {value!r:.60}. Give a number above 0 and at most 1.")
    return float(value)


def check_model_count(method: object, n_models: int, max_models: object) -> None:
    """Refuse to fit more than `max_models` models."""
    if max_models is not None and n_models > whole_number(max_models, "max_models", least=1):
        raise TooLargeError(
            f"{type(method).__name__} would fit {n_models:,} models, and max_models is "
            f"{max_models:,}. Set max_models=None (--no-model-limit) to go on, or use a chain, "
            "which fits one model per label."
        )
