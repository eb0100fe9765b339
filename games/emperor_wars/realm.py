"""What would lie face up on the table. Every seat and spectator sees all of it, so nothing secret belongs here."""

from typing import Literal, TypeAlias

import msgspec
from msgspec import Struct

from games.emperor_wars.house_rules import tables_under
from games.emperor_wars.tables import (
    BYZANTIUM,
    FACTIONS,
    TABLES,
    Faction,
    Stock,
    Tables,
)

RoundName: TypeAlias = Literal["Campaign", "Court"]


class _Piece(Struct, dict=True):
    """Its realm tells it of any house rules. They are no field, so that a state holds them once."""

    tables = TABLES


class Planet(_Piece):
    type: str
    holder: str | None  # a House, "Rebels" or "Symbiots"; only Byzantium II and Stigmata are ever unheld
    cities: int = 0

    @property
    def production(self) -> int:
        """Before its holder's industry."""
        return self.tables.planet_type[self.type].production + self.cities

    @property
    def room(self) -> int:
        """How many more cities make it a Megacity."""
        return self.tables.planet_type[self.type].cities - self.cities

    def price(self, count: int = 1) -> int:
        """Of its next `count` cities."""
        return sum(self.tables.prices.city + self.cities + built for built in range(count))


class House(_Piece, kw_only=True):
    firebirds: int = 0
    scepters: int
    fleets: int  # its own, without a ministry's
    nobles: int
    research: int = 0
    church: int = 0
    guild: int = 0
    techs: list[str] = []
    excommunicated_until: int = 0  # the last game turn of its ban
    eliminated: bool = False

    def amount(self, stock: Stock) -> int:
        held: int = getattr(self, stock)
        return held

    @property
    def industry(self) -> int:
        return sum(self.tables.tech[tech].industry for tech in self.techs)

    @property
    def fleet_price(self) -> int:
        return max(self.tables.prices.fleet - sum(self.tables.tech[tech].fleet_discount for tech in self.techs), 1)


class Ministry(Struct):
    minister: str | None
    fleets: int


class Ending(Struct, frozen=True):
    winner: str | None
    reason: Literal["regency", "coup", "last House", "no House left", "turn limit"]


class Realm(Struct, kw_only=True):
    turn: int = 1  # the game turn, which is a Campaign and then a Court
    round: RoundName = "Campaign"  # the one that is open for orders
    turn_limit: int
    houses: dict[str, House]
    planets: dict[str, Planet]  # those in play
    ministries: dict[str, Ministry]
    terms: int = 0  # the Regent's elections in a row
    rogue_since: int | None = None  # the turn in which the Regent turned rogue
    vote_cancelled: bool = False
    retired_scepters: int = 0  # of eliminated Houses
    battlefields: list[str] = []  # of the last round
    ending: Ending | None = None
    extra_scepters: int = 0  # how many more than the usual deal a scenario gave out; may be below 0
    house_rules: str = ""  # the file's text

    def __post_init__(self) -> None:
        if self.house_rules:
            tables = self.tables
            for piece in (*self.planets.values(), *self.houses.values()):
                piece.tables = tables

    @property
    def tables(self) -> Tables:
        return tables_under(self.house_rules)

    def put_planet(self, name: str, holder: str | None, type: str = "") -> None:
        """Into play with no cities; by default, as its card has it."""
        self.planets[name] = Planet(type or self.tables.planet[name].type, holder)
        self.planets[name].tables = self.tables

    def copy(self) -> "Realm":
        return msgspec.msgpack.decode(msgspec.msgpack.encode(self), type=Realm)

    @property
    def living(self) -> list[str]:
        return [name for name in self.tables.house if not self.houses[name].eliminated]

    @property
    def regent(self) -> str | None:
        """Elected or rogue: whoever holds Byzantium II."""
        return self.planets[BYZANTIUM].holder

    @property
    def rogue(self) -> str | None:
        return None if self.rogue_since is None else self.regent

    @property
    def rogue_wins_after(self) -> int | None:
        return None if self.rogue_since is None else self.rogue_since + self.tables.rules.rogue_turns

    @property
    def undiscovered(self) -> list[str]:
        """The planet deck, in the table's order and not its own."""
        return [name for name in self.tables.planet if name not in self.planets]

    def rivals(self, house: str) -> list[str]:
        return [name for name in self.living if name != house]

    def planets_of(self, holder: str | None) -> list[str]:
        return sorted(name for name, planet in self.planets.items() if planet.holder == holder)

    def richest_first(self, planets: list[str]) -> list[str]:
        return sorted(planets, key=lambda name: -self.planets[name].production)

    def ground_bonus(self, planet: str) -> int:
        return self.tables.planet_type[self.planets[planet].type].ground + self.tables.planet[planet].ground

    def income(self, house: str) -> int:
        industry = self.houses[house].industry
        return sum(planet.production + industry for planet in self.planets.values() if planet.holder == house)

    def budget(self, house: str) -> int:
        """Firebirds to spend in the open round. Nothing can touch them before a Campaign's bid, so this is exact."""
        held = self.houses[house]
        if self.round == "Court":
            return held.firebirds
        return max(held.firebirds + self.income(house) - held.fleets * self.tables.prices.upkeep, 0)

    def excommunicated(self, house: str) -> bool:
        return self.houses[house].excommunicated_until >= self.turn

    def eligible(self, house: str) -> bool:
        """To vote and to hold office."""
        return not self.houses[house].eliminated and not self.excommunicated(house)

    def ministry_of(self, house: str) -> str | None:
        return next((name for name, post in self.ministries.items() if post.minister == house), None)

    def fleets_of(self, house: str) -> int:
        """Its own and its ministry's."""
        lent = sum(post.fleets for post in self.ministries.values() if post.minister == house)
        return self.houses[house].fleets + lent

    def favored(self, faction: Faction) -> str | None:
        held = [getattr(house, faction) for house in self.houses.values()]
        most = max(held)
        return list(self.houses)[held.index(most)] if most > 0 and held.count(most) == 1 else None

    def favors(self, house: str) -> list[Faction]:
        return [faction for faction in FACTIONS if self.favored(faction) == house]

    def least(self, faction: Faction) -> list[str]:
        lowest = min(self.houses[name].amount(faction) for name in self.living)
        return [name for name in self.living if self.houses[name].amount(faction) == lowest]

    def votes(self, house: str) -> int:
        if not self.eligible(house):
            return 0
        return self.houses[house].scepters + self.tables.rules.favor_votes * len(self.favors(house))

    def last_planet_is_safe(self, house: str) -> bool:
        """From battle. Ruling: a rogue has no such shelter."""
        return len(self.planets_of(house)) == 1 and self.fleets_of(house) > 0 and house != self.rogue
