import re
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib import pyplot
from matplotlib.transforms import Bbox

import labellattice as ll
from labellattice._figures.hasse_layout import legible_diagram
from labellattice._figures.saving import save
from labellattice._lattice.marks import marks
from labellattice.plot._hasse import draw
from tests.data import load
from tests.strategies import matrices

AWKWARD = ['say "hi"', "<b>&amp;", "$x^2$", "C:\\new\\N", "$\\frac$", "end\\"]
SCALES = ("nominal_scale", "contranominal_scale", "ordinal_scale")


def assert_edges_keep_clear(diagram):
    radii = np.array([node.mark.radius for node in diagram.nodes])
    for ends in diagram.lattice.edges:
        lower, upper = diagram.xy[ends]
        assert lower[1] < upper[1]
        step = upper - lower
        along = np.clip((diagram.xy - lower) @ step / (step @ step), 0, 1)
        distances = np.hypot(*(diagram.xy - lower - along[:, None] * step).T)
        assert np.delete(distances - radii, ends).min(initial=np.inf) > 1


def assert_nothing_collides(diagram, ax):
    ax.figure.draw_without_rendering()
    boxes = [text.get_window_extent() for text in ax.texts]
    for node, centre in zip(diagram.nodes, diagram.xy, strict=True):
        corners = [centre - node.mark.radius, centre + node.mark.radius]
        boxes.append(Bbox(ax.transData.transform(corners)))
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
    frame = ax.get_window_extent()
    assert all(frame.contains(*box.min) and frame.contains(*box.max) for box in boxes)


def crossings(diagram):
    def parts(line, ends):
        (run, rise), (x, y) = line[1] - line[0], (ends - line[0]).T
        return np.prod(run * y - rise * x) < 0

    lines = diagram.xy[diagram.lattice.edges]
    return sum(parts(a, b) and parts(b, a) for a, b in combinations(lines, 2))


@pytest.mark.parametrize("name", ["emotions", "flags", "planets_en", *SCALES, "enron", "delicious"])
def test_diagrams_are_legible(name):
    diagram = legible_diagram(getattr(ll.datasets, name)(3) if name in SCALES else load(name))
    ax = draw(diagram)
    assert_edges_keep_clear(diagram)
    assert_nothing_collides(diagram, ax)
    said = any("iceberg" in text.get_text() for text in ax.texts)
    assert said == (diagram.lattice.bottom is None) == (name in ("enron", "delicious"))


def test_text_shrinks_with_the_given_axes():
    diagram = legible_diagram(load("emotions"))
    _, (ax, _) = pyplot.subplots(1, 2, figsize=(7, 4), dpi=300)
    assert draw(diagram, ax) is ax
    assert_nothing_collides(diagram, ax)


@settings(max_examples=25)
@given(matrices(max_rows=9, max_labels=6))
def test_small_lattices_are_drawn_whole_and_clear(cells):
    diagram = legible_diagram(cells)
    assert diagram.lattice == ll.concept_lattice(cells)
    assert_edges_keep_clear(diagram)


def test_a_shuffled_planar_lattice_has_no_crossings():
    intervals = np.abs(np.subtract.outer(np.arange(9), np.arange(9))) <= 1
    shuffled = intervals[:, np.random.default_rng(0).permutation(9)]
    assert crossings(legible_diagram(shuffled)) == 0


@given(matrices(), st.integers(0, 3))
def test_marks_are_those_of_the_whole_lattice(cells, min_support):
    context = ll.Context(cells)
    lattice = ll.concept_lattice(context, min_support=min_support)
    joins, meets = context.join_irreducibles(), context.meet_irreducibles()
    found = marks(lattice)
    for concept, mark in zip(lattice, found, strict=True):
        assert (mark.join_irreducible, mark.meet_irreducible) == (
            concept in joins,
            concept in meets,
        )
        assert mark.labels == tuple(a for a in context.label_names if lattice.concept(a) == concept)
        own = sum(context.intent([row]) == concept.intent for row in range(context.n_rows))
        assert [int(text.split()[0]) for text in mark.rows] == [own] * (own > 0)
    radii = [mark.radius for mark in found]
    assert radii == sorted(radii, reverse=True)


def test_the_size_can_be_chosen():
    lattice = ll.concept_lattice(ll.datasets.contranominal_scale(5))
    note = "The lattice of 32 concepts is too large to read.\nThis is its iceberg: the 6 concepts"
    assert any(text.get_text().startswith(note) for text in lattice.plot(max_concepts=15).texts)
    with pytest.raises(ll.TooLargeError, match="room for 400"):
        lattice.plot(max_concepts=401)
    with pytest.raises(ll.InputError, match="Lower min_support"):
        ll.concept_lattice([{"a"}], min_support=2).plot()


def test_names_stay_text_in_svg(tmp_path):
    rows = [f"row {name}" for name in AWKWARD]
    context = ll.Context(np.eye(len(AWKWARD)), label_names=AWKWARD, row_names=rows)
    save(ll.plot.lattice(context), tmp_path / "out.svg")
    texts = ElementTree.parse(tmp_path / "out.svg").iterfind(".//{*}text")
    assert {text.text for text in texts} >= {*AWKWARD, *rows}


def test_dot_has_the_edges_and_keeps_names_as_text():
    lattice = ll.concept_lattice(ll.Context(np.eye(len(AWKWARD)), label_names=AWKWARD))
    dot = lattice.to_dot()
    edges = [[int(a), int(b)] for a, b in re.findall(r"c(\d+) -> c(\d+);", dot)]
    assert edges == lattice.edges.tolist()
    assert re.findall(r'xlabel="(.*)\\n\(1 row\)"', dot) == [
        r"say \"hi\"",
        "<b>&amp;amp;",
        "$x^2$",
        r"C:\\new\\N",
        r"$\\frac$",
        r"end\\",
    ]


def test_equally_frequent_labels_are_drawn_however_wide():
    diagram = legible_diagram([{f"a rather long name {number}"} for number in range(20)])
    assert len(diagram.nodes) == 21
    assert_edges_keep_clear(diagram)


def test_a_node_steps_aside_for_a_long_edge():
    assert crossings(legible_diagram([{"a", "b"}, {"a", "c"}, {"d"}])) == 0


def test_long_names_are_wrapped_before_concepts_are_dropped():
    names = [f"Olive-sided Flycatcher {number}" for number in range(12)]
    rows = [{name} for at, name in enumerate(names) for _ in range(at + 1)]
    diagram = legible_diagram([*rows, {"x", "y"}])
    assert diagram.note == ""
    lines = [node.labels for node in diagram.nodes]
    assert {("Olive-", "sided", "Flycatcher", "11"), ("x,", "y")} <= set(lines)
    assert_nothing_collides(diagram, draw(diagram))
    assert legible_diagram(rows[:3]).nodes[1].labels == (names[1],)
