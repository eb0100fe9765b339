import pytest

from engine.ruleset import GameOver
from games.emporex.tables import TABLES
from tests.games.emporex.sector import THREE, TWO, Sector

OTHERS = [world for world in TABLES.worlds if world not in TABLES.houses]


def empire(worlds, houses=THREE, **options):
    sector = Sector(houses, **options)
    for world in OTHERS[: worlds - 1]:
        sector.own("Lortran", world)
    return sector


def test_it_takes_an_army_to_win_a_world_and_none_to_keep_it():
    sector = Sector().put("Lortran", "Mox", "1 Pilgrim Troupe").run().run("MOVE ALL FROM Mox TO Beacon")
    assert (sector.owner("Mox"), sector.at("Lortran", "Mox")) == ("Lortran", {})


def test_an_abandoned_worlds_troops_turn_neutral_and_the_rest_flee():
    sector = Sector().own("Lortran", "Mox", "2 Miners, 1 Damper Field, 1 Jumpship, Mara").run("ABANDON Mox")
    assert (sector.owner("Mox"), sector.at("Neutral", "Mox")) == (None, {"Miners": 2, "Damper Field": 1})
    assert sector.run().at("Lortran", "Lortran") == {"Jumpship": 1, "Mara": 1}


def test_an_abandoned_worlds_troops_may_disband():
    sector = Sector().own("Lortran", "Mox", "2 Miners, 1 Jumpship").run("ABANDON Mox DISBAND\nABANDON Eden")
    assert (sector.owner("Mox"), sector.at("Neutral", "Mox"), sector.at("Lortran", "Mox")) == (
        None,
        {},
        {"Jumpship": 1},
    )
    assert sector.snags == ["not your world"]


def test_abandoning_a_world_that_has_just_been_lost_is_no_fault():
    sector = Sector().own("Lortran", "Mox").put("Gurati", "Gurati", "Vask")
    sector.run("ABANDON Mox", {"action": [1]}, Gurati="Vask DIPLOMACY Mox")
    assert (sector.owner("Mox"), sector.snags, sector.refused) == ("Gurati", ["not your world"], [])


def test_a_house_with_no_world_and_no_army_is_out_and_its_allies_are_unaligned():
    sector = Sector(THREE).ally("Gurati", "Sisteria").put("Gurati", "Beacon", "1 Jumpship, Vask")
    sector.put("Lortran", "Gurati", "1 Miners").run()
    assert (sector.waiting.out, sector.state.allies, sector.at("Gurati", "Beacon")) == (
        ("Gurati",),
        {"Sisteria": None},
        {},
    )


def test_one_army_keeps_a_house_in_the_game():
    assert Sector().own("Lortran", "Gurati").put("Gurati", "Beacon", "1 Pilgrim Troupe").run().waiting.seats == TWO


def test_the_last_house_wins():
    assert Sector().put("Lortran", "Gurati", "1 Miners").run().waiting == GameOver(("Lortran",), "last House standing")


@pytest.mark.parametrize(("houses", "worlds"), [(TWO, 18), (THREE, 14), (TABLES.houses, 14)])
def test_enough_worlds_held_for_two_turns_win(houses, worlds):
    assert empire(worlds, houses).run().state.over is None
    assert empire(worlds, houses).run().run().waiting == GameOver(("Lortran",), "worlds held")
    assert empire(worlds - 1, houses).run().run().state.over is None


def test_the_two_turns_must_be_running():
    sector = empire(14).run().own("Gurati", "Quayat").run().own("Lortran", "Quayat").run()
    assert sector.state.over is None


def test_both_victory_numbers_are_options():
    assert empire(3, worlds_to_win=3, turns_to_hold=1).run().waiting.winners == ("Lortran",)


def test_the_turn_limit_goes_to_most_worlds_then_income_then_is_shared():
    assert empire(2, turn_limit=1).set_income("Gurati", 14).run().waiting == GameOver(("Lortran",), "turn limit")
    assert empire(1, turn_limit=1).set_income("Gurati", 14).run().waiting.winners == ("Gurati",)
    assert empire(1, turn_limit=1).set_income("Gurati", 1).run().waiting.winners == ("Lortran", "Kadesh")
