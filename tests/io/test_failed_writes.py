"""A full disk or a signal leaves the old files or the new ones, and never a mixture."""

import itertools
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

import labellattice as ll
from labellattice._support.atomic import atomic_write

posix_only = pytest.mark.skipif(os.name != "posix", reason="Needs signals and resource limits")
SPLIT = ("split", "in.csv", "-o", "out", "--force", "--sizes", "20%,80%")
SEVERAL_OUTPUTS = [
    (*SPLIT, "--plot", "out/a.svg"),
    ("split", "in.arff", "-o", "out", "--force"),
    ("relabel", "in.csv", "-o", "out/a.csv", "--plot", "out/a.svg"),
    ("lattice", "in.csv", "--plot", "out/a.svg", "--dot", "out/a.dot"),
    ("convert", "in.csv", "out/a.arff", "--to", "mulan"),
]


@pytest.fixture(autouse=True)
def _inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    random = np.random.default_rng(0)
    labels = ll.Context(random.random((200, 3)) < 0.4, label_names=["sea", "sun", "fog"])
    data = ll.Dataset(labels, X=random.random((200, 1)))
    ll.write(data, "in.csv")
    ll.write(data, "in.arff", format="mulan")
    os.mkdir("out")


def outputs(pattern="*"):
    return {path.name: path.read_bytes() for path in Path("out").glob(pattern)}


def age_outputs():
    for name in outputs():
        Path("out", name).write_text("old")
    return outputs()


def fail_once(monkeypatch, owner, name, at, error):
    real, calls = getattr(owner, name), itertools.count()

    def failing(*arguments):
        if next(calls) == at:
            raise error
        return real(*arguments)

    monkeypatch.setattr(owner, name, failing)


def command(*arguments, setup=""):
    code = f"{setup}\nfrom labellattice._cli import main\nmain()"
    return [sys.executable, "-c", code, *arguments]


def with_room_for(n_bytes):
    return f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({n_bytes}, {n_bytes}))"


@pytest.mark.parametrize("arguments", SEVERAL_OUTPUTS, ids=" ".join)
def test_no_file_is_replaced_if_the_last_one_fails(arguments, cli, monkeypatch):
    assert cli(*arguments).status == 0
    before = age_outputs()
    assert len(before) > 1
    fail_once(monkeypatch, os, "fsync", len(before) - 1, OSError(28, "No space left on device"))
    status, _, err = cli(*arguments)
    assert (status, outputs()) == (2, before)
    assert "Error: Cannot write out" in err
    assert "Wrote" not in err


@pytest.mark.parametrize("error", [PermissionError(13, "In use"), KeyboardInterrupt()], ids=repr)
@pytest.mark.parametrize("at", range(4))
@pytest.mark.parametrize("n_old", [0, 1, 2])
def test_a_failed_renaming_is_undone(n_old, at, error, cli, monkeypatch):
    for name in ["in-test.csv", "in-train.csv"][:n_old]:
        Path("out", name).write_text("old")
    before = outputs()
    fail_once(monkeypatch, Path, "replace", at, error)
    assert cli(*SPLIT).status in (2, 130)
    assert outputs() == before


@posix_only
@pytest.mark.slow
@pytest.mark.parametrize("name", ["SIGKILL", "SIGTERM", "SIGHUP"])
def test_a_signal_after_each_renaming(name, cli):
    for at in range(4):
        cli(*SPLIT)
        before = age_outputs()
        setup = f"""
import itertools, os, pathlib, signal
signal.signal(signal.SIGHUP, signal.SIG_DFL)
real, calls = pathlib.Path.replace, itertools.count()
def replace(*paths):
    real(*paths)
    if next(calls) == {at}:
        signal.raise_signal(signal.{name})
pathlib.Path.replace = replace
"""
        run = subprocess.run(command(*SPLIT, setup=setup), capture_output=True)
        assert run.returncode == -getattr(signal, name)
        if name == "SIGKILL":
            assert len({content == b"old" for content in outputs("*.csv").values()}) < 2
        else:
            assert outputs() == before


