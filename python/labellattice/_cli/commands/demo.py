"""`labellattice demo`."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING

from ..._support.errors import InputError
from ..options import Jobs, Json
from ..output import print_json, tell
from .report import unused_path

if TYPE_CHECKING:
    from ..._data.context import Context

# How a reader of the report gets `demo_data` from public names.
_SOURCE = """ll.Context(
    ll.datasets.make_tags(
        15_000, 1_000, cardinality=18, random_state=0
    ),
    label_names=[f"tag{n}" for n in range(1_000)],
)"""


def demo(jobs: Jobs = None, json: Json = False) -> None:
    """Generate tag data with millions of concepts, count them, and write a report on it.

    It needs no file or network. The page is labellattice-demo.html, numbered if that name is taken.
    """
    from ... import _core
    from ..._counting import count_concepts
    from ..._support.options import resolve_threads
    from ..demo_data import demo_data

    data, threads, path = demo_data(), resolve_threads(jobs), _core.counting.cpu_path()
    start = time.perf_counter()
    concepts = count_concepts(data, n_jobs=threads)
    seconds = time.perf_counter() - start
    if not json:
        print(f"Generated {data.n_rows:,} rows with {data.n_labels:,} tags.")
        print(f"Counted {concepts:,} concepts in {seconds:.2f} s (threads: {threads}, {path}).")
    page = _write_report(data)
    if json:
        shape = {"n_rows": data.n_rows, "n_labels": data.n_labels}
        run = {"seconds": seconds, "threads": threads, "cpu_path": path}
        print_json({**shape, "concepts": concepts, **run, "report": page})
    elif page:
        print(f"Wrote {page}. Open it in a browser.")


def _write_report(data: Context) -> str | None:
    """The name of the page. In a folder that cannot be written, the count is still of use."""
    from ..._report.result import build_report

    result = build_report({"demo tags": data}, {"demo tags": _SOURCE}, None)
    page = unused_path("labellattice-demo")
    try:
        result.save(page)
    except InputError as error:
        tell(f"Warning: {error}")
        return None
    return str(page)
