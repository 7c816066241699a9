"""Splitting cells into tags: by a separator, or as the text of a list."""

from __future__ import annotations

import ast
import json
import re
import warnings

import polars as pl

from .table import first_true, is_text, stripped_text

LIST_TEXT = "\0list"
"""Stands in for a separator where the cells are lists as Python, JSON, NumPy or R print them."""

ANGLES = "><"
"""Stack Exchange writes tags as in "<sea><sun>"."""

SEPARATORS = ("|", ";", ",")

_STRING = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_WORD = r"""[^\s,'"\u2018-\u201d\[\](){}](?:[^,"\[\](){}]*[^\s,"\[\](){}])?"""
_ITEM = rf"{_STRING}|-?[0-9]+\.?[0-9]*\b\.?|{_WORD}"
_NAME = rf"{_STRING}|{_WORD}"
_OPENING = r"^(?:\[|\{|c?\()"
_LIST = rf"(?s){_OPENING}(?:[\s,]*(?:{_NAME}))*[\s,]*[\])}}]$"
_EMPTY = ["", "set()", "character(0)"]
_PLAINLY_A_LIST = r"""^(?:\[\s*(?:['"\]]|np\.|[-0-9.,\s]+\]$)|(?:\{|c?\()\s*['"])"""


def is_list(column: pl.Series) -> bool:
    return isinstance(column.dtype, pl.List | pl.Array)


def _list_text(column: pl.Series) -> pl.Series:
    """Without the type that NumPy 2 prints around each item of a list."""
    text = stripped_text(column)
    if text.str.contains("np.", literal=True).any():
        return text.str.replace_all(rf"(?s)({_STRING})|np\.\w+\(({_STRING}|[^()]*)\)", "${1}${2}")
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
    if text.str.contains(ANGLES).any() and text.str.contains("^(<[^<>/]+>)*$").all():
        return ANGLES
    for separator in SEPARATORS:
        if text.str.contains(separator, literal=True).any():
            return separator
    spaced_ids = text.str.contains(" ").any() and text.str.contains(r"^[0-9 ]*$").all()
    return " " if spaced_ids else None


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
        return column.cast(pl.String).str.split(separator)
    text = _list_text(column).replace(_EMPTY, "")
    # NumPy puts no commas between numbers.
    numbers = text.str.contains(r"^\[[-0-9.\s]*\]$").all()
    return text.str.replace(r"^c\(", "").str.extract_all(f"(?s){_ITEM if numbers else _NAME}")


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
