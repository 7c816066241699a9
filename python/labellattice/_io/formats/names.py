"""The names of the formats, and the suffixes that stand for them."""

from __future__ import annotations

from pathlib import Path

from ..._data.options import FORMAT
from ..._support.errors import InputError
from ..._support.wording import quote_names
from ..source import split_name

TABLES = ("csv", "tsv", "jsonl", "parquet", "xlsx")
MATRICES = ("npy", "npz")
ONLY_READ = ("coco", "yolo")
WRITTEN = ("arff", "mulan", "libsvm", "xc", "fimi", "spmf", "cxt", "fasttext", *TABLES, *MATRICES)
FORMATS = (*WRITTEN, *ONLY_READ)

_ALIASES = {
    "meka": "arff",
    "svm": "libsvm",
    "svmlight": "libsvm",
    "tab": "tsv",
    "ndjson": "jsonl",
    "json": "jsonl",
    "pq": "parquet",
    "xlsm": "xlsx",
    "yaml": "yolo",
    "yml": "yolo",
}
_ONLY_WRITTEN = {"dat": "fimi", "txt": "xc"}
"""Files of many formats have these suffixes, so on reading the content decides."""


def format_of_suffix(suffix: str) -> str | None:
    name = suffix.lower().removeprefix(".")
    return name if name in FORMATS else _ALIASES.get(name)


def named_format(name: object, option: str = FORMAT) -> str:
    """The format that the user's `format` stands for."""
    known = format_of_suffix(str(name)) or _ONLY_WRITTEN.get(str(name).lower().removeprefix("."))
    if known is None:
        raise InputError(f'{option} is "{name}". Give one of {quote_names(FORMATS, len(FORMATS))}.')
    return known


def format_to_write(path: Path) -> str | None:
    """The format that the name of a new file asks for."""
    suffix = split_name(path).suffix
    return format_of_suffix(suffix) or _ONLY_WRITTEN.get(suffix[1:].lower())
