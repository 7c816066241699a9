"""The names of the formats, and how to tell which one a file has."""

from __future__ import annotations

import re
from pathlib import Path

from ..._support.errors import InputError
from ..._support.wording import quote_names
from ..options import FORMAT
from ..source import Source, split_name

TABLES = ("csv", "tsv", "jsonl", "parquet", "xlsx")
FORMATS = ("arff", "mulan", "libsvm", "xc", "fimi", "cxt", *TABLES)

_ALIASES = {
    "meka": "arff",
    "svm": "libsvm",
    "svmlight": "libsvm",
    "tab": "tsv",
    "ndjson": "jsonl",
    "json": "jsonl",
    "pq": "parquet",
    "xlsm": "xlsx",
}
_ONLY_WRITTEN = {"dat": "fimi", "txt": "xc"}
"""Files of many formats have these suffixes, so on reading the content decides."""

_BIT = re.compile(r"[01](\.0*(e\+00)?)?")


def _format_named(name: str) -> str | None:
    name = name.lower().removeprefix(".")
    return name if name in FORMATS else _ALIASES.get(name)


def named_format(name: object) -> str:
    """The format that the user's `format` stands for."""
    known = _format_named(str(name)) or _ONLY_WRITTEN.get(str(name).lower().removeprefix("."))
    if known is None:
        raise InputError(f'{FORMAT} is "{name}". Give one of {quote_names(FORMATS, len(FORMATS))}.')
    return known


def format_to_write(path: Path) -> str | None:
    """The format that the name of a new file asks for."""
    suffix = split_name(path).suffix
    return _format_named(suffix) or _ONLY_WRITTEN.get(suffix[1:].lower())


def format_of(source: Source, encoding: str | None) -> str:
    """The format of a file, from its suffix or else its first lines."""
    suffix = split_name(source.path).suffix.lower()
    if source.data.startswith(b"PAR1") and source.data.endswith(b"PAR1"):
        return "parquet"
    if source.data.startswith(b"PK\x03\x04"):
        if b"xl/workbook.xml" in source.data or _format_named(suffix) == "xlsx":
            return "xlsx"
        raise InputError("this is a zip archive. Unpack it, or save the sheet as xlsx or CSV.")
    if source.data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("this is an old or encrypted workbook. Save it as plain xlsx or CSV.")
    if suffix == ".xml":
        raise InputError("a Mulan XML file holds only label names. Give the ARFF file beside it.")
    if known := _format_named(suffix):
        return known
    head = source.text(encoding) if encoding else source.data[: 2**16].decode("utf-8", "ignore")
    lines = head[: 2**16].removeprefix("\ufeff").splitlines()
    return _format_from_lines(lines, source, "fimi" if suffix == ".dat" else "csv")


def _format_from_lines(lines: list[str], source: Source, default: str) -> str:
    whole = lines[:-1] if len(source.data) > 2**16 and len(lines) > 1 else lines
    lines = [line.strip() for line in whole if line.strip()[:1] not in ("", "%", "#")][:100]
    if not lines:
        return default
    if lines[0].lower().startswith(("@relation", "@attribute")):
        return "arff"
    if lines[0] == "B":
        return "cxt"
    if re.match(r'\{|\[\s*(\{|\[|"|$)', lines[0]):
        return "jsonl"
    rows = [re.split(r"[,\s]+", line) for line in lines]
    integers = all(re.fullmatch(r"[-0-9\s]*", line) for line in lines)
    # "rows 0 labels" above lines of one label each is the Extreme Classification header of data
    # without features, though it would parse as FIMI too.
    sized = integers and len(rows[0]) == 3 and all(len(row) == 1 for row in rows[1:])
    if sized and rows[0][1] == "0" and default != "fimi":
        return "xc"
    is_matrix = all(len(row) == len(rows[0]) and all(map(_BIT.fullmatch, row)) for row in rows)
    if is_matrix and len(rows[0]) > 2:
        return "csv"
    if integers:
        return "fimi"
    # One line with features is enough, so that the libsvm reader gets to report a broken one.
    top = [" ".join(line.partition("#")[0].split()) for line in lines[:5]]
    has_sizes = re.fullmatch("[0-9]+ [0-9]+ [0-9]+", top[0]) and default != "fimi"
    has_features = any(re.match("([0-9]+(, ?[0-9]+)* )?[0-9]+:[-0-9.e]+( |$)", row) for row in top)
    only_labels = all(re.fullmatch("[-0-9][-0-9, ]*", row) for row in top)
    return "libsvm" if has_sizes or has_features or only_labels else default
