"""A stranger and a GM in Chromium on a phone, with the daemon in a process of its own and mail over SMTP."""

from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.support.browser import assert_accessible, settle
from tests.support.moderated import ARMY, picture
from tests.support.programs import QuickServe, eventually
from tests.support.web import WebWorld, wait_for_port
from tests.support.world import BUILD, GM, GURATI, words_of

FLO = "flo@example.net"


@pytest.fixture
def web(tmp_path, database, smtp):
    world = WebWorld(tmp_path, settings=smtp.settings(), database=database)
    with closing(world), QuickServe(world.config):
        wait_for_port(world.port)
        yield world


def mail_to(smtp, address, kind):
    eventually(lambda: smtp.received.to(address, kind))
    return smtp.received.one(address, kind)


def tap(page, name, role="button"):
    """Each page is checked before it is left."""
    control = page.get_by_role(role, name=name).first
    expect(control).to_be_visible()
    assert_accessible(page)
    control.tap()


def sign_in_by_the_link(page, web, smtp, address):
    page.get_by_label("Your mail address").fill(address)
    tap(page, "Mail me a link")
    expect(page.get_by_role("main").get_by_role("status")).to_contain_text("has been mailed")
    page.goto(web.link_in(mail_to(smtp, address, "signin")))
    tap(page, "Sign in")


def test_from_the_front_page_to_a_filed_first_turn(page, web, smtp):
    web.cli(f"game new dawn --ruleset emporex --seats 2 --player Gurati={GURATI}")
    page.goto("/")
    expect(page.get_by_text("1 seat free")).to_be_visible()
    tap(page, "Join in dawn", "link")
    page.get_by_label("Your name").fill("Flo")
    sign_in_by_the_link(page, web, smtp, FLO)
    tap(page, "Join this game")
    expect(page.get_by_text("You play Lortran in dawn. It has begun.")).to_be_visible()
    assert "Report 0" in mail_to(smtp, FLO, "report")["Subject"]
    settle(page)
    page.get_by_label("Type an order").fill(BUILD)
    page.keyboard.press("Enter")
    expect(page.locator("#entries")).to_contain_text(BUILD)
    tap(page, "File orders")
    assert BUILD in words_of(mail_to(smtp, FLO, "receipt"))
    page.goto("/play/")
    expect(page.get_by_text("Your orders are in")).to_be_visible()
    tap(page, "Account", "link")
    tap(page, "Sign out everywhere")
    expect(page.get_by_text("You are signed out everywhere.")).to_be_visible()


def test_a_gm_makes_a_moderated_game_and_settles_its_opening(page, web, smtp):
    page.goto("/gm/")
    sign_in_by_the_link(page, web, smtp, GM)
    tap(page, "New game", "link")
    tap(page, "A moderated game", "link")
    page.get_by_label("Seats that you name").fill(f"Army={ARMY}")
    page.get_by_label("Start it now").check()
    tap(page, "Make the game")
    tap(page, "Write the result", "link")
    page.get_by_label("For everyone").fill("The president has **fled**.")
    page.get_by_label("Add pictures").set_input_files({"name": "a.png", "mimeType": "image/png", "buffer": picture()})
    tap(page, "Army")
    expect(page.get_by_label("For Army alone")).to_be_in_viewport()
    page.get_by_label("For Army alone").fill("You hold the armoury.")
    tap(page, "Preview and release")
    expect(page.get_by_role("img", name="a.png")).to_have_js_property("naturalWidth", 8)
    tap(page, "Release to everyone")
    tap(page, "Yes, do it")
    assert "armoury" in words_of(mail_to(smtp, ARMY, "report"))
    expect(page.get_by_text("Owes orders")).to_be_visible()  # with no reload

    page.get_by_text("Write to the table").tap()
    page.get_by_label("To every player").fill("Good luck.")
    page.get_by_role("button", name="Announce").dblclick()
    expect(page.get_by_text("1 person is being mailed.")).to_be_visible()
    assert web.cli("game log moderated-1").count("Good luck.") == 1
