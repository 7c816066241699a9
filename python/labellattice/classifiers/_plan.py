"""Which label follows which in a chain."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from numbers import Integral
from statistics import NormalDist
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _core
from .._data.context import Context, LabelData, as_context
from .._support.display import Displayed, Page
from .._support.errors import InputError
from .._support.options import RandomState, one_of, rectangular_array, resolve_seed
from .._support.wording import quote_names
from ._checks import checked_share

if TYPE_CHECKING:
    import polars as pl
    from matplotlib.axes import Axes

Order: TypeAlias = "str | Iterable[int | str] | ChainPlan | None"

_ORDERS = ("mutual_information", "implications", "random", "columns")
_EXTRA_LINK_LEVEL = 0.05
_SHOWN_PATHS = 10
_SHOWN_LABELS = 40


class Link(NamedTuple):
    """The model of column `label` sees column `parent`. See `ChainPlan.links`."""

    parent: int
    label: int
    kind: Literal["path", "extra"]
    bits: float | None


@dataclass(frozen=True, repr=False)
class ChainPlan(Displayed):
    """Labels in paths, as `plan_chain` returns them. A chain takes it as its `order`.

    Attributes:
        label_names: The name of each column.
        paths: The columns of each path, first label first. A label alone uses binary relevance.
    """

    label_names: tuple[str, ...]
    paths: tuple[tuple[int, ...], ...]
    _links: tuple[Link, ...]

    @property
    def order(self) -> tuple[int, ...]:
        """All columns, one path after another."""
        return tuple(label for path in self.paths for label in path)

    @property
    def parents(self) -> tuple[tuple[int, ...], ...]:
        """For each column, the previous one on its path and then the one of its extra link."""
        parents: list[tuple[int, ...]] = [()] * len(self.label_names)
        for link in self._links:
            parents[link.label] += (link.parent,)
        return tuple(parents)

    @property
    def links(self) -> pl.DataFrame:
        """A table of `parent`, `label`, `kind` ("path" or "extra") and `bits`.

        `bits` is the information that chose the link, and null if something else chose it.
        """
        import polars as pl

        names = self.label_names
        rows = [(names[parent], names[label], *rest) for parent, label, *rest in self._links]
        schema = {"parent": pl.String, "label": pl.String, "kind": pl.String, "bits": pl.Float64}
        return pl.DataFrame(rows, schema=schema, orient="row")

    def plot(self, ax: Axes | None = None, *, max_labels: int = 60) -> Axes:
        """Draw the first `max_labels` labels of the plan and their links."""
        from ..plot._plan import chain_plan

        return chain_plan(self, ax=ax, max_labels=max_labels)

    def _page(self) -> Page:
        paths = [[self.label_names[label] for label in path] for path in self.paths]
        chained = [path for path in paths if len(path) > 1]
        alone = [path[0] for path in paths if len(path) == 1]
        notes = [_path_text(path) for path in chained[:_SHOWN_PATHS]]
        if len(chained) > _SHOWN_PATHS:
            notes.append(f"... and {len(chained) - _SHOWN_PATHS:,} more paths")
        if alone:
            notes.append(f"Binary relevance for {quote_names(alone)}.")
        facts = {"labels": len(self.label_names), "paths": len(chained), "alone": len(alone)}
        return Page("Chain plan", facts, notes, {"Links": self.links} if chained else {})


def _path_text(names: Sequence[str]) -> str:
    text = " → ".join(names[:_SHOWN_LABELS])
    if len(names) > _SHOWN_LABELS:
        text += f" → and {len(names) - _SHOWN_LABELS:,} more"
    return text


def plan_chain(
    labels: LabelData,
    *,
    order: Order = "mutual_information",
    cutoff: float | None = None,
    extra_links: bool = False,
    dependence: ArrayLike | None = None,
    random_state: RandomState = None,
) -> ChainPlan:
    """Put the labels in paths for a classifier chain, after Read and Pérez-Cruz (2011).

    Paths do not see each other, and a label that stands alone uses binary relevance. The G-tests
    are not corrected for the number of pairs. A chain that plans for itself ignores sample weights
    other than 0.

    Args:
        labels: The training labels.
        order: "mutual_information" takes pairs by descending mutual information, and skips any
            that closes a cycle or gives a label a third link. "implications" makes a path of each
            group of labels that imply one another, general labels first, and leaves the others
            alone. "random", "columns" (or `None`) and a list of all positions or all names give
            one path. A `ChainPlan` is checked against the labels and kept.
        cutoff: A significance level, such as 0.05. A pair whose mutual information does not pass
            a G-test at that level is never linked.
        extra_links: Give a label a second parent: the earlier label on its path with the highest
            mutual information given the first parent, if that is significant at `cutoff`, or at
            0.05 without one. Only `MarkovChain` uses these links.
        dependence: A labels × labels matrix in bits, to use in place of the mutual information,
            such as that of `mutual_information_given_features`. Only its upper triangle is read.
        random_state: The seed of the random order.

    Examples:
        >>> plan = plan_chain([{"sea", "sun"}, {"sea", "sun"}, {"sea"}, {"fog"}, {"fog", "sun"}])
        >>> [plan.label_names[label] for label in plan.order]
        ['sea', 'fog', 'sun']
    """
    context = as_context(labels)
    if context.n_rows == 0 or context.n_labels == 0:
        raise InputError(f"A plan needs at least one row and one label, and got {context}.")
    level = None if cutoff is None else checked_share(cutoff, "cutoff")
    by_information = isinstance(order, str) and order == "mutual_information"
    if not by_information and (dependence is not None or (level and not extra_links)):
        raise InputError('cutoff and dependence need order="mutual_information". Set that.')
    if isinstance(order, ChainPlan):
        return _adopt_plan(order, context, extra_links)
    weights = _pair_weights(context, dependence) if by_information else None
    if weights is None:
        paths = _paths_for_order(context, order, random_state)
    else:
        least_bits = -math.inf if level is None else _least_bits(level, 1, context.n_rows)
        paths = _core.classifiers.strongest_paths(weights, least_bits)
    links = [
        Link(a, b, "path", None if weights is None else float(weights[min(a, b), max(a, b)]))
        for path in paths
        for a, b in pairwise(path)
    ]
    if extra_links:
        links += _extra_links(context, paths, level or _EXTRA_LINK_LEVEL)
    return ChainPlan(context.label_names, tuple(map(tuple, paths)), tuple(links))


def _least_bits(level: float, degrees_of_freedom: int, n_rows: int) -> float:
    """The information at which a G-test with 1 or 2 degrees of freedom becomes significant."""
    statistic = (
        NormalDist().inv_cdf(level / 2) ** 2 if degrees_of_freedom == 1 else -2 * math.log(level)
    )
    return statistic / (2 * n_rows * math.log(2))


def _pair_weights(context: Context, dependence: ArrayLike | None) -> NDArray[np.float64]:
    if dependence is None:
        from ..dependence import mutual_information

        return mutual_information(context)
    weights, side = rectangular_array(dependence, "dependence"), context.n_labels
    numbers = weights.shape == (side, side) and weights.dtype.kind in "biuf"
    if not numbers or not np.isfinite(np.triu(weights, 1)).all():
        raise InputError(
            f"dependence holds {weights.dtype} values of shape {weights.shape}. "
            f"Give a {side:,} × {side:,} matrix of finite numbers."
        )
    return weights.astype(np.float64)


def _paths_for_order(context: Context, order: Order, random_state: RandomState) -> list[list[int]]:
    if order is not None and not isinstance(order, str):
        return [_checked_permutation(context, order)]
    name = one_of("columns" if order is None else order, "order", _ORDERS)
    if name == "implications":
        return _implied_paths(context)
    if name == "random":
        # The old generator, so that a seed gives the order that it gives in scikit-learn.
        random = np.random.RandomState(resolve_seed(random_state) % 2**32)
        return [random.permutation(context.n_labels).tolist()]
    return [list(range(context.n_labels))]


def _checked_permutation(context: Context, order: object) -> list[int]:
    remedy = f"List each of the positions 0 to {context.n_labels - 1}, or each label name, once."
    if not isinstance(order, Iterable) or isinstance(order, set | frozenset):
        raise InputError(f"order is {order!r:.60}, which is no permutation. {remedy}")
    columns: dict[int, None] = {}
    for entry in order:
        column = context._label_positions(entry)[0] if isinstance(entry, str) else entry
        if not isinstance(column, Integral) or not 0 <= int(column) < context.n_labels:
            raise InputError(f"order is no permutation: there is no label {entry}. {remedy}")
        if int(column) in columns:
            raise InputError(f"order is no permutation: it repeats {entry}. {remedy}")
        columns[int(column)] = None
    missing = [name for column, name in enumerate(context.label_names) if column not in columns]
    if missing:
        raise InputError(f"order is no permutation: it lacks {quote_names(missing)}. {remedy}")
    return list(columns)


def _implied_paths(context: Context) -> list[list[int]]:
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    found = context.implications()
    pairs = [
        *found.implies.select("label", "implies").rows(),
        *found.duplicates.select("label", "duplicate_of").rows(),
    ]
    ends = np.array([context._label_positions(pair) for pair in pairs], np.int32).reshape(-1, 2)
    counts = context.label_counts
    # A constant label implies all others or follows from all, and would join every group.
    varies = (counts > 0) & (counts < context.n_rows)
    ends = ends[varies[ends].all(axis=1)]
    graph = coo_array((np.ones(len(ends)), (ends[:, 0], ends[:, 1])), shape=(len(counts),) * 2)
    groups = connected_components(graph, directed=False)[1]
    paths: dict[int, list[int]] = {}
    for label in np.argsort(-counts, kind="stable").tolist():
        paths.setdefault(int(groups[label]), []).append(label)
    return sorted(paths.values(), key=len, reverse=True)


def _extra_links(context: Context, paths: Sequence[list[int]], level: float) -> Iterator[Link]:
    least_bits = _least_bits(level, 2, context.n_rows)
    for path in paths:
        for step in range(2, len(path)):
            label, parent, earlier = path[step], path[step - 1], path[: step - 1]
            bits = _core.measures.conditional_mutual_information(context._cells, label, [parent])
            best = earlier[int(np.argmax(bits[earlier]))]
            if bits[best] > least_bits:
                yield Link(best, label, "extra", float(bits[best]))


def _adopt_plan(plan: ChainPlan, context: Context, extra_links: bool) -> ChainPlan:
    """`plan` under the names of `context`. Unnamed labels, on either side, go by position."""
    if extra_links:
        raise InputError("order is a finished plan. Give extra_links to plan_chain instead.")
    names = {plan.label_names, context.label_names} - {context._numbered_labels}
    if len(plan.label_names) != context.n_labels or len(names) > 1:
        raise InputError(
            f"The plan is for the labels {quote_names(plan.label_names)}, but the data has "
            f"{quote_names(context.label_names)}. Plan again with these labels."
        )
    return ChainPlan(next(iter(names), plan.label_names), plan.paths, plan._links)
