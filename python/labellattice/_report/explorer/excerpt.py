"""The part of a lattice that a page holds, as the JSON that `assets/concepts.js` reads."""

from __future__ import annotations

import json
from collections.abc import Iterable

from markupsafe import escape

from ..._data.context import Context
from ..._lattice.neighbours import Surroundings
from ..words import display_name

_NAME_LENGTH = 120
# A concept with thousands of labels around it would crowd out many others.
_LARGEST_SHARE_OF_ONE = 1 / 16

_to_json = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":")).encode


class Excerpt:
    """Concepts with their neighbours in the whole lattice, and the names of their labels.

    Attributes:
        concepts: Those that it holds, by intent.
        size: Their bytes on the page.
    """

    def __init__(self, context: Context, min_support: int, max_size: int) -> None:
        self.concepts: dict[tuple[int, ...], Surroundings] = {}
        self.size = 0
        self._context = context
        self._counts = context.label_counts
        self._min_support = min_support
        self._max_size = max_size
        self._concept_texts: list[str] = []
        self._label_texts: dict[int, str] = {}

    def add(self, concept: Surroundings) -> bool:
        """Store a concept if it is new and has room, and say whether it was stored.

        The page works out closures from the concepts above, so it must have them all.
        """
        intent, support, above, steps, n_next, n_below, _ = concept
        if above is None or tuple(intent) in self.concepts:
            return False
        steps = [step for step in steps if step[0] >= self._min_support]
        text = _to_json([intent, support, concept.stability, above, steps, n_next, n_below])
        if self.concepts and len(text) > self._max_size * _LARGEST_SHARE_OF_ONE:
            return False
        # A label that a step implies is commoner, so it has an earlier step.
        labels = [*intent, *(label for step in steps for label in step[1])]
        named = {at: self._label_text(at) for at in labels if at not in self._label_texts}
        size = len(text) + 1 + sum(len(escape(name).encode()) + 1 for name in named.values())
        if self.size + size > self._max_size:
            return False
        self.concepts[tuple(intent)] = concept
        self.size += size
        self._concept_texts.append(text)
        self._label_texts.update(named)
        return True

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
