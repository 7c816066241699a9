"""The options of `read`, checked, and their names as messages spell them."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral
from pathlib import Path
from typing import Any, TypeAlias

from .._support.errors import InputError
from .._support.options import flag, one_of
from .._support.wording import nearest_names, quote_names
from .indexing import as_names

LABEL_COLUMNS = "label_columns (--label-columns)"
TAG_SEPARATOR = "tag_separator (--tag-separator)"
ID_COLUMN = "id_column (--id-column)"
DELIMITER = "delimiter (--delimiter)"
FORMAT = "format (--format)"
FORMAT_TO_WRITE = "format (--to)"
ENCODING = "encoding (--encoding)"
HEADER = "header (--header, --no-header)"
SHEET = "sheet (--sheet)"
FORM = "form (--form)"
LABEL_NAMES = "label_names (--label-names)"
MISSING = "missing (--missing)"
UNCERTAIN = "uncertain (--uncertain)"

FORMS = ("indicators", "tags", "long", "baskets", "slots", "counts", "categories")
MEANINGS = ("absent", "present", "label")

LabelColumns: TypeAlias = "int | Path | tuple[str | int, ...]"

_NAMED_CHARACTERS = {"\\t": "\t", "tab": "\t", "space": " ", "\\n": "\n", "newline": "\n"}


class MissingColumnError(InputError):
    """The data has no column that an option names, or none that could hold labels."""


@dataclass(frozen=True)
class Options:
    """`label_columns` is a count as in MEKA, a Mulan label file, or names and positions."""

    label_columns: LabelColumns | None = None
    tag_separator: str | None = None
    id_column: tuple[str, ...] | None = None
    delimiter: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    header: bool | None = None
    form: str | None = None
    label_names: Path | tuple[str, ...] | None = None
    missing: str | None = None
    uncertain: str | None = None
    reserved: tuple[str, ...] = ()
    """Columns that a command needs for itself, and that are never inferred to be labels."""

    @property
    def meaning_of_uncertain(self) -> str | None:
        return self.uncertain or self.missing


def option_name(name: str) -> str:
    """As messages spell an option, for Python and for the command line."""
    return f"{name} (--{name.replace('_', '-')})"


def checked_options(**given: Any) -> Options:
    """The options as the user gave them, in the one form that the readers take."""
    checks: dict[str, Callable[[Any], Any]] = {
        "label_columns": _label_columns,
        "tag_separator": lambda value: _separator(value, TAG_SEPARATOR),
        "id_column": _id_columns,
        "delimiter": _delimiter,
        "encoding": lambda value: _text(value, ENCODING),
        "sheet": lambda value: _text(value, SHEET),
        "header": lambda value: flag(value, HEADER),
        "form": lambda value: one_of(value, FORM, FORMS),
        "label_names": _label_names,
        "missing": lambda value: one_of(value, MISSING, MEANINGS),
        "uncertain": lambda value: one_of(value, UNCERTAIN, MEANINGS),
    }
    return Options(**{n: checks[n](value) for n, value in given.items() if value is not None})


def _text(value: object, option: str) -> str:
    if not isinstance(value, str):
        raise InputError(f"{option} is {value!r:.80}. Give a string.")
    return value


def _separator(value: object, option: str) -> str:
    if value == "":
        raise InputError(f"{option} is empty. Give the text that separates, such as ';'.")
    text = _text(value, option)
    return _NAMED_CHARACTERS.get(text, text)


def _delimiter(value: object) -> str:
    delimiter = _separator(value, DELIMITER)
    if set(delimiter) & set('"\r\n'):
        raise InputError(f"{DELIMITER} is {delimiter!r}. Give one without quotes or line breaks.")
    return delimiter


def _id_columns(given: object) -> tuple[str, ...]:
    names = tuple(given) if isinstance(given, list | tuple) else (given,)
    if not names or not all(isinstance(name, str) for name in names):
        raise InputError(f"{ID_COLUMN} is {given!r:.80}. Give a column's name, or a list of names.")
    return names


def _label_names(given: Any) -> Path | tuple[str, ...] | None:
    if isinstance(given, str | os.PathLike):
        return Path(given).expanduser()
    if isinstance(given, Mapping) or hasattr(given, "columns"):
        raise InputError(
            f"{LABEL_NAMES} is a {type(given).__name__}. Give a list in which each name stands at "
            "its id, counted from 0."
        )
    return as_names(given, LABEL_NAMES)


def _is_int(value: object) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool)


def _label_columns(given: object) -> LabelColumns:
    if isinstance(given, os.PathLike) or (isinstance(given, str) and given[-4:].lower() == ".xml"):
        return Path(given).expanduser()
    if isinstance(given, str):
        return (given,)
    if isinstance(given, Integral) and _is_int(given) and int(given) != 0:
        return int(given)
    if isinstance(given, Iterable):
        columns = sorted(given, key=str) if isinstance(given, set | frozenset) else list(given)
        if columns and all(isinstance(column, str) or _is_int(column) for column in columns):
            return tuple(str(c) if isinstance(c, str) else int(c) for c in columns)
    raise InputError(
        f"{LABEL_COLUMNS} is {given!r:.80}. Give a list of column names, a column of tags, a "
        "Mulan XML file, or a number: 3 for the first three columns, -3 for the last three."
    )


def find_column(column: str | int, names: Sequence[str] | dict[str, None], option: str) -> str:
    """The name of the column that the user means by a name or a position."""
    if isinstance(column, int):
        if -len(names) <= column < len(names):
            return list(names)[column]
        raise MissingColumnError(
            f"there is no column {column} for {option}: positions count from 0, and there are "
            f"{len(names):,} columns."
        )
    for spelling in (column, column.strip()):
        if spelling in names:
            return spelling
    alike = [name for name in names if name.strip().casefold() == column.strip().casefold()]
    if len(alike) == 1:
        return alike[0]
    raise MissingColumnError(
        f'there is no column "{column}" for {option}. {nearest_names(column, names)}'
    )


def columns_by_count(count: int, names: Sequence[str], source: str) -> list[str]:
    """The first `count` names, or the last ones if it is negative."""
    if not 0 < abs(count) <= len(names):
        raise InputError(
            f"{source} asks for {abs(count):,} labels, but there are {len(names):,} columns. "
            f"Name the labels with {LABEL_COLUMNS}."
        )
    return list(names[:count] if count > 0 else names[count:])


def chosen_columns(given: int | tuple[str | int, ...], names: Sequence[str]) -> list[str]:
    """The columns that `label_columns` stands for, where it is no label file."""
    if isinstance(given, int):
        return columns_by_count(given, names, LABEL_COLUMNS)
    known = dict.fromkeys(names)
    chosen = [find_column(column, known, LABEL_COLUMNS) for column in given]
    if len(set(chosen)) < len(chosen):
        raise InputError(
            f"{LABEL_COLUMNS} names a column twice: {quote_names(chosen)}. Name each once."
        )
    return chosen


def is_id_name(name: str) -> bool:
    """Whether a column of this name holds row names: an id, or the index of pandas or R."""
    return name.lower() in ("id", "", "unnamed: 0", "__index_level_0__")
