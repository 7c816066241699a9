"""Splitting by instances and by other columns."""

import time

import numpy as np
import pytest
from iterstrat.ml_stratifiers import MultilabelStratifiedShuffleSplit
from scipy import sparse

import labellattice as ll
from labellattice.model_selection import split
from tests.data import data_file, load

SEEDS = range(10)
SHARES = [0.7, 0.15, 0.15]
MIN_BOXES = 30


def random_parts(n_rows, seed):
    ends = np.round(np.cumsum(SHARES[:-1]) * n_rows).astype(int)
    return np.split(np.random.default_rng(seed).permutation(n_rows), ends)


def iterative_parts(labels, seed):
    def in_two(rows, share):
        splitter = MultilabelStratifiedShuffleSplit(1, test_size=share, random_state=seed)
        return [rows[part] for part in next(splitter.split(labels[rows], labels[rows]))]

    train, rest = in_two(np.arange(len(labels)), 0.3)
    return [train, *in_two(rest, 0.5)]


def share_error(amounts, parts):
    """The mean relative error, in percent, of each column's share in the two small parts."""
    shares = np.array([amounts[rows].sum(axis=0) for rows in parts[1:]]) / amounts.sum(axis=0)
    return 100 * np.abs(shares / SHARES[1] - 1).mean()


def test_taco(record):
    data = ll.read(data_file("users/taco.json.gz"))
    counts = data.counts.toarray()
    frequent = counts[:, counts.sum(axis=0) >= MIN_BOXES]
    splitters = {
        "ours with counts": lambda seed: split(data, SHARES, random_state=seed),
        "ours without counts": lambda seed: split(data.context, SHARES, random_state=seed),
        "iterative-stratification": lambda seed: iterative_parts(data.Y, seed),
        "random": lambda seed: random_parts(len(data), seed),
    }
    for name, splitter in splitters.items():
        splits = [splitter(seed) for seed in SEEDS]
        boxes, images = (
            np.mean([share_error(amounts, parts) for parts in splits])
            for amounts in (frequent, frequent > 0)
        )
        gaps = np.mean([sum((~counts[rows].any(axis=0)).sum() for rows in s) for s in splits])
        detail = f"in images {images:.1f}%; {gaps:.3g} gaps"
        record(f"TACO, error in boxes, {name}", boxes, "%", detail=detail)


def crowded_images(n_images):
    """Eight boxes an image, of 80 classes with Zipf's frequencies, in clusters of one class."""
    random, n_boxes = np.random.default_rng(0), 8 * n_images
    weights = 1 / np.arange(1, 81)
    cluster = np.cumsum(random.random(n_boxes) < 0.4)
    images = random.integers(n_images, size=n_boxes + 1)[cluster]
    classes = random.choice(80, n_boxes + 1, p=weights / weights.sum())[cluster]
    return sparse.csr_array((np.ones(n_boxes, int), (images, classes)), shape=(n_images, 80))


@pytest.mark.parametrize("n_images", [25_000, 100_000, 400_000])
def test_speed(record, n_images):
    counts = crowded_images(n_images)
    labels = ll.Context(counts > 0)
    start = time.perf_counter()
    splits = [split(labels, SHARES, counts=counts, random_state=seed) for seed in range(3)]
    seconds = (time.perf_counter() - start) / len(splits)
    error = np.mean([share_error(counts, parts) for parts in splits])
    detail = f"error in the share of boxes {error:.2g}%"
    work = f"Splitting {n_images:,} images by their boxes"
    record(work, seconds, "s", detail=detail, on_page=n_images == 400_000)


@pytest.mark.parametrize("name", ["emotions", "enron", "cal500", "bibtex"])
def test_other_columns(record, name):
    """A site of five and an age, drawn at random."""
    labels, random = load(name).Y, np.random.default_rng(0)
    site, age = random.integers(5, size=len(labels)), random.normal(size=len(labels))
    decile = 10 * age.argsort().argsort() // len(age)
    strata = np.hstack([np.eye(5)[site], np.eye(10)[decile]])
    frequent = labels[:, labels.sum(axis=0) >= MIN_BOXES]
    for case, balance in {"with": [site, age], "without": None}.items():
        splits = [split(labels, SHARES, balance=balance, random_state=seed) for seed in SEEDS]
        of_strata, of_labels = (
            np.mean([share_error(amounts, parts) for parts in splits])
            for amounts in (strata, frequent)
        )
        work, detail = f"Error in site and age, {case} `balance`", f"in labels {of_labels:.3g}%"
        record(work, of_strata, "%", data=name, detail=detail)
