"""Whole jobs in Chromium, on a phone's screen."""

import re
from contextlib import closing
from datetime import timedelta
from functools import partial

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.world import BUILD, DAMPER, GM, GURATI, LORTRAN, reply, words_of

GAMES = [("emporex", "Lortran", ["Gurati"]), ("dark-sun", "Kalak", ["Hamanu"])]
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser(chromium):
    with sync_playwright() as playwright, closing(playwright.chromium.launch(executable_path=chromium)) as launched:
        yield launched


@pytest.fixture
def page(browser, web):
    faults = []
    with closing(
        browser.new_context(viewport={"width": 375, "height": 700}, has_touch=True, base_url=web.url)
    ) as phone:
        page = phone.new_page()
        page.set_default_timeout(60_000)
        page.on("pageerror", faults.append)
        page.on(
            "console", lambda said: said.type == "error" and "status of 4" not in said.text and faults.append(said.text)
        )
        page.on("request", lambda asked: asked.url.startswith(web.url) or faults.append(asked.url))
        yield page
        page.wait_for_load_state()  # until its style sheet has come, a page is as wide as its tables
        assert page.evaluate("document.documentElement.scrollWidth") <= 375
    assert faults == []


def sign_in(page, web, address=LORTRAN):
    page.goto("/play/")
    page.get_by_label("The address").fill(address)
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("a link is on its way")
    page.goto(web.link_for(address))
    page.get_by_role("button", name="Sign in").tap()
    expect(page.get_by_role("heading")).to_have_text("My games")


def settle(page):
    expect(page.locator("#sheet")).to_have_attribute("aria-busy", "false")


def sit_down(page, web, ruleset="emporex", seat="Lortran", bots=("Gurati",)):
    """Gives the ruleset's choices."""
    web.start(" ".join(f"--bot {bot}" for bot in bots), players={seat: LORTRAN}, ruleset=ruleset)
    for _ in range(2 if ruleset == "dark-sun" else 0):  # until the seat has drawn a Move card
        web.to_deadline()
    sign_in(page, web)
    with page.expect_response("**/outlook") as outlook:
        page.get_by_role("link", name=f"nova, as {seat}").tap()
    settle(page)
    return outlook.value.json()["choices"]


def tab_to(page, control):
    for _ in range(300):
        if control.evaluate("control => control === document.activeElement"):
            return
        page.keyboard.press("Tab")
    raise AssertionError(f"the keyboard does not reach {control}")


def enter(page, control):
    tab_to(page, control)
    page.keyboard.press("Enter")


def finish_turn(page, web, seat, press):
    """Add a suggested order, file the sheet, and be shown the report."""
    settle(page)
    press(page.locator("#pickers summary").first)
    press(page.locator("#pickers button").first)
    if page.locator("#picker").is_visible():
        press(page.locator("#picker .main"))
    expect(page.locator("#receipt .order")).to_have_count(2)
    settle(page)
    expect(page.locator("#state")).to_have_text("Changes not filed")
    sheet = page.locator("textarea[name=text]").input_value().splitlines()
    press(page.get_by_role("button", name="File orders"))
    expect(page.locator("#state")).to_have_text("Filed")
    assert web.orders(seat) == sheet
    assert "2 orders in" in web.exchange().one(LORTRAN, "receipt")["Subject"]
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    web.to_deadline()
    expect(page).to_have_url(re.compile("/reports$"))


@pytest.mark.parametrize(("ruleset", "seat", "bots"), GAMES)
def test_a_turn_by_taps_alone(page, web, ruleset, seat, bots):
    move = next(choice for choice in sit_down(page, web, ruleset, seat, bots) if choice["to"])
    page.get_by_role("button", name="Zoom in").tap()
    page.locator(f".place[data-place='{move['at']}'] polygon").first.tap()
    expect(page.locator(f"[data-known='{move['at']}']")).to_be_visible()
    page.locator(f".place.reachable[data-place='{move['to']}'] polygon").first.tap()
    if move["items"]:
        page.locator("#picker input[type=number]").first.fill("1")
        expect(page.locator("#picker .main")).to_contain_text("1 ")
    page.locator("#picker .main").tap()
    expect(page.locator("#arrows *").first).to_be_attached()
    finish_turn(page, web, seat, lambda control: control.tap())


@pytest.mark.parametrize(("ruleset", "seat", "bots"), GAMES)
def test_a_turn_by_keyboard_alone(page, web, ruleset, seat, bots):
    move = next(choice for choice in sit_down(page, web, ruleset, seat, bots) if choice["to"])
    tab_to(page, page.locator("#place"))
    page.keyboard.type(move["at"])
    enter(page, page.locator("#here").get_by_role("button", name=f"To {move['to']}", exact=True))
    offered = page.locator("#picker .main").inner_text()
    page.keyboard.press("Enter")
    expect(page.locator("#receipt")).to_contain_text(offered)
    finish_turn(page, web, seat, lambda control: enter(page, control))


@pytest.mark.parametrize("by", ["taps", "keyboard"])
def test_a_turn_of_a_game_whose_orders_name_one_place(page, web, by):
    choices = sit_down(page, web, "emperor-wars", "Hazat", [])
    place = next(choice["to"] for choice in choices if choice["group"] == "War" and choice["to"])
    press = (lambda control: control.tap()) if by == "taps" else partial(enter, page)
    if by == "taps":
        page.locator(f".place[data-place='{place}'] polygon").first.tap()
    else:
        tab_to(page, page.locator("#place"))
        page.keyboard.type(place)
    press(page.locator("#here summary", has_text="War"))
    press(page.locator("#here button", has_text="ATTACK").first)
    if page.locator("#picker").is_visible():
        press(page.locator("#picker .main"))
    expect(page.locator("#receipt")).to_contain_text("to win")
    finish_turn(page, web, "Hazat", press)


