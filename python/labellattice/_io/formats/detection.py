"""Telling which format a file has."""

from __future__ import annotations

import re
from itertools import islice

from ..._data.options import Options
from ..source import ZIP_SIGNATURE, Source
from .foreign import check_is_not_binary, check_is_not_foreign
from .names import format_of_suffix

_HEAD = 2**16
_BIT = re.compile(r"[01](\.0*(e\+00)?)?")
_FASTTEXT_LABEL = re.compile(r"(^|\s)__label__\S")
_CELL_GAP = re.compile(r"[,\s]+")
_ALIGNED_ROW = re.compile(r"\S+(\s+-?[0-9.]+)+")


def format_of(source: Source, options: Options) -> str:
    """The format of a file, from its first bytes, its suffix, or else its first lines."""
    suffix, data = source.name.suffix.lower(), source.data
    known = format_of_suffix(suffix)
    if data.startswith(b"PAR1") and data.endswith(b"PAR1"):
        return "parquet"
    if data.startswith(b"\x93NUMPY"):
        return "npy"
    if data.startswith(ZIP_SIGNATURE):
        if known in ("xlsx", "npz"):
            return known
        if b"xl/workbook.xml" in data or b".npy" in data[:300]:
            return "npz" if b".npy" in data[:300] else "xlsx"
    check_is_not_foreign(source)
    if known not in ("parquet", "xlsx") and not (options.encoding or options.delimiter):
        check_is_not_binary(source)
    if known and known in ("csv", "tsv"):
        is_fasttext = not _has_table_options(options) and _starts_with_labels(
            _head(source, options)
        )
        return "fasttext" if is_fasttext else known
    kind = known or _format_from_lines(
        _head(source, options), "fimi" if suffix == ".dat" else "csv"
    )
    if not known and kind in ("fimi", "libsvm") and _has_table_options(options):
        return kind if kind == "fimi" and options == Options(form="baskets") else "csv"
    return "coco" if kind == "jsonl" and is_coco(data) else kind


def _head(source: Source, options: Options) -> list[str]:
    """The first lines."""
    head = (
        source.text(options.encoding)
        if options.encoding
        else source.data[:_HEAD].decode("utf-8", "ignore")
    )
    lines = head[:_HEAD].removeprefix("\ufeff").splitlines()
    return lines[:-1] if len(source.data) > _HEAD and len(lines) > 1 else lines


def _has_table_options(options: Options) -> bool:
    return bool(options.delimiter or options.form or options.header is not None)


def _starts_with_labels(lines: list[str]) -> bool:
    return all(re.match(r"__label__[^\s,]+\s|$", line) for line in lines[:20]) and any(lines[:20])


def is_coco(data: bytes) -> bool:
    """Whether it is one object with COCO's keys. It is too large to parse just for a look."""
    head = data[: 2**20].removeprefix(b"\xef\xbb\xbf")
    if not re.match(rb"\s*\{", head) or re.search(rb"\}\s*\n\s*\{", head):
        return False
    has_lists = all(re.search(rb'"%b"\s*:\s*\[' % key, data) for key in (b"images", b"categories"))
    return has_lists and (b'"category_id"' in data or b'"file_name"' in data)


def _format_from_lines(all_lines: list[str], default: str) -> str:
    filled = (line for line in map(str.strip, all_lines) if line[:1] not in ("", "%", "#"))
    lines = list(islice(filled, 100))
    if not lines:
        return default
    if lines[0].lower().startswith(("@relation", "@attribute")):
        return "arff"
    if lines[0].upper().startswith(("@CONVERTED_FROM", "@ITEM=")):
        return "spmf"
    if lines[0] == "B":
        return "cxt"
    if re.match(r'\{|\[\s*(\{|\[|"|$)', lines[0]):
        return "jsonl"
    labelled = [line for line in lines if "__label__" in line and _FASTTEXT_LABEL.search(line)]
    if 2 * len(labelled) >= len(lines):
        return "fasttext"
    lines = [line for line in lines if not line.startswith("@")] or lines
    if all("::" in line for line in lines[:5]) or _is_aligned_below_a_count(lines):
        return "csv"
    return _format_of_numbers(lines, default)


def _is_aligned_below_a_count(lines: list[str]) -> bool:
    has_header = len(lines) > 2 and lines[0].isdecimal() and re.search("[A-Za-z]", lines[1])
    return bool(has_header) and all(map(_ALIGNED_ROW.fullmatch, lines[2:]))


def _format_of_numbers(lines: list[str], default: str) -> str:
    first = _CELL_GAP.split(lines[0])
    integers = re.fullmatch(r"[-0-9\s]*", " ".join(lines))
    # "rows 0 labels" above lines of one label each is the Extreme Classification header of data
    # without features, though it would parse as FIMI too.
    is_sized = integers and len(first) == 3 and first[1] == "0" and default != "fimi"
    if is_sized and not any(map(_CELL_GAP.search, lines[1:])):
        return "xc"
    rows = map(_CELL_GAP.split, lines)
    if len(first) > 2 and all(len(r) == len(first) and all(map(_BIT.fullmatch, r)) for r in rows):
        return "csv"
    if integers:
        return "fimi"
    # One line with features is enough, so that the libsvm reader gets to report a broken one.
    top = [" ".join(line.partition("#")[0].split()) for line in lines[:5]]
    has_sizes = re.fullmatch("[0-9]+ [0-9]+ [0-9]+", top[0]) and default != "fimi"
    has_features = any(re.match("([0-9]+(, ?[0-9]+)* )?[0-9]+:[-0-9.e]+( |$)", row) for row in top)
    only_labels = all(re.fullmatch("[-0-9][-0-9, ]*", row) for row in top)
    return "libsvm" if has_sizes or has_features or only_labels else default
