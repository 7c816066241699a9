"""The audit of a split made by any tool."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from .._data.context import Context, LabelData, as_nonempty_context
from .._measures.entropy import Coordinates, smet
from .._measures.summary import labelset_histogram
from .._support.display import Displayed, FrozenTable, Page
from .._support.forks import check_polars_can_run
from .._support.wording import quote_names
from ._parts import Parts, read_parts
from ._rows import Groups, number_groups
from ._tally import LabelsetTally, LabelTally, Tally

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# In rows. Rounding alone puts a label up to one row off its share.
_UNEVEN_FROM = 2
# The notes give the names behind these defects, and only a count for the others.
_LEAKED = "groups in more than one part"
_MISSING = "labels missing from a part"
_UNTRAINED = "labels missing from training"


@dataclass(frozen=True, repr=False)
class SplitAudit(Displayed):
    """What the parts of a split have and lack. `audit_split` returns it.

    Attributes:
        n_rows: The rows of the whole data.
        n_unused_rows: The rows that are in no part.
        train: The name of the training part. It is `None` for folds, each of which is tested
            against all the others.
        label_distribution: LD, the mean over labels and parts of how far a label's odds in the
            part are from its odds in the whole. Lower is better.
        aggregate: The entropy coordinates of the whole data.
        n_irreducibles: The join-irreducible labelsets. A part that has all keeps the lattice.
    """

    n_rows: int
    n_unused_rows: int
    train: str | None
    label_distribution: float
    aggregate: Coordinates
    n_irreducibles: int
    _by_part: FrozenTable
    _by_label: FrozenTable
    _defects: FrozenTable
    _leaked_groups: FrozenTable
    _unseen: Context
    _lost: Context
    _n_unseen_alone: int

    @property
    def by_part(self) -> pl.DataFrame:
        """One row per part.

        The columns are `part`, `rows`, `label_distribution`, `missing_labels`, `unseen_rows`
        (whose labelset the training rows lack), `lost_irreducibles`, `keeps_lattice`,
        `training_keeps_lattice`, `delta_h`, `m` and `vi`.
        """
        return self._by_part.copy()

    @property
    def by_label(self) -> pl.DataFrame:
        """One row per label.

        The columns are `label`, `count`, `counts` (one per part), `deviation` (the most rows by
        which a part is off its share), `avoidable` and `unavoidable` (the parts that lack it), and
        `untrained` (it has rows, but some training set has none).
        """
        return self._by_label.copy()

    @property
    def defects(self) -> pl.DataFrame:
        """Each kind of `defect`, with how many cases are `avoidable` and `unavoidable`.

        A case is avoidable if the data has enough rows, or groups, to cure it. Curing all of them
        at once may still be impossible, above all in small parts or with large groups.
        """
        return self._defects.copy()

    @property
    def leaked_groups(self) -> pl.DataFrame:
        """Each `group` that is in more than one part, and those `parts`."""
        return self._leaked_groups.copy()

    @property
    def unseen_labelsets(self) -> pl.DataFrame:
        """Each `labelset` that is tested but not trained on, and the `count` of those rows."""
        return _histogram(self._unseen)

    @property
    def lost_irreducibles(self) -> pl.DataFrame:
        """Each join-irreducible `labelset` that some part lacks, and its `count` in the whole."""
        return _histogram(self._lost)

    @property
    def keeps_lattice(self) -> bool:
        """Whether every part has the concept lattice of the whole."""
        return bool(self.by_part["keeps_lattice"].all())

    @property
    def notes(self) -> tuple[str, ...]:
        """The findings in plain words, with the names of the labels and groups concerned."""
        labels, leaked = self.by_label, self.leaked_groups
        too_rare = (pl.col("unavoidable") > 0) & (pl.col("count") > 0)
        uneven = labels.filter(pl.col("deviation") >= _UNEVEN_FROM)
        uneven = uneven.sort("deviation", descending=True, maintain_order=True)
        farthest = labels["deviation"].to_numpy().max()
        named = {
            "Groups that are in more than one part": leaked["group"],
            "Labels missing from a part that could have had them": labels.filter(
                pl.col("avoidable") > 0
            )["label"],
            f"Labels off their share in a part, by up to {farthest:,.0f} rows": uneven["label"],
            "Labels too rare to be in every part": labels.filter(too_rare)["label"],
            "Labels missing from training": labels.filter("untrained")["label"],
            "Labels that no row has": labels.filter(count=0)["label"],
        }
        notes = [f"{text}: {quote_names(names)}." for text, names in named.items() if len(names)]
        avoidable = self.defects.filter(pl.col("avoidable") > 0)
        notes += [
            f"{defect.capitalize()}, avoidably: {count:,}."
            for defect, count, _ in avoidable.rows()
            if defect not in (_LEAKED, _MISSING, _UNTRAINED)
        ]
        if self.train is not None and self._n_unseen_alone:
            notes.append(
                f"Test rows whose labelset is in no other row or group: {self._n_unseen_alone:,}. "
                "Training could have had them, but the test would then be easier than new data."
            )
        flawed = len(avoidable) or len(uneven)
        return tuple(notes if flawed else ["The split has no avoidable defect.", *notes])

    def plot(self, ax: Axes | None = None, *, max_labels: int = 25) -> Axes:
        """Draw each label's frequency in each part. See `labellattice.plot.split`."""
        from ..plot._split import split

        return split(self, ax=ax, max_labels=max_labels)

    def _plain(self) -> dict[str, object]:
        names = ("n_rows", "n_unused_rows", "train", "label_distribution", "n_irreducibles")
        tables = ("keeps_lattice", "notes", "defects", "by_part", "by_label", "leaked_groups")
        values = {name: getattr(self, name) for name in (*names, *tables)}
        return {"aggregate": self.aggregate._asdict(), **values}

    def _page(self) -> Page:
        parts = self.by_part
        facts = {
            "rows": self.n_rows,
            **({"rows in no part": self.n_unused_rows} if self.n_unused_rows else {}),
            "training rows": "all other folds" if self.train is None else f'part "{self.train}"',
            "label distribution (LD)": self.label_distribution,
            "ΔH, M, VI of the whole": ", ".join(f"{share:.3f}" for share in self.aggregate),
            "irreducible labelsets": self.n_irreducibles,
            "training keeps the lattice": bool(parts["training_keeps_lattice"].all()),
        }
        shown = parts.select(
            "part",
            "rows",
            pl.col("label_distribution").alias("LD"),
            "missing_labels",
            "unseen_rows",
            "keeps_lattice",
            pl.col(Coordinates._fields).round(3),
        )
        found = self.defects.filter(pl.col("avoidable") + pl.col("unavoidable") > 0)
        tables = {"Parts": shown, **({"Defects": found} if len(found) else {})}
        return Page("Audit of the split", facts, self.notes, tables)


