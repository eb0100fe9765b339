from collections import Counter
from fractions import Fraction
from math import comb

import pytest

from engine.dice import Dice
from engine.ruleset import RuleError
from games.emperor_wars import RULESET
from games.emperor_wars.realm import Planet
from games.emperor_wars.tables import TABLES


def test_there_are_six_planets_of_each_of_five_types():
    assert Counter(planet.type for planet in TABLES.planets) == dict.fromkeys(
        ("Temperate", "Barren", "Desert", "Jungle", "Frozen"), 6
    )


def test_the_war_deck_has_60_cards_of_362_force():
    sums = {
        kind: (sum(card.type == kind for card in TABLES.war), sum(c.force for c in TABLES.war if c.type == kind))
        for kind in ("Infantry", "Mechanized", "Starship", "Tactics")
    }
    assert sums == {"Infantry": (17, 103), "Mechanized": (15, 89), "Starship": (13, 82), "Tactics": (15, 88)}
    traits = Counter(trait for card in TABLES.war for trait in card.traits)
    assert traits == {"Stealth": 10, "Pilot": 9, "Bioweapon": 5, "Holy": 3}
    assert Counter(card.only for card in TABLES.war if card.only) == {"defender": 4, "attacker": 1}


def test_the_symbiot_deck_has_14_cards_of_91_force():
    assert Counter(card.type for card in TABLES.symbiot) == {
        "Starship": 4,
        "Infantry": 4,
        "Mechanized": 3,
        "Tactics": 3,
    }
    assert sum(card.force for card in TABLES.symbiot) == 91


def test_the_fate_deck_has_25_technologies_and_23_events():
    assert (len(TABLES.techs), len(TABLES.events), len(TABLES.fate)) == (25, 23, 48)


@pytest.mark.parametrize(
    ("kind", "cost"), [("Temperate", 26), ("Jungle", 45), ("Barren", 68), ("Desert", 68), ("Frozen", 68)]
)
def test_the_cost_of_a_megacity(kind, cost):
    planet = Planet(kind, None)
    assert planet.production + planet.room == TABLES.planet_type["Megacity"].production == 10
    assert planet.price(planet.room) == cost


def test_a_win_takes_the_planet_and_a_scepter_two_times_in_three_each():
    assert len(TABLES.battle.planet_on) == len(TABLES.battle.scepter_on) == 4
    assert {*TABLES.battle.planet_on, *TABLES.battle.scepter_on} == {1, 2, 3, 4, 5, 6}


def new_game(seed):
    return RULESET.setup(list(TABLES.house), RULESET.options({}), Dice(seed))[0]


def test_setup_deals_five_of_everything_and_plays_the_first_fate_phase():
    state = new_game(b"setup")
    for name, house in state.realm.houses.items():
        assert (len(state.realm.planets_of(name)), house.scepters, house.fleets, house.nobles) == (5, 5, 5, 5)
        assert (house.firebirds, house.techs) == (0, [])
    assert [len(secrets.hand) for secrets in state.secrets.values()] == [2, 1, 1, 1, 1]
    assert (len(state.realm.planets_of("Rebels")), len(state.planet_deck.pile)) == (1, 4)


def test_each_barren_world_dealt_gives_20_research_and_three_houses_in_ten_have_none():
    without = 0
    for seed in range(400):
        realm = new_game(b"%d" % seed).realm
        for name, house in realm.houses.items():
            assert house.research == 20 * sum(realm.planets[held].type == "Barren" for held in realm.planets_of(name))
            without += not house.research
    others = sum(planet.type != "Barren" for planet in TABLES.planets)
    assert Fraction(comb(others, 5), comb(len(TABLES.planets), 5)) == Fraction(1012, 3393)
    assert without / 2000 == pytest.approx(0.2983, abs=0.03)


def test_a_game_needs_all_five_houses_and_bots_fill_them():
    assert RULESET.seating(RULESET.options({})).bots_fill
    with pytest.raises(RuleError, match="for each of Hawkwood"):
        RULESET.setup(["Hawkwood", "Hazat"], RULESET.options({}), Dice(b""))
