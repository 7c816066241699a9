"""From table files to a data set."""

from __future__ import annotations

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import polars as pl

from ..._data.context import Context, Names
from ..._data.convert.cells import cells_of
from ..._data.dataset import Dataset, Origin
from ..._support.errors import InputError, warn
from ..._support.forks import check_polars_can_run
from ..._support.wording import quote_names
from ..options import ID_COLUMN, LABEL_COLUMNS, SHEET, MissingColumnError, Options
from ..source import Source
from .columns import Rows, TableColumns, TableLayout, first_lines, varies_within_rows
from .delimited import read_delimited
from .indicators import Indicators, absent_mark, marks_of, read_indicators
from .inference import Plan, plan_for
from .records import read_json, read_parquet
from .splitting import LIST_TEXT
from .table import Table, first_true, stack_tables, stripped_text
from .tags import Tags, read_tags
from .workbook import read_sheets


def read_table(source: Source, options: Options, kind: str) -> Table:
    """The cells of a file."""
    check_polars_can_run()
    if kind == "xlsx":
        return _sheet_with_labels(list(read_sheets(source, options)), options)
    if kind in ("csv", "tsv"):
        return read_delimited(source, options, kind)
    return (read_json if kind == "jsonl" else read_parquet)(source, options)


def _sheet_with_labels(sheets: Sequence[Table], options: Options) -> Table:
    if not sheets:
        raise InputError("it has no cell with anything in it. Save or download it again.")
    if len(sheets) == 1:
        return sheets[0]
    found = [sheet for sheet in sheets if sheet.n_rows and _has_labels(sheet, options)]
    if len(found) != 1:
        names = quote_names(sheet.style.sheet for sheet in found or sheets)
        raise InputError(f"the data could be on any of the sheets {names}. Choose with {SHEET}.")
    return replace(
        found[0], notes=(f'the data is on sheet "{found[0].style.sheet}"', *found[0].notes)
    )


def _has_labels(sheet: Table, options: Options) -> bool:
    try:
        plan_for(sheet, options)
    except MissingColumnError:
        return False
    except InputError:
        # An ambiguous or broken sheet is still one that may hold the data.
        return True
    return True


def dataset_of(tables: Sequence[Table], options: Options) -> Dataset:
    """The tables as one data set. Its features are parsed on first use."""
    table = stack_tables(tables, absent_mark)
    plan = plan_for(table, options)
    labels: Indicators | Tags
    if plan.tags is None:
        context, labels = read_indicators(table, plan.indicators, plan.marks)
    else:
        context, labels = read_tags(table, plan.tags, plan.separator)
    ids = None if plan.id_column is None else table.cells[plan.id_column]
    owners = None
    if ids is not None and plan.is_long:
        owners = _row_of_each_line(table, str(plan.id_column))
        ids = ids.gather(first_lines(owners))
        context = _merge_lines(context, owners, n_rows=len(ids))
        _warn_of_flags(table, labels, owners)
    if ids is not None:
        context = context._with_row_names(_row_names(ids))
    layout = TableLayout(table.style, labels, plan.is_long)
    notes = (
        *table.notes,
        *_inference_notes(plan, labels, options),
        *plan.notes,
        *_similar_tags_note(context, labels),
    )
    columns = partial(TableColumns.from_table, table, layout, plan.id_column, owners)
    return Dataset._from_parts("", context, Origin(layout=layout, notes=notes), columns)


def _merge_lines(lines: Context, owners: Rows, n_rows: int) -> Context:
    """The rows of the long form, each with the labels of all its lines."""
    offsets, labels = lines._cells.csr()
    rows = np.repeat(owners, np.diff(offsets))
    lengths = np.bincount(rows, minlength=n_rows)
    cells = cells_of(lengths, labels[np.argsort(rows, kind="stable")], lines.n_labels)
    return Context._from_cells(cells, lines._label_names)


def _row_names(ids: pl.Series) -> Names | None:
    """The ids as text, or `None` if they only number the rows from 0."""
    text = (
        ids.cast(pl.String).str.strip_suffix(".0") if ids.dtype.is_float() else stripped_text(ids)
    )
    if text.equals(pl.int_range(len(text), eager=True).cast(pl.String)):
        return None
    return tuple(text.fill_null("").to_list())


def _row_of_each_line(table: Table, id_column: str) -> Rows:
    """The row of each line, in order of first appearance. Files share no row."""
    ids = stripped_text(table.cells[id_column])
    if (row := first_true(ids == "")) is not None:
        raise table.error(row, f'column "{id_column}" is empty. Give each line the id of its row.')
    files = np.repeat(np.arange(len(table.parts)), [part.n_rows for part in table.parts])
    lines = pl.DataFrame({"file": files, "id": ids}).with_row_index("line")
    owners = lines.select(pl.col("line").min().over("file", "id").rank("dense") - 1)
    return owners.to_series().cast(pl.Int64).to_numpy()


def _warn_of_flags(table: Table, labels: Indicators | Tags, owners: Rows) -> None:
    """Warn of a 0/1 column in the long form: a melted table lists the absent labels too."""
    first = first_lines(owners)[owners]
    for name, column in table.cells.items():
        marks = None if name in labels.columns else marks_of(column)
        if (
            marks
            and marks.yes
            and marks.no
            and not marks.stray
            and varies_within_rows(column, first)
        ):
            warn(
                f'{table.parts[0].path}: every line counts as a label, whatever column "{name}" '
                "says. If it marks some as absent, remove those lines."
            )


def _inference_notes(plan: Plan, labels: Indicators | Tags, options: Options) -> list[str]:
    """What was inferred rather than given."""
    if isinstance(labels, Indicators):
        if options.label_columns is not None:
            return []
        n = len(labels.columns)
        what = f"{n:,} columns" if n > 1 else "column"
        return [
            f"the labels are the {what} {quote_names(labels.columns)}; change with {LABEL_COLUMNS}"
        ]
    separated = labels.separator not in (None, LIST_TEXT)
    how = f', split at "{labels.separator}"' if separated else ""
    what = "0/1 vectors" if labels.is_vector else "tags"
    choices = []
    if options.label_columns is None or (separated and options.tag_separator is None):
        choices.append(f'the labels are the {what} in column "{labels.column}"{how}')
    if plan.is_long and options.id_column is None:
        choices.append(f'lines with the same "{plan.id_column}" are one row, as with {ID_COLUMN}')
    return choices


def _similar_tags_note(context: Context, labels: Indicators | Tags) -> list[str]:
    """A note on tags that differ only in case, Unicode form or a final full stop."""
    alike = defaultdict(list)
    for name in context.label_names if isinstance(labels, Tags) else ():
        alike[unicodedata.normalize("NFKC", name).casefold().rstrip(".")].append(name)
    twins = [names for names in alike.values() if len(names) > 1]
    more = f", as are {len(twins) - 1:,} more such groups" if len(twins) > 1 else ""
    return [f"{quote_names(twins[0])} are different labels{more}"] if twins else []
