"""Dealing with bots, and asking for advice, by mail."""

import re

import pytest

from pbem.errors import PbemError
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.orders.advice import advice_for
from pbem.hosting.people.access import Asker
from pbem.trust import Trust
from tests.support.world import LORTRAN, reply, text_of, words_of

ME = "hazat@example.com"
OFFER = "OFFER TRUCE TO Decados FOR 2 TURNS"


@pytest.fixture
def court(world):
    world.start(
        "--bot Hawkwood --bot Decados --bot LiHalan --bot AlMalik", players={"Hazat": ME}, ruleset="emperor-wars"
    )
    return world


def send(world, text):
    return world.exchange(reply(world.latest(ME), text))


def test_an_offer_is_answered_at_once_and_once_and_the_game_replays(court):
    answer = send(court, OFFER).one(ME, "press")
    assert (answer["Subject"], "mantis" in words_of(answer), "I accept" in words_of(answer)) == (
        "[nova] Press from Decados",
        True,
        True,
    )
    assert not send(court, "ADD\nBID 1").kind("press")
    assert "You have a truce with Decados through turn 2" in words_of(court.to_deadline().one(ME, "report"))
    assert "I accept" in words_of(send(court, "GIVE 1 FB TO Hawkwood").one(ME, "press"))
    assert "done: GIVE 1 FB TO Hawkwood" in words_of(court.to_deadline().one(ME, "report"))
    court.cli("game end nova --yes")
    court.cli(f"game export nova {court.folder}/record.json")
    assert court.json(f"verify {court.folder}/record.json")["ok"]


def test_an_offer_that_is_taken_off_the_sheet_makes_no_truce(court):
    send(court, OFFER)
    send(court, "PASS")
    assert "truce" not in words_of(court.to_deadline().one(ME, "report"))


def test_other_press_is_answered_once_in_a_turn_with_what_can_be_offered(court):
    answer = send(court, "PRESS TO Decados\nFriends?\nENDPRESS").one(ME, "press")
    assert "| OFFER TRUCE TO Decados FOR 3 TURNS" in text_of(answer)
    assert not court.exchange(reply(answer, "Please?")).kind("press")
    assert court.orders("Hazat") == []


def test_with_no_press_a_bot_deals_in_silence(court):
    court.cli("game set nova --no-press")
    assert not send(court, OFFER).kind("press")
    assert "Decados accepted your truce" in words_of(court.to_deadline().one(ME, "report"))


def test_advice_files_nothing_until_it_is_copied(nova):
    nova.to_deadline()
    text = text_of(nova.write("ADVICE"))
    assert nova.orders() == []
    with nova.service.read() as work:
        hosted = HostedGame.named(work, "nova")
        lines = advice_for(Asker.at(hosted, hosted.seat("Lortran"), Trust.PASSWORD))
    assert all(line.reason in " ".join(text.split()) for line in lines)
    nova.write("\n".join(re.findall(r"(?m)^; (.*)", text)))
    assert nova.orders() == [line.order for line in lines] != []


def test_the_gm_can_turn_advice_off(nova):
    nova.cli("game set nova --no-advice")
    assert "cannot ask the bot for advice" in words_of(nova.exchange().one(LORTRAN))
    assert (nova.show()["advice"], "turned advice off" in words_of(nova.write("ADVICE"))) == (False, True)
    with nova.service.read() as work, pytest.raises(PbemError, match="turned advice off"):
        hosted = HostedGame.named(work, "nova")
        advice_for(Asker.at(hosted, hosted.seat("Lortran"), Trust.PASSWORD))
    nova.start("--no-advice", name="other")
    assert nova.show("other")["advice"] is False


def test_with_sequential_turns_the_bot_does_on_its_own_go_what_it_said_on_yours(world):
    world.start("--bot Hamanu --bot Nibenay --option turns=sequential", players={"Kalak": ME}, ruleset="dark-sun")
    offers = "OFFER TRUCE TO Hamanu FOR 3 TURNS\nOFFER TRUCE TO Nibenay FOR 3 TURNS"
    said = {mail["Subject"].split()[-1]: "I accept" in words_of(mail) for mail in send(world, offers).kind("press")}
    while world.show()["turn"] < 4:
        world.to_deadline()
    reports = " ".join(map(words_of, world.all.to(ME, "report")))
    assert {bot: f"{bot} accepted your truce" in reports for bot in ("Hamanu", "Nibenay")} == said
    assert any(said.values())
