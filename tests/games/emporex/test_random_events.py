from collections import Counter
from functools import cache
from itertools import product

import pytest

from games.emporex.events import Acted, Battle, Intelligence, NukeFired, RandomEvent, Recruiting
from games.emporex.tables import TABLES
from games.emporex.units import MONSTER
from tests.games.emporex.sector import THREE, Sector, facing


def bring(sector, total, *then):
    """Lortran's roll fills the counter, and 3d6 show this total."""
    rolls = next(rolls for rolls in product(range(1, 7), repeat=3) if sum(rolls) == total)
    sector.state.event_counter = 79
    return sector.run("", {"event": [*rolls, *then]})


def test_the_counter_fires_at_eighty_and_later_houses_still_roll():
    sector = Sector(THREE)
    sector.state.event_counter = 74
    sector.run(dice={"counter": [5, 1, 4], "event": [4, 5, 5]})
    assert (sector.one(RandomEvent).house, sector.state.event_counter) == ("Gurati", 4)
    assert [house.blademasters for house in sector.state.houses.values()] == [0, 1, 0]


def test_the_mean_number_of_rolls_to_fill_the_counter():
    @cache
    def rolls_from(total):
        return (
            0
            if total >= TABLES.numbers.event_threshold
            else 1 + sum(rolls_from(total + die) for die in range(1, 7)) / 6
        )

    assert rolls_from(0) == pytest.approx(23.333, abs=0.001)


def test_each_events_chances_in_216():
    ways = Counter(map(sum, product(range(1, 7), repeat=3)))
    chances = [sum(ways[total] for total in totals) for totals in TABLES.events.values()]
    assert chances == [1, 3, 6, 10, 15, 46, 27, 27, 25, 21, 15, 10, 6, 3, 1]


def test_ancient_berserker_appears_then_hunts_the_nearest_owned_world():
    sector = bring(Sector().own("Gurati", "Frost", "2 Miners").own("Gurati", "Mox"), 3, 1)
    assert sector.at(MONSTER, "Quayat") == {MONSTER: 1}
    (volley,) = sector.run().volleys(MONSTER)
    assert (len(volley.rolls), volley.first_strike, sector.owner("Frost")) == (6, True, None)


@pytest.mark.parametrize(("hits", "alive"), [(2, {MONSTER: 1}), (3, {})])
def test_ancient_berserker_takes_three_hits_and_heals_between_battles(hits, alive):
    sector = Sector().put(MONSTER, "Mox", f"1 {MONSTER}")
    for _ in range(2):
        sector.own("Lortran", "Mox", "1 Amazonians").run(dice={"battle": [6] * 6 + [1] * hits + [6] * (3 - hits)})
    assert sector.at(MONSTER, "Mox") == alive


def test_imperial_veto_frees_every_ally_and_moves_no_unit():
    sector = (
        Sector().ally("Lortran", "Sisteria").ally("Gurati", "Imperial Navy").put("Gurati", "Gurati", "1 gift Jumpship")
    )
    assert set(bring(sector, 4).state.allies.values()) == {None}
    assert sector.at("Gurati", "Gurati") == {"Jumpship": 1}
    sector.put("Lortran", "Lortran", "Mara").run("Mara INTRIGUE Imperial Navy", {"action": [1]})
    assert sector.at("Lortran", "Lortran") == {"Mara": 1, "Jumpship": 1}


def test_armageddon_virus_kills_every_army_and_nothing_else():
    sector = (
        Sector().own("Gurati", "Mox", "2 Miners, 1 Jumpship, 1 Nuclear Arsenal, Vask").put("Neutral", "Fah", "1 Miners")
    )
    assert bring(sector, 5).at("Gurati", "Mox") == {"Jumpship": 1, "Nuclear Arsenal": 1, "Vask": 1}
    assert (sector.at("Neutral", "Fah"), sector.owner("Mox")) == ({}, "Gurati")


def test_planetary_revolt_frees_a_world_and_expels_what_can_move():
    sector = bring(Sector().own("Gurati", "Aquara", "4 Miners, 1 Sea Monsters, 1 Damper Field, Vask"), 6)
    assert (sector.owner("Aquara"), sector.at("Neutral", "Aquara")) == (None, {"Sea Monsters": 1, "Damper Field": 1})
    assert sector.run().at("Gurati", "Gurati") == {"Miners": 4, "Vask": 1}


def test_betrayal_sends_an_ally_and_its_gifts_to_a_rival():
    sector = bring(
        Sector().ally("Lortran", "Imperial Navy").put("Lortran", "Lortran", "2 gift Jumpship, 1 Jumpship"), 7
    )
    assert (sector.state.allies["Imperial Navy"], sector.at("Gurati", "Gurati")) == ("Gurati", {"Jumpship": 2})


@pytest.mark.parametrize("total", [8, 9])
def test_traitor_takes_one_noble(total):
    assert bring(Sector().put("Lortran", "Lortran", "Mara, Corvin"), total, 1).state.nobles("Lortran") == ["Corvin"]


