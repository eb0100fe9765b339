from contextlib import closing

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.browser import PHONE

PATIENCE = 60_000
expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="module")
def browser(chromium):
    with sync_playwright() as playwright, closing(playwright.chromium.launch(executable_path=chromium)) as launched:
        yield launched


@pytest.fixture
def page(browser, web):
    """A phone's. A script's error, or a request to another site, fails the test."""
    faults = []

    def heed(said):
        if said.type == "error" and not said.text.startswith("Failed to load resource"):
            faults.append(said.text)

    with closing(browser.new_context(viewport=PHONE, has_touch=True, base_url=web.url)) as phone:
        phone.set_default_timeout(PATIENCE)
        phone.on("weberror", lambda raised: faults.append(raised.error.stack))
        phone.on("console", heed)
        phone.on("request", lambda asked: asked.url.startswith(web.url) or faults.append(asked.url))
        phone.on("response", lambda answer: answer.status < 500 or faults.append((answer.status, answer.url)))
        yield phone.new_page()
    assert faults == []
