"""`labellattice describe`."""

from __future__ import annotations

from ..inputs import Inputs, with_input_options
from ..options import Json, Plot
from ..output import print_json
from ..side_by_side import print_side_by_side, read_by_name


@with_input_options
def describe(inputs: Inputs, json: Json = False, plot: Plot = None) -> None:
    """Measure the variety and imbalance of the labels. Several files are shown side by side.

    --plot draws the most frequent combinations of labels. --json lists every label.
    """
    from ..._measures import summary as measures

    if plot:
        from ..._figures.saving import check_figure_path, save
        from ...plot._labelsets import labelset_panels

        check_figure_path(plot)
    data_sets = read_by_name(inputs)
    summaries = {name: measures.describe(data) for name, data in data_sets.items()}
    if plot:
        save(labelset_panels(data_sets), plot)
    if json:
        fields = (*measures.CAPTIONS, "notes", "by_label")
        records = [
            {"name": name, **{field: getattr(summary, field) for field in fields}}
            for name, summary in summaries.items()
        ]
        print_json({"datasets": records})
    else:
        print_side_by_side(summaries)
