"""What a finding holds, and where it stands among the others."""

from __future__ import annotations

from collections.abc import Iterable
from enum import Enum
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Level: TypeAlias = Literal["warning", "note", "hint", "fine"]

EXAMPLES = 3
USUAL_FOLDS = 5

_SHOWN_ROWS = 10
_LEVELS = ("warning", "note", "hint", "fine")
# These make every test score wrong, however few rows they touch.
_SPOIL_SCORES = ("groups", "drift")


class Section(Enum):
    """The parts of the findings, in their order, with their headings."""

    FIX = "To fix"
    CHECK = "To check"
    GENERAL = "Fine or general"


class Finding(NamedTuple):
    """One conclusion. Names in its sentences come from `mark_name`, and in `call` from `repr`.

    Attributes:
        action: What to do, in words. It is empty if there is nothing to do.
        n_rows: How many rows the problem touches.
        first_rows: The first of the rows that `call` lists as `rows`.
        n_listed: How many it lists.
    """

    topic: str
    level: Level
    headline: str
    evidence: str
    call: str
    action: str = ""
    section: Section = Section.GENERAL
    n_rows: int = 0
    first_rows: tuple[int, ...] = ()
    n_listed: int = 0

    def with_rows(self, rows: NDArray[np.integer]) -> Finding:
        """With the rows that its call lists. Unless it says otherwise, those are all it touches."""
        first = tuple(rows[:_SHOWN_ROWS].tolist())
        return self._replace(n_rows=self.n_rows or len(rows), first_rows=first, n_listed=len(rows))

    @property
    def rows_text(self) -> str:
        """The first rows and the number of the others. It is empty if it lists none."""
        if not self.first_rows:
            return ""
        more = self.n_listed - len(self.first_rows)
        start = f"{'Row' if self.n_listed == 1 else 'Rows'} {', '.join(map(str, self.first_rows))}"
        return f"{start} and {more:,} more" if more else start


def worst_first(findings: Iterable[Finding]) -> list[Finding]:
    """By section. Within one, leaks and drift lead, and the others go by the rows they touch."""
    sections = list(Section)
    return sorted(
        findings,
        key=lambda found: (
            sections.index(found.section),
            _LEVELS.index(found.level),
            not (found.section is Section.FIX and found.topic in _SPOIL_SCORES),
            0 if found.section is Section.GENERAL else -found.n_rows,
        ),
    )
