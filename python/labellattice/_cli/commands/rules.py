"""`labellattice rules`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..._support.display import Page
from ..._support.errors import InputError
from ..._support.wording import count_with_noun
from ..inputs import Inputs, with_input_options
from ..options import Jobs, Json, Progress, parse_min_support
from ..output import print_json, tell
from ..table_output import TableOutput, TablePath

if TYPE_CHECKING:
    import polars as pl

_PRINTED_LABELS = 6


@with_input_options
def rules(
    inputs: Inputs,
    min_support: Annotated[
        str | None,
        typer.Option(
            metavar="N",
            help="Only rules on at least N rows, or on a share such as 5%. By default 10, and 0 "
            "with --basis.",
        ),
    ] = None,
    min_confidence: Annotated[
        float | None,
        typer.Option(metavar="P", help="How often a rule must hold, from 0 to 1. 0.9 by default."),
    ] = None,
    max_premise: Annotated[
        int | None,
        typer.Option(metavar="N", help="The most labels on a rule's left side. 3 by default."),
    ] = None,
    conclusion: Annotated[
        list[str] | None,
        typer.Option(metavar="LABEL", help="Only rules that predict this label. Repeatable."),
    ] = None,
    exceptions: Annotated[
        bool, typer.Option("--exceptions", help="List the rows that break the rules.")
    ] = False,
    basis: Annotated[
        bool,
        typer.Option("--basis", help="List the fewest exact rules from which all others follow."),
    ] = False,
    max_rules: Annotated[
        int, typer.Option(metavar="N", help="Fail past this many rules.")
    ] = 1_000_000,
    output: TablePath = None,
    jobs: Jobs = None,
    progress: Progress = None,
    json: Json = False,
) -> None:
    """Find the labels that mostly or always come with others, and the rows where they do not."""
    from ..._rules import association_rules, canonical_basis
    from ..._rules.exceptions import exceptions_table

    options: dict[str, Any] = {
        "min_confidence": min_confidence,
        "max_premise": max_premise,
        "conclusions": conclusion or None,
    }
    options = {name: value for name, value in options.items() if value is not None}
    if basis and (options or exceptions):
        raise InputError(
            "--basis lists exact rules of any size for all labels. Drop either it or "
            "--min-confidence, --max-premise, --conclusion and --exceptions."
        )
    if min_support is not None:
        options["min_support"] = parse_min_support(min_support)
    options |= {"max_rules": max_rules, "n_jobs": jobs, "progress": progress}
    data = inputs.read_stacked()
    file = TableOutput(output, data) if output else None

    noun = "exception" if exceptions else "rule"
    if basis:
        table = canonical_basis(data, **options)
        page = _basis_page(table, data.name)
    elif exceptions:
        table = exceptions_table(found := association_rules(data, **options), progress)
        facts = {"rules": len(found), "exceptions": table.height, "rows": table["row"].n_unique()}
        shown = {"Rows, counted from 0, that lack a conclusion": table} if table.height else {}
        page = Page(f"Exceptions in {data.name}", facts, tables=shown)
    else:
        found = association_rules(data, **options)
        table, page = found.table, found._page()

    if file:
        file.write(table)
        tell(f"Wrote {count_with_noun(table.height, noun)} to {output}.")
    if json:
        print_json({"n_rows": len(data), f"{noun}s": table})
    elif not output:
        print(page.text())


def _basis_page(table: pl.DataFrame, name: str) -> Page:
    import polars as pl

    never = pl.col("support") == 0
    facts = {"rules": table.height, "with a premise on no row": table.filter(never).height}
    # One long list would widen every line.
    shown = table.with_columns(
        premise=_shorten(pl.col("premise")),
        conclusion=pl.when(never)
        .then(pl.lit(["every other label"]))
        .otherwise(_shorten(pl.col("conclusion"))),
    )
    tables = {"Best supported first": shown} if table.height else {}
    return Page(f"Canonical basis of {name}", facts, tables=tables)


def _shorten(labels: pl.Expr) -> pl.Expr:
    import polars as pl

    first = labels.list.head(_PRINTED_LABELS).cast(pl.List(pl.String))
    n_more = labels.list.len().cast(pl.Int64) - _PRINTED_LABELS
    with_rest = pl.concat_list(first, pl.format("and {} more", n_more))
    return pl.when(n_more > 0).then(with_rest).otherwise(first)
