from collections import Counter
from itertools import product

import pytest

from games.emporex.events import NukeFired
from games.emporex.tables import TABLES
from tests.games.emporex.sector import THREE, Sector

MISS, HIT, TWO_HITS = [6] * 5, [1, 6, 6, 6, 6], [1, 1, 6, 6, 6]
INVADE = "MOVE ALL FROM Marx TO Mox"


def invasion(ours="1 Nuclear Arsenal", theirs="1 Jumpship, 2 Miners"):
    return Sector().own("Lortran", "Mox", ours).own("Gurati", "Marx", theirs)


def raid(theirs, ours="1 Jumpship, 1 Nuclear Arsenal"):
    return Sector().put("Lortran", "Lortran", ours).own("Gurati", "Mox", theirs)


def test_nukes_are_safe_unless_told_otherwise():
    assert invasion().run(Gurati=INVADE).all(NukeFired) == []


def test_ship_fires_five_dice_and_one_hit_kills_a_ship_with_all_aboard():
    sector = invasion(theirs="1 Jumpship, 2 Miners, Vask")
    sector.run("NUKES SHIP", {"nukes": HIT}, Gurati=f"{INVADE}\nMOVE Vask FROM Marx TO Mox")
    assert (sector.state.units("Gurati"), sector.state.nobles("Gurati"), sector.at("Lortran", "Mox")) == ([], [], {})
    assert (sector.owner("Mox"), sector.income("Mox")) == ("Lortran", 4)


def test_a_nuke_takes_the_fullest_ship_and_wastes_extra_hits():
    sector = invasion(theirs="2 Jumpship, 4 Miners").run("NUKES SHIP", {"nukes": [1] * 5}, Gurati=INVADE)
    assert sector.at("Gurati", "Mox") == {"Jumpship": 1, "Miners": 1}


def test_several_nukes_spread_over_the_ships():
    sector = invasion("2 Nuclear Arsenal", "2 Jumpship, 4 Miners")
    assert sector.run("NUKES SHIP", {"nukes": MISS + HIT}, Gurati=INVADE).at("Gurati", "Mox")["Miners"] == 3


def test_arriving_self_transport_counts_as_a_ship():
    sector = invasion(theirs="1 Colonial Rangers").run("NUKES SHIP", {"nukes": HIT}, Gurati=INVADE)
    assert sector.state.units("Gurati") == []


def test_a_nuke_with_no_target_is_not_spent_and_the_order_stands():
    sector = invasion().run("NUKES FREE")
    assert sector.at("Lortran", "Mox") == {"Nuclear Arsenal": 1}
    assert sector.run(Gurati=INVADE).one(NukeFired).target == "ship"


def test_ship_does_not_fire_on_landed_armies():
    assert raid("1 Miners").run("NUKES SHIP\nMOVE ALL FROM Lortran TO Mox").all(NukeFired) == []


def test_free_prefers_landed_armies_of_their_owners_choice_and_ruins_the_world():
    sector = raid("1 Miners, 2 Amazonians, 1 Jumpship")
    sector.run("NUKES FREE AT Mox\nMOVE ALL FROM Lortran TO Mox", {"nukes": [*TWO_HITS, 6]}, Gurati="LOSSES Amazonians")
    assert (sector.at("Gurati", "Mox"), sector.income("Mox")) == ({"Miners": 1, "Jumpship": 1}, -2)


def test_income_falls_even_on_a_miss():
    assert raid("1 Miners").run("NUKES FREE\nMOVE ALL FROM Lortran TO Mox", {"nukes": [*MISS, 3]}).income("Mox") == 1


def test_damper_fields_take_the_hits_first_but_do_not_save_the_income():
    sector = raid("2 Miners, 1 Damper Field").run("NUKES FREE\nMOVE ALL FROM Lortran TO Mox", {"nukes": [*TWO_HITS, 1]})
    assert (sector.at("Gurati", "Mox"), sector.income("Mox")) == ({"Miners": 1}, 3)


@pytest.mark.parametrize(("dampers", "kills"), [(0, 0.59812), (1, 0.19624)])
def test_the_chance_that_a_nuke_kills_a_ship(dampers, kills):
    ways = Counter(rolls.count(1) for rolls in product(range(1, 7), repeat=5))
    assert [ways[hits] for hits in range(6)] == [3125, 3125, 1250, 250, 25, 1]
    fatal = 0
    for hits, count in ways.items():
        sector = raid(f"1 Jumpship, {dampers} Damper Field")
        sector.run("NUKES SHIP\nMOVE ALL FROM Lortran TO Mox", {"nukes": [1] * hits})
        assert len(sector.one(NukeFired).rolls) == 5
        fatal += count * ("Jumpship" not in sector.at("Gurati", "Mox"))
    assert fatal / 6**5 == pytest.approx(kills, abs=1e-5)


