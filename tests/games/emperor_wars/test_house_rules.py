from itertools import islice
from pathlib import Path

import pytest

from engine.dice import Dice
from engine.house_rules import printable
from engine.lines import read_lines
from engine.playtest import Playtest
from engine.ruleset import RuleError
from engine.toml_files import as_toml
from games.emperor_wars import RULESET
from games.emperor_wars.muster import Fleets, muster
from games.emperor_wars.odds import chance
from games.emperor_wars.tables import TABLES
from pbem.reports.preview import answer_text, preview
from pbem.reports.rulebook import rulebook
from tests.games.emperor_wars.odd_rules import odd_rules
from tests.games.emperor_wars.test_hands import wins

EXAMPLE = (Path(__file__).parents[3] / "examples/emperor-wars-house-rules.toml").read_text()


def game_under(text, **options):
    return Playtest(RULESET, options={"house_rules": text, **options})


def test_two_games_side_by_side_have_their_own_tables():
    game, standard = game_under(EXAMPLE), Playtest(RULESET)
    for each, fleets in ((game, 8), (standard, 7)):
        each.state.realm.houses["Hazat"].firebirds = 45 - each.state.realm.budget("Hazat")
        each.state = RULESET.load(RULESET.dump(each.state))
        each.play({"Hazat": "BUILD 3 FLEETS", "Decados": "TARGET Hawkwood"})
        assert each.state.realm.houses["Hazat"].fleets == fleets
    assert (TABLES.prices.fleet, RULESET.tables.prices.fleet, game.ruleset.tables.prices.fleet) == (20, 20, 15)


def test_the_parser_queries_report_and_rulebook_follow_them():
    game = game_under(EXAMPLE, scenario='[houses.Hazat]\ncards = "pirate raid"')
    assert RULESET.parse(game.view("Hazat"), read_lines("play pirate raid on decados")).orders
    assert "no Fate card" in game.problems("Hazat", "SPY FOR Zzzz")[0]
    assert "Force 9" in answer_text(game.ruleset, None, "CARD Brother Battle")
    assert "A fleet costs 15 FB" in " ".join(preview(game, "Hazat").text.split())
    rules = " ".join(rulebook(game.ruleset).split())
    assert "Be elected Regent 3 turns" in rules
    assert "Each costs 15 FB" in rules
    assert "No House attacks this turn" not in rules


def test_the_printed_tables_change_nothing():
    assert game_under(as_toml(printable(TABLES))).ruleset.tables == TABLES


def test_three_houses_can_play_and_no_help_names_the_others():
    game = game_under('[houses]\nhazat = "remove"\nDecados = "remove"')
    assert game.seats == ["Hawkwood", "LiHalan", "AlMalik"]
    assert "Hazat" not in rulebook(game.ruleset)
    assert list(game.turns())
    assert game.refused == []


def test_the_odds_follow_the_decks():
    realm = game_under("[battle]\ncards = 5\nper_type = 1\nmore_fleets_cards = 4").state.realm
    matchup = muster(realm, "Hazat", Fleets(5, {}), realm.planets_of("Rebels")[0])
    assert chance(matchup) == pytest.approx(wins(matchup, 800), abs=6)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[prices]\nflete = 3", "did you mean fleet"),
        ("[prices]\nfleet = 0", "prices.fleet is wrong"),
        ('[planets]\nTerra = { type = "Ocean" }', 'no type of planet "Ocean"'),
        ("[start]\nplanets = 7", "needs 35 planets, and there are 30"),
        ('[planet_types]\nDesert = "remove"', "The type of Cadavus"),
        ('[planet_types]\nMegacity = "remove"', "cannot be removed"),
        ('[imperial_planets]\nStigmata = "remove"', "the rules need just"),
        ('[planets]\nHeresy = { type = "Barren" }', "that name is used by"),
        ('[planets]\n"Terra, Old" = { type = "Barren" }', "a few words"),
        ('[houses]\n"Van Gelder" = { emblem = "rose" }', "one word"),
        ('[events]\nBonanza = { effect = "gain" }', "needs an amount"),
        ('[events]\nBonanza = { effect = "gain", stock = "scepters", amount = 1 }', "only change hands"),
        ('[events]\nVeto = { effect = "negate" }', "Diplomacy, and no other card"),
        ('[events]\nHeresy = { on = "planet" }', "played on a house"),
        ("[intrigues]\nLeverage = { die = 0 }", "not to 0"),
        ("[intrigues]\nGossip = { aimed = true }", "gains a roll"),
        ("[techs]\nLasers = { bonus = 1 }", "both helps and bonus"),
    ],
)
def test_rules_that_make_no_game_are_refused_with_the_cause(text, cause):
    with pytest.raises(RuleError, match=cause):
        RULESET.for_game(RULESET.options({"house_rules": text}))


@pytest.mark.slow
def test_any_rules_that_are_accepted_can_be_played():
    played = 0
    for seed in range(12):
        try:
            game = game_under(odd_rules(Dice(b"odd", seed).stream("rules")), deal=("classic", "fair")[seed % 2])
        except RuleError:
            continue
        played += 1
        for _ in islice(game.turns(), 10):
            RULESET.validate(game.state)
        assert preview(game, game.seats[0]).text
        assert rulebook(game.ruleset)
    assert played >= 6
