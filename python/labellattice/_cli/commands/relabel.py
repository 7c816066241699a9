"""`labellattice relabel`."""

from __future__ import annotations

from typing import Annotated

import typer

from ..._support.wording import count_with_noun
from ..destinations import Force, Output, destinations
from ..inputs import Inputs, with_input_options
from ..options import Json, Plot, Seed
from ..output import print_json, tell


@with_input_options
def relabel(
    inputs: Inputs,
    threshold: Annotated[
        int, typer.Option(metavar="N", help="A labelset with at most N rows is rare.")
    ] = 1,
    weights: Annotated[
        str,
        typer.Option(
            metavar="NAME", help="How to draw among equally near labelsets: uniform or frequency."
        ),
    ] = "uniform",
    output: Output = None,
    force: Force = False,
    seed: Seed = 0,
    plot: Plot = None,
    json: Json = False,
) -> None:
    """Replace rare combinations of labels (labelsets), and write the result to a new file.

    Each row with a rare labelset gets the frequent labelset that differs in the fewest labels.
    Relabel only training data: relabelled test rows flatter a model.
    """
    from ..._data.context import as_nonempty_context
    from ..._io.write_back import write_like
    from ..._support.atomic import all_or_none
    from ...model_selection import _relabel
    from ...model_selection._rows import with_labels_of

    data = inputs.read_stacked()
    context = as_nonempty_context(data)
    donors, report = _relabel.relabel(context, threshold, weights, seed)
    (path,) = destinations(data, output, ["relabelled"], plot, force)
    with all_or_none():
        if plot:
            from ..._figures.saving import save

            save(report.plot(), plot)
        write_like(data, path, labels=with_labels_of(context, donors))
    tell(f"Wrote {count_with_noun(len(data), 'row')} to {path}.")
    _relabel.warn_of_lost_labels(report)
    if json:
        print_json({"file": str(path), "seed": seed, **report._plain()})
    else:
        print(report)