def _histogram(rows: Context) -> pl.DataFrame:
    if rows.n_rows > 0:
        return labelset_histogram(rows)
    return pl.DataFrame(schema={"labelset": pl.List(pl.Enum(rows.label_names)), "count": pl.Int64})


def audit_split(
    labels: LabelData, parts: Any, *, groups: Any = None, train: int | str | None = "auto"
) -> SplitAudit:
    """Check a split, and tell the defects that it could have avoided from the others.

    The lattice is never built, so the audit is quick however many concepts the data has.

    Args:
        labels: Any label data, with all the rows.
        parts: A list or dict with the row positions, or the boolean mask, of each part; one fold
            number or name per row, with -1 for none; or the (train, test) pairs of k folds.
        groups: One number or string per row, to look for groups that straddle parts.
        train: The name of the training part (in a list, its position), or `None` for folds. By
            default it is the part named "train", or one that is a quarter larger than any other.

    Examples:
        >>> tags = [{"sea"}, {"sea"}, {"sea", "sun"}, {"sea", "sun"}]
        >>> audit = audit_split(tags, [[0, 1], [2, 3]])
        >>> audit.notes[0]
        'Labels missing from a part that could have had them: "sun".'
        >>> audit_split(tags, [[0, 2], [1, 3]]).keeps_lattice
        True
    """
    context = as_nonempty_context(labels)
    given = read_parts(parts, context, train)
    numbered = None if groups is None else number_groups(groups, context.n_rows)
    tally = Tally(given, context.n_rows, numbered)
    of_labels, of_sets = LabelTally(tally, context), LabelsetTally(tally, context)
    leaked = _leaked_groups(tally, given, numbered)
    uses = np.bincount(tally.rows, minlength=context.n_rows)
    unnamed = context._with_row_names(None)
    by_part = pl.DataFrame(
        {
            "part": given.names,
            "rows": tally.sizes,
            "label_distribution": of_labels.distribution,
            "missing_labels": (of_labels.counts == 0).sum(axis=1),
            "unseen_rows": of_sets.unseen_by_part,
            "lost_irreducibles": of_sets.lost_by_part,
            "keeps_lattice": of_sets.lost_by_part == 0,
            "training_keeps_lattice": of_sets.training_keeps,
        }
    ).hstack(pl.DataFrame([smet(unnamed.take(rows)).aggregate for rows in given.rows]))
    by_label = {
        "label": context.label_names,
        "count": of_labels.totals,
        "counts": pl.Series(of_labels.counts.T).arr.to_list(),
        "deviation": of_labels.deviation,
        "avoidable": of_labels.avoidable,
        "unavoidable": of_labels.unavoidable,
        "untrained": of_labels.untrained,
    }
    return SplitAudit(
        n_rows=context.n_rows,
        n_unused_rows=int((uses == 0).sum()),
        train=None if given.train is None else given.names[given.train],
        label_distribution=float(of_labels.distribution.mean()),
        aggregate=smet(context).aggregate,
        n_irreducibles=of_sets.n_irreducibles,
        _by_part=FrozenTable(by_part),
        _by_label=FrozenTable(pl.DataFrame(by_label)),
        _defects=FrozenTable(_defects(tally, of_labels, of_sets, (uses > 1).sum(), len(leaked))),
        _leaked_groups=FrozenTable(leaked),
        _unseen=unnamed.take(of_sets.unseen_rows),
        _lost=unnamed.take(of_sets.lost_rows),
        _n_unseen_alone=of_sets.unseen_alone,
    )


