"""What the measurements say, in plain words, with the code that acts on it."""

from __future__ import annotations

from collections.abc import Sequence

from ..survey import Survey
from . import advice, bounds, comparison, groups, labels, rows, spelling, suspects
from .finding import Finding, Section, worst_first

__all__ = ["Finding", "Section", "findings_of_one", "findings_of_several"]

_TOPICS_OF_ONE = (
    labels.kind_of_data,
    groups.leaking_groups,
    rows.conflicts,
    rows.catch_all,
    rows.empty_rows,
    spelling.spellings,
    labels.constant_labels,
    labels.duplicates,
    suspects.broken_rules,
    suspects.suspects,
    labels.implications,
    labels.imbalance,
    labels.hapaxes,
    advice.folds,
    advice.relabelling,
    advice.first_classifier,
    bounds.bounds_reached,
)
_TOPICS_OF_SEVERAL = (
    comparison.kinds,
    groups.shared_groups,
    comparison.drift,
    comparison.shared_labels,
    comparison.variety,
)


def findings_of_one(survey: Survey) -> list[Finding]:
    """One finding for each topic, worst first."""
    return worst_first(topic(survey) for topic in _TOPICS_OF_ONE)


def findings_of_several(surveys: Sequence[Survey]) -> list[Finding]:
    """The same for the topics of a comparison."""
    return worst_first(topic(surveys) for topic in _TOPICS_OF_SEVERAL)
