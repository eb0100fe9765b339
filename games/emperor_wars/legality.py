"""What bars an order. The parser asks before the round, and each phase asks again when the order's moment comes."""

from collections.abc import Collection
from typing import Literal, TypeAlias

from games.emperor_wars.actions import Goods, Play
from games.emperor_wars.muster import fleets_against
from games.emperor_wars.realm import Realm
from games.emperor_wars.tables import BYZANTIUM, STIGMATA, STIGMATA_FLEET, SYMBIOTS, Faction

Bar: TypeAlias = Literal[
    "not_in_hand",
    "within_limit",
    "undiscovered",
    "not_yours",
    "already_yours",
    "megacity",
    "known_tech",
    "yourself",
    "target_out",
    "no_scepter",
    "lacks_tech",
    "cannot_rebel",
    "no_planets_left",
    "excommunicated",
    "stigmata",
    "vacant_throne",
    "no_fleets",
    "not_minister",
    "not_symbiot",
    "not_regent",
    "already_rogue",
    "not_held",
    "office_planet",
    "last_planet",
    "taker_knows_tech",
    "taker_excommunicated",
]


def bar_to_rival(realm: Realm, house: str, rival: str) -> Bar | None:
    if rival == house:
        return "yourself"
    return "target_out" if realm.houses[rival].eliminated else None


def bar_to_city(realm: Realm, house: str, planet: str) -> Bar | None:
    if planet not in realm.planets:
        return "undiscovered"
    if realm.planets[planet].holder != house:
        return "not_yours"
    return None if realm.planets[planet].room else "megacity"


def bar_to_tech(realm: Realm, house: str, hand: Collection[str], tech: str) -> Bar | None:
    if tech in realm.houses[house].techs:
        return "known_tech"
    return None if tech in hand else "not_in_hand"


def bar_to_target(realm: Realm, house: str, planet: str) -> Bar | None:
    if planet not in realm.planets:
        return "undiscovered"
    holder = realm.planets[planet].holder
    if holder == house:
        return "already_yours"
    if planet == STIGMATA and holder != SYMBIOTS:
        return "stigmata"
    return "vacant_throne" if holder is None else None


def bar_to_attack(realm: Realm, house: str, planet: str) -> Bar | None:
    if bar := bar_to_target(realm, house, planet):
        return bar
    return None if fleets_against(realm, house, planet).count else "no_fleets"


def bar_to_purge(realm: Realm, house: str, planet: str) -> Bar | None:
    post = realm.ministries[STIGMATA_FLEET]
    if post.minister != house:
        return "not_minister"
    if planet not in realm.planets_of(SYMBIOTS):
        return "not_symbiot"
    return None if post.fleets else "no_fleets"


def bar_to_rebellion(realm: Realm, planet: str) -> Bar | None:
    if planet not in realm.planets:
        return "undiscovered"
    return (
        "cannot_rebel" if planet in (BYZANTIUM, STIGMATA) or realm.planets[planet].holder not in realm.houses else None
    )


def bar_to_play(realm: Realm, house: str, hand: Collection[str], play: Play) -> Bar | None:
    if play.card not in hand:
        return "not_in_hand"
    card, target = realm.tables.event[play.card], play.target or ""
    if target in realm.houses and (bar := bar_to_rival(realm, house, target)):
        return bar
    match card.effect:
        case "explore" if not realm.undiscovered:
            return "no_planets_left"
        case "gain" if card.stock == "church":
            return bar_to_influence(realm, house, "church")
        case "city":
            return bar_to_city(realm, house, target)
        case "steal" if card.stock == "scepters" and not realm.houses[target].scepters:
            return "no_scepter"
        case "rebellion":
            return "already_yours" if target in realm.planets_of(house) else bar_to_rebellion(realm, target)
        case "treachery":
            return bar_to_target(realm, house, target)
        case "inquisition" if play.tech not in realm.houses[target].techs:
            return "lacks_tech"
    return None


def bar_to_influence(realm: Realm, house: str, faction: Faction) -> Bar | None:
    return "excommunicated" if faction == "church" and realm.excommunicated(house) else None


def bar_to_coup(realm: Realm, house: str) -> Bar | None:
    if realm.regent != house:
        return "not_regent"
    return "already_rogue" if realm.rogue else None


def bar_to_transfer(realm: Realm, giver: str, taker: str, goods: Goods) -> Bar | None:
    """From public facts alone: whether the giver has the cards is for the caller to ask."""
    house, planets = realm.houses[giver], realm.planets_of(giver)
    if BYZANTIUM in goods.planets or STIGMATA in goods.planets:
        return "office_planet"
    if (
        any(house.amount(stock) < amount for stock, amount in goods.stocks.items())
        or not set(goods.planets) <= set(planets)
        or not set(goods.techs) <= set(house.techs)
    ):
        return "not_held"
    if len(goods.planets) == len(planets):
        return "last_planet"
    if set(goods.techs) & set(realm.houses[taker].techs):
        return "taker_knows_tech"
    return "taker_excommunicated" if "church" in goods.stocks and realm.excommunicated(taker) else None
