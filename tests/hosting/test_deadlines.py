import asyncio
import json
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

from pbem.daemon.loop import Daemon
from pbem.hosting.turns import running
from tests.support.world import BUILD, GM, GURATI, LORTRAN, PLAYERS, attachment, reply, words_of


def test_a_turn_runs_at_its_deadline_with_mail_that_came_a_little_late(nova):
    assert nova.wait(hours=47, minutes=59).kind("report") == []
    nova.now += timedelta(minutes=2)
    sent = nova.exchange(reply(nova.latest(), BUILD))
    assert f"done: {BUILD}" in words_of(sent.one(LORTRAN, "report"))
    assert len(sent.kind("report")) == 4


def test_after_a_weeks_outage_one_turn_runs(nova):
    assert len(nova.wait(days=7, hours=12).kind("report")) == 4
    assert (nova.show()["turn"], nova.show()["deadline"]) == (2, "2027-03-11T12:00:00+00:00")


def test_reports_that_go_out_late_move_the_deadline(world):
    world.cli(f"game new nova --ruleset emporex --player Lortran={LORTRAN} --bot Gurati --start")
    assert "went out late" in words_of(world.wait(days=3).one(LORTRAN, "notice"))
    assert world.show()["turn"] == 1


def test_only_the_silent_are_reminded_once(nova):
    nova.write("PASS")
    assert sorted(mail["To"] for mail in nova.wait(hours=37)) == sorted(set(PLAYERS.values()) - {LORTRAN})
    assert nova.wait(hours=1) == []


def test_every_mention_of_the_deadline_is_the_same_instant(world):
    world.start('--schedule "mon,thu 20:00" --timezone Europe/Berlin')
    world.write("SET TIMEZONE new york")
    report = world.to_deadline().one(LORTRAN, "report")
    for mail in (report, world.write("STATUS"), world.wait(days=3, hours=1).one(LORTRAN, "reminder")):
        assert "Mon 8 Mar 2027, 14:00 EST" in words_of(mail)
    assert b"DTSTART:20270308T190000Z" in attachment(report, ".ics")
    assert json.loads(attachment(report, ".json"))["deadline"] == "2027-03-08T19:00:00+00:00"
    assert world.show()["deadline"] == "2027-03-08T20:00:00+01:00"


def test_an_early_turn_runs_after_the_last_sheet_unless_someone_waits(world):
    world.start("--early 30m")
    for address in PLAYERS.values():
        world.write("PASS\nWAIT" if address == GURATI else "PASS", address)
    assert world.wait(hours=2) == []
    world.write("NOWAIT", GURATI)
    assert world.wait(minutes=29) == []
    assert len(world.wait(minutes=2).kind("report")) == 4


def test_an_absence_moves_deadlines_within_the_cap_but_not_the_gms(nova):
    sent = nova.exchange(reply(nova.latest(), "absence 2 March to 2027-03-06"))
    assert "Sun 7 Mar 2027, 12:00" in words_of(sent.one(GURATI, "notice"))
    assert "you have 9 left" in words_of(nova.write("ABSENCE 1 Apr TO 10 Apr"))
    nova.cli("game deadline nova 2027-03-08T10:00Z")
    nova.write("ABSENCE 8 Mar TO 9 Mar")
    assert nova.show()["deadline"] == "2027-03-08T10:00:00+00:00"


def test_a_paused_game_takes_orders_runs_nothing_and_resumes_with_time_to_play(nova):
    nova.cli("game pause nova")
    nova.write(BUILD)
    assert nova.wait(days=5, hours=12) == []
    nova.cli("game resume nova")
    assert (nova.show()["deadline"], nova.orders()) == ("2027-03-09T12:00:00+00:00", [BUILD])


def test_the_bot_is_caretaker_after_two_misses_until_the_player_writes(nova):
    nova.to_deadline()
    sent = nova.to_deadline()
    assert "The bot played" not in words_of(sent.one(LORTRAN))
    assert "[nova] Lortran has missed two turns" in [mail["Subject"] for mail in sent.to(GM)]
    assert "The bot played" in words_of(nova.to_deadline().one(LORTRAN))
    assert "Welcome back" in words_of(nova.write("STATUS"))
    assert "The bot played" not in words_of(nova.to_deadline().one(LORTRAN))


def test_a_sheet_filed_while_the_turn_is_being_played_is_not_lost(nova, monkeypatch):
    play, pending = running.play, [reply(nova.latest(), BUILD)]

    def interrupted(hosted):
        outcome = play(hosted)
        if pending:
            nova.drop(pending.pop())
            with ThreadPoolExecutor(1) as beside:
                beside.submit(asyncio.run, Daemon(nova.service).catch_up()).result()
        return outcome

    monkeypatch.setattr(running, "play", interrupted)
    assert f"done: {BUILD}" in words_of(nova.to_deadline().one(LORTRAN, "report"))


def test_a_draw_needs_every_vote_and_is_secret(nova):
    *others, last = PLAYERS.values()
    for address in others:
        assert len(nova.exchange(reply(nova.latest(address), "DRAW"))) == 1
    nova.write("NODRAW")
    assert "voted" not in words_of(nova.write("STATUS"))
    nova.write("DRAW", last)
    assert nova.show()["status"] == "running"
    nova.write("DRAW")
    assert nova.show()["winners"] == list(PLAYERS)
