"""`Logistic` against the solvers that fit one label at a time.

A time is the least CPU time of up to five runs on one thread. Each peer uses the solver that is
faster on a few of the labels, with its default tolerance. napkinXC's time includes writing its
model to a file, which it always does. It and LibMultiLabel also penalise the intercept, so only
scikit-learn's objective is compared with ours.
"""

import functools
import time
import warnings

import numpy as np
import pytest
from scipy import sparse
from sklearn import multioutput
from sklearn.feature_extraction.text import TfidfTransformer, TfidfVectorizer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import scale
from threadpoolctl import threadpool_limits

import labellattice as ll
from benches.conftest import PEER_SECONDS
from benches.measure import best_seconds, run_python
from benches.results import rounded
from labellattice.classifiers import ClassifierChain, Logistic
from tests.classifiers.cases import penalty
from tests.data import MULTILABEL, data_file, load

# Rows, features and labels.
GENERATED = {"tall": (100_000, 50, 10), "embeddings": (4000, 384, 16)}
SHAPES = (*GENERATED, "word pairs", "a single label")
# scikit-learn fits a sample of this many labels, and its time is scaled to all of them.
SAMPLE = 100


@pytest.fixture(autouse=True)
def _one_core():
    with threadpool_limits(1):
        yield


def generated(n_rows, n_features, n_labels):
    """Dense features that share 20 factors, and labels that follow those factors with noise."""
    random = np.random.default_rng(0)
    factors = random.normal(size=(n_rows, 20))
    X = factors @ random.normal(size=(20, n_features)) + 3 * random.normal(
        size=(n_rows, n_features)
    )
    scores = scale(factors @ random.normal(size=(20, n_labels)))
    return scale(X), (scores + random.normal(size=scores.shape) / 2 > 1.5).astype(np.int8)


@functools.cache
def problem(name, *, scaled=True):
    """TF-IDF of sparse features or standardised dense ones, and the labels that vary."""
    if name in GENERATED:
        return generated(*GENERATED[name])
    if name == "a single label":
        X, Y = problem("ng20")
        return X, Y[:, :1]
    if name == "word pairs":
        data = ll.read(data_file("users/cooking.txt.gz"))
        commonest = np.argsort(data.Y.sum(axis=0), kind="stable")[-50:]
        return TfidfVectorizer(ngram_range=(1, 2)).fit_transform(data.column("text")), data.Y[
            :, commonest
        ]
    data = load(name)
    Y = data.Y[:, np.ptp(data.Y, axis=0) > 0]
    if sparse.issparse(data.X):
        return sparse.csr_matrix(TfidfTransformer().fit_transform(data.X)), Y
    X = SimpleImputer().fit_transform(data.X)
    return scale(X) if scaled else X, Y


def cpu_seconds(work, enough=PEER_SECONDS):
    """The least CPU time of up to five runs, which stop after `enough`, and the last result."""
    times = []
    while not times or (len(times) < 5 and sum(times) < enough):
        with warnings.catch_warnings(action="ignore"):
            start = time.process_time()
            result = work()
            times.append(time.process_time() - start)
    return min(times), result


def objectives(X, Y, C, coefficients, intercepts):
    scores = X @ coefficients.T + intercepts
    losses = np.logaddexp(0, np.where(Y, -scores, scores)).sum(axis=0)
    return losses + (coefficients**2).sum(axis=1) / (2 * C)


def scikit_learn(X, Y, C, solver, **options):
    model = functools.partial(LogisticRegression, **penalty(1 / C), solver=solver, max_iter=1000)
    models = [model(**options).fit(X, y) for y in Y.T]
    return np.vstack([m.coef_ for m in models]), np.hstack([m.intercept_ for m in models])


def napkinxc(folder, X, Y, C, solver):
    from napkinxc.models import BR

    BR(str(folder), norm=False, liblinear_c=C, liblinear_solver=solver, threads=1).fit(X, Y)


def libmultilabel(X, Y, C, solver):
    from libmultilabel import linear

    linear.train_1vsrest(Y, X, options=f"-s {solver} -c {C} -B 1 -m 1", verbose=False)


