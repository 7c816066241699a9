"""Generated labels that depend on each other, through the features or beyond them."""

from __future__ import annotations

import math
from numbers import Real

import numpy as np

from .._data.convert.cells import check_shape
from .._data.dataset import Dataset
from .._support.errors import InputError
from .._support.options import RandomState, check_dense_size, resolve_seed, whole_number

_OWN_WEIGHT = 0.5
_NOISE_WEIGHT = 0.4
# Steps of this angle keep any number of directions well apart.
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))


def make_dependent(
    n_rows: int,
    n_labels: int,
    *,
    conditional_dependence: bool | float = True,
    random_state: RandomState = None,
) -> Dataset:
    """Draw three features, and labels with a common cause that the features show or hide.

    Label j is on when c + 0.5 (x0 cos θj + x1 sin θj) + 0.4 ej > 0. The common cause c, the
    features and each label's own noise ej are standard normal, and θj is j golden angles.

    One seed gives the same labels for every `conditional_dependence`, so no measure of the labels
    alone can tell the kinds apart. Only the feature x2 differs.

    It draws at most 4 GiB of random numbers, which is about 500,000,000 cells.

    Args:
        n_rows: The number of rows.
        n_labels: The number of labels. Each is on in about half of the rows.
        conditional_dependence: With `False`, x2 is the common cause, and the labels are
            independent given the features. With `True`, x2 is noise, and they stay dependent. A
            number from 0 to 1 is the share of noise in the variance of x2.
        random_state: A seed or generator, as in scikit-learn.

    Examples:
        >>> hidden = make_dependent(500, 4, conditional_dependence=True, random_state=0)
        >>> shown = make_dependent(500, 4, conditional_dependence=False, random_state=0)
        >>> hidden.X.shape, hidden.context == shown.context
        ((500, 3), True)
    """
    n_rows = whole_number(n_rows, "n_rows", least=1)
    n_labels = whole_number(n_labels, "n_labels", least=1)
    check_shape(n_rows, n_labels)
    check_dense_size("The draws", (n_rows, n_labels + 4), 8, "Lower n_rows or n_labels.")
    is_number = isinstance(conditional_dependence, Real | np.bool_)
    if not is_number or not 0 <= conditional_dependence <= 1:
        raise InputError(
            f"conditional_dependence is {conditional_dependence!r}. "
            "Give True, False or a number from 0 to 1."
        )
    hidden = float(conditional_dependence)

    random = np.random.default_rng(resolve_seed(random_state))
    x0, x1, cause, noise = random.standard_normal((4, n_rows))
    angles = _GOLDEN_ANGLE * np.arange(n_labels)
    weights = [_OWN_WEIGHT * np.cos(angles), _OWN_WEIGHT * np.sin(angles), np.ones(n_labels)]
    scores = random.normal(np.column_stack([x0, x1, cause]) @ weights, _NOISE_WEIGHT)
    x2 = math.sqrt(1 - hidden) * cause + math.sqrt(hidden) * noise
    name = "conditionally dependent" if hidden else "conditionally independent"
    return Dataset(scores > 0, X=np.column_stack([x0, x1, x2]), name=name)
