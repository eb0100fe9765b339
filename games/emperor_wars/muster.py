"""Who fights a battle, with which fleets, how many cards and what bonuses."""

from collections import Counter
from typing import NamedTuple

from msgspec import Struct

from games.emperor_wars.realm import Realm
from games.emperor_wars.tables import (
    IMPERIAL_FLEET,
    REBELS,
    STIGMATA_FLEET,
    SYMBIOTS,
    Tables,
    WarCard,
)


class Fleets(Struct, frozen=True):
    own: int
    lent: dict[str, int]  # by ministry

    @property
    def count(self) -> int:
        return self.own + sum(self.lent.values())


class Side(Struct, frozen=True):
    name: str  # a House, "Rebels", "Symbiots", or "Stigmata Fleet" when it has no Minister
    fleets: Fleets
    defending: bool
    cards: int
    holy: bool  # it may play Holy cards
    bonuses: dict[str, int]  # by card type or trait; "Aliens" is for every card
    tables: Tables

    def bonus(self, card: WarCard) -> int:
        return sum(self.bonuses.get(key, 0) for key in (card.type, *card.traits, "Aliens"))

    def may_play(self, card: WarCard) -> bool:
        """Ruling: a side with no fleets has no Starships."""
        if card.type == "Starship" and not self.fleets.count:
            return False
        role = "defender" if self.defending else "attacker"
        return card.only in (None, role) and (self.holy or "Holy" not in card.traits)


class Matchup(NamedTuple):
    planet: str
    attacker: Side
    defender: Side


def fleets_against(realm: Realm, house: str, planet: str, most: int | None = None) -> Fleets:
    """All that may attack the planet, or `most` of them with a ministry's first."""
    holder, ministry = realm.planets[planet].holder, realm.ministry_of(house)
    if ministry == IMPERIAL_FLEET:
        allowed = holder == REBELS or (holder in realm.houses and realm.excommunicated(holder))
    else:
        allowed = holder in (REBELS, SYMBIOTS)
    own = realm.houses[house].fleets
    lent = realm.ministries[ministry].fleets if ministry and allowed else 0
    if most is not None:
        lent = min(lent, most)
        own = min(own, most - lent)
    return Fleets(own, {ministry: lent} if ministry and lent else {})


def _defending_fleets(realm: Realm, defender: str, attacker: str) -> Fleets:
    if defender in (REBELS, SYMBIOTS):
        battle = realm.tables.battle
        return Fleets(battle.rebel_fleets if defender == REBELS else battle.symbiot_fleets, {})
    lent = {
        name: post.fleets
        for name, post in realm.ministries.items()
        if post.fleets and (post.minister == defender or (name == STIGMATA_FLEET and attacker == SYMBIOTS))
    }
    return Fleets(realm.houses[defender].fleets if defender in realm.houses else 0, lent)


def _church(realm: Realm, name: str) -> int:
    return realm.houses[name].church if name in realm.houses else 0


def _side(realm: Realm, name: str, fleets: Fleets, enemy: str, enemy_fleets: Fleets, home: str | None) -> Side:
    bonuses: Counter[str] = Counter()
    if name in realm.houses:
        for tech in (realm.tables.tech[known] for known in realm.houses[name].techs):
            if tech.helps and (tech.helps != "Aliens" or enemy == SYMBIOTS):
                bonuses[tech.helps] += tech.bonus
        if (ministry := realm.ministry_of(name)) in fleets.lent:
            bonuses["Starship"] += realm.tables.ministry[ministry].starships
    battle = realm.tables.battle
    cards = battle.cards + (battle.more_fleets_cards if fleets.count > enemy_fleets.count else 0)
    if home:
        cards += realm.tables.planet[home].extra_cards
        bonuses.update(dict.fromkeys(("Infantry", "Mechanized"), realm.ground_bonus(home)))
    holy = _church(realm, name) > _church(realm, enemy)
    return Side(name, fleets, home is not None, cards, holy, dict(bonuses), realm.tables)


def muster(realm: Realm, attacker: str, fleets: Fleets, planet: str) -> Matchup:
    defender = realm.planets[planet].holder or STIGMATA_FLEET
    guard = _defending_fleets(realm, defender, attacker)
    return Matchup(
        planet,
        _side(realm, attacker, fleets, defender, guard, None),
        _side(realm, defender, guard, attacker, fleets, planet),
    )
