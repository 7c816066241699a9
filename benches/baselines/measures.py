"""The measures in NumPy: oracles straight from the definitions, then the quickest ways."""

import numpy as np
from scipy import sparse
from sklearn.metrics import mutual_info_score


def entropy(cells):
    """The entropy of the rows, in bits. Packed into bytes, they sort faster than with axis=0."""
    if cells.shape[1] == 0:
        return 0.0
    packed = np.ascontiguousarray(np.packbits(cells, axis=1))
    shares = np.unique(packed.view(f"V{packed.shape[1]}"), return_counts=True)[1] / len(cells)
    return float(-(shares * np.log2(shares)).sum())


def smet(cells):
    """Each label's ΔH, M and VI, with one `unique` of the rows per label."""
    joint = entropy(cells)
    labels = range(cells.shape[1])
    marginal = np.array([entropy(cells[:, [label]]) for label in labels])
    residual = np.array([joint - entropy(np.delete(cells, label, axis=1)) for label in labels])
    return np.column_stack([1 - marginal, marginal - residual, residual])


def mutual_information(cells):
    """A loop over scikit-learn's score, once per pair, in bits."""
    columns = np.ascontiguousarray(cells.T)
    nats = np.zeros((len(columns), len(columns)))
    for a, b in zip(*np.triu_indices(len(columns)), strict=True):
        nats[a, b] = nats[b, a] = mutual_info_score(columns[a], columns[b])
    return nats / np.log(2)


def smet_by_hashing(cells):
    """`smet` of a CSR array of uint64. A row's hash is the sum of its labels' random 64-bit keys.

    Without a label, a labelset that has it merges with the one whose hash is less by its key.
    """
    n_rows, n_labels = cells.shape
    keys = np.random.default_rng(0).integers(2**64, size=n_labels, dtype=np.uint64)
    hashes, first, counts = np.unique(cells @ keys, return_index=True, return_counts=True)
    sets, labels = cells[first].tocoo().coords
    wanted = hashes[sets] - keys[labels]
    others = np.minimum(np.searchsorted(hashes, wanted), len(hashes) - 1)
    merges = hashes[others] == wanted
    a, b = counts[sets[merges]], counts[others[merges]]
    terms = _entropy_terms(n_rows)
    residual = np.bincount(labels[merges], terms[a] + terms[b] - terms[a + b], n_labels)
    totals = np.bincount(cells.indices, minlength=n_labels)
    marginal = terms[totals] + terms[n_rows - totals]
    return np.column_stack([1 - marginal, marginal - residual, residual])


def pair_counts(cells):
    """`Y.T @ Y`, by BLAS for a dense array. Cells of float32 are exact up to 2²⁴ rows."""
    product = cells.T @ cells
    return (product.toarray() if sparse.issparse(product) else product).astype(np.intp)


def mutual_information_by_product(cells):
    n_rows, both = cells.shape[0], pair_counts(cells)
    totals, terms = both.diagonal(), _entropy_terms(n_rows)
    one_only = totals - both
    joint = terms[one_only]
    joint = joint + joint.T + terms[both] + terms[(n_rows - totals)[:, None] - one_only]
    marginal = terms[totals] + terms[n_rows - totals]
    return marginal[:, None] + marginal - joint


def correlation_by_product(cells):
    n_rows, both = cells.shape[0], pair_counts(cells)
    totals = both.diagonal()
    spreads = np.sqrt(totals * (n_rows - totals))
    scales = np.divide(1, spreads, out=np.zeros(len(spreads)), where=spreads > 0)
    matrix = (n_rows * both - np.outer(totals, totals)) * scales
    matrix *= scales[:, None]
    np.fill_diagonal(matrix, 1)
    return matrix


def _entropy_terms(n_rows):
    """−p log₂ p for each count from 0 to `n_rows`."""
    shares = np.arange(1, n_rows + 1) / n_rows
    return np.append(0, -shares * np.log2(shares))
