"""Whether a game can be played on from a state that its GM may have edited."""

from collections.abc import Collection
from typing import get_args

from engine.truces import validate_truces
from engine.validation import known, require
from games.emperor_wars.realm import Realm
from games.emperor_wars.state import THREATS, Standing, State
from games.emperor_wars.tables import (
    BYZANTIUM,
    REBELS,
    STIGMATA,
    STIGMATA_FLEET,
    SYMBIOTS,
    Stock,
)


def _once_each(names: list[str], among: Collection[str], noun: str, where: str) -> None:
    known(f"A name in {where}", names, among, noun)
    for name in among:
        require(names.count(name) == 1, f"{name} must be in {where} exactly once, not {names.count(name)} times.")


def validate(state: State) -> None:
    validate_truces(state.truces, state.realm.houses)
    realm = state.realm
    _once_each(list(realm.houses), realm.tables.house, "House", "the Houses")
    _once_each(list(state.secrets), realm.tables.house, "House", "the secrets")
    _once_each(list(realm.ministries), realm.tables.ministry, "ministry", "the ministries")
    hands = [card for secrets in state.secrets.values() for card in secrets.hand]
    cards = hands + state.fate.pile + state.fate.discards
    _once_each(cards, realm.tables.fate, "Fate card", "the hands and the Fate deck")
    deck = state.planet_deck.pile + state.planet_deck.discards
    _once_each([*realm.planets, *deck], realm.tables.planet, "planet", "play or the planet deck")
    require(BYZANTIUM not in deck and STIGMATA not in deck, "Byzantium II and Stigmata must be in play.")
    require(1 <= realm.turn <= realm.turn_limit, "The turn must be from 1 to the turn limit.")
    require(realm.ending or len(realm.living) > 1, "A game that has not ended needs two living Houses.")
    known("The ending", [realm.ending.winner] if realm.ending else [], [*realm.tables.house, None], "House")
    _planets(realm)
    _offices(realm)
    for name in realm.tables.house:
        _house(realm, name)
        seen = state.secrets[name].seen
        known(f"A card that {name} has seen", seen, realm.tables.fate, "Fate card")
        known(f"Where {name} saw a card", [sighting.house for sighting in seen.values()], realm.houses, "House")
        _standing(realm, state.secrets[name].standing, f"the standing orders of {name}")
    scepters = realm.retired_scepters + sum(house.scepters for house in realm.houses.values())
    dealt = realm.tables.start.scepters * len(realm.houses) + realm.extra_scepters
    require(scepters == dealt, f"The Houses' and the retired scepters must add up to {dealt}, not {scepters}.")


def _planets(realm: Realm) -> None:
    known("A battlefield", realm.battlefields, realm.planets, "planet")
    neutrals: dict[str, list[str | None]] = {BYZANTIUM: [None], STIGMATA: [None, SYMBIOTS]}
    for name, planet in realm.planets.items():
        known(f"The type of {name}", [planet.type], realm.tables.planet_type, "type of planet")
        holders = [*realm.living, *neutrals.get(name, [REBELS, SYMBIOTS])]
        known(f"The holder of {name}", [planet.holder], holders, "possible holder")
        most = max(realm.tables.planet_type[planet.type].cities - 1, 0)
        require(0 <= planet.cities <= most, f"{name} is {planet.type}, so it must have from 0 to {most} cities.")


def _offices(realm: Realm) -> None:
    officers = [post.minister for post in realm.ministries.values() if post.minister]
    officers += [realm.regent] if realm.regent and not realm.rogue else []
    eligible = [house for house in realm.tables.house if realm.eligible(house)]
    known("The holder of an office", officers, eligible, "living House in good standing called")
    require(len(set(officers)) == len(officers), "No House may hold two offices.")
    for name, post in realm.ministries.items():
        most = realm.tables.ministry[name].fleets
        require(0 <= post.fleets <= most, f"The {name} has {most} fleets at most.")
    require(
        realm.planets[STIGMATA].holder in (realm.ministries[STIGMATA_FLEET].minister, SYMBIOTS),
        "Stigmata must be held by the Minister of the Stigmata Fleet, or by Symbiots.",
    )
    require(realm.regent or realm.rogue_since is None, "Nobody holds Byzantium II, so rogue_since must be null.")
    most = realm.tables.rules.terms_to_win
    terms = range(1, most + 1) if realm.regent and not realm.rogue else [0]
    require(realm.terms in terms, f"terms must be from 1 to {most} for an elected Regent, or else 0.")


def _house(realm: Realm, name: str) -> None:
    house = realm.houses[name]
    for stock in get_args(Stock):
        require(house.amount(stock) >= 0, f"The {stock} of {name} cannot be below 0.")
        require(not (house.eliminated and house.amount(stock)), f"{name} is eliminated, so its {stock} must be 0.")
    known(f"A tech of {name}", house.techs, realm.tables.tech, "technology")
    require(len(set(house.techs)) == len(house.techs), f"{name} cannot have a technology twice.")
    require(not (realm.excommunicated(name) and house.church), f"{name} is excommunicated, so its church must be 0.")
    alive = house.nobles and realm.planets_of(name)
    require(house.eliminated or alive, f"{name} needs a noble and a planet, or else must be eliminated.")


def _standing(realm: Realm, standing: Standing, where: str) -> None:
    appointees = [house for houses in standing.appoint.values() for house in houses]
    for names, among, noun in (
        ([*standing.target, *standing.duel, *standing.vote, *appointees], list(realm.tables.house), "House"),
        (list(standing.appoint), list(realm.tables.ministry), "ministry"),
        (standing.keep + standing.spy, list(realm.tables.fate), "Fate card"),
        (standing.negate, [*realm.tables.event, THREATS], "event"),
        (standing.prefer, list(realm.tables.war_card), "War card"),
    ):
        known(f"A name in {where}", names, among, noun)
    duel = standing.duel
    require(not duel or len(set(duel)) == len(duel) == 2, f"The duel in {where} needs two different Houses.")
