import itertools

import numpy as np
import pytest
from matplotlib import pyplot

import labellattice as ll
from labellattice._figures.saving import save
from labellattice._figures.style import shorten_name
from tests.data import MULTILABEL, load

ODD_NAMES = [r"$5 or $\frac{", "_hidden", "a name that goes on " * 9, "<b>&", "two\nlines"]


def text_at(ax, word):
    (text,) = (text for text in ax.texts if word in text.get_text().split())
    return ax.transData.transform(text.xy)


def shown_texts(ax):
    ax.figure.draw_without_rendering()
    texts = [*ax.texts, *(ax.get_legend().texts if ax.get_legend() else ())]
    texts += [*ax.get_xticklabels(), *ax.get_yticklabels()] if ax.axison else []
    return [text for text in texts if text.get_visible() and text.get_text()]


def assert_no_overlaps(ax):
    boxes = [(text, text.get_window_extent().padded(-0.5)) for text in shown_texts(ax)]
    for (first, box), (second, other) in itertools.combinations(boxes, 2):
        assert not box.overlaps(other), (first, second)


def test_which_corner_is_which():
    # A constant label, a fair coin, and two copies of another fair coin.
    ax = ll.smet([[1, 0, 0, 0], [1, 1, 0, 0], [1, 0, 1, 1], [1, 1, 1, 1]]).plot()
    constant, coin, copy, _ = ax.transData.transform(ax.collections[-1].get_offsets())
    assert coin[0] < constant[0] < copy[0]
    assert constant[1] < coin[1] == pytest.approx(copy[1])
    for dot, words in [
        (constant, "deterministic"),
        (coin, "irredundant"),
        (copy, "redundant"),
    ]:
        assert text_at(ax, words) == pytest.approx(dot)
    (crosshair,) = ax.transData.transform(ax.lines[0].get_xydata())
    assert crosshair == pytest.approx((constant + coin + 2 * copy) / 4)


@pytest.mark.parametrize("zoom", [1, 2.5, 1000])
def test_each_number_stands_where_its_coordinate_has_that_value(zoom):
    ax = ll.smet([[1]]).plot(zoom=zoom)
    numbers = [text for text in ax.texts if text.get_text().startswith("0.")]
    assert len(numbers) >= 9
    for number in numbers:
        x, height = number.xy[0], number.xy[1] / np.sqrt(0.75)
        scales = {"right": 1 - height, "left": height / 2 + x, "center": height / 2 - x}
        assert float(number.get_text()) == pytest.approx(scales[number.get_ha()], abs=1e-9)


def test_the_zoom_keeps_most_labels_and_counts_the_rest():
    balance = ll.smet(load("delicious"))
    ax = balance.plot(zoom=True)
    drawn = len(ax.collections[-1].get_offsets())
    assert 0.9 * 983 <= drawn == (balance.by_label["delta_h"] >= 0.6).sum()
    assert any(f"out of view: {983 - drawn}" in text.get_text() for text in ax.texts)


def test_several_data_sets_differ_in_colour():
    _, ax = pyplot.subplots()
    assert ll.plot.triangle((ll.smet(load(name)) for name in ("flags", "cal500")), ax=ax) is ax
    assert [text.get_text() for text in ax.get_legend().texts[:2]] == ["flags", "cal500 *"]
    assert len({line.get_color() for line in ax.lines}) == 2


def test_many_data_sets_are_named_beside_their_aggregates():
    ax = ll.plot.triangle({name: ll.smet(load(name)) for name in MULTILABEL})
    assert set(MULTILABEL) <= {text.get_text().rstrip(" *") for text in shown_texts(ax)}
    assert_no_overlaps(ax)


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda: ll.plot.triangle([[0, 1]]), "results of smet"),
        (lambda: ll.plot.triangle([]), "results of smet"),
        (lambda: ll.smet([[1]]).plot(zoom=0.5), "from 1 to"),
        (lambda: ll.plot.dependence([[1]], measure="phi"), "correlation"),
        (lambda: ll.plot.dependence([[1]], measure=np.eye(2)), "1 × 1"),
        (lambda: ll.plot.dependence([[1, 0]], measure=[[1, 0], [0]]), "rows of measure differ"),
        (lambda: ll.plot.labelsets([[1]], max_labelsets=0), "max_labelsets"),
        (lambda: ll.plot.labelsets([[1]], max_labels=10**6), "Lower it"),
    ],
)
def test_bad_options(draw, message):
    with pytest.raises(ll.LabelLatticeError, match=message):
        draw()


