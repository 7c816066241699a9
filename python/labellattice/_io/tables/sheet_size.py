"""The size of a workbook's sheets, checked before they are parsed.

The parser allocates the whole rectangle that a sheet's values span, and aborts if it cannot.
"""

from __future__ import annotations

import posixpath
import re
import zipfile
from functools import lru_cache

from defusedxml import ElementTree

from ..._data.tables.table import check_size
from ..._support.errors import TooLargeError

# The parser takes about 50 bytes for each cell of the rectangle.
_ALLOWED_CELLS = 10_000_000
_MAX_CELLS_PER_VALUE = 1000
# Against the rectangle that is left without the empty rows and columns.
_MAX_SPAN_PER_USE = 10

_ROW_OR_CELL = re.compile(
    rb"""<(?:[\w.-]++:)?+(?:(row)|c)(?=[\s/>])
    (?:[^<>]*?\sr\s*=\s*["']([A-Za-z]{0,9})([0-9]{1,12}))?  # A reference, such as "AB12"
    [^<>]*+>
    (\s*+<(?!/|(?:[\w.-]++:)?+c[\s/>]))?  # What starts a cell's content""",
    re.VERBOSE,
)


def check_sheet_size(xml: bytes) -> None:
    """Refuse a sheet past the limits of a table, or one that stray cells have made huge."""
    used_rows, used_columns, n_values = set(), set(), 0
    row = column = 0
    for is_row, letters, digits, content in map(re.Match.groups, _ROW_OR_CELL.finditer(xml)):
        # Without a reference, a row or a cell follows the one before it.
        if is_row:
            row, column = int(digits) if digits else row + 1, 0
            continue
        column = _column_number(letters) if letters else column + 1
        if content:
            used_rows.add(int(digits) if digits else row)
            used_columns.add(column)
            n_values += 1
    n_rows, n_columns = max(used_rows, default=0), max(used_columns, default=0)
    check_size(n_rows, n_columns)
    in_use = len(used_rows) * len(used_columns)
    allowed = min(_MAX_CELLS_PER_VALUE * n_values, _MAX_SPAN_PER_USE * in_use)
    if n_rows * n_columns > max(_ALLOWED_CELLS, allowed):
        raise TooLargeError(
            f"a sheet spans {n_rows:,} rows and {n_columns:,} columns, but has only {n_values:,} "
            f"values, and the limit for such an empty sheet is {_ALLOWED_CELLS:,} cells. Remove "
            "the stray cells in its last rows and columns, or save it as CSV."
        )


def files_of_other_sheets(archive: zipfile.ZipFile, chosen: str) -> set[str]:
    """The files that are not parsed when one sheet is chosen; none if that cannot be told."""
    try:
        links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
        paths = {link.get("Id"): posixpath.join("/xl", link.get("Target", "")) for link in links}
        files = {
            sheet.get("name"): paths[value].lstrip("/")
            for sheet in book.iterfind(".//{*}sheet")
            for name, value in sheet.items()
            if name.endswith("}id")
        }
        return set(files.values()) - {files[chosen]}
    except (KeyError, ValueError, ElementTree.ParseError):
        return set()


@lru_cache(maxsize=2**14)
def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters.upper():
        number = 26 * number + letter - ord("A") + 1
    return number
