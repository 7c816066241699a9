"""What the forms and the function that chooses among them say to one another."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from ..._support.errors import InputError

if TYPE_CHECKING:
    import numpy as np
    import polars as pl
    from numpy.typing import NDArray
    from scipy.sparse import csr_array

    from ..convert.cells import Converted
    from ..options import Options
    from .table import Table

CORRECT_IT = "Correct it."


class Strength(IntEnum):
    """How much some columns look like the labels. The strongest are taken, and a tie is refused."""

    LAST_RESORT = 1
    """Numbered columns that share their values, objects under any name, or only empty lists."""
    WEAK = 2
    """A column whose repeated parts suggest tags."""
    FAIR = 3
    """A single 0/1 column, or a tag in each row under a name such as "category"."""
    STRONG = 4
    """Several 0/1 columns, a column that is plainly tags, or slots or survey columns so named."""
    CERTAIN = 5
    """The only plain tags under the name "tags" or "labels", or Label Studio's results."""
    RUNS_ON = 6
    """The cells of each line run on, so that no one column can hold all its labels."""


class Fit(NamedTuple):
    """Columns that could be the labels."""

    form: str
    columns: tuple[str, ...]
    strength: Strength


@dataclass(frozen=True)
class Plan:
    """How to read a table."""

    form: str
    columns: tuple[str, ...]
    id_columns: tuple[str, ...] = ()
    separator: str | None = None
    """What stands between the tags of a cell."""
    is_long: bool = False
    """Whether lines with the same id are one row."""
    rivals: tuple[Fit, ...] = ()
    """What fitted less well."""

    @property
    def id_column(self) -> str | None:
        """The column that holds the row names, if one alone does."""
        return self.id_columns[0] if len(self.id_columns) == 1 else None


class Proposal(NamedTuple):
    """Options that may help, and what they are for, as in "to split there"."""

    options: Mapping[str, Any]
    purpose: str = ""


class Doubt(NamedTuple):
    """Why a result may be wrong, and what could be done about it."""

    reason: str
    proposals: Sequence[Proposal] = ()
    row: int | None = None


class UnclearError(InputError):
    """The table cannot be read as it is. `advice` adds the proposals that work, or `otherwise`."""

    def __init__(
        self,
        problem: str,
        proposals: Sequence[Proposal] = (),
        otherwise: str = CORRECT_IT,
        row: int | None = None,
    ) -> None:
        super().__init__(problem)
        self.proposals, self.otherwise, self.row = proposals, otherwise, row


class NoLabelsError(UnclearError):
    """Nothing in the table looks like labels."""


@dataclass(frozen=True)
class Found:
    """The labels of a table."""

    labels: Converted
    counts: csr_array[Any] | None = None
    items: pl.Series | None = None
    """In a column of tags, the item that spells each label; in vectors, the items for 0 and 1."""
    is_vector: bool = False
    owners: NDArray[np.int64] | None = None
    """In the long form, the row to which each line belongs."""
    notes: tuple[str, ...] = ()
    doubts: tuple[Doubt, ...] = ()


class Form(Protocol):
    """A module of `forms`."""

    NOUN: str
    """What stands before the names of its columns in a message."""

    def find(self, table: Table, names: Sequence[str], options: Options) -> Iterable[Fit]:
        """Which of these columns could be labels in this form."""

    def takes(self, table: Table, names: Sequence[str], options: Options) -> bool:
        """Whether the columns that the caller named as labels are in this form."""

    def read(self, table: Table, plan: Plan, options: Options) -> Found: ...
