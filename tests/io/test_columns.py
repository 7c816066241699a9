"""The columns beside the labels."""

import pickle

import pytest

import labellattice as ll
from tests.io.helpers import INPUTS


def test_a_table_gives_back_its_other_columns(read):
    data = read("a.csv", "id,text,depth,tags\na,Calm day,2,sea|sun\nb,,7,fog\n")
    assert data.column_names == ("id", "text", "depth")
    assert data.column("text").to_list() == ["Calm day", None]
    part = pickle.loads(pickle.dumps(data.take([1]).select(["fog"])))
    assert (part.column("depth").name, part.column("depth").to_list()) == ("depth", [7])
    assert data.counts is None


def test_arff_gives_back_its_nominal_values():
    kinds = ll.read(INPUTS / "mulan_quoted.arff").column("kind of day")
    assert kinds.to_list() == ["calm, dry", "wet {very}", "wet {very}"]


@pytest.mark.parametrize(
    ("name", "message"),
    [("txet", 'nearest names are "text"'), ("sea", "is a label"), ("seen", "differs between")],
)
def test_what_is_no_column_is_refused(name, message, read):
    data = read("a.csv", "id,text,seen,tag\n1,a,5,sea\n1,a,6,sun\n")
    with pytest.raises(ll.InputError, match=message):
        data.column(name)
