"""The lines above a text table: Excel's "sep=", comments, and a count of the rows."""

from __future__ import annotations

import re
from itertools import islice
from typing import NamedTuple

from ..._data.options import Options
from ..._data.tables.names import suggests_labels
from ..._support.errors import InputError
from .dialects import LINE, dialect_of, likely_delimiter, with_plain_delimiters
from .header import is_header, n_filled
from .text import one_byte_for

_DECLARED = re.compile(r'"?sep=([,;|\t])"?[,;]*(\r\n?|\n)')
_COMMENT = re.compile(r"(#+[ \t]+|#+(?=[\r\n]))([^\r\n]*(?:\r\n?|\n)+)")
"""A "#" that a word follows at once starts a name, as in "#sea", and no comment."""
_NAME_AFTER_HASH = re.compile(r"of |[,;|]")
"""As in "# of visits", or a column that is named "#"."""
_ROW_COUNT = re.compile(r"\s*([0-9]{1,18})[ \t]*(?:\r\n?|\n)(?=\s*[^\s0-9-])")
_SAMPLE_CHARACTERS = 2**22


class Top(NamedTuple):
    """What the top of a file says about the table below it."""

    end: int
    line: int
    """The number of the table's first line."""
    delimiter: str
    comments: str
    has_header: bool
    """Whether the table starts inside the last comment, which is its header."""
    n_rows: int | None


def top_of(text: str, options: Options, kind: str) -> Top:
    declared = _DECLARED.match(text)
    start = end = declared.end() if declared else 0
    last = None
    while comment := _COMMENT.match(text, end):
        last, end = comment, comment.end()
    below = text[end : end + _SAMPLE_CHARACTERS]
    delimiter = (
        options.delimiter
        or (declared and declared[1])
        or _delimiter_of(below or text, options, kind)
    )
    has_header = False
    if last and _names_the_columns(last[2], below, delimiter, options):
        has_header = True
        end = last.start() if _NAME_AFTER_HASH.match(last[2]) or "\t" in last[1] else last.start(2)
    elif (
        last
        and delimiter == "\t"
        and last[0].count("\t") == below.partition("\n")[0].count("\t") > 0
    ):
        end = start  # These are rows whose text starts with "#".
    comments = text[start:end]
    count = _ROW_COUNT.match(text, end) if delimiter == " " else None
    end = count.end() if count else end
    line = len(re.findall(r"\r\n?|\n", text[:end])) + 1
    return Top(end, line, delimiter, comments, has_header, int(count[1]) if count else None)


def _delimiter_of(text: str, options: Options, kind: str) -> str:
    delimiter = likely_delimiter(text, kind)
    return (
        " "
        if options.form == "baskets" and delimiter not in text and _share_words(text)
        else delimiter
    )


def _share_words(text: str) -> bool:
    """Whether different lines have words in common, as baskets with spaces between items do."""
    lines = {match[0].strip() for match in islice(LINE.finditer(text), 1000)}
    words = [word for line in lines for word in line.split()]
    return len(set(words)) < len(words)


def _names_the_columns(comment: str, below: str, delimiter: str, options: Options) -> bool:
    """Whether the last comment is the header, and the line below it is not."""
    if options.header is False:
        return False
    text = with_plain_delimiters(comment + below, delimiter)
    records = dialect_of(text, one_byte_for(delimiter)).records(text)
    try:
        rows = [list(map(str.strip, r.cells)) for r in islice(records, 20) if n_filled(r.cells)]
        if len(rows) < 2 or not comment.strip():
            return bool(comment.strip())
        names, first, *rest = rows
        if len(names) != len(first) or any(map(suggests_labels, first)):
            return False
        if len(names) == 1:
            return " " not in names[0] and suggests_labels(names[0])
        is_named = bool(rest) and is_header(first, rest, 0, options)
        if is_named or (not rest and not re.search("[0-9]", "".join(first))):
            return False
        is_a_name = _NAME_AFTER_HASH.match(comment) is not None
        return is_a_name or is_header(names, [first, *rest], 0, options) is True
    except InputError:
        return False
