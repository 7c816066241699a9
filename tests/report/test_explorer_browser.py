import itertools

import numpy as np
import pytest

import labellattice as ll
from labellattice._report import explorer
from labellattice._report.explorer.choice import choose_concepts
from tests.data import load
from tests.lattice.naive import NaiveLattice, random_labels
from tests.report import browser as chromium
from tests.report.browser import NARROW, WIDE, console, layout_faults, requests, visit
from tests.report.cases import ARABIC, CHINESE, ODD_NAMES, named

CSS = "css selector"
# The codes by which WebDriver knows these keys.
BACKSPACE, TAB, ENTER, ESCAPE = "\ue003", "\ue004", "\ue007", "\ue00c"
LEFT, UP, RIGHT, DOWN = "\ue012", "\ue013", "\ue014", "\ue015"
PHOTOS = 5 * [{"sea", "sun"}] + 3 * [{"sea", "fog"}] + [{"sun"}, {"sea", "sun", "wind"}]
MANY = ll.Context(np.random.default_rng(0).random((300, 40)) < 0.2)


@pytest.fixture(scope="module")
def browser():
    with chromium.start() as driver:
        yield driver
        assert console(driver) == []


class Page:
    def __init__(self, browser):
        self.browser = browser

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)"
        return self.browser.execute_script(script, selector)

    def click(self, selector, at=0):
        self.browser.find_elements(CSS, selector)[at].click()

    def press(self, *keys):
        for key in keys:
            self.browser.switch_to.active_element.send_keys(key)
        return self.browser.switch_to.active_element.get_attribute("aria-label")

    def search(self, text):
        self.browser.find_element(CSS, ".walk-search").send_keys(text)

    @property
    def concept(self):
        return set(self.texts(".walk-centre bdi")), self.texts(".walk-centre .walk-rows")[0]


@pytest.fixture
def walk(browser, tmp_path):
    def open_page(labels, width=WIDE, min_support=0):
        path = tmp_path / "walk.html"
        path.write_text(explorer.own_page("data", ll.Context(labels), min_support, 1), "utf-8")
        visit(browser, path, width)
        assert requests(browser) == [path.as_uri()]
        return Page(browser)

    yield open_page
    assert console(browser) == []


@pytest.fixture
def small_pages(monkeypatch):
    monkeypatch.setattr(explorer.page, "MAX_BYTES_ALONE", 20_000)


ASK_THE_SCRIPT = """
const excerpt = new Excerpt(JSON.parse(arguments[0]));
const intents = (concepts) => concepts.map(({ intent }) => intent);
const summary = (concept) => concept && [concept.intent, concept.support];
return {
  isWhole: excerpt.isWhole,
  closures: arguments[1].map((labels) => summary(excerpt.closure(labels))),
  held: excerpt.held.map((c) => [c.intent, excerpt.generator(c), intents(c.below), c.nBelow]),
};
"""


@pytest.mark.parametrize("max_size", [3000, 10**6])
def test_what_the_script_infers_is_true_of_the_whole_lattice(browser, max_size):
    script = f"{explorer.page._read_asset('concepts.js')}{ASK_THE_SCRIPT}"
    outcomes = set()
    for seed in range(20):
        Y = random_labels(seed, most_rows=25, most_labels=10)
        naive = NaiveLattice(Y)
        picks = [p for n in range(4) for p in itertools.combinations(sorted(naive.labels), n)]
        text = choose_concepts(ll.Context(Y), 0, max_size, 1)
        found = browser.execute_script(script, text, picks)
        assert found["isWhole"] == (len(found["held"]) == ll.count_concepts(Y, min_support=1))
        for labels, closure in zip(picks, found["closures"], strict=True):
            outcomes.add(closure and closure[1] > 0)
            assert closure or not found["isWhole"]
            if closure:
                rows = naive.support(labels)
                assert closure == [sorted(naive.closure(labels)) if rows else None, rows]
        for intent, generator, below, n_below in found["held"]:
            assert naive.closure(generator) == set(intent)
            assert all(naive.closure({*generator} - {at}) != set(intent) for at in generator)
            covers = naive.below(frozenset(intent))
            lower = {naive.labels if labels is None else frozenset(labels) for labels in below}
            assert len(lower) == len(below)
            assert lower <= covers
            assert n_below == len(covers)
    assert outcomes == ({True, False, None} if max_size == 3000 else {True, False})


