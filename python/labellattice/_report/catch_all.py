"""Finds the label that means "none of the others"."""

from __future__ import annotations

import math
import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import bdtr, lambertw

from .._data.context import Context

_NAME = re.compile(
    r"(label|tag|class|is)?"
    r"(no(ne|thing)?(oftheabove|ofthese)?|no(finding|label|tag|genre|emotion|defect|disease)s?"
    r"(listed)?|neutral|normal|healthy|clean|negative|background|empty|others?|misc(ellaneous)?"
    r"|na|null|unknown|uncategori[sz]ed|unlabell?ed|untagged|notapplicable)"
)


class _Bar(NamedTuple):
    """What a label must meet."""

    least_share: float
    """Of all rows."""
    least_cover: float
    """Of the rows without another label."""
    least_expected: float
    """The share of its rows on which an ordinary label would have company."""
    most_of_expected: float
    chance: float


# Where rows seldom have two labels, many a label is always alone. So without a name that says what
# it means, a label must stand out far more, and be the only one that does.
_NAMED, _UNNAMED = _Bar(0, 0.1, 0.01, 0.5, 0.005), _Bar(0.1, 0.9, 0.25, 0.2, 1e-6)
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


def find_catch_all(context: Context) -> CatchAll | None:
    names, counts = context.label_names, context.label_counts
    named = [at for at, name in enumerate(names) if _says_none(name) and counts[at]]
    bits = context.to_sparse()
    lengths = np.diff(bits.indptr)
    for at in sorted(named, key=lambda at: -counts[at])[:5]:
        rows = context.extent([names[at]])
        if found := _judged(names[at], rows, lengths, _NAMED):
            return found
        company = np.bincount(bits[rows].indices, minlength=len(names))
        company[at] = 0
        beside, others = names[int(company.argmax())], lengths.copy()
        others[context.extent([beside])] -= 1
        # Leaving out the commonest companion helps any label, so the stricter bar applies.
        bar = _UNNAMED._replace(least_share=0, least_cover=_NAMED.least_cover)
        if company.any() and (found := _judged(names[at], rows, others, bar)):
            return found._replace(beside=beside)
    alone = np.bincount(bits.indices[bits.indptr[:-1][lengths == 1]], minlength=len(names))
    candidates = np.flatnonzero(alone >= _UNNAMED.least_share * context.n_rows)
    judged = [
        _judged(names[at], context.extent([names[at]]), lengths, _UNNAMED) for at in candidates
    ]
    standing_out = [found for found in judged if found]
    if len(standing_out) != 1:
        return None
    return standing_out[0]._replace(is_sure=bool(standing_out[0].n_rows == counts.max()))


def _says_none(name: str) -> bool:
    return bool(_NAME.fullmatch(re.sub(r"[\W_]", "", name.casefold())))


def _judged(
    label: str, rows: NDArray[np.int64], lengths: NDArray[np.integer], bar: _Bar
) -> CatchAll | None:
    """`rows` have the label, and `lengths` has the number of labels of every row."""
    contradictions, rest = rows[lengths[rows] > 1], np.delete(lengths, rows)
    n_alone, n_empty = len(rows) - len(contradictions), int((rest == 0).sum())
    n_labelled = len(rest) - n_empty
    n_extra = int(rest.sum()) - n_labelled
    # The root of a count has a standard error of a half, so this is two errors below it.
    expected = _share_with_company(max(math.sqrt(n_extra) - 1, 0) ** 2, n_labelled)
    passes = (
        len(rows) >= bar.least_share * len(lengths)
        and n_alone >= bar.least_cover * (n_alone + n_empty)
        and expected >= bar.least_expected
        and len(contradictions) / len(rows)
        <= min(bar.most_of_expected * expected, _MOST_CONTRADICTED)
        and bdtr(len(contradictions), len(rows), expected) <= bar.chance
    )
    if not passes:
        return None
    likeliest = _share_with_company(n_extra, n_labelled)
    is_sure = n_alone >= _SURE_COVER * (n_alone + n_empty)
    return CatchAll(label, None, len(rows), contradictions, likeliest, is_sure)


def _share_with_company(n_extra: float, n_rows: int) -> float:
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
