import numpy as np
import pytest
from matplotlib import pyplot

import labellattice as ll
from labellattice._figures.triangle_points import triangle_xy
from labellattice.model_selection import HapaxRelabeler, audit_split, threshold_sweep
from tests.data import load


def drawn(ax):
    ax.figure.canvas.draw()
    return ax


def test_the_split_figure_shows_frequencies_and_missing_labels():
    tags = [{"$a_$", "b"}, {"$a_$", "b"}, {"b"}, set()]
    ax = drawn(ll.plot.split(audit_split(tags, {"_x": [0, 1], "$y_$": [2, 3]})))
    _, dots, crosses = ax.collections
    assert [text.get_text() for text in ax.get_yticklabels()] == ["b (3)", "$a_$ (2)"]
    assert dots.get_offsets()[:, 0].tolist() == pytest.approx([4 / 3, 2 / 3, 2])
    assert crosses.get_offsets()[:, 0].tolist() == [0]
    assert [text.get_text() for text in ax.get_legend().texts][:2] == ["_x", "$y_$"]


def test_the_split_figure_picks_the_least_balanced_labels():
    labels = np.array([[1, 1, 0], [1, 1, 1], [1, 0, 0], [1, 0, 1]])
    ax = audit_split(labels, [0, 0, 1, 1]).plot(max_labels=1)
    assert [text.get_text() for text in ax.get_yticklabels()] == ["1 (2)"]


@pytest.mark.parametrize("labels", [np.eye(20), np.zeros((20, 2))])
@pytest.mark.parametrize("n_parts", [1, 10])
def test_the_split_figure_of_odd_splits(labels, n_parts):
    ax = drawn(audit_split(labels, np.arange(20) % n_parts).plot())
    assert len(ax.get_yticks()) == labels.any(axis=0).sum()


def test_the_sweep_figure():
    sweep = threshold_sweep(load("emotions"), [0, 4, 25], random_state=0)
    labels, folds, concepts = drawn(sweep.plot()).figure.axes
    angry = sweep.by_label.filter(label="angry-aggresive").select("delta_h", "m", "vi")
    assert any(
        np.allclose(path, triangle_xy(angry)) for path in labels.collections[2].get_segments()
    )
    assert sum(len(line.get_xdata()) for line in folds.lines) == len(sweep.by_fold)
    assert list(concepts.lines[1].get_ydata()) == list(
        sweep.by_fold.filter(part="test")["concepts"]
    )


@pytest.mark.parametrize("view", [None, "labels", "folds", "concepts"])
def test_each_view_fits_given_axes_even_when_counts_were_given_up(view):
    sweep = threshold_sweep(ll.datasets.contranominal_scale(20), [0], max_concepts=100)
    figure, ax = pyplot.subplots()
    assert drawn(ll.plot.threshold_sweep(sweep, ax=ax, view=view)) is ax
    assert figure.axes == [ax]


def test_the_figure_of_a_relabelling():
    ax = drawn(HapaxRelabeler(4).fit(None, load("emotions")).report_.plot())
    assert [text.get_text() for text in ax.get_legend().texts] == ["before", "after", "aggregate"]


def test_bad_input():
    plot = ll.plot
    for draw in plot.split, plot.threshold_sweep, plot.chain_plan, plot.critical_difference:
        with pytest.raises(ll.InputError, match="draws a result of"):
            draw(np.eye(3))
    with pytest.raises(ll.InputError, match='"folds"'):
        threshold_sweep(np.eye(5), [0]).plot(view="fold")
