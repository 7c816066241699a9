"""A short run of the fuzzer, and what longer ones have found."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import labellattice as ll
from labellattice._data.options import Options
from labellattice._io.tables import body as bodies
from labellattice._io.tables.dialects import Dialect
from tests.io.fuzz import SAMPLES, check, fuzz


@pytest.mark.parametrize("target", SAMPLES)
def test_mutated_samples(target):
    assert list(fuzz(target, 0, lambda n_runs: n_runs < 60)) == []


FOUND = [
    ("a.csv", b",has wings, swims,flies\t\nduck,X,X,X\notter,,x,\n"),
    ("a.txt", b"4 6 0"),
    ("a.txt", b"5 3 2\n2\n0 0"),
    ("a.txt", b"4 6:\n0,\n"),
]


@pytest.mark.parametrize(("name", "content"), FOUND)
def test_found(name, content, file):
    check(file(name, content), {})


def test_a_broken_row_does_not_make_libsvm_a_table(read):
    with pytest.raises(ll.InputError, match='line 2: "2" is not a feature'):
        read("a.txt", "2 3 2\n0 0:13 2\n0 0:1\n")
    with pytest.raises(ll.InputError, match=r"line 1: .* is not a label id"):
        read("a.txt", "4 6 5;\n0,2 0:1.0 3:0.5\n 1:2.0\n")


cell = st.sampled_from(
    ["", "a", " ", '"', '""', '"a"', '"a,b"', '"a\nb"', 'a"b', '"a""', "\r", "\n"]
)


@settings(max_examples=400)
@given(st.lists(st.lists(cell, min_size=2, max_size=3).map(",".join), max_size=4).map("\n".join))
def test_what_polars_parses_directly_is_what_the_standard_library_parses(body):
    dialect = Dialect(",")
    direct = bodies._parse_directly(body, dialect, 2)
    try:
        records = bodies.Body(dialect, body).row_records("ab", Options())
        rows = [tuple(record.cells) for record in records]
    except ll.InputError as error:
        # Polars forgives some quotes that are not doubled.
        assert direct is None or "quote that opens" in str(error)  # noqa: PT017
    else:
        assert direct is None or direct.fill_null("").rows() == rows
