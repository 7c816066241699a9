"""Made-up data for the examples. Each function writes a small file, the same on every run."""

import json
from pathlib import Path

import numpy as np
import polars as pl
from scipy.special import expit


def announce(path: Path) -> Path:
    print(f"No file was given, so this run uses made-up data: {path}\n")
    return path


def tickets(folder: Path) -> Path:
    """Support tickets with tags. Some words hint at two tags, and some texts occur twice."""
    rng = np.random.default_rng(0)
    hints = {
        "billing": "invoice charge refund card price plan receipt tax order",
        "login": "password locked account code reset email session token plan",
        "shipping": "parcel late address courier tracking customs box order refund",
        "crash": "freezes error blank update restart closes log session screen",
        "mobile": "phone tablet app battery touch rotate offline update screen",
        "privacy": "delete consent export cookie tracking personal erase account email",
    }
    filler = ["please", "help", "today", "again", "still", "why", "thanks", "urgent"]
    filler += " ".join(hints.values()).split()
    shares = [0.35, 0.25, 0.2, 0.1, 0.06, 0.04]
    rows = []
    for _ in range(900):
        tags = sorted(set(rng.choice(list(hints), rng.integers(1, 4), p=shares)))
        words = [word for tag in tags for word in rng.choice(hints[tag].split(), 2)]
        text = " ".join(rng.permutation([*words, *rng.choice(filler, 4)]))
        rows.append({"text": text, "tags": "|".join(tags)})
    pl.DataFrame(rows + rows[:100]).write_csv(folder / "tickets.csv")
    return announce(folder / "tickets.csv")


def harbour(folder: Path) -> Path:
    """COCO annotations without their images. Most images have few boxes, and some have dozens."""
    rng = np.random.default_rng(0)
    shares = {"gull": 0.5, "boat": 0.4, "buoy": 0.2, "seal": 0.1, "crane": 0.05}
    has_class = rng.random((300, len(shares))) < list(shares.values())
    counts = has_class * np.ceil(rng.lognormal(0.5, 1, has_class.shape)).astype(int)
    boxes = [
        {"image_id": image, "category_id": category + 1, "bbox": [10, 10, 40, 30], "area": 1200}
        for (image, category), count in np.ndenumerate(counts)
        for _ in range(count)
    ]
    images = [
        {"id": at, "file_name": f"{at}.jpg", "width": 640, "height": 480} for at in range(300)
    ]
    document = {
        "images": images,
        "annotations": [{"id": at, "iscrowd": 0, **box} for at, box in enumerate(boxes, 1)],
        "categories": [{"id": at, "name": name} for at, name in enumerate(shares, 1)],
    }
    (folder / "harbour.json").write_text(json.dumps(document), "utf-8")
    return announce(folder / "harbour.json")


def scans(folder: Path) -> Path:
    """Four similar scans of each of 150 patients. A tenth of the findings are uncertain (-1)."""
    rng = np.random.default_rng(0)
    patient = np.arange(150).repeat(4)
    anatomy = rng.normal(size=(150, 6))
    findings = (anatomy[:, :3] + rng.normal(size=(150, 3)) > 0.7)[patient]
    cells = np.where(rng.random(findings.shape) < 0.1, -1, findings)
    measures = (anatomy[patient] + rng.normal(0, 0.2, (len(patient), 6))).round(2)
    columns = {"patient": patient + 1000}
    columns |= {f"measure_{at}": column for at, column in enumerate(measures.T)}
    columns |= dict(zip(["edema", "effusion", "nodule"], cells.T, strict=True))
    pl.DataFrame(columns).write_csv(folder / "scans.csv")
    return announce(folder / "scans.csv")


def baskets(folder: Path) -> Path:
    """One basket a line: most of what some meal needs, and a few other items."""
    rng = np.random.default_rng(0)
    meals = [["pasta", "tomatoes", "basil"], ["bread", "butter", "jam"], ["tea", "milk"]]
    others = ["apples", "bread", "eggs", "milk", "rice", "soap", "tomatoes", "water"]
    lines = []
    for _ in range(1000):
        items = {item for item in meals[rng.integers(len(meals))] if rng.random() < 0.8}
        items.update(rng.choice(others, rng.integers(1, 4)))
        lines.append(",".join(sorted(items)) + "\n")
    (folder / "baskets.csv").write_text("".join(lines), "utf-8")
    return announce(folder / "baskets.csv")


def scored_photos(folder: Path) -> tuple[Path, Path]:
    """Tags, and the scores of a timid model. Photos 0 to 9 show the sea, but lack that tag."""
    rng = np.random.default_rng(0)
    names = np.array(["beach", "sea", "hill", "snow", "city", "night"])
    scenes = np.array([[9, 10, 0, 0, 1, 1], [0, 1, 10, 5, 0, 1], [0, 1, 1, 1, 10, 4]]) / 10
    scene = np.concatenate([np.zeros(10, int), rng.integers(len(scenes), size=790)])
    truth = rng.random((len(scene), len(names))) < scenes[scene]
    scores = expit(3 * truth - 3 + rng.normal(size=truth.shape)).round(3)
    truth[:10, 1] = False
    tags = ["|".join(names[row]) for row in truth]
    ids = [f"photo{at}" for at in range(len(tags))]
    pl.DataFrame({"id": ids, "tags": tags}).write_csv(folder / "photos.csv")
    pl.DataFrame(scores, schema=names.tolist(), orient="row").write_csv(folder / "scores.csv")
    return announce(folder / "photos.csv"), folder / "scores.csv"
