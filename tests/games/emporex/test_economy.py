"""Initiative, production, upkeep and recruiting."""

import pytest

from engine.dice import ScriptedDice
from engine.playtest import Playtest
from games.emporex import RULESET
from games.emporex.economy import upkeep_for
from games.emporex.events import Accounts, Initiative
from games.emporex.tables import TABLES
from tests.games.emporex.sector import THREE, Sector, facing, tally


def test_the_first_poster_goes_first_and_silent_houses_keep_their_order():
    sector = Sector(TABLES.houses).run(Nitrix="", Gurati="")
    assert sector.one(Initiative).queue == ("Nitrix", "Gurati", "Lortran", "Kadesh")
    assert sector.run(Kadesh="").state.queue == ["Kadesh", "Nitrix", "Gurati", "Lortran"]


def test_bots_follow_the_players_by_lot():
    sector = Sector(TABLES.houses)
    sector.play({"Nitrix": ""}, ScriptedDice({"initiative": [2]}, then=6), bots=["Gurati", "Kadesh"])
    assert sector.state.queue == ["Nitrix", "Kadesh", "Gurati", "Lortran"]


def test_initiative_can_rotate():
    sector = Sector(THREE, initiative="rotate")
    assert [sector.run(Kadesh="").state.queue[0] for _ in range(4)] == ["Lortran", "Gurati", "Kadesh", "Lortran"]


def test_every_world_pays_its_income():
    assert Sector().own("Lortran", "Mox").own("Lortran", "Eden").run().house.treasury == 20 + 5 + 4 + 2


def test_a_negative_income_is_paid_but_the_treasury_stops_at_zero():
    sector = Sector().own("Lortran", "Mox").set_income("Mox", -20)
    assert sector.run().house.treasury == 5
    accounts = sector.run().one(Accounts)
    assert (accounts.closing, [entry.amount for entry in accounts.entries]) == (0, [-15, 10])


def test_upkeep_is_one_solat_per_full_ten_units():
    assert [upkeep_for(units, TABLES) for units in (9, 10, 19, 20)] == [0, 1, 1, 2]
    sector = Sector().put("Lortran", "Lortran", "7 House Troops, 1 Jumpship, 1 Nuclear Arsenal, 5 Damper Field, Mara")
    assert sector.run("Mara REST\nBUILD 1 House Troops AT Lortran").house.treasury == 23
    assert sector.run().house.treasury == 27


@pytest.mark.parametrize(
    ("sheet", "gone"), [("", "Clone Soldiers"), ("CUTS Jumpship, Clone Soldiers", "Jumpship")], ids=["cheapest", "list"]
)
def test_units_are_cut_until_upkeep_can_be_paid(sheet, gone):
    sector = Sector().set_income("Lortran", -20).put("Lortran", "Lortran", "8 Amazonians, 1 Clone Soldiers, 1 Jumpship")
    left = sector.run(sheet).at("Lortran", "Lortran")
    assert gone not in left and sum(left.values()) == 9


def test_like_units_are_cut_in_the_alphabetical_order_of_their_systems():
    sector = Sector().set_income("Lortran", -40).own("Lortran", "Marx", "5 Amazonians")
    assert sector.own("Lortran", "Eden", "5 Amazonians").run().at("Lortran", "Eden") == {"Amazonians": 4}


def test_disbanding_comes_before_upkeep():
    sector = Sector().put("Lortran", "Lortran", "10 House Troops").run("DISBAND 1 House Troops AT Lortran")
    assert (sector.house.treasury, sector.at("Lortran", "Lortran")) == (25, {"House Troops": 9})
    assert sector.run("DISBAND 10 House Troops AT Lortran").snags == ["too few"]


def test_a_roll_of_one_recruits_a_noble_who_acts_from_next_turn():
    sector = Sector().run(dice={"recruit Lortran": [1], "name": [1]})
    assert (sector.at("Lortran", "Lortran"), sector.income("Lortran")) == ({"Aldric": 1}, 5)
    assert sector.run(dice={"recruit Lortran": [2]}).income("Lortran") == 6
    assert sector.state.nobles("Lortran") == ["Aldric"]


def test_nobles_never_run_out_of_names():
    sector = Sector()
    for _ in range(12):
        sector.run(dice={"recruit Lortran": [1]})
    nobles = sector.state.nobles("Lortran")
    assert (len(set(nobles)), nobles[-1][-1]) == (12, "2")
    assert sector.run(f"{nobles[-1]} GOVERN").house.governed == {"Lortran": 1}