def with_faster_solver(peer, solvers, X, Y, C):
    """The peer's time and result with whichever solver is the faster on a few of the labels."""

    def run(labels, solver, enough):
        return cpu_seconds(lambda: peer(X, labels, C, solver), enough)

    if len(solvers) > 1:
        few = Y[:, :: max(Y.shape[1] // 8, 8)]
        solvers = sorted(solvers, key=lambda solver: run(few, solver, 0.05)[0])
    return run(Y, solvers[0], PEER_SECONDS)


def compare_times(compare, work, name, ours, peers, note):
    times = ", ".join(f"{who} {rounded(each)} s" for who, each in ({"ours": ours} | peers).items())
    ratios = {peer: seconds / ours for peer, seconds in peers.items()}
    compare(work, name, ratios, detail=f"{times}; {note}")


@pytest.mark.parametrize(
    ("name", "C"), [*((name, 1) for name in MULTILABEL + SHAPES), ("bibtex", 10), ("enron", 10)]
)
def test_fit(compare, monkeypatch, tmp_path, name, C):
    with warnings.catch_warnings(action="ignore"):
        pytest.importorskip("napkinxc.models")
        pytest.importorskip("libmultilabel.linear")
    # LibMultiLabel starts a thread for each core, and has no option for that.
    monkeypatch.setattr("psutil.cpu_count", lambda logical=True: 1)
    X, Y = problem(name)
    ours, model = cpu_seconds(lambda: Logistic(C, n_jobs=1).fit(X, Y))

    some = np.random.default_rng(0).permutation(Y.shape[1])[:SAMPLE]
    solvers = ["lbfgs"] if sparse.issparse(X) else ["lbfgs", "newton-cholesky"]
    seconds, expected = with_faster_solver(scikit_learn, solvers, X, Y[:, some], C)
    peers = {"scikit-learn": seconds * Y.shape[1] / len(some)}
    as_sparse = sparse.csr_matrix(X), sparse.csr_matrix(Y, dtype=np.float64)
    # Each has LIBLINEAR's primal and dual solver.
    for who, peer, solvers in [
        ("napkinXC", functools.partial(napkinxc, tmp_path), ["L2R_LR", "L2R_LR_DUAL"]),
        ("LibMultiLabel", libmultilabel, [0, 7]),
    ]:
        peers[who], _ = with_faster_solver(peer, solvers, *as_sparse, C)

    found = objectives(X, Y[:, some], C, model.coef_[some], model.intercept_[some])
    ratios = found / objectives(X, Y[:, some], C, *expected)
    note = f"objective {ratios.min():.4f} to {ratios.max():.6f} of scikit-learn's"
    peers["The fastest of these"] = min(peers.values())
    compare_times(compare, "Fitting `Logistic`", name + f", C={C}" * (C != 1), ours, peers, note)
    assert ratios.max() < 1.001


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", ["birds", "cal500", "emotions", "flags", "foodtruck"])
def test_objective_on_unscaled_features(record, name):
    X, Y = problem(name, scaled=False)
    Y = Y[:, :20]
    default = objectives(X, Y, 1, *scikit_learn(X, Y, 1, "lbfgs"))
    least = objectives(X, Y, 1, *scikit_learn(X, Y, 1, "newton-cholesky", tol=1e-10))
    for max_iter in (1000, 10_000):
        model = Logistic(max_iter=max_iter).fit(X, Y)
        found = objectives(X, Y, 1, model.coef_, model.intercept_)
        excess = found / least - 1
        detail = (
            f"{(excess > 0.001).sum()} of {len(excess)} labels over 0.1%; "
            f"at most {(found / default).max():.6f} of lbfgs's objective"
        )
        work = f"Objective above Newton's on unscaled features, max_iter={max_iter}"
        record(work, 100 * excess.max(), "%", data=name, detail=detail, on_page=False)
        assert (found / default).max() < 1.001


@pytest.mark.parametrize("name", ["bibtex", "emotions", "enron", "medical", "yeast"])
def test_chain(compare, name):
    X, Y = problem(name)
    base = LogisticRegression(max_iter=1000)
    ours, chain = cpu_seconds(lambda: ClassifierChain(Logistic(n_jobs=1)).fit(X, Y))
    theirs, peer = cpu_seconds(lambda: multioutput.ClassifierChain(base).fit(X, Y))
    alike = np.mean(chain.predict(X) == peer.predict(X))
    note = f"{alike:.3%} of the predicted cells alike"
    compare_times(
        compare, "Fitting a chain of `Logistic`", name, ours, {"scikit-learn": theirs}, note
    )
    assert alike > 0.995


@pytest.mark.parametrize("n_labels", [16, 159])
def test_threads(record, n_labels):
    X, Y = problem("bibtex")
    one, two = (
        best_seconds(functools.partial(Logistic(10, n_jobs=n_jobs).fit, X, Y[:, :n_labels]))
        for n_jobs in (1, 2)
    )
    record(
        "`Logistic` on two threads", one / two, data=f"{n_labels} labels of bibtex", on_page=False
    )


# Each label follows a few features. With 200 features a row, nearly all 500,000 occur.
WIDE = """
import time
import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize
from labellattice.classifiers import ClassifierChain, Logistic
random = np.random.default_rng(0)
X = normalize(sparse.random_array((10_000, 500_000), density=4e-4, format="csr", rng=random))
Y = X @ sparse.random_array((500_000, 200), density=2e-4, rng=random) > 0
start = time.process_time()
{model}.fit(X, Y).predict(X)
print(time.process_time() - start)
"""


@pytest.mark.parametrize("model", ["Logistic(n_jobs=16)", "ClassifierChain(Logistic())"])
def test_memory_on_wide_data(record, model):
    run = run_python("-c", WIDE.format(model=model))
    detail = f"{rounded(float(run.out))} s of CPU time"
    record(f"`{model}`, 500,000 features", run.megabytes, "MB", detail=detail)
