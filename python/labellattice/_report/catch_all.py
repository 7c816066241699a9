"""Finds the label that means "none of the others"."""

from __future__ import annotations

import math
import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import bdtr, lambertw

from .._data.context import Context

MAX_NAMED_CANDIDATES = 5

_NAME = re.compile(
    r"(label|tag|class|is)?"
    r"(no(ne|thing)?(oftheabove|ofthese)?|no(finding|label|tag|genre|emotion|defect|disease)s?"
    r"(listed)?|neutral|normal|healthy|clean|negative|background|empty|others?|misc(ellaneous)?"
    r"|na|null|unknown|uncategori[sz]ed|unlabell?ed|untagged|notapplicable)"
)


class _Criteria(NamedTuple):
    """What a label must meet to be a catch-all."""

    least_share: float
    """Of all rows."""
    least_cover: float
    """Of the rows without another label."""
    least_expected: float
    """The share of its rows on which an ordinary label would have another."""
    most_of_expected: float
    """The share of its rows that have another label, over that expected share."""
    most_chance: float
    """The probability that an ordinary label would have another so seldom."""


# Where rows seldom have two labels, many a label is always alone. So without a name that says what
# it means, a label must stand out far more, and be the only one that does.
_NAMED = _Criteria(
    least_share=0, least_cover=0.1, least_expected=0.01, most_of_expected=0.5, most_chance=0.005
)
_UNNAMED = _Criteria(
    least_share=0.1, least_cover=0.9, least_expected=0.25, most_of_expected=0.2, most_chance=1e-6
)
_MOST_CONTRADICTED = 0.25
# If most rows without another label lack it too, it may be an ordinary label that stands alone.
_SURE_COVER = 0.5


class CatchAll(NamedTuple):
    """A label that is on the rows without another, exactly or nearly.

    Attributes:
        beside: A label that may come with it, as a pacemaker does with a healthy chest.
        contradictions: The rows that have it with any other.
        expected: The share of its rows on which an ordinary label would have another.
        is_sure: Whether its name or its being the commonest label bears the pattern out, and it is
            on most of the rows without another label.
    """

    label: str
    beside: str | None
    n_rows: int
    contradictions: NDArray[np.int64]
    expected: float
    is_sure: bool


def named_candidates(context: Context) -> list[int]:
    """The columns of the labels in use with a name like "none", the commonest first."""
    counts = context.label_counts
    named = [at for at, name in enumerate(context.label_names) if _says_none(name) and counts[at]]
    return sorted(named, key=lambda at: -counts[at])


def find_catch_all(context: Context) -> CatchAll | None:
    names, counts = context.label_names, context.label_counts
    bits = context.to_sparse()
    lengths = np.diff(bits.indptr)
    for at in named_candidates(context)[:MAX_NAMED_CANDIDATES]:
        rows = context.extent([names[at]])
        if found := _as_catch_all(names[at], rows, lengths, _NAMED):
            return found
        together = np.bincount(bits[rows].indices, minlength=len(names))
        together[at] = 0
        beside, others = names[int(together.argmax())], lengths.copy()
        others[context.extent([beside])] -= 1
        # Leaving out the commonest label beside it helps any label, so the stricter criteria apply.
        criteria = _UNNAMED._replace(least_share=0, least_cover=_NAMED.least_cover)
        if together.any() and (found := _as_catch_all(names[at], rows, others, criteria)):
            return found._replace(beside=beside)
    alone = np.bincount(bits.indices[bits.indptr[:-1][lengths == 1]], minlength=len(names))
    candidates = np.flatnonzero(alone >= _UNNAMED.least_share * context.n_rows)
    judged = [
        _as_catch_all(names[at], context.extent([names[at]]), lengths, _UNNAMED)
        for at in candidates
    ]
    standing_out = [found for found in judged if found]
    if len(standing_out) != 1:
        return None
    return standing_out[0]._replace(is_sure=bool(standing_out[0].n_rows == counts.max()))


def _says_none(name: str) -> bool:
    return bool(_NAME.fullmatch(re.sub(r"[\W_]", "", name.casefold())))


def _as_catch_all(
    label: str, rows: NDArray[np.int64], lengths: NDArray[np.integer], criteria: _Criteria
) -> CatchAll | None:
    """`rows` have the label, and `lengths` has the number of labels of every row."""
    contradictions, rest = rows[lengths[rows] > 1], np.delete(lengths, rows)
    n_alone, n_empty = len(rows) - len(contradictions), int((rest == 0).sum())
    n_labelled = len(rest) - n_empty
    n_extra = int(rest.sum()) - n_labelled
    # The root of a count has a standard error of a half, so this is two errors below it.
    expected = _share_with_another_label(max(math.sqrt(n_extra) - 1, 0) ** 2, n_labelled)
    passes = (
        len(rows) >= criteria.least_share * len(lengths)
        and n_alone >= criteria.least_cover * (n_alone + n_empty)
        and expected >= criteria.least_expected
        and len(contradictions) / len(rows)
        <= min(criteria.most_of_expected * expected, _MOST_CONTRADICTED)
        and bdtr(len(contradictions), len(rows), expected) <= criteria.most_chance
    )
    if not passes:
        return None
    likeliest = _share_with_another_label(n_extra, n_labelled)
    is_sure = n_alone >= _SURE_COVER * (n_alone + n_empty)
    return CatchAll(label, None, len(rows), contradictions, likeliest, is_sure)


def _share_with_another_label(n_extra: float, n_rows: int) -> float:
    """How often a further, independent label would meet one of those that fill some rows.

    The rows have one label each, and `n_extra` more. Rows without a label are seldom collected, so
    their lengths are taken for a Poisson count with its zeros cut off, whose mean is
    rate / (1 - exp(-rate)).
    """
    if not n_extra:
        return 0.0
    mean = 1 + n_extra / n_rows
    rate = mean + float(lambertw(-mean * math.exp(-mean)).real)
    return -math.expm1(-rate)
