"""Relabels at several thresholds, and measures the whole and its folds at each."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import numpy as np
import polars as pl

from .. import _core
from .._data.context import Context, LabelData, as_nonempty_context
from .._measures.entropy import Coordinates, smet
from .._support.display import Displayed, FrozenTable, Page
from .._support.errors import InputError, warn
from .._support.options import RandomState, resolve_seed, resolve_threads, whole_number
from .._support.progress import ProgressBar
from .._support.wording import count_with_noun
from ._relabel import RelabelReport, Weights, check_threshold, max_frequency, relabel
from ._rows import Rows, with_labels_of
from ._sizes import fold_sizes
from ._split import assign_rows, other_rows

if TYPE_CHECKING:
    from matplotlib.axes import Axes

View: TypeAlias = Literal["labels", "folds", "concepts"]

_USUAL_THRESHOLDS = (0, 1, 4, 9, 16, 25)


@dataclass(frozen=True, repr=False)
class ThresholdSweep(Displayed):
    """What relabelling does at each threshold. `threshold_sweep` returns it.

    Attributes:
        reports: The `RelabelReport` of each threshold, in ascending order.
        max_concepts: Counts above this were given up, and are null in the tables.
    """

    reports: tuple[RelabelReport, ...]
    max_concepts: int
    _by_threshold: FrozenTable
    _by_fold: FrozenTable

    @property
    def by_threshold(self) -> pl.DataFrame:
        """One row per threshold, for the whole relabelled data.

        The columns are `threshold`, `rows_changed`, `labels_lost`, `labelsets`, `concepts`,
        `delta_h`, `m`, `vi`, and `keeps_lattice`: whether every fold has the lattice of the whole.
        """
        return self._by_threshold.copy()

    @property
    def by_fold(self) -> pl.DataFrame:
        """One row per threshold, fold and part.

        The columns are `threshold`, `fold`, `part` ("train" or "test"), `rows`, `labelsets`,
        `concepts`, `delta_h`, `m`, `vi` and `keeps_lattice`.
        """
        return self._by_fold.copy()

    @property
    def by_label(self) -> pl.DataFrame:
        """One row per `threshold` and `label`, with its `delta_h`, `m` and `vi`."""
        return pl.concat(
            report.after.by_label.select(pl.lit(report.threshold, pl.Int64).alias("threshold"), "*")
            for report in self.reports
        )

    def plot(self, ax: Axes | None = None, *, view: View | None = None) -> Axes:
        """Draw the labels, the folds and the concepts. See `labellattice.plot.threshold_sweep`."""
        from ..plot._sweep import threshold_sweep

        return threshold_sweep(self, ax=ax, view=view)

    def _page(self) -> Page:
        table, notes = self.by_threshold, []
        if table["concepts"].has_nulls():
            notes.append(
                f'"-" stands for over {self.max_concepts:,} concepts. Raise max_concepts for more.'
            )
        facts = {"rows": self.reports[0].n_rows, "folds": self.by_fold["fold"].n_unique()}
        rounded = table.with_columns(pl.col(Coordinates._fields).round(3))
        return Page("Threshold sweep", facts, notes, {"By threshold": rounded})


def threshold_sweep(
    labels: LabelData,
    thresholds: Iterable[int] | None = None,
    *,
    n_splits: int = 5,
    weights: Weights = "uniform",
    max_concepts: int = 10_000_000,
    random_state: RandomState = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> ThresholdSweep:
    """Relabel at each threshold, split into folds, and measure what is left.

    With an int seed, each step is what `HapaxRelabeler` and `LabelsetKFold` give for that seed.

    Args:
        labels: Any label data.
        thresholds: Each must be below the count of the most frequent labelset. 0 changes nothing.
            By default 0, 1, 4, 9, 16 and 25, of which those that are too high are left out with a
            warning.
        n_splits: The number of folds.
        weights: As in `HapaxRelabeler`.
        max_concepts: A count of concepts is given up, and reported as null, once it passes this.
        random_state: An int gives the same result on every machine.
        n_jobs: Threads for counting. All cores by default.
        progress: Forces the progress bar on or off.

    Examples:
        >>> tags = [{"sea"}] * 5 + [{"sun"}] * 5 + [{"sea", "sun"}]
        >>> sweep = threshold_sweep(tags, [0, 1], random_state=0)
        >>> sweep.by_threshold.select("threshold", "rows_changed", "labelsets").rows()
        [(0, 0, 3), (1, 1, 2)]
    """
    whole = as_nonempty_context(labels)
    context = whole._with_row_names(None)
    sizes = fold_sizes(whole_number(n_splits, "n_splits", least=2), context.n_rows)
    limit = min(whole_number(max_concepts, "max_concepts"), 2**63)
    seed, threads = resolve_seed(random_state), resolve_threads(n_jobs)
    steps = _checked_thresholds(thresholds, max_frequency(context))
    reports, by_threshold = [], []
    by_fold: list[dict[str, Any]] = []
    with ProgressBar(progress, "Sweeping thresholds") as bar:
        for threshold in steps:
            donors, report = relabel(context, threshold, weights, seed)
            measurer = _FoldMeasurer(with_labels_of(context, donors), limit, threads)
            folds = []
            for fold in measurer.measure_folds(assign_rows(measurer.whole, sizes, None, seed)):
                folds.append({"threshold": threshold, **fold})
                bar(len(by_fold) + len(folds), 2 * n_splits * len(steps))
            reports.append(report)
            by_fold += sorted(folds, key=lambda part: (part["fold"], part["part"] == "test"))
            by_threshold.append(
                {
                    "threshold": threshold,
                    "rows_changed": report.n_rows_changed,
                    "labels_lost": len(report.labels_lost),
                    "labelsets": report.n_labelsets_after,
                    "concepts": measurer.concepts,
                    **report.after.aggregate._asdict(),
                    "keeps_lattice": all(fold["keeps_lattice"] for fold in folds),
                }
            )
    tables = (
        pl.DataFrame(rows, schema_overrides={"concepts": pl.Int64})
        for rows in (by_threshold, by_fold)
    )
    return ThresholdSweep(tuple(reports), limit, *map(FrozenTable, tables))


def _checked_thresholds(thresholds: Iterable[int] | None, top_frequency: int) -> list[int]:
    if thresholds is None:
        if too_high := [str(step) for step in _USUAL_THRESHOLDS if step >= top_frequency]:
            warn(
                f"The most frequent labelset has {count_with_noun(top_frequency, 'row')}, so the "
                "sweep leaves out the default thresholds that no labelset passes: "
                f"{', '.join(too_high)}."
            )
        return [step for step in _USUAL_THRESHOLDS if step < top_frequency]
    given = list(thresholds) if isinstance(thresholds, Iterable) else []
    if not given:
        raise InputError(f"thresholds is {thresholds!r}. Give a list, such as [0, 1, 4].")
    return sorted({check_threshold(threshold, top_frequency) for threshold in given})


class _FoldMeasurer:
    """Counts the concepts and measures the entropy of the folds of one data set."""

    def __init__(self, whole: Context, limit: int, threads: int) -> None:
        self.whole, self._limit, self._threads = whole, limit, threads
        self.concepts = self._count_concepts(whole)
        sets, _, self._labelset_of_row = whole._labelsets()
        self._irreducible = _core.lattice.join_irreducible(sets._cells, threads)

    def _count_concepts(self, context: Context) -> int | None:
        return _core.counting.count_up_to(context._cells, 0, self._limit, self._threads, None)

    def measure_folds(self, tests: list[Rows]) -> Iterator[dict[str, Any]]:
        """The test parts, then the training parts."""
        too_large = set()
        for fold, test in enumerate(tests):
            measured = self._measure_part(test)
            if measured["concepts"] is None:
                too_large.add(fold)
            yield {"fold": fold, "part": "test", **measured}
        for fold, test in enumerate(tests):
            # Training holds every other fold, so it has too many concepts if one of them does.
            measured = self._measure_part(
                other_rows(test, self.whole.n_rows), bool(too_large - {fold})
            )
            yield {"fold": fold, "part": "train", **measured}

    def _measure_part(self, rows: Rows, too_large: bool = False) -> dict[str, Any]:
        part, labelsets = self.whole.take(rows), np.unique(self._labelset_of_row[rows])
        keeps = bool(self._irreducible[labelsets].sum() == self._irreducible.sum())
        return {
            "rows": len(rows),
            "labelsets": len(labelsets),
            "concepts": self.concepts if keeps or too_large else self._count_concepts(part),
            **smet(part).aggregate._asdict(),
            "keeps_lattice": keeps,
        }
