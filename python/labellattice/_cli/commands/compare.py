"""`labellattice compare`."""

from __future__ import annotations

import contextlib
import warnings
from collections.abc import Iterator
from typing import Annotated

import typer

from ..._support.errors import TooLargeError, warn
from ..inputs import Inputs, with_input_options
from ..options import Json, Plot, Progress, Seed
from ..output import print_json


@with_input_options
def compare(
    inputs: Inputs,
    methods: Annotated[
        str | None,
        typer.Option(
            metavar="NAMES",
            help="Joined by commas: br, cc, markov, viterbi, pairwise, powerset, irreducible, "
            "rakel, ecc, decoder. By default br, cc and markov, and viterbi and decoder if the "
            "base has probabilities.",
        ),
    ] = None,
    base: Annotated[
        str, typer.Option(metavar="NAME", help="The base classifier: logistic, svm or trees.")
    ] = "logistic",
    folds: Annotated[int, typer.Option(metavar="N", min=2, help="The number of folds.")] = 5,
    scoring: Annotated[
        str,
        typer.Option(
            metavar="NAME", help="What ranks: subset_accuracy, jaccard, label_accuracy or f1."
        ),
    ] = "jaccard",
    empty_score: Annotated[
        int, typer.Option(metavar="0|1", min=0, max=1, help="The Jaccard and F1 of two empty sets.")
    ] = 1,
    no_model_limit: Annotated[
        bool, typer.Option("--no-model-limit", help="Go on when a method fits thousands of models.")
    ] = False,
    seed: Seed = 0,
    jobs: Annotated[
        int | None, typer.Option("--jobs", "-j", metavar="N", help="Fits at once. 1 by default.")
    ] = None,
    plot: Plot = None,
    progress: Progress = None,
    json: Json = False,
) -> None:
    """Cross-validate classifiers on one or more data sets, rank them and test the differences."""
    from ... import classifiers
    from ..presets import presets

    estimators = presets(methods, base, limited=not no_model_limit)
    if plot is not None:
        from ..._figures import style

        style.check_figure_path(plot)
    with _adapt_messages():
        result = classifiers.compare(
            estimators,
            inputs.read_each(),
            cv=folds,
            scoring=scoring,
            empty_score=empty_score,
            n_jobs=jobs,
            random_state=seed,
            progress=progress,
        )
    if json:
        fields = ("scoring", "empty_score", "alpha", "scores", "folds", "ranks", "nemenyi")
        print_json(
            {field: getattr(result, field) for field in (*fields, "critical_difference")}
            | {"friedman": result.friedman._asdict()}
        )
    else:
        print(result)
    if plot is not None:
        style.save(result.plot(), plot)


@contextlib.contextmanager
def _adapt_messages() -> Iterator[None]:
    """Name the option that lifts the limit, and give each warning once, not once per model."""
    try:
        with warnings.catch_warnings(record=True) as caught:
            yield
    except TooLargeError as error:
        raise TooLargeError(str(error).replace("max_models=None", "--no-model-limit")) from None
    for message in dict.fromkeys(str(warning.message).partition("\n")[0] for warning in caught):
        warn(message)
