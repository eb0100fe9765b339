from functools import cache

import pytest

from engine.playtest import Playtest
from games.emporex import RULESET
from games.emporex.events import Acted, Battle, CounterRolled, Recruiting
from tests.games.emporex.sector import TWO, Sector, facing, tally

SUPPLIES = {
    "Emperor's Daughters": ("Imperial Centurions", 2, 3),
    "Mercenary Guild": ("Mercenaries", 4, 2),
    "Imperial Navy": ("Jumpship", 3, 6),
    "Spacing Guild": ("Jumpship", 2, 6),
    "Church of Mankind": ("Church Inquisitor", 2, 4),
    "Black Market": ("Nuclear Arsenal", 2, 5),
    "Imperial Secret Police": ("Imperial Death Squads", 2, 4),
    "Colonial Council": ("Colonial Rangers", 1, 7),
    "5th Sector Rebels": ("Rebel Freedom Fighters", 3, 4),
    "Discordian Heretics": ("Discordian Heretics", 4, 1),
    "Rimspace Pirates": ("Rimspace Pirates", 2, 4),
    "Imperial Army": ("Imperial Shock Troops", 3, 6),
    "Stellar Pilgrims": ("Pilgrim Troupe", 3, 3),
}


@cache
def deals():
    return [Playtest(RULESET, TWO, seed=str(seed)).state for seed in range(6)]


def with_ally(*allies):
    return Sector().ally("Lortran", *allies)


@pytest.mark.parametrize("ally", SUPPLIES)
def test_an_ally_gives_its_units_at_the_setup(ally):
    kind, count, _ = SUPPLIES[ally]
    state = next(state for state in deals() if ally in state.allies)
    home = state.forces[state.allies[ally]][state.allies[ally]]
    assert tally(unit for unit in home.units if unit.gift and unit.ally == ally) == {kind: count}


@pytest.mark.parametrize("ally", SUPPLIES)
def test_an_ally_sells_its_units_at_the_capital_only(ally):
    kind, _, price = SUPPLIES[ally]
    sector = with_ally(ally).own("Lortran", "Sanctuary").run(f"BUILD 2 {kind} AT Lortran\nBUILD 1 {kind} AT Sanctuary")
    assert (sector.at("Lortran", "Lortran"), sector.snags) == ({kind: 2}, ["not sold"])
    assert sector.house.treasury == 25 + (ally == "Black Market") - 2 * price


def test_colonial_council_also_sells_colonial_centurions():
    assert with_ally("Colonial Council").run("BUILD 1 Colonial Centurions AT Lortran").house.treasury == 16


@pytest.mark.parametrize("ally", ["Emperor's Daughters", "Church of Mankind", "Colonial Council"])
def test_an_ally_tries_diplomacy(ally):
    assert with_ally(ally).run(f"ALLY {ally} DIPLOMACY Mox", {"action": [1]}).owner("Mox") == "Lortran"


@pytest.mark.parametrize("ally", ["Black Market", "Surgeons of Silex"])
def test_an_ally_pays_a_solat_each_turn(ally):
    assert with_ally(ally).run().house.treasury == 26


def test_sisteria_adds_one_to_psychic_rolls_and_so_reaches_the_dimensional_rift():
    (volley,) = facing("2 Solar Templars").ally("Lortran", "Sisteria").run(dice={"battle": [3, 6]}).volleys()
    assert (volley.psychic, volley.extra_dice) == ((4, 7), 5)


def test_sisteria_does_not_help_negation():
    sector = facing("1 Solar Templars", "1 Psychic Veterans").ally("Gurati", "Sisteria").run(dice={"battle": [6, 3]})
    assert sector.volleys()[0].extra_dice == 3


def test_spacing_guild_pays_for_every_ten_jumpships_in_the_game():
    sector = with_ally("Spacing Guild").put("Lortran", "Lortran", "9 Jumpship")
    assert sector.put("Gurati", "Gurati", "20 Jumpship, 9 Miners").run().house.treasury == 27


def test_arms_dealers_pay_for_every_ten_units_neutrals_included():
    sector = with_ally("Arms Dealers").put("Neutral", "Kadesh", "9 House Troops, 9 Damper Field")
    assert sector.put("Gurati", "Gurati", "9 Jumpship, 3 Nuclear Arsenal, Vask").run().house.treasury == 27


def test_mercantile_consortium_doubles_the_income_action_within_the_cap():
    sector = with_ally("Mercantile Consortium").put("Lortran", "Lortran", "Mara, Corvin")
    assert [sector.run().income("Lortran") for _ in range(3)] == [9, 13, 14]


