"""`fetch`, against a server on loopback. No test here knows a real address."""

import csv
import email.utils
import functools
import hashlib
import http.server
import os
import socket
import sys
import threading
from types import SimpleNamespace

import pytest

import labellattice as ll
from labellattice.datasets import _catalogue, _fetch
from scripts import download_data
from tests import data as public
from tests.io.helpers import INPUTS

FILES = ("mulan_dense.arff", "mulan_dense.xml")
REAL = dict(_catalogue.CATALOGUE)


@pytest.fixture
def offer(monkeypatch, tmp_path):
    """Make "coast", at a port of this machine, the only data set."""
    for name in REAL:
        monkeypatch.delitem(_catalogue.CATALOGUE, name)
    monkeypatch.setenv("LABELLATTICE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.chdir(tmp_path)

    def at(port, scheme="http", **digests):
        files = {name: hashlib.sha256((INPUTS / name).read_bytes()).hexdigest() for name in FILES}
        address = f"{scheme}://127.0.0.1:{port}/"
        entry = _catalogue.Entry("The Coast Survey", address, files | digests)
        monkeypatch.setitem(_catalogue.CATALOGUE, "coast", entry)

    return at


@pytest.fixture
def server(offer):
    class Handler(http.server.SimpleHTTPRequestHandler):
        def do_GET(self):
            if not served.refusals:
                return super().do_GET()
            status, retry_after = served.refusals.pop(0)
            self.send_response(status)
            if retry_after is not None:
                self.send_header("Retry-After", retry_after)
            return self.end_headers()

        def log_request(self, *_):
            served.requests.append(self.path)

        def log_message(self, *_):
            pass

    handler = functools.partial(Handler, directory=INPUTS)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as served:
        served.requests, served.refusals = [], []
        thread = threading.Thread(target=served.serve_forever, args=[0.01])
        thread.start()
        offer(served.server_port)
        yield served
        served.shutdown()
        thread.join()


def test_it_downloads_once_with_progress_and_the_credit(server, capsys):
    data = ll.datasets.fetch("Coast", progress=True)
    assert (data.name, data.context) == ("coast", ll.read(INPUTS / FILES[0]).context)
    said = capsys.readouterr().err
    assert "Downloading mulan_dense.arff" in said
    assert "Please cite The Coast Survey" in said
    assert ll.datasets.fetch("coast").citation == "The Coast Survey"
    assert server.requests == [f"/{name}" for name in FILES]


def test_a_damaged_file_is_downloaded_again(server, tmp_path):
    ll.datasets.fetch("coast")
    (tmp_path / "cache" / FILES[1]).write_text("damaged")
    assert ll.datasets.fetch("coast").label_names == ("sea", "sun", "fog")
    assert server.requests[2:] == [f"/{FILES[1]}"]


def test_a_wrong_or_absent_file_is_refused(server, offer, tmp_path):
    offer(server.server_port, **{FILES[0]: "0" * 64})
    with pytest.raises(ll.InputError, match="checksum"):
        ll.datasets.fetch("coast")
    assert not list((tmp_path / "cache").iterdir())
    offer(server.server_port, **{"gone.arff": "0" * 64})
    with pytest.raises(ll.InputError, match="answers 404"):
        ll.datasets.fetch("coast")


@pytest.fixture
def waits(monkeypatch):
    slept = []
    monkeypatch.setattr(_fetch, "time", SimpleNamespace(time=lambda: 1e9, sleep=slept.append))
    return slept


def test_a_busy_server_is_asked_again_when_it_says(server, waits):
    date = email.utils.formatdate(1e9 + 12, usegmt=True)
    server.refusals = [(429, "7"), (503, date), (503, "soon")]
    assert len(ll.datasets.fetch("coast")) == 4
    assert waits == [7, 12, 4]


@pytest.mark.parametrize(
    ("refusal", "expected_waits", "message"),
    [
        ((503, None), [1, 2, 4], "answers 503. Try again later"),
        ((429, "3600"), [], "answers 429. Try again in 3,600 seconds"),
        ((403, None), [], "answers 403"),
    ],
)
def test_the_waiting_is_bounded(server, waits, tmp_path, refusal, expected_waits, message):
    server.refusals = [refusal] * 10
    with pytest.raises(ll.InputError, match=message):
        ll.datasets.fetch("coast")
    assert waits == expected_waits
    assert len(server.requests) == len(waits) + 1
    assert not list((tmp_path / "cache").iterdir())


def test_a_tls_failure_is_named(offer):
    def answer_in_plain_text():
        with listener.accept()[0] as connection:
            connection.recv(2**16)
            connection.sendall(b"HTTP/1.1 400 Bad Request\r\n\r\n")

    with socket.create_server(("127.0.0.1", 0)) as listener:
        offer(listener.getsockname()[1], scheme="https")
        thread = threading.Thread(target=answer_in_plain_text, daemon=True)
        thread.start()
        with pytest.raises(ll.InputError, match=r"\(TLS\) failed: \[SSL.*REQUESTS_CA_BUNDLE"):
            ll.datasets.fetch("coast")
        thread.join()


def test_a_missing_file_of_certificates_is_named(server, offer, monkeypatch, tmp_path):
    offer(server.server_port, scheme="https")
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "gone.pem"))
    with pytest.raises(ll.InputError, match=r"TLS.*gone\.pem"):
        ll.datasets.fetch("coast")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no umask")
