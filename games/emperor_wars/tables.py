"""The facts of the game, read from tables.toml. The rules take them from `Realm.tables`, which house rules change."""

from collections.abc import Iterable
from functools import cached_property
from typing import Annotated, Literal, TypeAlias, TypeVar

from msgspec import Meta
from msgspec.structs import astuple

from engine.tables import Table, load_tables

Stock: TypeAlias = Literal["firebirds", "scepters", "fleets", "nobles", "research", "church", "guild"]
Faction: TypeAlias = Literal["church", "guild"]
CardType: TypeAlias = Literal["Infantry", "Mechanized", "Starship", "Tactics"]
Trait: TypeAlias = Literal["Stealth", "Pilot", "Bioweapon", "Holy"]
Effect: TypeAlias = Literal[
    "explore",
    "gain",
    "city",
    "intrigue",
    "treaty",
    "cancel_vote",
    "drain",
    "steal",
    "rebellion",
    "excommunicate",
    "treachery",
    "inquisition",
    "draw",
    "peace",
    "wipe",
    "embargo",
    "negate",
]

BYZANTIUM, STIGMATA = "Byzantium II", "Stigmata"
REBELS, SYMBIOTS = "Rebels", "Symbiots"
IMPERIAL_EYE, IMPERIAL_FLEET, STIGMATA_FLEET = "Imperial Eye", "Imperial Fleet", "Stigmata Fleet"
BARREN, MEGACITY = "Barren", "Megacity"
TREACHERY, DIPLOMACY = "Treachery", "Diplomacy"
FACTIONS: tuple[Faction, ...] = ("church", "guild")


Count: TypeAlias = Annotated[int, Meta(ge=0, le=99)]
Positive: TypeAlias = Annotated[int, Meta(ge=1, le=99)]
Few: TypeAlias = Annotated[int, Meta(ge=0, le=10)]
Face: TypeAlias = Annotated[int, Meta(ge=1, le=6)]


class Row(Table, frozen=True, kw_only=True):
    name: str
    aliases: tuple[str, ...] = ()


class HouseCard(Row, frozen=True):
    emblem: str
    extra_cards: Few = 0
    bid_bonus: Count = 0
    research: Count = 0
    church: Count = 0
    guild: Count = 0
    fair_firebirds: Count = 0
    fair_nobles: Count = 0


class PlanetType(Row, frozen=True):
    production: Count
    ground: Count
    cities: Count
    ruins: Count = 0


class PlanetCard(Row, frozen=True):
    type: str
    ground: Count = 0
    extra_cards: Few = 0


class MinistryCard(Row, frozen=True):
    fleets: Count = 0
    starships: Count = 0


class Intrigue(Row, frozen=True):
    aimed: bool = False
    cards: Count = 0
    stock: Stock = "nobles"
    die: Count = 0


class WarCard(Row, frozen=True):
    type: CardType
    force: Count
    traits: tuple[Trait, ...] = ()
    only: Literal["attacker", "defender"] | None = None
    cost: Count = 0
    draws: Few = 0
    per_holy: Count = 0
    kills_fleets: Few = 0
    kills_nobles: Few = 0


class Tech(Row, frozen=True):
    industry: Count = 0
    fleet_discount: Count = 0
    helps: CardType | Trait | Literal["Aliens"] | None = None
    bonus: Count = 0


class EventCard(Row, frozen=True):
    effect: Effect
    on: Literal["house", "planet"] | None = None
    stock: Stock = "firebirds"
    amount: Count = 0


class Start(Table, frozen=True):
    planets: Positive
    scepters: Count
    fleets: Count
    nobles: Positive


class Prices(Table, frozen=True):
    card: Count
    upkeep: Count
    city: Count
    tech: Count
    fleet: Positive


class Rules(Table, frozen=True):
    hand_limit: Annotated[int, Meta(ge=1, le=20)]
    favor_votes: Count
    terms_to_win: Annotated[int, Meta(ge=2, le=99)]
    rogue_turns: Annotated[int, Meta(ge=1, le=20)]
    ranked_attacks: Annotated[int, Meta(ge=1, le=10)]


