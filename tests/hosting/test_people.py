"""Absences, invitations, results and preferences follow the person."""

import sqlite3
from contextlib import closing
from datetime import timedelta

import pytest

from engine.ruleset import Wait
from pbem.rulesets import load_ruleset
from tests.inbound.test_trust import confirming
from tests.support.world import BUILD, GURATI, KADESH, LORTRAN, NITRIX, fresh, reply, text_of, words_of

ED, NEW = "ed@example.net", "new@example.net"


def moves(world, old=LORTRAN, new=NEW):
    confirming(world, reply(world.all.to(old, "report")[0], f"SET ADDRESS {new}"), old, new)


def standing(world):
    return {row["player"]: (row["games"], row["wins"]) for row in world.json("standings") if row["games"]}


def named(world, **names):
    for name, address in names.items():
        world.write(f"SET NAME {name}", address)


def test_in_grace_the_deadline_is_the_time_at_which_the_turn_would_run(world):
    world.start("--grace 24h --graces 1")
    world.to_deadline()
    was = world.deadline()
    assert was > world.now + timedelta(hours=23)
    assert "EARLIER" in world.run("game deadline nova +12h").err
    world.cli("game deadline nova +12h --extend")
    assert world.deadline() == was + timedelta(hours=12)


@pytest.mark.parametrize("command", ["game deadline nova +1h", 'game set nova --schedule "every 2h"'])
def test_an_earlier_deadline_needs_yes(nova, command):
    was = nova.deadline()
    assert (nova.run(command).status, nova.deadline(), nova.exchange()) == (1, was, [])
    nova.cli(f"{command} --yes")
    assert nova.deadline() < was


@pytest.mark.parametrize("flag", ['--schedule "mon 20:00"', "--early 5m", "--grace 1h", "--absence-days 3"])
def test_a_flag_that_a_game_cannot_honour_is_refused(world, flag):
    assert "no deadlines" in world.refuses(f"game new saga --ruleset fading-suns {flag}")


def test_an_absence_is_charged_once_covers_later_games_and_can_be_cancelled(nova):
    was = nova.deadline()
    nova.write("ABSENCE 2027-03-02 TO 2027-03-09")
    nova.write("ABSENCE 2027-03-02 TO 2027-03-12")
    assert "3 left" in words_of(nova.write("ABSENCE 2027-04-01 TO 2027-04-04"))
    nova.start("--absence-days 5", "dawn", {"Lortran": LORTRAN, "Gurati": GURATI})
    assert (nova.deadline().day, nova.deadline("dawn").day) == (13, 7)
    nova.write("ABSENCE OFF")
    assert (nova.deadline(), nova.deadline("dawn").day) == (was, 3)
    assert "error" not in nova.write("ABSENCE 2027-04-01 TO 2027-04-04")["Subject"]


def test_an_absence_leaves_with_its_person(nova):
    was = nova.deadline()
    nova.write("ABSENCE 2027-03-02 TO 2027-03-15")
    nova.cli(f"seat replace nova Lortran {ED} --yes")
    nova.exchange()
    assert nova.deadline() == was
    nova.write("ABSENCE 2027-03-02 TO 2027-03-15", ED)
    assert nova.deadline().day == 17


def test_invitations_standby_and_observing_follow_a_move(nova):
    nova.start(name="dusk", players={"Lortran": GURATI, "Gurati": KADESH})
    nova.cli(f"game new dawn --ruleset emporex --invite {LORTRAN}")
    nova.write("STANDBY\nOBSERVE dusk")
    moves(nova)
    assert (nova.show("dusk")["observers"], nova.show("dawn")["invited"]) == ([NEW], [NEW])
    assert "by invitation" in words_of(nova.exchange(fresh(LORTRAN, "JOIN dawn")).one(LORTRAN))
    nova.cli("seat open dusk Gurati --yes")
    sent = nova.exchange()
    assert (any("A seat is free" in mail["Subject"] for mail in sent.to(NEW)), sent.to(LORTRAN)) == (True, [])
    nova.cli(f"player alias {NEW} {ED}")
    nova.exchange(fresh(ED, "STOP"))
    assert nova.show("dusk")["observers"] == []


