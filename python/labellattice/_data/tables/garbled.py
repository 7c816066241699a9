"""Signs in the names of labels that their cells were split wrongly."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from ..._support.wording import quote_names
from ..options import TAG_SEPARATOR, Options
from .plan import Doubt, Plan, Proposal
from .splitting import joins_tags
from .table import Table

_JOINT = re.compile(r"\s*([^\w\s'.()-]+| and )\s*")
_LOOSE_JOINT = re.compile(r"\s*([^\w'.()-]+| and )\s*")


def garbled_names(
    table: Table, plan: Plan, names: Sequence[str], options: Options
) -> Iterator[Doubt]:
    """Names that show signs of cells that were split in the wrong places, or not at all."""
    if broken := _unbalanced(names):
        yield Doubt(
            f"the labels {quote_names(broken, 4)} have unbalanced brackets or quotes, so the cells "
            f"may be split in the wrong places. If so, correct them or give another {TAG_SEPARATOR}"
        )
    joint = _LOOSE_JOINT if plan.separator is None and plan.form == "tags" else _JOINT
    joints: Counter[str] = Counter()
    seen: dict[tuple[str, ...], tuple[str, list[str]]] = {}
    for name in filter(joint.search, names):
        pieces = joint.split(name)
        parts = pieces[::2]
        joints[pieces[1]] += 1
        twin, order = seen.setdefault(tuple(sorted(parts)), (name, parts))
        if order != parts and all(parts):
            yield Doubt(
                f'the labels "{twin}" and "{name}" have the same parts in another order',
                [Proposal({"tag_separator": pieces[1]}, "to split there")],
            )
            return
    if plan.form == "tags" and plan.separator is None and not options.tag_separator:
        for separator, _ in joints.most_common(1):
            if separator.strip() and joins_tags(table.cells[plan.columns[0]], separator):
                yield Doubt(
                    f'the parts between "{separator}" in the labels are labels of their own too',
                    [
                        Proposal({"tag_separator": separator}, "to split there"),
                        Proposal({"tag_separator": "|"}, "to keep each cell whole"),
                    ],
                )


def _unbalanced(names: Sequence[str]) -> list[str]:
    """A lone apostrophe, as in "'90s" or "kids'", counts only if another name has its mate."""
    if not re.search(r"""[][(){}"']""", "".join(names)):
        return []
    opened = [name for name in names if name.startswith("'") and name.count("'") == 1]
    closed = [name for name in names if name.endswith("'") and name.count("'") == 1]
    return (opened + closed if opened and closed else []) + [
        name
        for name in names
        if re.search(r"\w\w", name)
        and (
            any(name.count(left) != name.count(right) for left, right in ("()", "[]", "{}"))
            or len(re.findall(r'(?<![0-9])"', name)) % 2 == name.count('"') % 2 == 1
        )
    ]
