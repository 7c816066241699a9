"""Selecting, renaming and counting labels, on a Context and on a Dataset."""

import inspect
import pickle
import warnings

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import labellattice as ll
from tests.strategies import matrices

COAST = "id,depth,tags\nbay,1.5,sea|sun\ncape,2.5,fog|Sea\nhill,0.5,sun\n"


@pytest.fixture
def coast(tmp_path):
    (tmp_path / "coast.csv").write_text(COAST)
    return ll.read(tmp_path / "coast.csv")


def tags_of(data):
    return [set(data.intent([row])) for row in range(data.n_rows)]


@given(matrices(), st.randoms())
def test_select_takes_columns(cells, random):
    columns = random.sample(range(cells.shape[1]), random.randint(0, cells.shape[1]))
    selected = ll.Context(cells).select([str(column) for column in columns])
    assert selected.label_names == tuple(map(str, columns))
    assert np.array_equal(selected.to_numpy(), cells[:, columns])
    assert np.array_equal(selected.label_counts, cells[:, columns].sum(axis=0))


@given(matrices(), st.randoms())
def test_rename_maps_every_tag(cells, random):
    context = ll.Context(cells)
    mapping = {
        name: random.choice("012ab") for name in context.label_names if random.random() < 0.6
    }
    renamed = context.rename(mapping)
    new_names = [mapping.get(name, name) for name in context.label_names]
    assert renamed.label_names == tuple(sorted(set(new_names), key=new_names.index))
    assert tags_of(renamed) == [{mapping.get(tag, tag) for tag in row} for row in tags_of(context)]


def test_a_set_of_names_is_selected_in_column_order(coast):
    assert coast.select({"sun", "fog", "Sea"}).label_names == ("Sea", "fog", "sun")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda data: data.select(["sunn"]), 'no label "sunn".*"sun"'),
        (lambda data: data.select(["sun", "sun"]), '"sun" is selected 2 times'),
        (lambda data: data.select(data.label_counts > 1), "not by a boolean mask"),
        (lambda data: data.extent([True, False, False, False]), "not by a boolean mask"),
        (lambda data: data.rename({"fogg": "mist"}), 'no label "fogg".*"fog"'),
        (lambda data: data.rename(["a", "b", "c", "d"]), "Give a dict"),
        (lambda data: data.rename({"fog": None}), 'new name of "fog" is None'),
    ],
)
def test_bad_names_are_refused(coast, call, message):
    with pytest.raises(ll.InputError, match=message):
        call(coast)


@pytest.mark.parametrize("source", ["csv", "arff", "parquet"])
@pytest.mark.parametrize("target", ["csv", "arff", "parquet", "jsonl"])
def test_a_changed_dataset_keeps_its_features_and_writes_its_new_labels(
    coast, source, target, tmp_path
):
    with warnings.catch_warnings(action="ignore"):
        ll.write(coast, tmp_path / f"in.{source}")
        data = ll.read(tmp_path / f"in.{source}")
        changed = data.rename({"Sea": "sea", "fog": "mist"}).select(["mist", "sea"])
        ll.write(pickle.loads(pickle.dumps(changed)), tmp_path / f"out.{target}")
    back = ll.read(tmp_path / f"out.{target}")
    assert tags_of(back) == [{"sea"}, {"sea", "mist"}, set()]
    assert back.row_names == ("bay", "cape", "hill")
    assert back.X.tolist() == [[1.5], [2.5], [0.5]]
    assert data.context == coast.context


def test_a_dataset_has_all_that_a_context_has():
    for name in [name for name in vars(ll.Context) if not name.startswith("_")]:
        ours, theirs = getattr(ll.Dataset, name), getattr(ll.Context, name)
        if callable(theirs):
            assert inspect.signature(ours).parameters == inspect.signature(theirs).parameters


@pytest.mark.parametrize(
    "question",
    [
        lambda data: (data.n_rows, data.n_labels, data.row_names, data.label_counts.tolist()),
        lambda data: (data.to_numpy().tolist(), data.to_sparse().toarray().tolist()),
        lambda data: (data.transpose(), data.clarify(), data.reduce()),
        lambda data: (data.intent(["bay"]), data.extent("sun").tolist(), data.closure(["sea"])),
        lambda data: (data.join_irreducibles(), data.meet_irreducibles()),
        lambda data: data.implications(max_implications=1, max_exclusions=2),
        lambda data: data.from_tags([[10, 2]], row_names=["only"]).intent(["only"]),
    ],
)
def test_a_dataset_answers_as_its_context(coast, question):
    assert question(coast) == question(coast.context)


def test_features_outlast_renaming_one_label_at_a_time(coast):
    data = coast
    for step in range(2000):
        data = data.rename({data.label_names[0]: f"name {step}"})
    assert data.X.tolist() == [[1.5], [2.5], [0.5]]


def test_features_follow_thousands_of_takes():
    random, X = np.random.default_rng(0), np.arange(20.0).reshape(10, 2)
    data = ll.Dataset(np.eye(10), X=X)
    for _ in range(2000):
        rows = random.permutation(10)
        data, X = data.take(rows).rename({}), X[rows]
    assert np.array_equal(data.take([3, 3]).X, X[[3, 3]])
    assert np.array_equal(data.Y.argmax(axis=1), X[:, 0] / 2)
