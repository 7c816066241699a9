"""What `label_names` does to labels that have names already."""

from __future__ import annotations

from .._support.errors import warn
from .._support.wording import quote_names
from .convert import Converted
from .convert.cells import take_labels
from .indexing import Names, check_distinct, check_one_each


def reorder_or_rename(data: Converted, given: Names, *, numbered: bool) -> Converted:
    """Reorder the labels if `given` holds their own names, and else rename them by position.

    With `numbered`, labels without names answer to "0", "1", ...
    """
    check_one_each(given, data.cells.n_labels, "label")
    check_distinct(given)
    own = data.label_names
    if own is None and numbered:
        own = tuple(map(str, range(len(given))))
    if own is None or own == given:
        return data._replace(label_names=given)
    position = {name: at for at, name in enumerate(own)}
    if position.keys() == set(given):
        cells = take_labels(data.cells, [position[name] for name in given])
        return data._replace(cells=cells, label_names=given)
    if data.label_names is not None:
        _warn_of_likely_mistake(own, given, position)
    return data._replace(label_names=given)


def _warn_of_likely_mistake(own: Names, given: Names, position: dict[str, int]) -> None:
    moved = [at for at, name in enumerate(given) if position.get(name, at) != at]
    if moved:
        old, new = own[moved[0]], given[moved[0]]
        warn(
            f'label_names renames by position, so the label "{old}" becomes "{new}", which was '
            "the name of another label. To go by name, use rename({old: new}) and select(names) "
            "on a Context made without label_names."
        )
    elif _are_ids_in_text_order(own):
        warn(
            "label_names renames by position, but the labels are ids in the order of text: "
            f"{quote_names(own, 4)}. If the names follow the ids, first put the labels in "
            "numeric order: context.select(sorted(context.label_names, key=int))."
        )


def _are_ids_in_text_order(names: Names) -> bool:
    if not all(name.isdecimal() and len(name) < 20 for name in names):
        return False
    return list(names) == sorted(names) != sorted(names, key=int)
