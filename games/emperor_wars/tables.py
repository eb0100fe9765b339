"""The fixed facts of the game, read from tables.toml."""

from collections.abc import Iterable
from typing import Literal, TypeAlias, TypeVar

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


class Row(Table, frozen=True, kw_only=True):
    name: str
    aliases: tuple[str, ...] = ()


class HouseCard(Row, frozen=True):
    emblem: str
    extra_cards: int = 0
    bid_bonus: int = 0
    research: int = 0  # this and the next two are free each turn
    church: int = 0
    guild: int = 0


class PlanetType(Row, frozen=True):
    production: int
    ground: int  # added to each defending Infantry and Mechanized card
    cities: int  # that make it a Megacity
    ruins: int = 0  # research points for the House that starts with it


class PlanetCard(Row, frozen=True):
    type: str
    ground: int = 0  # on top of its type's
    extra_cards: int = 0  # for its defender


class MinistryCard(Row, frozen=True):
    fleets: int = 0
    starships: int = 0  # added to the Minister's Starship cards where those fleets fight


class Intrigue(Row, frozen=True):
    aimed: bool = False  # it falls on the schemer's target
    cards: int = 0
    stock: Stock = "nobles"
    die: int = 0


class WarCard(Row, frozen=True):
    type: CardType
    force: int
    traits: tuple[Trait, ...] = ()
    only: Literal["attacker", "defender"] | None = None
    cost: int = 0
    draws: int = 0
    per_holy: int = 0
    kills_fleets: int = 0
    kills_nobles: int = 0


class Tech(Row, frozen=True):
    industry: int = 0
    fleet_discount: int = 0
    helps: CardType | Trait | Literal["Aliens"] | None = None  # "Aliens" is every card played against Symbiots
    bonus: int = 0


class EventCard(Row, frozen=True):
    effect: Effect
    on: Literal["house", "planet"] | None = None  # what its player must name
    stock: Stock = "firebirds"
    amount: int = 0


class Start(Table, frozen=True):
    planets: int
    scepters: int
    fleets: int
    nobles: int


class Prices(Table, frozen=True):
    card: int
    upkeep: int
    city: int  # plus one for each city already there
    tech: int  # in research points
    fleet: int


class Rules(Table, frozen=True):
    hand_limit: int
    favor_votes: int
    terms_to_win: int
    rogue_turns: int
    ranked_attacks: int


class BattleRules(Table, frozen=True):
    cards: int
    more_fleets_cards: int
    redraws: int
    redraw_force: int
    per_type: int
    winner_loses_on: int
    planet_on: tuple[int, ...]
    scepter_on: tuple[int, ...]
    rebel_fleets: int
    symbiot_fleets: int


class Tables(Table, frozen=True):
    houses: tuple[HouseCard, ...]
    planet_types: tuple[PlanetType, ...]
    planets: tuple[PlanetCard, ...]
    imperial_planets: tuple[PlanetCard, ...]
    ministries: tuple[MinistryCard, ...]
    intrigues: tuple[Intrigue, ...]
    war: tuple[WarCard, ...]
    symbiot: tuple[WarCard, ...]
    techs: tuple[Tech, ...]
    events: tuple[EventCard, ...]
    start: Start
    prices: Prices
    rules: Rules
    battle: BattleRules

    def fate_card(self, name: str) -> Tech | EventCard:
        return FATE[name]


R = TypeVar("R", bound=Row)


def _by_name(rows: Iterable[R]) -> dict[str, R]:
    found: dict[str, R] = {}
    for row in rows:
        if found.setdefault(row.name, row) is not row:
            raise ValueError(f"tables.toml lists {row.name} twice")
    return found


TABLES = load_tables(__package__, Tables)
PRICES, RULES, BATTLE = TABLES.prices, TABLES.rules, TABLES.battle
HOUSES = _by_name(TABLES.houses)
PLANET_TYPES = _by_name(TABLES.planet_types)
PLANETS = _by_name(TABLES.planets + TABLES.imperial_planets)
MINISTRIES = _by_name(TABLES.ministries)
WAR = _by_name(TABLES.war)
SYMBIOT = _by_name(TABLES.symbiot)
TECHS = _by_name(TABLES.techs)
EVENTS = _by_name(TABLES.events)
FATE: dict[str, Tech | EventCard] = _by_name([*TABLES.techs, *TABLES.events])
