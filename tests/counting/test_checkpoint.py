import json
import pickle
import shutil
import subprocess
import sys
import time
import zlib
from pathlib import Path

import numpy as np
import pytest

import labellattice as ll
from benches.baselines.counting import in_close
from labellattice import _core
from labellattice._counting.tasks import checkpoint
from labellattice._counting.tasks import count as in_tasks
from tests.strategies import random_matrix

FIXTURES = Path(__file__).parent / "fixtures"
FILE = "count.checkpoint"


class InterruptError(Exception):
    pass


def interrupted(data, folder, after, **options):
    """Run a count until `after` tasks are recorded, and return the lines of its checkpoint."""
    record, recorded = checkpoint.Checkpoint.record, []

    def record_and_stop(self, *arguments):
        record(self, *arguments)
        recorded.append(None)
        if len(recorded) == after:
            raise InterruptError

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(checkpoint.Checkpoint, "record", record_and_stop)
        with pytest.raises(InterruptError):
            ll.count_concepts(data, checkpoint=folder, **options)
    return (folder / FILE).read_bytes().splitlines(keepends=True)


@pytest.fixture(autouse=True)
def _small_tasks(monkeypatch):
    monkeypatch.setattr(in_tasks, "_LEAST_BUDGET", 1)


def test_a_count_goes_on_with_other_threads_and_on_another_cpu(
    tags, tags_count, tmp_path, cpu_path
):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LABELLATTICE_CPU", "portable")
        first = interrupted(tags, tmp_path, 10, n_jobs=1)
    second = interrupted(tags, tmp_path, 10, n_jobs=3)
    counted = [json.loads(lines[0][9:])["factors"][0]["count"] for lines in (first, second)]
    assert counted[0] < counted[1] < tags_count
    assert ll.count_concepts(tags, checkpoint=tmp_path, n_jobs=2) == tags_count


def test_a_finished_count_is_not_done_again(tags, tags_count, tmp_path, monkeypatch):
    assert ll.count_concepts(tags, checkpoint=tmp_path / "new" / "folder") == tags_count
    monkeypatch.setattr(in_tasks.Runner, "problem", lambda *_: pytest.fail("It searched again."))
    assert ll.count_concepts(tags, checkpoint=tmp_path / "new" / "folder") == tags_count


@pytest.mark.parametrize("lost", [1, 2, 15])
def test_a_torn_last_record_costs_only_itself(tags, tags_count, tmp_path, lost):
    lines = interrupted(tags, tmp_path, 12)
    (tmp_path / FILE).write_bytes(b"".join(lines)[:-lost])
    ledger = checkpoint.Checkpoint(tmp_path, in_tasks.digest(tags._cells), 0).load()
    records = [json.loads(line[9:]) for line in lines[1:]]
    assert [record["task"] in ledger.pending for record in records] == [False] * 11 + [lost > 1]
    assert ll.count_concepts(tags, checkpoint=tmp_path) == tags_count


def test_a_changed_record_is_not_believed(tags, tags_count, tmp_path):
    lines = interrupted(tags, tmp_path, 12)
    lines[4] = lines[4].replace(b'"found":', b'"found":1')
    (tmp_path / FILE).write_bytes(b"".join(lines))
    with pytest.warns(ll.LabelLatticeWarning, match="line 5 is damaged"):
        assert ll.count_concepts(tags, checkpoint=tmp_path) == tags_count


def test_a_long_file_is_rewritten_short(tags, tags_count, tmp_path, monkeypatch):
    monkeypatch.setattr(checkpoint, "_REWRITE_BYTES", 0)
    assert len(interrupted(tags, tmp_path, 60)) < 60
    assert ll.count_concepts(tags, checkpoint=tmp_path) == tags_count


@pytest.mark.slow
def test_a_killed_count_goes_on(tmp_path):
    data = ll.datasets.make_tags(3000, 200, cardinality=24, random_state=2)
    (tmp_path / "data").write_bytes(pickle.dumps(data))
    code = "import labellattice as ll, pickle\n"
    code += "ll.count_concepts(pickle.load(open('data', 'rb')), checkpoint='.')"
    file, seen = tmp_path / FILE, b""
    for records in (0, 5, 20):
        with subprocess.Popen([sys.executable, "-c", code], cwd=tmp_path) as child:
            while child.poll() is None:
                now = file.read_bytes() if file.exists() else b""
                if now[:8] != seen[:8] and now.count(b"\n") > records:
                    break
                time.sleep(0.002)
            child.kill()
        seen = file.read_bytes()
    assert json.loads(seen.splitlines()[0][9:])["tasks"], "the count ended before it was killed"
    assert ll.count_concepts(data, checkpoint=tmp_path) == ll.count_concepts(data)


def test_another_count_is_refused_and_the_checkpoint_kept(tags, tmp_path):
    lines = interrupted(tags, tmp_path, 3)
    with pytest.raises(ll.InputError, match="other data"):
        ll.count_concepts(tags.take(range(1, tags.n_rows)), checkpoint=tmp_path)
    with pytest.raises(ll.InputError, match="min_support=0, not 2"):
        ll.count_concepts(tags, min_support=2, checkpoint=tmp_path)
    assert (tmp_path / FILE).read_bytes() == b"".join(lines)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (b"", "damaged"),
        (b"[1]", "damaged"),
        (b'{"format":"labellattice-checkpoint","version":3}', "version 3.*Upgrade"),
    ],
)
def test_a_foreign_file_is_refused(tmp_path, text, message):
    (tmp_path / FILE).write_bytes(b"%08x %s\n" % (zlib.crc32(text), text))
    with pytest.raises(ll.InputError, match=message):
        ll.count_concepts([[1]], checkpoint=tmp_path)


def test_a_file_in_place_of_the_folder_is_refused(tmp_path):
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(ll.InputError, match="Give a folder"):
        ll.count_concepts([[1]], checkpoint=tmp_path / "notes")
    assert (tmp_path / "notes").read_text() == "mine"


@pytest.mark.parametrize(("min_support", "version"), [(0, 1), (1, 1), (2, 2), (4, 2)])
def test_only_a_transposed_count_of_frequent_concepts_needs_version_2(
    min_support, version, tmp_path
):
    wide = random_matrix(24, 600, 0.4, seed=0)
    head = json.loads(interrupted(wide, tmp_path, 5, min_support=min_support)[0][9:])
    assert (head["version"], head["factors"][0]["transposed"]) == (version, True)
    as_given = _core.counting.Problem(ll.Context(wide)._cells, min_support, False)
    found, left = as_given.run(as_given.root(), 2**62, None)
    assert not left
    resumed = ll.count_concepts(wide, min_support=min_support, checkpoint=tmp_path)
    assert resumed == found + as_given.count_outside_tasks()


@pytest.mark.parametrize(
    ("name", "min_support"),
    [("v1-product", 0), ("v1-frequent", 4), ("v2-wide", 3)],
)
def test_stored_checkpoints_still_open(name, min_support, tmp_path):
    """These files were written part-way through a count. Never write them again."""
    cells = np.unpackbits(np.loadtxt(FIXTURES / f"{name}.txt", dtype=np.uint8), axis=1)
    shutil.copy(FIXTURES / f"{name}.checkpoint", tmp_path / FILE)
    resumed = ll.count_concepts(cells, min_support=min_support, checkpoint=tmp_path)
    assert resumed == ll.count_concepts(cells, min_support=min_support)
    if name == "v1-product":
        assert resumed == 2**8 * in_close(cells[8:, 8:])
