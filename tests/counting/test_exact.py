import _thread
import json
import math
import multiprocessing
import subprocess
import sys
import threading

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import labellattice as ll
from benches.baselines.counting import in_close, supports_by_intersection
from benches.data import ALL_MULTILABEL, SPARSE, load_context
from labellattice import _core
from labellattice._counting import forecast
from labellattice.datasets import contranominal_scale, nominal_scale, ordinal_scale
from tests.data import CROSS_TABLES, MULTILABEL, TRANSACTIONS, data_file, load, reference
from tests.strategies import matrices, random_matrix


@pytest.mark.parametrize("name", MULTILABEL + TRANSACTIONS + CROSS_TABLES)
def test_published_counts(name, cpu_path):
    expected = dict(reference()[name].get("concepts_by_min_support", {}))
    if name != "chess":  # Its full count is slow, and has a test of its own.
        expected["0"] = reference()[name]["concepts"]
    assert {s: ll.count_concepts(load(name), min_support=int(s)) for s in expected} == expected


@pytest.mark.slow
def test_the_full_count_of_chess(cpu_path):
    assert ll.count_concepts(load("chess"), progress=False) == reference()["chess"]["concepts"]


def test_the_counts_of_the_papers_table(cpu_path):
    table = pl.read_csv(data_file("table1/index.tsv"), separator="\t")
    counts = {name: ll.count_concepts(load_context(name)) for name in ALL_MULTILABEL}
    assert counts == dict(table.select("name", "concepts").rows())


@pytest.mark.slow
@pytest.mark.parametrize("name", SPARSE)
def test_the_counts_of_large_sparse_data(name, cpu_path):
    expected, context = reference("more_datasets")["sparse"][name], load_context(name)
    assert {s: ll.count_concepts(context, min_support=int(s)) for s in expected} == expected


@pytest.mark.parametrize("min_support", [0, 2, 5])
def test_wide_data_is_searched_transposed(min_support):
    cells = random_matrix(14, 2000, 0.5, seed=0)
    assert _core.counting.Problem(ll.Context(cells)._cells, min_support).is_transposed
    expected = sorted(s for s in supports_by_intersection(cells).values() if s >= min_support)
    listed = pl.concat(ll.iter_concepts(cells, min_support=min_support))
    assert sorted(listed["support"]) == expected
    assert ll.count_concepts(cells, min_support=min_support) == len(expected)


def test_a_row_with_every_label_changes_no_count():
    tags = ll.datasets.make_tags(3000, 3000, random_state=0).to_numpy()
    with_full_row = np.vstack([tags, np.ones(3000, bool)])
    assert ll.count_concepts(with_full_row) == ll.count_concepts(tags)
    assert ll.count_concepts(with_full_row, min_support=4) == ll.count_concepts(tags, min_support=3)


@given(matrices(12, 12))
def test_each_min_support_matches_the_definition(cells):
    supports = np.array(list(supports_by_intersection(cells).values()))
    for min_support in range(len(cells) + 2):
        assert ll.count_concepts(cells, min_support=min_support) == sum(supports >= min_support)
    assert in_close(cells) == len(supports)


@pytest.mark.parametrize("n_rows", [63, 64, 65, 127, 128, 129])
@pytest.mark.parametrize("n_labels", [63, 64, 65, 127, 128, 129])
def test_sizes_around_word_boundaries(n_rows, n_labels, cpu_path):
    cells = random_matrix(n_rows, n_labels, 0.15, seed=n_rows * n_labels)
    assert ll.count_concepts(cells) == in_close(cells)


@given(matrices(40, 20), st.integers(0, 2**32 - 1))
def test_transposing_and_permuting_change_no_count(cells, seed):
    random = np.random.default_rng(seed)
    shuffled = random.permutation(random.permutation(cells), axis=1)
    assert ll.count_concepts(cells.T) == ll.count_concepts(shuffled) == ll.count_concepts(cells)


def test_repeating_every_row_scales_the_supports(tags):
    repeated = tags.take(np.repeat(np.arange(tags.n_rows), 7))
    assert ll.count_concepts(repeated, min_support=29) == ll.count_concepts(tags, min_support=5)


@pytest.mark.parametrize("n", [2, 3, 64, 65, 256])
def test_the_standard_scales(n):
    assert ll.count_concepts(nominal_scale(n)) == n + 2
    assert ll.count_concepts(ordinal_scale(n)) == n
    assert ll.count_concepts(contranominal_scale(n)) == 2**n
    assert ll.count_concepts(contranominal_scale(n), min_support=1) == 2**n - 1
    assert ll.count_concepts(contranominal_scale(n), min_support=max(n - 2, 0)) == sum(
        math.comb(n, missing) for missing in range(3)
    )


def test_a_product_is_counted_as_one(tags, tags_count):
    a, b = tags.to_numpy(), nominal_scale(5).to_numpy()
    product = np.block([[a, np.ones((len(a), 5))], [np.ones((5, a.shape[1])), b]])
    assert (
        ll.count_concepts(np.random.default_rng(0).permutation(product, axis=1)) == 7 * tags_count
    )


