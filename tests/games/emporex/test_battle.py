import pytest

from engine.dice import ScriptedDice
from games.emporex.events import Battle
from tests.games.emporex.sector import THREE, Sector, facing, tally

WIN = {"battle": [1, 6]}  # for one die against one
LOSE = {"battle": [6, 1]}


def killed(sector):
    return [unit.kind for volley in sector.volleys("Gurati") for unit in volley.killed]


def test_rounds_go_on_until_one_side_is_gone_and_only_ones_hit():
    sector = facing("1 Miners", "1 Miners").run(dice={"battle": [2, 3, 4, 5, 1, 6]})
    assert (len(sector.one(Battle).rounds), sector.owner("Mox")) == (3, "Lortran")


def test_first_strike_comes_every_round_and_its_victims_do_not_fire():
    sector = facing("1 Cyborg Commandos", "2 Miners").run(dice={"battle": [1, 6, 6, 1, 6]})
    rounds = [[(it.owner, len(it.rolls)) for it in volleys] for volleys in sector.one(Battle).rounds]
    assert rounds == [[("Lortran", 2), ("Gurati", 1)], [("Lortran", 2)]]


def test_first_strikes_are_simultaneous():
    assert facing("1 Cyborg Commandos", "1 Subterranean Mutants").run().one(Battle).result == "all fell"


@pytest.mark.parametrize(("roll", "extra"), [(1, 0), (2, 0), (3, 0), (4, 1), (5, 2), (6, 3)])
def test_the_psychic_table(roll, extra):
    assert len(facing("1 Psychic Natives").run(dice={"battle": [roll]}).volleys()[0].rolls) == 1 + extra


def test_a_noble_gives_one_army_a_die_first_strike_and_a_psychic_roll():
    first, second = facing("1 Miners, 1 Amazonians, Mara").run(dice={"battle": [5]}).volleys()
    assert (first.first_strike, first.psychic, len(first.rolls), len(second.rolls)) == (True, (5,), 6, 1)


def test_a_noble_leads_an_army_that_lacks_first_strike_unless_told_otherwise():
    assert len(facing("1 Miners, 1 Cyborg Commandos, Mara").run().volleys()) == 1
    assert len(facing("1 Miners, 1 Cyborg Commandos, Mara").run("LEAD Mara Cyborgs").volleys()) == 2


def test_one_army_takes_only_one_noble():
    assert len(facing("1 Miners, Mara, Corvin").run().volleys()[0].rolls) == 2


def test_a_noble_moves_to_another_army_and_dies_with_the_last():
    sector = facing("1 Miners, 1 Amazonians, 1 Jumpship, Mara", "1 Miners")
    sector.run("LOSSES Amazonians", {"battle": [1, 6, 6, 6, 6, 6, 1, 1, 6, 6, 1]})
    assert [(it.first_strike, len(it.rolls)) for it in sector.volleys(round=2)] == [(True, 2)]
    assert sector.state.nobles("Lortran") == []


def test_the_fewest_dice_die_first_then_the_cheapest_and_the_technomessiah_last():
    ours = "1 Technomessiah, 1 Amazonians, 1 Miners, 1 Clone Soldiers, 1 Ice Barbarians"
    sector = facing(ours).run(dice={"battle": [1] * 9 + [6] * 7})
    assert killed(sector) == ["Clone Soldiers", "Miners", "Ice Barbarians", "Amazonians", "Technomessiah"]


def test_commanded_armies_die_last():
    assert killed(facing("1 Miners, 1 Amazonians, Mara").run("LEAD Mara Miners")) == ["Amazonians", "Miners"]


def test_losses_names_who_dies_first():
    sector = facing("1 Miners, 1 Amazonians, 1 Clone Soldiers").run("LOSSES Amazonians, Sea Monsters, Miners")
    assert killed(sector) == ["Amazonians", "Miners", "Clone Soldiers"]


def test_the_owner_defends_even_if_it_has_just_come():
    sector = (
        Sector().own("Lortran", "Mox").put("Lortran", "Lortran", "1 Pilgrim Troupe").put("Gurati", "Mox", "1 Miners")
    )
    assert sector.run("MOVE ALL FROM Lortran TO Mox").one(Battle).defender == "Lortran"


@pytest.mark.parametrize(("theirs", "defender"), [("Beacon", "Gurati"), ("Marx", None)])
def test_with_no_owner_the_first_there_defends_and_newcomers_all_attack(theirs, defender):
    sector = Sector().put("Lortran", "Lortran", "1 Pilgrim Troupe").put("Gurati", theirs, "1 Pilgrim Troupe")
    sector.run("MOVE ALL FROM Lortran TO Beacon", Gurati="MOVE ALL FROM Marx TO Beacon")
    assert sector.one(Battle).defender == defender


def test_neutral_troops_defend():
    sector = Sector().put("Neutral", "Kadesh", "3 House Troops").put("Lortran", "Kadesh", "1 Miners").run()
    assert (len(sector.volleys("Neutral")[0].rolls), sector.owner("Kadesh")) == (6, None)


