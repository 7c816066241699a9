"""Downloading the public data sets."""

from __future__ import annotations

import email.utils
import hashlib
import os
import sys
import time
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from .._data.dataset import Dataset
from .._io import read
from .._support.atomic import PathLike
from .._support.errors import InputError
from .._support.progress import ProgressBar
from .._support.wording import count_with_noun, nearest_names
from ._catalogue import CATALOGUE, Entry

if TYPE_CHECKING:
    import requests

CACHE_VARIABLE = "LABELLATTICE_CACHE"

_TIMEOUT_SECONDS = 30
_BUSY_STATUSES = (429, 503)
_RETRIES = 3
_LONGEST_WAIT_SECONDS = 30


def fetch(name: str, *, cache: PathLike | None = None, progress: bool | None = None) -> Dataset:
    """Read a public data set, downloading it the first time.

    Each file is checked against its SHA-256. A download prints whom to cite on standard error,
    and the result has that as `citation`. A busy server is asked up to three more times.

    Args:
        name: bibtex, birds, cal500, corel5k, delicious, emotions, enron, flags, foodtruck,
            genbase, imdb, medical, music, scene, tmc2007 or yeast.
        cache: The folder of the files. By default it is the one that the environment variable
            `LABELLATTICE_CACHE` names, or else the user's cache folder, which on Linux is
            `~/.cache/labellattice`.
        progress: Whether to show a bar; by default on a terminal or in a notebook.

    Raises:
        InputError: The name is unknown, or the download failed. The message then says which
            file to put where.

    Examples:
        >>> fetch("emotions")  # doctest: +SKIP
        <Dataset "emotions": 593 rows, 6 labels, 72 features>
    """
    data = read(cached_files(name, cache, progress))
    origin = replace(data._origin, citation=CATALOGUE[name.lower()].credit)
    return data._replace(name=name.lower(), origin=origin)


def cached_files(name: str, cache: PathLike | None, progress: bool | None) -> list[Path]:
    """The data files of a set, downloaded if need be. Its label file lies beside them."""
    entry = CATALOGUE.get(str(name).lower())
    if entry is None:
        raise InputError(f'There is no data set "{name}". {nearest_names(str(name), CATALOGUE)}')
    folder = Path(os.path.expanduser(cache or os.environ.get(CACHE_VARIABLE) or _user_cache()))
    lacking = [file for file, digest in entry.files.items() if _sha256(folder / file) != digest]
    for done, file in enumerate(lacking):
        try:
            _download_with_retries(entry, file, folder, progress)
        except (OSError, ValueError) as error:
            wanted = "".join(f"\n  {entry.address}{each}" for each in lacking[done:])
            raise InputError(
                f"Cannot download {name}: {_cause_and_remedy(error)}, or save these files in the "
                f"folder {folder}:{wanted}"
            ) from None
    if lacking:
        print(f"Downloaded {name} to {folder}. Please cite {entry.credit}.", file=sys.stderr)
    return [folder / file for file in entry.files if not file.endswith(".xml")]


def _user_cache() -> Path:
    import pooch

    return Path(pooch.os_cache("labellattice"))


def _sha256(path: Path) -> str | None:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return None


def _cause_and_remedy(error: Exception) -> str:
    import requests

    if isinstance(error, requests.HTTPError) and error.response is not None:
        wait = _requested_wait(error.response)
        when = f"in {count_with_noun(wait, 'second')}" if wait else "later"
        return f"the server answers {error.response.status_code}. Try again {when}"
    if isinstance(error, requests.exceptions.SSLError):
        # urllib3 wraps the error of the ssl module in two of its own.
        cause = getattr(error.args[0], "reason", error) if error.args else error
        return (
            f"the secure connection (TLS) failed: {cause}. Check the clock, and behind a proxy "
            "set REQUESTS_CA_BUNDLE to the file of its certificate"
        )
    if isinstance(error, requests.RequestException):
        return "there is no connection to the server, or it broke off. Try again when online"
    if isinstance(error, OSError) and error.errno is None:
        return f"{error}. Correct that"
    if isinstance(error, OSError):
        return f"the folder cannot be written ({error.strerror}). Set {CACHE_VARIABLE} to another"
    return "what arrived does not have the right checksum. Try again"


def _requested_wait(response: requests.Response) -> int | None:
    """The seconds that the header Retry-After asks for, as a number or as a date."""
    header = response.headers.get("Retry-After", "").strip()
    try:
        if header.isdecimal():
            return int(header)
        return max(round(email.utils.parsedate_to_datetime(header).timestamp() - time.time()), 0)
    except (ValueError, OverflowError):
        return None


def _download_with_retries(entry: Entry, file: str, folder: Path, progress: bool | None) -> None:
    import requests

    for retry in range(_RETRIES):
        try:
            return _download(entry, file, folder, progress)
        except requests.HTTPError as error:
            if error.response is None or error.response.status_code not in _BUSY_STATUSES:
                raise
            requested = _requested_wait(error.response)
            wait = 2**retry if requested is None else requested
            if wait > _LONGEST_WAIT_SECONDS:
                raise
        print(f"The server is busy. Trying {file} again in {wait} s.", file=sys.stderr)
        time.sleep(wait)
    return _download(entry, file, folder, progress)


class _PoochProgress:
    """A `ProgressBar` with the methods that pooch calls."""

    def __init__(self, bar: ProgressBar) -> None:
        self._bar = bar
        self.total = self._done = 0

    def update(self, n_bytes: int) -> None:
        self._done += n_bytes
        # The total is that of the compressed transfer, which the count may overtake.
        total = self.total if self._done <= self.total else 0
        self._bar(self._done, total, f"{self._done / 1e6:.1f} MB")

    def reset(self) -> None:
        self._done = 0

    def close(self) -> None:
        """The bar is closed by its owner."""


def _download(entry: Entry, file: str, folder: Path, progress: bool | None) -> None:
    import pooch

    logger = pooch.get_logger()
    level = logger.level
    logger.setLevel("WARNING")
    try:
        with ProgressBar(progress, f"Downloading {file}") as bar:
            downloader = pooch.HTTPDownloader(
                progressbar=_PoochProgress(bar), chunk_size=2**16, timeout=_TIMEOUT_SECONDS
            )

            def download(address: str, temporary: str, owner: object) -> None:
                # pooch makes this file private. Made anew, it follows the umask, so that a
                # cache can be shared.
                os.unlink(temporary)
                with open(temporary, "xb") as output:
                    downloader(address, output, owner)

            checksum = f"sha256:{entry.files[file]}"
            pooch.retrieve(entry.address + file, checksum, file, folder, downloader=download)
    finally:
        logger.setLevel(level)
