"""A ledger on disk, in the file `count.checkpoint`.

The first line is a whole ledger, and each later one completes a task. So the first lines alone are
always a true state of the count, and whatever follows a damaged line can just be counted again.

Each line is eight hex digits, a space and a JSON object. The digits are the CRC-32 of the objects'
text from the first line to this one. Reading stops at a line that fails it.

The first line has `format`, `version`, a random `run`, `min_support` in rows, `data`, `factors`
(each with `transposed` and `count`), `tasks` (each with its `number`) and `next_number`. A later
line has `task`, the number of a finished task; `found`, which is added to its factor's count; and
`left`, new tasks that are numbered on from `next_number`.

- `data` is the SHA-256 of a line "ROWS LABELS" with its line feed, the row offsets as 64-bit and
  the labels as 32-bit little-endian integers.
- At `min_support` 0 or 1, the factors are those of the direct product, in order of their first
  label, each counted at 0. The result is their product, less an empty bottom at 1. Otherwise, and
  if there are fewer than two, the only factor is the whole context. A factor keeps the order of its
  rows and labels, and `transposed` swaps the two.
- A task has a `factor` and three lists of that factor's label positions. It stands for the concepts
  whose intent has all of `intent`, none of `excluded` and at least one of `branches`, and whose
  extent holds two or more distinct labelsets, ignoring labels rarer than `min_support`. All other
  concepts are in `count` from the start.
- Only in version 2 may a factor be `transposed` at a `min_support` above 1. Labels rarer than that
  are then ignored before the swap, and `min_support` is the least size of an intent after it.
"""

from __future__ import annotations

import contextlib
import json
import os
import time
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO, Any

import numpy as np

from ..._support.atomic import PathLike, atomic_write
from ..._support.errors import InputError, warn
from .ledger import Ledger, Task

FORMAT = "labellattice-checkpoint"
VERSIONS = (1, 2)
"""Version 2 may transpose at a `min_support` above 1. It is written only for such a count."""

_FILE_NAME = "count.checkpoint"
_REWRITE_BYTES = 1 << 24
_SYNC_SECONDS = 5.0
_START_AGAIN = "Give another folder, or delete this one to start again."


def _record_of(task: Task) -> dict[str, object]:
    return {name: np.asarray(value).tolist() for name, value in task._asdict().items()}


def _task_from(record: dict[str, Any]) -> Task:
    labels = (
        np.array(record[name], dtype=np.uint32) for name in ("intent", "excluded", "branches")
    )
    return Task(int(record["factor"]), *labels)


class Checkpoint:
    """The record of one count, which `digest` and `min_support` identify."""

    def __init__(self, folder: PathLike, digest: str, min_support: int) -> None:
        if not isinstance(folder, str | os.PathLike) or not os.fspath(folder):
            raise InputError(f"checkpoint is {folder!r}. Give the path of a folder.")
        self.path = Path(folder).expanduser() / _FILE_NAME
        self._digest, self._min_support = digest, min_support
        self._file: IO[bytes] | None = None
        self._checksum = self._rewrite_at = 0
        self._synced = time.monotonic()

    def load(self) -> Ledger | None:
        """The ledger as it was last recorded, or `None` if this count has not begun."""
        with self._explain_os_errors():
            self.path.parent.mkdir(parents=True, exist_ok=True)
            if not self.path.exists():
                return None
            lines = self.path.read_bytes().splitlines()
        try:
            records = list(_intact_records(lines))
            ledger = self._ledger_from(records[0])
            for record in records[1:]:
                ledger.complete(
                    record["task"], int(record["found"]), map(_task_from, record["left"])
                )
        except InputError:
            raise
        except (LookupError, TypeError, ValueError, OverflowError):
            raise self.damage_error() from None
        if len(lines) > len(records) + 1:
            warn(
                f"{self.path}, line {len(records) + 1} is damaged. "
                "The work recorded from there on is done again."
            )
        return ledger

    def damage_error(self) -> InputError:
        """The error for a file from which nothing can be saved."""
        return InputError(f"{self.path} is damaged, or is no checkpoint. {_START_AGAIN}")

    def _ledger_from(self, head: dict[str, Any]) -> Ledger:
        if head["format"] != FORMAT:
            raise self.damage_error()
        if head["version"] not in VERSIONS:
            raise InputError(
                f"{self.path} has format version {head['version']}, and this release reads "
                f"versions up to {VERSIONS[-1]}. Upgrade labellattice."
            )
        if head["data"] != self._digest:
            raise InputError(f"{self.path} is the checkpoint of other data. {_START_AGAIN}")
        if head["min_support"] != self._min_support:
            raise InputError(
                f"{self.path} is a count at min_support={head['min_support']}, "
                f"not {self._min_support}. {_START_AGAIN}"
            )
        return Ledger(
            transposed=tuple(bool(factor["transposed"]) for factor in head["factors"]),
            counts=[int(factor["count"]) for factor in head["factors"]],
            pending={int(task["number"]): _task_from(task) for task in head["tasks"]},
            next_number=int(head["next_number"]),
        )

    def save(self, ledger: Ledger) -> None:
        """Replace the file by one line that holds the whole ledger."""
        self.close()
        factors = zip(ledger.transposed, ledger.counts, strict=True)
        head: dict[str, object] = {
            "format": FORMAT,
            "version": 2 if self._min_support > 1 and any(ledger.transposed) else 1,
            "data": self._digest,
            "min_support": self._min_support,
            # It starts this run's chain of checksums, which no other run's lines can continue.
            "run": os.urandom(8).hex(),
            "factors": [
                {"transposed": transposed, "count": count} for transposed, count in factors
            ],
            "tasks": [{"number": n, **_record_of(task)} for n, task in ledger.pending.items()],
            "next_number": ledger.next_number,
        }
        self._checksum = 0
        line = self._line(head)
        with atomic_write(self.path) as temporary:
            temporary.write_bytes(line)
        self._rewrite_at = 2 * len(line) + _REWRITE_BYTES
        with self._explain_os_errors():
            self._file = self.path.open("ab")

    def record(self, ledger: Ledger, number: int, found: int, left: Sequence[Task]) -> None:
        """Append the result of a task that `ledger` has just completed."""
        assert self._file is not None
        with self._explain_os_errors():
            record = {"task": number, "found": found, "left": [_record_of(task) for task in left]}
            self._file.write(self._line(record))
            self._file.flush()
            if time.monotonic() > self._synced + _SYNC_SECONDS:
                os.fsync(self._file.fileno())
                self._synced = time.monotonic()
        if self._file.tell() > self._rewrite_at:
            self.save(ledger)

    def close(self) -> None:
        file, self._file = self._file, None
        if file is not None:
            with self._explain_os_errors():
                file.close()

    def _line(self, record: dict[str, object]) -> bytes:
        text = json.dumps(record, separators=(",", ":")).encode()
        self._checksum = zlib.crc32(text, self._checksum)
        return b"%08x %s\n" % (self._checksum, text)

    @contextlib.contextmanager
    def _explain_os_errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise InputError(
                f"Cannot keep a checkpoint in {self.path.parent}: {error.strerror or error}. "
                "Give a folder that is writable and has room."
            ) from error


def _intact_records(lines: list[bytes]) -> Iterator[dict[str, Any]]:
    checksum = 0
    for line in lines:
        stated, _, text = line.partition(b" ")
        checksum = zlib.crc32(text, checksum)
        if not text or stated != b"%08x" % checksum:
            return
        yield json.loads(text)
