"""A scenario's file, read and checked key by key. Whatever it leaves out is None."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, TypeAlias, TypeVar, get_args, get_type_hints

import msgspec
from msgspec import Meta, Struct

from engine.names import Names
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
S = TypeVar("S", bound=Struct)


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


_ROWS: dict[str, type[Struct] | None] = {  # the keys that hold a table of named rows; None is a list in each
    "ministries": MinistrySetup,
    "planets": PlanetSetup,
    "houses": HouseSetup,
    "seen": SightingSetup,
    "appoint": None,
}
_LISTS = ("techs", "cards", "discards", "battlefields", "keep", "target", "duel", "spy", "negate", "prefer", "vote")


class _Reader:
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

    def name(self, key: str, typed: Any, where: str) -> str:
        noun, names = self.names[key]
        if not isinstance(typed, str):
            refuse(where, f"it takes the name of a {noun}, in quotes")
        found = same_key(typed, names.names) or (names.find(typed) if names.is_whole(typed) else None)
        return found or known_key(where, typed, names.names, noun)

    def listed(self, key: str, value: Any, where: str) -> Listed:
        typed = [part.strip() for part in value.split(",") if part.strip()] if isinstance(value, str) else value
        if not isinstance(typed, list):
            refuse(where, 'it takes names with commas between them, as in "one, another"')
        names = [self.name(key, name, where) for name in typed]
        twice = [name for name, count in Counter(names).items() if count > 1]
        if twice and key != "battlefields":
            refuse(where, f"it has {twice[0]} twice")
        return tuple(name for name in names if name != NOTHING)

    def row(self, kind: type[S], given: Any, where: str) -> S:
        hints, values = get_type_hints(kind, include_extras=True), {}
        for typed, value in _table(given, where).items():
            key = known_key(where, typed, kind.__struct_fields__)
            if key in values:
                refuse(where or "The file", f"it has {key} twice")
            values[key] = self.value(key, value, hints[key], f"{where}.{key}".lstrip("."))
        return kind(**values)

    def rows(self, key: str, given: Any, where: str) -> dict[str, Any]:
        rows: dict[str, Any] = {}
        for typed, value in _table(given, where).items():
            name, kind = self.name(key, typed, where), _ROWS[key]
            if name in rows:
                refuse(where, f"it has {name} twice")
            inner = f"{where}.{name}"
            rows[name] = self.row(kind, value, inner) if kind else self.listed("houses", value, inner)
        return rows

    def value(self, key: str, value: Any, hint: Any, where: str) -> Any:
        if key in _ROWS:
            return self.rows(key, value, where)
        if key == "standing":
            return self.row(StandingSetup, value, where)
        if key in self.names:
            return (self.listed if key in _LISTS else self.name)(key, value, where)
        try:
            return msgspec.convert(value, get_args(hint)[0], strict=False)
        except msgspec.ValidationError as error:
            refuse(where, str(error))


def _table(given: Any, where: str) -> Mapping[str, Any]:
    if not isinstance(given, dict):
        refuse(where, "it takes a table, as in { key = value }")
    return given


def read_scenario(text: str, tables: Tables) -> Scenario:
    return _Reader(tables).row(Scenario, read_toml(text), "")
