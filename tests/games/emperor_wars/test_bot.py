from itertools import islice

import pytest

from engine.dice import Dice
from engine.lines import read_lines
from engine.playtest import Playtest
from games.emperor_wars import RULESET
from games.emperor_wars.bot.judge import judge
from games.emperor_wars.events import VoteHeld
from games.emperor_wars.tables import TABLES
from tests.games.emperor_wars.hidden import alter_secrets
from tests.games.emperor_wars.table import Table


@pytest.mark.slow
def test_some_bot_games_end_by_regency_and_some_by_coup():
    wanted = {"regency", "coup"}
    for seed in range(40):
        game = Playtest(RULESET, seed=f"1 {seed}")
        list(game.turns())
        assert game.refused == []
        wanted.discard(game.waiting.reason)
        if not wanted:
            break
    assert not wanted


@pytest.mark.slow
def test_bots_give_every_main_order_and_none_that_the_forecast_warns_of():
    verbs = set()
    for seed in range(4):
        game = Playtest(RULESET, seed=f"bots {seed}")
        for _ in game.turns():
            for seat in getattr(game.waiting, "seats", ()):
                orders = RULESET.parse(game.view(seat), read_lines(game.bot_text(seat))).orders
                assert RULESET.forecast(game.view(seat), orders).troubles == []
                verbs.update(order.text.split()[0] for order in orders)
    assert {"BID", "BUILD", "LEARN", "PLAY", "ATTACK", "DONATE", "BRIBE", "VOTE", "APPOINT", "DECLARE"} <= verbs


def test_bots_unite_to_stop_a_regent_who_is_one_election_from_victory():
    table = Table("Court")
    table.crown("Hazat", terms=3)
    table["Hazat"].church = table["Hazat"].guild = 30
    table.play({}, bots=[house for house in TABLES.house if house != "Hazat"])
    assert list(table.one(VoteHeld).tally.values()) == [20, 15]
    assert table.realm.regent != "Hazat"


def test_a_bot_saves_excommunication_for_a_regent_near_victory():
    table = Table(Hawkwood=["Excommunication"])
    table.crown("Hazat", terms=1)
    assert "Excommunication" not in table.bot_text("Hawkwood")
    table.crown("Hazat", terms=3)
    assert "PLAY Excommunication ON Hazat" in table.bot_text("Hawkwood")


def test_bots_besiege_a_rogue():
    table = Table()
    table.make_rogue("Hazat")
    assert {"ATTACK Byzantium II", "PREFER Battle Casualty", "TARGET Hazat"} <= set(
        table.bot_text("Decados").split("\n")
    )


def test_a_bot_beats_four_silent_houses():
    for house in TABLES.house:
        game = Playtest(RULESET, seed=f"alone {house}")
        while house in getattr(game.waiting, "seats", ()):
            game.play({}, bots=[house])
        assert game.waiting.winners == (house,)


def strong(table, house):
    return RULESET.strong_bot(table.view(house), Dice(b"strong")).split("\n")


@pytest.mark.slow
def test_the_strong_bot_plays_legally_and_from_its_view_alone():
    game = Playtest(RULESET, seed="strong", options={"deal": "fair"})
    game.levels = {"Hazat": "strong"}
    assert len(list(islice(game.turns(), 7))) == 7
    assert game.refused == []
    before = game.bot_text("Hazat")
    alter_secrets(game.state, "Decados")
    assert game.bot_text("Hazat") == before


def test_the_strong_bot_votes_against_a_house_about_to_win():
    table = Table("Court")
    table.crown("Hazat", terms=3)
    table["Hazat"].church = table["Hazat"].guild = 30
    table.levels = dict.fromkeys(TABLES.house, "strong")
    table.play({}, bots=[house for house in TABLES.house if house != "Hazat"])
    assert list(table.one(VoteHeld).tally.values()) == [20, 15]
    assert table.realm.regent != "Hazat"


def test_the_strong_bot_takes_the_trade_that_the_rulebook_publishes():
    table = Table("Court")
    table["Hazat"].firebirds, table.levels = 10, {"Hazat": "strong"}
    table.play({"Decados": "TRADE 1 SCEPTER FOR 10 FB WITH Hazat"}, bots=["Hazat"])
    assert (table["Hazat"].scepters, table["Decados"].scepters, table["Decados"].firebirds) == (6, 4, 10)


def test_the_strong_bot_declares_a_coup_only_when_it_could_outlast_the_siege():
    table = Table("Court")
    table.crown("Hazat")
    table["Hazat"].nobles = 2
    assert "DECLARE A COUP" not in strong(table, "Hazat")
    table["Hazat"].nobles = 7
    for rival in table.realm.rivals("Hazat"):
        table[rival].fleets = 1
    assert "DECLARE A COUP" in strong(table, "Hazat")


def test_the_judge_prefers_more_nobles_fleets_and_scepters():
    for stock in ("nobles", "fleets", "scepters"):
        table = Table()
        even = judge(table.state, "Hazat")
        setattr(table["Hazat"], stock, 8)
        assert judge(table.state, "Hazat") > even > judge(table.state, "Decados")
