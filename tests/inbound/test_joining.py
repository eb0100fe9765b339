import pytest

from tests.support.world import GURATI, LORTRAN, fresh, reply, text_of, words_of

ANN, BO = "ann@example.net", "bo@example.net"


def enrol(world, address, command):
    return world.exchange(reply(world.exchange(fresh(address, command)).one(address), "Confirm"))


def test_a_game_starts_when_the_last_seat_is_confirmed(world):
    world.cli("game new nova --ruleset emporex --seats 2")
    assert "Open seats: Lortran, Gurati" in words_of(world.exchange(fresh(ANN, "", subject="list")).one(ANN))
    world.exchange(fresh("unasked@example.net", "JOIN nova"))
    enrol(world, ANN, "join nova nitrix")
    assert "is taken" in words_of(world.exchange(fresh(BO, "JOIN nova Nitrix")).one(BO))
    sent = enrol(world, BO, "JOIN nova")
    assert [(seat["name"], seat["address"]) for seat in world.show()["seats"]] == [("Nitrix", ANN), ("Lortran", BO)]
    assert [mail["X-PBEM-Kind"] for mail in sent.to(ANN)] == ["welcome", "report"]


def test_only_the_invited_join(world):
    world.cli(f"game new nova --ruleset emporex --invite {ANN}")
    invitation = world.exchange().one(ANN)
    assert "by invitation" in words_of(world.exchange(fresh(BO, "JOIN nova")).one(BO))
    world.exchange(reply(invitation, "CONFIRM", BO))
    assert world.show()["seats"] == []
    world.exchange(reply(invitation, "JOIN nova Kadesh"))
    assert world.seat("Kadesh")["address"] == ANN


def test_an_observer_gets_the_public_report_until_stop(nova):
    enrol(nova, ANN, "OBSERVE nova")
    report = nova.to_deadline().one(ANN, "report")
    assert "Treasury" in text_of(nova.latest())
    assert "Treasury" not in text_of(report)
    assert "Only a player" in words_of(nova.exchange(reply(report, "DRAW")).one(ANN))
    nova.exchange(reply(report, "STOP"))
    assert nova.to_deadline().to(ANN) == []
    assert "RESIGN" in words_of(nova.write("STOP"))


def test_resigning_asks_first_and_leaves_the_seat_to_the_bot_and_then_a_newcomer(nova):
    assert "not open" in words_of(nova.exchange(fresh(ANN, "TAKEOVER nova Lortran")).one(ANN))
    question = nova.write("RESIGN")
    assert nova.seat()["address"] == LORTRAN
    assert "played by the bot" in nova.exchange(reply(question, "CONFIRM")).one(GURATI)["Subject"]
    nova.to_deadline()
    assert enrol(nova, ANN, "TAKEOVER nova Lortran").one(ANN, "report")["X-PBEM-Turn"] == "1"


def test_a_practice_game_turns_at_once_where_the_config_allows_it(world):
    assert "no practice" in words_of(world.exchange(fresh(ANN, "PRACTICE emporex")).one(ANN))
    world.configure("practice = true")
    report = enrol(world, ANN, "practice emporex").one(ANN, "report")
    assert world.exchange(reply(report, "PASS")).one(ANN, "report")["X-PBEM-Turn"] == "1"


def test_help_and_rules_need_no_seat(world):
    answer = words_of(world.exchange(fresh(ANN, "help\nrules emporex battle\nSTATUS")).one(ANN))
    for phrase in ("JOIN game [seat]", "First Strike", "This needs a seat"):
        assert phrase in answer


def test_a_player_of_several_games_is_asked_which(world):
    world.start(name="one")
    world.start(name="two")
    assert "several seats" in words_of(world.exchange(fresh(LORTRAN, "NUKES FREE")).one(LORTRAN))
    assert world.exchange(fresh(LORTRAN, "NUKES FREE", "for two")).one(LORTRAN)["X-PBEM-Game"] == "two"


def test_a_seat_given_up_before_the_start_is_open_again(world):
    world.cli(f"game new nova --ruleset emporex --player Lortran={ANN}")
    asked = world.exchange(fresh(ANN, "RESIGN")).one(ANN, "receipt")
    world.exchange(reply(asked, "CONFIRM"))
    enrol(world, BO, "JOIN nova Lortran")
    assert [seat["address"] for seat in world.show()["seats"]] == [BO]


def test_a_newcomer_is_told_the_present_deadline_and_the_sheet_left_behind(nova):
    nova.write("NUKES FREE")
    nova.cli("game deadline nova +10d")
    nova.cli(f"seat replace nova Lortran {ANN} --yes")
    welcome, report = nova.exchange().to(ANN)
    assert "ok: NUKES FREE" in words_of(welcome)
    assert all("for Turn 1 is" in words_of(mail) and "Thu 11 Mar 2027" in words_of(mail) for mail in (welcome, report))


def test_names_may_be_written_in_two_words(world):
    world.configure("practice = true")
    world.cli("game new war --ruleset emperor-wars")
    enrol(world, ANN, "JOIN war Li Halan")
    assert world.seat("LiHalan", "war")["address"] == ANN
    assert enrol(world, BO, "practice dark sun").to(BO, "report")
    assert {game["ruleset"] for game in world.json("game list")} == {"emperor-wars", "dark-sun"}
    spaced, joined = (world.exchange(fresh(BO, f"RULES {name}")).one(BO) for name in ("Dark Sun", "dark-sun"))
    assert text_of(spaced) == text_of(joined)


@pytest.mark.parametrize("line", ["JOIN", "practice", "TAKEOVER nova", "JOIN nova as the House Kadesh"])
def test_a_strangers_nearly_right_command_is_answered_with_its_form(world, line):
    assert f"Write it as {line.split()[0].upper()} " in words_of(world.exchange(fresh(ANN, line)).one(ANN))


def test_a_forming_game_says_how_many_it_still_takes(world):
    world.cli(f"game new nova --ruleset emporex --seats 3 --player Kadesh={BO}")
    assert "room for 2 more" in world.cli("game show nova")
    assert "room for 2 more" in words_of(world.exchange(fresh(ANN, "LIST")).one(ANN))
