"""The order of the labels in a heat map."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform


def cluster_labels(matrix: NDArray[np.float64]) -> tuple[list[int], NDArray[np.float64]]:
    """An order that puts dependent labels side by side, and the branches of its dendrogram.

    Each branch is a line through four points. A point is a column and a height from 0 to 1.
    """
    if len(matrix) == 1:
        return [0], np.empty((0, 4, 2))
    strengths = np.abs(squareform(matrix, checks=False))
    distances = 1 - 0.9 * strengths / (strengths.max() or 1)
    links = hierarchy.linkage(distances, "average", optimal_ordering=True)
    tree = hierarchy.dendrogram(links, no_plot=True)
    # SciPy puts the leaves at 5, 15, 25, ...
    branches = np.stack([np.array(tree["icoord"]) / 10 - 0.5, tree["dcoord"]], axis=-1)
    return hierarchy.leaves_list(links).tolist(), branches
