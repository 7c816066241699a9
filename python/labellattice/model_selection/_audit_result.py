"""The result of an audit, and its findings in words."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import polars as pl

from .._data.context import Context
from .._measures.entropy import Coordinates
from .._measures.summary import histogram_or_empty
from .._support.display import Displayed, FrozenTable, Page
from .._support.wording import count_with_noun, quote_names

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# In rows. Rounding alone puts a label up to one row off its share.
_UNEVEN_FROM = 2
_SHOWN_AT_EACH_END = 24
_NAMED_DRIFTS = 3

REUSED = "rows used more than once"
LEAKED = "groups in more than one part"
REPEATED = "texts and ids in more than one part"
DRIFTING = "labels that drift"
MISSING = "labels missing from a part"
UNTRAINED = "labels missing from training"


@dataclass(frozen=True, repr=False)
class SplitAudit(Displayed):
    """What the parts of a split have and lack. `audit_split` returns it.

    Attributes:
        n_rows: The rows of the whole data.
        n_unused_rows: The rows that are in no part.
        train: The name of the training part. It is `None` for folds, each of which is tested
            against all the others.
        label_distribution: LD, the mean over labels and parts of how far a label's odds in the
            part are from its odds in the whole. Lower is better. A label on S of m rows has the
            odds S / max(m − S, 1), and a label on every row of the whole counts as 0.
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
    _drift: FrozenTable
    _repeats: FrozenTable
    _compared_columns: tuple[str, ...]
    _row_number_columns: tuple[str, ...]
    _unmatched_columns: tuple[str, ...]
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
        at once may still be impossible, above all in small parts or with large groups. A
        labelset too rare for a part to be due a row of it, such as a hapax, is never avoidable.
        Folds of unequal size are no defect if there are groups.
        """
        return self._defects.copy()

    @property
    def leaked_groups(self) -> pl.DataFrame:
        """Each `group` that is in more than one part, and those `parts`."""
        return self._leaked_groups.copy()

    @property
    def repeats(self) -> pl.DataFrame:
        """Each text or id `column` with values that are in more than one part, worst first.

        The other columns are the number of those `values`, the `rows` outside the training part
        that have one, the `parts` concerned, and up to three `examples`.
        """
        return self._repeats.copy()

    @property
    def drift(self) -> pl.DataFrame:
        """Each `label` and `part` whose `share` is far from the `training_share`, worst first.

        Far means beyond chance, and odds that differ by a quarter or more. The `p_value` is that
        of Fisher's exact test, multiplied by the number of comparisons, and at most 0.05. With
        groups, a label's counts are first divided by its design effect: its variance between the
        groups of a part over that between rows. Rows that two parts share make the test more
        cautious.
        """
        return self._drift.copy()

    @property
    def unseen_labelsets(self) -> pl.DataFrame:
        """Each `labelset` that is tested but not trained on, and the `count` of those rows."""
        return histogram_or_empty(self._unseen)

    @property
    def lost_irreducibles(self) -> pl.DataFrame:
        """Each join-irreducible `labelset` that some part lacks, and its `count` in the whole."""
        return histogram_or_empty(self._lost)

    @property
    def keeps_lattice(self) -> bool:
        """Whether every part has the concept lattice of the whole."""
        return bool(self.by_part["keeps_lattice"].all())

    @property
    def problems(self) -> tuple[str, ...]:
        """The notes on leaks, drift and labels that a part need not lack, worst first.

        `labellattice audit --strict` fails if there are any.
        """
        found = []
        if reused := self.defects.filter(defect=REUSED)["avoidable"].item():
            found.append(f"{REUSED.capitalize()}, avoidably: {reused:,}.")
        if len(leaked := self.leaked_groups["group"]):
            found.append(f"Groups that are in more than one part: {quote_names(leaked)}.")
        found += [
            f'Column "{column}" has {count_with_noun(values, "value")} in more than one part, on '
            f"{count_with_noun(rows, 'test row')}: {', '.join(map(_excerpt, examples))}"
            + (" and others." if values > len(examples) else ".")
            for column, values, rows, _, examples in self.repeats.rows()
        ]
        if len(drift := self.drift):
            found.append(_drift_note(drift))
        if len(lacking := self.by_label.filter(pl.col("avoidable") > 0)):
            names = lacking.sort("count", descending=True, maintain_order=True)["label"]
            found.append(
                f"Labels missing from a part that could have had them: {quote_names(names)}."
            )
        return tuple(found)

    @property
    def notes(self) -> tuple[str, ...]:
        """The findings in plain words, `problems` first, with the names concerned."""
        labels = self.by_label
        too_rare = (pl.col("unavoidable") > 0) & (pl.col("count") > 0)
        uneven = labels.filter(pl.col("deviation") >= _UNEVEN_FROM)
        uneven = uneven.sort("deviation", descending=True, maintain_order=True)
        farthest = labels["deviation"].to_numpy().max()
        named: dict[str, pl.Series | tuple[str, ...]] = {
            f"Labels off their share in a part, by up to {farthest:,.0f} rows": uneven["label"],
            "Labels too rare to be in every part": labels.filter(too_rare)["label"],
            "Labels missing from training": labels.filter("untrained")["label"],
            "Labels that no row has": labels.filter(count=0)["label"],
            "Columns not compared, as they only number each part's rows": self._row_number_columns,
            "Columns not compared, as only one part has them": self._unmatched_columns,
        }
        notes = list(self.problems)
        notes += [f"{text}: {quote_names(names)}." for text, names in named.items() if len(names)]
        avoidable = self.defects.filter(pl.col("avoidable") > 0)
        notes += [
            f"{defect.capitalize()}, avoidably: {count:,}."
            for defect, count, _ in avoidable.rows()
            if defect not in (REUSED, LEAKED, REPEATED, DRIFTING, MISSING, UNTRAINED)
        ]
        if self.train is not None and self._n_unseen_alone:
            notes.append(
                f"Test rows whose labelset is in no other row or group: {self._n_unseen_alone:,}. "
                "That is no defect: without them the test would be easier than new data."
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
        findings = ("problems", "repeats", "drift")
        values = {name: getattr(self, name) for name in (*names, *tables, *findings)}
        compared = {"compared_columns": self._compared_columns}
        return {"aggregate": self.aggregate._asdict(), **values, **compared}

    def _page(self) -> Page:
        parts = self.by_part
        facts = {
            "rows": self.n_rows,
            **({"rows in no part": self.n_unused_rows} if self.n_unused_rows else {}),
            "training rows": "all other folds" if self.train is None else f'part "{self.train}"',
            "leaks, drift, lacking labels": "see below" if self.problems else "none found",
            "texts and ids compared": quote_names(self._compared_columns) or "none",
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
        tables = {
            "Drift": self.drift.drop("p_value"),
            "Parts": shown,
            "Defects": self.defects.filter(pl.col("avoidable") > 0),
        }
        filled = {caption: table for caption, table in tables.items() if len(table)}
        return Page("Audit of the split", facts, self.notes, filled)


def _excerpt(text: str) -> str:
    """Both ends of a long value, since paths and addresses differ at the end."""
    start, end = text[:_SHOWN_AT_EACH_END], text[-_SHOWN_AT_EACH_END:]
    return f'"{start}...{end}"' if len(text) > 2 * _SHOWN_AT_EACH_END + 3 else f'"{text}"'


def _drift_note(drift: pl.DataFrame) -> str:
    worst = drift.unique("label", keep="first", maintain_order=True)
    cases = [
        f'"{label}" is on {_percent(share)} of part "{part}" and {_percent(usual)} of training'
        for label, part, share, usual, _ in worst.head(_NAMED_DRIFTS).rows()
    ]
    more = f"; and {len(worst) - len(cases):,} more" if len(worst) > len(cases) else ""
    return f"Labels that drift: {'; '.join(cases)}{more}."


def _percent(share: float) -> str:
    return f"{100 * share:.3g}%"
