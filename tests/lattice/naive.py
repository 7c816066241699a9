"""A whole lattice from its definition, with sets."""

import numpy as np


def random_labels(seed, most_rows=14, most_labels=9):
    """A small table, often with equal, implied, constant or unused labels and equal rows."""
    random = np.random.default_rng(seed)
    n_rows, n_labels = random.integers(1, most_rows + 1), random.integers(1, most_labels + 1)
    Y = random.random((n_rows, n_labels)) < random.choice([0.15, 0.4, 0.7])
    for _ in range(random.integers(3)):
        a, b = random.integers(n_labels, size=2)
        Y[:, a] = [Y[:, b], Y[:, a] | Y[:, b], True, False][random.integers(4)]
    return Y[random.integers(n_rows, size=n_rows + 3)]


class NaiveLattice:
    """Intents are frozensets of columns."""

    def __init__(self, Y):
        self.rows = [frozenset(np.flatnonzero(row).tolist()) for row in Y]
        self.labels = frozenset(range(Y.shape[1]))

    def intents(self):
        found = {self.labels}
        for row in self.rows:
            found |= {intent & row for intent in found}
        return found

    def support(self, labels):
        return sum(row >= set(labels) for row in self.rows)

    def closure(self, labels):
        return self.labels.intersection(*(row for row in self.rows if row >= set(labels)))

    def above(self, intent):
        parts = {row & intent for row in self.rows} - {intent}
        return {part for part in parts if not any(part < other for other in parts)}

    def below(self, intent):
        closures = {self.closure(intent | {label}) for label in self.labels - intent}
        return {found for found in closures if not any(other < found for other in closures)}

    def next_labels(self, intent):
        """(label, rows) of the other labels on the concept's rows, commonest first."""
        pairs = [(label, self.support(intent | {label})) for label in sorted(self.labels - intent)]
        return sorted((pair for pair in pairs if pair[1]), key=lambda pair: -pair[1])
