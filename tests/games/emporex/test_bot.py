from itertools import islice

import pytest

from engine.dice import Dice
from engine.playtest import Playtest
from games.emporex import RULESET
from games.emporex.bot import bot_orders
from games.emporex.bot.judgement import WEIGHTS, chance_to_win, features
from games.emporex.bot.strong import STYLES
from games.emporex.tables import TABLES
from tests.games.emporex.hidden import alter_secrets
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
    assert len(TABLES.armies(bots_turn(sector).state.forces["Lortran"]["Lortran"])) == 2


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
    game = Playtest(RULESET, TABLES.houses[:houses], seed="bots")
    list(game.turns())
    assert (game.refused, game.waiting.reason) == ([], "worlds held")


def in_style(sector, name):
    return bot_orders(sector.view("Lortran"), Dice(b"style"), STYLES[name])


def test_the_nuclear_plan_loads_a_nuke_and_fires_it_on_a_garrison():
    sector = Sector().put("Lortran", "Lortran", "3 Jumpship, 6 Amazonians, 2 Nuclear Arsenal")
    sheet = in_style(
        sector.own("Lortran", "Marx").own("Lortran", "Eden").own("Gurati", "Mox", "4 Miners"), "go nuclear"
    )
    assert "1 Nuclear Arsenal FROM Lortran TO Mox" in sheet and "NUKES FREE AT Mox" in sheet
    assert "NUKES FREE" not in " ".join(sector.run(sheet).run(in_style(sector, "usual")).house.standing.spelt(TABLES))


def test_the_defensive_plan_leaves_a_garrison_where_the_usual_one_does_not():
    def left(style):
        sector = (
            Sector().own("Lortran", "Marx", "1 Jumpship, 2 House Troops").put("Gurati", "Beacon", "1 Pilgrim Troupe")
        )
        return len(TABLES.armies(sector.run(in_style(sector, style)).state.force("Lortran", "Marx")))

    assert left("defend") == 2 > left("usual")


@pytest.mark.parametrize("style", STYLES)
def test_no_style_earns_a_refusal(style):
    game = Playtest(RULESET, TABLES.houses[:3], seed=style)
    for turn in range(6):
        game.play(
            {"Lortran": bot_orders(game.view("Lortran"), Dice(b"style", turn), STYLES[style])}, bots=TABLES.houses[1:3]
        )
    assert game.refused == []


def test_the_judgement_is_a_chance_that_favours_the_stronger_house():
    state = Sector().own("Lortran", "Mox", "2 Jumpship, 5 Amazonians").state
    assert chance_to_win(state, "Lortran") == pytest.approx(1 - chance_to_win(state, "Gurati"))
    assert chance_to_win(state, "Lortran") > 0.8
    assert features(state, "Lortran").keys() == WEIGHTS.keys()


@pytest.mark.slow
def test_the_strong_bot_repeats_itself_whatever_its_rivals_secrets_are():
    game = Playtest(RULESET, TABLES.houses[:2], seed="strong", options={"deal": "fair"})
    list(islice(game.turns(), 3))
    game.levels["Lortran"] = "strong"
    sheet = game.bot_text("Lortran")
    alter_secrets(game.state, "Gurati")
    assert game.bot_text("Lortran") == sheet
    assert "MOVE" in sheet and not game.problems("Lortran", sheet)
