"""`labellattice count`."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..._support.errors import InputError
from ..inputs import Inputs, with_input_options
from ..options import Jobs, Json, MinSupport, Progress, Seed, parse_min_support
from ..output import print_json, tell

if TYPE_CHECKING:
    from concurrent.futures import Executor

_CONNECT_SECONDS = 10


@with_input_options
def count(
    inputs: Inputs,
    min_support: MinSupport = "0",
    jobs: Jobs = None,
    estimate: Annotated[
        bool, typer.Option("--estimate", help="Estimate the count, with a 95% interval.")
    ] = False,
    seed: Seed = 0,
    checkpoint: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Record progress here, and go on from it."),
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Count on this Dask cluster.")
    ] = None,
    progress: Progress = None,
    json: Json = False,
) -> None:
    """Count the concepts: the sets of labels that are exactly what some rows have in common.

    Several files are stacked into one data set.
    """
    from ..._counting import count_concepts, estimate_concepts
    from ..._support.options import resolve_min_support

    if estimate and (checkpoint is not None or scheduler is not None):
        raise InputError(
            "--estimate runs here and at once. Leave out --checkpoint and --scheduler."
        )
    share = parse_min_support(min_support)
    data = inputs.read_stacked().context
    result: dict[str, object] = {"is_exact": True}
    if estimate:
        guess = estimate_concepts(data, min_support=share, n_jobs=jobs, random_state=seed)
        concepts = guess.value
        result = {"is_exact": guess.is_exact, "low": guess.low, "high": guess.high}
        result["is_lower_bound"] = guess.is_lower_bound
        if not json:
            tell(str(guess))
    else:
        with _cluster(scheduler) as executor:
            concepts = count_concepts(
                data,
                min_support=share,
                n_jobs=jobs,
                progress=progress,
                executor=executor,
                checkpoint=checkpoint,
            )

    # The count of a product can have more digits than Python prints by default.
    sys.set_int_max_str_digits(0)
    if json:
        shape = {"n_rows": data.n_rows, "n_labels": data.n_labels}
        rows = share if isinstance(share, int) else resolve_min_support(share, data.n_rows)
        print_json({**shape, "min_support": rows, "concepts": concepts, **result})
    else:
        print(concepts)


@contextlib.contextmanager
def _cluster(address: str | None) -> Iterator[Executor | None]:
    if address is None:
        yield None
        return
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            '--scheduler needs Dask. In the project\'s folder, run: pip install ".[dask]"'
        ) from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"Cannot reach a Dask scheduler at {address}: {error}. "
            "Start one with `dask scheduler`, and give the address that it prints."
        ) from None
    with client:
        if not client.nthreads():
            tell(f"The cluster has no workers yet. Waiting for `dask worker {address}`.")
        yield client.get_executor()
