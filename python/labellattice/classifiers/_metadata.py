"""Sample weights and other metadata on their way to the base's `fit`."""

from __future__ import annotations

import inspect
from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from sklearn import get_config
from sklearn.pipeline import Pipeline
from sklearn.utils.metadata_routing import MetadataRouter, MethodMapping

from .._support.errors import InputError
from .._support.estimators import take

Metadata: TypeAlias = Mapping[str, Any]
"""Arguments of `fit`, under the names by which the base requests them."""


def is_routing_enabled() -> bool:
    return bool(get_config()["enable_metadata_routing"])


def router_to(estimator: Any, owner: str, method: str = "fit") -> Any:
    """A router from the owner's `fit` to a method of `estimator`."""
    mapping = MethodMapping().add(caller="fit", callee=method)
    return MetadataRouter(owner=owner).add(estimator=estimator, method_mapping=mapping)


def requested_arguments(estimator: Any, metadata: Metadata, method: str = "fit") -> dict[str, Any]:
    """What a method of `estimator` requests of the metadata, as its keyword arguments."""
    if not metadata or not is_routing_enabled():
        return {}
    router = router_to(estimator, "The classifier", method)
    wanted = {name: metadata[name] for name in router.consumes("fit", list(metadata))}
    return dict(router.route_params(caller="fit", params=wanted).estimator[method])


def take_metadata(metadata: Metadata, rows: NDArray[np.intp], n_rows: int) -> Metadata:
    """The metadata of some rows. A value that has no entry for each row stays whole."""

    def is_by_row(value: Any) -> bool:
        shape = (len(value),) if isinstance(value, list | tuple) else getattr(value, "shape", ())
        return tuple(shape[:1]) == (n_rows,)

    return {
        name: take(value, rows) if is_by_row(value) else value for name, value in metadata.items()
    }


def weight_parameter(estimator: Any) -> str:
    """The name under which `estimator.fit` takes sample weights."""
    if isinstance(estimator, Pipeline) and not is_routing_enabled():
        name, last = estimator.steps[-1]
        return f"{name}__{weight_parameter(last)}"
    parameters = inspect.signature(estimator.fit).parameters.values()
    if not any(p.name == "sample_weight" or p.kind is p.VAR_KEYWORD for p in parameters):
        raise InputError(
            f"{type(estimator).__name__} takes no sample_weight. "
            "Leave the weights out, or choose a base that takes them."
        )
    return "sample_weight"
