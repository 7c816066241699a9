"""Mulan's XML files, which name the labels of an ARFF file."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..._data.context import Context
from ..._support.errors import InputError
from ..._support.wording import nearest_names
from ..source import load, prefix_errors_with, split_name


@dataclass(frozen=True)
class LabelFile:
    """A parsed XML file. `parents` maps each label to the label that it is nested in, if any."""

    path: Path
    content: bytes
    parents: dict[str, str | None]

    def label_columns_in(self, names: Sequence[str]) -> list[str]:
        """The labels, in the order of the columns."""
        labels = [name for name in names if name in self.parents]
        if len(labels) < len(self.parents):
            found = set(labels)
            absent = next(name for name in self.parents if name not in found)
            raise InputError(
                f'{self.path.name} names the label "{absent}", which is not a column. Correct '
                f"one of the files. {nearest_names(absent, names)}"
            )
        return labels

    def check_hierarchy(self, context: Context) -> None:
        """Refuse a row that has a label without its parent."""
        nested = [(child, parent) for child, parent in self.parents.items() if parent is not None]
        if not nested:
            return
        offsets, rows = context._cells.transpose().csr()
        for child, parent in nested:
            at = context._label_positions([child, parent])
            below, above = (rows[offsets[label] : offsets[label + 1]] for label in at)
            orphans = np.setdiff1d(below, above)
            if orphans.size:
                raise InputError(
                    f'row {orphans[0] + 1} after @data: label "{child}" is set without "{parent}", '
                    f"which {self.path.name} nests it in. Set the parent, or remove the nesting."
                )


def sidecar_of(path: Path) -> Path:
    """Where the label file of a new ARFF file goes."""
    return path.parent / f"{split_name(path).stem}.xml"


def label_file_beside(path: Path) -> Path | None:
    """The XML file with the longest stem that starts the name: birds.xml for birds-test.arff."""
    stem = split_name(path).stem
    ends = [len(stem), *reversed([cut.start() for cut in re.finditer(r"(?<=.)[-_.]", stem)])]
    return next(filter(os.path.isfile, (path.parent / f"{stem[:end]}.xml" for end in ends)), None)


def read_label_file(path: Path) -> LabelFile:
    """Parse a label file. Entity definitions are refused before any is expanded."""
    from defusedxml import DefusedXmlException, ElementTree

    with prefix_errors_with(path):
        content = load(path).data
        try:
            root = ElementTree.fromstring(content)
        except DefusedXmlException:
            raise InputError(
                "it defines entities, which a label file may not. Remove them."
            ) from None
        except (ElementTree.ParseError, LookupError, ValueError) as error:
            raise InputError(f"the XML is broken ({error}). Correct it.") from None
        parents: dict[str, str | None] = {}
        elements = [(root, None)]
        while elements:
            element, parent = elements.pop()
            for child in (each for each in element if each.tag.rpartition("}")[2] == "label"):
                name = child.get("name")
                if name is None or name in parents:
                    fault = "a label has no name" if name is None else f'"{name}" is listed twice'
                    raise InputError(f"{fault}. Give each <label> a name of its own.")
                parents[name] = parent
                elements.append((child, name))
        if not parents:
            raise InputError('it has no <label name="..."> elements. List the labels, or move it.')
    return LabelFile(path, content, parents)


def label_file_content(names: Sequence[str]) -> bytes:
    """A label file for these names."""
    from xml.sax.saxutils import quoteattr

    for name in names:
        if re.search("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", name):
            raise InputError(f"XML cannot hold the label name {name!r}. Write plain ARFF.")
    lines = [
        '<?xml version="1.0" encoding="utf-8"?>',
        '<labels xmlns="http://mulan.sourceforge.net/labels">',
        *(f"  <label name={quoteattr(name)}/>" for name in names),
        "</labels>\n",
    ]
    return "\n".join(lines).encode()
