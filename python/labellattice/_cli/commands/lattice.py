"""`labellattice lattice`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from ..destinations import check_files
from ..inputs import Inputs, with_input_options
from ..options import Jobs, Json, MinSupport, Progress, parse_min_support
from ..output import print_json, tell

_RULES = (
    *("implies", "n_implications", "duplicates", "excludes", "unused", "universal"),
    *("order", "longest_chain", "height", "width", "shape", "hint"),
)


@with_input_options
def lattice(
    inputs: Inputs,
    plot: Annotated[
        Path | None,
        typer.Option(
            "--plot",
            metavar="FILE",
            help="Draw to an SVG, PNG or PDF file, or write an HTML page to walk the lattice in.",
        ),
    ] = None,
    plot_concepts: Annotated[
        int | None,
        typer.Option(
            metavar="N", help="Draw up to N concepts, those with the most rows, however crowded."
        ),
    ] = None,
    dot: Annotated[
        Path | None,
        typer.Option("--dot", metavar="FILE", help="Write the whole diagram for Graphviz."),
    ] = None,
    min_support: MinSupport = "0",
    max_concepts: Annotated[
        int,
        typer.Option(
            "--max-concepts",
            metavar="N",
            help="Count the concepts and edges, and write --dot, only up to N concepts.",
        ),
    ] = 1_000_000,
    jobs: Jobs = None,
    progress: Progress = None,
    json: Json = False,
) -> None:
    """Show the size of the lattice and the rules between labels, and draw the Hasse diagram.

    If the whole diagram would be too crowded to read, --plot draws only the concepts with the most
    rows. With a name that ends in .html, it writes a page on which you step from concept to
    concept. That page holds up to 4 MB of concepts, none with fewer rows than --min-support.
    """
    from ..._lattice.lattice import Lattice, fitting_support, too_many_concepts
    from ..._support.atomic import all_or_none, atomic_write
    from ..._support.display import Page
    from ..._support.errors import InputError
    from ..._support.options import resolve_min_support, whole_number

    whole_number(max_concepts, "--max-concepts", least=1)
    if plot is None and plot_concepts is not None:
        raise InputError("--plot-concepts sets the size of a figure. Add --plot FILE.")
    page = plot if plot is not None and _is_page(plot) else None
    figure = None if page else plot
    if page is not None and plot_concepts is not None:
        raise InputError(
            "--plot-concepts sets the size of a figure, and an HTML page chooses its own concepts. "
            "Leave it out, or limit the page with --min-support."
        )
    wanted = parse_min_support(min_support)
    data = inputs.read_stacked()
    check_files(data, [path for path in (dot, page) if path is not None], figure)
    if dot and page and dot.expanduser().resolve() == page.expanduser().resolve():
        raise InputError(f"{page} is named for two outputs. Give --plot another name.")
    context = data.context
    support = resolve_min_support(wanted, context.n_rows)
    fitting = fitting_support(context, support, max_concepts, jobs)
    built = Lattice(context, support, jobs, progress) if fitting == support else None

    if dot is not None and built is None:
        raise too_many_concepts(max_concepts, fitting)
    if page is not None:
        from ..._report.explorer import own_page

        html = own_page(data.name, context, support, jobs)
    if figure is not None:
        from ..._figures import hasse_layout, saving, style
        from ...plot import _hasse

        if plot_concepts is not None:
            style.checked_count(plot_concepts, "--plot-concepts", hasse_layout.MOST_DRAWN)
        diagram = hasse_layout.legible_diagram(built or context, plot_concepts, min_support=support)
    with all_or_none():
        if page is not None:
            with atomic_write(page) as temporary:
                temporary.write_bytes(html.encode())
        if figure is not None:
            saving.save(_hasse.draw(diagram), figure)
        if dot is not None and built is not None:
            with atomic_write(dot) as temporary:
                temporary.write_text(built.to_dot(), encoding="utf-8")

    reduced, rules = context.reduce().context, context.implications()
    sizes = {
        "concepts": None if built is None else len(built),
        "edges": None if built is None else built._n_edges,
        "join_irreducibles": reduced.n_rows,
        "meet_irreducibles": reduced.n_labels,
    }
    if json:
        found = {name: getattr(rules, name) for name in _RULES}
        print_json({"min_support": support, **sizes, **found})
    else:
        facts = {name.replace("_", "-"): size for name, size in sizes.items() if size is not None}
        notes = [str(too_many_concepts(max_concepts, fitting))] if built is None else []
        title = f"Lattice of {data.name}"
        if support > 0:
            title += f", at min_support={support}"
        print(Page(title, facts, notes).text(), rules, sep="\n\n", flush=True)
    if page is not None:
        tell(f"Wrote {page}. Open it in a browser.")


def _is_page(plot: Path) -> bool:
    """Whether --plot names an HTML page. Any other name must be that of a figure."""
    from ..._figures.saving import FIGURE_SUFFIXES
    from ..._support.errors import InputError

    suffix = plot.suffix.lower()
    if suffix not in (*FIGURE_SUFFIXES, ".html", ".htm"):
        raise InputError(f"Cannot draw to {plot}. End its name in .svg, .png, .pdf or .html.")
    return suffix not in FIGURE_SUFFIXES
