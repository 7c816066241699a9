"""Which bounds on the report's work this data reached."""

from __future__ import annotations

from ..catch_all import MAX_NAMED_CANDIDATES, named_candidates
from ..figures import MAX_TABLE_ROWS
from ..keys import MAX_TEXT_COLUMNS
from ..survey import Survey
from ..words import count_with_verb
from .finding import Finding
from .spelling import MAX_RENAMES
from .suspects import MAX_LISTED_RULES


def bounds_reached(survey: Survey) -> Finding:
    n_planned = len(survey.plan.label_names) if survey.plan else 0
    bounds = {
        "The concepts were not counted to the end.": not (
            survey.concepts and survey.concepts.is_exact
        ),
        f"Pairs and rules cover the {survey.paired.n_labels:,} most balanced labels.": bool(
            survey.pairs_caveat
        ),
        "Rules were not checked.": survey.broken_rules is None,
        f"Only the {MAX_LISTED_RULES} strongest broken rules are listed.": (
            len(survey.broken_rules or ()) > MAX_LISTED_RULES
        ),
        survey.suspects.caveat: bool(survey.suspects.caveat),
        f"Only {MAX_RENAMES:,} spellings are merged; report again for the rest.": (
            sum(len(group) - 1 for group in survey.spellings) > MAX_RENAMES
        ),
        f"Texts and paths were sought in the first {MAX_TEXT_COLUMNS} columns of text.": (
            survey.n_string_columns > MAX_TEXT_COLUMNS
        ),
        f"Only {MAX_NAMED_CANDIDATES} labels with a name like “none” were tried as a catch-all.": (
            not survey.catch_all and len(named_candidates(survey.context)) > MAX_NAMED_CANDIDATES
        ),
        f"The chain plan covers {n_planned:,} labels.": n_planned < len(survey.varying),
        f"The table lists {MAX_TABLE_ROWS:,} labels.": survey.context.n_labels > MAX_TABLE_ROWS,
    }
    reached, call = [text for text, is_met in bounds.items() if is_met], "ll.describe(labels)"
    if not reached:
        evidence = "Every check ran on all the rows and labels."
        return Finding("bounds", "fine", "No check was cut short", evidence, call)
    headline = f"{count_with_verb(len(reached), 'step was', 'steps were')} cut short to save time"
    return Finding("bounds", "note", headline, " ".join(reached), call)