def test_all_nukes_are_launched_before_any_strikes():
    sector = invasion("1 Nuclear Arsenal, 1 Jumpship", "1 Jumpship, 1 Nuclear Arsenal")
    sector.run("NUKES SHIP", {"nukes": HIT + HIT}, Gurati=f"NUKES SHIP\n{INVADE}")
    assert sector.state.units("Lortran") == sector.state.units("Gurati") == []


def test_a_line_for_a_place_and_number_comes_before_the_general_one():
    sector = raid("1 Miners, 1 Jumpship", "1 Jumpship, 3 Nuclear Arsenal")
    sector.run("NUKES SHIP\nNUKES 1 FREE AT Mox\nNUKES 1 SAFE AT Mox\nMOVE ALL FROM Lortran TO Mox")
    assert [shot.target for shot in sector.all(NukeFired)] == ["armies", "ship"]


def test_a_later_line_for_all_nukes_replaces_every_older_one():
    sector = Sector().run("NUKES FREE AT Mox\nNUKES 1 SHIP AT Eden").run("NUKES SHIP AT Mox")
    assert sector.house.standing.spelt(TABLES) == ["NUKES 1 SHIP AT Eden", "NUKES SHIP AT Mox"]
    assert sector.run("NUKES SAFE").house.standing.spelt(TABLES) == ["NUKES SAFE"]


def test_against_holds_fire_on_everyone_else():
    sector = Sector(THREE).own("Lortran", "Mox", "2 Nuclear Arsenal").put("Gurati", "Mox", "1 Jumpship")
    assert sector.run("NUKES FREE AGAINST Kadesh").all(NukeFired) == []
    assert len(sector.run("NUKES 1 FREE AGAINST Gurati").all(NukeFired)) == 1


def test_an_ungarrisoned_world_is_bombed_only_by_explicit_order():
    sector = raid("", "1 Jumpship, 3 Nuclear Arsenal").run("NUKES FREE\nMOVE ALL FROM Lortran TO Mox")
    assert sector.income("Mox") == 4
    sector.run("BOMBARD Mox WITH 2", {"nukes": [2, 5]})
    assert (sector.income("Mox"), sector.at("Lortran", "Mox")["Nuclear Arsenal"]) == (-3, 1)


def test_a_bombardment_needs_nukes_and_a_rivals_world_with_no_army():
    sector = raid("1 Miners").run("MOVE ALL FROM Lortran TO Mox\nBOMBARD Mox WITH 2\nBOMBARD Mox\nBOMBARD Punah")
    assert sector.snags == ["too few", "garrisoned", "no enemy world"]


@pytest.mark.parametrize(("dice", "dampers", "income"), [(MISS, 2, 4), (HIT, 1, 4), ([*TWO_HITS, 3], 0, 1)])
def test_a_bombardment_must_destroy_the_dampers_first(dice, dampers, income):
    sector = raid("2 Damper Field").run("MOVE ALL FROM Lortran TO Mox\nBOMBARD Mox", {"nukes": dice})
    assert (sector.at("Gurati", "Mox").get("Damper Field", 0), sector.income("Mox")) == (dampers, income)


@pytest.mark.parametrize(
    ("loads", "lost"),
    [
        (["1 Jumpship, 1 Miners"] * 3, 1),
        (["1 Jumpship, 2 Miners", "1 Jumpship, 1 Miners"], 2),
        (["1 Jumpship, 1 Miners", "1 Jumpship", "1 Miners"], 1),
        (["1 Jumpship, 1 Miners", "2 Miners"], 3),
        (["1 Miners"] * 3, 3),
    ],
)
def test_ships_on_separate_lines_keep_the_loading_that_was_ordered(loads, lost):
    sheet = "\n".join(f"MOVE {load} FROM Marx TO Mox" for load in loads)
    sector = invasion(theirs="3 Jumpship, 3 Miners").run("NUKES SHIP", {"nukes": HIT}, Gurati=sheet)
    assert [unit.kind for unit in sector.one(NukeFired).destroyed] == ["Jumpship"] + ["Miners"] * lost
