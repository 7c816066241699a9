"""Archives, folders, standard input, matrices, and files that are named but not read."""

import gzip
import io
import json
import pickle
import zipfile

import numpy as np
import pytest
from scipy import io as scipy_io
from scipy import sparse

import labellattice as ll
from labellattice._io import folders, source
from tests.io.helpers import rows_of

TAGS = "id,tags\n1,sea|sun\n2,fog\n"
ROWS = [["sea", "sun"], ["fog"]]


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


def saved(save, *arrays, **named):
    content = io.BytesIO()
    save(content, *arrays, **named)
    return content.getvalue()


def test_an_archive_of_one_file(read):
    members = {"in/": "", "in/coast.csv": TAGS, "__MACOSX/in/._coast.csv": "x", ".DS_Store": "x"}
    data = read("archive.zip", zipped(members))
    assert (data.name, rows_of(data)) == ("coast", ROWS)


def test_unzipping_is_bounded(read, monkeypatch):
    monkeypatch.setattr(source, "_ALLOWED_BYTES", 2**20)
    with pytest.raises(ll.TooLargeError, match="unpack it first"):
        read("a.zip", zipped({"a.dat": "\n" * 2**23}))
    with pytest.raises(ll.TooLargeError, match="unpacks to"):
        read("a.npz", saved(np.savez_compressed, np.zeros((2**12, 2**11), np.int8)))


def test_a_folder_of_shards(file, tmp_path):
    file("part-10.csv", "id,tags\n3,hail|sea\n")
    file("part-2.csv.gz", gzip.compress(TAGS.encode()))
    for name in ("_SUCCESS", ".part-2.csv.crc", "README.md"):
        file(name, "x")
    data = ll.read(tmp_path)
    assert (data.name, rows_of(data)) == (tmp_path.name, [*ROWS, ["hail", "sea"]])
    file("notes.json", "{}")
    with pytest.raises(ll.InputError, match=r'several kinds \("\*.csv", "\*.json"\)'):
        ll.read(tmp_path)


def test_folders_have_limits(file, tmp_path, monkeypatch):
    file("a.csv", TAGS), file("b.csv", TAGS)
    monkeypatch.setattr(folders, "MAX_SHARDS", 1)
    with pytest.raises(ll.TooLargeError, match="1 shards"):
        ll.read(tmp_path)
    tmp_path.joinpath(*"abcdefghi").mkdir(parents=True)
    with pytest.raises(ll.TooLargeError, match="over 8 deep"):
        ll.read(tmp_path)


def test_standard_input(monkeypatch, cli, tmp_path):
    def pipe(content):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(content)))

    pipe(gzip.compress(TAGS.encode()))
    assert rows_of(ll.read("-")) == ROWS
    pipe(TAGS.encode())
    assert cli("split", "-", "--sizes", "1,1", "-o", tmp_path).status == 0
    assert sorted(path.name for path in tmp_path.iterdir()) == ["stdin-test.csv", "stdin-train.csv"]


def test_matrices(read):
    Y = np.array([[1, 0, 1], [0, 0, 1]])
    for name, content in [
        ("a.npy", saved(np.save, np.asfortranarray(Y > 0))),
        ("a.npy", saved(np.save, 2 * Y - 1)),
        ("a.npz", saved(np.savez, X=np.ones((2, 2)), y=Y)),
        ("a.npz", saved(sparse.save_npz, sparse.coo_array(Y))),
        ("data", saved(sparse.save_npz, sparse.csc_matrix(Y))),
    ]:
        assert read(name, content).Y.tolist() == Y.tolist()
    assert read("a.npy", saved(np.save, 3 * Y), form="counts").counts.sum() == 9


REFUSED = [
    ("a.zip", zipped({"a.csv": TAGS, "b.csv": TAGS}), 'holds 2 files .*"a.csv", "b.csv"'),
    ("a.zip", zipped({"a.zip": zipped({"a.csv": TAGS})}), "inside another"),
    ("a.zip", zipped({"a.csv": TAGS})[:-30], "cut short"),
    ("a.npy", saved(np.save, np.array([[{}]])), "pickle"),
    ("a.npy", saved(np.save, np.ones((90, 90)))[:200], "cut short"),
    ("a.npy", saved(np.save, np.ones(3)), "2-D"),
    ("a.npy", saved(np.save, 2 * np.eye(2)), '"counts"'),
    ("a.npz", saved(np.savez, a=np.eye(2), b=np.eye(2)), 'arrays "a", "b"'),
    ("a.mat", saved(scipy_io.savemat, {"y": np.eye(2)}), "MATLAB.*loadmat"),
    ("a.csv", pickle.dumps([1]), "pickle"),
    ("a.cex", '<?xml version="1.0"?><ConceptualSystem><Version/>', r"ConExp.*\.cxt"),
    ("a.csv", "\n<!DOCTYPE html>\n<html lang='en'>", "web page"),
    ("a.csv", np.random.default_rng(0).bytes(3000), "binary file"),
    ("a.json", json.dumps({"train": [{"a": 1}], "test": [{"a": 1}]}, indent=1), '"train", "test"'),
    ("a.json", "7", "just 7"),
    ("a.json", json.dumps({"about": "it", "n": 2.5}, indent=1), "no column holds"),
]


@pytest.mark.parametrize(("name", "content", "message"), REFUSED, ids=[case[2] for case in REFUSED])
def test_a_file_is_called_what_it_is(name, content, message, read):
    with pytest.raises(ll.InputError, match=f"{name}: .*{message}") as raised:
        read(name, content)
    assert "not JSON" not in str(raised.value)
    assert "--encoding" not in str(raised.value)


@pytest.mark.parametrize("depth", [200, 100_000])
@pytest.mark.parametrize("n_lines", [1, 2])
def test_nesting_is_bounded(depth, n_lines, read):
    with pytest.raises(ll.TooLargeError, match="over 100 deep"):
        read("a.jsonl", ('{"a": ' * depth + "1" + "}" * depth + "\n") * n_lines)
