"""Takes report.png, the README's screenshot: `python -m docs.figures.make_report`."""

import tempfile
from pathlib import Path

import numpy as np
import polars as pl

import labellattice as ll
from tests.report import browser

SHARES = {"Effusion": 0.2, "Infiltration": 0.25, "Atelectasis": 0.15, "Nodule": 0.08}
WIDTH, HEIGHT = 1100, 948


def made_up_scans() -> pl.DataFrame:
    """Several scans of each patient, with a label for "none of the others" and a misspelt one."""
    rng = np.random.default_rng(0)
    patients = np.arange(800).repeat(rng.geometric(0.3, 800))
    has_finding = rng.random((800, len(SHARES))) < list(SHARES.values())
    seen = has_finding[patients] & (rng.random((len(patients), len(SHARES))) < 0.8)
    names = np.array(list(SHARES))
    rows = ["|".join(names[row]) or "No Finding" for row in seen]
    for row in rng.choice(len(rows), 12, replace=False):
        rows[row] += "|nodule"
    return pl.DataFrame({"patient_id": patients, "findings": rows})


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, browser.start() as chromium:
        table, page = Path(folder, "scans.csv"), Path(folder, "report.html")
        made_up_scans().write_csv(table)
        ll.report(ll.read(table, label_columns="findings")).save(page)
        browser.visit(chromium, page)
        browser.resize(chromium, WIDTH, HEIGHT)
        chromium.save_screenshot(Path(__file__).with_name("report.png"))
