"""An option that needs a column beside the labels is given the column of labels."""

import polars as pl
import pytest

import labellattice as ll
from labellattice.model_selection import audit_split, split

POSTS = pl.DataFrame({"text": list("wxyz"), "tags": ["a|b", "a", "b", "c|a"]})


@pytest.mark.parametrize("posts", [POSTS, POSTS.with_columns(pl.col("tags").str.split("|"))])
def test_the_error_says_that_the_column_holds_the_labels(posts):
    for data, message in [
        (posts, 'the labels seem to be in "tags".*another column'),
        (ll.read(posts), '"tags" for groups.* holds the labels'),
    ]:
        with pytest.raises(ll.InputError, match=message):
            split(data, [2, 2], groups="tags")
        with pytest.raises(ll.InputError, match=message):
            audit_split(data, [0, 0, 1, 1], groups="tags")
        assert list(map(len, split(data, [2, 2], groups="text"))) == [2, 2]


def test_a_group_column_that_looks_like_no_labels_is_not_blamed():
    with pytest.raises(ll.InputError, match="no column holds"):
        split(pl.DataFrame({"ward": [7, 7, 8, 9], "age": [0.5] * 4}), [2, 2], groups="ward")
