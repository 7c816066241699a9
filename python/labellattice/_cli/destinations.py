"""Where the commands that write several files put them."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer

from .._support.errors import InputError

if TYPE_CHECKING:
    from .._data.dataset import Dataset

# As text, because a Path drops the closing slash that marks a folder.
Output = Annotated[
    str | None,
    typer.Option(
        "--output",
        "-o",
        metavar="PATH",
        help="A folder, by default the current folder, or a file name. With several parts, "
        "out.csv becomes out-train.csv and so on.",
    ),
]
Force = Annotated[
    bool,
    typer.Option(
        "--force",
        help="Overwrite existing output files. Without it, only a file that you name "
        "exactly is overwritten. An input never is.",
    ),
]


class OutputFile(NamedTuple):
    """A file whose path is checked, and that is still to be written."""

    path: Path
    write: Callable[[], None]
    """It makes the content too, so that only one file is in memory at a time."""
    message: str
    """What to say once all the files are written."""


def check_files(data: Dataset, paths: list[Path], plot: Path | None) -> None:
    """Refuse outputs that would replace an input or one another, and a plot of no known type."""
    from .._io.write_back import check_outputs

    check_outputs(data, [*paths, plot] if plot else paths)
    if plot:
        from .._figures.saving import check_figure_path

        check_figure_path(plot)
        if _real_path(plot) in map(_real_path, paths):
            raise InputError(f"{plot} is named for two outputs. Give --plot another name.")


def _real_path(path: Path) -> str:
    return os.path.realpath(os.path.expanduser(path))


def names_a_file(output: str | None) -> bool:
    """Neither "parts.d/" nor "v1.2" ends in the suffix of a file."""
    if output is None or os.path.isdir(os.path.expanduser(output)):
        return False
    return re.search(r"[^/\\]\.[a-zA-Z]\w*$", output) is not None


def destinations(
    data: Dataset,
    output: str | None,
    endings: list[str],
    plot: Path | None,
    force: bool,
    *,
    suffix: str | None = None,
) -> list[Path]:
    """One checked path for each ending, such as "train", in a folder that it makes if need be.

    `output` is a folder, or a file name, to which the endings are added if there are several.
    In a folder the files end in `suffix`, by default that of the input.
    """
    from .._io.formats.mulan import sidecar_of
    from .._io.source import split_name

    given = Path(os.path.expanduser(output or "."))
    if not names_a_file(output):
        paths = [
            given / f"{data.name}-{ending}{suffix or data._origin.suffix}" for ending in endings
        ]
    elif len(endings) > 1:
        stem, suffix, compression = split_name(given)
        paths = [given.with_name(f"{stem}-{ending}{suffix}{compression}") for ending in endings]
    else:
        paths = [given]
    check_files(data, paths, plot)
    # "birds-train.arff" beside "birds.arff" may well be the published split.
    made_up = [path for path in paths if path != given]
    if not given.is_file():
        made_up += [
            sidecar_of(path) for path in paths if split_name(path).suffix.lower() == ".arff"
        ]
    check_new(made_up, force)
    make_folder(paths[0].parent)
    return paths


def check_new(made_up: list[Path], force: bool) -> None:
    """Refuse to replace, without `force`, a file whose name the user did not give."""
    for path in made_up:
        if path.exists() and not force:
            raise InputError(f"{path} exists. Replace it with --force, or choose another --output.")


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"Cannot make the folder {folder}: {error.strerror}. Choose another --output."
        ) from error
