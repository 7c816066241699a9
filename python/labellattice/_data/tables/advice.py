"""Reading a table with errors and warnings whose advice has been tried on it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from itertools import islice

from ..._support.errors import InputError, LabelLatticeError, named_error, warn
from ..._support.wording import quote_names
from ..options import Options, option_name
from .choice import read_table
from .doubts import check_last_row, doubts_about
from .plan import CORRECT_IT, Found, Plan, Proposal, UnclearError
from .table import Table

_MAX_STEPS = 3
"""One option may only lead to the need for another, as `label_columns` to `missing`."""
_MAX_COMPLETIONS = 4


def find_labels(table: Table, options: Options, how_to_give: str = "") -> tuple[Plan, Found]:
    """`read_table` for users. `how_to_give` follows any advice to give an option."""
    try:
        check_last_row(table, options)
        plan, found = read_table(table, options)
    except UnclearError as error:
        advice = _advice(table, options, error.proposals)
        give = "Correct it, or give" if error.otherwise == CORRECT_IT else "Give"
        remedy = f"{give} {advice}.{how_to_give}" if advice else error.otherwise
        raise named_error(InputError, f"{table.place(error.row)}: {error}. {remedy}") from None
    for reason, proposals, row in (*found.doubts, *doubts_about(table, plan, found, options)):
        advice = _advice(table, options, proposals)
        remedy = f" Give {advice}.{how_to_give}" if advice else ""
        warn(f"{table.place(row)}: {reason}.{remedy}")
    return plan, found


def _advice(table: Table, options: Options, proposals: Iterable[Proposal]) -> str:
    working = (each for proposal in proposals for each in _completions(table, options, proposal))
    return "; or ".join(dict.fromkeys(_in_words(table, each) for each in working))


def _completions(
    table: Table, options: Options, proposal: Proposal, step: int = 1
) -> list[Proposal]:
    """The proposal if it reads the table, or else the ways to make it do so with more options."""
    try:
        read_table(table, replace(options, **proposal.options))
    except UnclearError as error:
        longer = (
            Proposal({**proposal.options, **further.options}, further.purpose or proposal.purpose)
            for further in (error.proposals if step < _MAX_STEPS else ())
            if further.options.keys().isdisjoint(proposal.options)
        )
        working = (each for both in longer for each in _completions(table, options, both, step + 1))
        return list(islice(working, _MAX_COMPLETIONS))
    except LabelLatticeError:
        return []
    return [proposal]


def _in_words(table: Table, proposal: Proposal) -> str:
    options = (
        f"{option_name(name)} {_value(table, name, v)}" for name, v in proposal.options.items()
    )
    return f"{' and '.join(options)} {proposal.purpose}".rstrip()


def _value(table: Table, option: str, value: str | tuple[str, ...]) -> str:
    """As it is typed. A long run of columns at either end of the table is a number."""
    if isinstance(value, str):
        return f'"{value}"'
    names, n = tuple(table.counted_names), len(value)
    if option == "label_columns" and n > 3 and value in (names[:n], names[-n:]):
        return str(n if value == names[:n] else -n)
    return quote_names(value, limit=50)
