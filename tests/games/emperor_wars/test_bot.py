from engine.lines import read_lines
from engine.playtest import Playtest
from games.emperor_wars import RULESET
from games.emperor_wars.events import VoteHeld
from games.emperor_wars.tables import HOUSES
from tests.games.emperor_wars.table import Table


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
    table.play({}, bots=[house for house in HOUSES if house != "Hazat"])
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
    for house in HOUSES:
        game = Playtest(RULESET, seed=f"alone {house}")
        while house in getattr(game.waiting, "seats", ()):
            game.play({}, bots=[house])
        assert game.waiting.winners == (house,)
