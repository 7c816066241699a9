"""The files in a folder."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from .._support.errors import InputError, TooLargeError
from .._support.wording import quote_names
from .source import is_side_file, split_name

MAX_DEPTH = 8
MAX_ENTRIES = 2_000_000
MAX_SHARDS = 10_000

_NOT_DATA = re.compile(r"(readme|licen[sc]e|citation|changelog)(\..*)?|_.*|.*\.(md|xml|crc)", re.I)


def files_under(folder: Path) -> list[Path]:
    """All files but hidden ones, in natural order. A folder that links lead to is entered once."""
    files, seen, n_entries = [], set(), 0
    waiting = [(folder, 0)]
    while waiting:
        inner, depth = waiting.pop()
        if (real := os.path.realpath(inner)) in seen:
            continue
        seen.add(real)
        if depth > MAX_DEPTH:
            raise _too_large(f"nests folders over {MAX_DEPTH} deep")
        try:
            with os.scandir(inner) as entries:
                for entry in entries:
                    if (n_entries := n_entries + 1) > MAX_ENTRIES:
                        raise _too_large(f"holds over {MAX_ENTRIES:,} files")
                    if is_side_file(entry.name):
                        continue
                    if entry.is_dir():
                        waiting.append((inner / entry.name, depth + 1))
                    elif entry.is_file():
                        files.append(inner / entry.name)
        except OSError as error:
            raise InputError(
                f"cannot list {inner} ({error.strerror}). Check its permissions."
            ) from None
    return sorted(files, key=_natural_order)


def _too_large(what: str) -> TooLargeError:
    return TooLargeError(f"it {what}, which is the limit. Give the folder that has the data.")


def _natural_order(path: Path) -> str:
    """With "part-2" before "part-10"."""
    return re.sub("[0-9]+", lambda number: number[0].zfill(20), str(path))


def shards_among(files: Sequence[Path]) -> list[Path]:
    """The data files of a folder. They must be of one kind, so that no stray file becomes rows."""
    shards = [path for path in files if not _NOT_DATA.fullmatch(path.name)]
    if not shards:
        raise InputError("this folder has no data files. Give a file, or a folder of shards.")
    if any(path.name == "state.json" for path in shards):
        raise InputError(
            "this folder was saved by Hugging Face's datasets. Give read the result of "
            "datasets.load_from_disk, or save that with to_parquet."
        )
    suffixes = Counter(split_name(path).suffix.lower() for path in shards)
    if len(suffixes) > 1:
        kinds = quote_names(f"*{suffix}" for suffix, _ in suffixes.most_common())
        raise InputError(
            f"this folder has files of several kinds ({kinds}), so they are not the shards of one "
            "data set. Give the files that you mean."
        )
    if len(shards) > MAX_SHARDS:
        raise TooLargeError(
            f"it holds {len(shards):,} files, and the limit is {MAX_SHARDS:,} shards. Join some."
        )
    return shards
