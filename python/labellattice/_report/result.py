"""The report as an object."""

from __future__ import annotations

import html
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import polars as pl

from .._data.context import LabelData, as_nonempty_context
from .._data.dataset import Dataset
from .._support.atomic import PathLike, atomic_write
from .._support.display import FrozenTable
from .._support.errors import InputError, TooLargeError
from .._support.progress import ProgressBar
from . import advice, comparison, findings
from .findings import Finding
from .page import Part, render
from .survey import Survey, survey_labels
from .words import display_name, sentence_as_text

MAX_DATA_SETS = 50

_TOPICS_OF_ONE = (
    findings.kind_of_data,
    findings.constant_labels,
    findings.duplicates,
    findings.implications,
    findings.imbalance,
    findings.hapaxes,
    advice.folds,
    advice.relabelling,
    advice.first_classifier,
)
_TOPICS_OF_SEVERAL = (comparison.kinds, comparison.shared_labels, comparison.variety)
_COLUMNS = ("dataset", *Finding._fields, "setup")
_IMPORT = "import labellattice as ll\n\n"

_Subject = TypeVar("_Subject")


@dataclass(frozen=True, repr=False)
class Report:
    """One page that explains label data. `report` returns it, and a notebook shows it.

    Attributes:
        title: The name of the data set, or the number of those compared.
    """

    title: str
    _html: str
    _findings: FrozenTable

    @property
    def findings(self) -> pl.DataFrame:
        """What the page opens with, one row per data set and topic.

        The columns are `dataset` (null for a comparison of all), `topic`, `level` ("warning",
        "note", "hint" or "fine"), `headline`, `evidence`, `call` (Python that acts on the finding)
        and `setup` (Python to run before the call).
        """
        return self._findings.copy()

    def to_html(self) -> str:
        """The whole page. It needs no other file and no network."""
        return self._html

    def save(self, path: PathLike) -> None:
        """Write the page to a file whose name ends in .html or .htm."""
        check_page_path(path)
        with atomic_write(path) as temporary:
            temporary.write_bytes(self._html.encode())

    def __repr__(self) -> str:
        lines, last = [], self.findings["dataset"][0]
        for name, level, headline in self.findings.select("dataset", "level", "headline").rows():
            if name != last:
                lines += ["", name]
            lines.append(f"  {level:<7}  {headline}")
            last = name
        return "\n".join([f"Report on {display_name(self.title)}", *lines])

    def _repr_html_(self) -> str:
        # The frame keeps the page's styles from the notebook's. The sandbox confines its script.
        style = "width:100%;height:720px;border:1px solid #8884;resize:vertical"
        frame = f'title="Report" sandbox="allow-scripts" style="{style}"'
        return f'<div><iframe {frame} srcdoc="{html.escape(self._html)}"></iframe></div>'


def report(labels: LabelData, *, progress: bool | None = None) -> Report:
    """Explain label data on one page: findings in plain words, then the measures and figures.

    Every part has a bound on its work. Where the exact count of concepts would be long, the page
    gives an estimate, and it says so wherever it leaves something out.

    Args:
        labels: Any label data with at least one row and one label. A dict from names to label
            data gives a comparison, of at most 50.
        progress: Whether to show a bar. By default one shows on a terminal after a second.

    Examples:
        >>> found = report([{"sea", "sun"}, {"sea", "sun", "wind"}, {"fog", "sea"}]).findings
        >>> found.filter(topic="constant")["headline"].item()
        '1 label is constant'
    """
    if not isinstance(labels, Mapping):
        name = labels.name if isinstance(labels, Dataset) else "label data"
        return build_report({name: labels}, {name: "ll.Context(labels)"}, progress)
    data_sets = {str(name): data for name, data in labels.items()}
    if not labels or len(data_sets) < len(labels):
        raise InputError("The dict is empty or repeats a name. Give each data set its own name.")
    for name, data in data_sets.items():
        as_nonempty_context(data, f'The data set "{display_name(name)}"')
    # A key of any other type may have no literal, so it goes by position.
    sources = {
        str(key): f"ll.Context(data_sets[{key!r}])"
        if type(key) in (str, int)
        else f"ll.Context(list(data_sets.values())[{at}])"
        for at, key in enumerate(labels)
    }
    return build_report(data_sets, sources, progress)


def build_report(
    data_sets: Mapping[str, LabelData], sources: Mapping[str, str], progress: bool | None
) -> Report:
    """The report. `sources` has, for each name, the code with which a reader gets its `Context`."""
    check_number_of_data_sets(len(data_sets))
    several = len(data_sets) > 1
    surveys: list[Survey] = []
    parts: list[Part] = []
    with ProgressBar(progress, "Making the report") as bar:
        for name, data in data_sets.items():
            surveys.append(survey_labels(name, data, lambda: bar(len(parts), len(data_sets), "")))
            setup = f"{_IMPORT}labels = {sources[name]}"
            parts.append(
                Part(surveys[-1], _findings_by_urgency(_TOPICS_OF_ONE, surveys[-1]), setup)
            )
        if several:
            entries = "".join(f"    {name!r}: {source},\n" for name, source in sources.items())
            setup = f"{_IMPORT}data_sets = {{\n{entries}}}"
            parts.insert(0, Part(None, _findings_by_urgency(_TOPICS_OF_SEVERAL, surveys), setup))
        title = f"{len(surveys)} data sets" if several else surveys[0].name
        page = render(title, parts)
    rows = [
        (
            part.survey and display_name(part.survey.name, 500),
            *map(sentence_as_text, finding),
            part.setup,
        )
        for part in parts
        for finding in part.findings
    ]
    table = pl.DataFrame(rows, schema=dict.fromkeys(_COLUMNS, pl.String), orient="row")
    return Report(title, page, FrozenTable(table))


def _findings_by_urgency(
    topics: Sequence[Callable[[_Subject], Finding]], subject: _Subject
) -> list[Finding]:
    """The first topic, then the others by urgency."""
    first, *others = (topic(subject) for topic in topics)
    levels = ("warning", "note", "hint", "fine")
    return [first, *sorted(others, key=lambda finding: levels.index(finding.level))]


def check_number_of_data_sets(number: int) -> None:
    if number > MAX_DATA_SETS:
        raise TooLargeError(
            f"That is {number:,} data sets, and a report has room for {MAX_DATA_SETS}. "
            "Make several reports, or use describe, which has no limit."
        )


def check_page_path(path: PathLike) -> None:
    """Refuse a name that a browser would not open, and that may well be that of a data file."""
    if Path(path).suffix.lower() not in (".html", ".htm"):
        raise InputError(f"Cannot write the report to {path}. End its name in .html.")
