"""Rules straight from their definitions. For a few labels only."""

from fractions import Fraction
from itertools import combinations


def subsets(labels, sizes):
    return (subset for size in sizes for subset in combinations(labels, size))


def confident_rules(matrix, min_support, min_confidence, max_premise):
    """The support and the confidence of each (premise, conclusion) that is not redundant."""

    def support(labels):
        return int(matrix[:, list(labels)].all(axis=1).sum())

    def confidence(premise, conclusion):
        return Fraction(support((*premise, conclusion)), support(premise) or 1)

    labels, rules = range(matrix.shape[1]), {}
    for premise in subsets(labels, range(1, max_premise + 1)):
        for conclusion in set(labels) - set(premise):
            both, share = support((*premise, conclusion)), confidence(premise, conclusion)
            parts = subsets(premise, range(len(premise)))
            passes = both >= min_support and share >= min_confidence
            if passes and all(share > confidence(part, conclusion) for part in parts):
                rules[premise, conclusion] = both, share
    return rules


def without_redundant(rules, shares):
    """Of all rules above some support and confidence, those that beat their premise's parts.

    `rules` maps (sorted premise, conclusion) to a confidence, and `shares` each label to its own.
    """

    def is_kept(premise, conclusion, confidence):
        parts = subsets(premise, range(1, len(premise)))
        rivals = (rules.get((part, conclusion), 0) for part in parts)
        return confidence > shares[conclusion] and all(confidence > rival for rival in rivals)

    return {rule for rule, confidence in rules.items() if is_kept(*rule, confidence)}