@pytest.mark.parametrize(("sheet", "first"), [("", "Lortran"), ("ALLY Bureaucracy REST", "Gurati")])
def test_imperial_bureaucracy_plans_an_earlier_place_unless_told_otherwise(sheet, first):
    assert with_ally("Imperial Bureaucracy").run(sheet).run(Gurati="").state.queue[0] == first


def test_imperial_secret_police_assassinate():
    sector = with_ally("Imperial Secret Police").put("Gurati", "Gurati", "Vask")
    assert sector.run("ALLY Secret Police ASSASSINATE Gurati", {"action": [1]}).state.nobles("Gurati") == []


def test_5th_sector_rebels_sabotage():
    sector = with_ally("5th Sector Rebels").put("Gurati", "Gurati", "2 Miners")
    assert sector.run("ALLY Rebels SABOTAGE Gurati", {"action": [1]}).at("Gurati", "Gurati") == {"Miners": 1}


def test_surgeons_of_silex_and_imperial_aristocracy_each_add_a_recruit_die():
    assert len(with_ally("Surgeons of Silex").run().one(Recruiting).rolls) == 2
    assert len(with_ally("Surgeons of Silex", "Imperial Aristocracy").run().one(Recruiting).rolls) == 3


def test_imperial_aristocracy_takes_any_noble_action_in_place_of_its_die():
    sector = with_ally("Imperial Aristocracy").own("Lortran", "Mox").run("ALLY Aristocracy INCOME AT Mox")
    assert (sector.income("Mox"), len(sector.one(Recruiting).rolls)) == (5, 1)
    assert sector.run("ALLY Aristocracy GOVERN").house.governed == {"Lortran": 1}


def test_brotherhood_of_machines_adds_a_die_once_for_the_price_again_and_no_slot():
    sector = facing("1 Amazonians", defending=True).ally("Lortran", "Brotherhood of Machines")
    sector.run("UPGRADE 1 Amazonians AT Mox\nUPGRADE 1 Amazonians AT Mox\nBUILD 1 Miners AT Mox")
    assert (len(sector.volleys()[0].rolls), sector.snags, sector.house.treasury) == (5, ["too few"], 29 - 5 - 3)


def test_brotherhood_of_machines_serves_only_its_patron():
    sector = Sector().ally("Gurati", "Brotherhood of Machines").put("Lortran", "Lortran", "1 Miners")
    assert sector.run("UPGRADE 1 Miners AT Lortran").snags == ["no brotherhood"]


def test_brotherhood_of_machines_does_not_upgrade_a_technomessiah_for_nothing():
    sector = Sector().ally("Lortran", "Brotherhood of Machines").put("Lortran", "Lortran", "1 Technomessiah")
    assert "no price" in sector.problems("Lortran", "UPGRADE 1 Technomessiah AT Lortran")[0]
    assert "Technomessiah AT" not in sector.bot_text("Lortran")


def test_imperial_war_academy_adds_a_die_to_its_patrons_imperials():
    sector = facing("2 Imperial Conscripts, 1 Miners", "2 Imperial Conscripts").ally("Lortran", "Imperial War Academy")
    assert [len(volley.rolls) for volley in sector.run().one(Battle).rounds[0]] == [5, 2]


def test_stellar_pilgrims_add_a_die_to_the_event_counter():
    sector = with_ally("Stellar Pilgrims").run(dice={"counter": [2, 3, 4]})
    assert [(it.rolls, it.total) for it in sector.all(CounterRolled)] == [((2, 3), 5), ((4,), 9)]


@pytest.mark.parametrize(("second", "result"), [(1, "success"), (2, "failure")])
def test_poisonmasters_of_etham_reroll_a_failed_assassination_once(second, result):
    sector = with_ally("Poisonmasters of Etham").put("Lortran", "Lortran", "Mara").put("Gurati", "Eden", "Vask")
    acted = sector.run("Mara ASSASSINATE Gurati", {"action": [4, second, 1]}).one(Acted)
    assert (acted.rolls, acted.result) == ((4, second), result)


def test_ally_armies_of_one_type_go_home_rather_than_fight_each_other():
    sector = facing("2 gift Mercenaries, 1 Mercenaries", "1 bought Mercenaries, 1 Miners")
    sector.run(dice={"battle": [1, 6, 6]})
    assert [sector.at(house, house) for house in TWO] == [{"Mercenaries": 2}, {"Mercenaries": 1}]
    assert sector.at("Lortran", "Mox") == {"Mercenaries": 1}


def test_world_bought_mercenaries_fight_the_guilds():
    assert facing("1 gift Mercenaries", "1 Mercenaries").run().one(Battle).preludes == ()
