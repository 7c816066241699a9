"""The result of `compare`: scores, ranks and the tests on them."""

from __future__ import annotations

import math
from dataclasses import dataclass
from itertools import combinations
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import stats

from .._support.display import Displayed, Page
from .._support.forks import check_polars_can_run
from .._support.wording import count_with_noun

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_KEYS = ("dataset", "method")
# Means that differ by rounding error alone are ties.
_DECIMALS = 12


class Friedman(NamedTuple):
    """Friedman's test of whether the methods rank alike, corrected for ties."""

    statistic: float
    p_value: float


@dataclass(frozen=True, repr=False, eq=False)
class Comparison(Displayed):
    """Cross-validated scores of several methods, as `compare` returns them.

    Methods are ranked within each data set, or within each fold if there is one data set.

    Attributes:
        folds: A table with one row per data set, method and fold: its scores and its seconds.
        scoring: The column that ranks the methods.
        empty_score: The Jaccard and F1 of two empty sets.
        alpha: The significance level of the critical difference.
    """

    folds: pl.DataFrame
    scoring: str
    empty_score: float
    alpha: float

    def __getstate__(self) -> object:
        check_polars_can_run()
        return vars(self)

    @property
    def scores(self) -> pl.DataFrame:
        """The means over the folds, with one row per data set and method."""
        check_polars_can_run()
        return self.folds.drop("fold").group_by(_KEYS, maintain_order=True).mean()

    @property
    def ranks(self) -> pl.DataFrame:
        """A table of `method` and mean `rank`, best first. Ties share the mean of their ranks."""
        check_polars_can_run()
        table = {"method": self.folds["method"].unique(maintain_order=True)}
        mean = self._rank_table().mean(axis=0)
        return pl.DataFrame({**table, "rank": mean}).sort("rank", maintain_order=True)

    @property
    def friedman(self) -> Friedman:
        """The `statistic` and `p_value` of Friedman's test."""
        # SciPy's own function refuses two methods.
        ranks = self._rank_table()
        count = ranks.shape[1]
        centred = ranks - (count + 1) / 2
        if not centred.any():
            return Friedman(0.0, 1.0)
        statistic = (count - 1) * np.sum(centred.sum(axis=0) ** 2) / np.sum(centred**2)
        return Friedman(float(statistic), float(stats.chi2.sf(statistic, count - 1)))

    @property
    def critical_difference(self) -> float:
        """The least difference in mean rank that Nemenyi's test finds significant at `alpha`."""
        count = max(self.ranks.height, 2)
        return (
            float(stats.studentized_range.isf(self.alpha, count, np.inf))
            * self._rank_standard_error()
        )

    @property
    def nemenyi(self) -> pl.DataFrame:
        """Nemenyi's test of each pair: `better`, `worse`, `difference` in rank and `p_value`."""
        ranks, error = self.ranks, self._rank_standard_error()
        rows = [
            (a, b, low - high, stats.studentized_range.sf((low - high) / error, len(ranks), np.inf))
            for (a, high), (b, low) in combinations(ranks.rows(), 2)
        ]
        schema = {"better": str, "worse": str, "difference": float, "p_value": float}
        return pl.DataFrame(rows, schema=schema, orient="row")

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the critical-difference diagram."""
        from ..plot._comparison import critical_difference

        return critical_difference(self, ax=ax)

    def _is_ranked_by_fold(self) -> bool:
        check_polars_can_run()
        return self.folds["dataset"].n_unique() == 1

    def _ranked_over(self) -> str:
        count = len(self._rank_table())
        return count_with_noun(count, "fold" if self._is_ranked_by_fold() else "data set")

    def _rank_table(self) -> NDArray[np.float64]:
        """The rank of each method (columns) in each data set or fold (rows)."""
        table = self.folds if self._is_ranked_by_fold() else self.scores
        by_method = table.partition_by("method", maintain_order=True)
        values = np.column_stack([part[self.scoring] for part in by_method])
        return np.asarray(stats.rankdata(-values.round(_DECIMALS), axis=1), dtype=np.float64)

    def _rank_standard_error(self) -> float:
        blocks, count = self._rank_table().shape
        return math.sqrt(count * (count + 1) / (12 * blocks))

    def _page(self) -> Page:
        title = f"Methods ranked by {self.scoring} over {self._ranked_over()}"
        notes = [f"Two empty sets score {self.empty_score:g} in Jaccard and F1."]
        tables = {
            f"Mean scores on {part['dataset'][0]}": part.drop("dataset")
            for part in self.scores.partition_by("dataset", maintain_order=True)
        }
        if self.ranks.height == 1:
            return Page(title, {}, notes, tables)
        if self._is_ranked_by_fold():
            notes.append("Folds share training rows, so tests on one data set are optimistic.")
        facts = {
            "Friedman's p": self.friedman.p_value,
            f"Critical difference at {self.alpha:g}": self.critical_difference,
        }
        tables["Mean ranks"] = self.ranks
        if (apart := self.nemenyi.filter(pl.col("p_value") < self.alpha)).height:
            tables["Pairs that Nemenyi's test tells apart"] = apart
        return Page(title, facts, notes, tables)
