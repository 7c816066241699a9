import multiprocessing
import os
import pickle
import signal
import socket
import subprocess
import sys
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pytest
from distributed import Client, LocalCluster

import labellattice as ll
from labellattice._cli.commands import count as count_command
from labellattice._counting.tasks import count as in_tasks
from labellattice._counting.tasks import dispatch

# Dask's shutdown leaves sockets and processes to the garbage collector.
pytestmark = pytest.mark.filterwarnings("ignore::ResourceWarning")


@pytest.fixture(autouse=True)
def _small_tasks(monkeypatch):
    monkeypatch.setattr(in_tasks, "_LEAST_BUDGET", 1)


class Immediate(Executor):
    def submit(self, call, /):
        future = Future()
        future.set_result(pickle.loads(pickle.dumps(call))())
        return future


class Watched(Executor):
    """Keeps the orders that pass, and calls `before` with their number."""

    def __init__(self, inner, before=lambda _: None):
        self.inner, self.before, self.orders = inner, before, []

    def submit(self, order, /):
        self.before(len(self.orders))
        self.orders.append(order)
        return self.inner.submit(order)

    @property
    def deliveries(self):
        return sum(order.factors is not None for order in self.orders)


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}
    cluster = LocalCluster(n_workers=2, threads_per_worker=1, scheduler_port=0, **options)
    with cluster, Client(cluster, set_as_default=False) as client:
        yield client


@pytest.mark.parametrize("min_support", [0, 1, 6])
def test_a_thread_pool(tags, min_support):
    with ThreadPoolExecutor(3) as pool:
        count = ll.count_concepts(tags, min_support=min_support, executor=pool)
    assert count == ll.count_concepts(tags, min_support=min_support)


def test_processes_get_the_data_only_a_few_times(tags, tags_count):
    with ProcessPoolExecutor(3, mp_context=multiprocessing.get_context("spawn")) as pool:
        watched = Watched(pool)
        assert ll.count_concepts(tags, executor=watched) == tags_count
    assert 0 < watched.deliveries < len(watched.orders) / 3


def test_the_tasks_are_the_same_on_every_run(tags):
    def tasks():
        watched = Watched(Immediate())
        ll.count_concepts(tags, executor=watched)
        return sorted(
            pickle.dumps([np.asarray(x).tolist() for x in o.task]) for o in watched.orders
        )

    first = tasks()
    assert len(first) > 50
    assert tasks() == first


def test_factors_and_transposes(tags, tags_count):
    a, b = tags.to_numpy(), tags.to_numpy().T
    product = np.block([[a, np.ones((len(a), len(a)), "i1")], [np.ones((len(b), len(b)), "i1"), b]])
    assert ll.count_concepts(product, executor=Immediate()) == tags_count**2


def test_a_task_that_keeps_failing_ends_the_count(tags):
    class Failing(Executor):
        def submit(self, call, /):
            future = Future()
            future.set_exception(MemoryError("the worker is full"))
            return future

    with pytest.raises(MemoryError, match="full"):
        ll.count_concepts(tags, executor=Failing())


@pytest.mark.skipif(not hasattr(signal, "SIGKILL"), reason="Windows has no SIGKILL")
def test_a_dask_cluster_survives_a_killed_worker(client, tags, tags_count):
    victim = next(iter(client.run(os.getpid).values()))

    def kill(submitted):
        if submitted == 30:
            os.kill(victim, signal.SIGKILL)

    watched = Watched(client.get_executor(), kill)
    assert ll.count_concepts(tags, executor=watched) == tags_count
    assert len(watched.orders) > 60
    assert watched.deliveries < len(watched.orders) / 3
    client.wait_for_workers(2)
    assert victim not in client.run(os.getpid).values()


def test_the_command_counts_on_a_cluster(client, cli, tags, tags_count, tmp_path):
    (tmp_path / "tags.dat").write_text(
        "".join(" ".join(map(str, np.flatnonzero(row))) + "\n" for row in tags.to_numpy())
    )
    arguments = ["--scheduler", client.scheduler.address, "--checkpoint", tmp_path / "progress"]
    assert cli("count", tmp_path / "tags.dat", *arguments)[:2] == (0, f"{tags_count}\n")


def test_a_missing_scheduler_is_one_message(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(count_command, "_CONNECT_SECONDS", 1)
    (tmp_path / "a.dat").write_text("1\n")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        status, _, err = cli("count", tmp_path / "a.dat", "--scheduler", address)
    assert status == 2
    assert "dask scheduler" in err


def test_an_order_unpickles_without_the_package_and_then_names_it(tags, monkeypatch):
    class Bare(Executor):
        def submit(self, call, /):
            future, sent = Future(), pickle.dumps(call)
            with monkeypatch.context() as patch:
                for name in [name for name in sys.modules if name.startswith("labellattice")]:
                    patch.setitem(sys.modules, name, None)
                arrived = pickle.loads(sent)
                with pytest.raises(ImportError) as raised:
                    arrived()
            future.set_exception(raised.value)
            return future

    with pytest.raises(ll.LabelLatticeError, match="Install the same release"):
        ll.count_concepts(tags, executor=Bare())


@pytest.fixture
def dask_without_the_package():
    """Start `dask ARGUMENTS` on loopback, in a process that cannot import labellattice."""
    started = []

    def start(*arguments):
        code = "import sys, dask.__main__ as d; sys.modules['labellattice'] = None; d.main()"
        local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        command = [sys.executable, "-c", code, *map(str, arguments), *local]
        started.append(subprocess.Popen(command, stderr=subprocess.DEVNULL))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()


@pytest.mark.slow
def test_a_cluster_that_lacks_the_package_or_closes_is_one_message(
    dask_without_the_package, tags, tmp_path, monkeypatch, caplog
):
    monkeypatch.setattr(dispatch, "_SILENT_SECONDS", 0.2)
    file = tmp_path / "scheduler.json"
    scheduler = dask_without_the_package("scheduler", "--port", 0, "--scheduler-file", file)
    dask_without_the_package("worker", "--scheduler-file", file, "--no-nanny", "--nthreads", 1)
    with Client(scheduler_file=str(file), set_as_default=False, timeout=3) as client:
        with pytest.raises(ll.LabelLatticeError, match="A worker cannot load labellattice"):
            ll.count_concepts(tags, executor=client.get_executor())
        closing = Watched(client.get_executor(), lambda _: (scheduler.kill(), scheduler.wait()))
        with pytest.raises(ll.LabelLatticeError, match=r"cluster stopped.*--checkpoint"):
            ll.count_concepts(tags, executor=closing)
    assert "exception calling callback" not in caplog.text
