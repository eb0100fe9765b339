"""A scenario's file, read and checked key by key. Whatever it leaves out is None."""

from collections import Counter
from collections.abc import Iterable
from typing import Annotated, Any, TypeAlias, get_args

from msgspec import Meta, Struct

from engine.names import Names
from engine.tables import typed
from engine.toml_files import known_key, read_toml, same_key
from engine.validation import refuse
from games.emperor_wars.realm import RoundName
from games.emperor_wars.slots import NOTHING, names_in
from games.emperor_wars.state import THREATS
from games.emperor_wars.tables import REBELS, SYMBIOTS, Count, Row, Tables

NOBODY, DECK = "nobody", "deck"
Amount: TypeAlias = Annotated[int, Meta(ge=0, le=9999)]
Turn: TypeAlias = Annotated[int, Meta(ge=1, le=100)]
Listed: TypeAlias = tuple[str, ...]  # written as "a, b", or as an array


class PlanetSetup(Struct):
    owner: str | None = None
    type: str | None = None
    cities: Count | None = None


class MinistrySetup(Struct):
    minister: str | None = None
    fleets: Count | None = None


class StandingSetup(Struct):
    """The fields of `Standing`."""

    keep: Listed | None = None
    target: Listed | None = None
    duel: Listed | None = None
    spy: Listed | None = None
    negate: Listed | None = None
    redraw: Count | None = None
    mercenaries: str | None = None
    prefer: Listed | None = None
    losses: str | None = None
    vote: Listed | None = None
    appoint: dict[str, Listed] | None = None


class SightingSetup(Struct):
    house: str | None = None
    turn: Turn | None = None


class HouseSetup(Struct):
    firebirds: Amount | None = None
    scepters: Amount | None = None
    fleets: Amount | None = None
    nobles: Amount | None = None
    research: Amount | None = None
    church: Amount | None = None
    guild: Amount | None = None
    techs: Listed | None = None
    cards: Listed | None = None
    excommunicated_until: Amount | None = None
    eliminated: bool | None = None
    standing: StandingSetup | None = None
    seen: dict[str, SightingSetup] | None = None


class Scenario(Struct):
    turn: Turn | None = None
    round: RoundName | None = None
    turn_limit: Annotated[int, Meta(ge=4, le=100)] | None = None
    regent: str | None = None
    terms: Count | None = None
    rogue_since: Annotated[int, Meta(ge=0, le=100)] | None = None  # 0 is no rogue
    vote_cancelled: bool | None = None
    retired_scepters: Amount | None = None
    battlefields: Listed | None = None
    discards: Listed | None = None
    ministries: dict[str, MinistrySetup] = {}
    planets: dict[str, PlanetSetup] = {}
    houses: dict[str, HouseSetup] = {}


_ROWS = ("ministries", "planets", "houses", "seen", "appoint")  # the keys that hold a table of named rows
_LISTS = ("techs", "cards", "discards", "battlefields", "keep", "target", "duel", "spy", "negate", "prefer", "vote")


class _Names:
    """Puts each name into its own spelling."""

    def __init__(self, tables: Tables) -> None:
        houses, fate = tables.houses, tables.fate.values()
        kinds: list[tuple[str, str, Iterable[Row], Iterable[str]]] = [
            ("houses house target duel vote", "House", houses, ()),
            ("regent minister", "House", houses, (NOBODY,)),
            ("owner", "owner", houses, (REBELS, SYMBIOTS, DECK, NOBODY)),
            ("planets battlefields", "planet", tables.planet.values(), ()),
            ("type", "type of planet", tables.planet_types, ()),
            ("ministries appoint", "ministry", tables.ministries, ()),
            ("techs", "technology", tables.techs, ()),
            ("cards discards keep spy seen", "Fate card", fate, ()),
            ("negate", "event", tables.events, (THREATS, NOTHING)),
            ("prefer", "War card to prefer", [tables.war_card[name] for name in tables.baneful], ()),
            ("round", "round", (), get_args(RoundName)),
            ("mercenaries", "choice", (), ("PAID", "UNPAID")),
            ("losses", "choice", (), ("MINISTRY", "OWN")),
        ]
        self.names: dict[str, tuple[str, Names]] = {}  # by key: what its names are called, and which there are
        for keys, noun, rows, words in kinds:
            self.names |= dict.fromkeys(keys.split(), (noun, names_in(rows, words=words)))

    def name(self, key: str, written: Any, where: str) -> str:
        noun, names = self.names[key]
        if not isinstance(written, str):
            refuse(where, f"it takes the name of a {noun}, in quotes")
        found = same_key(written, names.names) or (names.find(written) if names.is_whole(written) else None)
        return found or known_key(where, written, names.names, noun)

    def listed(self, key: str, value: Any, where: str) -> Listed:
        written = [part.strip() for part in value.split(",") if part.strip()] if isinstance(value, str) else value
        if not isinstance(written, list):
            refuse(where, 'it takes names with commas between them, as in "one, another"')
        names = [self.name(key, name, where) for name in written]
        twice = [name for name, count in Counter(names).items() if count > 1]
        if twice and key != "battlefields":
            refuse(where, f"it has {twice[0]} twice")
        return tuple(name for name in names if name != NOTHING)

    def rows(self, key: str, given: dict[str, Any], where: str) -> dict[str, Any]:
        rows: dict[str, Any] = {}
        for written, value in given.items():
            if (name := self.name(key, written, where)) in rows:
                refuse(where, f"it has {name} twice")
            rows[name] = self.listed("houses", value, f"{where}.{name}") if key == "appoint" else value
        return rows

    def respell(self, key: str, value: Any, where: str) -> Any:
        if key in _ROWS:
            return self.rows(key, value, where) if isinstance(value, dict) else value
        return (self.listed if key in _LISTS else self.name)(key, value, where) if key in self.names else value


def read_scenario(text: str, tables: Tables) -> Scenario:
    return typed(read_toml(text), Scenario, respell=_Names(tables).respell)