@pytest.mark.parametrize("total", [6, 7, 8])
def test_an_event_with_no_target_does_nothing(total):
    sector = bring(Sector(), total)
    assert (sector.one(RandomEvent).subject, sector.state.worlds_of("Lortran")) == ("", ["Lortran"])


def test_fading_suns_lowers_every_income_for_good_with_no_floor():
    sector = bring(bring(Sector(), 10), 10).run()
    assert [sector.income(world) for world in ("Lortran", "Mox", "Sanctuary")] == [3, 2, -2]


def test_pax_imperia_refuses_attacks_for_two_turns():
    sector = bring(Sector().put("Lortran", "Lortran", "1 Pilgrim Troupe").own("Gurati", "Mox"), 11)
    assert [sector.run("MOVE ALL FROM Lortran TO Mox").snags for _ in range(3)] == [["pax"], ["pax"], []]


def test_pax_imperia_gives_an_empty_world_to_the_first_in_the_queue():
    sector = bring(Sector().put("Lortran", "Lortran", "1 Pilgrim Troupe").put("Gurati", "Marx", "1 Pilgrim Troupe"), 11)
    sector.run(Gurati="MOVE ALL FROM Marx TO Mox", Lortran="MOVE ALL FROM Lortran TO Mox")
    assert (sector.owner("Mox"), sector.snags, sector.refused) == ("Gurati", ["pax forestalled"], [])


def test_pax_imperia_silences_nukes_and_armies_but_not_nobles():
    sector = bring(Sector(), 11).own("Gurati", "Mox", "1 Miners, 1 Jumpship")
    sector.put("Lortran", "Mox", "1 Miners, 1 Nuclear Arsenal, Mara").run(
        "NUKES FREE\nMara DIPLOMACY Eden", {"action": [1]}
    )
    assert (sector.all((Battle, NukeFired)), sector.owner("Mox"), sector.owner("Eden")) == ([], "Gurati", "Lortran")


def test_fah_awakening_stops_psychics_for_three_turns():
    sector, rolls = bring(Sector(), 12), []
    for _ in range(4):
        sector.put("Lortran", "Mox", "1 Psychic Natives").put("Gurati", "Mox", "1 Miners").run()
        rolls.append(len(sector.volleys()[0].psychic))
    assert rolls == [0, 0, 0, 1]


@pytest.mark.parametrize(("roll", "rivals"), [(3, 1), (4, 2), (5, 2), (6, 3)])
def test_infiltration_shows_one_two_or_all_rivals_to_that_house_alone(roll, rivals):
    sector = bring(Sector(TABLES.houses).put("Gurati", "Gurati", "2 Miners, Vask"), 13, roll, 1, 1)
    reports = sector.all(Intelligence)
    assert (len(reports), reports[0].treasury, reports[0].forces[0].nobles) == (rivals, 27, ("Vask",))
    assert {event.to for event in sector.events if isinstance(event, Intelligence)} == {("Lortran",)}


def test_blademaster_cancels_the_next_successful_assassination():
    sector = bring(Sector().put("Lortran", "Lortran", "Mara").put("Gurati", "Gurati", "Vask"), 14)
    results = [
        sector.run(Gurati="Vask ASSASSINATE Lortran", dice={"action": [n]}).one(Acted, "Gurati").result
        for n in (2, 1, 1)
    ]
    assert results == ["failure", "parried", "success"]


def test_progenitor_artifact_rerolls_the_recruit_die_by_default():
    assert bring(Sector(), 15).run(dice={"recruit Lortran": [4, 1]}).one(Recruiting).rolls == (1,)


def test_progenitor_artifacts_stack_and_can_reroll_an_action():
    sector = bring(bring(Sector().put("Lortran", "Lortran", "Mara"), 15), 15)
    assert sector.run("REROLL Mara\nMara DIPLOMACY Mox", {"action": [2, 3, 1]}).owner("Mox") == "Lortran"


def test_progenitor_artifact_rerolls_one_battle_die_a_turn():
    sector = facing("2 Miners", "1 Miners")
    sector.house.artifacts = 1
    sector.run("REROLL BATTLE", {"battle": [2, 3, 4, 6, 5, 1, 6]})
    assert [sector.volleys(round=number)[0].rolls for number in (1, 2)] == [(4, 3), (5, 1)]


def test_psychic_gateways_allow_focus():
    sector = bring(Sector().put("Lortran", "Lortran", "Mara, 1 Miners").own("Lortran", "Fah"), 16)
    assert sector.run("Mara FOCUS 1 Miners TO Fah").at("Lortran", "Fah") == {"Miners": 1}


def test_jumpship_fuel_cores_add_a_hex_of_range():
    sector = bring(Sector().put("Lortran", "Lortran", "1 Jumpship"), 17)
    assert sector.run("MOVE ALL FROM Lortran TO Punah").at("Lortran", "Punah") == {"Jumpship": 1}


def test_technomessiah_arrives_at_the_capital():
    assert bring(Sector(), 18).at("Lortran", "Lortran") == {"Technomessiah": 1}
