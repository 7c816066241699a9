"""Splitting cells into tags: by a separator, or as the text of a list."""

from __future__ import annotations

import ast
import json
import re
import warnings
from collections import Counter

import polars as pl

from .table import first_true, is_list, is_text, stripped_text

LIST_TEXT = "\0list"
"""Stands in for a separator where the cells are lists as Python, JSON, NumPy or R print them."""

ANGLES = "><"
"""Stack Exchange writes tags as in "<sea><sun>"."""

SEPARATORS = ("|", ";", ",")

_SAMPLE_CELLS = 20_000
_PROSE_CELLS = 1000
_WORDS_IN_PROSE = 4
_CUT = "\x1f"
"""Marks the places at which to split, where a separator takes more than one character to find."""
_BRACKETS = r"\((?:[^()|;,](?:[^()]|\([^()]*\))*)\)|\[[^\[\]|;,][^\[\]]*\]"
"""What stands in brackets. One that a separator follows, as in ":(|sad", opens nothing."""

_STRING = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_WORD = r"""[^\s,'"\u2018-\u201d\[\](){}](?:[^,"\[\](){}]*[^\s,"\[\](){}])?"""
_ITEM = rf"{_STRING}|-?[0-9]+\.?[0-9]*\b\.?|{_WORD}"
_NAME = rf"{_STRING}|{_WORD}"
_OPENING = r"^(?:\[|\{|c?\()"
_LIST = rf"(?s){_OPENING}(?:[\s,]*(?:{_NAME}))*[\s,]*[\])}}]$"
_EMPTY = ["", "set()", "character(0)"]
_PLAINLY_A_LIST = r"""^(?:\[\s*(?:['"\]]|np\.|[-0-9.,\s]+\]$)|(?:\{|c?\()\s*['"])"""


def _list_text(column: pl.Series) -> pl.Series:
    """With commas between the items, and without the type that NumPy 2 prints around each."""
    text = stripped_text(column)
    whole = _joined(text)
    if "np." in whole:
        text = text.str.replace_all(rf"(?s)({_STRING})|np\.\w+\(({_STRING}|[^()]*)\)", "${1}${2}")
    if ";" in whole or "|" in whole:
        if not any(mark in whole for mark in ",'\""):
            return text.str.replace_all("[;|]", ",")
        if text.str.contains(r"""['"]\s*[;|]\s*['"]""").any():
            listed = text.str.replace_all(rf"(?s)({_STRING})(?:\s*[;|])?", "${1},")
            return listed.zip_with(text.str.contains(_OPENING), text)
    return text


def has_list_text(text: pl.Series) -> bool:
    """Whether the cells are the text of lists, and not prose that starts with a bracket."""
    filled = text.filter(~text.is_in(_EMPTY))
    listed = filled.filter(filled.str.contains(_OPENING))
    if len(listed) == len(filled):
        return len(listed) > 0 and listed.str.contains(r"[\])}]$").any()
    return 3 * listed.str.contains(_PLAINLY_A_LIST).sum() >= len(filled)


def separator_in(column: pl.Series) -> str | None:
    """What stands between the tags of a text column, if anything plainly does."""
    if not is_text(column):
        return None
    text = stripped_text(column)
    if has_list_text(text):
        return LIST_TEXT
    # One long string is searched much faster than many short ones.
    whole = _joined(text)
    if ANGLES in whole and text.str.contains("^(<[^<>/]+>)*$").all():
        return ANGLES
    if "(" in whole or "[" in whole:
        text = text.str.replace_all(_BRACKETS, "()")
        whole = _joined(text)
    usual = next((each for each in SEPARATORS if each in whole), None)
    if usual != "|" and "\n" in whole:
        is_wrapped = text.str.contains(r"[,;]\s*\n").any()
        if usual is None or (not is_wrapped and joins_tags(text, "\n")):
            return "\n"
    if usual != "|" and "#" in whole:
        # Beside a space or a separator it is part of a name, as in "#sea, #sun" or "c# java".
        is_in_names = text.str.contains(r"[\s,;]#|#[\s,;]").any()
        if not is_in_names and joins_tags(text, "#"):
            return "#"
    if usual is None and " " in whole and text.str.contains(r"^[0-9 ]*$").all():
        return " "
    return usual


def _joined(column: pl.Series) -> str:
    return str(column.cast(pl.String).str.join("\0").item())


