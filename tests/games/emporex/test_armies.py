"""Each army's dice and its note."""

import pytest

from games.emporex.events import Battle, Routed
from games.emporex.tables import TABLES
from tests.games.emporex.sector import Sector, facing

# Dice when attacking and when defending; F marks First Strike.
DICE = {
    "House Troops": ("1", "2"),
    "Psychic Veterans": ("2", "2"),
    "Anthrosynthetic Berserkers": ("4", "2"),
    "Cyborg Commandos": ("2F", "2"),
    "Kadesh Fanatics": ("1", "1"),
    "Kadesh Warrior Priests": ("2", "2"),
    "Nitrix Suicide Squads": ("2", "2"),
    "Desert Warriors": ("3", "3"),
    "Ice Barbarians": ("2", "2"),
    "Jungle Fighters": ("1", "1"),
    "Prisoner Soldiers": ("2", "2"),
    "Subterranean Mutants": ("1", "1F"),
    "Solar Templars": ("3", "3"),
    "Amazonians": ("3", "3"),
    "Robot Death Machines": ("4", "4"),
    "Clone Soldiers": ("1", "1"),
    "Colonial Rangers": ("2", "2"),
    "Colonial Centurions": ("2F", "2F"),
    "Imperial Shock Troops": ("4", "3"),
    "Imperial Centurions": ("1", "3"),
    "Imperial Death Squads": ("2F", "1"),
    "Imperial Conscripts": ("1", "1"),
    "Rimspace Pirates": ("1", "1"),
    "Discordian Heretics": ("1", "1"),
    "Transhuman Supersoldiers": ("4", "4"),
    "Mercenaries": ("2", "2"),
    "Rebel Freedom Fighters": ("2F", "2"),
    "Sea Monsters": ("4", "4"),
    "Miners": ("1", "1"),
    "Psychic Natives": ("1", "1"),
    "Lava Projectors": ("3", "3"),
    "Church Inquisitor": ("2", "2"),
    "Sentient Beasts": ("1", "1"),
    "Pilgrim Troupe": ("1", "1"),
    "Technomessiah": ("", ""),
}
PSYCHICS = ("Kadesh Warrior Priests", "Solar Templars", "Psychic Natives")
DEFENDERS = ("Sea Monsters", "Psychic Natives", "Lava Projectors", "Sentient Beasts")
SELF_TRANSPORT = ("Colonial Rangers", "Colonial Centurions", "Rimspace Pirates", "Pilgrim Troupe")


def dice(sector):
    return "".join(f"{len(volley.rolls)}{'F' * volley.first_strike}" for volley in sector.run().volleys())


@pytest.mark.parametrize("kind", sorted(TABLES.army_kinds))
def test_dice_and_first_strike_when_attacking_and_defending(kind):
    assert (dice(facing(f"1 {kind}")), dice(facing(f"1 {kind}", defending=True))) == DICE[kind]


@pytest.mark.parametrize("kind", sorted(TABLES.army_kinds))
def test_only_psychics_roll_on_the_psychic_table(kind):
    volleys = facing(f"1 {kind}").run().volleys()
    assert sum(len(volley.psychic) for volley in volleys) == (kind in PSYCHICS)


@pytest.mark.parametrize("kind", sorted(TABLES.army_kinds))
def test_only_self_transport_moves_with_no_ship_and_defenders_never_move(kind):
    snags = Sector().put("Lortran", "Lortran", f"1 {kind}").run(f"MOVE 1 {kind} FROM Lortran TO Mox").snags
    assert snags == ([] if kind in SELF_TRANSPORT else ["fixed"] if kind in DEFENDERS else ["no room"])


@pytest.mark.parametrize(
    ("kind", "world", "plain", "at_home"),
    [
        ("Desert Warriors", "Quayat", "3", "4F"),
        ("Ice Barbarians", "Frost", "2", "3F"),
        ("Jungle Fighters", "Bolavor", "1", "2F"),
    ],
)
def test_natives_gain_a_die_and_first_strike_defending_their_world(kind, world, plain, at_home):
    assert dice(facing(f"1 {kind}", at=world, defending=True)) == at_home
    assert dice(facing(f"1 {kind}", at=world)) == plain


@pytest.mark.parametrize("negator", ["Psychic Veterans", "Church Inquisitor"])
@pytest.mark.parametrize(("roll", "extra"), [(3, 4), (4, 1)])
def test_negation_cancels_the_largest_psychic_result_on_four_or_more(negator, roll, extra):
    (volley,) = facing("2 Solar Templars", f"1 {negator}").run(dice={"battle": [4, 6, roll]}).volleys()
    assert (volley.negation, len(volley.rolls)) == ((roll,), 6 + extra)


