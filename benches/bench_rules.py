"""The canonical basis beside odis, and association rules beside pyfim and mlxtend.

Our time is for one thread, from data already read to the finished table. Each peer gets the data
in its own form, made beforehand. The peers list all rules, redundant ones included. Less those, and
mlxtend's rules with several conclusions, their rules must equal ours.
"""

import tempfile
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import labellattice as ll
from benches.baselines.rules import without_redundant
from benches.data import load_context
from benches.measure import best_seconds, run_python
from tests.data import reference

# The data sets on which odis is quick enough to run.
SMALL = ("birds", "emotions", "enron", "flags", "foodtruck", "genbase", "medical", "yeast")
CASES = {
    name: (
        known["rules"]["min_support"],
        known["rules"]["min_confidence"],
        known["rules"]["max_premise"],
    )
    for name, known in reference("rules").items()
} | {"chess": (1000, 0.95, 3), "retail": (10, 0.9, 3), "tmc2007": (10, 0.9, 3)}
# chess and retail are left out, to keep the run short.
MLXTEND = ("bibtex", "cal500", "delicious", "emotions", "enron", "mushroom", "tmc2007", "yeast")

MILLION_ROWS = """
import time, labellattice as ll
context = ll.datasets.make_tags(1_000_000, 30_000, cardinality=5, random_state=0)
start = time.perf_counter()
found = ll.{}(context, min_support=10, n_jobs=1)
print(f"{{len(found):,}} rules in {{time.perf_counter() - start:.2g}} s")
"""


def as_sets(pairs):
    """Each premise with its closure."""
    return {(frozenset(premise), frozenset([*premise, *added])) for premise, added in pairs}


@pytest.mark.parametrize("name", SMALL)
def test_basis_against_odis(race, name):
    odis = pytest.importorskip("odis")
    context = load_context(name)
    # odis knows no supports, so it is spared the repeated rows.
    with tempfile.TemporaryDirectory() as folder:
        ll.write(context._labelsets().sets, path := Path(folder, "data.cxt"))
        theirs = odis.FormalContext.from_file(str(path))
    peers = {
        "odis: plain": theirs.canonical_basis,
        "odis: optimised": theirs.canonical_basis_optimised,
    }
    ours, found = race(
        "Canonical basis", name, lambda: ll.canonical_basis(context, n_jobs=1), peers
    )
    for basis in found:
        assert as_sets(basis.to_python()) == as_sets(ours.drop("support").rows())


@pytest.mark.parametrize("n_jobs", [1, 2])
@pytest.mark.parametrize("name", ["bibtex", "mushroom"])
def test_large_bases(record, name, n_jobs):
    """A thread needs the rules of the more frequent labels first, which limits the gain."""
    context = load_context(name)
    seconds = best_seconds(lambda: ll.canonical_basis(context, n_jobs=n_jobs))
    record(f"Canonical basis, n_jobs={n_jobs}", 1000 * seconds, "ms", data=name, on_page=False)


def our_rules(name):
    support, confidence, size = CASES[name]
    return ll.association_rules(
        load_context(name),
        min_support=support,
        min_confidence=confidence,
        max_premise=size,
        n_jobs=1,
    )


def check_rules(name, ours, theirs):
    """`theirs` has the premise, the conclusion, and the supports of the rule and of its premise."""
    context = load_context(name)
    least = Fraction(str(CASES[name][1]))
    rules = {
        (tuple(sorted(premise)), to): Fraction(both, rows) for premise, to, both, rows in theirs
    }
    rules = {rule: confidence for rule, confidence in rules.items() if confidence >= least}
    shares = [Fraction(int(count), context.n_rows) for count in context.label_counts]
    at = context._label_positions
    found = {(tuple(at(premise)), at(to)[0]) for premise, to, *_ in ours.table.rows()}
    assert found == without_redundant(rules, shares)


@pytest.mark.parametrize("name", CASES)
def test_rules_against_pyfim(race, record, name):
    fim = pytest.importorskip("fim")
    support, confidence, size = CASES[name]
    cells = load_context(name).to_sparse()
    rows = [row.tolist() for row in np.split(cells.indices, cells.indptr[1:-1])]
    # Just below the confidence, or rounding would lose the rules that are exactly on it.
    options = {"supp": -support, "conf": 100 * confidence - 1e-9, "zmin": 2, "zmax": size + 1}
    peers = {
        f"pyfim: {call.__name__}": lambda call=call: call(
            rows, target="r", report="ab", mode="o", **options
        )
        for call in (fim.fpgrowth, fim.eclat)
    }
    ours, (theirs, _) = race("Association rules", name, lambda: our_rules(name), peers)
    share, detail = 100 * len(ours) / len(theirs), f"{len(ours):,} of {len(theirs):,}"
    record("Share of pyfim's rules that are not redundant", share, "%", data=name, detail=detail)
    check_rules(name, ours, [(premise, to, both, rows) for to, premise, both, rows in theirs])


@pytest.mark.parametrize("name", MLXTEND)
def test_rules_against_mlxtend(race, name):
    patterns, pd = pytest.importorskip("mlxtend.frequent_patterns"), pytest.importorskip("pandas")
    support, confidence, size = CASES[name]
    table = pd.DataFrame(load_context(name).to_numpy().astype(bool))

    def mine(call, **options):
        sets = call(table, min_support=(support - 0.5) / len(table), max_len=size + 1, **options)
        return patterns.association_rules(
            sets,
            len(table),
            min_threshold=confidence - 1e-9,
            return_metrics=["support", "antecedent support"],
        )

    peers = {
        "mlxtend: fpgrowth": lambda: mine(patterns.fpgrowth),
        "mlxtend: apriori": lambda: mine(patterns.apriori, low_memory=True),
    }
    ours, (theirs, _) = race("Association rules", name, lambda: our_rules(name), peers)
    single = [
        (premise, *to, round(both * len(table)), round(rows * len(table)))
        for premise, to, both, rows in theirs.itertuples(index=False)
        if len(to) == 1
    ]
    check_rules(name, ours, single)


@pytest.mark.parametrize("function", ["association_rules", "canonical_basis"])
def test_a_million_rows(record, function):
    """The data has no rule, so this measures the search alone."""
    run = run_python("-c", MILLION_ROWS.format(function))
    work = f"`{function}`, 1,000,000 × 30,000"
    record(work, run.megabytes, "MB", detail=run.out.strip(), on_page=False)


@pytest.mark.parametrize("name", ["bibtex", "corel5k", "enron", "imdb", "tmc2007", "yeast"])
def test_the_basis_on_new_rows(record, name):
    """How often a held-out row that has a rule's premise has all of its conclusion."""
    context = load_context(name)
    halves = np.array_split(np.random.default_rng(0).permutation(context.n_rows), 2)
    seen, new = map(context.take, halves)
    basis = ll.canonical_basis(seen, min_support=1)
    supports = {"1 or 2": (1, 2), "3 to 9": (3, 9), "10 or more": (10, context.n_rows)}
    for support, bounds in supports.items():
        rules = basis.filter(basis["support"].is_between(*bounds)).rows()
        applied = sum(len(new.extent(premise)) for premise, _, _ in rules)
        held = sum(len(new.extent(premise + conclusion)) for premise, conclusion, _ in rules)
        if applied:
            detail = f"{len(rules):,} rules, applied {applied:,} times"
            work = f"Basis holds on new rows, support {support}"
            record(work, 100 * held / applied, "%", data=name, detail=detail)
