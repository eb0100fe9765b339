import pytest

from engine.playtest import Playtest
from games.emporex import RULESET
from games.emporex.tables import HOUSES
from tests.games.emporex.players import bot_beats, passing, random_legal
from tests.games.emporex.sector import Sector


def bots_turn(sector):
    return sector.run(sector.bot_text("Lortran"))


def test_it_settles_a_world_with_each_ship():
    sector = bots_turn(Sector().put("Lortran", "Lortran", "2 Jumpship, 3 House Troops"))
    assert len(sector.state.worlds_of("Lortran")) == 3


@pytest.mark.parametrize(("guards", "attacks"), [(1, True), (12, False)])
def test_it_attacks_only_on_good_odds(guards, attacks):
    sector = (
        Sector().own("Lortran", "Marx").own("Lortran", "Eden").put("Lortran", "Lortran", "2 Jumpship, 6 Amazonians")
    )
    assert ("TO Mox" in sector.own("Gurati", "Mox", f"{guards} Miners").bot_text("Lortran")) == attacks


def test_it_keeps_a_guard_on_a_threatened_homeworld():
    sector = (
        Sector().put("Lortran", "Lortran", "3 Jumpship, 3 House Troops").put("Gurati", "Beacon", "12 Pilgrim Troupe")
    )
    assert len(bots_turn(sector).state.forces["Lortran"]["Lortran"].armies) == 2


def test_it_buys_a_ship_for_armies_that_have_none():
    assert "BUILD 1 Jumpship AT Lortran" in Sector().put("Lortran", "Lortran", "3 House Troops").bot_text("Lortran")


def test_it_sets_nobles_and_allies_to_work():
    sector = Sector().put("Lortran", "Lortran", "Mara").set_income("Lortran", 14)
    sheet = sector.ally("Lortran", "Imperial Secret Police").ally("Gurati", "Imperial Navy").bot_text("Lortran")
    assert "NOBLE Mara INTRIGUE Imperial Navy" in sheet and "ALLY Imperial Secret Police ASSASSINATE Gurati" in sheet


def test_it_allows_for_wages_that_the_seats_last_player_withheld():
    sector = Sector().put("Lortran", "Lortran", "5 Mercenaries").run("MERCENARIES UNPAID")
    sector.house.treasury = 2
    assert (bots_turn(sector).snags, sector.house.standing.pay_mercenaries) == ([], True)


@pytest.mark.parametrize("opponent", [passing, random_legal])
def test_the_bot_beats_weak_players(opponent):
    assert all(bot_beats(opponent, number) for number in range(4))


@pytest.mark.parametrize("houses", [2, 3, 4])
def test_bots_play_for_the_win_with_no_order_refused(houses):
    game = Playtest(RULESET, HOUSES[:houses], seed="bots")
    list(game.turns())
    assert (game.refused, game.waiting.reason) == ([], "worlds held")