def _leaked_groups(tally: Tally, parts: Parts, groups: Groups | None) -> pl.DataFrame:
    schema = pl.Schema({"group": pl.String(), "parts": pl.List(pl.String)})
    if groups is None:
        return schema.to_frame()
    check_polars_can_run()
    pairs = pl.DataFrame({"group": groups.of_row[tally.rows], "parts": tally.part_of})
    leaked = pairs.unique().sort("group", "parts").filter(pl.col("group").is_duplicated())
    return (
        leaked.with_columns(parts=pl.Series(parts.names).gather(leaked["parts"]))
        .group_by("group", maintain_order=True)
        .all()
        .with_columns(pl.col("group").map_elements(lambda at: str(groups.names[at]), pl.String))
    )


def _defects(
    tally: Tally, labels: LabelTally, sets: LabelsetTally, repeated_rows: int, leaked_groups: int
) -> pl.DataFrame:
    """Each kind of defect, from all its cases and the avoidable ones."""
    uneven = 0
    if tally.train is None and tally.group_of_row is None:
        size, larger = divmod(int(tally.sizes.sum()), tally.n_parts)
        even = size + (np.arange(tally.n_parts) >= tally.n_parts - larger)
        uneven = np.abs(np.sort(tally.sizes) - even).sum() // 2
    cases = {
        "rows used more than once": (repeated_rows, repeated_rows),
        _LEAKED: (leaked_groups, leaked_groups),
        "rows to move for equal folds": (uneven, uneven),
        _MISSING: ((labels.counts == 0).sum(), labels.avoidable.sum()),
        _UNTRAINED: (labels.untrained.sum(), labels.trainable.sum()),
        "test rows with an unseen labelset": (len(sets.unseen_rows), sets.unseen_avoidable),
        "irreducibles missing from a part": (sets.lost_by_part.sum(), sets.lost_avoidable),
        "irreducibles missing from training": (sets.untrained, sets.trainable),
    }
    total, avoidable = np.array(list(cases.values()), dtype=np.int64).T
    return pl.DataFrame(
        {"defect": list(cases), "avoidable": avoidable, "unavoidable": total - avoidable}
    )
