import polars as pl
import pytest

from labellattice._support.display import Page, printable, table_text


@pytest.mark.parametrize(
    ("values", "shown"),
    [
        ([1.0, 1.07, 103.4], ["1.00", "1.07", "103.40"]),
        ([0.000834, 0.9546, 0.0, -0.0], ["0.0008", "0.9546", "0.0000", "0.0000"]),
        ([0.0009024, 0.003608], ["0.000902", "0.003608"]),
        ([0.5, 1.5e-9], ["0.5", "1.5e-09"]),
        ([2.0, 12345.0], ["2", "12,345"]),
        ([0.25, None, float("nan"), float("inf")], ["0.25", "-", "nan", "inf"]),
        ([None], ["-"]),
        ([], []),
    ],
)
def test_the_floats_of_a_column_share_their_decimals(values, shown):
    table = pl.DataFrame({"x": values}, schema={"x": pl.Float64})
    assert table_text(table).split() == ["x", *shown]
    rows = "".join(f"<tr><td>{text}</td></tr>" for text in shown)
    assert f"</th></tr>{rows}</table>" in Page("", tables={"": table}).html()


def test_text_cannot_reorder_its_line_but_real_words_stay_whole():
    assert printable("a\u202eb\u2066c\u2028") == r"a\u202eb\u2066c\u2028"
    words = "\u0645\u06cc\u200c\u0631\u0648\u0645 \U0001f469\u200d\U0001f52c \u05d0!\u200f"
    assert printable(words) == words
    page = Page("\u202e", {"\u202e": 1}, ["\u202e"], {"\u202e": pl.DataFrame({"a": ["\u202e"]})})
    assert "\u202e" not in page.text() + page.html()
