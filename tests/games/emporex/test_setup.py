from collections import Counter

import msgspec
import pytest

from engine.hexes import distance, grid
from engine.playtest import Playtest
from engine.ruleset import RuleError
from games.emporex import RULESET
from games.emporex.state import World
from games.emporex.tables import TABLES, Tables
from games.emporex.units import NUKE, SHIP, Force, Unit
from tests.games.emporex.sector import tally


def test_the_tables_have_the_rule_texts_counts():
    assert (len(TABLES.worlds), len(TABLES.allies), len(TABLES.army_kinds), len(TABLES.events)) == (27, 22, 35, 15)
    assert sum(world.income for world in TABLES.worlds.values()) == 62
    assert Counter(row.income for name, row in TABLES.worlds.items() if name not in TABLES.houses) == {
        0: 1,
        1: 11,
        2: 4,
        3: 5,
        4: 2,
    }
    assert [sum(kind in world.sells for world in TABLES.worlds.values()) for kind in (NUKE, SHIP)] == [5, 3]
    traits = ("defender", "self_transport", "psychic", "imperial")
    assert [sum(getattr(TABLES.units[kind], trait) for kind in TABLES.army_kinds) for trait in traits] == [4, 4, 3, 4]


def test_every_priced_unit_is_sold_somewhere():
    sold = {kind for row in (*TABLES.worlds.values(), *TABLES.allies.values()) for kind in row.sells}
    assert sold | set(TABLES.setup.every_homeworld_sells) == {name for name, kind in TABLES.units.items() if kind.cost}


def test_a_table_that_names_an_unknown_unit_does_not_load():
    raw = msgspec.to_builtins(TABLES)
    raw["worlds"]["Mox"]["sells"] = ["Minors"]
    with pytest.raises(msgspec.ValidationError, match="Minors"):
        msgspec.convert(raw, Tables)


@pytest.mark.parametrize(("count", "each"), [(2, 8), (3, 5), (4, 4)])
def test_allies_are_dealt_evenly_and_the_rest_left_out(count, each):
    allies = Playtest(RULESET, TABLES.houses[:count]).state.allies
    assert Counter(allies.values()) == dict.fromkeys(TABLES.houses[:count], each)


def test_each_house_starts_with_the_basic_force_and_3d6_solats():
    state = Playtest(RULESET).state
    own = {
        "Lortran": {"Psychic Veterans": 2},
        "Gurati": {"Anthrosynthetic Berserkers": 1, "Cyborg Commandos": 1},
        "Kadesh": {"Kadesh Fanatics": 1, "Kadesh Warrior Priests": 1},
        "Nitrix": {"Nitrix Suicide Squads": 2},
    }
    for house in TABLES.houses:
        force = state.forces[house][house]
        assert tally(it for it in force.units if not it.gift) == {"House Troops": 3, NUKE: 1, SHIP: 2} | own[house]
        assert (len(force.nobles), state.worlds_of(house)) == (3, [house])
        assert 3 <= state.houses[house].treasury <= 18


def test_two_houses_take_opposite_corners_and_spare_homeworlds_are_guarded():
    state = Playtest(RULESET, ["Nitrix", "Gurati"]).state
    assert {state.map.chart.systems[house].at for house in ("Nitrix", "Gurati")} == {(1, 1), (10, 10)}
    guards = {place: tally(force.units) for place, force in state.forces["Neutral"].items()}
    assert guards == {"Lortran": {"House Troops": 3}, "Kadesh": {"House Troops": 3}}


@pytest.mark.parametrize("seed", range(12))
def test_every_map_is_joined_up_and_fair(seed):
    starmap = Playtest(RULESET, seed=str(seed)).state.map
    near = [len(starmap.chart.reach(home, 3).keys() & TABLES.worlds.keys()) for home in TABLES.houses]
    assert min(near) >= 2 and max(near) - min(near) <= 1
    assert distance(starmap.chart.systems["Alpha"].at, starmap.chart.systems["Omega"].at) >= 5
    assert len(starmap.chart.jumps("Mox", 3)) == 32
    assert Counter(it.type for it in starmap.systems) == {"world": 27, "station": 1, "empty system": 2, "stargate": 2}
    assert len({it.at for it in (*starmap.systems, *starmap.obstacles)}) == 38


def test_options_set_the_terrain():
    options = {"obstacles": 15, "stations": 4, "empty_systems": 0, "stargates": 2}
    starmap = Playtest(RULESET, options=options).state.map
    assert Counter(system.type for system in starmap.systems) == {"world": 27, "station": 4, "stargate": 4}
    assert Counter(it.type for it in starmap.obstacles) == {"nebula": 5, "black hole": 5, "supernova": 5}


def test_distances_on_an_open_map():
    assert [distance((1, 1), at) for at in ((4, 1), (4, 2), (3, 3), (1, 4), (4, 3), (2, 4))] == [3, 3, 3, 3, 4, 4]
    assert [distance((1, 1), (10, 1)), distance((1, 1), (10, 10)), distance((10, 1), (1, 10))] == [9, 14, 13]
    starts = (1, 1), (10, 10), (10, 1), (1, 10), (5, 5)
    assert [sum(0 < distance(start, at) <= 3 for at in grid(10, 10)) for start in starts] == [11, 11, 13, 13, 36]


@pytest.mark.parametrize("seats", [["Lortran"], ["Lortran", "Mox"], ["Lortran", "Lortran", "Gurati"]])
def test_wrong_seats_are_refused(seats):
    with pytest.raises(RuleError, match="two to four"):
        Playtest(RULESET, seats)


@pytest.mark.parametrize(
    ("edit", "complaint"),
    [
        (lambda state: state.forces["Lortran"]["Lortran"].units.append(Unit("Dragon")), "Dragon"),
        (lambda state: state.forces["Lortran"].update(Nowhere=Force([Unit(SHIP)])), "Nowhere"),
        (lambda state: state.forces["Lortran"].update(Beacon=Force([Unit("Miners")])), "ships can hold"),
        (lambda state: state.forces["Lortran"]["Lortran"].nobles.append("Mara"), "same name"),
        (lambda state: state.worlds.update(Mox=World("Nobody", 4)), "Nobody"),
        (lambda state: state.worlds.pop("Mox"), "worlds must be"),
        (lambda state: state.allies.update(Friends="Lortran"), "Friends"),
        (lambda state: setattr(state.houses["Gurati"], "treasury", -1), "negative"),
        (lambda state: state.forces.pop("Gurati"), "entry for Gurati"),
    ],
)
def test_a_broken_edit_is_refused(edit, complaint):
    state = Playtest(RULESET).state
    RULESET.validate(state)
    edit(state)
    with pytest.raises(RuleError, match=complaint):
        RULESET.validate(state)


@pytest.mark.parametrize("seed", "abcde")
def test_distances_by_bits_agree_with_a_search_round_obstacles_and_through_gates(seed):
    chart = Playtest(RULESET, seed=seed, options={"obstacles": 12, "stargates": 2}).state.map.chart
    for origin in chart.systems:
        searched = chart.reach(origin)
        assert {to: chart.distance(origin, to) for to in searched} == searched
        homes = [home for home in TABLES.houses if home != origin]
        least = min(searched[home] for home in homes)
        assert chart.nearest(origin, homes) == [home for home in homes if searched[home] == least]
