"""Where in a pipeline a chain adds the earlier labels."""

from __future__ import annotations

from typing import Any

import numpy as np
from sklearn.compose import ColumnTransformer
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import FunctionTransformer

from .._support.errors import InputError, warn
from .._support.estimators import Features, as_frame
from ._data import Positions, is_all_numeric
from ._metadata import Metadata, requested_arguments, take_metadata


def estimator_and_parameters(estimator: Any) -> list[Any]:
    """An estimator and its parameters, however deep."""
    return [estimator, *estimator.get_params().values()]


def split_for_chain(estimator: Any, X: Features) -> tuple[list[Any], Any]:
    """The steps of the base that must see X alone, and the estimator that sees the labels too.

    Steps that read text or pick columns would refuse the added labels, or drop them unnoticed.
    """
    pickers = ColumnTransformer if as_frame(X) is None else ColumnTransformer | FunctionTransformer

    def picks_columns(step: Any) -> bool:
        parts = estimator_and_parameters(step) if hasattr(step, "get_params") else []
        return any(isinstance(part, pickers) for part in parts)

    head: list[Any] = []
    if isinstance(estimator, Pipeline) and (not is_all_numeric(X) or picks_columns(estimator)):
        steps = flat_steps(estimator)
        last = len(steps) - 1
        needs_X_alone = [at for at in range(last) if picks_columns(steps[at])]
        if not is_all_numeric(X):
            needs_X_alone += [at for at in range(last) if not _is_sampler(steps[at])][:1]
        # A sampler must see the labels, to give them to the rows that it makes up.
        later = range(max(needs_X_alone, default=-1) + 1, last)
        cut = next((at for at in later if _is_sampler(steps[at])), last)
        head, tail = steps[:cut], steps[cut:]
        estimator = tail[0] if cut == last else _pipeline_with_samplers(tail)
    if any(
        isinstance(p, ColumnTransformer) and p.remainder == "drop"
        for p in estimator_and_parameters(estimator)
    ):
        warn(
            f"A ColumnTransformer inside {type(estimator).__name__} drops the labels that the "
            'chain adds. Set remainder="passthrough", or make it a step of the outer Pipeline.'
        )
    return head, estimator


def flat_steps(step: Any) -> list[Any]:
    if isinstance(step, Pipeline):
        return [inner for _, each in step.steps for inner in flat_steps(each)]
    return [] if step is None or isinstance(step, str) else [step]


def _is_sampler(step: Any) -> bool:
    return hasattr(step, "fit_resample")


def _pipeline_with_samplers(steps: list[Any]) -> Any:
    # Only imbalanced-learn's pipeline takes samplers, so the user's base came from it.
    from imblearn.pipeline import make_pipeline

    return make_pipeline(*steps)


def fit_head(
    steps: list[Any], X: Features, target: Any, metadata: Metadata
) -> tuple[Features, Positions]:
    """Fit the steps. Return what they make of X, and the row of X from which each row comes."""
    rows = np.arange(len(target))
    for step in steps:
        own = take_metadata(metadata, rows, len(target))
        if _is_sampler(step):
            X, _ = step.fit_resample(X, target[rows], **requested_arguments(step, own))
            if not hasattr(step, "sample_indices_"):
                raise InputError(
                    f"{type(step).__name__} makes up rows before a chain can add labels to them. "
                    "Put it after the steps that read text or pick columns."
                )
            rows = rows[step.sample_indices_]
        elif hasattr(step, "fit_transform"):
            arguments = requested_arguments(step, own, "fit_transform")
            X = step.fit_transform(X, target[rows], **arguments)
        else:
            X = step.fit(X, target[rows], **requested_arguments(step, own)).transform(X)
    return X, rows


def apply_head(steps: list[Any], X: Features) -> Features:
    """What the fitted steps make of X. Samplers act only in training."""
    for step in steps:
        X = X if _is_sampler(step) else step.transform(X)
    return X
