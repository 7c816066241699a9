"""The `labellattice` command."""

from __future__ import annotations

import atexit
import functools
import gc
import importlib
import sys
import warnings
from collections.abc import Sequence
from typing import Annotated

import typer

from .._core import __version__
from .._support.errors import LabelLatticeError, LabelLatticeWarning
from .flags import with_flags
from .output import checked_output, tell, use_utf8

# Each command's line in the help, in the order in which a new user needs them.
_COMMANDS = {
    "report": "Explain the data, and what to fix, on one HTML page.",
    "count": "Count the concepts (closed sets of labels).",
    "describe": "Measure the variety and imbalance of the labels.",
    "smet": "Show how balanced and how redundant each label is.",
    "lattice": "Show which labels imply others, and draw the concepts.",
    "concepts": "List all the concepts, or the best few.",
    "rules": "Find association rules, and the rows that break them.",
    "issues": "List the rows whose labels look wrong.",
    "split": "Split the rows into balanced parts or folds.",
    "audit": "Check a split for leaks, drift and missing labels.",
    "relabel": "Replace rare combinations of labels with frequent ones.",
    "compare": "Cross-validate classifiers and rank them.",
    "evaluate": "Turn a model's scores into labels, and measure them.",
    "convert": "Write the data in another format.",
    "demo": "Try labellattice on generated data.",
}


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"labellattice {__version__}")
        raise typer.Exit


def _overview(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Work with data that has several labels per row.

    Count its concepts, check its labels, split it fairly, and get more from a model. A concept is
    a set of labels that is exactly what some rows have in common. Start with: labellattice report
    FILE.
    """


def _application(first_argument: str | None) -> typer.Typer:
    app = typer.Typer(
        callback=_overview,
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    # Typer takes longer to set up all commands than most counts take to run.
    for name in [first_argument] if first_argument in _COMMANDS else _COMMANDS:
        module = importlib.import_module(f".commands.{name}", __name__)
        app.command(short_help=_COMMANDS[name])(getattr(module, name))
    return app


@functools.cache
def _flags_of(name: str | None) -> set[str]:
    group = typer.main.get_group(_application(name))
    parameters = group.commands[name].params if name in _COMMANDS else []
    return {flag for parameter in parameters for flag in parameter.opts}


def _collect_garbage_rarely() -> None:
    """A short command mostly imports, and the collector would scan all that again and again."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)  # Skips the last scan, at exit.


def main(arguments: Sequence[str] | None = None) -> None:
    """Run the command and exit. Bad input gives one message and exit status 2."""
    if arguments is None:  # The process is ours, and not that of a caller.
        arguments = sys.argv[1:]
        _collect_garbage_rarely()
        use_utf8()
    name = next(iter(arguments), None)

    def complain(kind: str, message: object) -> None:
        tell(f"{kind}: {with_flags(str(message), _flags_of(name))}")

    with warnings.catch_warnings():
        warnings.simplefilter("default", LabelLatticeWarning)
        warnings.showwarning = lambda message, *_, **__: complain("Warning", message)
        try:
            with checked_output():
                _application(name)(arguments, prog_name="labellattice")
        except LabelLatticeError as error:
            complain("Error", error)
            sys.exit(2)