class BattleRules(Table, frozen=True):
    cards: Annotated[int, Meta(ge=1, le=20)]
    more_fleets_cards: Few
    redraws: Few
    redraw_force: Count
    per_type: Annotated[int, Meta(ge=1, le=20)]
    winner_loses_on: Annotated[int, Meta(ge=1, le=7)]
    planet_on: tuple[Face, ...]
    scepter_on: tuple[Face, ...]
    rebel_fleets: Count
    symbiot_fleets: Count


class Tables(Table, frozen=True, dict=True):
    """Each list can also be looked up by name, under its singular: `tables.planet["Cadiz"]`."""

    houses: Annotated[tuple[HouseCard, ...], Meta(min_length=2, max_length=8)]
    planet_types: Annotated[tuple[PlanetType, ...], Meta(max_length=20)]
    planets: Annotated[tuple[PlanetCard, ...], Meta(max_length=100)]
    imperial_planets: tuple[PlanetCard, ...]
    ministries: tuple[MinistryCard, ...]
    intrigues: Annotated[tuple[Intrigue, ...], Meta(min_length=1, max_length=20)]
    war: Annotated[tuple[WarCard, ...], Meta(max_length=200)]
    symbiot: Annotated[tuple[WarCard, ...], Meta(min_length=1, max_length=200)]
    techs: Annotated[tuple[Tech, ...], Meta(max_length=100)]
    events: Annotated[tuple[EventCard, ...], Meta(max_length=100)]
    start: Start
    prices: Prices
    rules: Rules
    battle: BattleRules

    def __hash__(self) -> int:
        """Tables are the key of several caches, and too large to hash each time."""
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash(astuple(self))

    @cached_property
    def house(self) -> dict[str, HouseCard]:
        return _by_name(self.houses)

    @cached_property
    def planet_type(self) -> dict[str, PlanetType]:
        return _by_name(self.planet_types)

    @cached_property
    def planet(self) -> dict[str, PlanetCard]:
        return _by_name(self.planets + self.imperial_planets)

    @cached_property
    def ministry(self) -> dict[str, MinistryCard]:
        return _by_name(self.ministries)

    @cached_property
    def war_card(self) -> dict[str, WarCard]:
        return _by_name(self.war)

    @cached_property
    def symbiot_card(self) -> dict[str, WarCard]:
        return _by_name(self.symbiot)

    @cached_property
    def tech(self) -> dict[str, Tech]:
        return _by_name(self.techs)

    @cached_property
    def event(self) -> dict[str, EventCard]:
        return _by_name(self.events)

    @cached_property
    def fate(self) -> dict[str, Tech | EventCard]:
        return _by_name([*self.techs, *self.events])

    @cached_property
    def baneful(self) -> list[str]:
        """The War cards that cost the enemy a noble or a fleet, those for nobles first. PREFER names these."""
        cards = [card for card in self.war if card.kills_nobles or card.kills_fleets]
        return [card.name for card in sorted(cards, key=lambda card: -card.kills_nobles)]

    @cached_property
    def noble_killer(self) -> str | None:
        return next((card for card in self.baneful if self.war_card[card].kills_nobles), None)

    @cached_property
    def strongest(self) -> int:
        """The highest number that REDRAW can usefully take."""
        return max(self.battle.redraw_force, *(card.force for card in self.war))

    @property
    def scepter_price(self) -> int:
        """What the strong bot offers for one: half a fleet."""
        return (self.prices.fleet + 1) // 2

    @property
    def is_standard(self) -> bool:
        return self is TABLES

    def fate_card(self, name: str) -> Tech | EventCard:
        return self.fate[name]


R = TypeVar("R", bound=Row)


def _by_name(rows: Iterable[R]) -> dict[str, R]:
    found: dict[str, R] = {}
    for row in rows:
        if found.setdefault(row.name, row) is not row:
            raise ValueError(f"tables.toml lists {row.name} twice")
    return found


TABLES = load_tables(__package__, Tables)
