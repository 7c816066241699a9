import pytest

import labellattice as ll
from labellattice import _core


@pytest.fixture(params=_core.counting.cpu_paths())
def cpu_path(request, monkeypatch):
    monkeypatch.setenv("LABELLATTICE_CPU", request.param)
    assert _core.counting.cpu_path() == request.param


@pytest.fixture(scope="session")
def tags():
    """About a million concepts: enough for threads, tasks and batches."""
    return ll.datasets.make_tags(3000, 300, cardinality=18, random_state=1)


@pytest.fixture(scope="session")
def tags_count(tags):
    return ll.count_concepts(tags, n_jobs=1)
