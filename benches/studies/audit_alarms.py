"""How often the audit reports drift in random splits, in seeded ones and in our own.

The data sets have no groups, so each run of 10 rows in a file stands for a group.

Run it from the project's folder: python -m benches.studies.audit_alarms
"""

import numpy as np

from benches.data import ALL_MULTILABEL, load_context
from labellattice.model_selection import audit_split, split
from labellattice.model_selection._drift import find_drift
from labellattice.model_selection._parts import Parts
from labellattice.model_selection._rows import Groups
from labellattice.model_selection._tally import Tally

SPLITS = 50
GROUP_SIZE = 10


def drift(context, parts, train=0, groups=None):
    """`audit_split(...).drift`, without the time that the rest of the audit takes."""
    names = list(map(str, range(len(parts))))
    tally = Tally(Parts(names, parts, train), context.n_rows, None)
    return find_drift(context, tally, tally.count(context.to_sparse()).toarray(), names, groups)


def cut(order, *shares):
    return np.split(order, [int(share * len(order)) for share in shares])


def alarms(context, random):
    """For each design, whether one random split of it has drift."""
    order = random.permutation(context.n_rows)
    # Groups of rows that are neighbours in the file, where many data sets have similar labels.
    groups = Groups(np.arange(context.n_rows) // GROUP_SIZE, [])
    is_tested = random.permutation(groups.of_row[-1] + 1)[groups.of_row] % 5 == 0
    by_group = [np.flatnonzero(~is_tested), np.flatnonzero(is_tested)]
    found = {
        "80/20": drift(context, cut(order, 0.8)),
        "70/15/15": drift(context, cut(order, 0.7, 0.85)),
        "5 folds": drift(context, np.array_split(order, 5), train=None),
        "80/20 of groups, given": drift(context, by_group, groups=groups),
        "80/20 of groups, not given": drift(context, by_group),
    }
    return {design: len(table) > 0 for design, table in found.items()}


def finds_seeded_drift(context, random):
    """A label on 100 rows or more gets 40% of them in a test part of 20%. `None` if none can."""
    counts, n_tested = context.label_counts, context.n_rows // 5
    labels = np.flatnonzero((counts >= 100) & (0.4 * counts <= n_tested))
    if len(labels) == 0:
        return None
    name = context.label_names[random.choice(labels)]
    having, rows = context.extent([name]), np.arange(context.n_rows)
    chosen = random.choice(having, int(0.4 * len(having)), replace=False)
    others = random.choice(np.delete(rows, having), n_tested - len(chosen), replace=False)
    test = np.append(chosen, others)
    return name in drift(context, [np.delete(rows, test), test])["label"]


def main():
    random, rates, seeded, own = np.random.default_rng(0), {}, [], {}
    for name in ALL_MULTILABEL:
        context = load_context(name)
        runs = [alarms(context, random) for _ in range(SPLITS)]
        for design in runs[0]:
            rates.setdefault(design, []).append(sum(run[design] for run in runs))
        seeded += [finds_seeded_drift(context, random) for _ in range(10)]
        own[name] = audit_split(context, split(context, [0.8, 0.2], random_state=0))
    print(f"| Random split | Alarms | Share | Most on one data set, of {SPLITS} |")
    print("|---|--:|--:|--:|")
    for design, counts in rates.items():
        print(f"| {design} | {sum(counts)} | {np.mean(counts) / SPLITS:.1%} | {max(counts)} |")
    print(f"Seeded drift found: {seeded.count(True)} of {len(seeded) - seeded.count(None)}")
    print(f"Of our own {len(own)} splits, these have avoidable defects:")
    for name, audit in own.items():
        if audit.defects["avoidable"].sum() > 0:
            print(name, [row[:2] for row in audit.defects.rows() if row[1]], audit.problems)


if __name__ == "__main__":
    main()
