"""`labellattice compare`."""

from __future__ import annotations

import contextlib
import re
import warnings
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..._support.errors import InputError, warn
from ..._support.wording import quote_names
from ..inputs import Inputs, with_input_options
from ..options import EmptyScore, Json, Plot, Progress, Seed
from ..output import print_json

if TYPE_CHECKING:
    from ..._data.dataset import Dataset


@with_input_options
def compare(
    inputs: Inputs,
    methods: Annotated[
        str | None,
        typer.Option(
            metavar="NAMES",
            help="The methods to compare, joined by commas; see above. By default br, cc and "
            "markov, and also viterbi and decoder if the base gives probabilities. With --text, "
            "br, cc and tuned.",
        ),
    ] = None,
    base: Annotated[
        str,
        typer.Option(
            metavar="NAME", help="The model that each method builds on: logistic, svm or trees."
        ),
    ] = "logistic",
    text: Annotated[
        str | None,
        typer.Option(
            metavar="COLUMN", help="Learn from the words of this column, by TF-IDF in each fold."
        ),
    ] = None,
    folds: Annotated[int, typer.Option(metavar="N", min=2, help="The number of folds.")] = 5,
    scoring: Annotated[
        str,
        typer.Option(
            metavar="NAME",
            help="The measure to rank by: subset_accuracy, jaccard, label_accuracy or f1.",
        ),
    ] = "jaccard",
    empty_score: EmptyScore = 1,
    no_model_limit: Annotated[
        bool,
        typer.Option("--no-model-limit", help="Allow a method to fit more than 5,000 models."),
    ] = False,
    seed: Seed = 0,
    jobs: Annotated[
        int | None,
        typer.Option("--jobs", "-j", metavar="N", help="Run N fits in parallel. 1 by default."),
    ] = None,
    plot: Plot = None,
    progress: Progress = None,
    json: Json = False,
) -> None:
    """Cross-validate classifiers on one or more data sets, rank them and test the differences.

    \b
    The methods:
      br           Binary relevance: a separate model for each label
      cc           Classifier chain: each model also sees all earlier labels
      markov       A chain in which each model sees only the previous label
      viterbi      Models of neighbouring labels, joined by Viterbi's algorithm
      pairwise     A model for each pair of labels; the pairs vote
      powerset     One model, with a class for each combination of labels
      irreducible  A model for each combination that is no overlap of others
      rakel        Models of random subsets of the labels; the subsets vote
      ecc          An ensemble of classifier chains
      decoder      A chain that chooses among the combinations seen in training
      tuned        br, with the rule from scores to labels tuned for --scoring
                   (or for F1, if there is no rule for that measure)
    """
    from ... import classifiers
    from ..presets import presets

    estimators = presets(
        methods, base, scoring, empty_score, text=text is not None, limited=not no_model_limit
    )
    if plot is not None:
        from ..._figures import saving

        saving.check_figure_path(plot)
    with _each_warning_once():
        result = classifiers.compare(
            estimators,
            _data_sets(inputs, text),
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
        saving.save(result.plot(), plot)


def _data_sets(inputs: Inputs, text: str | None) -> dict[str, Any]:
    """The features and the labels of each file, by its name."""
    from ...classifiers._compare import by_name

    reserved = [] if text is None else [text]
    each = [replace(inputs, files=[path]).read_stacked(reserved=reserved) for path in inputs.paths]
    named = by_name(each, "datasets", False, lambda data: data.name)
    return {name: (_features(data, text), data) for name, data in named.items()}


def _features(data: Dataset, text: str | None) -> Any:
    from ..._io.source import prefix_errors_with

    with prefix_errors_with(data._source_name):
        if text is not None:
            texts = ["" if cell is None else str(cell) for cell in data.column(text).to_list()]
            if not any(map(re.compile(r"\w\w").search, texts)):
                raise InputError(
                    f"the column {quote_names([text])} has no word of two or more letters. "
                    "Name a column of text with --text."
                )
            return texts
        if data.X is None or data.X.shape[1] == 0:
            names = data.column_names
            columns = f" Its columns are {quote_names(names)}." if names else ""
            raise InputError(
                "it has labels but no features to learn from. If its rows are text, name their "
                f"column with --text COLUMN.{columns}"
            )
        return data.X


@contextlib.contextmanager
def _each_warning_once() -> Iterator[None]:
    """A base that warns would otherwise do so for every model."""
    with warnings.catch_warnings(record=True) as caught:
        yield
    for message in dict.fromkeys(str(warning.message).partition("\n")[0] for warning in caught):
        warn(message)
