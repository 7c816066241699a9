"""From tables to a data set."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any

from ..._data.context import Context
from ..._data.dataset import Dataset, Origin
from ..._data.options import ID_COLUMN, LABEL_COLUMNS, SHEET, MissingColumnError, Options
from ..._data.tables.advice import find_labels
from ..._data.tables.choice import describe, plan_for
from ..._data.tables.doubts import similar_tags_note
from ..._data.tables.frames import table_of
from ..._data.tables.marks import absent_mark
from ..._data.tables.plan import Found, NoLabelsError, Plan
from ..._data.tables.splitting import LIST_TEXT
from ..._data.tables.table import Table, stack_tables
from ..._support.errors import InputError
from ..._support.forks import check_polars_can_run
from ..._support.wording import quote_names
from ..formats.mulan import read_label_file
from ..source import Source, prefix_errors_with
from . import fasttext
from .columns import TableColumns, TableLayout
from .delimited import read_delimited
from .parquet import read_parquet
from .records import read_json
from .spelling import Tags
from .workbook import read_sheets


def read_tables(
    sources: Sequence[Source], kind: str, options: Options
) -> Iterator[tuple[Dataset, list[Source]]]:
    """Files of one format as one data set, with the files that it came from.

    Parquet files in which the same ids stand for different class names are kept apart.
    """
    check_polars_can_run()
    tables = []
    for source in sources:
        with prefix_errors_with(source.path):
            tables.append((_parse(source, options, kind), source))
    if kind == "fasttext":
        options = Options(label_columns=(fasttext.LABELS,))
    for _, run in groupby(tables, key=lambda pair: pair[0].style.classes):
        alike, files = zip(*run, strict=True)
        yield _dataset_of(alike, options, keeps_layout=kind == "fasttext"), list(files)


def read_frames(frames: Sequence[Any], options: Options) -> Iterator[Dataset]:
    for _, run in groupby(map(table_of, frames), key=lambda table: table.style.classes):
        yield _dataset_of(list(run), options)


def _parse(source: Source, options: Options, kind: str) -> Table:
    if kind == "xlsx":
        return _sheet_with_labels(list(read_sheets(source, options)), options)
    if kind in ("csv", "tsv"):
        return read_delimited(source, options, kind)
    parse = {"jsonl": read_json, "parquet": read_parquet, "fasttext": fasttext.read_fasttext}[kind]
    return parse(source, options)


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
        plan_for(sheet, _with_label_file_read(sheet, options))
    except (MissingColumnError, NoLabelsError):
        return False
    except InputError:
        # An ambiguous or broken sheet is still one that may hold the data.
        return True
    return True


def _with_label_file_read(table: Table, options: Options) -> Options:
    if not isinstance(options.label_columns, Path):
        return options
    names = read_label_file(options.label_columns).label_columns_in(list(table.cells))
    return replace(options, label_columns=tuple(names))


def _dataset_of(
    tables: Sequence[Table], options: Options, *, keeps_layout: bool = False
) -> Dataset:
    """The tables as one data set. Its features are parsed on first use."""
    with prefix_errors_with(tables[0].parts[0].source):
        table = stack_tables(tables, absent_mark)
        plan, found = find_labels(table, _with_label_file_read(table, options))
    context = Context._from_cells(*found.labels)
    tags = None
    if plan.form == "tags" and found.items is not None:
        tags = Tags(plan.columns[0], plan.separator, found.items, found.is_vector)
    layout = TableLayout(table.style, plan.form, plan.columns, tags, plan.is_long)
    notes = (
        *table.notes,
        *_inference_notes(plan, found, options),
        *found.notes,
        *similar_tags_note(plan, found.labels.label_names or ()),
    )
    origin = Origin(layout=layout, notes=notes, keeps_layout=keeps_layout or layout.is_special)
    columns = partial(TableColumns.from_table, table, plan, found.owners)
    return Dataset._from_parts("", context, origin, columns, counts=found.counts)


def _inference_notes(plan: Plan, found: Found, options: Options) -> Iterator[str]:
    """What was inferred rather than given."""
    is_inferred = options.label_columns is None
    if plan.form == "tags":
        is_split = plan.separator not in (None, LIST_TEXT)
        separator = "line breaks" if plan.separator == "\n" else f'"{plan.separator}"'
        what = "0/1 vectors" if found.is_vector else "tags"
        if is_inferred or (is_split and options.tag_separator is None):
            how = f", split at {separator}" if is_split else ""
            yield f'the labels are the {what} in column "{plan.columns[0]}"{how}'
    elif plan.form == "baskets":
        yield "each line is a basket, and its items are the labels"
    elif is_inferred and plan.form == "indicators":
        what = f"{len(plan.columns):,} columns" if len(plan.columns) > 1 else "column"
        yield f"the labels are the {what} {quote_names(plan.columns)}; change with {LABEL_COLUMNS}"
    elif is_inferred:
        yield f"the labels are {describe(plan.form, plan.columns)}; change with {LABEL_COLUMNS}"
    if plan.is_long and options.id_column is None:
        yield f'lines with the same "{plan.id_column}" are one row, as with {ID_COLUMN}'
