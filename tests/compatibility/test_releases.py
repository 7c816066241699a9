"""Programs written against a release keep working, and what it stored keeps opening."""

import json
import re
import shutil

import numpy as np
import pytest

import labellattice as ll
from tests.compatibility import interface
from tests.compatibility.record import (
    CHECKPOINTS,
    DATA_FILES,
    FEATURES,
    JSON_COMMANDS,
    LABEL_NAMES,
    LABELS,
    RELEASES,
)

WITHOUT_NAMES = ("coast.dat", "coast.svm", "coast.txt")
WITHOUT_FEATURES = ("coast.dat", "coast.cxt")


@pytest.fixture(params=sorted(RELEASES.glob("*/")), ids=lambda path: path.name)
def release(request):
    return request.param


def broken_facts(released, current):
    """A positional parameter that was required may gain a default, as every old call gives it.

    Others may not, since their facts are the same as those of `*args` and `**kwargs`.
    """
    positional = {
        fact.partition(" at position ")[0] for fact in released if " at position " in fact
    }
    optional = {fact.partition("=")[0] for fact in current if " takes " in fact}
    required = dict(filter(None, map(requirement, current)))

    def holds(fact):
        if not (old := requirement(fact)):
            return fact in positional and fact in optional
        return old[0] in required and required[old[0]] <= old[1]

    return sorted(fact for fact in released - current if not holds(fact))


def requirement(fact):
    name, found, parameters = fact.partition(" requires ")
    return found and (name, set(re.findall(r"\w+", parameters)))


def test_the_released_interface_is_all_there(release):
    released = set((release / "interface.txt").read_text("utf-8").splitlines())
    broken = broken_facts(released, interface.interface())
    assert not broken, "\n".join(["No longer true:", *broken])


@pytest.mark.parametrize(
    ("later", "is_compatible"),
    [
        (lambda labels, size=2, *, seed=0, more=None: 0, True),
        (lambda labels, size=2, seed=0: 0, True),
        (lambda labels=None, size=2, *, seed=0: 0, True),
        (lambda data=None, size=2, *, seed=0: 0, False),
        (lambda labels, size, *, seed=0: 0, False),
        (lambda labels=None, size=2, *, seed=0, more: 0, False),
        (lambda labels, size=2: 0, False),
        (lambda labels, size=3, *, seed=0: 0, False),
        (lambda data, size=2, *, seed=0: 0, False),
        (lambda labels, *, size=2, seed=0: 0, False),
        (lambda labels, more=None, size=2, *, seed=0: 0, False),
        (lambda labels, size=2, *, seed=0, more: 0, False),
    ],
)
def test_the_guard_passes_additions_and_fails_changes(later, is_compatible):
    released = set(interface.parameter_facts("f", lambda labels, size=2, *, seed=0: 0))
    assert (not broken_facts(released, set(interface.parameter_facts("f", later)))) == is_compatible


@pytest.mark.parametrize("released", [lambda *rest: 0, lambda **rest: 0])
def test_the_guard_fails_many_arguments_that_become_one(released):
    old, new = (set(interface.parameter_facts("f", f)) for f in (released, lambda rest=None: 0))
    assert broken_facts(old, new) == ["f takes rest"]


@pytest.mark.parametrize("name", DATA_FILES)
def test_written_data_opens_whole(release, name):
    data = ll.read(release / name, id_column="id" if name == "long.csv" else None)
    names = ("0", "1", "2", "3") if name in WITHOUT_NAMES else LABEL_NAMES
    assert sorted(data.label_names) == sorted(names)
    assert data.Y[:, [data.label_names.index(each) for each in names]].tolist() == LABELS
    if name not in WITHOUT_FEATURES:
        X = data.X if isinstance(data.X, np.ndarray) else data.X.toarray()
        assert X.tolist() == FEATURES


@pytest.mark.parametrize("name", CHECKPOINTS)
def test_checkpoints_resume(release, name, tmp_path):
    cells = [list(map(int, row)) for row in (release / name / "cells.txt").read_text().split()]
    stored = (release / name / "count.checkpoint").read_text()
    assert '"found"' in stored
    shutil.copy(release / name / "count.checkpoint", tmp_path)
    resumed = ll.count_concepts(cells, min_support=CHECKPOINTS[name][2], checkpoint=tmp_path)
    assert resumed == int((release / name / "concepts.txt").read_text())


def assert_same_values(stored, now):
    """New fields may come, and sentences may be reworded."""
    if isinstance(stored, dict):
        for key in stored.keys() - {"notes", "hint"}:
            assert_same_values(stored[key], now[key])
    elif isinstance(stored, list):
        for pair in zip(stored, now, strict=True):
            assert_same_values(*pair)
    else:
        assert now == pytest.approx(stored)


@pytest.mark.parametrize("command", JSON_COMMANDS)
def test_json_means_what_it_meant(release, command, cli):
    texts = (release / f"{command}.json").read_text("utf-8")
    outputs = [texts, cli(command, release / "coast.arff", "--json").out]
    if command == "concepts":
        outputs = [f"[{','.join(sorted(text.splitlines()))}]" for text in outputs]
    assert_same_values(*map(json.loads, outputs))
