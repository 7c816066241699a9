"""The data of `labellattice demo`."""

from __future__ import annotations

from .._data.context import Context
from ..datasets._tags import make_tags


def demo_data() -> Context:
    """Generated tags with millions of concepts, shaped like those of a bookmarking site."""
    tags = make_tags(15_000, 1_000, cardinality=18, random_state=0)
    return Context(tags, label_names=[f"tag{label}" for label in range(tags.n_labels)])
