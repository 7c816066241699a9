"""The report as an object."""

from __future__ import annotations

import html
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from .._data.context import Context, LabelData, as_context, as_nonempty_context
from .._data.dataset import Dataset
from .._support.atomic import PathLike, atomic_write
from .._support.display import FrozenTable
from .._support.errors import InputError, TooLargeError
from .._support.forks import check_polars_can_run
from .._support.progress import ProgressBar
from ..model_selection._keys import as_dataset
from .findings import Section, findings_of_one, findings_of_several
from .page import Part, render
from .survey import Survey, survey_labels
from .words import display_name, sentence_as_text

MAX_DATA_SETS = 50

_TEXTS = ("dataset", "topic", "level", "headline", "evidence", "call", "setup", "action")
_SCHEMA = pl.Schema(
    {**dict.fromkeys(_TEXTS, pl.String()), "n_rows": pl.Int64(), "first_rows": pl.List(pl.Int64)}
)
_IMPORT = "import labellattice as ll\n\n"
_GAP = " " * 11


@dataclass(frozen=True, repr=False)
class Report:
    """One page that explains label data. `report` returns it, and a notebook shows it.

    Attributes:
        title: The name of the data set, or the number of those compared.
    """

    title: str
    _html: str
    _findings: FrozenTable
    _text: str

    @property
    def findings(self) -> pl.DataFrame:
        """What the page opens with, one row per data set and topic, worst first.

        The columns are `dataset` (null for a comparison of all), `topic`, `level` ("warning",
        "note", "hint" or "fine"), `headline`, `evidence`, `call` (Python that acts on the finding),
        `setup` (Python to run before the call), `action` (what to do, in words), `n_rows` (how many
        rows it touches) and `first_rows` (up to 10 positions; the call sets `rows` to all).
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
        return self._text

    def _repr_html_(self) -> str:
        # The frame keeps the page's styles from the notebook's. The sandbox confines its script.
        style = "width:100%;height:720px;border:1px solid #8884;resize:vertical"
        frame = f'title="Report" sandbox="allow-scripts" style="{style}"'
        return f'<div><iframe {frame} srcdoc="{html.escape(self._html)}"></iframe></div>'


def report(labels: LabelData, *, progress: bool | None = None) -> Report:
    """Explain label data on one page: what to fix, worst first, then the measures and figures.

    Every part has a bound on its work. Where the exact count of concepts would be long, the page
    gives an estimate, and it says so wherever it leaves something out.

    Args:
        labels: Any label data with at least one row and one label. The other columns of a table or
            a `Dataset` are searched for groups and equal texts. A dict from names to label data
            gives a comparison, of at most 50.
        progress: Whether to show a bar. By default one shows on a terminal after a second.

    Examples:
        >>> found = report([{"sea", "sun"}, {"sea", "sun", "wind"}, {"fog", "sea"}]).findings
        >>> found.filter(topic="constant")["headline"].item()
        '1 label is constant'
    """
    check_polars_can_run()
    if not isinstance(labels, Mapping):
        name = labels.name if isinstance(labels, Dataset) else "label data"
        data, source = _with_columns(labels, "labels")
        return build_report({name: data}, {name: source}, progress)
    if not labels or len(set(map(str, labels))) < len(labels):
        raise InputError("The dict is empty or repeats a name. Give each data set its own name.")
    check_number_of_data_sets(len(labels))
    data_sets, sources = {}, {}
    for at, (key, given) in enumerate(labels.items()):
        # The setup of a comparison turns the keys into text, so any other goes by position.
        code = f"data_sets[{key!r}]" if type(key) is str else f"list(data_sets.values())[{at}]"
        name = str(key)
        data_sets[name], sources[name] = _with_columns(given, code)
        as_nonempty_context(data_sets[name], f'The data set "{display_name(name)}"')
    return build_report(data_sets, sources, progress)


def _with_columns(labels: LabelData, code: str) -> tuple[Context | Dataset, str]:
    """The data with any other columns, and code that gets it so from `code`, however often run."""
    if isinstance(labels, Dataset):
        return labels, code
    try:
        data = as_dataset(labels)
    except InputError:
        as_context(labels)  # Its message says where the options of `read` go.
        raise
    if not data.column_names:
        return data.context, f"ll.Context({code})"
    return data, f"({code} if isinstance({code}, ll.Dataset)\n          else ll.read({code}))"


def build_report(
    data_sets: Mapping[str, LabelData], sources: Mapping[str, str], progress: bool | None
) -> Report:
    """The report. `sources` has, for each name, the code with which a reader gets its data."""
    check_number_of_data_sets(len(data_sets))
    several = len(data_sets) > 1
    surveys: list[Survey] = []
    parts: list[Part] = []
    with ProgressBar(progress, "Making the report") as bar:
        for name, data in data_sets.items():
            surveys.append(survey_labels(name, data, lambda: bar(len(parts), len(data_sets), "")))
            setup = f"{_IMPORT}labels = {sources[name]}"
            if sources[name] == "labels":
                setup = f"{_IMPORT}# labels is the Dataset that you gave to the report."
            parts.append(Part(surveys[-1], findings_of_one(surveys[-1]), setup))
        if several:
            entries = "".join(f"    {name!r}: {source},\n" for name, source in sources.items())
            setup = f"{_IMPORT}data_sets = {{\n{entries}}}"
            parts.insert(0, Part(None, findings_of_several(surveys), setup))
        title = f"{len(surveys)} data sets" if several else surveys[0].name
        page = render(title, parts)
    return Report(title, page, FrozenTable(_as_table(parts)), _as_text(title, parts))


def _as_table(parts: Sequence[Part]) -> pl.DataFrame:
    rows = [
        (
            part.survey and display_name(part.survey.name, 500),
            *(found.topic, found.level),
            *map(sentence_as_text, (found.headline, found.evidence)),
            *(found.call, part.setup, sentence_as_text(found.action)),
            *(found.n_rows, list(found.first_rows)),
        )
        for part in parts
        for found in part.findings
    ]
    return pl.DataFrame(rows, schema=_SCHEMA, orient="row")


def _as_text(title: str, parts: Sequence[Part]) -> str:
    """The problems, and one line for the rest."""
    lines = [f"Report on {display_name(title)}"]
    for part in parts:
        if part.survey and len(parts) > 1:
            lines += ["", display_name(part.survey.name, 500)]
        problems = [found for found in part.findings if found.section is not Section.GENERAL]
        for found in problems:
            lines.append(f"  {found.level:<7}  {sentence_as_text(found.headline)}")
            for text in map(sentence_as_text, (found.evidence, found.action, found.rows_text)):
                lines += _wrap(text, _GAP)
        n_others = len(part.findings) - len(problems)
        where = "" if part.survey else " between them"
        start = "The other" if problems else f"Nothing to fix{where}. All"
        lines.append(f"  {start} {n_others} findings are fine or general.")
        bounds = next((found for found in part.findings if found.topic == "bounds"), None)
        if bounds and bounds.level != "fine":
            lines += _wrap(f"{bounds.headline}. {bounds.evidence}", "  ")
    return "\n".join(lines)


def _wrap(text: str, indent: str) -> list[str]:
    return textwrap.wrap(text, 100, initial_indent=indent, subsequent_indent=indent)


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