def test_a_share_is_rounded_up_without_float_error():
    scale = ordinal_scale(100)  # It has one concept of each support from 1 to 100.
    counts = [
        ll.count_concepts(scale, min_support=share) for share in (0.07, 0.071, 1.0, 1, 10**30)
    ]
    assert counts == [94, 93, 1, 100, 0]


@pytest.mark.parametrize("n_jobs", [2, 3, 16, -1])
def test_threads_change_no_count(tags, tags_count, n_jobs):
    assert ll.count_concepts(tags, n_jobs=n_jobs) == tags_count


@pytest.mark.parametrize(
    "options",
    [
        *({"min_support": value} for value in (-1, 1.5, -0.1, math.nan, "5", True, None)),
        *({"n_jobs": value} for value in (0, 1.5, "2")),
        {"executor": "tcp://somewhere"},
        {"checkpoint": True},
    ],
    ids=str,
)
def test_bad_options_are_named(options):
    with pytest.raises(ll.InputError, match=f"{next(iter(options))} is .*Give"):
        ll.count_concepts([[1]], **options)


@pytest.mark.parametrize("in_tasks", [False, True])
def test_ctrl_c_ends_a_count_that_never_would(in_tasks, tmp_path):
    # The timer can fire only if the count has released the interpreter.
    threading.Timer(0.3, _thread.interrupt_main).start()
    folder = tmp_path if in_tasks else None
    with pytest.raises(KeyboardInterrupt):
        ll.count_concepts(contranominal_scale(90), min_support=2, checkpoint=folder, progress=False)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot fork")
@pytest.mark.filterwarnings("ignore:.*fork.*")
def test_a_forked_child_can_count(tags, tags_count):
    assert ll.count_concepts(tags, n_jobs=2) == tags_count
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(ll.count_concepts, (tags,), {"n_jobs": 2}).get(300) == tags_count


def test_a_count_of_years_is_announced(monkeypatch):
    monkeypatch.setattr(forecast, "_ESTIMATE_WITHOUT_BAR_SECONDS", 0.1)
    # The tests turn warnings into errors, which also ends the count.
    with pytest.raises(ll.LabelLatticeWarning, match=r"e27 concepts.*years.*--estimate"):
        ll.count_concepts(contranominal_scale(91), min_support=2)


def test_the_bar_is_drawn_before_the_first_estimate(monkeypatch):
    drawn = []

    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(forecast, "_ESTIMATES", ((0.0, 1),))
    monkeypatch.setattr(forecast.Forecast, "_estimate", interrupt)
    monkeypatch.setattr(forecast.ProgressBar, "__call__", lambda _, *shown: drawn.append(shown))
    with pytest.raises(KeyboardInterrupt):
        ll.count_concepts(contranominal_scale(90), min_support=2, progress=True)
    assert drawn[-1][-1].endswith(" concepts")


def test_the_bar_goes_to_standard_error_only_when_wanted(tags, capsys):
    ll.count_concepts(tags)
    assert capsys.readouterr() == ("", "")
    ll.count_concepts(tags, progress=True)
    out, err = capsys.readouterr()
    assert (out, "Counting" in err) == ("", True)


def test_the_command_prints_the_bare_count(cli):
    enron = data_file("enron.arff")
    assert cli("count", enron) == (0, "1595\n", "")
    assert cli("count", data_file("birds-train.arff"), data_file("birds-test.arff")).out == "154\n"
    result = json.loads(cli("count", enron, "--min-support", "5.85%", "--json").out)
    assert (result["format_version"], result["min_support"], result["concepts"]) == (1, 100, 33)


def test_the_command_prints_a_count_of_any_length(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("labellattice._counting.count_concepts", lambda *_, **__: 10**5000)
    (tmp_path / "a.dat").write_text("1\n")
    assert cli("count", tmp_path / "a.dat").out == "1" + "0" * 5000 + "\n"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--min-support", "-1"], "such as 5%"),
        (["--min-support", "0.5"], "such as 5%"),
        (["--jobs", "0"], "--jobs is 0"),
        (["--estimate", "--checkpoint", "x"], "Leave out"),
        (["missing.arff"], "missing.arff"),
    ],
)
def test_the_command_refuses_with_one_message(cli, tmp_path, arguments, message):
    (tmp_path / "a.dat").write_text("1\n")
    status, out, err = cli("count", tmp_path / "a.dat", *arguments)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err


def test_counting_a_file_loads_no_heavy_library():
    code = """
import atexit, sys
from labellattice._cli import main
heavy = {"sklearn", "matplotlib", "scipy", "polars", "pandas"}
atexit.register(lambda: print(sorted(heavy & set(sys.modules))))
main()
"""
    command = [sys.executable, "-c", code, "count", data_file("emotions.arff")]
    assert subprocess.run(command, capture_output=True, text=True).stdout == "30\n[]\n"
