import polars as pl
import pytest

import labellattice as ll
from tests.report import browser as chromium
from tests.report.browser import NARROW, WIDE, console, layout_faults, requests, resize, visit
from tests.report.cases import ARABIC, CHINESE, PUBLIC, SCRIPT, SMALL, report_of

CSS = "css selector"


@pytest.fixture(scope="module")
def browser():
    with chromium.start() as driver:
        yield driver


@pytest.fixture
def show(browser, tmp_path):
    def open_report(case, width=WIDE):
        path = tmp_path / "report.html"
        report_of(case).save(path)
        visit(browser, path, width)
        return path

    return open_report


def texts(browser, selector):
    script = """return [...document.querySelectorAll(arguments[0])]
        .filter((found) => found.checkVisibility()).map((found) => found.textContent)"""
    return browser.execute_script(script, selector)


def tip_at(browser, mark):
    from selenium.webdriver import ActionChains

    browser.execute_async_script(
        """arguments[0].scrollIntoView({block: "center", inline: "center"});
        requestAnimationFrame(() => requestAnimationFrame(arguments[1]))""",
        mark,
    )
    ActionChains(browser, duration=0).move_to_element(mark).perform()
    return browser.find_element(CSS, "#tip").text


@pytest.mark.parametrize("case", [*PUBLIC, *SMALL])
@pytest.mark.slow
def test_the_page_is_sound(browser, show, case):
    path = show(case)
    for width in (WIDE, NARROW):
        resize(browser, width)
        assert layout_faults(browser) == []
    for button in browser.find_elements(CSS, ".zooms button"):
        browser.execute_script("arguments[0].click()", button)
        assert layout_faults(browser) == []
    assert console(browser) == []
    assert requests(browser) == [path.as_uri()]
    assert not {"nan", "inf", "None"} & set(texts(browser, "main")[0].split())


def test_the_checks_see_what_they_look_for(browser, tmp_path):
    path = tmp_path / "bad.html"
    path.write_text(
        '<p style="margin-bottom:-1.9em">over</p><p style="width:200vw">under</p>'
        '<img src="missing.png"><script>unknown()</script>'
    )
    visit(browser, path)
    assert layout_faults(browser) == ["overlap: over | under", "the page scrolls sideways"]
    assert any("unknown is not defined" in message for message in console(browser))
    assert (tmp_path / "missing.png").as_uri() in requests(browser)


@pytest.mark.parametrize("case", ["odd names", "comparison"])
def test_markup_in_a_name_stays_text(browser, show, case):
    show(case)
    browser.execute_script('document.querySelectorAll("details").forEach((d) => (d.open = true))')
    assert len(browser.find_elements(CSS, "script, img")) == 1
    for place in (".finding .name", ".histogram .name", ".lattice text", ".sortable bdi"):
        assert SCRIPT in texts(browser, place)
    assert SCRIPT in tip_at(browser, browser.find_element(CSS, '.dot[data-tip^="<script>"]'))


@pytest.mark.parametrize(("case", "names"), [("chinese", CHINESE), ("arabic", ARABIC)])
def test_names_in_other_scripts_are_whole(browser, show, case, names):
    show(case, NARROW)
    assert set(texts(browser, ".sortable bdi")) == set(texts(browser, ".own")) == set(names)


def test_pointing_names_a_label_a_data_set_and_a_concept(browser, show):
    show("emotions")
    for name in ("angry-aggresive", "yeast"):
        mark = browser.find_element(CSS, f'.triangle [data-tip^="{name}"]')
        assert tip_at(browser, mark).startswith(name)
    assert tip_at(browser, browser.find_element(CSS, ".lattice circle")) == "no labels\n593 rows"
    assert tip_at(browser, browser.find_element(CSS, "h1")) == ""


def test_the_page_opens_with_the_problems_and_folds_the_rest(browser, show):
    show("x-rays", NARROW)
    problems = texts(browser, ".headline strong")
    assert problems[0].startswith("Values in Patient ID repeat")
    assert problems[1].startswith("No Finding nearly always means")
    assert "Rows 5, 40" in texts(browser, ".rows")
    assert not texts(browser, ".finding.fine")
    browser.find_element(CSS, ".general summary").send_keys("\n")
    assert len(texts(browser, ".headline")) == len(report_of("x-rays").findings) > 4 * len(problems)


def test_the_code_on_the_page_is_that_of_the_table(browser, show):
    show("spellings")
    browser.find_element(CSS, ".general summary").click()
    calls = report_of("spellings").findings.filter(pl.col("level") != "fine")["call"]
    assert texts(browser, "article .call code") == calls.to_list()


def test_the_apex_zooms(browser, show):
    show("enron")
    delta_h = ll.smet(PUBLIC["enron"]()).by_label["delta_h"]
    for zoom in (2, 20):
        browser.find_element(CSS, f'.zooms [value="{zoom}"]').click()
        in_view = (delta_h >= 1 - 1 / zoom).sum()
        assert texts(browser, "div[data-zoom] p") == [f"In view: {in_view} of 53 labels."]


def test_the_table_sorts_and_filters(browser, show):
    show("delicious")
    name, rows = browser.find_elements(CSS, ".sortable button")[:2]
    for descending in (False, True):
        rows.click()
        counts = [
            int(text.replace(",", "")) for text in texts(browser, ".sortable th + td:nth-child(2)")
        ]
        assert len(counts) == 983
        assert counts == sorted(counts, reverse=descending)
    name.click()
    browser.find_element(CSS, ".labels input").send_keys("RECIPE")
    assert texts(browser, ".sortable bdi") == ["TAG_recipe", "TAG_recipes"]


def test_in_a_notebook_it_works_and_keeps_its_styles_to_itself(browser, tmp_path):
    path = tmp_path / "notebook.html"
    output = report_of("odd names")._repr_html_()
    path.write_text(f'<meta charset="utf-8"><h1>Notebook</h1>{output}', "utf-8")
    visit(browser, path)
    assert browser.execute_script("return document.styleSheets.length") == 0
    browser.switch_to.frame(0)
    browser.find_element(CSS, 'nav [href="#labels"]').click()
    assert browser.execute_script("return scrollY") > 0
    assert texts(browser, "h1") == [SCRIPT]
    browser.switch_to.default_content()
    assert console(browser) == []
