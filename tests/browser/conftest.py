import os
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.chromium import NO_BROWSER, SHORT_LIVED, launch
from tests.browser.serving import serving
from tests.browser.visitor import Visitor


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        if (found := launch(playwright, SHORT_LIVED)) is None:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(NO_BROWSER)
        yield found


@pytest.fixture(scope="session")
def address():
    shared = os.environ.get("GCNVIZ_TEST_DATA")
    with serving(*(["--data-dir", Path(shared).resolve() / "data"] if shared else [])) as found:
        yield found


@pytest.fixture
def visitor(browser, address):
    yield from _checked(Visitor(browser, address))


@pytest.fixture(scope="module")
def student(browser, address):
    """One tab for many tests, as loading the app takes as long as a short lesson."""
    yield from _checked(Visitor(browser, address).open("lessons"))


def _checked(tab):
    """Every test also checks that no script failed and no request left the server's address."""
    yield tab
    tab.context.close()
    assert tab.errors == []
    hosts = {urlsplit(url.removeprefix("blob:")).netloc for url in tab.requests}
    assert hosts - {""} == {urlsplit(tab.address).netloc}
