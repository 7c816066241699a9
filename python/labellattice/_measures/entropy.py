"""The source multivariate entropy triangle (SMET)."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias

import numpy as np
import polars as pl

from .. import _core
from .._data.context import LabelData, as_nonempty_context
from .._data.dataset import Dataset
from .._support.display import Displayed, FrozenTable, Page

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Kind: TypeAlias = Literal["truly multilabel", "mixed", "label detection"]

_MIXED_FROM = 0.5
_DETECTION_FROM = 0.8
_KIND_REASONS: dict[Kind, str] = {
    "truly multilabel": f"below {_MIXED_FROM}: most labels are common enough to be uncertain",
    "mixed": (
        f"between {_MIXED_FROM} and {_DETECTION_FROM}: the labels carry some information, but "
        "many are on in few rows, or in nearly all"
    ),
    "label detection": (
        f"at least {_DETECTION_FROM}: the typical label hardly ever changes, so the task is to "
        "detect the few rows in which it does"
    ),
}


class Coordinates(NamedTuple):
    """A point of the entropy triangle: three shares of one bit, which sum to 1.

    Attributes:
        delta_h: ΔH, the share that is lost to imbalance.
        m: M, the share that the other labels carry too.
        vi: VI, the share that a label alone carries.

    Examples:
        >>> smet([{"sea"}, set()]).aggregate
        Coordinates(delta_h=0.0, m=0.0, vi=1.0)
    """

    delta_h: float
    m: float
    vi: float


@dataclass(frozen=True, repr=False)
class EntropyBalance(Displayed):
    """How balanced and how redundant each label is. `smet` returns it.

    A label can carry at most one bit of information, which is divided into three shares: ΔH is
    lost because the label is rare or nearly universal, M is also carried by the other labels, and
    VI is carried by this label alone. Entropies are estimated from relative frequencies. Below, Y
    is a row's labelset and Y_i is one label. `total_correlation` and `dual_total_correlation` add
    up to the sum of M over the labels.

    Attributes:
        name: The name of the data set, if it has one.
        aggregate: The mean of the labels' coordinates: `delta_h`, `m` and `vi`.
        joint_entropy: H(Y), the entropy of the labelsets, in bits.
        total_correlation: ΣH(Y_i) − H(Y), in bits.
        dual_total_correlation: H(Y) − ΣVI_i, in bits.
    """

    name: str | None
    aggregate: Coordinates
    joint_entropy: float
    total_correlation: float
    dual_total_correlation: float
    _by_label: FrozenTable
    # By-products of the entropies, which the summary and the reports would otherwise count again.
    _n_rows: int
    _n_labelsets: int
    _n_hapaxes: int
    _max_frequency: int
    _multiclass: bool

    @property
    def by_label(self) -> pl.DataFrame:
        """One row per label, in column order: `label`, `delta_h`, `m` and `vi`."""
        return self._by_label.copy()

    @property
    def kind(self) -> Kind:
        """The kind of data, by the aggregate ΔH.

        It is "truly multilabel" below 0.5, "label detection" from 0.8, and "mixed" in between.
        It says nothing of how many labels a row has; `notes` points out multiclass data.
        """
        if self.aggregate.delta_h < _MIXED_FROM:
            return "truly multilabel"
        return "mixed" if self.aggregate.delta_h < _DETECTION_FROM else "label detection"

    @property
    def vi_is_reliable(self) -> bool:
        """Whether there are enough rows to tell VI from M, and so to judge redundancy.

        It is false when over half of the rows have a labelset that no other row has, unless every
        label is constant. `notes` then says so, but no Python warning is raised.
        """
        return 2 * self._n_hapaxes <= self._n_rows or self._n_labelsets == 1

    @property
    def notes(self) -> tuple[str, ...]:
        """The kind of data and any caveats, in plain words."""
        notes = [
            f'The data resembles the kind "{self.kind}". Its mean ΔH is '
            f"{self.aggregate.delta_h:.3f}, which is {_KIND_REASONS[self.kind]}."
        ]
        if self._multiclass:
            notes.append("No row has two labels, so one multiclass model would do.")
        if not self.vi_is_reliable:
            notes.append(
                f"Warning: {self._n_hapaxes:,} of the {self._n_rows:,} rows are hapaxes: their "
                "labelset occurs once. In so thin a sample the other labels tend to identify the "
                "row, so a low VI and a high M do not show that the labels are redundant. ΔH is "
                "not affected."
            )
        return tuple(notes)

    def plot(self, ax: Axes | None = None, *, zoom: bool | float = False) -> Axes:
        """Draw the labels and the aggregate. See `labellattice.plot.triangle`."""
        from ..plot._triangle import triangle

        return triangle(self, ax=ax, zoom=zoom)

    def _page(self) -> Page:
        facts = {
            "ΔH (deterministic)": self.aggregate.delta_h,
            "M (redundant)": self.aggregate.m,
            "VI (irredundant)": self.aggregate.vi,
            "joint entropy, bits": self.joint_entropy,
            "total correlation, bits": self.total_correlation,
            "dual total correlation, bits": self.dual_total_correlation,
            "kind": self.kind,
        }
        title = f"Entropy balance of {self.name or 'the labels'}"
        labels = self.by_label.sort("delta_h", maintain_order=True)
        return Page(title, facts, self.notes, {"By label, most balanced first": labels})


def smet(labels: LabelData) -> EntropyBalance:
    """Place each label, and their mean, in the source multivariate entropy triangle.

    A label could carry one bit. ΔH = 1 − H(Y_i) is the part lost to its imbalance, VI =
    H(Y_i | the other labels) is the part that it alone carries, and M is the rest, which the other
    labels carry too. A constant label has ΔH = 1, and the only label of a data set has M = 0. Time
    and memory grow with the number of cells that are 1, not with rows × labels.

    Args:
        labels: Any label data with at least one row and one label.

    Examples:
        >>> balance = smet([[0, 0, 0], [0, 0, 1], [1, 1, 0], [1, 1, 1]])
        >>> balance.by_label.rows()
        [('0', 0.0, 1.0, 0.0), ('1', 0.0, 1.0, 0.0), ('2', 0.0, 0.0, 1.0)]
        >>> balance.joint_entropy
        2.0
    """
    context = as_nonempty_context(labels)
    entropies = _core.measures.entropies(context._cells)
    joint, marginal, residual = entropies.joint, entropies.marginal, entropies.residual
    counts = entropies.labelset_counts
    shares = {"delta_h": np.maximum(1 - marginal, 0), "m": marginal - residual, "vi": residual}
    return EntropyBalance(
        name=labels.name if isinstance(labels, Dataset) else None,
        aggregate=Coordinates(*(float(share.mean()) for share in shares.values())),
        joint_entropy=joint,
        total_correlation=max(float(marginal.sum()) - joint, 0.0),
        dual_total_correlation=max(joint - float(residual.sum()), 0.0),
        _by_label=FrozenTable(pl.DataFrame({"label": context.label_names, **shares})),
        _n_rows=context.n_rows,
        _n_labelsets=len(counts),
        _n_hapaxes=int((counts == 1).sum()),
        _max_frequency=int(counts.max()),
        _multiclass=context.n_labels > 1 and _core.measures.longest_row(context._cells) == 1,
    )
