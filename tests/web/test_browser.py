"""Whole jobs in Chromium, on a phone's screen."""

import json
from functools import partial

import pytest
from playwright.sync_api import expect

from tests.support.browser import assert_accessible, settle, sign_in
from tests.support.moderated import ARMY, opened
from tests.support.world import BUILD, DAMPER, GM, GURATI, LORTRAN, words_of

TABLE = "/play/nova/Lortran"


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def expect_texts(page, selector, texts):
    """Those that can be seen."""
    expect(page.locator(f"{selector}:visible")).to_have_text(texts)


def expect_state(page, words):
    expect(page.locator("#state p:visible")).to_contain_text(words)


def sit_down(page, web, ruleset="emporex", seat="Lortran", flags="--bot Gurati"):
    """Gives a move that the table offers."""
    web.start(flags, players={seat: LORTRAN}, ruleset=ruleset)
    for _ in range(2 if ruleset == "dark-sun" else 0):  # until the seat has drawn a Move card
        web.to_deadline()
    sign_in(page, web)
    page.goto(f"/play/nova/{seat}")
    settle(page)
    return next(it for it in json.loads(page.locator("#choices").text_content()) if it["to"] and it["blank"])


def type_orders(page, *orders):
    for order in orders:
        page.get_by_label("Type an order").fill(order)
        page.keyboard.press("Enter")
    settle(page)


def tap_place(page, name):
    page.locator(f".place[data-place='{name}'] circle").tap(force=True)  # targets overlap, and the script picks


def enter(page, control):
    expect(control).to_be_visible()
    for _ in range(100):
        if control.evaluate("control => control === document.activeElement"):
            return page.keyboard.press("Enter")
        page.keyboard.press("Tab")
    raise AssertionError(f"the keyboard does not reach {control}")


@pytest.mark.parametrize(
    ("ruleset", "seat", "flags"),
    [("emporex", "Lortran", "--bot Gurati"), ("dark-sun", "Kalak", "--bot Hamanu"), ("emperor-wars", "Hazat", "")],
)
def test_a_turn_by_taps_alone(page, web, ruleset, seat, flags):
    move = sit_down(page, web, ruleset, seat, flags)
    for selector in ("#board .window", ".purse >> nth=0", "#left", "#to-goal", "#file"):
        expect(page.locator(selector)).to_be_in_viewport(ratio=1)
    tap_place(page, move["at"])
    expect(page.locator("#place-name")).to_be_in_viewport()
    tap_place(page, move["to"])
    expect(page.locator("#picked")).to_have_text(move["text"])
    page.locator("#accept").tap()
    expect(page.locator("#arrows polygon").first).to_be_visible()
    button(page, "+ Add order").tap()
    page.locator("#menu .suggested:not(.opens), #menu .suggested:has-text('BUILD')").first.tap()
    if page.locator("#picker").is_visible():
        page.locator("#accept").tap()
    button(page, "Done").tap()
    expect_state(page, "Not filed yet: 2 orders")
    button(page, "File orders").tap()
    expect_state(page, "Filed: 2 orders")
    expect_texts(page, "#entries .text", web.orders(seat))
    assert_accessible(page)
    web.to_deadline()
    expect(page.get_by_text("The turn has run")).to_be_visible()
    expect_texts(page, "#entries .text", [])


def test_a_move_by_keyboard_alone_and_its_account_on_the_map(page, web):
    sit_down(page, web)
    press = partial(enter, page)
    page.get_by_label("Find a place").select_option("Lortran")
    press(button(page, "To Mox"))
    expect(page.locator("#meters")).to_contain_text("Room on the ships")
    expect(page.locator("#meters")).to_be_in_viewport(ratio=1)
    assert_accessible(page)
    press(page.locator("#accept"))
    press(button(page, "File orders"))
    expect_state(page, "Filed: 1 order")
    expect(button(page, "File orders")).to_be_focused()
    web.to_deadline()
    page.locator("#board .change[data-news=Mox]").tap(force=True)
    expect(page.locator("#place .account")).to_be_in_viewport()
    expect(page.locator("#place .account")).to_contain_text("From Lortran")
    page.locator("#place .account .term").first.tap()
    expect(page.locator("#entry h3")).to_be_visible()


def test_the_list_is_mended_by_taps_and_a_draft_is_never_lost(page, web):
    sit_down(page, web)
    type_orders(page, "build one damper field at lortran", "BUILD 1 House Troops AT Lortan", "nukes safe")
    expect_state(page, "2 orders, 1 guess")
    page.get_by_role("button", name="Did you mean").tap()
    settle(page)  # the rows below it move up
    button(page, "Remove NUKES SAFE").tap()
    expect_texts(page, "#entries .text", [DAMPER, BUILD])
    button(page, "File orders").dblclick()
    expect_state(page, "Filed: 2 orders")

    other = page.context.new_page()
    other.goto(TABLE)
    settle(other)
    button(other, f"Remove {DAMPER}").tap()
    expect_state(page, "Changes not filed: 1 order")
    other.close()
    button(page, "Revert").tap()
    expect_state(page, "Filed: 2 orders")
    button(page, "Undo").tap()
    expect_texts(page, "#entries .text", [BUILD])

    assert len(web.exchange().to(LORTRAN, "receipt")) == 1
    web.write("NUKES SAFE")
    page.reload()
    expect(page.locator("#overtaken pre")).to_have_text("NUKES SAFE")
    expect_texts(page, "#entries .text", [BUILD])
    web.to_deadline()
    expect(page.locator("#late pre")).to_have_text(BUILD)
    page.reload()
    button(page, "Use it for Turn 2").tap()
    expect_state(page, "Not filed yet: 1 order")
    assert web.orders() == []