@pytest.mark.parametrize("shares", [(20, 30, 50), (1.5, -0.5, 0), (float("nan"), 0, 1), "abc"])
def test_a_landmark_outside_the_triangle_is_refused(shares):
    with pytest.raises(ll.InputError, match="outside the triangle"):
        ll.plot.triangle({"published": ll.Coordinates(*shares)})


def test_a_landmark_may_be_rounded():
    ax = ll.plot.triangle({"published": ll.Coordinates(0.33, 0.33, 0.33)})
    assert "published" in [text.get_text() for text in ax.texts]


FIGURES = pytest.mark.parametrize(
    "draw", [lambda labels: ll.smet(labels).plot(), ll.plot.labelsets, ll.plot.dependence]
)


@FIGURES
@pytest.mark.parametrize("labels", ["emotions", "delicious", [[1, 0, 1]], [[1], [0]], [[0]]])
def test_no_text_overlaps(draw, labels):
    assert_no_overlaps(draw(load(labels) if isinstance(labels, str) else labels))


@FIGURES
def test_names_stay_text(draw, tmp_path):
    ax = draw(ll.Context(load("emotions").Y[:, :5], label_names=ODD_NAMES))
    assert_no_overlaps(ax)
    save(ax, tmp_path / "figure.svg")
    svg = (tmp_path / "figure.svg").read_text("utf-8")
    for shown in (ODD_NAMES[0], "_hidden", "&lt;b&gt;&amp;", "…"):
        assert shown in svg


def test_long_names_keep_both_ends_and_their_width():
    assert shorten_name("topic/science/physics/optics", 16) == "topic/scie…ptics"
    assert shorten_name("安静的夜晚和快乐的音乐", 13) == "安静的夜…音乐"


def test_the_histogram_shows_counts_dots_and_what_it_leaves_out():
    ax = ll.plot.labelsets([{"a", "b"}] * 4 + [set()] * 2 + [{"b", "c", "d"}], max_labels=2)
    names = [name.get_text() for name in ax.get_yticklabels()]
    assert names == ["b", "a", "no labels", "other labels"]
    assert ax.collections[1].get_offsets().tolist() == [[0, 0], [0, 1], [1, 2], [2, 0]]
    heights = np.array(ax.containers[1].datavalues)
    assert heights / heights[-1] == pytest.approx([4, 2, 1])
    assert ("+2", (2, 3)) in [(text.get_text(), text.get_position()) for text in ax.texts]


@pytest.mark.parametrize("measure", ["correlation", "mutual_information", "array"])
def test_the_heat_map_keeps_and_joins_the_dependent_labels(measure):
    cells = np.random.default_rng(0).random((300, 8)) < 0.5
    cells[:, 7], cells[:, 5] = cells[:, 0], ~cells[:, 2]
    matrix = getattr(ll.dependence, measure, ll.dependence.correlation)(cells)
    ax = ll.plot.dependence(cells, measure=matrix if measure == "array" else measure, max_labels=4)
    order = [int(name.get_text()) for name in ax.get_yticklabels()]
    assert sorted([sorted(order[:2]), sorted(order[2:])]) == [[0, 7], [2, 5]]
    assert np.ma.allclose(ax.images[0].get_array(), matrix[np.ix_(order, order)])


def test_the_crosshair_is_hollow():
    ax = ll.smet([[1, 1, 0, 0], [1, 1, 1, 0], [0, 0, 0, 0], [0, 0, 1, 0]]).plot()
    ax.figure.set_dpi(200)
    ax.figure.canvas.draw()
    x, y = ax.transData.transform(ax.lines[0].get_xydata()[0]).astype(int)
    assert np.asarray(ax.figure.canvas.buffer_rgba())[-y, x].min() > 200


def test_the_triangle_measures_a_dataset_or_a_context_itself():
    scale = ll.datasets.ordinal_scale(5)
    expected = ll.plot.triangle(ll.smet(scale)).collections[-1].get_offsets()
    assert len(expected) == 5
    for given in (scale, [ll.Dataset(scale)], {"steps": scale}):
        assert np.array_equal(ll.plot.triangle(given).collections[-1].get_offsets(), expected)