@pytest.mark.parametrize("width", [WIDE, NARROW])
def test_a_walk_by_mouse(walk, width):
    page = walk(PHOTOS, width)
    assert page.concept == ({"sea", "sun"}, "6 rows · 60%")
    assert page.texts(".walk-card") == ["sea9 rows", "sun7 rows", "wind1 row"]
    assert page.texts(".walk-scope")[0].startswith("This page holds the whole lattice.")
    page.click(".walk-above .walk-card")
    assert page.texts(".walk-step") == ["sun667%", "fog333%", "wind111%"]
    assert page.texts(".walk-below .walk-card") == ["sun6 rows", "fog3 rows"]
    page.click(".walk-step", 2)
    assert page.concept == ({"sea", "sun", "wind"}, "1 row · 10%")
    assert page.texts(".walk-details .name") == ["sun"]
    page.click(".walk-below .walk-card")
    assert page.texts(".walk-centre") == ["all 4 labels0 rows · 0%"]
    assert page.texts(".walk-caption") == [
        "2 neighbours above",
        "Nothing below: this is the bottom",
    ]
    page.click(".walk-back")
    page.click(".walk-chip", 1)
    assert page.concept == ({"sea"}, "9 rows · 90%")
    page.search("FO")
    assert page.texts(".walk-result button") == ["fog3 rows", "+ Add 3 rows"]
    page.click(".walk-alone")
    assert page.texts(".walk-chip bdi, .walk-details .name") == ["fog", "sea"]
    page.search("sun")
    page.click(".walk-add")
    assert page.concept == ({"fog", "sun"}, "0 rows · 0%")
    assert layout_faults(page.browser) == []


def test_a_walk_by_keyboard_is_spoken(walk):
    page = walk(PHOTOS)
    assert page.press(TAB, TAB) == "Find a label"
    assert page.press("s", DOWN, DOWN) == "sun: 7 rows"
    assert page.press(ENTER) == "Find a label"
    assert page.texts(".walk-status") == ["The concept of sun: 7 rows"]
    assert page.press("sea", DOWN, RIGHT) == "Add sea to the picked labels: 6 rows"
    page.press(ESCAPE)
    assert page.texts(".walk-result") == []
    page.press("fog", ENTER)
    assert page.concept[0] == {"fog", "sea"}
    assert page.press(TAB, ENTER) == "The concept of sea, sun: 6 rows"
    assert page.press(UP, RIGHT) == "Up to sun: 7 rows"
    assert page.press(LEFT, ENTER) == "The concept of sea: 9 rows"
    assert page.press(DOWN, RIGHT) == "Down, with fog: 3 rows"
    assert page.press(BACKSPACE) == "The concept of sea, sun: 6 rows"


@pytest.mark.usefixtures("small_pages")
def test_the_edge_is_said_and_its_code_goes_further(walk):
    page, lattice = walk(MANY, NARROW), ll.concept_lattice(MANY)
    n_below = len(lattice.lower_covers(lattice.concept(page.concept[0])))
    n_shown = int(page.texts(".walk-below .walk-pager span")[0].split()[-1])
    caption = f"{n_below} neighbours below, {n_below - n_shown} not on this page"
    assert page.texts(".walk-below .walk-caption > span") == [caption]
    page.click(".walk-centre")
    page.press(DOWN, RIGHT, RIGHT, RIGHT)
    assert page.texts(".walk-below .walk-pager span") == [f"4–6 of {n_shown}"]
    while not page.texts(".walk-note"):
        page.click(".walk-step")
    labels, rows = page.concept
    concept = lattice.concept(labels)
    assert (set(concept.intent), concept.support) == (labels, int(rows.split()[0]))
    assert page.texts(".walk-note b") == ["This page ends here. "]
    first, second = page.texts(".walk-note code")[0].split("\nll.")
    names = {"ll": ll, "labels": MANY}
    exec(first, names)
    assert eval(f"ll.{second}", names).row(0)[:2] == (list(concept.intent), concept.support)
    page.search(next(name for name in MANY.label_names[10:] if name not in labels))
    page.click(".walk-add")
    assert page.concept[1] == "not on this page"
    assert layout_faults(page.browser) == []


def test_a_whole_lattice_has_no_edge_where_labels_never_meet(walk):
    # Both labels have more next labels than a concept lists.
    page = walk([{"sea" if at < 30 else "sun", f"photo {at}"} for at in range(60)])
    assert page.texts(".walk-scope")[0].startswith("This page holds the whole lattice.")
    page.search(f"sea{ENTER}sun")
    assert page.texts(".walk-add") == ["+ Add 0 rows"]


def test_the_keys_go_on_working_when_the_width_changes(walk):
    page = walk(PHOTOS)
    page.click(".walk-centre")
    chromium.resize(page.browser, NARROW)
    three_frames = "const f = requestAnimationFrame; f(() => f(() => f(arguments[0])))"
    page.browser.execute_async_script(three_frames)
    assert page.press(UP) == "Up to sea: 9 rows"


