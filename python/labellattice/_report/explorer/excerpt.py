"""The part of a lattice that a page holds, as the JSON that `assets/concepts.js` reads."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import NamedTuple

from markupsafe import escape

from ..._data.context import Context
from ..._lattice.neighbours import Surroundings
from ..words import display_name

_NAME_LENGTH = 120
_SHARE_OF_THE_TOP = 1 / 5
# A concept is left out if it lists more than one label for this many bytes of the page, since it
# would crowd out many others.
_BYTES_PER_LISTED_LABEL = 50

_to_json = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":")).encode


class _Entry(NamedTuple):
    text: str
    new_labels: dict[int, str]
    size: int


class Excerpt:
    """Concepts with their neighbours in the whole lattice, and the names of their labels.

    Attributes:
        stabilities: The stability of each concept that it holds, by intent.
        size: The bytes that those take on the page.
        is_full: Whether a concept has found no room. No other is stored after it.
    """

    def __init__(self, context: Context, min_support: int, max_size: int) -> None:
        self.stabilities: dict[tuple[int, ...], int] = {}
        self.size = 0
        self.is_full = False
        self._context = context
        self._counts = context.label_counts
        self._min_support = min_support
        self._max_size = max_size
        self._concept_texts: list[str] = []
        self._label_texts: dict[int, str] = {}

    def add_top(self, top: Surroundings) -> None:
        """Store the top, which comes first, with as many of its steps as fit its share."""
        room = self._max_size * _SHARE_OF_THE_TOP
        while len(top.steps) > 1 and self._entry(top, room) is None:
            top = top._replace(steps=top.steps[: len(top.steps) // 2])
        self._store(top)

    def add(self, concept: Surroundings) -> bool:
        """Store a concept if it is new and has room, and say whether it was stored."""
        # The page works out closures from the concepts above, so it must have them all.
        if self.is_full or concept.above is None or tuple(concept.intent) in self.stabilities:
            return False
        return concept.n_listed <= self._max_size / _BYTES_PER_LISTED_LABEL and self._store(concept)

    def _store(self, concept: Surroundings) -> bool:
        entry = self._entry(concept, self._max_size - self.size)
        if entry is None:
            self.is_full = True
            return False
        self.stabilities[tuple(concept.intent)] = concept.stability
        self.size += entry.size
        self._concept_texts.append(entry.text)
        self._label_texts.update(entry.new_labels)
        return True

    def _entry(self, concept: Surroundings, room: float) -> _Entry | None:
        """What a concept adds to the page, or `None` if that is more than `room` bytes."""
        intent, support, above, steps, n_next, n_below, _ = concept
        steps = [step for step in steps if step[0] >= self._min_support]
        text = _to_json([intent, support, above, steps, n_next, n_below])
        size, new_labels = len(text) + 1, {}
        # A label that a step implies is commoner, so it has an earlier step.
        for column in [*intent, *(label for step in steps for label in step[1])]:
            if column not in self._label_texts and size <= room:
                new_labels[column] = self._label_text(column)
                size += len(escape(new_labels[column]).encode()) + 1
        return _Entry(text, new_labels, size) if size <= room else None

    def _label_text(self, column: int) -> str:
        name = self._context.label_names[column]
        shown = display_name(name, _NAME_LENGTH)
        return _to_json([column, shown, int(self._counts[column]), int(shown == name)])

    def to_json(self, starts: Iterable[tuple[int, ...]], starts_are_best: bool) -> str:
        """`starts` are intents that it holds: the most stable of all, or else only of its own."""
        facts = {
            "nRows": self._context.n_rows,
            "nLabels": self._context.n_labels,
            "nUsedLabels": int((self._counts > 0).sum()),
            "minSupport": self._min_support,
            "starts": list(starts),
            "startsAreBest": starts_are_best,
        }
        labels, concepts = ",".join(self._label_texts.values()), ",".join(self._concept_texts)
        return f'{{"facts":{_to_json(facts)},"labels":[{labels}],"concepts":[{concepts}]}}'
