"""Data for the tests of the report. Each report is made once."""

import functools

import numpy as np
import polars as pl

import labellattice as ll
from tests.data import load

CANARY, FIRST_PATIENT = "canary", 7_654_000
SCRIPT = "<script>alert(1)</script>"
ODD_NAMES = [
    *(SCRIPT, '"><img src=x onerror=alert(1)>', "it's \\ {{ 7*7 }}", "$x$ &amp;", "W" * 300),
    *("two\nlines\x1b", " ", "a\u202eb\u2069", "🌊"),
]
CHINESE = ["晴天", "海边的天气很好", "大风", "雾", "雷阵雨转多云", "下雪"]
ARABIC = ["مشمس", "الطقس على الشاطئ", "رياح قوية", "ضباب", "عاصفة رعدية 2", "ثلج"]


def named(names, name="data"):
    """The first label implies the second, and the fourth duplicates the third."""
    Y = np.random.default_rng(0).random((80, len(names))) < 0.25
    Y[:, 1] |= Y[:, 0]
    Y[:, 3] = Y[:, 2]
    return ll.Dataset(ll.Context(Y, label_names=names), name=name)


SMALL = {
    "odd names": lambda: named(ODD_NAMES, SCRIPT),
    "chinese": lambda: named(CHINESE, "天气"),
    "arabic": lambda: named(ARABIC, "الطقس"),
    "one row": lambda: [{"sea", "sun"}],
    "one label": lambda: [[1], [0], [1]],
    "one cell": lambda: [[0]],
    "no ones": lambda: np.zeros((6, 3), int),
    "multiclass": lambda: np.eye(3, dtype=int).repeat(6, axis=0),
    "ordinal": lambda: ll.datasets.ordinal_scale(8),
    "x-rays": lambda: xrays(),
    "comments": lambda: comments(),
    "spellings": lambda: named([*ODD_NAMES, *(name.upper() + " " for name in ODD_NAMES)]),
    "two parts": lambda: {"test": xrays()[::3], "train": xrays(seed=1)},
    "comparison": lambda: {SCRIPT + "'\\": named(ODD_NAMES), 7: named(ARABIC), (1,): [[1, 0]]},
}
PUBLIC = {
    **{name: functools.partial(load, name) for name in ("emotions", "enron", "delicious")},
    "three public": lambda: {name: load(name) for name in ("emotions", "flags", "medical")},
}


@functools.cache
def report_of(case):
    return ll.report({**SMALL, **PUBLIC}[case]())


def finding(report, topic):
    return report.findings.filter(topic=topic).row(0, named=True)


def run(found, **given):
    """Run a finding's call as a reader would, and return the names that it leaves."""
    exec(f"{found['setup']}\n{found['call']}", given)
    return given


def xrays(n_patients=300, seed=0):
    """Patients with several images. Rows 5 and 40 contradict "No Finding"."""
    rng = np.random.default_rng(seed)
    names = np.array(["Atelectasis", "Cardiomegaly", "Effusion", "Infiltration", "Mass", "Nodule"])
    patients = np.arange(n_patients).repeat(rng.geometric(0.35, n_patients))
    is_ill = rng.random((n_patients, 1)) < 0.55
    has = is_ill & (rng.random((n_patients, len(names))) < 0.3)
    seen = has[patients] & (rng.random((len(patients), len(names))) < 0.9)
    findings = ["|".join(names[row]) or "No Finding" for row in seen]
    findings[5] = findings[40] = "Mass|No Finding"
    return pl.DataFrame(
        {
            "Image Index": [f"{CANARY}_{row:05}.png" for row in range(len(patients))],
            "Finding Labels": findings,
            "Patient ID": patients + FIRST_PATIENT,
            "Patient Age": rng.integers(20, 90, n_patients)[patients],
        }
    )


def comments(n_texts=400, seed=0):
    """Each text is rated three times. A tenth of the ratings with "neutral" have an emotion too."""
    rng = np.random.default_rng(seed)
    names = ["anger", "fear", "joy", "love", "pride", "sadness", "surprise", "neutral"]
    texts = np.arange(n_texts).repeat(3)
    Y = (rng.random((n_texts, len(names))) < 0.13)[texts]
    Y ^= rng.random(Y.shape) < 0.02
    Y[:, -1] = ~Y[:, :-1].any(axis=1) | (rng.random(len(Y)) < 0.05)
    others = {
        "text": [f"{CANARY} wrote comment number {text} here" for text in texts],
        "author": [f"{CANARY}{text // 2}" for text in texts],
        "subreddit": [f"r{CANARY}{text % 9}" for text in texts],
    }
    return pl.DataFrame(others | dict(zip(names, Y.T.astype(int), strict=True)))
