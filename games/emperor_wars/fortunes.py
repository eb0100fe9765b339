"""The turns of fortune that several phases share: revolt, the loss of office, turning rogue and elimination."""

from typing import Literal

from engine.events import EVERYONE
from games.emperor_wars.events import Eliminated, OfficeLost, PlanetRebelled, TurnedRogue
from games.emperor_wars.realm import Ending, Realm
from games.emperor_wars.round import Round
from games.emperor_wars.tables import BYZANTIUM, FACTIONS, REBELS, STIGMATA, STIGMATA_FLEET, SYMBIOTS


def revolt(now: Round, planet: str) -> None:
    house = now.realm.planets[planet].holder
    assert house is not None
    now.realm.planets[planet].holder = REBELS
    now.revolts[planet] = house
    now.emit(PlanetRebelled(EVERYONE, planet, house))


def set_minister(realm: Realm, ministry: str, house: str | None) -> None:
    """Stigmata goes with its office, unless Symbiots hold it."""
    realm.ministries[ministry].minister = house
    if ministry == STIGMATA_FLEET and realm.planets[STIGMATA].holder != SYMBIOTS:
        realm.planets[STIGMATA].holder = house


def empty_ministries(realm: Realm) -> None:
    for ministry in realm.ministries:
        set_minister(realm, ministry, None)


def empty_throne(realm: Realm) -> None:
    realm.planets[BYZANTIUM].holder, realm.terms, realm.rogue_since = None, 0, None


def strip_offices(now: Round, house: str) -> None:
    """Ruling: a rogue holds Byzantium II by force, which is no office."""
    if ministry := now.realm.ministry_of(house):
        set_minister(now.realm, ministry, None)
        now.emit(OfficeLost(EVERYONE, house, ministry))
    if now.realm.regent == house and not now.realm.rogue:
        empty_throne(now.realm)
        now.emit(OfficeLost(EVERYONE, house, "Regency"))


def turn_rogue(now: Round, house: str, by: Literal["coup", "conquest"]) -> None:
    realm = now.realm
    realm.planets[BYZANTIUM].holder, realm.terms, realm.rogue_since = house, 0, realm.turn
    for faction in FACTIONS:
        setattr(realm.houses[house], faction, 0)
    empty_ministries(realm)
    now.emit(TurnedRogue(EVERYONE, house, by, realm.turn + now.tables.rules.rogue_turns))


def eliminate_the_fallen(now: Round) -> None:
    """Call this after anything that can cost a House a noble or a planet."""
    realm = now.realm
    for house in realm.living:
        if not realm.houses[house].nobles or not realm.planets_of(house):
            eliminate(now, house)
    if len(living := realm.living) < 2:
        realm.ending = Ending(living[0], "last House") if living else Ending(None, "no House left")


def eliminate(now: Round, name: str) -> None:
    realm, house = now.realm, now.realm.houses[name]
    if ministry := realm.ministry_of(name):
        set_minister(realm, ministry, None)
    if realm.regent == name:
        empty_throne(realm)
    planets = realm.planets_of(name)
    for planet in planets:
        realm.planets[planet].holder = REBELS
        now.revolts[planet] = name
    now.emit(Eliminated(EVERYONE, name, "planets" if house.nobles else "nobles", planets))
    now.discard(name, *now.hand(name))
    now.pay(name, house.firebirds, "elimination")
    realm.retired_scepters += house.scepters
    house.scepters = house.fleets = house.nobles = house.research = house.church = house.guild = 0
    house.techs, house.excommunicated_until, house.eliminated = [], 0, True
