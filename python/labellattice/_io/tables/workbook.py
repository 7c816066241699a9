"""Excel workbooks."""

from __future__ import annotations

import datetime
import io
import logging
import math
import re
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import polars as pl

from ..._data.options import SHEET, Options
from ..._data.tables.forms.baskets import have_ids
from ..._data.tables.table import Part, Style, Table
from ..._support.errors import InputError, TooLargeError
from ..._support.wording import nearest_names
from ..source import Source, check_expansion
from .header import HEAD_ROWS, basket_header, build_table, find_header, holds_baskets, preamble_note
from .numbers import as_integers_if_whole
from .sheet_size import check_sheet_size, files_of_other_sheets

_MAX_ROWS, _MAX_COLUMNS, _MAX_TEXT = 1_048_575, 16_384, 32_767
_SIGNATURE = "Written by labellattice"

# It logs a line for each empty column, which would reach standard error.
logging.getLogger("fastexcel").addHandler(logging.NullHandler())


def read_sheets(source: Source, options: Options) -> Iterator[Table]:
    """The chosen sheet, or else each visible one that is not empty."""
    import fastexcel

    try:
        is_ours = _inspect(source.data, options.sheet)
        book = fastexcel.read_excel(source.data)
        if options.sheet not in (None, *book.sheet_names):
            raise InputError(
                f'there is no sheet "{options.sheet}" for {SHEET}. '
                + nearest_names(str(options.sheet), book.sheet_names)
            )
        for name in [options.sheet] if options.sheet else book.sheet_names:
            sheet = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
            if sheet.width and (options.sheet or sheet.visible == "visible"):
                yield _table(book, name, sheet.to_polars(), source, options, is_ours)
    except (
        fastexcel.FastExcelError,
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        RuntimeError,
    ) as error:
        reason = str(error).partition("\n")[0][:200]
        raise InputError(f"it is not a whole xlsx file ({reason}). Save it again.") from None


def _inspect(data: bytes, sheet: str | None) -> bool:
    """Check the sizes, and tell whether we wrote the workbook."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = archive.infolist()
        check_expansion(len(data), sum(member.file_size for member in members), "save it as CSV")
        unread = set() if sheet is None else files_of_other_sheets(archive, sheet)
        is_ours = False
        for member in members:
            content = archive.read(member)
            is_ours |= member.filename == "docProps/core.xml" and _SIGNATURE.encode() in content
            if b"sheetData" in content and member.filename not in unread:
                check_sheet_size(content)
    return is_ours


def _table(
    book: Any, name: str, texts: pl.DataFrame, source: Source, options: Options, is_ours: bool
) -> Table:
    rows = texts.head(HEAD_ROWS).fill_null("").rows()
    style = Style(sheet=name)
    if is_ours and options.header is None and options.form != "baskets":
        start, has_header = 0, True
    elif holds_baskets(rows, options):
        start, has_header = basket_header(rows, options)
        index = ("column_1",) if not has_header and have_ids(rows) else ()
        style = replace(style, has_baskets=True, index=index)
    else:
        start, has_header = find_header(rows, options)
    top = start + 1 if has_header else start
    # Each way to load a sheet loses something: as text, numbers are rounded, and with types, a
    # cell "NA" is empty. So text columns come from the first and all others from the second.
    typed = book.load_sheet(name, header_row=None, skip_rows=top, schema_sample_rows=None)
    columns = [
        as_integers_if_whole(column) if column.dtype not in (pl.String, pl.Null) else text
        for column, text in zip(typed.to_polars(), texts.slice(top), strict=True)
    ]
    part = Part(source.path, texts.height - top, lambda row: f'sheet "{name}", row {top + row + 1}')
    header = rows[start] if has_header else None
    table = build_table(header, columns, part, style, set(rows[0] if is_ours else ()))
    return replace(table, notes=tuple(preamble_note(rows, start, has_header, f"row {start + 1}")))


def workbook_content(cells: Mapping[str, pl.Series], style: Style) -> bytes:
    """One sheet, in which every text is stored as text and none as a formula."""
    import xlsxwriter

    n_rows = len(next(iter(cells.values()), ()))
    if n_rows > _MAX_ROWS or len(cells) > _MAX_COLUMNS:
        raise TooLargeError(
            f"the table has {n_rows:,} rows and {len(cells):,} columns, and a sheet holds "
            f"{_MAX_ROWS:,} and {_MAX_COLUMNS:,}. Write CSV or Parquet."
        )
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        book.set_properties({"comments": _SIGNATURE if style.has_header else ""})
        sheet = book.add_worksheet(style.sheet and re.sub(r"[][:*?/\\']", " ", style.sheet)[:31])
        dates = book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})
        for at, (name, column) in enumerate(cells.items()):
            header = [style.header.get(name, name)] if style.has_header else []
            for row, value in enumerate([*header, *column.to_list()]):
                if isinstance(value, bool):
                    sheet.write_boolean(row, at, value)
                elif isinstance(value, int | float) and math.isfinite(value) and _is_exact(value):
                    sheet.write_number(row, at, value)
                elif isinstance(value, datetime.date):
                    sheet.write_datetime(row, at, value, dates)
                elif value is not None and value == value and value != "":
                    _write_text(sheet, row, at, str(value), name)
    return content.getvalue()


def _is_exact(value: float) -> bool:
    return isinstance(value, float) or abs(value) < 10**15


def _write_text(sheet: Any, row: int, at: int, text: str, name: str) -> None:
    if len(text) > _MAX_TEXT:
        raise TooLargeError(
            f'row {row + 1}: column "{name:.60}" holds {len(text):,} characters, and a cell holds '
            f"{_MAX_TEXT:,}. Write CSV or Parquet."
        )
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would copy this text into the file as markup.
        sheet.write_rich_string(row, at, "<", "r", text[2:])
    else:
        sheet.write_string(row, at, text)
