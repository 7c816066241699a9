"""Times jobs on one context in a process of its own, which may hold another version of the package.

Run as a script, it serves a `Timer`. So it may use only what the first release has.
"""

import functools
import os
import pickle
import signal
import subprocess
import sys
import time
from itertools import pairwise

import labellattice as ll


class Timer:
    """A process of the interpreter `python` that holds `context`."""

    def __init__(self, python, context):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self._process = subprocess.Popen([python, "-P", __file__], **pipes)
        cells = context.to_sparse()
        self._ask((cells.indptr.tolist(), cells.indices.tolist(), cells.shape))

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self._process.kill()
        self._process.communicate()

    def time(self, job, min_support, *, cpu_path="", limit=0):
        """The seconds that `job` takes and its count. After `limit` seconds the process ends."""
        try:
            return self._ask((job, min_support, cpu_path, limit))
        except EOFError:
            if self._process.wait() == -signal.SIGALRM:
                raise TimeoutError from None
            raise

    def _ask(self, question):
        _send(question, self._process.stdin)
        return pickle.load(self._process.stdout)


def _send(message, stream):
    pickle.dump(message, stream)
    stream.flush()


def _jobs(offsets, labels, shape):
    from scipy import sparse

    context = ll.Context(sparse.csr_array(([True] * len(labels), labels, offsets), shape=shape))
    rows = [labels[start:end] for start, end in pairwise(offsets)]

    def mine(miner, min_support, **options):
        """pyfim leaves out the top and an empty bottom."""
        import fim

        options |= {"target": "c", "supp": -max(min_support, 1), "zmin": 0, "report": "#"}
        return sum(dict(getattr(fim, miner)(rows, **options)).values())

    return {
        "count": lambda s: ll.count_concepts(context, min_support=s, n_jobs=1, progress=False),
        "list": lambda s: sum(map(len, ll.iter_concepts(context, min_support=s, n_jobs=1))),
        "lattice": lambda s: len(ll.concept_lattice(context, min_support=s, n_jobs=1).edges),
        "eclat": functools.partial(mine, "eclat", algo="o"),
        "fpgrowth": functools.partial(mine, "fpgrowth"),
    }


def _serve():
    jobs = _jobs(*pickle.load(sys.stdin.buffer))
    # The first calls import modules.
    ll.count_concepts([[1]]), list(ll.iter_concepts([[1]]))
    _send(None, sys.stdout.buffer)
    while True:
        job, min_support, os.environ["LABELLATTICE_CPU"], limit = pickle.load(sys.stdin.buffer)
        signal.alarm(limit)
        start = time.perf_counter()
        count = jobs[job](min_support)
        seconds = time.perf_counter() - start
        signal.alarm(0)
        _send((seconds, count), sys.stdout.buffer)


if __name__ == "__main__":
    _serve()