def test_a_picker_opens_at_what_its_order_says(page, web):
    attack = next(choice for choice in sit_down(page, web, "emperor-wars", "Hazat", []) if choice["to"])
    for place in ("HAZAT", attack["to"]):
        page.locator(f".place[data-place='{place}'] polygon").first.tap()
    fleets = attack["numbers"][1]
    expect(page.locator("#picker input")).to_have_value(str(fleets))
    page.get_by_role("button", name="Fewer").tap()
    expect(page.locator("#picker .main")).to_have_text(f"ATTACK {attack['to']} WITH {fleets - 1} FLEETS")


def test_both_sides_of_a_trade_can_be_tapped(page, web):
    sit_down(page, web, "emperor-wars", "Hazat", [])
    web.to_deadline()
    expect(page).to_have_url(re.compile("/reports$"))
    page.get_by_role("link", name="Table").tap()
    settle(page)
    page.locator("#place").select_option("HAWKWOOD")
    page.locator("#here summary", has_text="Trade").tap()
    page.get_by_role("button", name="TRADE 1 FB FOR 1 FB").tap()
    page.get_by_role("button", name="Fewer: FB").first.tap()
    expect(page.locator("#picker .main")).to_be_disabled()
    page.get_by_role("button", name="More: SCEPTERS").first.tap()
    page.get_by_role("button", name="More: FB").last.tap()
    page.locator("#picker .main").tap()
    expect(page.locator("#receipt")).to_contain_text("TRADE 1 SCEPTER FOR 2 FB WITH Hawkwood")


def test_unfiled_changes_survive_a_reload_a_mail_and_the_deadline(page, web):
    sit_down(page, web)
    sheet = page.locator("textarea[name=text]")
    sheet.fill(f"{DAMPER}\nBUILD 1 House Troops AT Lortrann Prime")
    page.get_by_role("button", name="Remove BUILD 1 House Troops AT Lortrann").tap()
    page.reload()
    expect(sheet).to_have_value(DAMPER)
    web.write(BUILD)
    expect(page.locator("#news")).to_be_visible()
    for _ in range(2):
        page.reload()
        expect(page.locator("#overtaken")).to_be_visible()
        expect(page.locator("#overtaken")).to_contain_text(BUILD)
    web.to_deadline()
    page.get_by_role("button", name="File orders").tap()
    expect(page.locator("#late")).to_be_visible()
    expect(sheet).to_have_value(DAMPER)
    assert web.orders() == []


def test_a_trial_and_a_question(page, web):
    sit_down(page, web)
    page.locator("textarea[name=text]").fill(BUILD)
    page.get_by_text("Try it").tap()
    page.locator("[name=plays-Gurati]").select_option("mine")
    page.get_by_label("Orders for Gurati").fill("nukes safe")
    page.get_by_role("button", name="Play the trial").tap()
    for words in (BUILD, "NUKES SAFE"):
        expect(page.locator("#trial")).to_contain_text(words)
    expect(page.locator("#trial table").first).to_contain_text("Lortran")
    expect(page.locator("main")).not_to_contain_text("<")
    expect(page.locator("#trial svg")).to_be_visible()
    page.get_by_text("Ask a question").tap()
    page.locator("[name=question]").fill("ROUTE Lortran TO Gurati")
    page.keyboard.press("Enter")
    expect(page.locator("#answer")).to_contain_text("MOVE")
    assert (web.orders(), web.exchange()) == ([], [])


def test_press(page, web):
    web.start()
    sign_in(page, web)
    page.goto("/play/nova/Lortran/press")
    page.get_by_role("link", name="Gurati").tap()
    page.get_by_label("To Gurati alone").fill("Peace at <b>Mox</b>?")
    page.reload()
    page.get_by_role("button", name="Send").tap()
    expect(page.get_by_label("To Gurati alone")).to_be_empty()
    web.exchange(reply(web.exchange().one(GURATI, "press"), "Gladly."))
    page.reload()
    expect(page.locator(".words")).to_have_text(["Peace at <b>Mox</b>?", "Gladly."])


def test_the_desk(page, web):
    web.start("--hold-reports")
    was = web.deadline()
    sign_in(page, web, GM)
    page.get_by_role("link", name="desk").tap()
    page.get_by_role("link", name="nova").tap()

    def do(*buttons):
        for name in buttons:
            with page.expect_navigation():
                page.get_by_role("button", name=name).tap()
        expect(page.get_by_role("status")).to_be_visible()
        return web.exchange()

    do("Extend")
    assert web.deadline() == was + timedelta(days=1)
    do("Pause")
    assert web.show()["status"] == "paused"
    do("Resume")
    page.get_by_label("To every player").fill("We meet on Friday.")
    assert "Friday" in words_of(do("Announce").one(GURATI))
    page.get_by_label("Seat").select_option("Gurati")
    page.get_by_label("new player").fill("new@example.com")
    assert do("Replace", "Yes").to("new@example.com", "welcome")
    assert not do("Run the turn", "Yes").kind("report")
    page.reload()
    assert len(do("Release", "Yes").kind("report")) == 4
