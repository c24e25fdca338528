import pytest

from tests.panel.driving import FULL
from tests.rig.browser import chromium, open_page
from tests.rig.daemon import TOKEN


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def visit(browser):
    """Opens a daemon's page. A script error, a breach of its policy or planted code fails the test."""
    pages = []

    def visit(daemon, path="/", size=FULL, **options):
        pages.append(open_page(browser, f"{daemon.url}{path}?token={TOKEN}", size, **options))
        return pages[-1]

    yield visit
    found = [(page.problems, page.evaluate("window.owned")) for page in pages]
    for page in pages:
        page.close()
    assert found == [([], None)] * len(pages)
