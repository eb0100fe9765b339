"""People, across their games and addresses."""

import sqlite3
from contextlib import closing

import pytest

from tests.support.world import BUILD, GM, GURATI, LORTRAN, PLAYERS, fresh, reply, words_of

WORK = "ann@work.example"


@pytest.fixture
def club(nova):
    nova.start(name="vega", players={"Lortran": GURATI, "Gurati": LORTRAN})
    return nova


def report_of(world, game, address=LORTRAN):
    return next(mail for mail in reversed(world.all.to(address, "report")) if f"[{game}]" in mail["Subject"])


def test_a_player_has_a_name_and_a_history_of_seats(club):
    club.exchange(reply(report_of(club, "nova"), BUILD, sender=f"Ann Ash <{LORTRAN}>"))
    club.cli("seat replace vega Gurati new@example.com --yes")
    (ann,) = club.json(f"player show {LORTRAN}")
    assert (ann["name"], ann["addresses"]) == ("Ann Ash", [LORTRAN])
    held = [(seat["game"], seat["seat"], bool(seat["until"])) for seat in ann["seats"]]
    assert held == [("nova", "Lortran", False), ("vega", "Gurati", True)]
    assert len(club.json("player list")) == 5
    assert "player list" in club.refuses("player show who@example.com")


def test_a_second_address_is_confirmed_from_both_and_then_replies_in_every_game(club):
    asked = club.exchange(reply(club.write(f"SET ALIAS {WORK}"), "CONFIRM")).one(WORK)
    assert club.json(f"player show {LORTRAN}")[0]["addresses"] == [LORTRAN]
    club.exchange(reply(asked, "CONFIRM"))
    order = "BUILD 1 House Troops AT Gurati"
    club.exchange(reply(report_of(club, "vega"), order, sender=WORK))
    assert club.orders("Gurati", "vega") == [order]


def test_an_alias_joins_two_players_and_warns_of_two_seats_in_a_game(nova):
    result = nova.run(f"player alias {LORTRAN} {GURATI}")
    assert "plays Gurati and has sat as Lortran" in result.err
    assert len(nova.json("player list")) == 3


def test_status_absence_and_set_cover_all_of_a_players_games(club):
    text = "SET TIMEZONE Asia/Tokyo\nABSENCE 2027-03-02 TO 2027-03-06\nSTATUS"
    receipt = words_of(club.exchange(reply(report_of(club, "nova"), text)).one(LORTRAN, "receipt"))
    assert "vega" in receipt and "JST" in receipt
    assert all(club.deadline(game).day >= 6 for game in ("nova", "vega"))
    assert "JST" in words_of(club.start(name="later").one(LORTRAN, "report"))


def test_erasing_leaves_no_trace_and_a_game_that_plays_and_verifies(club, database):
    press = "PRESS TO Gurati\nHello from Ann Ash\nENDPRESS"
    club.exchange(reply(report_of(club, "nova"), f"{BUILD}\n{press}", sender=f"Ann Ash <{LORTRAN}>"))
    club.to_deadline()
    assert "backups" in club.cli(f"player erase {LORTRAN} --yes")
    club.exchange()
    club.cli(f"backup {club.folder}/copy.sqlite")
    with closing(sqlite3.connect(club.folder / "copy.sqlite")) as copy:
        kept = "\n".join(copy.iterdump()).lower()
    kept += "".join(path.read_bytes().decode(errors="ignore").lower() for path in club.data.glob("archive/**/*.*"))
    for trace in (LORTRAN, "Ann Ash"):
        assert trace.lower() not in kept and trace.encode().hex() not in kept
    assert club.seat()["bot"]
    assert not club.to_deadline().to(LORTRAN)
    club.cli("game end nova --yes")
    club.cli(f"game export nova {club.folder}/record.json")
    assert club.run(f"verify {club.folder}/record.json").status == 0


def test_a_vacated_seat_is_offered_to_the_standbys_in_turn(nova):
    first, second, picky = (f"{name}@example.net" for name in ("first", "second", "picky"))
    for address, text in ((picky, "STANDBY dark-sun"), (first, "STANDBY"), (second, "STANDBY emporex")):
        nova.exchange(reply(nova.exchange(fresh(address, text)).one(address), "CONFIRM"))
    nova.cli("seat open nova Lortran")
    sent = nova.exchange()
    assert [bool(sent.to(address)) for address in (LORTRAN, first, second, picky)] == [True, True, False, False]
    offer = nova.wait(hours=25).one(second)
    assert nova.exchange(reply(offer, "CONFIRM")).to(second, "welcome")
    assert nova.seat()["address"] == second


def test_standings_follow_results_and_rollbacks_and_keep_secrets(world):
    for name, flags in (("open", "--league winter"), ("masked", "--anonymous"), ("hidden", "--private")):
        world.start(flags, name=name)
    world.exchange(reply(report_of(world, "open"), "PASS", sender=f"Ann <{LORTRAN}>"))
    world.to_deadline("open")
    world.cli("game end open --winner Lortran --yes")
    world.cli("game end hidden --winner Gurati --yes")
    best, *rest = rows = world.json("standings")
    assert (best["player"], best["games"], best["wins"], best["reliability"]) == ("Ann", 1, 1, 1.0)
    assert all((row["wins"], row["reliability"]) == (0, 0) and row["rating"] < best["rating"] for row in rest)
    assert world.json("standings --league Winter") == rows
    assert "winter" in world.refuses("standings --league wintr")
    world.cli(f"archive build {world.folder}/site")
    mailed = words_of(world.exchange(fresh("who@example.net", "STANDINGS")).one("who@example.net"))
    for shown in (mailed, (world.folder / "site/standings.html").read_text()):
        assert "Ann" in shown and not any(address in shown for address in PLAYERS.values())
    world.cli("turn rollback open --yes")
    assert world.json("standings") == []


def test_a_strangers_plain_words_reach_the_gm_once_a_day(nova):
    asking = [fresh(f"new{n}@example.net", f"I would like to join your club, says {n}") for n in range(25)]
    assert "join your club, says 0" in words_of(nova.exchange(asking[0]).one(GM))
    assert nova.exchange(*asking[1:]).to(GM) == []
    digest = words_of(nova.wait(days=1).one(GM))
    assert digest.count("join your club") == 20 and "new1@example.net" in digest


def test_an_alias_that_joined_two_people_can_be_undone(nova):
    before = nova.json("player list")
    nova.cli(f"player alias {LORTRAN} {GURATI}")
    assert len(nova.json("player list")) == len(before) - 1
    nova.cli(f"player split {GURATI}")
    assert sorted(nova.json("player list"), key=str) == sorted(before, key=str)
    assert "only address" in nova.refuses(f"player split {GURATI}")


def test_a_reply_for_a_lost_seat_is_not_taken_for_another_game(nova):
    report = nova.latest()
    nova.start(name="vega")
    nova.cli("seat open nova Lortran")
    nova.exchange()
    answer = nova.exchange(reply(report, "NUKES FREE\nBROADCAST\nWhy?\nENDPRESS")).one(LORTRAN)
    assert "no longer holds that seat" in words_of(answer) and nova.seat(name="vega")["held"] == 0