@posix_only
@pytest.mark.slow
@pytest.mark.parametrize("name", ["a.csv", "a.parquet"])
@pytest.mark.parametrize(("number", "status"), [(signal.SIGTERM, -15), (signal.SIGINT, 130)])
def test_a_signal_in_an_endless_listing(name, number, status):
    ll.write(1 - np.eye(60, dtype=int), "endless.dat")
    arguments = command("concepts", "endless.dat", "-j", "1", "-o", f"out/{name}")
    with subprocess.Popen(arguments) as process:
        try:
            while process.poll() is None and not any(outputs().values()):
                time.sleep(0.02)
            process.send_signal(number)
            assert process.wait(120) == status
        finally:
            process.kill()
    assert outputs() == {}


def test_the_handler_of_a_program_stays():
    def handler(*_):
        pass

    for own in (handler, signal.SIG_DFL):
        inherited = signal.signal(signal.SIGTERM, own)
        try:
            with atomic_write("out/a"):
                assert (signal.getsignal(signal.SIGTERM) is own) == (own is handler)
            assert signal.getsignal(signal.SIGTERM) is own
        finally:
            signal.signal(signal.SIGTERM, inherited)


def test_parts_of_an_earlier_split_are_pointed_out(cli):
    assert "Warning" not in cli(*SPLIT, "--sizes", "60%,20%,20%").err
    assert "in-validation.csv" in cli(*SPLIT).err.partition("Warning")[2]


@posix_only
@pytest.mark.parametrize(
    "arguments",
    [
        *(("concepts", "-o", f"out/a.{suffix}") for suffix in ("parquet", "csv", "jsonl")),
        *(("convert", "-o", f"out/a.{suffix}") for suffix in ("parquet", "xlsx", "arff.gz")),
        *(("describe", "--plot", f"out/a.{suffix}") for suffix in ("svg", "png", "pdf")),
        ("lattice", "--dot", "out/a.dot"),
        ("report", "-o", "out/a.html"),
    ],
    ids=" ".join,
)
@pytest.mark.slow
def test_a_full_disk(arguments):
    arguments = command(*arguments, "in.csv", setup=with_room_for(50))
    run = subprocess.run(arguments, capture_output=True, text=True)
    assert (run.returncode, outputs()) == (2, {})
    assert "Error: Cannot write out/a." in run.stderr
    assert "Traceback" not in run.stderr


@posix_only
@pytest.mark.slow
@pytest.mark.parametrize("name", ["a.csv", "a.parquet"])
def test_a_full_disk_while_the_search_goes_on(name):
    ll.write(1 - np.eye(60, dtype=int), "endless.dat")
    arguments = command("concepts", "endless.dat", "-o", f"out/{name}", setup=with_room_for(3000))
    run = subprocess.run(arguments, capture_output=True, text=True)
    assert (run.returncode, outputs()) == (2, {})
    (message,) = run.stderr.splitlines()
    assert message.startswith(f"Error: Cannot write out/{name}: File too large")


@posix_only
@pytest.mark.slow
@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize("arguments", ["concepts in.csv", "count in.csv --json", "--help"])
def test_a_full_disk_under_standard_output(arguments, unbuffered):
    with open("out/a", "wb") as file:
        run = subprocess.run(
            command(*arguments.split(), setup=with_room_for(0 if arguments == "--help" else 20)),
            stdout=file,
            stderr=subprocess.PIPE,
            text=True,
            env=os.environ | {"PYTHONUNBUFFERED": unbuffered},
        )
    assert run.returncode == 2
    assert run.stderr.splitlines()[-1].startswith("Error: Cannot write the output: File too large")
    assert "Traceback" not in run.stderr


@posix_only
@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_closed_pipe_is_no_error_to_report(unbuffered):
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "wb") as pipe:
        run = subprocess.run(
            command("count", "in.arff"),
            stdout=pipe,
            stderr=subprocess.PIPE,
            env=os.environ | {"PYTHONUNBUFFERED": unbuffered},
        )
    assert (run.returncode, run.stderr) == (1, b"")
