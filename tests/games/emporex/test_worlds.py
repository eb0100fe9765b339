import pytest

from games.emporex.economy import offers
from games.emporex.events import Battle, Recruiting
from tests.games.emporex.sector import Sector, facing

HOME = {"House Troops": 2, "Damper Field": 2}
NUKES = {"Nuclear Arsenal": 5}
WORLDS = {
    "Lortran": (5, HOME | {"Psychic Veterans": 4}),
    "Gurati": (5, HOME | {"Anthrosynthetic Berserkers": 5, "Cyborg Commandos": 4}),
    "Kadesh": (5, HOME | {"Kadesh Fanatics": 1, "Kadesh Warrior Priests": 5}),
    "Nitrix": (5, HOME | {"Nitrix Suicide Squads": 3}),
    "Quayat": (1, {"Desert Warriors": 5}),
    "Parallax": (3, NUKES | {"Jumpship": 6}),
    "Mercurium": (3, NUKES | {"Miners": 3}),
    "Frost": (1, {"Ice Barbarians": 3}),
    "Computus": (3, {"Robot Death Machines": 7}),
    "Bolavor": (2, {"Jungle Fighters": 1}),
    "Aquara": (1, {"Sea Monsters": 5}),
    "Punah": (3, {"Amazonians": 5}),
    "Griddox": (1, {"Prisoner Soldiers": 1}),
    "Yoravar": (4, {"Jumpship": 4}),
    "Zenceti": (1, {"Psychic Natives": 1}),
    "Eden": (2, {"Solar Templars": 7}),
    "Mox": (4, {"Miners": 3}),
    "Hellish": (2, NUKES | {"Subterranean Mutants": 4}),
    "Dalton": (1, NUKES | {"Transhuman Supersoldiers": 5}),
    "Bazarium": (3, {"Mercenaries": 2, "Jumpship": 6}),
    "Seedeen": (2, {"Imperial Conscripts": 1}),
    "Pyreen": (1, {}),
    "Scorch": (1, NUKES | {"Lava Projectors": 3}),
    "Marx": (1, {"Clone Soldiers": 1}),
    "Sanctuary": (0, {}),
    "Fah": (1, {"Sentient Beasts": 2}),
    "Fulgurium": (1, {}),
}


@pytest.mark.parametrize("world", WORLDS)
def test_a_world_pays_its_income_and_sells_its_units(world):
    income, prices = WORLDS[world]
    sector = Sector().own("Lortran", world).own("Gurati", "Gurati" if world != "Gurati" else "Mox")
    sector.put("Lortran", "Beacon", "1 Jumpship")
    assert {kind: offer.price for kind, offer in offers(sector.state, "Lortran", world).items()} == prices
    income += 5 * (world != "Lortran")
    for kind, price in prices.items() or [(None, 0)]:
        before = sector.house.treasury
        sector.run(f"BUILD 1 {kind} AT {world}" if kind else "")
        assert sector.house.treasury - before == income - price
        assert kind is None or sector.at("Lortran", world) == {kind: 1}
        sector.state.forces["Lortran"].pop(world, None)


@pytest.mark.parametrize(("world", "to", "snags"), [("Mercurium", "Frost", ["fixed"]), ("Mox", "Marx", [])])
def test_mercuriums_miners_are_defenders_and_moxs_are_not(world, to, snags):
    sector = Sector().own("Lortran", world, "1 Jumpship")
    assert sector.run(f"BUILD 1 Miners AT {world}\nMOVE 1 Miners FROM {world} TO {to}").snags == snags


def test_pyreen_gives_its_owner_a_try_at_diplomacy():
    sector = Sector().own("Lortran", "Pyreen").run("WORLD Pyreen DIPLOMACY Mox", {"action Lortran Pyreen": [1]})
    assert sector.owner("Mox") == "Lortran"


def test_pyreens_order_lapses_with_the_world():
    sector = Sector().own("Lortran", "Pyreen").put("Gurati", "Pyreen", "1 Miners").run("WORLD Pyreen DIPLOMACY Mox")
    assert sector.house.standing.duties == {}


def test_sanctuary_adds_a_recruit_die():
    sector = Sector().own("Lortran", "Sanctuary").run(dice={"recruit Lortran": [1, 1]})
    assert (len(sector.state.nobles("Lortran")), len(sector.one(Recruiting, "Gurati").rolls)) == (2, 1)


def test_fah_stops_psychics_but_not_a_nobles_command():
    (volley,) = facing("1 Solar Templars, Mara", at="Fah").run().volleys()
    assert (volley.psychic, len(volley.rolls), volley.first_strike) == ((), 4, True)


def test_fulgurium_stalls_machines_but_they_can_be_hit():
    machines = "1 Anthrosynthetic Berserkers, 1 Cyborg Commandos, 1 Robot Death Machines, 1 upgraded Amazonians"
    sector = facing(f"{machines}, 1 Miners", "2 Clone Soldiers", at="Fulgurium").run()
    assert [len(volley.rolls) for volley in sector.volleys()] == [1]
    assert [unit.kind.split()[-1] for unit in sector.volleys("Gurati")[0].killed] == ["Commandos", "Berserkers"]
    assert sector.one(Battle).winner == "Lortran"
