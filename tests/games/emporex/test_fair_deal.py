from collections import Counter
from itertools import combinations

import pytest

from engine.hexes import distance
from engine.playtest import Playtest
from games.emporex import RULESET
from games.emporex.symmetry import symmetry
from games.emporex.tables import TABLES
from games.emporex.units import SHIP


def dealt(houses, seed="fair", **options):
    return Playtest(RULESET, TABLES.houses[:houses], seed, {"deal": "fair"} | options).state


@pytest.mark.parametrize("size", [7, 10])
@pytest.mark.parametrize("houses", [2, 3, 4])
def test_like_hexes_are_equally_far_from_their_homeworlds(houses, size):
    homes, orbits = symmetry(houses, size)
    for one, other in combinations((homes, *orbits), 2):
        assert len(set(map(distance, one, other))) == 1 and not set(one) & set(other)


@pytest.mark.parametrize("seed", "abc")
@pytest.mark.parametrize("houses", [2, 3, 4])
def test_each_house_has_the_same_jumps_to_worlds_the_same_money_and_about_the_same_ships(houses, seed):
    state = dealt(houses, seed)
    RULESET.validate(state)
    rings = [Counter(map(state.map.chart.jumps(house, 3).get, TABLES.worlds)) for house in state.houses]
    ships = [state.forces[house][house].count(SHIP) for house in state.houses]
    assert all(ring == rings[0] for ring in rings) and rings[0][1] >= 2
    assert len({house.treasury for house in state.houses.values()}) == 1
    assert max(ships) - min(ships) <= 1
    assert {len(state.allies_of(house)) for house in state.houses} == {TABLES.setup.allies[houses]}


@pytest.mark.parametrize("seed", "abcdef")
@pytest.mark.parametrize("houses", [2, 3, 4])
def test_every_house_can_buy_transport_from_an_ally_or_none_can_and_the_rest_are_there_to_court(houses, seed):
    state = dealt(houses, seed)
    for kinds in ({SHIP}, TABLES.self_movers):
        sellers = [name for name, ally in TABLES.allies.items() if not kinds.isdisjoint(ally.sells)]
        patrons = Counter(state.allies[name] for name in sellers)
        assert len({patrons[house] for house in state.houses}) == 1


def test_seeds_give_different_fair_deals():
    assert len({dealt(2, seed).map for seed in "abcd"}) == 4


def test_a_fair_deal_follows_house_rules_and_keeps_what_a_scenario_draws():
    RULESET.validate(dealt(4, house_rules="[numbers]\nmap_size = 7\njump_range = 2"))
    assert dealt(3, scenario='[worlds]\nMox = { at = "2,3" }').map.chart.systems["Mox"].at == (2, 3)
