"""Every search takes the CPU path that LABELLATTICE_CPU names."""

import numpy as np
import pytest

import labellattice as ll
from labellattice import _core
from labellattice._counting.limits import Limits

# The extension is called directly, since a public function may run several searches, and the
# first would hide what the others do.
SEARCHES = {
    "count": lambda cells: _core.counting.count_up_to(cells, 0, 10, 1, None),
    "list": lambda cells: _core.counting.Listing(cells, Limits(0, 0, 1), False, 1),
    "top": lambda cells: _core.counting.top_concepts(cells, Limits(0, 0, 1), 1, True, 1, None),
    "estimate": lambda cells: _core.counting.Problem(cells, 0).estimate(8, None, 0, 1),
    "task": lambda cells: (problem := _core.counting.Problem(cells, 0)).run(
        problem.root(), 10, None
    ),
    "lattice": lambda cells: _core.lattice.Lattice(cells, 0, 1, lambda done, total: None),
    "fitting support": lambda cells: _core.lattice.fitting_support(cells, 0, 10, 1),
}


@pytest.mark.parametrize("search", SEARCHES)
def test_every_search_refuses_an_unknown_path(search, monkeypatch):
    one_cell = _core.Context(np.array([0, 1], np.int64), np.array([0], np.uint32), 1)
    monkeypatch.setenv("LABELLATTICE_CPU", "quantum")
    with pytest.raises(ll.InputError, match=r"LABELLATTICE_CPU.*portable"):
        SEARCHES[search](one_cell)


def test_every_path_builds_the_boolean_lattice(cpu_path):
    lattice = ll.concept_lattice(~np.eye(8, dtype=bool))
    assert (len(lattice), len(lattice.edges)) == (2**8, 8 * 2**7)
