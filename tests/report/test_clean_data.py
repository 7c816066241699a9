"""Data without a fault gets no warning of one."""

import numpy as np
import polars as pl
import pytest

import labellattice as ll
from labellattice._report.findings import findings_of_several
from tests.report.cases import xrays
from tests.report.quick import findings, surveyed


def independent(rng, n_rows, n_labels, most):
    return rng.random((n_rows, n_labels)) < rng.uniform(most / 10, most, n_labels)


def without_empty_rows(Y):
    return Y[Y.any(axis=1)]


def single_label(rng, n_rows):
    return np.eye(6, dtype=bool)[rng.choice(6, n_rows, p=[0.6, 0.2, 0.1, 0.05, 0.03, 0.02])]


CLEAN = {
    "independent": lambda rng, n: independent(rng, n, 8, 0.6),
    "sparse": lambda rng, n: independent(rng, n, 30, 0.03),
    "sparse, never empty": lambda rng, n: without_empty_rows(independent(rng, 8 * n, 12, 0.04)),
    "one dominant": lambda rng, n: without_empty_rows(rng.random((n, 6)) < [0.9, *[0.03] * 5]),
    "nearly full": lambda rng, n: rng.random((n, 8)) < 0.97,
    "single label": single_label,
    "nearly single": lambda rng, n: single_label(rng, n) | (rng.random((n, 6)) < 0.02),
    "long tail": lambda rng, n: rng.random((n, 200)) < 0.5 / np.arange(1, 201),
    "tags": lambda rng, n: ll.datasets.make_tags(n, 25, cardinality=2, random_state=rng).to_numpy(),
}


@pytest.mark.parametrize("kind", CLEAN)
@pytest.mark.parametrize("seed", range(6))
def test_generated_labels(kind, seed):
    Y = CLEAN[kind](np.random.default_rng(seed), (40, 300, 2000)[seed % 3])
    names = ["other", *(f"label {at}" for at in range(1, Y.shape[1]))] if seed % 2 else None
    found = findings(ll.Context(Y, label_names=names))
    is_constant = Y.any(axis=0) == Y.all(axis=0)
    warned = [topic for topic in found if found[topic]["level"] == "warning"]
    assert warned == (["constant"] if is_constant.any() else [])
    assert found["catch-all"]["level"] == "fine"
    assert kind == "tags" or found["rules"]["level"] == "fine"


def test_noise_with_more_labels_than_rows_has_no_rows_to_review():
    found = findings(np.random.default_rng(0).random((40, 150)) < 0.5)["suspects"]
    assert (found["headline"], found["first_rows"]) == (
        "The labels vary too much to judge rows",
        (),
    )


def test_columns_that_are_neither_groups_nor_texts():
    rows = np.arange(300)
    table = {
        "patient_id": rows,
        "text": [f"a text of its own, {row}" for row in rows],
        "ward": [f"the ward on floor number {row % 8}" for row in rows],
        "city": [f"town{row % 170}" for row in rows],
        "taken": [f"2020-01-01 10:{row % 60:02}:00.000000" for row in rows],
        "tags": [["a", "b"], ["b"], ["a", "c"], ["c"], ["a"]] * 60,
    }
    for columns in (table, table.keys() - {"text"}):
        found = findings(ll.read(pl.DataFrame(table).select(sorted(columns))))
        assert found["groups"]["level"] == found["conflicts"]["level"] == "fine"


@pytest.mark.parametrize("seed", range(5))
def test_parts_that_were_split_by_patient(seed):
    table = xrays(seed=seed)
    parts = table.filter(pl.col("Patient ID") % 4 > 0), table.filter(pl.col("Patient ID") % 4 == 0)
    surveys = [surveyed(ll.read(part), name) for part, name in zip(parts, "ab", strict=True)]
    assert [found for found in findings_of_several(surveys) if found.level == "warning"] == []
