"""`labellattice smet`."""

from __future__ import annotations

from ..inputs import Inputs, with_input_options
from ..options import Json, Plot
from ..output import print_json
from ..side_by_side import print_side_by_side, read_by_name

_FIELDS = (
    *("joint_entropy", "total_correlation", "dual_total_correlation"),
    *("kind", "vi_is_reliable", "notes", "by_label"),
)


@with_input_options
def smet(inputs: Inputs, json: Json = False, plot: Plot = None) -> None:
    """Show how balanced and how redundant each label is.

    SMET is the source multivariate entropy triangle. It divides the one bit that a label can carry
    into three shares: ΔH is lost because the label is rare or nearly universal, M is also carried
    by the other labels, and VI is carried by this label alone.

    Several files are shown side by side. --plot draws the triangle, and magnifies its bottom corner
    if many rare labels crowd there. --json lists every label.
    """
    from ..._measures import entropy

    if plot:
        from ..._figures.saving import check_figure_path, save
        from ...plot._triangle import triangle_with_apex

        check_figure_path(plot)
    balances = {name: entropy.smet(data) for name, data in read_by_name(inputs).items()}
    if plot:
        save(triangle_with_apex(balances), plot)
    if json:
        records = [
            {"name": name, "aggregate": balance.aggregate._asdict()}
            | {field: getattr(balance, field) for field in _FIELDS}
            for name, balance in balances.items()
        ]
        print_json({"datasets": records})
    else:
        print_side_by_side(balances)
