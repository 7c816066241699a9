"""The audit of a split made by any tool."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl

from .._data.context import Context, LabelData, as_nonempty_context
from .._data.dataset import Dataset
from .._measures.entropy import smet
from .._support.display import FrozenTable
from .._support.errors import InputError
from .._support.forks import check_polars_can_run
from ._audit_result import DRIFTING, LEAKED, MISSING, REPEATED, REUSED, UNTRAINED, SplitAudit
from ._drift import find_drift
from ._keys import as_dataset, group_column, group_values
from ._parts import Parts, named_parts, read_parts
from ._repeats import find_repeats
from ._rows import Groups, number_groups
from ._separate import read_data_sets, stack_groups, stack_labels, training_name
from ._tally import LabelsetTally, LabelTally, Tally


def audit_split(
    labels: LabelData | Mapping[Any, LabelData],
    parts: Any = None,
    *,
    groups: Any = None,
    train: int | str | None = "auto",
    ignore: str | Iterable[str] = (),
) -> SplitAudit:
    """Check a split for leaks, drift and lacking labels, and measure its balance.

    The lattice is never built, so the audit is quick however many concepts the data has.

    The id column and columns that look like groups are always compared between the parts. Other
    text, or a column whose name ends in the word "id", is compared if in the largest part over half
    of its values are distinct, or at least 100 and a tenth; otherwise it is taken for a category.
    Outer spaces and empty cells do not count, and 7.0 equals 7.

    Args:
        labels: Any label data, with all the rows; or, without `parts`, a dict with the label data
            of each part, whose labels are matched by name. The text and id columns of a `Dataset`
            or a table are searched for values that are in more than one part.
        parts: A list or dict with the row positions, or the boolean mask, of each part; one fold
            number or name per row, with -1 for none; or the (train, test) pairs of k folds. A
            pandas index stands for the rows with those names, if `labels` is a pandas table.
        groups: The name of a column, or one number or string per row, to look for groups that
            straddle parts. For separate data sets, a name or a dict with the groups of each.
        train: The name of the training part (in a list, its position), or `None` for folds. By
            default it is the part named "train". Failing that, it is one that is a quarter larger
            than any other, or the first of separate data sets.
        ignore: Columns whose values may be in more than one part.

    Examples:
        >>> tags = [{"sea"}, {"sea"}, {"sea", "sun"}, {"sea", "sun"}]
        >>> audit = audit_split(tags, [[0, 1], [2, 3]])
        >>> audit.notes[0]
        'Labels missing from a part that could have had them: "sun".'
        >>> audit_split(tags, [[0, 2], [1, 3]]).keeps_lattice
        True
        >>> summer, winter = [{"sun"}] * 18 + [set()] * 2, [{"sun"}] * 2 + [set()] * 18
        >>> audit_split({"train": summer, "test": winter}).problems
        ('Labels that drift: "sun" is on 10% of part "test" and 90% of training.',)
    """
    check_polars_can_run()
    ignored = [ignore] if isinstance(ignore, str) or not isinstance(ignore, Iterable) else ignore
    skipped = list(map(str, ignored))
    column = groups if isinstance(groups, str) else None
    if parts is None:
        named = read_data_sets(labels, groups)
        context, rows = stack_labels(named)
        sources = list(named.values())
        train = training_name(list(named)) if train == "auto" else train
        groups = None if groups is None else stack_groups(named, groups)
        given = named_parts(rows, train)
    elif isinstance(labels, Mapping):
        raise InputError("A dict of data sets is split already. Leave out parts.")
    else:
        sources = [as_dataset(labels, [] if column is None else [column])]
        context = as_nonempty_context(sources[0])
        given = read_parts(parts, labels, context, train)
        groups = groups if column is None else group_values(sources[0], column)
    if column is not None:
        skipped += [group_column(data, column) for data in sources]
    numbered = None if groups is None else number_groups(groups, context.n_rows)
    return _audit(context, given, numbered, sources, skipped)


def _audit(
    context: Context,
    given: Parts,
    numbered: Groups | None,
    sources: Sequence[Dataset],
    ignore: list[str],
) -> SplitAudit:
    tally = Tally(given, context.n_rows, numbered)
    of_labels, of_sets = LabelTally(tally, context), LabelsetTally(tally, context)
    leaked = _leaked_groups(tally, given, numbered)
    repeats = find_repeats(sources, tally, given.names, ignore)
    drift = find_drift(context, tally, of_labels.counts, given.names, numbered)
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
    defects = _defects(tally, of_labels, of_sets, (uses > 1).sum(), leaked, repeats.table, drift)
    return SplitAudit(
        n_rows=context.n_rows,
        n_unused_rows=int((uses == 0).sum()),
        train=None if given.train is None else given.names[given.train],
        label_distribution=float(of_labels.distribution.mean()),
        aggregate=smet(context).aggregate,
        n_irreducibles=of_sets.n_irreducibles,
        _by_part=FrozenTable(by_part),
        _by_label=FrozenTable(pl.DataFrame(by_label)),
        _defects=FrozenTable(defects),
        _leaked_groups=FrozenTable(leaked),
        _drift=FrozenTable(drift),
        _repeats=FrozenTable(repeats.table),
        _compared_columns=repeats.compared,
        _row_number_columns=repeats.row_numbers,
        _unmatched_columns=repeats.unmatched,
        _unseen=unnamed.take(of_sets.unseen_rows),
        _lost=unnamed.take(of_sets.lost_rows),
        _n_unseen_alone=of_sets.unseen_alone,
    )


def _leaked_groups(tally: Tally, parts: Parts, groups: Groups | None) -> pl.DataFrame:
    schema = pl.Schema({"group": pl.String(), "parts": pl.List(pl.String)})
    if groups is None:
        return schema.to_frame()
    pairs = pl.DataFrame({"group": groups.of_row[tally.rows], "parts": tally.part_of})
    leaked = pairs.unique().sort("group", "parts").filter(pl.col("group").is_duplicated())
    return (
        leaked.with_columns(parts=pl.Series(parts.names).gather(leaked["parts"]))
        .group_by("group", maintain_order=True)
        .all()
        .with_columns(pl.col("group").map_elements(lambda at: str(groups.names[at]), pl.String))
    )


def _defects(
    tally: Tally,
    labels: LabelTally,
    sets: LabelsetTally,
    reused_rows: int,
    leaked: pl.DataFrame,
    repeats: pl.DataFrame,
    drift: pl.DataFrame,
) -> pl.DataFrame:
    """Each kind of defect, from all its cases and the avoidable ones."""
    uneven = 0
    if tally.train is None and tally.group_of_row is None:
        size, larger = divmod(int(tally.sizes.sum()), tally.n_parts)
        even = size + (np.arange(tally.n_parts) >= tally.n_parts - larger)
        uneven = np.abs(np.sort(tally.sizes) - even).sum() // 2
    n_repeated, n_drifting = repeats["values"].sum(), drift["label"].n_unique()
    cases = {
        REUSED: (reused_rows, reused_rows),
        LEAKED: (len(leaked), len(leaked)),
        "rows to move for equal folds": (uneven, uneven),
        MISSING: ((labels.counts == 0).sum(), labels.avoidable.sum()),
        UNTRAINED: (labels.untrained.sum(), labels.trainable.sum()),
        "test rows with an unseen labelset": (len(sets.unseen_rows), sets.unseen_avoidable),
        "irreducibles missing from a part": (sets.lost_by_part.sum(), sets.lost_avoidable),
        "irreducibles missing from training": (sets.untrained, sets.trainable),
        REPEATED: (n_repeated, n_repeated),
        DRIFTING: (n_drifting, n_drifting),
    }
    total, avoidable = np.array(list(cases.values()), dtype=np.int64).T
    return pl.DataFrame(
        {"defect": list(cases), "avoidable": avoidable, "unavoidable": total - avoidable}
    )
