"""After a fork, a call works or names the remedy. It never hangs."""

import json
import multiprocessing
import os
import pickle
import subprocess
import sys

import numpy as np
import polars as pl
import pytest
from sklearn.naive_bayes import GaussianNB

import labellattice as ll
from labellattice import classifiers as c
from labellattice import dependence, model_selection

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="Only Linux lists a process's threads"),
    pytest.mark.filterwarnings("ignore:.*fork.*"),
    pytest.mark.filterwarnings("ignore::labellattice.LabelLatticeWarning"),
]

RANDOM = np.random.default_rng(0)
X, Y = RANDOM.random((300, 3)), (RANDOM.random((300, 6)) < 0.4).astype(int)
Y[:, 0] |= Y[:, 1]
CHAIN = c.ClassifierChain(GaussianNB())

WORK = [
    "ll.read('a.arff').X",
    "ll.write(Y, 'b.arff')",
    "plain.take([2, 1]).X",
    "ll.Context(pl.Series([['a'], ['a', 'b']]))",
    "ll.Context(pl.DataFrame(Y))",
    "ll.describe(Y).n_rows",
    "ll.count_concepts(Y)",
    "ll.concept_lattice(Y)",
    "model_selection.split(Y, [0.5, 0.5])",
    "CHAIN.fit(X, Y).predict(X)",
    "c.IrreduciblePowerset(GaussianNB()).fit(X, Y).predict(X)",
]
NEED_POLARS = [
    *(f"ll.read('a.{suffix}')" for suffix in ("csv", "jsonl", "parquet", "xlsx")),
    *(f"ll.write(Y, 'b.{suffix}')" for suffix in ("csv", "jsonl", "parquet", "xlsx")),
    "ll.write(Y, 'b.parquet', form='indicators')",
    "ll.write(Y, 'b.csv', form='long')",
    "ll.write(ll.Dataset(Y, X=X), 'b.xlsx')",
    "ll.write(plain, 'b.arff')",
    "plain",
    "untidy.X",
    "keyed.X",
    "long.take([1]).X",
    "ll.Context(pl.LazyFrame(Y))",
    "ll.describe(Y)",
    "ll.smet(Y)",
    "ll.labelset_histogram(Y)",
    "ll.Context(Y).reduce()",
    "ll.Context(Y).implications()",
    "ll.association_rules(Y)",
    "len(ll.canonical_basis(Y))",
    "[len(batch) for batch in ll.iter_concepts(Y)]",
    "[len(batch) for batch in ll.iter_concepts(Y, min_support=2, maximal=True, extents=True)]",
    "len(ll.top_concepts(Y, 2))",
    "len(ll.top_concepts(Y, extents=True))",
    "len(ll.concept_lattice(Y).to_frame())",
    "len(dependence.strongest_pairs(Y))",
    "ll.report(Y)",
    "ll.find_label_issues(Y)",
    "model_selection.audit_split(Y, model_selection.split(Y, [0.5, 0.5]))",
    "model_selection.audit_split(Y, [range(150), range(150, 300)], groups=np.arange(300) % 7)",
    "model_selection.threshold_sweep(Y)",
    "model_selection.HapaxRelabeler().fit_resample(X, Y)",
    "len(model_selection.train_test_split(pl.DataFrame(X), stratify=Y))",
    "CHAIN.fit(pl.DataFrame(X), Y)",
    "c.plan_chain(Y, order='implications')",
    "c.compare({'a': CHAIN, 'b': CHAIN}, {'data': (X, Y)}, cv=2)",
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("forks")
    for suffix in ("arff", "csv", "jsonl", "parquet", "xlsx"):
        ll.write(ll.Dataset(Y, X=X), folder / f"a.{suffix}")
    (folder / "untidy.csv").write_text('depth,tags\n"1,5",a|b\nNA,b\n')
    (folder / "keyed.csv").write_text("userId,tags\n1,a|b\n2,b\n3,b\n")
    (folder / "long.csv").write_text("id,depth,tag\na,1,x\na,1,y\nb,2,x\n")
    return folder


def outcome_in_child(code, folder):
    """Evaluate the code, print its result and send it back, as a pool's worker might."""
    files = {"plain": "a.csv", "untidy": "untidy.csv", "keyed": "keyed.csv", "long": "long.csv"}
    names = {name: ll.read(folder / file) for name, file in files.items()}
    names |= {"dependence": dependence, "model_selection": model_selection, "pl": pl}
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)

    def run():
        os.chdir(folder)
        try:
            result = eval(code, globals() | names)
            sender.send(("done", repr(result), len(pickle.dumps(result))))
        except Exception as error:
            sender.send((type(error).__name__, str(error)))

    child = context.Process(target=run)
    child.start()
    with receiver, sender:
        outcome = receiver.recv() if receiver.poll(100) else ("hung", "")
    child.kill()
    child.join()
    return outcome


@pytest.mark.parametrize("code", WORK)
def test_it_works_in_a_forked_child(code, folder):
    assert outcome_in_child(code, folder)[0] == "done"


@pytest.mark.parametrize("code", NEED_POLARS)
def test_it_works_in_a_forked_child_or_names_the_remedy(code, folder):
    kind, text, *_ = outcome_in_child(code, folder)
    assert kind == "done" or (kind == "LabelLatticeError" and '"spawn"' in text), (kind, text)


@pytest.mark.slow
def test_tables_are_read_before_polars_has_run_and_with_the_remedy(folder):
    code = """
import json, multiprocessing, sys, polars, labellattice as ll
def n_rows(method):
    with multiprocessing.get_context(method).Pool(1) as pool:
        try:
            return len(pool.apply_async(ll.read, [sys.argv[1]]).get(100))
        except ll.LabelLatticeError:
            return None
print(json.dumps([n_rows("fork"), len(ll.read(sys.argv[1])), n_rows("fork"), n_rows("spawn")]))
"""
    printed = subprocess.check_output([sys.executable, "-c", code, folder / "a.csv"])
    assert json.loads(printed) == [300, 300, None, 300]