@pytest.mark.parametrize(("umask", "mode"), [(0o022, 0o644), (0o002, 0o664), (0o077, 0o600)])
def test_cached_files_follow_the_umask(server, tmp_path, umask, mode):
    before = os.umask(umask)
    try:
        ll.datasets.fetch("coast")
    finally:
        os.umask(before)
    assert {file.stat().st_mode & 0o777 for file in (tmp_path / "cache").iterdir()} == {mode}


def test_offline_the_error_says_which_file_to_put_where(offer, tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        port = closed.getsockname()[1]
        offer(port)
        with pytest.raises(ll.InputError) as raised:
            ll.datasets.fetch("coast")
        assert f"folder {tmp_path / 'cache'}:" in str(raised.value)
        for name in FILES:
            assert f"\n  http://127.0.0.1:{port}/{name}" in str(raised.value)
            (tmp_path / "cache" / name).write_bytes((INPUTS / name).read_bytes())
        assert len(ll.datasets.fetch("coast")) == 4


def test_a_command_takes_a_name_unless_a_file_has_it(server, cli, tmp_path):
    assert cli("convert", "coast", "a.arff").status == 0
    assert len(ll.read("a.arff")) == 4
    status, _, err = cli("convert", "cost", "a.arff")
    assert status == 2
    assert 'nearest names are "coast"' in err
    (tmp_path / "coast").write_text("5 6 7\n")
    assert cli("convert", "coast", "a.arff").status == 0
    assert len(ll.read("a.arff")) == 1


@pytest.fixture
def clone(tmp_path, monkeypatch):
    monkeypatch.delenv("LABELLATTICE_DATASETS", raising=False)
    return tmp_path / "clone"


def test_make_data_downloads_once_to_where_the_tests_read(server, clone, capsys):
    download_data.main(clone)
    download_data.main(clone)
    assert server.requests == [f"/{name}" for name in FILES]
    for name in FILES:
        found = download_data.datasets_folder(clone) / name
        assert found.read_bytes() == (INPUTS / name).read_bytes()
    said = capsys.readouterr().out
    assert "1 of the catalogue's 1 sets" in said
    assert "mushroom" in said.partition("no address for")[2]
    assert "instead" not in said


def test_make_data_goes_on_after_a_failure_and_names_it(server, offer, clone, capsys, monkeypatch):
    monkeypatch.setitem(_catalogue.CATALOGUE, "shore", _catalogue.CATALOGUE["coast"])
    offer(server.server_port, **{"gone.arff": "0" * 64})
    with pytest.raises(SystemExit, match=r"Could not download coast\."):
        download_data.main(clone)
    out, err = capsys.readouterr()
    assert "1 of the catalogue's 2 sets" in out
    assert "answers 404" in err


def test_make_data_says_when_the_tests_read_another_folder(server, clone, capsys, monkeypatch):
    beside = clone.parent / "shared" / "datasets"
    beside.mkdir(parents=True)
    assert download_data.datasets_folder(clone) == beside
    monkeypatch.setenv("LABELLATTICE_DATASETS", str(clone.parent / "mine"))
    download_data.main(clone)
    assert f"The tests read {clone.parent / 'mine'} instead" in capsys.readouterr().out


def test_the_catalogue_matches_the_list_of_sources():
    with public.data_file("sources.tsv").open() as sources:
        listed = {
            (r["name"], r["url"], r["sha256"]) for r in csv.DictReader(sources, delimiter="\t")
        }
    assert listed == {
        (name, entry.address + file, digest)
        for name, entry in REAL.items()
        for file, digest in entry.files.items()
    }
