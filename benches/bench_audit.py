"""The time and memory of `labellattice audit` on large tables.

It reads two CSV files with 500 labels, and compares an id, a text and a user's id. Each figure is
one run of the whole process. There is no peer.
"""

import json

import numpy as np
import polars as pl
import pytest

from benches.measure import run_python

LEAKED = 100


def posts(rows, random):
    tags = pl.Series(random.zipf(1.5, (len(rows), 3)) % 500).cast(pl.List(pl.String))
    return pl.DataFrame({"row": rows, "tags": tags}).select(
        id=pl.format("p{}", "row"),
        text=pl.format("Post {}, which has a few more words than its number", "row"),
        user_id=pl.col("row") // 10,
        tags=pl.col("tags").list.eval("tag" + pl.element()).list.unique().list.join("|"),
    )


@pytest.mark.parametrize("n_rows", [100_000, 1_000_000])
def test_command(n_rows, tmp_path, record):
    random, cut = np.random.default_rng(0), n_rows * 4 // 5
    train, test = tmp_path / "train.csv", tmp_path / "test.csv"
    posts(np.arange(cut), random).write_csv(train)
    posts(np.arange(cut, n_rows) - LEAKED, random).write_csv(test)
    run = run_python("-m", "labellattice", "audit", train, test, "--json")
    assert [column["rows"] for column in json.loads(run.out)["repeats"]] == [LEAKED] * 3
    work, detail = f"`labellattice audit`, {n_rows:,} rows", f"{run.megabytes:,.0f} MB"
    record(work, run.seconds, "s", detail=detail, on_page=n_rows == 1_000_000)