def test_an_outage_a_trial_and_an_empty_sheet(page, web):
    sit_down(page, web)
    button(page, "File orders").tap()
    button(page, "No, go back").tap()
    page.context.set_offline(True)
    type_orders(page, BUILD)
    expect(page.get_by_text("cannot be reached")).to_be_visible()
    page.context.set_offline(False)
    expect(page.get_by_text("cannot be reached")).to_be_hidden()
    expect_texts(page, "#entries .text", [BUILD])
    assert not web.seat()["orders_in"]

    page.get_by_text("Try it").tap()
    page.locator("[name=plays-Gurati]").select_option("mine")
    page.get_by_label("Orders for Gurati").fill("MOVE ALL FROM Gurati TO Lortran")
    page.get_by_label("Dice number").fill("")
    page.reload()
    page.get_by_text("Try it").tap()
    button(page, "Play the trial").tap()
    expect(page.get_by_text("could not be played")).to_be_visible()
    type_orders(page, DAMPER)
    expect(page.get_by_text("How the trial went")).to_be_hidden()
    button(page, "File orders").tap()
    expect_state(page, "Filed: 2 orders")


def test_press_comes_while_an_anonymous_draft_is_typed(page, web):
    web.start()
    sign_in(page, web)
    page.goto(f"{TABLE}/press")
    page.get_by_label("Leave my name off").check()
    page.get_by_label("To everyone").fill("Beware <b>Gurati</b>.")
    web.write("BROADCAST\nPeace?\nENDPRESS", GURATI)
    expect_texts(page, ".message .words", ["Peace?"])
    expect(page.get_by_label("To everyone")).to_be_focused()
    page.reload()
    button(page, "Send").tap()
    expect_texts(page, ".message .words", ["Peace?", "Beware <b>Gurati</b>."])
    assert "Lortran" not in words_of(web.exchange().one(GURATI, "press"))
    expect(page.get_by_label("To everyone")).to_be_empty()
    assert_accessible(page)


def test_a_role_player_sees_a_private_roll_posts_and_strikes(page, web):
    web.start(name="saga", players={"Narrator": GM, "Ann": LORTRAN}, ruleset="fading-suns")
    sign_in(page, web)
    page.goto("/play/saga/Ann")
    page.get_by_label("Your post").fill("I step in.\n/rol 1d20")
    web.signed_in(GM).post("/play/saga/Narrator/post", data={"text": "/whisper Ann\nHush.\n/roll 2d6"})
    expect(page.get_by_text("Private roll 1.")).to_be_visible()
    button(page, "Post").tap()
    page.get_by_role("button", name="Did you mean").tap()
    button(page, "Post").tap()
    expect(page.locator(".post").get_by_text("I step in.")).to_be_in_viewport()
    assert_accessible(page)
    button(page, "Strike post 2").tap()
    button(page, "Yes, do it").tap()
    expect(page.get_by_text("I step in.")).to_be_hidden()
    expect(page.get_by_text("Roll 1.", exact=True)).to_be_visible()


def test_a_moderated_games_box_and_upload(page, web):
    opened(web)
    sign_in(page, web, ARMY)
    page.goto("/play/coup/Army")
    page.get_by_label("Add files").set_input_files({"name": "plan.txt", "mimeType": "text/plain", "buffer": b"North"})
    button(page, "File orders").tap()
    expect_state(page, "Filed.")
    expect(page.get_by_label("Keep plan.txt")).to_be_checked()
    page.get_by_label("For Turn 1").fill("  march")
    page.reload()
    expect_state(page, "Changes not filed")
    button(page, "File orders").tap()
    expect_state(page, "Filed.")
    assert web.orders("Army", "coup") == ["  march"]
    assert_accessible(page)


def test_a_double_tap_never_presses_what_the_first_tap_uncovered(page, web):
    sit_down(page, web)
    type_orders(page, BUILD, DAMPER)
    cross = page.locator("#entries .remove").first
    cross.scroll_into_view_if_needed()
    box = cross.bounding_box()
    page.evaluate("document.addEventListener('click', ({ target }) => target.closest('li')?.remove())")  # a fast server
    page.mouse.dblclick(box["x"] + 20, box["y"] + 20)
    settle(page)
    expect_texts(page, "#entries .text", [DAMPER])


def test_answering_a_whisper_keeps_all_that_is_typed_private(page, web):
    web.start(name="saga", players={"Narrator": GM, "Ann": LORTRAN}, ruleset="fading-suns")
    web.signed_in(GM).post("/play/saga/Narrator/post", data={"text": "/whisper Ann\nHush."})
    sign_in(page, web)
    page.goto("/play/saga/Ann")
    page.get_by_label("Your post").fill("I will poison him.")
    page.get_by_role("button", name="Answer with").tap()
    page.keyboard.type(" Tonight.")
    expect(page.get_by_label("Your post")).to_have_value("/whisper Narrator\nI will poison him. Tonight.")
