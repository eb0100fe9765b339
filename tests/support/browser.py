"""Steps that the tests in Chromium share."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.world import LORTRAN

AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"
PHONE = {"width": 375, "height": 700}
_FINDINGS = """async () => (await axe.run({resultTypes: ["violations"]})).violations
    .filter(found => ["serious", "critical"].includes(found.impact))
    .map(found => `${found.id}: ${found.nodes.map(node => node.target)}`)"""
_TOO_SMALL = """() => [...document.querySelectorAll("button, a.button, summary, select, nav a")]
    .filter(control => control.checkVisibility({opacityProperty: true}))
    .filter(control => Math.min(control.offsetWidth, control.offsetHeight) < 44)
    .map(control => control.outerHTML.slice(0, 120))"""


def sign_in(page, web, address=LORTRAN):
    """With the cookie of a real sign-in. The pages of signing in have tests of their own."""
    cookies = web.signed_in(address).cookies
    page.context.add_cookies([{"name": name, "value": value, "url": web.url} for name, value in cookies.items()])


def settle(page):
    """Until a board's table has listed its sheet."""
    expect(page.locator("#sheet")).to_have_attribute("aria-busy", "false")


def assert_accessible(page):
    """No sideways scroll, no control under 44 pixels, and no serious finding of axe-core in either theme."""
    page.wait_for_load_state()
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    assert page.evaluate(_TOO_SMALL) == []
    if not AXE.exists():
        pytest.skip("axe-core is not installed; `make test` installs it with npm")
    page.evaluate(f"() => {{ if (!window.axe) {{ {AXE.read_text()} }} }}")
    for theme in ("dark", "light"):
        page.emulate_media(color_scheme=theme)
        assert (theme, page.evaluate(_FINDINGS)) == (theme, [])