def test_a_homeworld_builds_two_units_and_another_world_one():
    sheet = "BUILD 1 House Troops AT Lortran\n" * 3 + "BUILD 1 Miners AT Mox\n" * 2
    sector = Sector().own("Lortran", "Mox").run(sheet)
    assert (sector.at("Lortran", "Lortran"), sector.at("Lortran", "Mox")) == ({"House Troops": 2}, {"Miners": 1})
    assert sector.snags == ["no slots", "no slots"]


def test_a_purchase_that_cannot_be_paid_is_skipped_and_a_later_one_made():
    sector = Sector().set_income("Lortran", -17).run("BUILD 1 Psychic Veterans AT Lortran\nBUILD 1 Damper AT Lortran")
    assert (sector.snags, sector.at("Lortran", "Lortran")) == (["no money"], {"Damper Field": 1})
    assert sector.house.treasury == 1


def test_a_world_builds_only_its_own_units_and_only_for_its_owner():
    assert Sector().run("BUILD 1 Miners AT Lortran\nBUILD 1 Miners AT Mox").snags == ["not sold", "not your world"]


def test_a_house_with_no_jumpship_may_buy_one_at_its_capital():
    sector = Sector().run("BUILD 2 Jumpships AT Lortran\nBUILD 1 Jumpship AT Lortran\nBUILD 1 Jumpship AT Lortran")
    assert sector.snags == ["one ship only", "not sold"]
    assert (sector.at("Lortran", "Lortran"), sector.house.treasury) == ({"Jumpship": 1}, 19)


def test_a_captured_homeworld_gives_its_income_slots_and_units():
    sector = Sector().own("Lortran", "Gurati").own("Gurati", "Mox").run("BUILD 2 Cyborg Commandos AT Gurati")
    assert (sector.at("Lortran", "Gurati"), sector.house.treasury) == ({"Cyborg Commandos": 2}, 22)


@pytest.mark.parametrize(("sheet", "capital"), [("", "Mox"), ("CAPITAL Eden", "Eden")])
def test_a_house_without_its_homeworld_has_another_capital(sheet, capital):
    sector = Sector().own("Gurati", "Lortran").own("Lortran", "Eden").own("Lortran", "Mox")
    sector.ally("Lortran", "Imperial Army")
    sector.run(f"{sheet}\nBUILD 1 Shock Troops AT {capital}", {"recruit Lortran": [1], "name": [1]})
    assert sector.at("Lortran", capital) == {"Imperial Shock Troops": 1, "Aldric": 1}


def test_start_chooses_the_two_free_armies_which_can_move_at_once():
    game = Playtest(RULESET)
    to = next(iter(game.state.map.chart.reach("Gurati", 3)))
    game.play({"Gurati": f"MOVE 2 Berserkers FROM Gurati TO {to}\nSTART Berserkers, Berserkers"})
    assert tally(TABLES.armies(game.state.forces["Gurati"][to])) == {"Anthrosynthetic Berserkers": 2}
    assert "Cyborg Commandos" not in tally(game.state.units("Gurati"))


def test_mercenaries_pay_is_kept_only_if_they_fight():
    sector = facing("2 Mercenaries", "1 Clone Soldiers").put("Lortran", "Lortran", "3 Mercenaries").run()
    assert [(entry.item, entry.amount) for entry in sector.one(Accounts).entries[1:]] == [
        ("wages", -5),
        ("wages refunded", 3),
    ]


def test_mercenaries_bought_this_turn_need_no_pay():
    sector = Sector().own("Lortran", "Bazarium").put("Gurati", "Bazarium", "1 Clone Soldiers")
    sector.run("MERCENARIES UNPAID\nBUILD 1 Mercenaries AT Bazarium")
    assert (len(sector.volleys()[0].rolls), sector.house.treasury) == (2, 26)


@pytest.mark.parametrize(("rolls", "left"), [([1, 6], {"House Troops": 1, "Mercenaries": 2}), ([6, 1], {})])
def test_unpaid_mercenaries_sit_out_and_are_lost_with_their_side(rolls, left):
    sector = facing("2 Mercenaries, 1 House Troops", "1 Clone Soldiers").run("MERCENARIES UNPAID", {"battle": rolls})
    assert (sector.at("Lortran", "Mox"), sector.house.treasury) == (left, 25)


def test_mercenaries_go_unpaid_when_the_money_runs_out():
    sector = facing("3 Mercenaries").set_income("Lortran", -19).run()
    assert (len(sector.volleys()[0].rolls), sector.house.treasury) == (2, 0)