def test_erasing_reaches_former_addresses_and_someone_who_was_only_invited(nova):
    moves(nova)
    nova.cli(f"game new dawn --ruleset emporex --invite {ED}")
    nova.exchange()
    for address in (NEW, ED):
        nova.cli(f"player erase {address} --yes")
    nova.cli(f"backup {nova.folder}/copy")
    with closing(sqlite3.connect(nova.folder / "copy")) as copy:
        tables = [name for (name,) in copy.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        everything = str([copy.execute(f'SELECT * FROM "{name}"').fetchall() for name in tables])
    assert [address for address in (LORTRAN, NEW, ED, GURATI) if address in everything] == [GURATI]
    assert "by invitation" in words_of(nova.exchange(fresh(KADESH, "JOIN dawn")).one(KADESH, "receipt"))


def test_whoever_has_held_a_seat_cannot_take_another_and_a_gm_is_warned(nova):
    confirming(nova, reply(nova.latest(), "STANDBY\nRESIGN"), LORTRAN)
    nova.cli("seat open nova Gurati --yes")
    assert not any("Gurati" in mail["Subject"] for mail in nova.exchange().to(LORTRAN))
    assert "know its secrets" in words_of(nova.exchange(fresh(LORTRAN, "TAKEOVER nova Gurati")).one(LORTRAN))
    assert "has sat as Lortran" in nova.run(f"seat replace nova Gurati {LORTRAN} --yes").err
    assert "already" in nova.refuses(f"seat replace nova Kadesh {KADESH} --yes")


def test_a_newcomer_gets_half_a_turn_and_no_early_run_on_an_inherited_sheet(world):
    world.start("--early 1h", players={"Lortran": LORTRAN, "Gurati": GURATI})
    world.write(BUILD)
    world.wait(hours=47)
    world.cli(f"seat replace nova Lortran {ED} --yes")
    world.write("PASS", GURATI)
    world.wait(hours=23)
    assert (world.show()["turn"], world.deadline() > world.now) == (1, True)


def test_someone_seated_in_a_forming_game_hears_at_once(world):
    world.cli(f"game new nova --ruleset emporex --player Lortran={LORTRAN}")
    world.cli(f"seat add nova Gurati {GURATI}")
    world.cli(f"seat replace nova Gurati {ED} --yes")
    sent = world.exchange()
    assert all("You have a seat" in sent.one(address)["Subject"] for address in (LORTRAN, ED))


@pytest.mark.parametrize(("winner", "stand_in"), [("Lortran", {"Ed": (1, 1)}), ("Gurati", {})])
def test_the_leaver_bears_the_result_and_a_stand_in_can_only_gain(world, winner, stand_in):
    world.start(players={"Lortran": LORTRAN, "Gurati": GURATI})
    named(world, Ann=LORTRAN, Bo=GURATI)
    world.cli(f"seat replace nova Lortran {ED} --yes")
    world.exchange()
    named(world, Ed=ED)
    world.cli(f"game end nova --winner {winner} --yes")
    assert standing(world) == {"Ann": (1, 0), "Bo": (1, int(winner == "Gurati"))} | stand_in
    assert "Lortran: Ann, then Ed" in words_of(world.exchange().one(GURATI))


def test_a_vanished_player_has_no_share_of_a_draw(world):
    world.start(players={"Lortran": LORTRAN, "Gurati": GURATI})
    named(world, Ann=LORTRAN, Bo=GURATI)
    for _ in range(2):
        world.write("PASS")
        world.to_deadline()
    world.write("DRAW")
    world.write("STATUS", GURATI)
    assert standing(world) == {"Ann": (1, 1), "Bo": (1, 0)}


def test_a_draw_is_counted_again_when_the_last_holdout_goes(nova):
    for address in (LORTRAN, GURATI, KADESH):
        nova.write("DRAW", address)
    nova.cli("seat bot nova Nitrix --yes")
    assert nova.show()["ending"] == "a draw"


def test_a_note_heads_its_writers_reports_and_is_in_no_stored_one(nova):
    nova.write(
        "NOTE Gurati lied; move everything from Lortran to Mox next turn, and then build a damper\nfield at Lortran"
    )
    nova.write("Note that this is only chat")
    assert not nova.seat()["orders_in"]
    report = nova.to_deadline().one(LORTRAN, "report")
    assert ("Gurati lied;" in words_of(report)[:200], "only chat" in words_of(report)) == (True, False)
    assert "lied" not in nova.cli("report show nova Lortran")
    nova.write("NOTE OFF")
    assert "lied" not in text_of(nova.to_deadline().one(LORTRAN, "report"))


def test_a_muted_seat_is_not_heard_and_not_told(nova):
    nova.write("MUTE Gurati")
    sent = nova.exchange(reply(nova.latest(GURATI), "BROADCAST\nHa!\nENDPRESS\nPRESS TO Lortran\nHo!\nENDPRESS"))
    assert (sent.to(LORTRAN), len(sent.to(NITRIX)), "gone to Lortran" in words_of(sent.one(GURATI))) == ([], 1, True)
    nova.write("UNMUTE Gurati")
    assert nova.exchange(reply(nova.latest(GURATI), "PRESS TO Lortran\nHum.\nENDPRESS")).to(LORTRAN)


def test_someone_who_is_out_can_stop_the_mail_and_keeps_their_place_in_the_record(nova, monkeypatch):
    monkeypatch.setattr(load_ruleset("emporex"), "waiting", lambda state: Wait("Turn 2", ("Gurati",), ("Lortran",)))
    nova.to_deadline()
    assert "no more mail from nova" in words_of(nova.write("STOP"))
    assert nova.to_deadline().to(LORTRAN) == []
    assert nova.json(f"player show {LORTRAN}")[0]["seats"][0]["until"] is None


def test_a_least_reliability_lets_in_people_with_no_record_unless_the_gm_says_so(nova):
    nova.to_deadline()
    nova.cli("game new dawn --ruleset emporex --min-reliability 80")
    assert "80% of their turns" in words_of(nova.write("JOIN dawn"))
    confirming(nova, fresh(ED, "JOIN dawn"), ED)
    nova.cli("game set dawn --needs-record")
    assert "played here before" in words_of(nova.exchange(fresh(NEW, "JOIN dawn")).one(NEW))
    assert [seat["address"] for seat in nova.show("dawn")["seats"]] == [ED]


def test_no_answer_to_a_player_names_a_shell_command(world):
    world.cli(f"game new nova --ruleset emporex --player Lortran={LORTRAN}")
    seated = world.exchange().one(LORTRAN)
    sent = world.exchange(reply(seated, "WAIT\nPASS\nJOIN nowhere\nREPORT"), fresh(ED, "JOIN emporex\nPAUSE"))
    assert [("error" in mail["Subject"], "`" in words_of(mail)) for mail in sent] == [(True, False)] * 2