def test_a_negator_tries_only_once_a_round():
    sector = facing("1 Amazonians, 1 Psychic Natives, Mara", "1 Psychic Veterans")
    first, second = sector.run(dice={"battle": [6, 4, 6, 6, 6, 6, 6]}).volleys()
    assert (first.negation, first.extra_dice, second.negation, second.extra_dice) == ((4,), 0, (), 3)


def test_nitrix_suicide_squads_fire_once_more_after_death():
    sector = facing("1 Nitrix Suicide Squads", "1 Clone Soldiers").run(dice={"battle": [6, 6, 1, 6, 1]})
    assert (sector.volleys(round=2)[0].rolls, sector.one(Battle).result) == ((6, 1), "all fell")


def test_nitrix_suicide_squads_fire_only_once_more():
    battle = facing("1 Nitrix Suicide Squads", "1 Clone Soldiers").run(dice={"battle": [6, 6, 1, 6, 6]}).one(Battle)
    assert (len(battle.rounds), battle.winner) == (2, "Gurati")


def test_prisoner_soldiers_escape_on_five_or_more():
    sector = facing("3 Prisoner Soldiers", "1 Clone Soldiers").run(dice={"battle": [4, 5, 6, 1, 1, 6]})
    assert sector.at("Lortran", "Mox") == {"Prisoner Soldiers": 1}


def test_transhuman_supersoldiers_change_sides_for_good_on_five_or_more():
    sector = facing("2 Transhuman Supersoldiers", "1 Clone Soldiers").run(dice={"battle": [4, 5, 6, 6, 6, 6]})
    assert sector.at("Gurati", "Mox") == {"Clone Soldiers": 1, "Transhuman Supersoldiers": 1}


def test_technomessiah_converts_each_enemy_army_on_four_or_more():
    sector = facing("1 Technomessiah", "1 Miners, 1 Amazonians, 1 Clone Soldiers")
    sector.run(dice={"battle": [4, 6, 3, 1, 6, 6, 6, 6]})
    assert sector.at("Lortran", "Mox") == {"Technomessiah": 1, "Miners": 1, "Amazonians": 1}


def test_technomessiahs_convert_at_once_and_never_each_other():
    sector = facing("1 Technomessiah, 1 Miners", "1 Technomessiah, 1 Amazonians").run(dice={"battle": [6, 6]})
    converts = [(it.joined, [unit.kind for unit in it.units]) for it in sector.one(Battle).preludes]
    assert converts == [("Gurati", ["Miners"]), ("Lortran", ["Amazonians"])]


def test_discordian_heretics_rise_against_the_church():
    assert dice(facing("1 Discordian Heretics").ally("Gurati", "Church of Mankind")) == "2F"
    assert dice(facing("1 Discordian Heretics", "1 Church Inquisitor")) == "2F"
    assert dice(facing("1 Discordian Heretics").ally("Lortran", "Church of Mankind")) == "1"


@pytest.mark.parametrize("kind", ["Shock Troops", "Centurions", "Death Squads", "Conscripts"])
def test_rebel_freedom_fighters_gain_a_die_against_imperials(kind):
    assert dice(facing("1 Rebel Freedom Fighters", f"1 Imperial {kind}")) == "3F"


def test_rebel_freedom_fighters_lose_the_die_with_the_last_imperial():
    sector = facing("1 Rebel Freedom Fighters", "1 Imperial Conscripts, 1 Miners").run(dice={"battle": [1, 6, 6, 6]})
    assert len(sector.volleys(round=2)[0].rolls) == 2


@pytest.mark.parametrize("world", ["Mox", "Fah"])
def test_sentient_beasts_gain_a_die_against_a_psychic_or_a_noble(world):
    assert dice(facing("1 Sentient Beasts", "1 Psychic Natives", at=world)) == "2"
    assert dice(facing("4 Sentient Beasts", "1 Miners, Vask", at=world)) == "4"  # two die to the first strike


def test_miners_earn_a_solat_on_their_owners_worlds_only():
    sector = Sector().put("Lortran", "Lortran", "2 Miners").put("Lortran", "Beacon", "1 Miners, 1 Jumpship")
    assert sector.run().house.treasury == 27


def test_rimspace_pirates_each_capture_one_fleeing_ship_empty():
    sector = facing("2 Rimspace Pirates", "1 Clone Soldiers, 3 Jumpship, 4 Nuclear Arsenal")
    sector.run(dice={"battle": [1, 6, 6]})
    assert sector.at("Lortran", "Mox") == {"Rimspace Pirates": 2, "Jumpship": 2}
    assert (sector.one(Routed).fled, sector.state.houses["Gurati"].flights[0].force.size) == (1, 4)
