"""The page, as Chromium shows it."""

import pytest

from molgauge.report.pages import write_report
from tests.report import samples
from tests.report.browser import CHROMIUM, Browser

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="there is no chromium on PATH")

MARKUP = '</svg></pre><img src="missing.png"><script>document.title = "run"</script>' + "w" * 150
BEYOND_THE_PAGE = "document.documentElement.scrollWidth - document.documentElement.clientWidth"


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    started = Browser(tmp_path_factory.mktemp("profile"))
    started.call("Page.setBypassCSP", enabled=True)  # the page must not need its own policy to behave
    yield started
    started.close()


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    wide = samples.table([f"column {n}" for n in range(14)], [[1234.5678] * 14])
    study = samples.study(figures=[samples.every_kind_of_series()], tables=[wide])
    out = tmp_path_factory.mktemp("report")
    write_report([study, samples.study_of(MARKUP), samples.check(), samples.bench()], out)
    return (out / "index.html").rename(tmp_path_factory.mktemp("alone") / "index.html")


def test_page_in_chromium(browser, page):
    """One test, since each process that takes a part would start a browser of its own."""
    for width, media in (1280, "screen"), (720, "screen"), (320, "screen"), (680, "print"):
        asked = browser.open(page, width, media)
        assert [address for address in asked if address != "data:,"] == [page.as_uri()]
        assert browser.evaluate(BEYOND_THE_PAGE) == 0, (width, media)
        drawings = browser.evaluate("[...document.querySelectorAll('svg')].map(e => e.getBoundingClientRect().width)")
        assert len(drawings) == 9
        assert min(drawings) > 240, "too small to read"

    browser.open(page, 320)
    hidden = "[...document.querySelectorAll('.cards .scroll')].filter(e => e.scrollWidth > e.clientWidth).length"
    assert browser.evaluate(hidden) == 0, "a verdict needs scrolling"
    assert browser.evaluate("document.querySelectorAll('script, img').length") == 0
    assert browser.evaluate("document.querySelectorAll('h3')[1].textContent") == MARKUP
    names = browser.evaluate("[...document.querySelectorAll('[id]')].map(e => '#' + e.id)")
    links = browser.evaluate(
        "[...document.querySelectorAll('a:not([download]), use')].map(e => e.getAttribute('href'))"
    )
    assert set(links) <= set(names)
    assert len(set(names)) == len(names)
