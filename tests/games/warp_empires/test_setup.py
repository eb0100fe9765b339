from itertools import combinations, islice

import pytest

from engine.playtest import Playtest
from engine.ruleset import RuleError
from games.warp_empires import DARK_SUN
from tests.games.warp_empires.table import KING
from tests.games.warp_empires.test_whole_games import check_conservation

SEATS = DARK_SUN.tables.seats.names
GAMES = [(players, "europe", 0) for players in range(2, 7)]
GAMES += [(players, "random", seed) for players in range(2, 7) for seed in range(4)]


@pytest.mark.slow
@pytest.mark.parametrize(("players", "map_name", "seed"), GAMES)
def test_every_start_is_alike_and_every_settlement_can_be_reached(players, map_name, seed):
    state = Playtest(DARK_SUN, SEATS[:players], str(seed), {"map": map_name}).state
    DARK_SUN.validate(state)
    atlas = state.atlas
    for seat, player in state.players.items():
        assert (player.gold, len(player.hand), len(player.offer)) == (10, 5, 5)
        assert state.stacks[player.capital].units.count(KING) == 1
        assert len(state.stacks[player.capital].units) == len(state.units(seat)) == 6
        assert sorted(atlas[place].terrain for place in state.places(seat)) == ["City State", "Village", "Village"]
        assert sum(atlas[place].revenue for place in atlas[player.capital].borders) == 4
        assert set(atlas.settlements) <= set(atlas.distances(player.capital))
    capitals = [player.capital for player in state.players.values()]
    assert min(atlas.distances(one)[other] for one, other in combinations(capitals, 2)) >= 3
    if map_name == "random":
        assert len(atlas.territories) == (61 if players <= 4 else 91)
        assert len({len(territory.cells) for territory in atlas.territories.values()}) > 2


def test_random_maps_differ_by_seed():
    one, other = (Playtest(DARK_SUN, seed=seed, options={"map": "random"}).state.atlas for seed in "ab")
    assert one != other


def test_four_players_leave_64_chits():
    state = Playtest(DARK_SUN, SEATS[:4]).state
    assert len(state.pile("Kalak")) + sum(len(player.offer) for player in state.players.values()) == 64


def test_an_unknown_map_is_refused_with_the_choices():
    with pytest.raises(RuleError, match="Choose europe, random or small"):
        DARK_SUN.seating(DARK_SUN.options({"map": "asia"}))


@pytest.mark.parametrize("seats", [["Kalak"], ["Kalak", "Kalak"], ["Kalak", "Bob"]])
def test_a_game_needs_two_of_the_modules_seats(seats):
    with pytest.raises(RuleError, match="at least 2 different seats"):
        Playtest(DARK_SUN, seats)


@pytest.mark.parametrize(("players", "map_name"), [(2, "europe"), (4, "random"), (6, "random")])
def test_a_fair_deal_gives_everyone_the_same_army_and_as_much_land_in_reach(players, map_name):
    def spread(deal):
        state = Playtest(DARK_SUN, SEATS[:players], "fair", {"map": map_name, "deal": deal}).state
        DARK_SUN.validate(state)
        atlas, capitals = state.atlas, [player.capital for player in state.players.values()]
        near = dict.fromkeys(capitals, 0)
        for place in atlas.settlements:
            claims = {capital: 2 ** -atlas.distances(capital)[place] for capital in capitals}
            near = {at: near[at] + atlas[place].revenue * claims[at] / sum(claims.values()) for at in capitals}
        return len({tuple(state.units(seat)) for seat in state.players}), max(near.values()) - min(near.values())

    (armies, gap), (_, classic_gap) = spread("fair"), spread("classic")
    assert armies == 1
    assert gap < classic_gap


def test_a_handicap_takes_revenue_out_of_a_capitals_reach():
    def lead(handicap):
        options = {"deal": "fair", "house_rules": f"[maps.europe.handicaps]\nmoscow = [{handicap}, 0, 0, 0, 0]"}
        atlas = Playtest(DARK_SUN, SEATS[:2], "fair", options).state.atlas
        return sum(
            atlas[place].revenue * (atlas.distances("Toledo")[place] - atlas.distances("Moscow")[place])
            for place in atlas.settlements
        )

    assert lead(10) < lead(0) < lead(-10)


@pytest.mark.parametrize(("row", "cause"), [("Moscow = [1]", "from 2 to 6"), ("Paris = [0, 0, 0, 0, 0]", "no capital")])
def test_a_faulty_handicap_is_refused(row, cause):
    with pytest.raises(RuleError, match=cause):
        Playtest(DARK_SUN, options={"house_rules": f"[maps.europe.handicaps]\n{row}"})


def test_with_a_fair_deal_offers_stay_full_and_no_chit_is_lost():
    game = Playtest(DARK_SUN, SEATS[:4], "fair", {"deal": "fair"})
    for _ in islice(game.turns(), 12):
        check_conservation(game)
        assert {len(game.state.players[seat].offer) for seat in game.state.living} == {5}
    assert game.state.chit_sets > 2