def punctuation_in(column: pl.Series) -> frozenset[str]:
    """Which of the characters that could join tags or open a list are in a column of text."""
    return frozenset(filter(_joined(column).__contains__, "|;,#/<([{ \n"))


def is_prose(column: pl.Series) -> bool:
    """Whether the first cells have too many words for tags, at whatever they might be split."""
    cells = column.drop_nulls().head(_PROSE_CELLS).to_list()
    whole = "|".join(cells)
    if any(cell.lstrip().startswith(("[", "{", "(", "c(", "<")) for cell in cells[:5]):
        return False
    n_parts = 1 + sum(map(whole.count, "|;,\n#"))
    has_words = re.search(r"[^\s0-9|]", whole) is not None
    return has_words and len(whole.split()) > _WORDS_IN_PROSE * n_parts


def joins_tags(column: pl.Series, separator: str | None) -> bool:
    """Whether the parts of cells mostly turn up in other cells too."""
    if separator is None or not is_text(column):
        return False
    top = column.head(10 * _SAMPLE_CELLS).cast(pl.String)
    if not top.str.contains(separator, literal=True).any():
        return False
    cells = stripped_text(top).unique().sort().head(_SAMPLE_CELLS)
    lists = split(cells, separator).list.eval(pl.element().str.strip_chars()).to_list()
    rows = [list(dict.fromkeys(filter(None, parts))) for parts in lists]
    counts = Counter(part for row in rows for part in row)
    joined = [row for row in rows if len(row) > 1]
    shared = [counts[part] > 1 for row in joined for part in row]
    if separator not in (*SEPARATORS, " ", "\n"):
        # In paths and codes the parts recur too, but each keeps its place and none stands alone.
        firsts, later = {row[0] for row in rows if row}, {p for row in joined for p in row[1:]}
        alone = {row[0] for row in rows if len(row) == 1}
        recurs = separator == "#" or any(counts[part] > 1 for part in later)
        if not (firsts & later or (recurs and any(row[0] in alone for row in joined))):
            return False
    return len(shared) > 0 and 2 * sum(shared) >= len(shared)


def first_broken_list(column: pl.Series) -> int | None:
    """The first row that is neither the text of a list nor one plain tag."""
    text = _list_text(column)
    return first_true(~(text.is_in(_EMPTY) | text.str.contains(rf"{_LIST}|^[^\[\]{{}}(,|;]*$")))


def split(column: pl.Series, separator: str | None) -> pl.Series:
    """A list for each row. Its items are still to be trimmed or, in list text, `decode_item`."""
    if is_list(column):
        return column.arr.to_list() if isinstance(column.dtype, pl.Array) else column
    if separator is None:
        return column.to_frame("tag").select(pl.concat_list("tag")).to_series().alias("")
    if separator == ANGLES:
        return stripped_text(column).str.strip_chars("<>").str.split(separator)
    if separator != LIST_TEXT:
        return _split_outside_brackets(column.cast(pl.String), separator)
    text = _list_text(column).replace(_EMPTY, "")
    # NumPy puts no commas between numbers.
    numbers = text.str.contains(r"^\[[-0-9.\s]*\]$").all()
    return text.str.replace(r"^c\(", "").str.extract_all(f"(?s){_ITEM if numbers else _NAME}")


def _split_outside_brackets(text: pl.Series, separator: str) -> pl.Series:
    if separator == "#":
        # The last of several stands between tags, and one at the end is part of a name: "C#".
        text, separator = text.str.replace_all("#([^#])", f"{_CUT}$1"), _CUT
    if not text.str.contains_any(["(", "["]).any():
        return text.str.split(separator)
    marked = text.str.replace_all(separator, _CUT, literal=True)
    parts = marked.str.extract_all(f"(?:{_BRACKETS}|[^{_CUT}])+")
    restored = "#" if separator == _CUT else separator
    return parts.list.eval(pl.element().str.replace_all(_CUT, restored, literal=True))


def decode_item(item: str) -> str:
    """An item of list text without its quotes and escapes."""
    if not re.fullmatch(_STRING, item, re.S):
        return "" if item in ("None", "null", "nan") else item
    if "\\" in item:
        for parse in (json.loads, ast.literal_eval):
            try:
                with warnings.catch_warnings(action="ignore"):
                    return str(parse(item)).encode().decode()
            except (ValueError, SyntaxError):
                continue
    return item[1:-1]
