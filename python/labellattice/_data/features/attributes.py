"""The columns of an ARFF or libsvm file."""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from ..._support.errors import TooLargeError

MAX_NAMED_FEATURES = 10_000_000

_YES_AND_NO = (("1", "0"), ("1.0", "0.0"), ("true", "false"), ("yes", "no"))
_YES_POSITIONS = dict.fromkeys(_YES_AND_NO, 0) | {(no, yes): 1 for yes, no in _YES_AND_NO}


def free_name(name: str, taken: Container[str]) -> str:
    """The name, with as many "_" at its end as it takes to be new."""
    while name in taken:
        name += "_"
    return name


class Attribute(NamedTuple):
    """A column. A cell of a nominal, string or date column is a position in `values`."""

    name: str
    declaration: str = "numeric"
    values: Sequence[str] | None = None

    @property
    def is_nominal(self) -> bool:
        return self.declaration.startswith("{")

    @property
    def is_text(self) -> bool:
        return self.values is not None and not self.is_nominal

    @property
    def yes_position(self) -> int | None:
        """The position of "1", "true" or "yes", if it has just that value and its opposite."""
        values = self.values
        if values is None or len(values) != 2 or not self.is_nominal:
            return None
        return _YES_POSITIONS.get((values[0].lower(), values[1].lower()))


class NumberedAttributes(NamedTuple):
    """Numeric attributes named by their ids. There may be billions, so none is stored."""

    ids: range

    def attributes(self) -> Iterator[Attribute]:
        if len(self.ids) > MAX_NAMED_FEATURES:
            raise TooLargeError(
                f"The data has {len(self.ids):,} features, and the limit for naming them is "
                f"{MAX_NAMED_FEATURES:,}. Use X without names, and write it as libsvm."
            )
        return (Attribute(str(feature)) for feature in self.ids)