def test_the_rows_of_a_next_label_stand_beside_the_first_line_of_its_name(walk):
    page = walk(3 * [{"sea"}] + [{"sea", 20 * "long"}], NARROW)
    name, rows, _ = page.browser.find_elements(CSS, ".walk-step > *")
    assert name.rect["height"] > rows.rect["height"]
    assert name.rect["y"] == rows.rect["y"]


def test_an_iceberg_counts_the_neighbours_that_it_leaves_out(walk):
    page = walk(PHOTOS, min_support=2)
    assert page.texts(".walk-below") == ["1 neighbour below, 1 not on this page"]
    assert "5 concepts of at least 2 rows" in page.texts(".walk-scope")[0]


@pytest.mark.parametrize(
    "names",
    [ODD_NAMES, ARABIC, CHINESE, ["__proto__", "constructor", "", "</script><!--", "</template>"]],
    ids=["odd", "arabic", "chinese", "special"],
)
def test_names_stay_text_and_the_code_names_the_same_labels(walk, names):
    context = named(names).context
    page = walk(context, NARROW, min_support=5)
    n_run = 0
    for name in names:
        shown = explorer.excerpt.display_name(name, 120)
        fill = "const f = document.querySelector('.walk-search'); f.value = arguments[0];"
        page.browser.execute_script(f"{fill} f.dispatchEvent(new Event('input'))", shown)
        page.click(".walk-alone")
        assert page.texts(".walk-chip bdi") == [shown]
        for code in page.texts(".walk code"):
            scope = {"ll": ll, "labels": context}
            exec(code, scope)
            assert scope["picked"] == [name]
            n_run += 1
        assert layout_faults(page.browser) == []
    assert n_run > 0
    assert page.browser.find_elements(CSS, "img, main script") == []


@pytest.mark.parametrize("labels", [[[0]], [[1]], [[0, 0], [0, 0]], [["sea", "sun"]]], ids=str)
def test_a_lattice_of_one_or_two_concepts(walk, labels):
    page = walk(labels)
    assert page.concept[1].endswith("100%")
    assert page.texts(".walk-above") == ["Nothing above: this is the top"]
    assert len(page.texts(".walk-card")) == ll.count_concepts(labels) - 1


def test_labels_too_many_for_a_page_are_said_to_be(walk, small_pages):
    page = walk(np.ones((2, 5000), int))
    assert "too many labels" in page.texts(".walk")[0]


def test_each_data_set_of_a_comparison_has_its_own_in_a_notebook(browser, tmp_path):
    path, page = tmp_path / "notebook.html", Page(browser)
    output = ll.report({"photos": PHOTOS, "chinese": named(CHINESE)})._repr_html_()
    path.write_text(f'<meta charset="utf-8">{output}', "utf-8")
    visit(browser, path)
    browser.switch_to.frame(0)
    browser.implicitly_wait(5)
    try:
        for at, names in ((2, set(CHINESE)), (1, {"sea", "sun", "fog", "wind"})):
            page.click(f"#data-{at} > summary")
            browser.find_element(CSS, f"#data-{at} .walk-search").send_keys(min(names), ENTER)
            assert min(names) in set(page.texts(f"#data-{at} .walk-centre bdi")) <= names
    finally:
        browser.implicitly_wait(0)
        browser.switch_to.default_content()


def test_a_node_of_the_diagram_opens_its_concept(browser, tmp_path):
    path, page = tmp_path / "report.html", Page(browser)
    ll.report(PHOTOS).save(path)
    visit(browser, path)
    page.click('.lattice [data-tip^="fog"][data-tip$="3 rows"] text')
    assert page.concept == ({"fog", "sea"}, "3 rows · 30%")


@pytest.mark.slow
@pytest.mark.parametrize("width", [WIDE, NARROW])
def test_a_random_walk_on_delicious_shows_true_concepts(walk, width):
    context, random = load("delicious").context, np.random.default_rng(width)
    page = walk(context, width)
    for _ in range(15):
        steps = page.browser.find_elements(CSS, ".walk-card, .walk-chip")
        steps[random.integers(len(steps))].click()
        picked, (_, rows) = page.texts(".walk-chip bdi"), page.concept
        if rows != "not on this page":
            assert rows.startswith(f"{len(context.extent(picked)):,} row")
            assert {*picked, *page.texts(".walk-details .name")} == set(context.closure(picked))
        assert layout_faults(page.browser) == []
