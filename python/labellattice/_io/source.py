"""From a path to bytes and text."""

from __future__ import annotations

import contextlib
import importlib
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypeVar

from .._support.errors import InputError, LabelLatticeError, TooLargeError
from .options import ENCODING

COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}
"""The module of the standard library for each suffix."""

_SIGNATURES = {"gzip": rb"\x1f\x8b", "bz2": rb"BZh[1-9](1AY&SY|\x17rE8P)", "lzma": rb"\xfd7zXZ\0"}
_ALLOWED_BYTES = 256 * 2**20
_MAX_EXPANSION = 200

_Error = TypeVar("_Error", bound=LabelLatticeError)


@dataclass(frozen=True)
class Source:
    """A file and its content, decompressed."""

    path: Path
    data: bytes

    def text(self, encoding: str | None) -> str:
        """The content as text, without a byte order mark."""
        try:
            text = self.data.decode(encoding or "utf-8")
        except UnicodeDecodeError as error:
            line = self.data.count(b"\n", 0, error.start) + 1
            raise InputError(
                f"line {line}: byte 0x{self.data[error.start]:02x} is not {encoding or 'UTF-8'}. "
                f'Save the file as UTF-8 (in Excel, "CSV UTF-8"), or give {ENCODING}: cp1252 for '
                'most files from Windows, utf-16 for Excel\'s "Unicode Text".'
            ) from None
        except (LookupError, UnicodeError):
            raise InputError(
                f'{ENCODING} is "{encoding}", which cannot decode it. Give one such as cp1252.'
            ) from None
        return text.removeprefix("\ufeff")


class FileName(NamedTuple):
    """The parts of a file's name, such as "yeast", ".arff" and ".gz"."""

    stem: str
    suffix: str
    compression: str


def split_name(path: Path) -> FileName:
    compression = path.suffix if path.suffix.lower() in COMPRESSIONS else ""
    inner = Path(path.name.removesuffix(compression))
    return FileName(inner.stem, inner.suffix, compression)


@contextlib.contextmanager
def prefix_errors_with(path: object) -> Iterator[None]:
    """Put the file's name in front of errors, which start with their place or in lower case."""
    try:
        yield
    except LabelLatticeError as error:
        if error._names_file:
            raise
        located = re.match(r"(line|row) [0-9]", str(error))
        # Users get the public type, and none of the readers' own subclasses.
        kind = InputError if isinstance(error, InputError) else type(error)
        raise named_error(kind, f"{path}{',' if located else ':'} {error}") from None


def named_error(kind: type[_Error], message: str) -> _Error:
    """An error that names its file already."""
    error = kind(message)
    error._names_file = True
    return error


def check_expansion(packed: int, unpacked: int, remedy: str) -> None:
    """Refuse a small file that would fill the memory."""
    if unpacked > max(_ALLOWED_BYTES, _MAX_EXPANSION * packed):
        raise TooLargeError(
            f"it unpacks to over {_ALLOWED_BYTES // 2**20} MiB and over {_MAX_EXPANSION} times "
            f"its size, which is the limit. If the file is sound, {remedy}."
        )


def load(path: Path) -> Source:
    """Read a file. Its first bytes, not its name, tell whether it is compressed."""
    try:
        data = path.read_bytes()
    except FileNotFoundError:
        raise InputError("there is no such file. Check its name and folder.") from None
    except IsADirectoryError:
        raise InputError("this is a folder. Give the files in it.") from None
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"cannot read it ({reason}). Check its name and permissions.") from None
    for module, signature in _SIGNATURES.items():
        if re.match(signature, data):
            data = _decompress(data, module)
    if not data:
        raise InputError("the file is empty. Save or download it again.")
    if data.startswith(b"version https://git-lfs"):
        raise InputError('this is a Git LFS pointer, not the data. Run "git lfs pull".')
    return Source(path, data)


def _decompress(data: bytes, module: str) -> bytes:
    import lzma
    import zlib

    unpacked = io.BytesIO()
    try:
        with importlib.import_module(module).open(io.BytesIO(data)) as stream:
            while chunk := stream.read(2**22):
                unpacked.write(chunk)
                check_expansion(len(data), unpacked.tell(), "decompress it first")
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        raise InputError(
            f"the compressed data is cut short or damaged ({error}). Get the file again."
        ) from None
    return unpacked.getvalue()