@pytest.mark.parametrize(("sheet", "ours"), [("", "Gurati"), ("TARGET Kadesh", "Kadesh")])
def test_in_a_melee_each_side_fires_on_its_list_else_the_defender_else_the_largest(sheet, ours):
    sector = facing("1 Miners", "1 Miners", houses=THREE).put("Kadesh", "Mox", "3 Miners").run(sheet)
    aims = {volley.owner: volley.target for volley in sector.one(Battle).rounds[0]}
    assert aims == {"Lortran": ours, "Gurati": "Kadesh", "Kadesh": "Gurati"}


def test_a_melee_goes_on_until_at_most_one_side_is_left():
    sector = facing("2 Miners", "1 Miners", houses=THREE).put("Kadesh", "Mox", "1 Miners")
    sector.run(dice={"battle": [1, 6, 6, 6, 1, 6, 6]})
    assert (len(sector.one(Battle).rounds), sector.owner("Mox")) == (2, "Lortran")


def test_after_mutual_destruction_the_owner_keeps_the_world_and_the_attackers_ships_flee():
    sector = facing("1 Miners, 1 Jumpship", "1 Miners, 1 Jumpship").run()
    assert (sector.owner("Mox"), sector.at("Gurati", "Mox")) == ("Gurati", {"Jumpship": 1})
    assert (sector.at("Lortran", "Mox"), len(sector.house.flights)) == ({}, 1)


def test_when_no_side_can_roll_the_attackers_go_back():
    sector = Sector().own("Lortran", "Fah", "1 Robot Death Machines, 1 Jumpship, Mara")
    sector.own("Gurati", "Fulgurium", "1 Cyborg Commandos")
    sector.run("MOVE 1 Robot, Mara FROM Fah TO Fulgurium")
    assert (sector.one(Battle).result, sector.owner("Fulgurium")) == ("stalemate", "Gurati")
    assert sector.at("Lortran", "Fah") == {"Robot Death Machines": 1, "Jumpship": 1, "Mara": 1}


def test_a_battle_stops_after_a_thousand_rounds():
    sector = facing("1 Miners", "1 Miners")
    sector.play({}, ScriptedDice(then=6))
    assert (len(sector.one(Battle).rounds), sector.owner("Mox"), len(sector.house.flights)) == (1000, "Gurati", 1)


def test_the_losers_ships_are_absent_for_a_turn_and_land_on_the_nearest_own_world():
    sector = facing("1 Miners, 1 Jumpship, 4 Nuclear Arsenal", "1 Miners").own("Lortran", "Marx").run(dice=LOSE)
    assert sector.state.forces["Lortran"] == {}
    sector.run("MOVE ALL FROM Marx TO Eden")
    assert (sector.at("Lortran", "Marx"), sector.snags) == ({"Jumpship": 1, "Nuclear Arsenal": 3}, ["nothing to move"])


@pytest.mark.parametrize(("sheet", "refuge"), [("", "Lortran"), ("REFUGE Punah", "Punah"), ("REFUGE Fah", "Lortran")])
def test_a_tie_for_the_nearest_world_goes_to_the_refuge_and_then_the_capital(sheet, refuge):
    assert facing("1 Jumpship").own("Lortran", "Punah").run(sheet).house.flights[0].to == refuge


def test_a_flight_turns_aside_if_its_world_falls():
    sector = facing("1 Jumpship").own("Lortran", "Marx").run().put("Gurati", "Marx", "1 Miners").run()
    assert sector.at("Lortran", "Lortran") == {"Jumpship": 1}


def test_a_flight_with_no_world_is_lost():
    sector = facing("1 Jumpship").own("Gurati", "Lortran").put("Lortran", "Beacon", "1 Pilgrim Troupe").run()
    assert tally(sector.state.units("Lortran")) == {"Pilgrim Troupe": 1}


@pytest.mark.parametrize(("ours", "nobles"), [("Mara, 1 Jumpship", ["Mara"]), ("Mara, 1 Nuclear Arsenal", [])])
def test_a_noble_with_no_army_leaves_on_a_ship_or_dies(ours, nobles):
    sector = facing(ours).run()
    assert (sector.state.nobles("Lortran"), sector.at("Lortran", "Mox")) == (nobles, {})


def test_ships_facing_only_ships_coexist_and_take_no_world():
    sector = facing("1 Jumpship", "1 Jumpship").run()
    assert (sector.at("Lortran", "Mox"), sector.owner("Mox")) == ({"Jumpship": 1}, "Gurati")


def test_in_space_converts_that_no_ship_can_hold_are_lost():
    sector = Sector().put("Lortran", "Beacon", "1 Technomessiah, 1 Jumpship")
    sector.put("Gurati", "Beacon", "2 Amazonians, 1 Miners, 1 Jumpship").run(dice={"battle": [6, 6, 6]})
    assert sector.at("Lortran", "Beacon") == {"Technomessiah": 1, "Amazonians": 2, "Jumpship": 1}


def test_dampers_are_captured_with_the_world():
    sector = facing("1 Miners", "1 Miners, 2 Damper Field").run(dice=WIN)
    assert sector.at("Lortran", "Mox") == {"Miners": 1, "Damper Field": 2}
