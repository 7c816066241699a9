"""The public data sets and their reference values, for tests and benchmarks.

`make data` downloads those that have an address, and `datasets_folder` says where they are read.
"""

import functools
import json
import os
from pathlib import Path

import pytest

import labellattice as ll
from scripts.download_data import REFERENCE, datasets_folder

ROOT = Path(__file__).resolve().parent.parent
DATASETS = datasets_folder()

MULTILABEL = (
    *("bibtex", "birds", "cal500", "corel5k", "delicious", "emotions", "enron", "flags"),
    *("foodtruck", "genbase", "imdb", "langlog", "medical", "ng20", "scene", "slashdot"),
    *("stackex_chess", "tmc2007", "yeast"),
)
TRANSACTIONS = ("chess", "mushroom", "retail")
CROSS_TABLES = ("livingbeings_en", "planets_en", "tealady")


def skip_for_lack(reason):
    """Skip a test that lacks a file or a program, unless this run is meant to have them all."""
    (pytest.fail if os.environ.get("LABELLATTICE_REQUIRE_ALL") else pytest.skip)(reason)


def data_file(name):
    path = DATASETS / name
    if not path.exists():
        skip_for_lack(f"{path} is missing; `make data` gets the data sets that have an address")
    return path


@functools.cache
def reference(name="datasets"):
    return json.loads((REFERENCE / f"{name}.json").read_text("utf-8"))


def files(name):
    return [data_file(file) for file in reference()[name]["files"]]


@functools.cache
def load(name):
    return ll.read(files(name))
