"""A moderated turn that is settled wholly on the web."""

import sys

import pytest

from tests.support.forms import visit
from tests.support.moderated import ARMY, AUSTRIA, NAVY, SEATS, close, gm_writes, opened, picture, with_files
from tests.support.web import served
from tests.support.world import GM, attachment, reply, words_of

RESULT = "/gm/coup/result"


@pytest.fixture
def desk(web):
    """The page on which turn 1's result is written."""
    opened(web)
    web.exchange(with_files(reply(web.latest(ARMY), "Take the <radio>.\n  ; quietly"), {"plan.html": b"<script>"}))
    game = visit(web, "/gm/coup", GM)
    assert "radio" not in game.open(RESULT).text
    game.press("Close the orders now").agree()
    web.exchange()
    return game.open("/gm/coup").follow("Write the result")


def test_from_the_orders_to_each_seats_mail_and_the_site(web, desk):
    assert "Take the <radio>." in desk.text and "Silent: Navy, Austria-Hungary" in desk.text
    plan = desk.client.get(desk.html.css_first("#orders-Army a").attributes["href"])
    assert (plan.content, plan.headers["Content-Type"]) == (b"<script>", "application/octet-stream")

    page = desk.press(
        "Roll", text="The radio is **silent**.", files={"square.png": picture()}, dice="3d6 for the siege"
    )
    assert "roll 3d6 for the siege:" in page.said and page.value("text") == "The radio is **silent**."
    page = page.press("Army", {"fate-Navy": "out"}, label="Day two")
    page = page.press("Save", text="You hold the armoury.", files={"list.pdf": b"%PDF", "slip.txt": b"x"})
    assert web.exchange() == []

    mail = desk.open(RESULT).press("Army").press("Preview", {"drop-slip.txt": True})
    assert all(words in mail.text for words in ("silent", "armoury", "list.pdf", "Day two")) and "slip" not in mail.text
    assert mail.client.get(mail.html.css_first(".letter img").attributes["src"]).content == picture()
    for other in (mail.follow("Navy"), mail.follow("Observers")):
        assert "silent" in other.text and "armoury" not in other.text
    question = mail.press("Release")
    assert "Out of the game: Navy" in question.said and web.exchange() == []
    question.agree()

    sent = web.exchange()
    assert attachment(sent.one(ARMY, "report"), "list.pdf") == b"%PDF"
    assert "armoury" not in words_of(sent.one(AUSTRIA, "report")) + words_of(sent.one(NAVY, "report"))
    assert (web.show("coup")["label"], web.seat("Navy", "coup")["out"]) == ("Day two", True)
    site = visit(web, "/coup/")
    assert "The radio is silent." in site.text and "armoury" not in site.text + site.follow("Turn 1").text
    assert site.client.get("/coup/" + site.html.css_first(".result img").attributes["src"]).content == picture()
    assert "Too late" in page.press("Save", text="Too late").text


def test_what_was_written_elsewhere_is_never_lost_or_released_unseen(web, desk):
    gm_writes(web, "/all\nBy mail.\n/label Day two")
    assert desk.press("Save").value("text") == "By mail."
    refused = desk.press("Save", text="At the desk.")
    assert "changed elsewhere" in refused.said and "By mail." in refused.text
    mail = refused.press("Preview")
    assert "At the desk." in mail.text and "Day two" in mail.text
    gm_writes(web, "/winners Navy")
    again = mail.press("Release")
    assert "nothing was sent" in again.said and "(secret)" in again.text
    again.press("Release").agree()
    web.exchange()
    assert web.show("coup")["winners"] == ["Navy"]


def test_a_bad_roll_or_an_empty_result_is_refused_and_keeps_the_words(desk):
    refused = desk.press("Roll", text="Half a thought", dice="many")
    assert "like 3d6+1" in refused.said and refused.value("text") == "Half a thought"
    assert "result is empty" in desk.press("Preview").said
    assert desk.open(f"{RESULT}?to=Arm").status == 422


def test_a_gm_who_plays_sees_the_orders_only_by_asking(web):
    web.start("", "coup", SEATS | {"Church": GM}, "moderated")
    gm_writes(web, "/all\nBegin.\n/release")
    web.write("Take the radio.", ARMY)
    close(web)
    sealed = visit(web, RESULT, GM)
    assert "radio" not in sealed.text
    assert "radio" in sealed.follow("Show the orders").press("Army").text


def test_the_desk_makes_a_game_for_a_program_of_the_configs(tmp_path):
    run = [sys.executable, "-c", "import shutil; shutil.copy('state/first.md', 'results/all.md')"]
    with served(tmp_path, settings=f"[programs.copy]\nrun = {run}") as web:
        form = visit(web, "/gm/_new?ruleset=moderated", GM)
        game = {"name": "coup", "players": f"Army={ARMY}", "state": {"first.md": b"It begins."}, "start": True}
        assert "name it in the config" in form.press("Make the game", game, program="/bin/true").said
        form.press("Make the game", game | {"text-rulebook": "# The Coup\nBid."}, program="copy")
        assert "It begins." in words_of(web.exchange().one(ARMY, "report"))
        assert "Bid." in form.open("/coup/").follow("Rules").text
