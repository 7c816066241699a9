import itertools
import pickle
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from scipy.stats import chi2, chi2_contingency
from sklearn.metrics import mutual_info_score

import labellattice as ll
from labellattice.classifiers import plan_chain
from tests.classifiers.cases import problem
from tests.data import load
from tests.strategies import matrices

TALK_PATH = tuple(label - 1 for label in (2, 5, 4, 1, 3, 6))


def test_the_talks_matrix_gives_its_path():
    matrix = np.zeros((6, 6))
    matrix[np.triu_indices(6, 1)] = [
        *(0.01, 0.65, 0.58, 0.33, 0.2),
        *(0.05, 0.3, 0.52, 0.33),
        *(0.24, 0.06, 0.85),
        *(0.83, 0.56),
        0.28,
    ]
    assert plan_chain(np.eye(6), dependence=matrix).paths == (TALK_PATH,)


def test_emotions_gives_the_talks_path():
    data = load("emotions")
    plan = plan_chain(data)
    assert plan.order == TALK_PATH
    assert plan.links["bits"][0] == pytest.approx(mutual_info_score(*data.Y.T[[1, 4]]) / np.log(2))


@given(matrices(30, 9, min_rows=1, min_labels=1))
def test_every_plan_holds_each_label_once_and_after_its_parents(labels):
    for options in (
        {"extra_links": True},
        {"cutoff": 0.2},
        {"order": "implications"},
        {"order": "random", "random_state": 0},
    ):
        plan = plan_chain(labels, **options)
        assert sorted(plan.order) == list(range(labels.shape[1]))
        for step, label in enumerate(plan.order):
            assert set(plan.parents[label]) <= set(plan.order[:step])


@pytest.mark.parametrize("seed", range(5))
def test_the_cutoff_is_a_g_test(seed):
    labels = problem(80, 2, seed)[1]
    table = np.bincount(labels @ [2, 1], minlength=4).reshape(2, 2)
    p = chi2_contingency(table, correction=False, lambda_="log-likelihood").pvalue
    assert plan_chain(labels, cutoff=min(p * 1.01, 1)).paths == ((0, 1),)
    assert plan_chain(labels, cutoff=p * 0.99).paths == ((0,), (1,))


def test_extra_links_are_the_best_significant_ones():
    labels = problem(150, 8)[1]
    plan = plan_chain(labels, extra_links=True)

    def g(a, b, given):
        parts = [labels[labels[:, given] == value] for value in (0, 1)]
        return sum(2 * len(part) * mutual_info_score(part[:, a], part[:, b]) for part in parts)

    for step in range(2, 8):
        *earlier, parent, label = plan.order[: step + 1]
        best, other = max((g(label, other, parent), other) for other in earlier)
        assert plan.parents[label] == ((parent, other) if chi2.sf(best, 2) < 0.05 else (parent,))
    assert {len(plan.parents[label]) for label in plan.order[2:]} == {1, 2}


def test_implications_chain_a_hierarchy_and_leave_the_rest_alone():
    rows = [{"animal", "dog", "pug", "all"}, {"animal", "dog", "red", "all"}, {"animal", "all"}]
    labels = ll.Context(
        [*rows, {"red", "all"}], label_names=["pug", "red", "animal", "dog", "all", "unused"]
    )
    assert plan_chain(labels, order="implications").paths == ((2, 3, 0), (4,), (1,), (5,))


def test_orders_by_name_position_and_plan():
    labels = ll.Context(np.eye(3), label_names=["a", "b", "c"])
    plan = plan_chain(labels, order=["c", "a", "b"])
    assert plan.order == (2, 0, 1)
    assert plan == plan_chain(labels, order=np.array([2, 0, 1]))
    assert plan == plan_chain(np.eye(3), order=pickle.loads(pickle.dumps(plan)))
    with pytest.raises(ll.InputError, match="Plan again"):
        plan_chain(ll.Context(labels, label_names=["b", "a", "c"]), order=plan)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"order": [0, 1]}, 'no permutation: it lacks "2"'),
        ({"order": [0, 1, 1]}, "no permutation: it repeats 1"),
        ({"order": [1, 2, 3]}, "no permutation: there is no label 3"),
        ({"order": [0.5, 1, 2]}, "no permutation"),
        ({"order": 3}, "no permutation"),
        ({"order": "best"}, "mutual_information"),
        ({"cutoff": 5}, "cutoff is 5"),
        ({"order": "random", "cutoff": 0.05}, "need order"),
        ({"dependence": np.eye(2)}, "3 × 3"),
        ({"dependence": [[0, 1, 1], [0, 1], [0]]}, "rows of dependence differ"),
        ({"dependence": np.full((3, 3), np.nan)}, "finite"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(ll.InputError, match=message):
        plan_chain(np.eye(3), **options)


def test_printing_and_drawing_keep_names_as_text():
    names = [f"<b>$x_{{{at}$" for at in range(30)]
    plan = plan_chain(ll.Context(problem(200, 30)[1], label_names=names), extra_links=True)
    assert " → ".join(names[label] for label in plan.order[:2]) in str(plan)
    assert "<b>" not in plan._repr_html_()
    ax = plan.plot(max_labels=25)
    ax.figure.canvas.draw()
    drawn = [text for text in ax.texts if text.get_text() in names]
    assert [text.get_text() for text in drawn] == [names[label] for label in plan.order[:25]]
    boxes = [text.get_window_extent() for text in drawn]
    assert not any(a.overlaps(b) for a, b in itertools.combinations(boxes, 2))


def test_planning_loads_no_scikit_learn():
    code = "import sys, labellattice as ll; ll.classifiers.plan_chain([[0, 1], [1, 1]]).links"
    subprocess.run(
        [sys.executable, "-c", code + "; assert 'sklearn' not in sys.modules"], check=True
    )
