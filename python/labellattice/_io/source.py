"""From a path to bytes and text."""

from __future__ import annotations

import contextlib
import importlib
import io
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from .._data.options import ENCODING
from .._support.errors import InputError, LabelLatticeError, TooLargeError, named_error
from .._support.wording import quote_names

COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma", ".zip": "zipfile"}
"""The module of the standard library for each suffix."""
ZIP_SIGNATURE = b"PK\x03\x04"
STANDARD_INPUT = Path("<stdin>")

_SIGNATURES = {"gzip": rb"\x1f\x8b", "bz2": rb"BZh[1-9](1AY&SY|\x17rE8P)", "lzma": rb"\xfd7zXZ\0"}
_ALLOWED_BYTES = 256 * 2**20
_MAX_EXPANSION = 200


class FileName(NamedTuple):
    """The parts of a file's name, such as "yeast", ".arff" and ".gz"."""

    stem: str
    suffix: str
    compression: str


@dataclass(frozen=True)
class Source:
    """A file and its content, decompressed."""

    path: Path
    data: bytes
    member: str | None = None
    """The name that the content has in a zip archive."""

    @cached_property
    def name(self) -> FileName:
        if self.path is STANDARD_INPUT:
            return FileName("stdin", "", "")
        if self.member is None:
            return split_name(self.path)
        return split_name(Path(PurePosixPath(self.member).name))._replace(compression=".zip")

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


def split_name(path: Path) -> FileName:
    compression = path.suffix if path.suffix.lower() in COMPRESSIONS else ""
    inner = Path(path.name.removesuffix(compression))
    return FileName(inner.stem, inner.suffix, compression)


def has_suffix(path: Path, suffix: str) -> bool:
    """Whether the path ends as in ".csv.gz", compression aside."""
    return split_name(path).suffix.lower() == split_name(Path(f"file{suffix}")).suffix.lower()


@contextlib.contextmanager
def prefix_errors_with(path: object) -> Iterator[None]:
    """Put the file's name in front of errors, which start with their place or in lower case."""
    try:
        yield
    except LabelLatticeError as error:
        if error._names_file:
            raise
        # Users get the public type, and none of the readers' own subclasses.
        kind = InputError if isinstance(error, InputError) else type(error)
        raise named_error(kind, f"{path}: {error}") from None


def check_expansion(packed: int, unpacked: int, remedy: str) -> None:
    """Refuse a small file that would fill the memory."""
    if unpacked > max(_ALLOWED_BYTES, _MAX_EXPANSION * packed):
        raise TooLargeError(
            f"it unpacks to over {_ALLOWED_BYTES // 2**20} MiB and over {_MAX_EXPANSION} times "
            f"its size, which is the limit. If the file is sound, {remedy}."
        )


def load(path: Path) -> Source:
    """Read a file. Its first bytes, not its name, tell whether it is compressed."""
    data, member = read_bytes(path), None
    packed = len(data)
    if data.startswith(ZIP_SIGNATURE) and path.suffix.lower() not in (".xlsx", ".xlsm", ".npz"):
        data, member = _unzip(data)
    for module, signature in _SIGNATURES.items():
        if re.match(signature, data):
            data = _decompress(data, module, packed)
    if not data:
        raise InputError("the file is empty. Save or download it again.")
    if data.startswith(b"version https://git-lfs"):
        raise InputError('this is a Git LFS pointer, not the data. Run "git lfs pull".')
    return Source(path, data, member)


def read_bytes(path: Path) -> bytes:
    try:
        if path is not STANDARD_INPUT:
            return path.read_bytes()
        if sys.stdin is None or sys.stdin.isatty():
            raise InputError("nothing is piped in. Give a file, or pipe one into the command.")
        return (
            sys.stdin.buffer.read() if hasattr(sys.stdin, "buffer") else sys.stdin.read().encode()
        )
    except FileNotFoundError:
        raise InputError("there is no such file. Check its name and folder.") from None
    except InputError:
        raise
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"cannot read it ({reason}). Check its name and permissions.") from None


def is_side_file(name: str) -> bool:
    """Whether a system or a tool left this file or folder, as macOS and Spark do."""
    return name.startswith((".", "__MACOSX", "_SUCCESS", "_temporary")) or name == "Thumbs.db"


@contextlib.contextmanager
def reporting_damage() -> Iterator[None]:
    """Turn the many ways in which unpacking can fail into one error."""
    import lzma
    import zipfile
    import zlib

    try:
        yield
    except LabelLatticeError:
        raise
    except (OSError, EOFError, ValueError, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as error:
        raise InputError(
            f"the compressed data is cut short or damaged ({error}). Get the file again."
        ) from None
    except RuntimeError as error:  # A password, or a method that Python lacks.
        raise InputError(f"it cannot be unpacked here ({error!s:.100}). Unpack it first.") from None


def _unzip(data: bytes) -> tuple[bytes, str | None]:
    """The one file of an archive, and its name. A workbook or NumPy's archive stays whole."""
    import zipfile

    with reporting_damage(), zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = [
            member
            for member in archive.infolist()
            if not (member.is_dir() or any(map(is_side_file, PurePosixPath(member.filename).parts)))
        ]
        names = [member.filename for member in members]
        are_arrays = len(names) > 1 and all(name.endswith(".npy") for name in names)
        if are_arrays or {"xl/workbook.xml", "mimetype"} & set(names):
            return data, None
        if len(members) != 1:
            raise InputError(
                f"this zip archive holds {len(names):,} files ({quote_names(names, 5)}), and only "
                "an archive of one is read. Unpack it, and give the file or the folder."
            )
        check_expansion(len(data), members[0].file_size, "unpack it first")
        return archive.read(members[0]), names[0]


def _decompress(data: bytes, module: str, packed: int) -> bytes:
    unpacked = io.BytesIO()
    with reporting_damage(), importlib.import_module(module).open(io.BytesIO(data)) as stream:
        while chunk := stream.read(2**22):
            unpacked.write(chunk)
            check_expansion(packed, unpacked.tell(), "decompress it first")
    return unpacked.getvalue()


def compressed(content: bytes, path: Path) -> bytes:
    """The content, compressed as the path's suffix says."""
    module = COMPRESSIONS.get(path.suffix.lower())
    if module != "zipfile":
        return importlib.import_module(module).compress(content) if module else content
    import zipfile

    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(path.stem, content)
    return packed.getvalue()
