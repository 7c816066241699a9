"""The data that a page holds for its explorers."""

import html
import json
import re
from typing import NamedTuple


class Held(NamedTuple):
    intent: list
    support: int
    above: list
    steps: list
    n_next: int
    n_below: int | None


def excerpt_text(page):
    return re.search(r'data-excerpts="([^"]*)"', page)[1]


def excerpts_in(page):
    return json.loads(html.unescape(excerpt_text(page)))


def held(excerpt):
    return [Held(*fields) for fields in excerpt["concepts"]]
